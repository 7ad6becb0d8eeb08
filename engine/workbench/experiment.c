#include "engine/workbench/experiment.h"

#include "engine/learning/numeric/sort.h"
#include "engine/learning/numeric/statistics.h"
#include "engine/workbench/tournament.h"

typedef struct {
    const rf_treatments *grid;
    const rf_study *study;
    rf_score by;
    size_t count, folds;
    const double *scores;
    /* For score s of treatment t at [s * (count + 1) + t]. The floor is last, and has no standing.
     */
    rf_sorted_sample *samples;
    rf_standing *standings;
    uint32_t *order; /* of the treatments, from the best */
} results;

static size_t place_of(const results *self, rf_score score, size_t treatment) {
    return score * (self->count + 1) + treatment;
}

static double median_of(rf_sorted_sample sample) {
    return rf_quantile(sample.values, sample.count, 0.5);
}

static rf_standing standing_of(const results *self, size_t treatment) {
    return self->standings[place_of(self, self->by, treatment)];
}

static int compare_standings(rf_standing first, rf_standing second) {
    if (first.losses != second.losses)
        return first.losses < second.losses ? -1 : 1;
    return (first.wins < second.wins) - (first.wins > second.wins);
}

/* Of equal standings, the one with fewer measures comes first, and then the better median. */
static int compare_treatments(const void *first, const void *second, void *context) {
    const results *self = context;
    size_t a = *(const uint32_t *)first;
    size_t b = *(const uint32_t *)second;
    int order = compare_standings(standing_of(self, a), standing_of(self, b));
    if (!order)
        order = (int)rf_treatment_at(self->grid, a).top - (int)rf_treatment_at(self->grid, b).top;
    double lead = median_of(self->samples[place_of(self, self->by, a)]) -
                  median_of(self->samples[place_of(self, self->by, b)]);
    return order ? order : ((lead < 0) - (lead > 0)) * (self->by == RF_PF ? -1 : 1);
}

static void add_standing(json_t *document, rf_standing standing) {
    json_object_update_new(document, json_pack("{sI sI sI}", "wins", (json_int_t)standing.wins,
                                               "ties", (json_int_t)standing.ties, "losses",
                                               (json_int_t)standing.losses));
}

static void add_scores(const results *self, size_t treatment, json_t *document) {
    for (size_t s = 0; s < RF_SCORE_COUNT; s++) {
        rf_sorted_sample sample = self->samples[place_of(self, s, treatment)];
        json_t *score =
            json_pack("{so so}", "median", rf_json_number(median_of(sample)), "variance",
                      rf_json_number(rf_variance(sample.values, sample.count)));
        if (treatment < self->count)
            add_standing(score, self->standings[place_of(self, s, treatment)]);
        json_t *values = json_array();
        const double *by_fold = self->scores + (treatment * RF_SCORE_COUNT + s) * self->folds;
        for (size_t f = 0; f < self->folds; f++)
            json_array_append_new(values, rf_json_number(by_fold[f]));
        json_object_set_new(score, "values", values);
        json_object_set_new(document, RF_SCORE_NAMES[s], score);
    }
}

static json_t *name_document(const results *self, size_t number) {
    const rf_treatments *grid = self->grid;
    rf_treatment treatment = rf_treatment_at(grid, number);
    return json_pack("{ss sI ss}", "ranker", grid->rankers[treatment.ranker]->name, "n",
                     (json_int_t)grid->tops[treatment.top], "learner",
                     grid->learners[treatment.learner]);
}

static json_t *treatments_document(const results *self) {
    json_t *treatments = json_array();
    for (size_t i = 0, rank = 1; i < self->count; i++) {
        rf_standing standing = standing_of(self, self->order[i]);
        if (i && compare_standings(standing_of(self, self->order[i - 1]), standing))
            rank = i + 1;
        json_t *document = json_pack("{sI}", "rank", (json_int_t)rank);
        json_object_update_new(document, name_document(self, self->order[i]));
        add_standing(document, standing);
        add_scores(self, self->order[i], document);
        json_array_append_new(treatments, document);
    }
    return treatments;
}

/* The measures that the treatment's ranker puts first on the whole table. */
static json_t *measures_document(const results *self, rf_treatment treatment) {
    const rf_study *study = self->study;
    g_autoptr(rf_frame) frame = rf_frame_new(study->schema->column_count);
    rf_examples rows = rf_study_training(study, NULL, study->rows.block.rows, frame);
    g_autoptr(rf_contingency) tables =
        rf_contingency_new(study->schema, &rows, study->options.seed);
    g_autoptr(rf_measure_ranking) ranking =
        rf_rank_measures(self->grid->rankers[treatment.ranker], tables);
    json_t *names = json_array();
    for (size_t i = 0; i < self->grid->tops[treatment.top]; i++)
        json_array_append_new(names, json_string(study->schema->columns[ranking->order[i]].name));
    return names;
}

