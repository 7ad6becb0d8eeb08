#include "engine/project/server/project.h"

#include "engine/project/engine.h"
#include "engine/project/server/directory.h"
#include "store/store.h"

/* The store is compacted when there is time, or at once if it has grown much further. */
enum { WEAR_WHEN_IDLE = 2, WEAR_WHEN_BUSY = 5, WAIT_AFTER_FAILURE_SECONDS = 60 };

/* Requests that share a commit. */
typedef struct {
    GPtrArray *exchanges, *records;
    json_t *events;
    bool is_flood;
} group;

struct rf_project {
    char *directory;
    rf_store *store;
    rf_engine *engine;  /* NULL until it is next recalled */
    rf_store_mark mark; /* of the last stored record that the engine knows */
    bool learns_in_steps;
    bool has_learned_flood; /* the next request first makes the events that tell of it */
    bool untidy;
    bool has_written; /* a process that only reads leaves the records as they are */
    gint64 next_compaction_us;
    rf_lock *lock;
    group open, closed; /* the second is empty unless it is being written */
    GThread *writer; /* or NULL; while it runs, the store, the mark and the failure are its own */
    GError *failure;
};

void rf_exchange_admit(rf_exchange *self, rf_caller caller, bool lossy) {
    g_autoptr(GError) error = NULL;
    self->feeds = caller.role & RF_OPERATIONS[RF_OP_PUT].access &&
                  (lossy || rf_message_is_put(self->message));
    self->request = rf_message_request(self->message, caller.name, &error);
    if (self->request)
        self->request->lossy = lossy;
    if (!self->request || !rf_access_check(caller, self->request, &error))
        rf_exchange_refuse(self, error);
}

void rf_exchange_refuse(rf_exchange *self, const GError *error) {
    if (self->is_stored)
        return;
    self->lacks_mode = false;
    json_decref(self->reply);
    self->reply = rf_refusal(error);
    self->request = NULL;
}

void rf_exchange_clear(rf_exchange *self) {
    rf_message_free(self->message);
    json_decref(self->reply);
}

static group new_group(void) {
    return (group){g_ptr_array_new(), g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref),
                   json_array(), false};
}

static void free_group(group *self) {
    g_ptr_array_unref(self->exchanges);
    g_ptr_array_unref(self->records);
    json_decref(self->events);
}

/* Empties the group, and returns its events. */
static json_t *end_group(group *self) {
    json_t *events = self->events;
    self->events = json_array();
    self->is_flood = false;
    g_ptr_array_set_size(self->exchanges, 0);
    g_ptr_array_set_size(self->records, 0);
    return events;
}

rf_project *rf_project_new(const char *directory) {
    rf_project *self = g_new0(rf_project, 1);
    self->directory = g_strdup(directory);
    self->store = rf_store_new(directory);
    self->open = new_group();
    self->closed = new_group();
    return self;
}

void rf_project_free(rf_project *self) {
    if (!self)
        return;
    rf_lock_free(self->lock);
    rf_engine_free(self->engine);
    rf_store_free(self->store);
    free_group(&self->open);
    free_group(&self->closed);
    g_free(self->directory);
    g_free(self);
}

bool rf_project_explain(GError **error) {
    if (error && (*error)->domain == RF_DAMAGE) {
        g_autoptr(GError) cause = g_steal_pointer(error);
        return rf_fail(error, RF_ERROR_DAMAGED, "%s: restore the directory from a backup",
                       cause->message);
    }
    return false;
}

static void forget(rf_project *self) {
    g_clear_pointer(&self->engine, rf_engine_free);
    self->mark = (rf_store_mark){0};
    self->untidy = self->has_learned_flood = false;
}

static bool recall(void *engine, const void *record, size_t length, GError **error) {
    return rf_engine_recall(engine, record, length, error);
}

static bool catch_up(rf_project *self, GError **error) {
    if (!self->engine)
        self->engine = rf_engine_new();
    if (self->learns_in_steps)
        rf_engine_learn_in_steps(self->engine);
    uint64_t known = self->mark.count;
    if (!rf_store_read(self->store, &self->mark, SIZE_MAX, recall, self->engine, error)) {
        forget(self);
        return rf_project_explain(error);
    }
    if (self->mark.count == known)
        return true;
    self->untidy = true;
    /* Without a good snapshot the engine learns from the facts, and so comes to make a new one. */
    g_autoptr(GBytes) snapshot =
        rf_store_load_snapshot(self->store, known, &(rf_store_mark){0}, NULL);
    if (snapshot)
        rf_engine_restore(self->engine, snapshot);
    return true;
}

bool rf_project_begin(rf_project *self, GError **error) {
    g_autoptr(rf_lock) lock = rf_directory_lock(self->directory, error);
    if (!lock)
        return false;
    /* If the store no longer goes on from what the engine knows, it was compacted or restored. */
    if (!(self->engine && catch_up(self, NULL)) && !catch_up(self, error))
        return false;
    self->lock = g_steal_pointer(&lock);
    return true;
}

static json_t *take_response(rf_project *self, rf_response made) {
    g_auto(rf_response) response = made;
    if (response.record)
        g_ptr_array_add(self->open.records, g_steal_pointer(&response.record));
    json_array_extend(self->open.events, response.events);
    return g_steal_pointer(&response.reply);
}

static int64_t now_ms(void) {
    return g_get_real_time() / G_TIME_SPAN_MILLISECOND;
}

