/* Asks what most reduces the variance of the differences between modules' scores.
 *
 * With A the covariance of φ over a sample of the pool, and W = p·(1 − p) for p = sigmoid(wᵀφ), an
 * answer removes φᵀ·S·A·S·φ / (φᵀ·S·φ + 1/W) of it. Each pick, and each lease, shrinks a copy of S
 * as its answer would, which keeps the picks apart. */
#include "engine/learning/numeric/elementary.h"
#include "engine/learning/numeric/matrix.h"
#include "engine/learning/selection/strategy.h"

enum {
    CANDIDATES = 384, /* scored in one round */
    ROUND_PICKS = 64,
    AUDIENCE_ROWS = 256,
    MOST_LEASES = 128,
};

/* The model is least right where it is least sure, so a module's own variance counts this many
 * times in the bottom of that fraction. Else the queries go to oddities. */
static const double WARINESS = 3;

/* What the rounds of one ask share. */
typedef struct {
    const rf_pool *pool;
    size_t width;
    double *mean, *covariance, *audience; /* w, S and A */
} plan;

/* The candidates of a round. For each, `reach` is S·φ, `gain` the fraction's top, and `doubt` its
 * bottom. */
typedef struct {
    size_t count;
    double *features, *reach, *gain, *doubt;
    uint8_t *rank; /* the highest is picked first */
} slate;

enum { TAKEN, TWIN, FRESH };

static double *features_of_rows(const rf_pool *pool, const uint32_t *rows, size_t count) {
    g_autoptr(rf_frame) frame = rf_pool_gather(pool, rows, count);
    rf_block block = rf_frame_block(frame);
    rf_belief unused;
    return rf_pool_believe(pool, &block, &unused);
}

/* 1/W: the variance with which a label tells of its module's score. */
static double label_noise(const plan *self, const double *features) {
    double score = fabs(rf_dot(self->mean, features, self->width));
    double odds = rf_exp(MIN(score, 30));
    return odds + 2 + 1 / odds;
}

/* A multiple of A, from the features of a sample, which it spoils. */
static double *audience_of(const plan *self, double *features, size_t rows) {
    size_t width = self->width;
    g_autofree double *centre = g_new0(double, width);
    for (size_t r = 0; r < rows; r++)
        rf_add_scaled(centre, 1.0 / rows, features + r * width, width);
    for (size_t r = 0; r < rows; r++)
        rf_add_scaled(features + r * width, -1, centre, width);
    g_autofree double *turned = g_new(double, rows *width);
    double *audience = g_new(double, width *width);
    rf_matrix_transpose(turned, features, rows, width);
    rf_matrix_multiply(audience, turned, features, width, rows, width);
    return audience;
}

static void suppose_answered(const plan *self, const double *features) {
    g_autofree double *reach = g_new(double, self->width);
    rf_matrix_multiply(reach, features, self->covariance, 1, self->width, self->width);
    double doubt = WARINESS * rf_dot(features, reach, self->width) + label_noise(self, features);
    rf_matrix_add_outer(self->covariance, -1 / doubt, reach, self->width);
}

static slate slate_of(const plan *self, const uint32_t *rows, size_t count) {
    size_t width = self->width;
    slate next = {count,
                  features_of_rows(self->pool, rows, count),
                  g_new(double, count *width),
                  g_new(double, count),
                  g_new(double, count),
                  g_new(uint8_t, count)};
    g_autofree double *heard = g_new(double, count *width);
    rf_matrix_multiply(next.reach, next.features, self->covariance, count, width, width);
    rf_matrix_multiply(heard, next.reach, self->audience, count, width, width);
    for (size_t i = 0; i < count; i++) {
        const double *features = next.features + i * width, *reach = next.reach + i * width;
        next.gain[i] = rf_dot(heard + i * width, reach, width);
        next.doubt[i] = WARINESS * rf_dot(features, reach, width) + label_noise(self, features);
        next.rank[i] = FRESH;
    }
    return next;
}

static void slate_clear(slate *self) {
    g_free(self->features);
    g_free(self->reach);
    g_free(self->gain);
    g_free(self->doubt);
    g_free(self->rank);
}

/* People would be asked the same question twice, so a twin waits until nothing else is left. */
static void mark_twins(const slate *candidates, const double *features, size_t width) {
    for (size_t i = 0; i < candidates->count; i++)
        if (candidates->rank[i] == FRESH &&
            memcmp((const char *)(candidates->features + i * width), (const char *)features,
                   width * sizeof *features) == 0)
            candidates->rank[i] = TWIN;
}

