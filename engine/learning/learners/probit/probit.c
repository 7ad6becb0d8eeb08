/* Bayesian probit regression that starts from "bigger is riskier". docs/learning.md has the model.
 *
 * A label is one update. A sample changes the features, so the examples kept are fitted again; so
 * they are as their number grows, which lets another prior take over. Once a fit has had all the
 * examples that it can keep, the model is settled, and is fitted again only when the modules or the
 * shares of the classes have moved. */
#include "engine/learning/learners/probit/model.h"

enum {
    MOST_BASIS_ROWS = 1024,
    SMALL_SAMPLE = 32, /* with fewer rows, the examples join it */
    MOST_EXAMPLES = 4096,
    MOST_CELLS = 1 << 20, /* in each of those stores, unless that leaves it too few rows */
    MANY_LABELS = 2048,
    TYPICAL_ROWS = 512,
    /* Of n rows that no one chose, beyond this many, a share of AMPLE_ROWS / n is learned. */
    AMPLE_ROWS = 8192,
    LOCAL_STREAM = 0x70726f62,
    REFERENCE_STREAM,
    BASIS_STREAM,
    ORDER_STREAM,
};

/* The least changes in the share of a class that call for another fit. */
static const double TARGET_DRIFT = 0.01, OTHER_DRIFT = 0.05;

/* Only the columns that one of these blocks has a cell in count, so that a column which is defined
 * later changes nothing that came before it. */
static size_t rows_within_bounds(const rf_probit *self, size_t most, const rf_block *one,
                                 const rf_block *other) {
    size_t columns = 0;
    for (size_t c = 0; c < self->schema->column_count; c++)
        columns += rf_block_has_cell(one, c) || rf_block_has_cell(other, c);
    return columns ? CLAMP(MOST_CELLS / columns, most / 8, most) : most;
}

static rf_fitting fitting_of(const rf_probit *self, const rf_tier *tier) {
    bool local = tier == &self->local;
    return (rf_fitting){self->map, self->classes, self->class_count, local && self->doubtful,
                        local && self->reference.examples.offered ? &self->reference : NULL};
}

static void append_at_random(const rf_probit *self, rf_frame *to, const rf_block *from,
                             size_t most) {
    size_t count = MIN(from->rows, most);
    g_autofree uint32_t *picks = g_new(uint32_t, count + 1);
    rf_random_sample(&(rf_random){self->seed, BASIS_STREAM, 0}, from->rows, count, picks);
    rf_frame_append(to, &(rf_examples){.block = *from}, picks, count);
}

static void map_basis(rf_probit *self) {
    rf_block basis = rf_frame_block(self->basis);
    rf_features_free(self->map);
    self->map = rf_features_new(self->schema, &basis, self->has_many_labels);
    self->has_basis = basis.rows > 0;
}

static void compute_typical(rf_probit *self) {
    rf_block basis = rf_frame_block(self->basis);
    self->typical_count = basis.rows = MIN(basis.rows, TYPICAL_ROWS);
    self->typical = g_renew(double, self->typical, basis.rows *rf_features_width(self->map) + 1);
    rf_features_compute(self->map, &basis, self->typical);
}

/* Against the local labels, unless the reference rows outnumber them by far. */
static bool screen(rf_probit *self) {
    const rf_frame *local = self->local.examples.kept, *reference = self->reference.examples.kept;
    bool borrows = !self->doubtful && reference->rows > 8 * local->rows;
    rf_examples examples = rf_frame_examples(borrows ? reference : local);
    return rf_features_screen(self->map, &examples, self->schema->target);
}

static void fit_tier(rf_probit *self, rf_tier *tier) {
    rf_fitting fitting = fitting_of(self, tier);
    rf_tier_fit(tier, &fitting);
    if (tier == &self->local)
        self->borrowed = self->reference.examples.offered;
}

/* After a fit. The other classes' variances move little between fits, and would cost much. */
static void gauge_all(rf_probit *self) {
    for (size_t i = 1; i < self->class_count; i++)
        rf_probit_gauge(self, self->classes[i]);
    rf_probit_calibrate(self);
}

