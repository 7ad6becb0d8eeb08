#include "engine/server/project.h"

#include "engine/engine.h"
#include "engine/server/directory.h"
#include "store/store.h"

struct rf_project {
    char *directory;
    rf_store *store;
    rf_engine *engine; /* NULL until it is next recalled */
    rf_place place;    /* of the last stored record that the engine knows */
    bool untidy;
    /* The open group. */
    rf_lock *lock;
    GPtrArray *exchanges, *records;
    json_t *events;
};

void rf_exchange_admit(rf_exchange *self, rf_caller caller, bool lossy) {
    g_autoptr(GError) error = NULL;
    self->request = rf_message_request(self->message, caller.name, &error);
    if (self->request)
        self->request->lossy = lossy;
    if (!self->request || !rf_access_check(caller, self->request, &error))
        rf_exchange_refuse(self, error);
}

void rf_exchange_refuse(rf_exchange *self, const GError *error) {
    json_decref(self->reply);
    self->reply = rf_refusal(error);
    self->request = NULL;
}

void rf_exchange_clear(rf_exchange *self) {
    rf_message_free(self->message);
    json_decref(self->reply);
}

rf_project *rf_project_new(const char *directory) {
    rf_project *self = g_new0(rf_project, 1);
    self->directory = g_strdup(directory);
    self->store = rf_store_new(directory);
    self->exchanges = g_ptr_array_new();
    self->records = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    return self;
}

void rf_project_free(rf_project *self) {
    if (!self)
        return;
    rf_lock_free(self->lock);
    rf_engine_free(self->engine);
    rf_store_free(self->store);
    g_ptr_array_unref(self->exchanges);
    g_ptr_array_unref(self->records);
    json_decref(self->events);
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
    g_ptr_array_set_size(self->records, 0);
    self->place = (rf_place){0};
    self->untidy = false;
}

static bool recall(void *engine, const void *record, size_t length, GError **error) {
    return rf_engine_recall(engine, record, length, error);
}

static bool catch_up(rf_project *self, GError **error) {
    if (!self->engine)
        self->engine = rf_engine_new();
    uint64_t known = self->place.count;
    if (!rf_store_read(self->store, &self->place, SIZE_MAX, recall, self->engine, error)) {
        forget(self);
        return rf_project_explain(error);
    }
    if (self->place.count == known)
        return true;
    self->untidy = true;
    /* Without a good snapshot the engine learns from the facts, and so comes to make a new one. */
    g_autoptr(GBytes) snapshot = rf_store_load_snapshot(self->store, known, &(rf_place){0}, NULL);
    if (snapshot)
        rf_engine_restore(self->engine, snapshot);
    return true;
}

bool rf_project_begin(rf_project *self, GError **error) {
    g_autoptr(rf_lock) lock = rf_directory_lock(self->directory, error);
    if (!lock)
        return false;
    /* If the store no longer goes on from what the engine knows, it may have been restored. */
    if (!(self->engine && catch_up(self, NULL)) && !catch_up(self, error))
        return false;
    self->lock = g_steal_pointer(&lock);
    self->events = json_array();
    return true;
}

static json_t *take_outcome(rf_project *self, rf_outcome made) {
    g_auto(rf_outcome) outcome = made;
    if (outcome.record)
        g_ptr_array_add(self->records, g_steal_pointer(&outcome.record));
    json_array_extend(self->events, outcome.events);
    return g_steal_pointer(&outcome.reply);
}

static int64_t now_ms(void) {
    return g_get_real_time() / G_TIME_SPAN_MILLISECOND;
}

static void answer(rf_project *self, rf_exchange *exchange) {
    json_decref(exchange->reply);
    exchange->reply =
        take_outcome(self, rf_engine_handle(self->engine, exchange->request, now_ms()));
}

void rf_project_handle(rf_project *self, rf_exchange *exchange) {
    if (!exchange->request)
        return;
    g_ptr_array_add(self->exchanges, exchange);
    answer(self, exchange);
}

static void recover(rf_project *self, const GError *failure) {
    forget(self);
    for (size_t i = 0; i < self->exchanges->len; i++) {
        rf_exchange *exchange = self->exchanges->pdata[i];
        if (RF_OPERATIONS[exchange->request->op].writes || (!self->engine && !catch_up(self, NULL)))
            rf_exchange_refuse(exchange, failure);
        else
            answer(self, exchange);
    }
    /* A read may have done learning that was put off, of which there is now no record. */
    if (self->records->len)
        forget(self);
    json_array_clear(self->events);
}

static void store_records(rf_project *self) {
    g_autoptr(GError) error = NULL;
    if (self->records->len == 0)
        return;
    if (rf_store_append(self->store, &self->place, self->records, &error)) {
        g_ptr_array_set_size(self->records, 0);
        self->untidy = true;
    } else {
        rf_project_explain(&error);
        recover(self, error);
    }
}

json_t *rf_project_commit(rf_project *self) {
    store_records(self);
    g_ptr_array_set_size(self->exchanges, 0);
    g_clear_pointer(&self->lock, rf_lock_free);
    return g_steal_pointer(&self->events);
}

bool rf_project_is_untidy(const rf_project *self) {
    return self->untidy;
}

json_t *rf_project_tidy(rf_project *self) {
    bool begun = self->untidy && rf_project_begin(self, NULL);
    if (begun) {
        json_decref(take_outcome(self, rf_engine_settle(self->engine, now_ms())));
        store_records(self);
        g_autoptr(GBytes) snapshot = self->engine ? rf_engine_snapshot(self->engine) : NULL;
        if (snapshot)
            rf_store_save_snapshot(self->store, self->place, snapshot, NULL);
    }
    self->untidy = false;
    return begun ? rf_project_commit(self) : json_array();
}
