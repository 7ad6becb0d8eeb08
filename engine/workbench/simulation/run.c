#include "engine/workbench/simulation/run.h"

#include "engine/learning/evaluation/judge.h"
#include "engine/learning/evaluation/payoff.h"
#include "engine/project/call.h"

enum { MESSAGE_CELLS = 1 << 20 };

typedef struct {
    const rf_schema *schema;
    const rf_split *split;
    const rf_regime *regime;
    rf_engine *engine;
    rf_series *columns; /* room for a batch's */
    rf_run *run;
    rf_curve_point now;
} project;

static bool tell(const project *self, rf_op op, json_t *fields, const rf_batch *batch,
                 GError **error) {
    g_autoptr(json_t) reply = rf_engine_call(self->engine, op, fields, batch, error);
    return reply != NULL;
}

/* The frame's rows from `first` on that fit one message. It is valid until the next. */
static rf_batch batch_of(const project *self, const rf_frame *frame, size_t first) {
    const rf_schema *schema = self->schema;
    rf_series *columns = self->columns;
    for (size_t c = 0; c < schema->column_count; c++)
        columns[c] = (rf_series){schema->columns[c].name, rf_frame_column(frame, c) + first,
                                 schema->columns[c].values, 0};
    return (rf_batch){.rows = MIN(frame->rows - first, MESSAGE_CELLS / (schema->column_count + 1)),
                      .columns = columns,
                      .column_count = schema->column_count};
}

/* A module's id is its place in the pool. */
static bool feed_pool(const project *self, GError **error) {
    const rf_frame *pool = self->split->pool.rows;
    g_autoptr(GStringChunk) texts = g_string_chunk_new(1 << 16);
    g_autofree rf_text *ids = g_new(rf_text, pool->rows);
    for (size_t r = 0; r < pool->rows; r++) {
        char id[24];
        g_snprintf(id, sizeof id, "%zu", r);
        ids[r] = rf_text_of(g_string_chunk_insert(texts, id));
    }
    for (size_t first = 0, seq = 1; first < pool->rows; seq++) {
        rf_batch batch = batch_of(self, pool, first);
        batch.ids = ids + first;
        json_t *fields = json_pack("{ss sI}", "feed", "simulation", "seq", (json_int_t)seq);
        if (!tell(self, RF_OP_PUT, fields, &batch, error))
            return false;
        first += batch.rows;
    }
    return true;
}

/* A row's class once `labels` have been given. */
static rf_class truth(const project *self, rf_class class, size_t labels) {
    rf_class target = self->schema->target;
    if (!self->regime->invert_after || labels <= self->regime->invert_after)
        return class;
    return class == target ? !target : target;
}

static bool label_batch(project *self, GError **error) {
    size_t wanted = MIN(self->regime->batch, self->regime->budget - self->now.labels);
    json_t *fields = json_pack("{ss sI}", "labeler", "simulation", "n", (json_int_t)wanted);
    g_autoptr(json_t) asked = rf_engine_call(self->engine, RF_OP_ASK, fields, NULL, error);
    if (!asked)
        return false;
    const json_t *queries = json_object_get(asked, "queries");
    g_assert(json_array_size(queries) == wanted);
    const rf_part *pool = &self->split->pool;
    g_autofree rf_text *ids = g_new(rf_text, wanted);
    g_autofree double *labels = g_new(double, wanted);
    for (size_t i = 0; i < wanted; i++) {
        ids[i] = rf_text_of(rf_string_at(json_array_get(queries, i), "id"));
        size_t row = g_ascii_strtoull(ids[i].bytes, NULL, 10);
        labels[i] = truth(self, pool->rows->classes[row], ++self->now.labels);
        self->now.measures[RF_POINT_FOUND] += labels[i] == self->schema->target;
        self->now.measures[RF_POINT_LINES] += pool->sizes ? pool->sizes[row] : NAN;
    }
    rf_batch batch = {.rows = wanted, .ids = ids};
    batch.details[RF_LABELS] = (rf_series){.values = labels, .words = self->schema->classes};
    g_autoptr(json_t) reply = rf_engine_call(
        self->engine, RF_OP_LABEL, json_pack("{ss}", "labeler", "simulation"), &batch, error);
    if (!reply)
        return false;
    bool manages = g_str_equal(rf_string_at(reply, "mode"), rf_mode_name(RF_MANAGEMENT));
    if (manages != (self->now.measures[RF_POINT_MANAGEMENT] != 0))
        json_array_append_new(self->run->switches, json_integer((json_int_t)self->now.labels));
    self->now.measures[RF_POINT_MANAGEMENT] = manages;
    return true;
}