static size_t best_of(const slate *candidates) {
    size_t best = 0;
    for (size_t i = 1; i < candidates->count; i++) {
        int lead = candidates->rank[i] - candidates->rank[best];
        if (lead > 0 || (lead == 0 && candidates->gain[i] / candidates->doubt[i] >
                                          candidates->gain[best] / candidates->doubt[best]))
            best = i;
    }
    return best;
}

/* S −= u·uᵀ/doubt, with u the pick's reach; each candidate's figures follow in O(width). */
static void take(const plan *self, const slate *candidates, size_t pick) {
    size_t width = self->width;
    const double *u = candidates->reach + pick * width;
    g_autofree double *heard = g_new(double, width);
    rf_matrix_multiply(heard, u, self->audience, 1, width, width);
    candidates->rank[pick] = TAKEN;
    mark_twins(candidates, candidates->features + pick * width, width);
    for (size_t i = 0; i < candidates->count; i++) {
        if (candidates->rank[i] == TAKEN)
            continue;
        double *reach = candidates->reach + i * width;
        double shared = rf_dot(candidates->features + i * width, u, width);
        double step = shared / candidates->doubt[pick];
        candidates->gain[i] +=
            step * (step * candidates->gain[pick] - 2 * rf_dot(reach, heard, width));
        candidates->doubt[i] -= WARINESS * step * shared;
        rf_add_scaled(reach, -step, u, width);
    }
    rf_matrix_add_outer(self->covariance, -1 / candidates->doubt[pick], u, width);
}

static void explain(const rf_pool *pool, const uint32_t *rows, size_t count, rf_choice *choices) {
    g_autoptr(rf_frame) frame = rf_pool_gather(pool, rows, count);
    rf_block block = rf_frame_block(frame);
    g_autoptr(rf_answers) answers = rf_pool_answers(pool, &block);
    for (size_t i = 0; i < count; i++)
        choices[i] = (rf_choice){
            rows[i], g_strdup_printf("its answer tells most about the other modules; risk %.0f%%",
                                     100 * rf_pool_risks_in(pool, answers)[i])};
}

static void choose_in_rounds(const plan *self, const rf_asking *asking, size_t count,
                             rf_choice *choices) {
    size_t width = self->width, leased = MIN(asking->leased_count, MOST_LEASES);
    g_autofree double *awaited =
        leased
            ? features_of_rows(self->pool, asking->leased + asking->leased_count - leased, leased)
            : NULL;
    for (size_t i = 0; i < leased; i++)
        suppose_answered(self, awaited + i * width);

    /* Each round has candidates of its own, and makes its share of the picks. */
    size_t drawn = MIN(self->pool->count, (count + ROUND_PICKS - 1) / ROUND_PICKS * CANDIDATES);
    size_t rounds = (drawn + CANDIDATES - 1) / CANDIDATES, chosen = 0;
    g_autofree uint32_t *rows = rf_asking_draw(asking, drawn);
    g_autofree uint32_t *picks = g_new(uint32_t, count);
    for (size_t n = 0; n < rounds; n++) {
        size_t first = drawn * n / rounds, end = drawn * (n + 1) / rounds;
        slate candidates = slate_of(self, rows + first, end - first);
        for (size_t i = 0; i < leased; i++)
            mark_twins(&candidates, awaited + i * width, width);
        while ((chosen + 1) * drawn <= count * end) {
            size_t pick = best_of(&candidates);
            picks[chosen++] = rows[first + pick];
            take(self, &candidates, pick);
        }
        slate_clear(&candidates);
    }
    explain(self->pool, picks, count, choices);
}

static void choose(const rf_asking *asking, size_t count, rf_choice *choices) {
    if (!count)
        return;
    const rf_pool *pool = &asking->pool;
    size_t rows = MIN(pool->count, AUDIENCE_ROWS);
    g_autofree uint32_t *audience = rf_asking_draw(asking, rows);
    g_autoptr(rf_frame) frame = rf_pool_gather(pool, audience, rows);
    rf_block block = rf_frame_block(frame);
    rf_belief belief;
    g_autofree double *features = rf_pool_believe(pool, &block, &belief);
    if (!features) {
        rf_uncertainty_strategy.choose(asking, count, choices);
        return;
    }
    size_t width = belief.width;
    plan self = {pool, width, g_memdup2(belief.mean, width * sizeof(double)),
                 g_memdup2(belief.covariance, width * width * sizeof(double)), NULL};
    self.audience = audience_of(&self, features, rows);
    choose_in_rounds(&self, asking, count, choices);
    g_free(self.mean);
    g_free(self.covariance);
    g_free(self.audience);
}

const rf_strategy rf_informed_strategy = {
    .name = "informed",
    .summary = "the modules whose answers tell most about the others",
    .choose = choose,
};
