#include "engine/learning/training/trainer.h"

#include "engine/learning/evaluation/history.h"
#include "engine/learning/evaluation/verdict.h"
#include "engine/learning/learners/models/prior.h"
#include "engine/learning/table/frame.h"
#include "proto/limits.h"

enum { SWITCHES_KEPT = 16 };

static const char FLOOR_LEARNER[] = "zeror";

typedef struct {
    rf_learner *learner;
    rf_scores *scores, *fair_scores;
} entrant;

/* Whole eras that follow one another. Each learner takes them in turn, and their answers are
 * scored together, which makes small eras cheap. */
typedef struct {
    rf_examples examples;
    size_t era_count;
    size_t ends[RF_BLOCK_ROWS]; /* of each era, as a count of rows from the start */
} era_run;

struct rf_trainer {
    const rf_schema *schema;
    size_t entrant_count;
    entrant entrants[RF_MAX_LEARNERS + 1];
    const char *names[RF_MAX_LEARNERS + 2];
    rf_frame *open_era;
    rf_history *history;
    rf_competence *competence;
    rf_verdict *verdict;
    struct {
        uint64_t eras, learned, tested, fair_tested;
        uint64_t switch_eras[SWITCHES_KEPT]; /* a ring, by the switch's number */
    } counts;
    rf_answers *answers; /* scratch, with room for `answer_classes` */
    size_t answer_classes;
};

static bool enter(rf_trainer *self, const char *name, rf_learner_options options, GBytes *prior,
                  GError **error) {
    if (rf_trainer_learner(self, name))
        return rf_fail(error, RF_ERROR_INVALID, "the learner %s is named twice", name);
    options.by_eras = true;
    rf_learner *learner = prior ? rf_learner_with_prior(name, self->schema, &options, prior, error)
                                : rf_learner_new(name, self->schema, &options, error);
    if (!learner)
        return false;
    self->names[self->entrant_count] = learner->name;
    self->entrants[self->entrant_count++] =
        (entrant){learner, rf_scores_new(self->schema), rf_scores_new(self->schema)};
    return true;
}

rf_trainer *rf_trainer_new(const rf_schema *schema, const rf_trainer_options *options,
                           GError **error) {
    if (g_strv_length((char **)options->learners) > RF_MAX_LEARNERS) {
        g_set_error(error, RF_ERROR, RF_ERROR_LIMIT, "more than the limit of %d learners",
                    RF_MAX_LEARNERS);
        return NULL;
    }
    g_autoptr(rf_trainer) self = g_new0(rf_trainer, 1);
    self->schema = schema;
    for (const char *const *name = options->learners; *name; name++)
        if (!enter(self, *name, options->options, name == options->learners ? options->prior : NULL,
                   error))
            return NULL;
    if (!rf_trainer_learner(self, FLOOR_LEARNER) &&
        !enter(self, FLOOR_LEARNER, (rf_learner_options){0}, NULL, error))
        return NULL;
    self->open_era = rf_frame_new(schema->column_count);
    self->history = rf_history_new(schema, self->names);
    self->competence = options->judges ? rf_competence_new(schema) : NULL;
    self->verdict = options->judges ? rf_verdict_new(schema) : NULL;
    return g_steal_pointer(&self);
}

void rf_trainer_free(rf_trainer *self) {
    if (!self)
        return;
    for (size_t i = 0; i < self->entrant_count; i++) {
        rf_learner_free(self->entrants[i].learner);
        rf_scores_free(self->entrants[i].scores);
        rf_scores_free(self->entrants[i].fair_scores);
    }
    rf_frame_free(self->open_era);
    rf_history_free(self->history);
    g_clear_pointer(&self->competence, rf_competence_free);
    g_clear_pointer(&self->verdict, rf_verdict_free);
    rf_answers_free(self->answers);
    g_free(self);
}

bool rf_trainer_takes_surveys(const rf_trainer *self) {
    for (size_t i = 0; i < self->entrant_count; i++)
        if (self->entrants[i].learner->kind->survey)
            return true;
    return self->competence;
}