static void fit_tiers(rf_probit *self) {
    compute_typical(self);
    rf_probit_list_classes(self);
    fit_tier(self, &self->reference);
    fit_tier(self, &self->local);
    gauge_all(self);
}

static bool has_many_labels(const rf_probit *self) {
    return self->local.examples.kept->rows + self->reference.examples.kept->rows >= MANY_LABELS;
}

static void fit_everything(rf_probit *self) {
    self->has_many_labels = has_many_labels(self);
    rf_frame_resize(self->basis, self->sampled);
    const rf_tier *tiers[] = {&self->local, &self->reference};
    for (size_t t = 0; t < G_N_ELEMENTS(tiers) && self->sampled < SMALL_SAMPLE; t++) {
        rf_block kept = rf_frame_block(tiers[t]->examples.kept);
        size_t most = rows_within_bounds(self, MOST_BASIS_ROWS, &kept, &kept);
        append_at_random(self, self->basis, &kept, most - MIN(most, self->basis->rows));
    }
    map_basis(self);
    screen(self);
    fit_tiers(self);
}

static void *create(const rf_schema *schema, const rf_learner_options *options, GError **error) {
    (void)error;
    rf_probit *self = g_new0(rf_probit, 1);
    size_t columns = schema->column_count;
    self->schema = schema;
    self->seed = options->seed;
    self->basis = rf_frame_new(columns);
    self->next_basis = rf_frame_new(columns);
    self->local.examples = rf_reservoir_make(columns, 0, (rf_random){self->seed, LOCAL_STREAM, 0});
    self->reference.examples =
        rf_reservoir_make(columns, 0, (rf_random){self->seed, REFERENCE_STREAM, 0});
    fit_everything(self);
    return self;
}

static void destroy(void *state) {
    rf_probit *self = state;
    rf_frame_free(self->basis);
    rf_frame_free(self->next_basis);
    rf_features_free(self->map);
    g_free(self->typical);
    rf_tier_clear(&self->local);
    rf_tier_clear(&self->reference);
    g_free(self);
}

static void adopt_next_basis(rf_probit *self) {
    rf_frame_free(self->basis);
    self->basis = self->next_basis;
    self->next_basis = rf_frame_new(self->schema->column_count);
    self->sampled = self->basis->rows;
    fit_everything(self);
}

/* A settled model waits for a label, so that a later sample can still take this one's place. */
static void see_sample(void *state, const rf_block *sample) {
    rf_probit *self = state;
    bool is_settled = rf_tier_is_settled(&self->local);
    rf_frame_resize(self->next_basis, 0);
    if (is_settled && rf_coordinates_suit(rf_features_coordinates(self->map), self->schema, sample))
        return;
    append_at_random(self, self->next_basis, sample,
                     rows_within_bounds(self, MOST_BASIS_ROWS, sample, sample));
    if (!is_settled)
        adopt_next_basis(self);
}

static bool has_weight(const rf_examples *examples, size_t row) {
    return !examples->weights || examples->weights[row] > 0;
}

static rf_tier *tier_of(rf_probit *self, const rf_examples *examples, size_t row) {
    bool reference = examples->marks && examples->marks[row] & RF_MARK_REFERENCE;
    return reference ? &self->reference : &self->local;
}

/* For how many rows one is learned, or 0 if it is left out. A person's answer is always learned. */
static double share_of(const rf_tier *tier, const rf_examples *examples, size_t row, size_t draw) {
    bool is_chosen = examples->marks && !(examples->marks[row] &
                                          (RF_MARK_FAIR | RF_MARK_REFERENCE | RF_MARK_REPEATED));
    if (is_chosen || tier->examples.offered <= AMPLE_ROWS)
        return 1;
    return draw < AMPLE_ROWS ? (double)tier->examples.offered / AMPLE_ROWS : 0;
}

static bool needs_fit(const rf_probit *self, const rf_tier *tier, rf_class latest) {
    if (tier->examples.offered == tier->fitted)
        return false;
    return rf_tier_outgrew_fit(tier) ||
           (self->class_count && rf_tier_drifted(tier, self->classes[0], TARGET_DRIFT)) ||
           (self->class_count > 1 && rf_tier_drifted(tier, latest, OTHER_DRIFT));
}

