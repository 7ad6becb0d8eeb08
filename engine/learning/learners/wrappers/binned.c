/* A discretizer before another learner. Its cuts come only from rows that it was given to learn.
 *
 * It keeps a bounded sample of those rows. Each time that they have grown by half, it cuts afresh,
 * and a new inner learner starts from the sample; so the cost stays linear.
 *
 * Most learners see a bin as a discrete value. One that is linear in its features would then lose
 * the order of the bins, and with it "bigger is riskier": it sees each bin's typical value instead,
 * and the size as it is, so that it can rank modules before there are labels enough for cuts. */
#include "engine/learning/discretizers/binning.h"
#include "engine/learning/learners/learner.h"
#include "engine/learning/learners/wrappers/sample.h"
#include "engine/learning/table/schema_view.h"

/* Of a sampled row that was learned before the last `forget`. */
enum { MARK_FORGOTTEN = 0x80 };

typedef struct {
    const rf_schema *schema;
    char *name, *spec;
    rf_learner_options options; /* the inner learner's */
    rf_discretizer discretizer;
    bool keeps_scale;

    rf_binning *binning;
    rf_schema_view *view; /* what the inner learner sees; it owns the names of the bins */
    rf_learner *inner;
    rf_reservoir sample;
    uint64_t cut_at; /* how many rows had been learned at the last cut */
    bool has_sample;
    rf_frame *at_hand; /* the latest */
    rf_frame *room;    /* for binned rows */
} binned;

static bool is_binned(const binned *self, size_t column) {
    return self->schema->columns[column].type == RF_NUMERIC &&
           !(self->keeps_scale && column == self->schema->size_column);
}

/* The inner learner, once its view has caught up with the classes. */
static rf_learner *inner_of(const binned *self) {
    self->view->classes = self->schema->classes;
    self->view->class_count = self->schema->class_count;
    self->view->target = self->schema->target;
    return self->inner;
}

static void drop_names(binned *self) {
    for (size_t c = 0; c < self->view->column_count; c++)
        if (is_binned(self, c))
            g_clear_pointer(&self->view->columns[c].values, rf_names_free);
}

static void destroy(void *state) {
    binned *self = state;
    rf_learner_free(self->inner);
    drop_names(self);
    rf_schema_view_free(self->view);
    rf_binning_free(self->binning);
    rf_reservoir_clear(&self->sample);
    rf_frame_free(self->at_hand);
    rf_frame_free(self->room);
    g_free(self->name);
    g_free(self->spec);
    g_free(self);
}

static bool renew_inner(binned *self, GError **error) {
    g_clear_pointer(&self->inner, rf_learner_free);
    drop_names(self);
    for (size_t c = 0; c < self->view->column_count && !self->keeps_scale; c++) {
        if (is_binned(self, c)) {
            self->view->columns[c].type = RF_DISCRETE;
            self->view->columns[c].values = rf_names_new();
        }
    }
    inner_of(self);
    self->inner = rf_learner_new(self->name, self->view, &self->options, error);
    return self->inner != NULL;
}

static void fit(binned *self, const rf_examples *rows) {
    for (size_t c = 0; c < self->schema->column_count; c++)
        if (is_binned(self, c))
            rf_binning_fit(self->binning, c, &self->discretizer, rows, self->schema->class_count,
                           self->keeps_scale);
}

static void *create(const rf_schema *schema, const rf_learner_options *options, GError **error) {
    size_t columns = schema->column_count;
    binned *self = g_new(binned, 1);
    *self = (binned){
        .schema = schema,
        .name = g_strdup(options->argument),
        .spec = g_strdup(options->discretize),
        .options = {.seed = options->seed, .window = options->window},
        .keeps_scale = rf_learner_kind_named(options->argument, NULL)->believe != NULL,
        .binning = rf_binning_new(columns),
        .view = rf_schema_view_new(schema, NULL, columns),
        .sample = rf_wrapper_sample(schema, options->seed),
        .at_hand = rf_frame_new(columns),
        .room = rf_frame_new(columns),
    };
    if (!self->keeps_scale)
        self->view->size_column = RF_NONE;
    if (!rf_discretizer_parse(self->spec, &self->discretizer, error) || !renew_inner(self, error)) {
        destroy(self);
        return NULL;
    }
    if (!self->keeps_scale) {
        rf_examples none = rf_frame_examples(self->sample.kept);
        fit(self, &none);
    }
    return self;
}

static void pass_sample(binned *self) {
    rf_block sample = rf_frame_block(self->at_hand);
    rf_block cells = rf_binning_apply(self->binning, &sample, self->room);
    rf_learner_see_sample(inner_of(self), &cells);
}

static void see_sample(void *state, const rf_block *sample) {
    binned *self = state;
    if (!self->inner->kind->see_sample)
        return;
    self->has_sample = true;
    rf_frame_resize(self->at_hand, 0);
    rf_frame_append(self->at_hand, &(rf_examples){.block = *sample}, NULL, sample->rows);
    pass_sample(self);
}

static void teach(binned *self, const rf_examples *examples) {
    rf_examples cut = *examples;
    cut.block = rf_binning_apply(self->binning, &examples->block, self->room);
    rf_learner_learn(inner_of(self), &cut);
}

/* Appends the sampled rows that are forgotten, or those that are not. */
static void append_sampled(const binned *self, bool forgotten, rf_frame *to) {
    rf_examples kept = rf_frame_examples(self->sample.kept);
    g_autofree uint32_t *picks = g_new(uint32_t, kept.block.rows + 1);
    size_t count = 0;
    for (size_t r = 0; r < kept.block.rows; r++)
        if (((kept.marks[r] & MARK_FORGOTTEN) != 0) == forgotten)
            picks[count++] = r;
    rf_frame_append(to, &kept, picks, count);
}