/* The engine's answers on the held-out rows. Of the chances, only the target's are set. */
static bool predict_held_out(const project *self, const rf_answers *answers, GError **error) {
    const rf_frame *held_out = self->split->held_out.rows;
    const rf_schema *schema = self->schema;
    rf_answers_abstain(answers, schema->class_count, held_out->rows);
    for (size_t first = 0; first < held_out->rows;) {
        rf_batch batch = batch_of(self, held_out, first);
        g_autoptr(json_t) reply =
            rf_engine_call(self->engine, RF_OP_PREDICT, json_object(), &batch, error);
        if (!reply)
            return false;
        const json_t *classes = json_object_get(reply, "classes"),
                     *risks = json_object_get(reply, "risk");
        for (size_t r = 0; r < batch.rows; r++, first++) {
            const char *class = json_string_value(json_array_get(classes, r));
            if (!class)
                continue;
            answers->classes[first] = rf_names_find(schema->classes, rf_text_of(class));
            answers->chances[schema->target * answers->stride + first] =
                json_number_value(json_array_get(risks, r));
        }
    }
    return true;
}

static bool measure(project *self, GError **error) {
    const rf_frame *held_out = self->split->held_out.rows;
    size_t rows = held_out->rows;
    rf_class target = self->schema->target;
    g_autoptr(rf_answers) answers = rf_answers_new(self->schema->class_count, rows);
    if (!predict_held_out(self, answers, error))
        return false;
    memcpy(self->run->risks, answers->chances + target * rows, rows * sizeof(double));

    g_autofree double *hits = g_new(double, rows);
    double counts[2] = {0}, right[2] = {0};
    for (size_t r = 0; r < rows; r++) {
        bool hit = truth(self, held_out->classes[r], self->now.labels) == target;
        hits[r] = hit;
        counts[hit]++;
        right[hit] += hit == (answers->classes[r] == target);
    }
    double pd = right[1] / counts[1], cleared = right[0] / counts[0];
    g_autofree double *merits = g_memdup2(self->run->risks, rows * sizeof(double));
    bool answered = rf_fill_with_median(merits, rows);
    self->now.measures[RF_POINT_AUC] = answered ? rf_exact_auc(merits, hits, rows) : NAN;
    self->now.measures[RF_POINT_G] = answered ? 2 * pd * cleared / (pd + cleared) : NAN;
    g_array_append_val(self->run->points, self->now);
    return true;
}

/* Every 5 up to 100, every 50 up to 1,000, and so on. */
static size_t next_round_number(size_t labels) {
    size_t step = 5;
    while (labels >= 20 * step)
        step *= 10;
    return (labels / step + 1) * step;
}

bool rf_run_perform(rf_run *self, const rf_schema *schema, const rf_split *split,
                    const rf_regime *regime, const char *learner, const char *strategy,
                    GError **error) {
    *self = (rf_run){g_array_new(false, false, sizeof(rf_curve_point)), json_array(),
                     g_new(double, split->held_out.rows->rows)};
    g_autoptr(rf_engine) engine = rf_engine_new();
    g_autofree rf_series *columns = g_new(rf_series, schema->column_count + 1);
    project own = {schema, split, regime, engine, columns, self, {0}};
    own.now.measures[RF_POINT_LINES] = split->pool.sizes ? 0 : NAN;
    json_t *settings =
        json_pack("{s[s] ss sI sI}", "learners", learner, "strategy", strategy, "seed",
                  (json_int_t)split->seed, "audit_every", (json_int_t)regime->audit_every);
    if (!tell(&own, RF_OP_CONFIGURE, settings, NULL, error) ||
        !tell(&own, RF_OP_DEFINE, rf_schema_document(schema), NULL, error) ||
        !feed_pool(&own, error) || !measure(&own, error))
        return false;
    while (own.now.labels < regime->budget) {
        size_t due = MIN(next_round_number(own.now.labels), regime->budget);
        while (own.now.labels < due)
            if (!label_batch(&own, error))
                return false;
        if (!measure(&own, error))
            return false;
    }
    return true;
}

void rf_run_clear(rf_run *self) {
    g_clear_pointer(&self->points, g_array_unref);
    json_decref(self->switches);
    g_free(self->risks);
}
