#include "engine/learning/training/trainer.h"

#include "engine/learning/evaluation/history.h"
#include "engine/learning/learners/models/prior.h"
#include "engine/learning/table/frame.h"

/* Whole eras that follow one another. Their answers are scored together, which makes small eras
 * cheap. */
typedef struct {
    rf_examples examples;
    size_t era_count;
    size_t ends[RF_BLOCK_ROWS]; /* of each era, as a count of rows from the start */
} era_run;

struct rf_trainer {
    const rf_schema *schema;
    rf_learner_options options;
    GBytes *prior;
    rf_learner *learner;
    rf_frame *open_era;
    rf_scores *scores;
    rf_scores *fair_scores; /* NULL while every tested row has been fair */
    rf_history *history;
    rf_judge *judge; /* or NULL */
    struct {
        uint64_t eras, learned, tested, fair, reference, repeated;
    } counts;
    rf_answers *answers; /* scratch, with room for `answer_classes` */
    size_t answer_classes;
};

static rf_learner *new_learner(const rf_trainer *self, const char *name, GError **error) {
    return self->prior
               ? rf_learner_with_prior(name, self->schema, &self->options, self->prior, error)
               : rf_learner_new(name, self->schema, &self->options, error);
}

rf_trainer *rf_trainer_new(const rf_schema *schema, const rf_trainer_options *options,
                           GError **error) {
    g_autoptr(rf_trainer) self = g_new0(rf_trainer, 1);
    self->schema = schema;
    self->options = options->options;
    self->options.by_eras = true;
    self->options.discretize = g_strdup(options->options.discretize);
    self->prior = options->prior ? g_bytes_ref(options->prior) : NULL;
    self->learner = new_learner(self, options->learner, error);
    if (!self->learner)
        return NULL;
    self->open_era = rf_frame_new(schema->column_count);
    self->scores = rf_scores_new(schema);
    self->history = rf_history_new(schema);
    self->judge = options->decides ? rf_judge_new(schema) : NULL;
    return g_steal_pointer(&self);
}

void rf_trainer_free(rf_trainer *self) {
    if (!self)
        return;
    rf_learner_free(self->learner);
    g_free((char *)self->options.discretize);
    g_bytes_unref(self->prior);
    rf_frame_free(self->open_era);
    rf_scores_free(self->scores);
    rf_scores_free(self->fair_scores);
    rf_history_free(self->history);
    rf_judge_free(self->judge);
    rf_answers_free(self->answers);
    g_free(self);
}

void rf_trainer_set_per_line(rf_trainer *self, bool is_per_line) {
    if (self->judge)
        rf_judge_set_per_line(self->judge, is_per_line);
}

void rf_trainer_set_date(rf_trainer *self, int64_t time_ms) {
    if (self->judge)
        rf_judge_set_date(self->judge, time_ms);
}

void rf_trainer_see_sample(rf_trainer *self, const rf_block *sample) {
    rf_learner_see_sample(self->learner, sample);
    if (self->judge)
        rf_judge_see_sample(self->judge, sample, self->counts.eras);
}

static void reserve_answers(rf_trainer *self, size_t rows) {
    if (self->answers && rows <= self->answers->stride &&
        self->answer_classes == self->schema->class_count)
        return;
    rf_answers_free(self->answers);
    self->answer_classes = self->schema->class_count;
    self->answers = rf_answers_new(self->answer_classes, rows);
}

static void count_tested(rf_trainer *self, const rf_examples *examples) {
    size_t fair = 0, reference = 0, repeated = 0;
    for (size_t r = 0; examples->marks && r < examples->block.rows; r++) {
        fair += rf_is_fair(examples->marks[r]);
        reference += (examples->marks[r] & RF_MARK_REFERENCE) != 0;
        repeated +=
            (examples->marks[r] & (RF_MARK_REPEATED | RF_MARK_REFERENCE)) == RF_MARK_REPEATED;
    }
    self->counts.tested += examples->block.rows;
    self->counts.fair += fair;
    self->counts.reference += reference;
    self->counts.repeated += repeated;
}

static void score_fair_rows(rf_trainer *self, const rf_examples *examples) {
    size_t rows = examples->block.rows;
    g_autofree double *weights = g_new0(double, rows + 1);
    for (size_t r = 0; examples->marks && r < rows; r++)
        weights[r] =
            rf_is_fair(examples->marks[r]) * (examples->weights ? examples->weights[r] : 1);
    rf_scores_add(self->fair_scores, examples->classes, weights, self->answers, rows);
}