static void answer(rf_project *self, rf_exchange *exchange) {
    if (self->has_learned_flood || rf_engine_is_overdue(self->engine, now_ms()))
        take_response(self, rf_engine_settle(self->engine, now_ms()));
    self->has_learned_flood = false;
    self->open.is_flood |= exchange->request->is_in_flood;
    g_autoptr(json_t) earlier = exchange->reply;
    rf_response response = exchange->is_stored
                               ? rf_engine_add_mode(self->engine, earlier, now_ms())
                               : rf_engine_handle(self->engine, exchange->request, now_ms());
    exchange->lacks_mode = response.lacks_mode;
    exchange->reply = take_response(self, response);
    if (json_is_true(json_object_get(exchange->request->fields, "gauges")))
        json_object_set_new(exchange->reply, "store_bytes",
                            json_integer(rf_directory_store_bytes(self->directory)));
}

bool rf_project_handle(rf_project *self, rf_exchange *exchange) {
    if (exchange->request) {
        if (!rf_engine_is_ready(self->engine, exchange->is_stored ? NULL : exchange->request))
            return false;
        g_ptr_array_add(self->open.exchanges, exchange);
        answer(self, exchange);
    }
    if (exchange->feeds && !rf_reply_check(exchange->reply, NULL)) {
        g_autofree char *feed = rf_message_feed(exchange->message);
        take_response(self, rf_engine_note_refusal(self->engine, feed, exchange->reply, now_ms()));
    }
    return !exchange->lacks_mode;
}

void rf_project_learn_in_steps(rf_project *self) {
    self->learns_in_steps = true;
}

bool rf_project_learn(rf_project *self, const rf_exchange *exchange, gint64 until_us) {
    if (!self->engine || (!exchange && !self->untidy))
        return false;
    while (rf_engine_step(self->engine, exchange ? exchange->request : NULL))
        if (g_get_monotonic_time() >= until_us)
            return true;
    return false;
}

static void answer_anew(rf_project *self, const group *failed) {
    for (size_t i = 0; i < failed->exchanges->len; i++) {
        rf_exchange *exchange = failed->exchanges->pdata[i];
        if (RF_OPERATIONS[exchange->request->op].writes || (!self->engine && !catch_up(self, NULL)))
            rf_exchange_refuse(exchange, self->failure);
        else
            answer(self, exchange);
    }
}

/* The open group has seen the effects of the closed one, so they fail together. */
static void recover(rf_project *self) {
    rf_project_explain(&self->failure);
    forget(self);
    g_ptr_array_set_size(self->open.records, 0);
    answer_anew(self, &self->closed);
    answer_anew(self, &self->open);
    /* A read may have done learning that was put off, of which there is now no record. */
    if (self->open.records->len)
        forget(self);
    json_decref(end_group(&self->closed));
    json_decref(end_group(&self->open));
    g_clear_error(&self->failure);
}

static void *write_closed_group(void *data) {
    rf_project *self = data;
    if (self->closed.records->len)
        rf_store_append(self->store, &self->mark, self->closed.records, &self->failure);
    return NULL;
}

static void close_group(rf_project *self) {
    group empty = self->closed;
    self->closed = self->open;
    self->open = empty;
}

void rf_project_start_commit(rf_project *self) {
    close_group(self);
    self->writer = g_thread_try_new("writer", write_closed_group, self, NULL);
}

json_t *rf_project_finish_commit(rf_project *self) {
    if (self->writer)
        g_thread_join(g_steal_pointer(&self->writer));
    else
        write_closed_group(self);
    if (self->failure) {
        recover(self);
        return NULL;
    }
    for (size_t i = 0; i < self->closed.exchanges->len; i++) {
        rf_exchange *exchange = self->closed.exchanges->pdata[i];
        exchange->is_stored = exchange->lacks_mode;
    }
    self->untidy |= self->closed.records->len > 0;
    self->has_written |= self->closed.records->len > 0;
    return end_group(&self->closed);
}

/* Nothing is lost if it fails, as on a full disk: the old file stays until the new one is whole. */
static void compact_if_worn(rf_project *self, double wear) {
    if (!self->has_written || !self->engine || g_get_monotonic_time() < self->next_compaction_us ||
        rf_engine_wear(self->engine) < wear)
        return;
    g_autoptr(GBytes) image = rf_engine_compact(self->engine, now_ms());
    g_autoptr(GError) error = NULL;
    if (image && rf_store_compact(self->store, &self->mark, image, &error))
        return;
    g_printerr("riffle: the store was not compacted, and grows until it is; nothing is lost: %s\n",
               error ? error->message : "its image did not read back");
    forget(self);
    self->next_compaction_us =
        g_get_monotonic_time() + WAIT_AFTER_FAILURE_SECONDS * G_TIME_SPAN_SECOND;
}

json_t *rf_project_commit(rf_project *self) {
    if (self->open.is_flood) {
        rf_project_start_commit(self);
        self->has_learned_flood = rf_engine_learn_flood(self->engine);
    } else {
        close_group(self);
    }
    json_t *events = rf_project_finish_commit(self);
    compact_if_worn(self, WEAR_WHEN_BUSY);
    g_clear_pointer(&self->lock, rf_lock_free);
    return events;
}

json_t *rf_project_tidy(rf_project *self) {
    json_t *events = NULL;
    self->untidy |= self->engine && rf_engine_is_overdue(self->engine, now_ms());
    if (self->untidy && rf_project_begin(self, NULL)) {
        json_decref(take_response(self, rf_engine_settle(self->engine, now_ms())));
        close_group(self);
        events = rf_project_finish_commit(self);
        g_autoptr(GBytes) snapshot = events ? rf_engine_snapshot(self->engine) : NULL;
        if (snapshot)
            rf_store_save_snapshot(self->store, self->mark, snapshot, NULL);
        compact_if_worn(self, WEAR_WHEN_IDLE);
        g_clear_pointer(&self->lock, rf_lock_free);
    }
    self->untidy = false;
    return events;
}