void rf_trainer_survey(rf_trainer *self, const rf_block *sample) {
    for (size_t i = 0; i < self->entrant_count; i++)
        rf_learner_survey(self->entrants[i].learner, sample);
    if (self->competence)
        rf_competence_survey(self->competence, sample);
}

static void reserve_answers(rf_trainer *self, size_t rows) {
    if (self->answers && rows <= self->answers->stride &&
        self->answer_classes == self->schema->class_count)
        return;
    rf_answers_free(self->answers);
    self->answer_classes = self->schema->class_count;
    self->answers = rf_answers_new(self->answer_classes, rows);
}

static void judge(rf_trainer *self, const rf_examples *era, const rf_answers *answers,
                  uint64_t era_number) {
    size_t seen = rf_competence_switch_count(self->competence);
    rf_verdict_add(self->verdict, era, answers);
    rf_competence_weigh(self->competence, self->entrants[0].learner, era, answers);
    for (; seen < rf_competence_switch_count(self->competence); seen++)
        self->counts.switch_eras[seen % SWITCHES_KEPT] = era_number;
}

static void test_then_learn(rf_trainer *self, rf_learner *learner, const era_run *run) {
    bool judged = self->competence && learner == self->entrants[0].learner;
    if (!judged && learner->kind->rehearse && run->era_count == run->examples.block.rows) {
        learner->kind->rehearse(learner->state, &run->examples, self->answers);
        return;
    }
    for (size_t e = 0, first = 0; e < run->era_count; first = run->ends[e++]) {
        rf_examples era = rf_examples_slice(&run->examples, first, run->ends[e] - first);
        rf_answers answers = rf_answers_from(self->answers, first);
        rf_learner_predict(learner, &era.block, &answers);
        if (judged)
            judge(self, &era, &answers, self->counts.eras + e + 1);
        rf_learner_learn(learner, &era);
    }
}

/* Counts the fair rows, and returns weights that leave the others out; NULL if there is none. */
static double *weigh_fair_rows(rf_trainer *self, const rf_examples *examples) {
    if (!self->competence || !examples->marks)
        return NULL;
    double *weights = g_new(double, examples->block.rows);
    for (size_t r = 0; r < examples->block.rows; r++) {
        bool fair = examples->marks[r] & RF_MARK_FAIR;
        weights[r] = fair * (examples->weights ? examples->weights[r] : 1);
        self->counts.fair_tested += fair;
    }
    return weights;
}

static void test_run(rf_trainer *self, const era_run *run) {
    const rf_examples *examples = &run->examples;
    size_t rows = examples->block.rows;
    reserve_answers(self, rows);
    g_autofree double *fair_weights = weigh_fair_rows(self, examples);
    for (size_t i = 0; i < self->entrant_count; i++) {
        const entrant *own = &self->entrants[i];
        test_then_learn(self, own->learner, run);
        rf_scores_add(own->scores, examples->classes, examples->weights, self->answers, rows);
        rf_scores_add(rf_history_scores(self->history, i), examples->classes, examples->weights,
                      self->answers, rows);
        if (fair_weights)
            rf_scores_add(own->fair_scores, examples->classes, fair_weights, self->answers, rows);
    }
}

