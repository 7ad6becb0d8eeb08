#include "clients/scan/stream/publishing.h"

#include "clients/connection/pages.h"
#include "clients/scan/stream/held_periods.h"
#include "clients/scan/stream/modules.h"
#include "clients/scan/stream/requests.h"
#include "clients/scan/stream/summary.h"

enum { YEAR_SECONDS = 365 * RF_DAY_SECONDS };

typedef struct {
    rf_scan *scan;
    rf_connection *connection;
    rf_recipient project;
    const json_t *schema;
    json_t *held; /* the periods of earlier scans */
    rf_continuation next;
    size_t sent;
    bool knows_less; /* of the past than those scans did */
} publishing;

static const json_t *last_scan(const json_t *schema) {
    const json_t *record = rf_optional_field(rf_field_at(schema, "settings"), "scan");
    return json_is_object(record) ? record : NULL;
}

/* Release 0.1.0 kept no record of a scan, ranked files, and took tests as code. */
static bool is_from_first_release(const json_t *schema) {
    size_t i;
    const json_t *column;
    json_array_foreach (rf_field_at(schema, "columns"), i, column)
        if (!g_strcmp0(rf_string_at(column, "extractor"), RF_SCAN_EXTRACTOR) &&
            !g_strcmp0(rf_string_at(column, "name"), "total_lines"))
            return true;
    return false;
}

json_t *rf_remembered_options(const json_t *schema) {
    const json_t *options = rf_field_at(last_scan(schema), "remembered");
    if (json_is_object(options))
        return json_deep_copy(options);
    return is_from_first_release(schema) ? json_pack("{ss ss}", "per", "file", "tests", "yes")
                                         : json_object();
}

typedef struct {
    const rf_names *paths;
    size_t held, known;
} kinship;

static bool count_kin(const json_t *page, void *context, G_GNUC_UNUSED GError **error) {
    kinship *self = context;
    size_t i;
    const json_t *id;
    json_array_foreach (rf_field_at(page, "ids"), i, id) {
        const char *text = json_string_value(id);
        self->held++;
        self->known += rf_names_find(self->paths, (rf_text){text, strcspn(text, ":")}) != RF_NONE;
    }
    return true;
}

/* A repository may move, or be cloned anew for each scan; then it still knows most of the files. */
static bool check_same_repository(const publishing *self, const char *root, GError **error) {
    const char *earlier = rf_string_at(rf_field_at(self->schema, "settings"), "repository");
    if (!earlier || g_str_equal(earlier, root))
        return true;
    kinship kin = {.paths = self->scan->history->paths};
    json_t *request = json_pack("{ss ss}", "op", "rows", "extractor", RF_SCAN_EXTRACTOR);
    if (!rf_visit_rows(self->connection, request, count_kin, &kin, error))
        return false;
    return 2 * kin.known >= kin.held ||
           rf_fail(error, RF_ERROR_CONFLICT,
                   "this project holds another repository, %s; give this one its own with --dir",
                   earlier);
}

/* For what only an admin's key may do, and a scan can do without. */
static bool tell_if_allowed(const publishing *self, rf_op op, json_t *fields, GError **error) {
    g_autoptr(GError) cause = NULL;
    if (rf_recipient_tell(&self->project, op, fields, NULL, &cause) ||
        g_error_matches(cause, RF_ERROR, RF_ERROR_FORBIDDEN))
        return true;
    g_propagate_error(error, g_steal_pointer(&cause));
    return false;
}

/* Reads as much of the history as the project lacks. Whether a partial clone lacks too much of it
 * shows only in the reading. */
static bool read_what_is_new(publishing *self, GError **error) {
    rf_scan *scan = self->scan;
    bool has_past = json_array_size(self->held), is_cut = scan->log->is_cut;
    unsigned months = rf_integer_at(last_scan(self->schema), "period_months");
    rf_scan_plan(scan, scan->log->count - 1,
                 is_cut && has_past && months && 12 % months == 0 ? months : 0, 0);
    self->next = rf_continuation_of(scan, self->held, is_cut);
    if (!rf_scan_read(scan, self->next.first_to_send, error))
        return false;
    bool has_gaps = rf_code_history_has_gaps(scan->history);
    if (has_gaps)
        self->next.kept = rf_continuation_of(scan, self->held, true).kept;
    bool sees_little =
        is_cut && rf_log_tip(scan->log)->time - scan->log->commits[0].time < YEAR_SECONDS;
    bool had_more = json_is_true(rf_field_at(last_scan(self->schema), "whole_history"));
    self->knows_less =
        (has_gaps || sees_little) && (had_more || is_from_first_release(self->schema));
    return true;
}

/* A project of release 0.1.0 keeps its order, on which programs may rely, while it is of files. */
static const char *order_of(const rf_scan *scan, const json_t *schema) {
    if (!scan->per_file)
        return "density";
    const char *earlier = rf_optional_string(last_scan(schema), "order");
    return earlier && *earlier ? earlier : is_from_first_release(schema) ? "risk" : "density";
}

static json_t *record_of(const publishing *self, json_t *remembered) {
    const rf_scan *scan = self->scan;
    const rf_commit *tip = rf_log_tip(scan->log);
    bool is_whole = rf_scan_has_whole_history(scan);
    return json_pack("{ss ss sI ss si sb sO sO}", "order", order_of(scan, self->schema), "commit",
                     tip->id, "time", (json_int_t)tip->time * 1000, "per",
                     scan->per_file ? "file" : "function", "period_months",
                     (int)scan->period_months, "whole_history", is_whole || self->knows_less,
                     "options", scan->options, "remembered", remembered);
}

/* Cards read the modules' source by the record, so until they are replaced it goes on saying where
 * they came from. */
