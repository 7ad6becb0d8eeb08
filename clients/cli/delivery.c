#include "clients/cli/delivery.h"

#include "clients/cli/output.h"
#include "clients/connection/feeder.h"

/* Reads every row, and puts it if there is a feeder. */
static bool read_all(rf_source *source, rf_feeder *feeder, GError **error) {
    rf_source_rows rows;
    for (size_t done = 0; rf_source_read(source, &rows, error); done += rows.block.rows) {
        if (rows.block.rows == 0)
            return true;
        if (feeder && !rf_feeder_put(feeder, &rows.batch, error))
            return false;
        rf_progress(feeder ? "Feeding rows" : "Checking rows", done, rf_source_progress(source));
    }
    return false;
}

bool rf_delivery_check(rf_source *source, GError **error) {
    return read_all(source, NULL, error);
}

static bool define(rf_source *source, rf_connection *connection, GError **error) {
    json_t *request = rf_schema_document(rf_source_schema(source));
    if (rf_source_goal_is_foreign(source))
        json_object_del(request, "goal");
    json_object_set_new(request, "op", json_string("define"));
    g_autoptr(json_t) reply = rf_connection_call(connection, request, NULL, error);
    return reply != NULL;
}

/* Removes, a page at a time, the extractor's modules that are not among `kept`. */
static bool remove_others(const rf_delivery *self, const char *extractor, const rf_names *kept,
                          rf_connection *connection, json_int_t *removed, GError **error) {
    g_autoptr(json_t) page = NULL;
    do {
        json_t *request = json_pack("{ss ss ss sO*}", "op", "rows", "as", self->role, "extractor",
                                    extractor, "after", json_object_get(page, "after"));
        json_decref(page);
        if (!(page = rf_connection_call(connection, request, NULL, error)))
            return false;
        json_t *gone = json_array();
        size_t index;
        json_t *id;
        json_array_foreach (json_object_get(page, "ids"), index, id)
            if (rf_names_find(kept, rf_text_of(json_string_value(id))) == RF_NONE)
                json_array_append(gone, id);
        g_autoptr(json_t) reply = rf_connection_call(
            connection, json_pack("{ss ss so}", "op", "remove", "as", self->role, "ids", gone),
            NULL, error);
        if (!reply)
            return false;
        *removed += rf_integer_at(reply, "removed");
    } while (json_is_integer(json_object_get(page, "after")));
    return true;
}

static bool send_all(const rf_delivery *self, rf_source *source, rf_connection *connection,
                     rf_feeder *feeder, json_int_t *removed, GError **error) {
    if (!rf_source_rewind(source, error) || !define(source, connection, error) ||
        !read_all(source, feeder, error) || !rf_feeder_finish(feeder, error))
        return false;
    const rf_names *extractors = rf_source_schema(source)->extractors;
    for (size_t e = 0; self->replaces && e < rf_names_count(extractors); e++)
        if (!remove_others(self, rf_names_get(extractors, e), rf_source_ids(source), connection,
                           removed, error))
            return false;
    return true;
}

json_t *rf_delivery_send(const rf_delivery *self, rf_source *source, rf_connection *connection,
                         GError **error) {
    g_autoptr(rf_feeder) feeder = rf_feeder_new(connection, self->feed, self->role, error);
    if (!feeder)
        return NULL;
    json_int_t removed = 0;
    g_autoptr(GError) cause = NULL;
    if (send_all(self, source, connection, feeder, &removed, &cause)) {
        json_t *totals = json_deep_copy(rf_feeder_totals(feeder));
        json_object_set_new(totals, "removed", json_integer(removed));
        return totals;
    }
    g_set_error(error, cause->domain, cause->code,
                "%s\n%lld of %zu rows are known to be stored. Feeding them again doubles nothing.",
                cause->message, rf_integer_at(rf_feeder_totals(feeder), "accepted"),
                rf_names_count(rf_source_ids(source)));
    return NULL;
}