/* Scores the answers that were given to these rows. */
static void score(rf_trainer *self, const rf_examples *examples) {
    size_t rows = examples->block.rows;
    count_tested(self, examples);
    if (!self->fair_scores && self->counts.fair < self->counts.tested)
        self->fair_scores = rf_scores_copy(self->scores);
    if (self->fair_scores)
        score_fair_rows(self, examples);
    rf_scores_add(self->scores, examples->classes, examples->weights, self->answers, rows);
    rf_scores_add(rf_history_scores(self->history), examples->classes, examples->weights,
                  self->answers, rows);
}

static void count_closed(rf_trainer *self, size_t eras, size_t rows, size_t tested) {
    self->counts.eras += eras;
    self->counts.learned += rows;
    rf_history_advance(self->history, eras, tested);
}

static void test_then_learn(rf_trainer *self, const era_run *run) {
    reserve_answers(self, run->examples.block.rows);
    for (size_t e = 0, first = 0; e < run->era_count; first = run->ends[e++]) {
        rf_examples era = rf_examples_slice(&run->examples, first, run->ends[e] - first);
        rf_answers answers = rf_answers_from(self->answers, first);
        rf_learner_predict(self->learner, &era.block, &answers);
        if (self->judge)
            rf_judge_weigh(self->judge, self->learner, &era, &answers, self->counts.eras + e + 1);
        rf_learner_learn(self->learner, &era);
    }
    score(self, &run->examples);
}

static void close_run(rf_trainer *self, const era_run *run) {
    size_t rows = run->examples.block.rows;
    size_t tested = self->counts.learned ? rows : 0;
    if (tested)
        test_then_learn(self, run);
    else if (rows)
        rf_learner_learn(self->learner, &run->examples);
    count_closed(self, run->era_count, rows, tested);
}

void rf_trainer_close_era(rf_trainer *self) {
    era_run run;
    run.examples = rf_frame_examples(self->open_era);
    run.era_count = 1;
    run.ends[0] = self->open_era->rows;
    close_run(self, &run);
    rf_frame_resize(self->open_era, 0);
}

/* Finds the eras that close first in `examples`, as many as can be taken together. */
static void find_run(const rf_trainer *self, const rf_examples *examples, era_run *run) {
    size_t most =
        self->open_era->rows || !self->counts.learned ? 1 : rf_history_room(self->history);
    size_t rows = 0;
    run->era_count = 0;
    for (size_t r = 0; examples->marks && r < examples->block.rows; r++) {
        if (!(examples->marks[r] & RF_MARK_CLOSES_ERA))
            continue;
        run->ends[run->era_count++] = rows = r + 1;
        if (run->era_count == most || rows >= RF_BLOCK_ROWS)
            break;
    }
    run->examples = rf_examples_slice(examples, 0, run->era_count ? rows : examples->block.rows);
}

void rf_trainer_add(rf_trainer *self, const rf_examples *examples) {
    era_run run;
    for (size_t done = 0; done < examples->block.rows; done += run.examples.block.rows) {
        rf_examples rest = rf_examples_slice(examples, done, examples->block.rows - done);
        find_run(self, &rest, &run);
        if (run.era_count && !self->open_era->rows) {
            close_run(self, &run);
            continue;
        }
        rf_frame_append(self->open_era, &rest, NULL, run.examples.block.rows);
        if (run.era_count)
            rf_trainer_close_era(self);
    }
}

static double mean_risk(const double *risks, const double *weights, size_t rows) {
    double sum = 0, total = 0;
    for (size_t r = 0; r < rows; r++) {
        double weight = weights ? weights[r] : 1;
        sum += isnan(risks[r]) ? 0 : weight * risks[r];
        total += isnan(risks[r]) ? 0 : weight;
    }
    return sum / total;
}

void rf_trainer_add_outcome(rf_trainer *self, const rf_outcome_era *era) {
    const rf_examples *examples = &era->examples;
    size_t rows = examples->block.rows;
    reserve_answers(self, rows);
    rf_learner_see_sample(self->learner, &era->sample);
    if (self->judge && era->risks)
        rf_answers_of_risks(self->answers, self->schema, era->risks, rows,
                            mean_risk(era->risks, examples->weights, rows));
    else
        rf_learner_predict(self->learner, &examples->block, self->answers);
    if (self->judge)
        rf_judge_weigh_outcome(self->judge, self->learner, examples, era->risks, &era->hits,
                               era->time_ms, self->counts.eras + 1);
    score(self, examples);
    if (rows)
        rf_learner_learn(self->learner, examples);
    count_closed(self, 1, rows, rows);
}