/* Has a tier learn those of the examples that were just offered to it, with these draws. */
static void update_tier(rf_probit *self, rf_tier *tier, const rf_examples *examples,
                        const size_t *draws) {
    rf_fitting fitting = fitting_of(self, tier);
    for (size_t r = 0; r < examples->block.rows; r++) {
        if (!has_weight(examples, r) || tier_of(self, examples, r) != tier)
            continue;
        double share = share_of(tier, examples, r, draws[r]);
        if (share > 0)
            rf_tier_update(tier, &fitting, examples, r, share, draws[r]);
    }
}

/* To the other classes a new one is only more of "the rest", so their beliefs stand. Fitting them
 * all again for each would cost the square of their number. */
static void add_new_classes(rf_probit *self) {
    rf_fitting reference = fitting_of(self, &self->reference),
               local = fitting_of(self, &self->local);
    for (size_t i = 0; i < self->class_count; i++) {
        if (self->local.beliefs[self->classes[i]])
            continue;
        rf_tier_add_class(&self->reference, &reference, i);
        rf_tier_add_class(&self->local, &local, i);
        rf_probit_gauge(self, self->classes[i]);
    }
}

/* Brings the beliefs up to date with examples that were just offered. */
static void catch_up(rf_probit *self, const rf_examples *examples, const size_t *draws) {
    rf_class latest = examples->classes[examples->block.rows - 1];
    bool fits_reference = needs_fit(self, &self->reference, latest);
    /* The local fit starts from the reference rows, so it is made again as they grow. */
    uint64_t lag = self->local.fitted ? self->borrowed / 8 : self->borrowed;
    bool fits_local = needs_fit(self, &self->local, latest);
    bool fits = fits_reference || fits_local;
    fits_local |= self->reference.examples.offered > self->borrowed + lag;
    if ((!self->class_count && rf_probit_list_classes(self)) ||
        (fits &&
         (self->sampled < SMALL_SAMPLE || has_many_labels(self) != self->has_many_labels))) {
        fit_everything(self);
        return;
    }
    if (fits && screen(self)) {
        fit_tiers(self);
        return;
    }
    if (fits_reference)
        fit_tier(self, &self->reference);
    else if (self->reference.examples.offered)
        update_tier(self, &self->reference, examples, draws);
    if (fits_local)
        fit_tier(self, &self->local);
    else
        update_tier(self, &self->local, examples, draws);
    if (self->schema->class_count > 2 && rf_probit_list_classes(self))
        add_new_classes(self);
    /* One label moves a young model far, and an old one hardly at all. */
    const rf_tier *answering = rf_probit_answering(self);
    if (fits_reference || fits_local)
        gauge_all(self);
    else if (answering && self->since_threshold > answering->examples.offered / 32)
        rf_probit_calibrate(self);
}

/* At most MOST_EXAMPLES rows. */
static void learn_some(rf_probit *self, const rf_examples *examples) {
    size_t draws[MOST_EXAMPLES];
    for (size_t r = 0; r < examples->block.rows; r++) {
        if (!has_weight(examples, r))
            continue;
        draws[r] = rf_tier_offer(tier_of(self, examples, r), examples, r);
        self->seen[examples->classes[r]] = true;
        self->since_threshold++;
    }
    if (!self->next_basis->rows) {
        catch_up(self, examples, draws);
        return;
    }
    /* The modules have changed, so the labels to come should soon outweigh those before. */
    adopt_next_basis(self);
    rf_tier_favour_next(&self->local);
}

