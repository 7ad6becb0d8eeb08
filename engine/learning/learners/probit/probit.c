/* Bayesian probit regression that starts from "bigger is riskier". docs/learning.md has the model.
 *
 * A label is one update. A sample changes the features, so the examples kept are fitted again; so
 * they are as their number grows, which lets another prior take over. */
#include "engine/learning/learners/probit/model.h"

enum {
    MOST_BASIS_ROWS = 1024,
    SMALL_SAMPLE = 32, /* with fewer rows, the examples join it */
    MOST_EXAMPLES = 4096,
    MOST_CELLS = 1 << 20, /* in each of those stores, unless that leaves it too few rows */
    TYPICAL_ROWS = 512,
    LOCAL_STREAM = 0x70726f62,
    REFERENCE_STREAM,
    BASIS_STREAM,
};

static size_t rows_within_bounds(const rf_probit *self, size_t most) {
    return CLAMP(MOST_CELLS / MAX(self->schema->column_count, 1U), most / 8, most);
}

static rf_fitting fitting_of(const rf_probit *self, const rf_tier *tier) {
    bool local = tier == &self->local;
    return (rf_fitting){self->map, self->classes, self->class_count, local && self->doubtful,
                        local && self->reference.examples.offered ? &self->reference : NULL};
}

/* Lists the classes that need a belief, and says whether there are more than there were. */
static bool list_classes(rf_probit *self) {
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
    self->map = rf_features_new(self->schema, &basis);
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

static void fit_tiers(rf_probit *self) {
    compute_typical(self);
    list_classes(self);
    fit_tier(self, &self->reference);
    fit_tier(self, &self->local);
    rf_probit_calibrate(self);
}

static void fit_everything(rf_probit *self) {
    rf_frame_resize(self->basis, self->sampled);
    const rf_tier *tiers[] = {&self->local, &self->reference};
    for (size_t t = 0; t < G_N_ELEMENTS(tiers) && self->sampled < SMALL_SAMPLE; t++) {
        rf_block kept = rf_frame_block(tiers[t]->examples.kept);
        append_at_random(self, self->basis, &kept,
                         rows_within_bounds(self, MOST_BASIS_ROWS) - self->basis->rows);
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
    size_t capacity = rows_within_bounds(self, MOST_EXAMPLES);
    self->local.examples =
        rf_reservoir_make(columns, capacity, (rf_random){self->seed, LOCAL_STREAM, 0});
    self->reference.examples =
        rf_reservoir_make(columns, capacity, (rf_random){self->seed, REFERENCE_STREAM, 0});
    fit_everything(self);
    return self;
}

static void destroy(void *state) {
    rf_probit *self = state;
    rf_frame_free(self->basis);
    rf_features_free(self->map);
    g_free(self->typical);
    rf_tier_clear(&self->local);
    rf_tier_clear(&self->reference);
    g_free(self);
}

static void see_sample(void *state, const rf_block *sample) {
    rf_probit *self = state;
    rf_frame_resize(self->basis, 0);
    append_at_random(self, self->basis, sample, rows_within_bounds(self, MOST_BASIS_ROWS));
    self->sampled = self->basis->rows;
    fit_everything(self);
}

static bool has_weight(const rf_examples *examples, size_t row) {
    return !examples->weights || examples->weights[row] > 0;
}

static rf_tier *tier_of(rf_probit *self, const rf_examples *examples, size_t row) {
    bool reference = examples->marks && examples->marks[row] & RF_MARK_REFERENCE;
    return reference ? &self->reference : &self->local;
}

/* Brings a tier up to date with the examples just offered to it; true if it did so by a fit. */
static bool catch_up(rf_probit *self, rf_tier *tier, const rf_examples *examples, bool must_fit) {
    if (must_fit || rf_tier_outgrew_fit(tier)) {
        fit_tier(self, tier);
        return true;
    }
    rf_fitting fitting = fitting_of(self, tier);
    for (size_t r = 0; r < examples->block.rows; r++)
        if (has_weight(examples, r) && tier_of(self, examples, r) == tier)
            rf_tier_update(tier, &fitting, examples, r);
    return false;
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

static void learn(void *state, const rf_examples *examples) {
    rf_probit *self = state;
    for (size_t r = 0; r < examples->block.rows; r++) {
        if (!has_weight(examples, r))
            continue;
        rf_reservoir_offer(&tier_of(self, examples, r)->examples, examples, r);
        self->seen[examples->classes[r]] = true;
        self->since_threshold++;
    }
    bool outgrown = rf_tier_outgrew_fit(&self->local) || rf_tier_outgrew_fit(&self->reference);
    if ((!self->class_count && list_classes(self)) || (outgrown && self->sampled < SMALL_SAMPLE)) {
        fit_everything(self);
        return;
    }
    if (outgrown && screen(self)) {
        fit_tiers(self);
        return;
    }
    uint64_t reference_count = self->reference.examples.offered;
    bool fitted = catch_up(self, &self->reference, examples, false);
    /* The local fit starts from the reference rows, so it is made again as they grow. */
    uint64_t lag = self->local.fitted ? self->borrowed / 8 : self->borrowed;
    fitted |= catch_up(self, &self->local, examples, reference_count > self->borrowed + lag);
    if (list_classes(self))
        add_new_classes(self);
    /* One label moves a young model far, and an old one hardly at all. */
    const rf_tier *answering = rf_probit_answering(self);
    if (fitted || (answering && self->since_threshold > MIN(answering->examples.offered / 32, 256)))
        rf_probit_calibrate(self);
}

/* The labels so far join the reference rows, under suspicion. If the alarm was false, they will
 * predict the next labels best, and so come back. */
static void forget(void *state) {
    rf_probit *self = state;
    rf_examples kept = rf_frame_examples(self->local.examples.kept);
    for (size_t r = 0; r < kept.block.rows; r++)
        rf_reservoir_offer(&self->reference.examples, &kept, r);
    rf_reservoir_empty(&self->local.examples);
    self->doubtful = true;
    fit_everything(self);
}

static void save(const void *state, rf_writer *out) {
    const rf_probit *self = state;
    rf_frame_save(self->basis, out);
    rf_write_count(out, self->sampled);
    rf_write_count(out, self->doubtful);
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
    self->sampled = rf_read_count(in, 0);
    self->doubtful = rf_read_count(in, 0);
    const char *seen = rf_read_view(in, RF_MAX_CLASSES);
    for (size_t k = 0; seen && k < RF_MAX_CLASSES; k++)
        self->seen[k] = seen[k];
    RF_READ(in, self->borrowed);
    RF_READ(in, self->threshold);
    RF_READ(in, self->since_threshold);
    map_basis(self);
    rf_features_load(self->map, in);
    compute_typical(self);
    list_classes(self);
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
    .see_sample = see_sample,
    .forget = forget,
    .believe = rf_probit_believe,
};
