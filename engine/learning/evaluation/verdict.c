#include "engine/learning/evaluation/verdict.h"

#include "engine/learning/evaluation/payoff.h"
#include "engine/learning/numeric/interval.h"
#include "engine/learning/numeric/sort.h"
#include "engine/learning/numeric/statistics.h"
#include "engine/learning/table/reservoir.h"

enum {
    KEPT_ROWS = 4096, /* of each side; an AUC does not depend on their proportions */
    FEWEST_ROWS = 5,  /* of each side, for any verdict */
    VERDICT_STREAM = 0x76657264,
};

enum { RISK, SIZE, SCORE_COUNT };

static const double Z_95 = 1.959964;

struct rf_verdict {
    const rf_schema *schema;
    rf_reservoir sides[2]; /* the rows outside the target class, and those in it */
};

rf_verdict *rf_verdict_new(const rf_schema *schema) {
    rf_verdict *self = g_new(rf_verdict, 1);
    self->schema = schema;
    for (size_t side = 0; side < 2; side++)
        self->sides[side] =
            rf_reservoir_make(SCORE_COUNT, KEPT_ROWS, (rf_random){side, VERDICT_STREAM, 0});
    return self;
}

void rf_verdict_free(rf_verdict *self) {
    for (size_t side = 0; self && side < 2; side++)
        rf_reservoir_clear(&self->sides[side]);
    g_free(self);
}

void rf_verdict_add(rf_verdict *self, const rf_examples *tested, const rf_answers *answers) {
    const rf_schema *schema = self->schema;
    for (size_t r = 0; tested->marks && r < tested->block.rows; r++) {
        if (!(tested->marks[r] & RF_MARK_FAIR) || answers->classes[r] == RF_NO_CLASS ||
            (tested->weights && tested->weights[r] == 0))
            continue;
        double scores[SCORE_COUNT] = {answers->chances[schema->target * answers->stride + r], NAN};
        if (schema->size_column != RF_NONE)
            scores[SIZE] = rf_block_column(&tested->block, schema->size_column)[r];
        rf_examples row = {.block = {scores, 1, 1}, .classes = tested->classes + r};
        rf_reservoir_offer(&self->sides[tested->classes[r] == schema->target], &row, 0);
    }
}

/* One score of the kept rows, those outside the class first. Unknown ones count as the median.
 * NULL if none is known. */
static double *scores_of(const rf_verdict *self, size_t score, size_t count) {
    double *scores = g_new(double, count + 1), *next = scores;
    for (size_t side = 0; side < 2; side++) {
        const rf_frame *kept = self->sides[side].kept;
        next = mempcpy(next, rf_frame_column(kept, score), kept->rows * sizeof *next);
    }
    if (!rf_fill_with_median(scores, count))
        g_clear_pointer(&scores, g_free);
    return scores;
}

/* For each row, the share of its pairs with the other side that the score puts in the right order.
 * The mean over either side is the AUC. */
static double *placements_of(const rf_verdict *self, size_t score, const size_t counts[2]) {
    size_t count = counts[0] + counts[1];
    g_autofree double *scores = scores_of(self, score, count);
    if (!scores)
        return NULL;
    g_autofree uint32_t *order = g_new(uint32_t, count);
    double *placements = g_new0(double, count), below[2] = {0};
    rf_argsort(scores, count, order);
    for (size_t first = 0, end = 0; first < count; first = end) {
        double tied[2] = {0};
        for (; end < count && scores[order[end]] == scores[order[first]]; end++)
            tied[order[end] >= counts[0]]++;
        for (size_t n = first; n < end; n++)
            placements[order[n]] = order[n] >= counts[0] ? (below[0] + tied[0] / 2) / counts[0]
                                                         : 1 - (below[1] + tied[1] / 2) / counts[1];
        below[0] += tied[0];
        below[1] += tied[1];
    }
    return placements;
}

/* An end of Newcombe's score interval, which holds for few rows and for an AUC of 1: the θ between
 * `auc` and `limit` at which |θ − auc| = z·√V(θ), with Hanley and McNeil's V. */
static double interval_end(double auc, double limit, const size_t counts[2]) {
    double inside = auc, others = (counts[0] + counts[1]) / 2.0 - 1;
    for (int step = 0; step < 40; step++) {
        double t = (inside + limit) / 2;
        double variance =
            t * (1 - t) * (1 + others * ((1 - t) / (2 - t) + t / (1 + t))) / counts[0] / counts[1];
        *(fabs(t - auc) < Z_95 * sqrt(variance) ? &inside : &limit) = t;
    }
    return inside;
}

