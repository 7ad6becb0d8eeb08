#include "clients/feed/functions.h"

#include "clients/connection/pages.h"

enum { JUDGED_MODULES = 2000 };

struct rf_functions {
    GHashTable *by_path; /* arrays of ids */
};

static bool is_function(const char *id, const char *path) {
    return path && g_str_has_prefix(id, path) && id[strlen(path)] == ':';
}

static json_t *rows_request(const char *role) {
    return json_pack("{ss ss sb}", "op", "rows", "as", role, "cells", true);
}

bool rf_project_unit(rf_connection *connection, const char *role, bool scanned, const char **unit,
                     GError **error) {
    json_t *request = rows_request(role);
    json_object_set_new(request, "n", json_integer(scanned ? JUDGED_MODULES : 1));
    g_autoptr(GError) cause = NULL;
    g_autoptr(json_t) page = rf_connection_call(connection, request, NULL, &cause);
    /* A key that may only feed is not shown the paths. */
    if (!page && cause->code != RF_ERROR_FORBIDDEN) {
        g_propagate_error(error, g_steal_pointer(&cause));
        return false;
    }
    *unit = json_is_string(rf_page_entry(page, "paths", 0)) ? "file" : NULL;
    for (size_t row = 0; rf_page_entry(page, "ids", row); row++)
        if (is_function(json_string_value(rf_page_entry(page, "ids", row)),
                        json_string_value(rf_page_entry(page, "paths", row))))
            *unit = "function";
    return true;
}

static bool note_page(const json_t *page, void *context, G_GNUC_UNUSED GError **error) {
    rf_functions *self = context;
    for (size_t row = 0; rf_page_entry(page, "ids", row); row++) {
        const char *id = json_string_value(rf_page_entry(page, "ids", row));
        const char *path = json_string_value(rf_page_entry(page, "paths", row));
        if (!is_function(id, path) && g_strcmp0(id, path) != 0)
            continue;
        if (!g_hash_table_contains(self->by_path, path))
            g_hash_table_insert(self->by_path, g_strdup(path),
                                g_ptr_array_new_with_free_func(g_free));
        g_ptr_array_add(g_hash_table_lookup(self->by_path, path), g_strdup(id));
    }
    return true;
}

rf_functions *rf_functions_new(rf_connection *connection, const char *role, GError **error) {
    g_autoptr(rf_functions) self = g_new0(rf_functions, 1);
    self->by_path =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
    return rf_visit_rows(connection, rows_request(role), note_page, self, error)
               ? g_steal_pointer(&self)
               : NULL;
}

void rf_functions_free(rf_functions *self) {
    if (!self)
        return;
    g_hash_table_unref(self->by_path);
    g_free(self);
}

void rf_functions_spread(const rf_functions *self, const rf_batch *files, size_t row,
                         rf_batch_builder *builder) {
    g_autofree char *path = g_strndup(files->ids[row].bytes, files->ids[row].length);
    const GPtrArray *ids = g_hash_table_lookup(self->by_path, path);
    for (size_t i = 0; ids && i < ids->len; i++) {
        rf_batch_builder_add_row(builder, rf_text_of(ids->pdata[i]));
        for (size_t c = 0; c < files->column_count; c++) {
            const rf_names *words = files->columns[c].words;
            double value = files->columns[c].values[row];
            if (words && !isnan(value))
                rf_batch_builder_set_word(builder, RF_FIRST_COLUMN + c,
                                          rf_names_get(words, (uint32_t)value));
            else
                rf_batch_builder_set_number(builder, RF_FIRST_COLUMN + c, value);
        }
    }
}

size_t rf_functions_count_files(const rf_functions *self, const rf_names *paths) {
    size_t count = 0;
    for (size_t p = 0; p < rf_names_count(paths); p++)
        count += g_hash_table_contains(self->by_path, rf_names_get(paths, p));
    return count;
}
