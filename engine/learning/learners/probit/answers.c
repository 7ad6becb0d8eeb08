/* What a fitted `probit` says: risks, classes, its belief, and itself in words. */
#include <inttypes.h>

#include "engine/learning/learners/probit/model.h"
#include "engine/learning/numeric/sort.h"
#include "engine/learning/numeric/statistics.h"

enum {
    CHUNK_ROWS = 32,
    GAUGE_ROWS = 64,
    FEWEST_GAUGE_ROWS = 8,
    ALL_GAUGE_ROWS = 1024,
    DESCRIBED_COORDINATES = 5
};

const rf_tier *rf_probit_answering(const rf_probit *self) {
    if (!self->class_count || !self->has_basis)
        return NULL;
    bool only_reference = self->reference.examples.offered && !self->local.examples.offered;
    return only_reference && !self->doubtful ? &self->reference : &self->local;
}

/* The risk with the highest expected g over rows whose risks are read as soft labels. */
static double best_threshold(double *risks, size_t count) {
    rf_sort(risks, count);
    double in_class = rf_sum(risks, count), missed = 0, best_g = 0, threshold = 0.5;
    for (size_t below = 1; below < count; below++) {
        missed += risks[below - 1];
        double pd = 1 - missed / in_class, cleared = (below - missed) / (count - in_class);
        double g = 2 * pd * cleared / (pd + cleared);
        if (g > best_g && risks[below] > risks[below - 1]) {
            best_g = g;
            threshold = (risks[below - 1] + risks[below]) / 2;
        }
    }
    return threshold;
}

void rf_probit_gauge(rf_probit *self, rf_class class) {
    const rf_tier *tier = rf_probit_answering(self);
    if (!tier)
        return;
    /* The last rows: the first are the landmarks, whose variance is not typical. */
    size_t wanted = class == self->classes[0] ? GAUGE_ROWS : ALL_GAUGE_ROWS / self->class_count;
    size_t rows = MIN(self->typical_count, CLAMP(wanted, FEWEST_GAUGE_ROWS, GAUGE_ROWS));
    const double *last =
        self->typical + (self->typical_count - rows) * rf_features_width(self->map);
    rf_posterior_gauge(tier->beliefs[class], last, rows);
}

/* g weighs both classes alike, however rare one is. When many labels have shown only one class,
 * that would still give the other to half of the modules. */
static bool is_one_sided(const rf_probit *self) {
    enum { MANY_LABELS = 50 };
    size_t seen = 0;
    for (size_t k = 0; k < self->schema->class_count; k++)
        seen += self->seen[k];
    return seen == 1 &&
           self->local.examples.offered + self->reference.examples.offered >= MANY_LABELS;
}

void rf_probit_calibrate(rf_probit *self) {
    const rf_tier *tier = rf_probit_answering(self);
    self->since_threshold = 0;
    if (!tier)
        return;
    rf_probit_gauge(self, self->classes[0]);
    g_autofree double *risks = g_new(double, self->typical_count);
    rf_posterior_chances(tier->beliefs[self->classes[0]], self->typical, self->typical_count,
                         risks);
    self->threshold = is_one_sided(self) ? 0.5 : best_threshold(risks, self->typical_count);
}

/* The class that has all the chance that the target lacks, while there is but one belief. */
static rf_class other_class(const rf_probit *self) {
    rf_class target = self->classes[0];
    for (size_t k = 0; k < self->schema->class_count; k++)
        if (self->seen[k] && k != target)
            return k;
    return self->schema->class_count > 1 ? !target : target;
}

static void decide_between_two(const rf_probit *self, const rf_answers *answers, size_t rows) {
    rf_class target = self->classes[0], other = other_class(self);
    const double *risks = answers->chances + target * answers->stride;
    for (size_t r = 0; r < rows; r++) {
        answers->classes[r] = risks[r] >= self->threshold ? target : other;
        answers->chances[other * answers->stride + r] += 1 - risks[r];
    }
}

/* The classes share the whole chance, and the likeliest is predicted. */
static void decide_among_many(const rf_probit *self, const rf_answers *answers, size_t rows) {
    size_t stride = answers->stride;
    for (size_t r = 0; r < rows; r++) {
        double *chances = answers->chances + r, sum = 0;
        rf_class best = self->classes[0];
        for (size_t i = 0; i < self->class_count; i++) {
            sum += chances[self->classes[i] * stride];
            if (chances[self->classes[i] * stride] > chances[best * stride])
                best = self->classes[i];
        }
        for (size_t i = 0; i < self->class_count; i++)
            chances[self->classes[i] * stride] /= sum;
        answers->classes[r] = best;
    }
}