static json_t *interim_record(const json_t *record, const json_t *schema) {
    static const char *const ORIGIN[] = {"commit", "per", "options"};
    json_t *interim = json_deep_copy(record);
    for (size_t i = 0; i < G_N_ELEMENTS(ORIGIN); i++)
        json_object_set(interim, ORIGIN[i], rf_optional_field(last_scan(schema), ORIGIN[i]));
    return interim;
}

static bool withdraw_outdated(const publishing *self, GError **error) {
    g_autoptr(json_t) names = json_array();
    for (size_t i = self->next.kept; i < json_array_size(self->held); i++)
        json_array_append(names, rf_field_at(json_array_get(self->held, i), "name"));
    return !json_array_size(names) ||
           rf_recipient_tell(&self->project, RF_OP_WITHDRAW, json_pack("{sO}", "forecasts", names),
                             NULL, error);
}

static bool send_periods(publishing *self, GError **error) {
    const rf_scan *scan = self->scan;
    for (size_t i = self->next.first_to_send; i < scan->periods->len; i++) {
        const rf_period *period = rf_scan_period(scan, i);
        g_autoptr(rf_module_table) table = rf_replay_next(scan->replay);
        if (!table->rows || self->knows_less || rf_code_history_has_gaps(scan->history))
            continue;
        rf_replay_await(scan->replay, table, period->until);
        g_autofree char *name = rf_period_name(period), *note = rf_period_note(scan, period);
        g_autofree double *weights = rf_sample_weights(table);
        g_autoptr(json_t) reply =
            rf_send_period(&self->project, period, name, note, table, weights, error);
        if (!reply)
            return false;
        self->sent++;
        if (scan->access.progress)
            scan->access.progress("Replaying periods", i + 1, (double)(i + 1) / scan->periods->len);
    }
    return true;
}

static bool remove_page(const json_t *page, void *connection, GError **error) {
    json_t *ids = rf_field_at(page, "ids");
    rf_recipient project = rf_project_recipient(connection);
    return !json_array_size(ids) ||
           rf_recipient_tell(&project, RF_OP_REMOVE,
                             json_pack("{ss sO}", "as", "reference", "ids", ids), NULL, error);
}

/* Release 0.1.0 taught the past as reference rows. */
static bool drop_reference_rows(const publishing *self, GError **error) {
    json_t *request =
        json_pack("{ss ss ss}", "op", "rows", "as", "reference", "extractor", RF_SCAN_EXTRACTOR);
    return rf_visit_rows(self->connection, request, remove_page, self->connection, error);
}

/* Those that an earlier release gave, and this one does not. */
static bool retire_old_columns(const publishing *self, GError **error) {
    g_autoptr(rf_names) given = rf_scan_columns(true);
    g_autoptr(json_t) old = json_array();
    size_t i;
    const json_t *column;
    json_array_foreach (rf_field_at(self->schema, "columns"), i, column)
        if (!g_strcmp0(rf_string_at(column, "extractor"), RF_SCAN_EXTRACTOR) &&
            rf_names_find(given, rf_text_of(rf_string_at(column, "name"))) == RF_NONE)
            json_array_append(old, rf_field_at(column, "name"));
    return !json_array_size(old) ||
           (drop_reference_rows(self, error) &&
            tell_if_allowed(self, RF_OP_RETIRE, json_pack("{sO}", "columns", old), error));
}

static bool check_has_code(const rf_scan *scan, GError **error) {
    if (rf_replay_has_code_at_end(scan->replay))
        return true;
    return rf_fail(
        error, RF_ERROR_INVALID,
        "that commit has no source code to rank; --include names files to take as code, and "
        "--tests yes takes tests and examples");
}

json_t *rf_scan_publish(rf_scan *scan, rf_connection *connection, const json_t *schema,
                        json_t *remembered, GBytes *prior, GError **error) {
    g_autoptr(json_t) forecasts =
        rf_connection_call(connection, json_pack("{ss}", "op", "forecasts"), NULL, error);
    g_autoptr(json_t) held = rf_held_periods(forecasts);
    g_autofree char *root = g_utf8_make_valid(scan->access.repository->root, -1);
    publishing self = {scan, connection, rf_project_recipient(connection), schema, .held = held};
    if (!forecasts || !read_what_is_new(&self, error) || !check_has_code(scan, error) ||
        !check_same_repository(&self, root, error) || !withdraw_outdated(&self, error))
        return NULL;
    g_autoptr(json_t) record = record_of(&self, remembered);
    g_autoptr(json_t) interim = interim_record(record, schema);
    if (!rf_send_setup(&self.project, scan, schema, json_deep_copy(interim), prior, error) ||
        !tell_if_allowed(&self, RF_OP_CONFIGURE, json_pack("{ss}", "repository", root), error) ||
        !retire_old_columns(&self, error) || !send_periods(&self, error))
        return NULL;
    g_autoptr(rf_module_table) table = rf_replay_next(scan->replay);
    g_autoptr(json_t) changes = rf_put_modules(connection, scan, table, !self.knows_less, error);
    if (!changes ||
        (!json_equal(interim, record) &&
         !rf_send_setup(&self.project, scan, schema, json_incref(record), prior, error)))
        return NULL;
    json_t *summary = rf_scan_summary(scan, table);
    json_object_update(summary, changes);
    json_object_set_new(summary, "periods",
                        json_pack("{si sI sI sI}", "months", (int)scan->period_months, "kept",
                                  (json_int_t)self.next.kept, "replayed", (json_int_t)self.sent,
                                  "withdrawn",
                                  (json_int_t)(json_array_size(held) - self.next.kept)));
    rf_summary_add_cautions(summary, scan, self.next.kept + self.sent, self.knows_less);
    return summary;
}
