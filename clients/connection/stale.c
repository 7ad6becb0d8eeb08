#include "clients/connection/stale.h"

#include "clients/connection/pages.h"
#include "clients/connection/remote/batch_builder.h"

enum { IDS_IN_A_PAGE = 100000 };

typedef struct {
    const rf_names *present;
    rf_names *stale;
    size_t held;
} search;

static bool note_page(const json_t *page, void *context, G_GNUC_UNUSED GError **error) {
    search *self = context;
    size_t row;
    const json_t *id;
    json_array_foreach (json_object_get(page, "ids"), row, id) {
        rf_text text = rf_text_of(json_string_value(id));
        self->held++;
        if (rf_names_find(self->present, text) == RF_NONE)
            rf_names_append(self->stale, text);
    }
    return true;
}

rf_names *rf_find_stale_ids(rf_connection *connection, const char *role, const char *extractor,
                            const rf_names *present, size_t *held, GError **error) {
    g_autoptr(rf_names) stale = rf_names_new();
    search self = {present, stale, 0};
    json_t *request = json_pack("{ss ss* ss* si}", "op", "rows", "as", role, "extractor", extractor,
                                "n", IDS_IN_A_PAGE);
    bool found = rf_visit_rows(connection, request, note_page, &self, error);
    *held = self.held;
    return found ? g_steal_pointer(&stale) : NULL;
}

bool rf_remove_ids(rf_connection *connection, const char *role, const rf_names *ids,
                   GError **error) {
    g_autoptr(rf_names) no_columns = rf_names_new();
    g_autoptr(rf_batch_builder) builder = rf_batch_builder_new(no_columns);
    for (size_t i = 0; i < rf_names_count(ids); i++) {
        rf_batch_builder_add_row(builder, rf_names_text(ids, i));
        if (!rf_batch_builder_is_full(builder) && i + 1 < rf_names_count(ids))
            continue;
        if (!rf_connection_send(connection, json_pack("{ss ss}", "op", "remove", "as", role),
                                rf_batch_builder_batch(builder), error))
            return false;
        rf_batch_builder_empty(builder);
    }
    return true;
}