void rf_trainer_unlearn(rf_trainer *self) {
    rf_learner *fresh = new_learner(self, self->learner->name, NULL);
    rf_learner_free(self->learner);
    self->learner = fresh;
}

void rf_trainer_relearn(rf_trainer *self, const rf_examples *examples) {
    if (examples->block.rows)
        rf_learner_learn(self->learner, examples);
}

rf_learner *rf_trainer_learner(const rf_trainer *self) {
    return self->learner;
}

rf_learner *rf_trainer_copy_learner(const rf_trainer *self) {
    g_autoptr(GString) state = g_string_new(NULL);
    self->learner->kind->save(self->learner->state, state);
    rf_learner *copy = new_learner(self, self->learner->name, NULL);
    copy->kind->load(copy->state, &(rf_reader){state->str, state->len, false});
    return copy;
}

const rf_scores *rf_trainer_scores(const rf_trainer *self) {
    return self->scores;
}

size_t rf_trainer_tested(const rf_trainer *self) {
    return self->counts.tested;
}

const rf_judge *rf_trainer_judge(const rf_trainer *self) {
    return self->judge;
}

rf_learner *rf_trainer_decider(const rf_trainer *self) {
    return rf_judge_decider(self->judge, self->learner);
}

json_t *rf_trainer_evidence(const rf_trainer *self) {
    return rf_judge_evidence(self->judge, self->learner);
}

static void open_report(const rf_trainer *self, json_t *report) {
    const rf_schema *schema = self->schema;
    json_int_t rows = self->counts.learned + self->open_era->rows, tested = self->counts.tested;
    json_int_t fair = self->counts.fair, reference = self->counts.reference;
    json_int_t repeated = self->counts.repeated;
    const char *target =
        schema->target == RF_NO_CLASS ? NULL : rf_names_get(schema->classes, schema->target);
    json_object_update_new(report,
                           json_pack("{sI sI sI ss? ss s{} s[] s{sI s{}}}", "rows", rows, "eras",
                                     (json_int_t)self->counts.eras, "tested", tested, "target",
                                     target, "learner", self->learner->name, "learners", "history",
                                     "fair", "tested", fair, "learners"));
    json_object_set_new(report, "tested_as",
                        json_pack("{sI sI sI sI}", "fair", fair, "chosen",
                                  tested - fair - reference - repeated, "reference", reference,
                                  "repeated", repeated));
    rf_judge_report(self->judge, self->learner, report);
}

void rf_trainer_report(const rf_trainer *self, json_t *report) {
    if (self->judge)
        open_report(self, report);
    const char *name = self->learner->name;
    g_autoptr(GString) words = g_string_new(NULL);
    self->learner->kind->describe(self->learner->state, words);
    json_t *own = rf_scores_document(self->scores);
    json_object_set_new(own, "model", json_string(words->str));
    json_object_set_new(json_object_get(report, "learners"), name, own);
    json_object_set_new(json_object_get(json_object_get(report, "fair"), "learners"), name,
                        rf_scores_document(self->fair_scores ? self->fair_scores : self->scores));
    rf_history_report(self->history, name, json_object_get(report, "history"));
}

void rf_trainer_save(const rf_trainer *self, rf_writer *out) {
    RF_WRITE(out, self->counts);
    self->learner->kind->save(self->learner->state, out);
    rf_scores_save(self->scores, out);
    if (self->fair_scores)
        rf_scores_save(self->fair_scores, out);
    rf_frame_save(self->open_era, out);
    rf_history_save(self->history, out);
    if (self->judge)
        rf_judge_save(self->judge, out);
}

void rf_trainer_load(rf_trainer *self, rf_reader *in) {
    RF_READ(in, self->counts);
    self->learner->kind->load(self->learner->state, in);
    rf_scores_load(self->scores, in);
    if (self->counts.fair < self->counts.tested) {
        self->fair_scores = rf_scores_new(self->schema);
        rf_scores_load(self->fair_scores, in);
    }
    rf_frame_load(self->open_era, in);
    rf_history_load(self->history, in);
    if (self->judge)
        rf_judge_load(self->judge, in);
}
