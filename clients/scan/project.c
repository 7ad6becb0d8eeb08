#include "clients/scan/project.h"

#include "clients/connection/feeder.h"
#include "clients/connection/pages.h"

enum { REMOVAL_ROWS = 4096 };

typedef struct {
    rf_connection *connection;
    const rf_row_form *form;
    const char *role;
    rf_file_table *const *tables;
    size_t table_count;
    rf_names *stale; /* ids that the project holds, and the tables do not */
    size_t held;     /* all that it holds */
} delivery;

static bool is_delivered(const delivery *self, rf_text id) {
    for (size_t i = 0; i < self->table_count; i++)
        if (rf_names_find(self->tables[i]->ids, id) != RF_NONE)
            return true;
    return false;
}

static bool note_stale(const json_t *page, void *context, G_GNUC_UNUSED GError **error) {
    delivery *self = context;
    size_t i;
    const json_t *id;
    json_array_foreach (json_object_get(page, "ids"), i, id) {
        rf_text text = rf_text_of(json_string_value(id));
        self->held++;
        if (!is_delivered(self, text))
            rf_names_append(self->stale, text);
    }
    return true;
}

static bool find_stale(delivery *self, GError **error) {
    json_t *request =
        json_pack("{ss ss ss}", "op", "rows", "as", self->role, "extractor", RF_SCAN_EXTRACTOR);
    return rf_visit_rows(self->connection, request, note_stale, self, error);
}

static bool send_request(rf_connection *connection, json_t *request, const rf_batch *batch,
                         GError **error) {
    g_autoptr(json_t) reply = rf_connection_call(connection, request, batch, error);
    return reply;
}

static bool remove_stale(const delivery *self, GError **error) {
    g_autofree rf_text *ids = g_new(rf_text, REMOVAL_ROWS);
    for (size_t first = 0, count = rf_names_count(self->stale); first < count;
         first += REMOVAL_ROWS) {
        rf_batch batch = {.rows = MIN(REMOVAL_ROWS, count - first), .ids = ids};
        for (size_t row = 0; row < batch.rows; row++)
            ids[row] = rf_names_text(self->stale, first + row);
        json_t *request = json_pack("{ss ss}", "op", "remove", "as", self->role);
        if (!send_request(self->connection, request, &batch, error))
            return false;
    }
    return true;
}

static bool put(void *feeder, const rf_batch *batch, GError **error) {
    return rf_feeder_put(feeder, batch, error);
}

/* Returns the feeder's totals. */
static json_t *deliver(const delivery *self, GError **error) {
    g_autoptr(rf_feeder) feeder = remove_stale(self, error)
                                      ? rf_feeder_new(self->connection, "scan", self->role, error)
                                      : NULL;
    if (!feeder)
        return NULL;
    bool labelled = g_str_equal(self->role, "reference");
    for (size_t i = 0; i < self->table_count; i++)
        if (!rf_file_table_send(self->tables[i], self->form, labelled, put, feeder, error))
            return NULL;
    return rf_feeder_finish(feeder, error) ? json_deep_copy(rf_feeder_totals(feeder)) : NULL;
}

/* A repository may move, or be cloned anew for each scan; then it still has most of its files. */
static bool check_same_repository(const delivery *files, const json_t *schema, const char *root,
                                  GError **error) {
    const char *earlier = rf_string_at(json_object_get(schema, "settings"), "repository");
    if (!earlier || g_str_equal(earlier, root) || 2 * rf_names_count(files->stale) <= files->held)
        return true;
    return rf_fail(error, RF_ERROR_CONFLICT,
                   "this project holds another repository, %s; give this one its own with --dir",
                   earlier);
}

/* Only an admin's key may configure. Without the setting, all works but the showing of source. */
static bool note_repository(rf_connection *connection, const char *root, GError **error) {
    g_autoptr(GError) cause = NULL;
    json_t *request = json_pack("{ss ss}", "op", "configure", "repository", root);
    if (send_request(connection, request, NULL, &cause) ||
        g_error_matches(cause, RF_ERROR, RF_ERROR_FORBIDDEN))
        return true;
    g_propagate_error(error, g_steal_pointer(&cause));
    return false;
}

json_t *rf_inspection_publish(const rf_inspection *inspection, const rf_repository *repository,
                              rf_connection *connection, GError **error) {
    g_autoptr(json_t) schema =
        rf_connection_call(connection, json_pack("{ss}", "op", "schema"), NULL, error);
    g_autoptr(rf_row_form) form =
        schema ? rf_row_form_new(inspection->parser, schema, error) : NULL;
    if (!form)
        return NULL;
    g_autoptr(rf_names) stale_files = rf_names_new();
    g_autoptr(rf_names) stale_lessons = rf_names_new();
    delivery files = {connection, form, "bulk", &inspection->files, 1, stale_files, 0};
    delivery lessons = {connection,
                        form,
                        "reference",
                        (rf_file_table **)inspection->lessons->pdata,
                        inspection->lessons->len,
                        stale_lessons,
                        0};
    g_autofree char *root = g_utf8_make_valid(repository->root, -1);
    json_t *definition = json_copy(form->definition);
    json_object_set_new(definition, "op", json_string("define"));
    if (!send_request(connection, definition, NULL, error) || !find_stale(&files, error) ||
        !check_same_repository(&files, schema, root, error) || !find_stale(&lessons, error) ||
        !note_repository(connection, root, error))
        return NULL;
    g_autoptr(json_t) file_totals = deliver(&files, error);
    g_autoptr(json_t) lesson_totals = file_totals ? deliver(&lessons, error) : NULL;
    if (!lesson_totals)
        return NULL;
    return json_pack("{sI sI sI}", "added", rf_integer_at(file_totals, "added"), "changed",
                     rf_integer_at(file_totals, "changed"), "removed",
                     (json_int_t)rf_names_count(stale_files));
}