static void close_run(rf_trainer *self, const era_run *run) {
    size_t rows = run->examples.block.rows;
    size_t tested = self->counts.learned ? rows : 0;
    if (tested)
        test_run(self, run);
    for (size_t i = 0; i < self->entrant_count && rows > tested; i++)
        rf_learner_learn(self->entrants[i].learner, &run->examples);
    self->counts.eras += run->era_count;
    self->counts.learned += rows;
    self->counts.tested += tested;
    rf_history_advance(self->history, run->era_count, tested);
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

rf_learner *rf_trainer_learner(const rf_trainer *self, const char *name) {
    for (size_t i = 0; i < self->entrant_count; i++)
        if (!name || g_str_equal(name, self->names[i]))
            return self->entrants[i].learner;
    return NULL;
}

const rf_scores *rf_trainer_scores(const rf_trainer *self) {
    return self->entrants[0].scores;
}

size_t rf_trainer_tested(const rf_trainer *self) {
    return self->counts.tested;
}

const rf_competence *rf_trainer_competence(const rf_trainer *self) {
    return self->competence;
}

static json_t *switches_document(const rf_trainer *self) {
    json_t *switches = json_array();
    size_t count = rf_competence_switch_count(self->competence);
    for (size_t s = count - MIN(count, SWITCHES_KEPT); s < count; s++) {
        g_autofree char *reason = rf_competence_reason(self->competence, s);
        json_int_t era = self->counts.switch_eras[s % SWITCHES_KEPT];
        const char *mode = rf_mode_name(s % 2 ? RF_COMMISSIONING : RF_MANAGEMENT);
        json_array_append_new(switches,
                              json_pack("{sI ss ss?}", "era", era, "mode", mode, "reason", reason));
    }
    return switches;
}

static json_t *judgement_document(const rf_trainer *self) {
    json_t *learners = json_object();
    for (size_t i = 0; i < self->entrant_count; i++)
        json_object_set_new(learners, self->names[i],
                            rf_scores_document(self->entrants[i].fair_scores));
    return json_pack("{s{sI so} so so ss}", "fair", "tested", (json_int_t)self->counts.fair_tested,
                     "learners", learners, "verdict", rf_verdict_document(self->verdict),
                     "switches", switches_document(self), "mode",
                     rf_mode_name(rf_competence_mode(self->competence)));
}

static json_t *entrant_document(const entrant *own) {
    g_autoptr(GString) words = g_string_new(NULL);
    own->learner->kind->describe(own->learner->state, words);
    json_t *document = rf_scores_document(own->scores);
    json_object_set_new(document, "model", json_string(words->str));
    return document;
}

json_t *rf_trainer_report(const rf_trainer *self) {
    json_t *learners = json_object();
    for (size_t i = 0; i < self->entrant_count; i++)
        json_object_set_new(learners, self->names[i], entrant_document(&self->entrants[i]));
    const rf_schema *schema = self->schema;
    json_int_t rows = self->counts.learned + self->open_era->rows;
    json_t *report = json_pack(
        "{sI sI sI ss? ss so so}", "rows", rows, "eras", (json_int_t)self->counts.eras, "tested",
        (json_int_t)self->counts.tested, "target",
        schema->target == RF_NO_CLASS ? NULL : rf_names_get(schema->classes, schema->target),
        "learner", self->names[0], "learners", learners, "history",
        rf_history_document(self->history));
    if (self->competence)
        json_object_update_new(report, judgement_document(self));
    return report;
}

void rf_trainer_save(const rf_trainer *self, rf_writer *out) {
    RF_WRITE(out, self->counts);
    for (const entrant *own = self->entrants; own < self->entrants + self->entrant_count; own++) {
        own->learner->kind->save(own->learner->state, out);
        rf_scores_save(own->scores, out);
        rf_scores_save(own->fair_scores, out);
    }
    rf_frame_save(self->open_era, out);
    rf_history_save(self->history, out);
    if (self->competence) {
        rf_competence_save(self->competence, out);
        rf_verdict_save(self->verdict, out);
    }
}

void rf_trainer_load(rf_trainer *self, rf_reader *in) {
    RF_READ(in, self->counts);
    for (entrant *own = self->entrants; own < self->entrants + self->entrant_count; own++) {
        own->learner->kind->load(own->learner->state, in);
        rf_scores_load(own->scores, in);
        rf_scores_load(own->fair_scores, in);
    }
    rf_frame_load(self->open_era, in);
    rf_history_load(self->history, in);
    if (self->competence) {
        rf_competence_load(self->competence, in);
        rf_verdict_load(self->verdict, in);
    }
}