static rf_estimate auc_of(const double *placements, const size_t counts[2]) {
    if (!placements)
        return (rf_estimate){NAN, NAN, NAN};
    double auc = rf_mean(placements, counts[0]);
    return (rf_estimate){auc, interval_end(auc, 0, counts), interval_end(auc, 1, counts)};
}

/* DeLong's interval for the difference of two AUCs on the same rows, widened as Student's t. */
static rf_estimate gain_of(const double *model, const double *size, const size_t counts[2]) {
    if (!model || !size)
        return (rf_estimate){NAN, NAN, NAN};
    g_autofree double *gains = g_new(double, counts[0] + counts[1]);
    for (size_t r = 0; r < counts[0] + counts[1]; r++)
        gains[r] = model[r] - size[r];
    double variance = rf_variance(gains, counts[0]) / counts[0] +
                      rf_variance(gains + counts[0], counts[1]) / counts[1];
    double margin = rf_student_95(MIN(counts[0], counts[1]) - 1) * sqrt(variance);
    double gain = rf_mean(gains, counts[0]);
    return (rf_estimate){gain, gain - margin, gain + margin};
}

/* 1 if the interval lies above `level`, −1 if below, and 0 if it holds it. */
static int side_of(const rf_estimate *figure, double level) {
    return (figure->low > level) - (figure->high < level);
}

static char *summary_of(size_t rows, const rf_estimate *auc, const rf_estimate *size,
                        const rf_estimate *gain) {
    static const char *const STANDINGS[] = {"is worse than", "is not yet shown to beat", "beats"};
    int random = side_of(auc, 0.5), sized = side_of(gain, 0);
    GString *line = g_string_new(NULL);
    g_string_printf(line,
                    "On %zu fair rows the model %s random (AUC %.2f, 95%% interval %.2f to %.2f)",
                    rows, STANDINGS[random + 1], auc->value, auc->low, auc->high);
    if (isnan(size->value))
        g_string_append(line, "; there are no sizes to compare it with.");
    else
        g_string_append_printf(line, " %s %s size alone (AUC %.2f; difference %+.2f to %+.2f).",
                               (random > 0) == (sized > 0) ? "and" : "but", STANDINGS[sized + 1],
                               size->value, gain->low, gain->high);
    return g_string_free(line, false);
}

static void set_estimate(json_t *map, const char *name, const rf_estimate *figure) {
    g_autofree char *key = g_strconcat(name, "_interval", NULL);
    json_object_set_new(map, name, rf_json_number(figure->value));
    json_object_set_new(
        map, key, isnan(figure->low) ? json_null() : json_pack("[ff]", figure->low, figure->high));
}

json_t *rf_verdict_document(const rf_verdict *self) {
    size_t counts[2] = {self->sides[0].kept->rows, self->sides[1].kept->rows};
    size_t in_class = self->sides[1].offered, rows = self->sides[0].offered + in_class;
    bool enough = MIN(counts[0], counts[1]) >= FEWEST_ROWS;
    g_autofree double *model = enough ? placements_of(self, RISK, counts) : NULL;
    g_autofree double *size = enough ? placements_of(self, SIZE, counts) : NULL;
    rf_estimate auc = auc_of(model, counts), size_auc = auc_of(size, counts);
    rf_estimate gain = gain_of(model, size, counts);
    const rf_schema *schema = self->schema;
    g_autofree char *summary =
        enough
            ? summary_of(rows, &auc, &size_auc, &gain)
            : g_strdup_printf("Too few fair rows to tell whether the model beats random and size "
                              "alone: %zu %s and %zu other, where it takes %d of each.",
                              in_class,
                              schema->target == RF_NO_CLASS
                                  ? "in the target class"
                                  : rf_names_get(schema->classes, schema->target),
                              rows - in_class, FEWEST_ROWS);
    json_t *map = json_pack("{ss,sI,sI,so,so}", "summary", summary, "rows", (json_int_t)rows,
                            "target_rows", (json_int_t)in_class, "beats_random",
                            model ? json_boolean(side_of(&auc, 0.5) > 0) : json_null(),
                            "beats_size", size ? json_boolean(side_of(&gain, 0) > 0) : json_null());
    set_estimate(map, "auc", &auc);
    set_estimate(map, "size_auc", &size_auc);
    set_estimate(map, "gain", &gain);
    return map;
}

void rf_verdict_save(const rf_verdict *self, rf_writer *out) {
    for (size_t side = 0; side < 2; side++)
        rf_reservoir_save(&self->sides[side], out);
}

void rf_verdict_load(rf_verdict *self, rf_reader *in) {
    for (size_t side = 0; side < 2; side++)
        rf_reservoir_load(&self->sides[side], in);
}
