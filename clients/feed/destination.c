#include "clients/feed/destination.h"

#include "clients/connection/pages.h"
#include "clients/connection/project_schema.h"

enum { IDS_IN_A_PAGE = 100000 };

static bool is_reference(const rf_destination *self) {
    return g_str_equal(self->role, "reference");
}

bool rf_destination_find(rf_destination *self, const rf_address *address, const char *role,
                         GError **error) {
    g_autoptr(GError) cause = NULL;
    *self = (rf_destination){.connection = rf_connection_new(address, &cause), .role = role};
    if (g_error_matches(cause, RF_ERROR, RF_ERROR_UNKNOWN) && !address->endpoint)
        return true;
    if (cause) {
        g_propagate_error(error, g_steal_pointer(&cause));
        return false;
    }
    if (!(self->schema = rf_project_schema(self->connection, error)))
        return false;
    g_autoptr(json_t) status =
        rf_connection_call(self->connection, json_pack("{ss}", "op", "status"), NULL, error);
    if (!status)
        return false;
    /* Once the default classes are in use, a file's classes must be matched to them. */
    if (!self->schema->goal &&
        (rf_integer_at(status, "eras") || rf_integer_at(status, "open_era") ||
         rf_integer_at(status, "labelled")))
        self->schema->goal = g_strdup("");
    self->has_modules = rf_integer_at(status, is_reference(self) ? "reference" : "rows");
    self->is_scanned =
        self->has_modules && g_str_equal(role, "bulk") &&
        rf_names_find(self->schema->extractors, rf_text_of(RF_SCAN_EXTRACTOR)) != RF_NONE;
    return true;
}

void rf_destination_clear(rf_destination *self) {
    rf_names_free(self->ids);
    rf_schema_free(self->schema);
    rf_connection_free(self->connection);
}

static bool add_page(const json_t *page, void *ids, G_GNUC_UNUSED GError **error) {
    size_t row;
    const json_t *id;
    json_array_foreach (rf_field_at(page, "ids"), row, id)
        rf_names_append(ids, rf_text_of(json_string_value(id)));
    return true;
}

rf_names *rf_destination_ids_of(const rf_destination *self, const char *extractor, GError **error) {
    g_autoptr(rf_names) ids = rf_names_new();
    const char *role = extractor || is_reference(self) ? self->role : NULL;
    if (self->has_modules && !rf_visit_rows(self->connection,
                                            json_pack("{ss ss* ss* si}", "op", "rows", "as", role,
                                                      "extractor", extractor, "n", IDS_IN_A_PAGE),
                                            add_page, ids, error))
        return NULL;
    return g_steal_pointer(&ids);
}

const rf_names *rf_destination_ids(rf_destination *self, GError **error) {
    if (!self->ids)
        self->ids = rf_destination_ids_of(self, NULL, error);
    return self->ids;
}
