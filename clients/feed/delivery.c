#include "clients/feed/delivery.h"

#include "clients/cli/output.h"

enum { BUILDERS = 6 };

/* Builders go round from `empty` to `full` and back. The end of the input is `full` itself. */
typedef struct {
    const rf_delivery *delivery;
    GAsyncQueue *empty, *full;
    gint abandoned; /* by the sender */
    GError *error;
} reading;

static bool is_wanted(const rf_delivery *delivery, const rf_source_rows *rows, size_t row) {
    return (!delivery->only_labelled || (rows->classes && rows->classes[row] != RF_NO_CLASS)) &&
           (!delivery->only_ids ||
            rf_names_find(delivery->only_ids, rows->batch.ids[row]) != RF_NONE);
}

/* Adds one or more rows from `first` on, or passes one over, and returns how many. */
static size_t add_some(const rf_delivery *delivery, const rf_source_rows *rows, size_t first,
                       rf_batch_builder *builder) {
    if (delivery->functions) {
        rf_functions_spread(delivery->functions, &rows->batch, first, builder);
        return 1;
    }
    rf_batch run = rows->batch;
    for (run.rows = first; run.rows < rows->batch.rows && is_wanted(delivery, rows, run.rows);)
        run.rows++;
    return run.rows > first ? rf_batch_builder_add_rows(builder, &run, first) : 1;
}

static gpointer read_all(gpointer data) {
    reading *self = data;
    rf_source_rows rows;
    rf_batch_builder *builder = g_async_queue_pop(self->empty);
    while (!g_atomic_int_get(&self->abandoned) &&
           rf_source_read(self->delivery->source, &rows, &self->error) && rows.block.rows) {
        for (size_t row = 0; row < rows.block.rows;) {
            row += add_some(self->delivery, &rows, row, builder);
            if (rf_batch_builder_is_full(builder)) {
                g_async_queue_push(self->full, builder);
                builder = g_async_queue_pop(self->empty);
            }
        }
    }
    g_async_queue_push(self->error ? self->empty : self->full, builder);
    g_async_queue_push(self->full, self->full);
    return NULL;
}

static bool send_all(reading *self, rf_feeder *feeder, GError **error) {
    size_t total = self->delivery->rows;
    bool sent = true;
    for (gpointer builder; (builder = g_async_queue_pop(self->full)) != self->full;) {
        sent = sent && rf_feeder_put_built(feeder, builder, error);
        g_atomic_int_set(&self->abandoned, !sent);
        rf_batch_builder_empty(builder);
        g_async_queue_push(self->empty, builder);
        size_t done = rf_integer_at(rf_feeder_totals(feeder), "accepted");
        rf_progress("Feeding", done, done <= total ? (double)done / (double)total : NAN);
    }
    return sent;
}

bool rf_deliver(const rf_delivery *delivery, rf_feeder *feeder, GError **error) {
    g_autoptr(rf_names) none = rf_names_new();
    const rf_names *columns =
        delivery->without_measures ? none : rf_source_schema(delivery->source)->column_names;
    g_autoptr(GAsyncQueue) empty = g_async_queue_new_full((GDestroyNotify)rf_batch_builder_free);
    g_autoptr(GAsyncQueue) full = g_async_queue_new();
    for (size_t i = 0; i < BUILDERS; i++)
        g_async_queue_push(empty, rf_batch_builder_new(columns));
    reading self = {.delivery = delivery, .empty = empty, .full = full};
    GThread *reader = g_thread_try_new("reader", read_all, &self, error);
    if (!reader)
        return false;
    bool sent = send_all(&self, feeder, error);
    g_thread_join(reader);
    if (!self.error)
        return sent && rf_feeder_finish(feeder, error);
    g_propagate_error(sent ? error : NULL, self.error);
    return false;
}