void rf_probit_predict(void *state, const rf_block *block, const rf_answers *answers) {
    rf_probit *self = state;
    const rf_tier *tier = rf_probit_answering(self);
    if (!tier) {
        rf_answers_abstain(answers, self->schema->class_count, block->rows);
        return;
    }
    for (size_t k = 0; k < self->schema->class_count; k++)
        memset(answers->chances + k * answers->stride, 0, block->rows * sizeof(double));
    double *features = g_newa(double, CHUNK_ROWS *rf_features_width(self->map));
    for (size_t first = 0; first < block->rows; first += CHUNK_ROWS) {
        rf_block chunk = rf_block_slice(block, first, MIN(CHUNK_ROWS, block->rows - first));
        rf_features_compute(self->map, &chunk, features);
        for (size_t i = 0; i < self->class_count; i++)
            rf_posterior_chances(tier->beliefs[self->classes[i]], features, chunk.rows,
                                 answers->chances + self->classes[i] * answers->stride + first);
    }
    (self->class_count == 1 ? decide_between_two : decide_among_many)(self, answers, block->rows);
}

double *rf_probit_believe(void *state, const rf_block *block, rf_belief *belief) {
    rf_probit *self = state;
    const rf_tier *tier = rf_probit_answering(self);
    if (!tier)
        return NULL;
    /* The reference rows may be sure of themselves, but a local label meets the local belief. */
    const rf_posterior *local = self->local.beliefs[self->classes[0]];
    *belief = (rf_belief){local->width, tier->beliefs[self->classes[0]]->mean, local->covariance,
                          self->threshold};
    double *features = g_new(double, block->rows * local->width + 1);
    rf_features_compute(self->map, block, features);
    return features;
}

static void describe_slopes(const rf_probit *self, const double *weights, GString *words) {
    const rf_coordinates *coordinates = rf_features_coordinates(self->map);
    g_autofree double *weakness = g_new(double, coordinates->count + 1);
    g_autofree uint32_t *order = g_new(uint32_t, coordinates->count + 1);
    g_autofree double *slopes = g_new(double, coordinates->count + 1);
    rf_features_slopes(self->map, weights, slopes);
    for (size_t i = 0; i < coordinates->count; i++)
        weakness[i] = -fabs(slopes[i]);
    rf_argsort(weakness, coordinates->count, order);
    for (size_t n = 0; n < MIN(coordinates->count, DESCRIBED_COORDINATES); n++) {
        size_t i = order[n];
        const rf_column *column = &self->schema->columns[coordinates->columns[i]];
        g_string_append_printf(words, "%s%s", n ? ", " : "\nstrongest weights: ", column->name);
        if (column->values)
            g_string_append_printf(words, " = %s",
                                   rf_names_get(column->values, coordinates->values[i]));
        g_string_append_printf(words, " %+.2f", slopes[i]);
    }
}

void rf_probit_describe(void *state, GString *words) {
    const rf_probit *self = state;
    const rf_tier *tier = rf_probit_answering(self);
    if (!tier) {
        g_string_append(words, "nothing learned yet");
        return;
    }
    bool earlier = self->doubtful && tier->prior == RF_PRIOR_REFERENCE;
    const char *target = rf_names_get(self->schema->classes, self->classes[0]);
    if (self->class_count == 1)
        g_string_append_printf(words, "%s from a risk of %.2f;", target, self->threshold);
    else
        g_string_append_printf(words, "the likeliest of %zu classes; for %s it", self->class_count,
                               target);
    g_string_append_printf(words, " starts from %s, and has learned %" PRIu64 " %s",
                           earlier ? "the earlier labels" : rf_prior_words(tier->prior),
                           tier->examples.offered,
                           tier == &self->local ? "local label" : "reference row");
    g_string_append(words, tier->examples.offered == 1 ? "" : "s");
    describe_slopes(self, tier->beliefs[self->classes[0]]->mean, words);
}

bool rf_probit_list_classes(rf_probit *self) {
    size_t before = self->class_count, count = 0;
    rf_class target = self->schema->target;
    if (target == RF_NO_CLASS)
        return false;
    self->classes[count++] = target;
    for (size_t k = 0; k < self->schema->class_count; k++)
        if (self->seen[k] && k != target)
            self->classes[count++] = k;
    self->class_count = count > 2 ? count : 1;
    return self->class_count > before;
}