/* More rows than a fit can have are taken by turns, in random order. */
static void learn_many(rf_probit *self, const rf_examples *examples) {
    size_t rows = examples->block.rows, step = self->local.examples.capacity;
    g_autofree uint32_t *order = g_new(uint32_t, rows);
    for (size_t r = 0; r < rows; r++)
        order[r] = r;
    rf_random_shuffle(&(rf_random){self->seed, ORDER_STREAM, 0}, order, rows);
    g_autoptr(rf_frame) part = rf_frame_new(self->schema->column_count);
    for (size_t first = 0; first < rows; first += step) {
        rf_frame_resize(part, 0);
        rf_frame_append(part, examples, order + first, MIN(step, rows - first));
        rf_examples some = rf_frame_examples(part);
        some.marks = examples->marks ? some.marks : NULL;
        learn_some(self, &some);
    }
}

static void set_capacity(rf_probit *self, size_t capacity) {
    self->local.examples.capacity = self->reference.examples.capacity = capacity;
}

static void learn(void *state, const rf_examples *examples) {
    rf_probit *self = state;
    if (examples->block.rows == 0)
        return;
    if (!self->local.examples.capacity) {
        rf_block basis = rf_frame_block(self->basis);
        set_capacity(self, rows_within_bounds(self, MOST_EXAMPLES, &basis, &examples->block));
    }
    (examples->block.rows > self->local.examples.capacity ? learn_many : learn_some)(self,
                                                                                     examples);
}

/* The labels so far join the reference rows, under suspicion. If the alarm was false, they will
 * predict the next labels best, and so come back. */
static void forget(void *state) {
    rf_probit *self = state;
    rf_examples kept = rf_frame_examples(self->local.examples.kept);
    for (size_t r = 0; r < kept.block.rows; r++)
        rf_tier_offer(&self->reference, &kept, r);
    rf_tier_empty(&self->local);
    self->doubtful = true;
    (self->next_basis->rows ? adopt_next_basis : fit_everything)(self);
}

static void save(const void *state, rf_writer *out) {
    const rf_probit *self = state;
    rf_frame_save(self->basis, out);
    rf_frame_save(self->next_basis, out);
    rf_write_count(out, self->local.examples.capacity);
    rf_write_count(out, self->sampled);
    rf_write_count(out, self->doubtful);
    rf_write_count(out, self->has_many_labels);
    for (size_t k = 0; k < RF_MAX_CLASSES; k++)
        g_string_append_c(out, self->seen[k]);
    RF_WRITE(out, self->borrowed);
    RF_WRITE(out, self->threshold);
    RF_WRITE(out, self->since_threshold);
    rf_features_save(self->map, out);
    rf_fitting fitting = fitting_of(self, &self->local);
    rf_tier_save(&self->reference, &fitting, out);
    rf_tier_save(&self->local, &fitting, out);
}

static void load(void *state, rf_reader *in) {
    rf_probit *self = state;
    rf_frame_load(self->basis, in);
    rf_frame_load(self->next_basis, in);
    set_capacity(self, rf_read_below(in, MOST_EXAMPLES + 1));
    self->sampled = rf_read_below(in, self->basis->rows + 1);
    self->doubtful = rf_read_below(in, 2);
    self->has_many_labels = rf_read_below(in, 2);
    const char *seen = rf_read_view(in, RF_MAX_CLASSES);
    for (size_t k = 0; seen && k < RF_MAX_CLASSES; k++)
        self->seen[k] = seen[k];
    RF_READ(in, self->borrowed);
    RF_READ(in, self->threshold);
    RF_READ(in, self->since_threshold);
    map_basis(self);
    rf_features_load(self->map, in);
    compute_typical(self);
    rf_probit_list_classes(self);
    rf_fitting fitting = fitting_of(self, &self->local);
    rf_tier_load(&self->reference, &fitting, in);
    rf_tier_load(&self->local, &fitting, in);
}

const rf_learner_kind rf_probit_kind = {
    .name = "probit",
    .summary = "Bayesian probit regression that starts from \"bigger is riskier\"",
    .incremental = true,
    .create = create,
    .destroy = destroy,
    .learn = learn,
    .predict = rf_probit_predict,
    .describe = rf_probit_describe,
    .save = save,
    .load = load,
    .freeze = rf_probit_freeze,
    .thaw = rf_probit_thaw,
    .rows_held = rf_probit_rows_held,
    .see_sample = see_sample,
    .forget = forget,
    .believe = rf_probit_believe,
};