/* Among the treatments with the fewest losses, which is nearly always none. */
static json_t *fewest_document(const results *self) {
    size_t fewest = self->order[0];
    for (size_t i = 1; i < self->count; i++) {
        size_t number = self->order[i];
        if (standing_of(self, number).losses == standing_of(self, fewest).losses &&
            rf_treatment_at(self->grid, number).top < rf_treatment_at(self->grid, fewest).top)
            fewest = number;
    }
    json_t *document = name_document(self, fewest);
    add_standing(document, standing_of(self, fewest));
    json_object_set_new(document, "names",
                        measures_document(self, rf_treatment_at(self->grid, fewest)));
    return document;
}

/* For each learner, the fewest measures with which it does not lose to itself with all. */
static json_t *fewest_by_learner_document(const results *self) {
    const rf_treatments *grid = self->grid;
    const rf_sorted_sample *samples = self->samples + place_of(self, self->by, 0);
    json_t *list = json_array();
    for (size_t l = 0; l < grid->learner_count; l++) {
        size_t all = rf_treatment_number(grid, (rf_treatment){0, grid->top_count - 1, l});
        size_t fewest = all;
        for (size_t i = 0; i < self->count; i++) {
            rf_treatment own = rf_treatment_at(grid, self->order[i]);
            if (own.learner == l && own.top < rf_treatment_at(grid, fewest).top &&
                rf_contest(samples[self->order[i]], samples[all]) != (self->by == RF_PF ? 1 : -1))
                fewest = self->order[i];
        }
        json_array_append_new(list, name_document(self, fewest));
    }
    return list;
}

static json_t *report_of(const results *self) {
    json_t *floor_scores = json_pack("{ss}", "learner", RF_FLOOR_LEARNER);
    add_scores(self, self->count, floor_scores);
    json_t *report = rf_folds_document(self->study);
    json_object_update_new(report, json_pack("{sI ss so so so so}", "measures",
                                             (json_int_t)self->study->schema->column_count, "by",
                                             RF_SCORE_NAMES[self->by], "fewest",
                                             fewest_document(self), "fewest_by_learner",
                                             fewest_by_learner_document(self), "treatments",
                                             treatments_document(self), "floor", floor_scores));
    return report;
}

bool rf_experiment_check(const rf_treatments *grid, const rf_study *study, GError **error) {
    if (!rf_folds_check(study, error) || !rf_study_check_learners(study, grid->learners, error))
        return false;
    size_t count = rf_treatment_count(grid);
    if (count > RF_MAX_TREATMENTS || count * study->folds * study->repeats > RF_MAX_TRIALS)
        return rf_fail(error, RF_ERROR_LIMIT,
                       "an experiment may have %d treatments, and %d over all its folds",
                       RF_MAX_TREATMENTS, RF_MAX_TRIALS);
    for (size_t r = 0; r < study->rows.block.rows; r++)
        if (study->rows.classes[r] == study->schema->target)
            return true;
    return rf_fail(error, RF_ERROR_INVALID, "no row is \"%s\", the class to find",
                   rf_names_get(study->schema->classes, study->schema->target));
}

json_t *rf_experiment_run(const rf_treatments *grid, rf_score by, const rf_study *study) {
    size_t count = rf_treatment_count(grid);
    size_t folds = study->folds * study->repeats;
    size_t sample_count = (count + 1) * RF_SCORE_COUNT;
    g_autofree double *scores = rf_trials_run(grid, study);
    g_autofree double *sorted = g_memdup2(scores, sample_count * folds * sizeof *scores);
    g_autofree rf_sorted_sample *samples = g_new(rf_sorted_sample, sample_count);
    g_autofree rf_standing *standings = g_new(rf_standing, sample_count);
    g_autofree uint32_t *order = g_new(uint32_t, count);
    results self = {grid, study, by, count, folds, scores, samples, standings, order};
    for (size_t s = 0; s < RF_SCORE_COUNT; s++) {
        for (size_t t = 0; t <= count; t++) {
            double *values = sorted + (t * RF_SCORE_COUNT + s) * folds;
            samples[place_of(&self, s, t)] = (rf_sorted_sample){values, rf_sort(values, folds)};
        }
        size_t first = place_of(&self, s, 0);
        rf_tournament(samples + first, count, s == RF_PF, standings + first);
    }
    for (size_t t = 0; t < count; t++)
        order[t] = t;
    qsort_r(order, count, sizeof *order, compare_treatments, &self);
    return report_of(&self);
}