static void cut_afresh(binned *self, const rf_examples *latest) {
    g_autoptr(rf_frame) pool = rf_frame_new(self->schema->column_count);
    rf_examples all = *latest;
    size_t forgotten = 0;
    if (self->sample.offered) {
        append_sampled(self, true, pool);
        forgotten = pool->rows;
        append_sampled(self, false, pool);
        rf_frame_append(pool, latest, NULL, latest->block.rows);
        for (size_t r = 0; r < forgotten; r++)
            pool->marks[r] &= ~MARK_FORGOTTEN;
        all = rf_frame_examples(pool);
    }
    fit(self, &all);
    renew_inner(self, NULL);
    if (self->has_sample)
        pass_sample(self);
    if (forgotten) {
        rf_examples old = rf_examples_slice(&all, 0, forgotten);
        teach(self, &old);
        self->inner->kind->forget(self->inner->state);
    }
    rf_examples holding = rf_examples_slice(&all, forgotten, all.block.rows - forgotten);
    teach(self, &holding);
}

static void learn(void *state, const rf_examples *examples) {
    binned *self = state;
    if (!self->inner->kind->incremental) {
        cut_afresh(self, examples);
        return;
    }
    uint64_t total = self->sample.offered;
    for (size_t r = 0; r < examples->block.rows; r++)
        total += !examples->weights || examples->weights[r] > 0;
    bool settled = self->discretizer.kind->fixed && !self->keeps_scale;
    if (!settled && total > self->cut_at + self->cut_at / 2) {
        cut_afresh(self, examples);
        self->cut_at = total;
    } else {
        teach(self, examples);
    }
    if (!settled)
        rf_wrapper_offer(&self->sample, examples);
}

static void forget(void *state) {
    binned *self = state;
    if (!self->inner->kind->forget)
        return;
    self->inner->kind->forget(inner_of(self)->state);
    for (size_t r = 0; r < self->sample.kept->rows; r++)
        self->sample.kept->marks[r] |= MARK_FORGOTTEN;
}

static void predict(void *state, const rf_block *block, const rf_answers *answers) {
    binned *self = state;
    rf_block cells = rf_binning_apply(self->binning, block, self->room);
    rf_learner_predict(inner_of(self), &cells, answers);
}

static double *believe(void *state, const rf_block *block, rf_belief *belief) {
    binned *self = state;
    if (!self->inner->kind->believe)
        return NULL;
    rf_block cells = rf_binning_apply(self->binning, block, self->room);
    return self->inner->kind->believe(inner_of(self)->state, &cells, belief);
}

/* Formatting the cuts costs more than finding them, so it waits until someone reads the model. */
static void name_bins(binned *self) {
    for (size_t c = 0; c < self->view->column_count && !self->keeps_scale; c++) {
        if (!is_binned(self, c))
            continue;
        g_auto(GStrv) names = rf_bins_names(self->binning->bins[c]);
        for (char **name = names; *name; name++)
            rf_names_intern(self->view->columns[c].values, rf_text_of(*name));
    }
}

static void describe(void *state, GString *words) {
    binned *self = state;
    name_bins(self);
    self->inner->kind->describe(inner_of(self)->state, words);
}

static void draw(void *state, GString *dot) {
    binned *self = state;
    name_bins(self);
    if (self->inner->kind->draw)
        self->inner->kind->draw(inner_of(self)->state, dot);
}

static void save(const void *state, rf_writer *out) {
    const binned *self = state;
    rf_binning_save(self->binning, out);
    rf_reservoir_save(&self->sample, out);
    RF_WRITE(out, self->cut_at);
    rf_write_count(out, self->has_sample);
    rf_frame_save(self->at_hand, out);
    self->inner->kind->save(inner_of(self)->state, out);
}

static void freeze(const void *state, rf_writer *out) {
    const binned *self = state;
    rf_binning_save(self->binning, out);
    rf_learner_freeze(inner_of(self), out);
}

/* The bins are named, as the inner learner checks what it reads against its schema. */
static void thaw_bins(binned *self, rf_reader *in) {
    rf_binning_load(self->binning, &self->discretizer, in);
    for (size_t c = 0; c < self->schema->column_count; c++)
        in->failed |= (self->binning->bins[c] && !is_binned(self, c)) ||
                      (self->binning->typical[c] && !self->keeps_scale);
    if (!in->failed)
        name_bins(self);
}

static void load(void *state, rf_reader *in) {
    binned *self = state;
    thaw_bins(self, in);
    rf_reservoir_load(&self->sample, in);
    RF_READ(in, self->cut_at);
    self->has_sample = rf_read_count(in, 0);
    rf_frame_load(self->at_hand, in);
    self->inner->kind->load(inner_of(self)->state, in);
}

static void thaw(void *state, rf_reader *in) {
    thaw_bins(state, in);
    rf_learner_thaw(inner_of(state), in);
}

static size_t rows_held(const void *state) {
    return rf_learner_rows_held(inner_of(state));
}

const rf_learner_kind rf_binned_kind = {
    .name = "binned",
    .summary = "A discretizer before another learner",
    .incremental = true,
    .takes_argument = true,
    .create = create,
    .destroy = destroy,
    .learn = learn,
    .predict = predict,
    .describe = describe,
    .save = save,
    .load = load,
    .freeze = freeze,
    .thaw = thaw,
    .rows_held = rows_held,
    .see_sample = see_sample,
    .forget = forget,
    .believe = believe,
    .draw = draw,
};
