/* The operation `rows`. */
#include "engine/learning/selection/ranking.h"
#include "engine/project/ledger/past.h"
#include "engine/project/operations/operations.h"

enum { DEFAULT_ROWS = 10000, CELLS_IN_A_PAGE = 1 << 20, ID_BYTES_IN_A_PAGE = 16 << 20 };

typedef struct {
    const rf_ledger *ledger;
    const rf_modules *table;
    rf_role role;
    uint32_t extractors; /* one of which must have reported; 0 for no such demand */
    bool examples;       /* then the cursor counts versions, and else modules */
} filter;

static bool is_example(const rf_ledger *ledger, const rf_version *version) {
    return version->class != RF_NO_CLASS && !version->retired &&
           !(rf_label_at(ledger, rf_holding_label(ledger, version))->flags & RF_LABEL_ECHO);
}

/* The version at this place of the cursor, or RF_NONE if the filter leaves it out. */
static uint32_t version_at_cursor(const filter *self, uint32_t place) {
    const rf_modules *table = self->table;
    uint32_t number = self->examples ? place : rf_module_at(table, place)->version;
    const rf_version *version = rf_version_at(table, number);
    const rf_module *module = rf_module_at(table, version->module);
    bool listed = self->examples ? is_example(self->ledger, version) : !module->removed;
    bool in_role = self->role == RF_ROLE_KEPT || module->is_test == (self->role == RF_ROLE_TEST);
    bool reported = !self->extractors || module->reporters & self->extractors;
    return listed && in_role && reported ? number : RF_NONE;
}

static json_t *describe_columns(const filter *wanted, const rf_pool *page) {
    const rf_schema *schema = page->schema;
    g_autoptr(rf_frame) frame = rf_frame_new(schema->column_count);
    if (wanted->examples)
        rf_ledger_gather_labelled(wanted->ledger, wanted->table, page->rows, page->count, frame);
    else
        rf_sheet_gather(page->sheet, page->rows, page->count, frame);
    json_t *columns = json_object();
    for (size_t c = 0; c < schema->column_count; c++) {
        if (schema->columns[c].retired)
            continue;
        const rf_names *words = schema->columns[c].values;
        const double *cells = rf_frame_column(frame, c);
        json_t *values = json_array();
        for (size_t r = 0; r < page->count; r++)
            json_array_append_new(values, words && !isnan(cells[r])
                                              ? json_string(rf_names_get(words, (uint32_t)cells[r]))
                                              : rf_json_number(cells[r]));
        json_object_set_new(columns, schema->columns[c].name, values);
    }
    return columns;
}

/* What a page says of each row besides its cells. */
enum {
    LABELS,
    LABELERS,
    TIMES,
    FAIR,
    WEIGHTS,
    NOTES,
    LAST_LABELS,
    PATHS,
    LINES,
    END_LINES,
    DIGESTS,
    VERSIONS,
    ROLES,
    RISK,
    DETAIL_COUNT
};

static const char *const DETAIL_NAMES[DETAIL_COUNT] = {
    [LABELS] = "labels",
    [LABELERS] = "labelers",
    [TIMES] = "labelled_at",
    [FAIR] = "fair",
    [WEIGHTS] = "weights",
    [NOTES] = "notes",
    [LAST_LABELS] = "last_labels",
    [PATHS] = "paths",
    [LINES] = "lines",
    [END_LINES] = "end_lines",
    [DIGESTS] = "digests",
    [VERSIONS] = "versions",
    [ROLES] = "roles",
    [RISK] = "risk",
};

/* Leaves NULL where there is nothing to say. */
static void describe_row(const rf_ledger *ledger, const rf_modules *table, uint32_t number,
                         json_t *details[DETAIL_COUNT]) {
    const rf_version *version = rf_version_at(table, number);
    uint32_t holding = rf_holding_label(ledger, version);
    if (holding != RF_NONE) {
        const rf_label *label = rf_label_at(ledger, holding);
        details[LABELS] = rf_describe_class(ledger, table, label->class);
        if (!(label->flags & RF_LABEL_FED))
            details[LABELERS] = json_string(rf_names_get(ledger->labelers->names, label->author));
        details[TIMES] = json_integer(label->time_ms);
        details[FAIR] = json_integer(version->fair);
        details[WEIGHTS] = json_real(label->weight);
        details[NOTES] = json_string(rf_label_note(ledger, holding));
    }
    uint32_t labelled = rf_last_labelled_version(table, version->module);
    if (holding == RF_NONE && labelled != RF_NONE)
        details[LAST_LABELS] =
            rf_describe_class(ledger, table, rf_version_at(table, labelled)->class);
    rf_origin origin = rf_version_origin(table, number);
    if (origin.path_plus_one)
        details[PATHS] = json_string(rf_names_get(ledger->paths, origin.path_plus_one - 1));
    if (origin.line)
        details[LINES] = json_integer(origin.line);
    if (origin.end_line)
        details[END_LINES] = json_integer(origin.end_line);
    details[DIGESTS] = rf_describe_digest(table, number);
    details[VERSIONS] = json_integer(rf_version_ordinal(table, number));
    const char *local_role = rf_module_at(table, version->module)->is_test ? "test" : "bulk";
    details[ROLES] = json_string(table->is_reference ? "reference" : local_role);
}

static void reply_cells(rf_turn *turn, const filter *wanted, const GArray *versions) {
    const rf_modules *table = wanted->table;
    rf_pool page = rf_turn_pool(turn, (const uint32_t *)versions->data, versions->len);
    page.sheet = table->sheet;
    g_autofree double *risks = g_new(double, page.count + 1);
    rf_pool_risks(&page, risks);
    rf_turn_reply(turn, "{so}", "columns", describe_columns(wanted, &page));
    json_t *lists[DETAIL_COUNT];
    for (size_t n = 0; n < DETAIL_COUNT; n++)
        json_object_set_new(turn->reply, DETAIL_NAMES[n], lists[n] = json_array());
    for (size_t r = 0; r < page.count; r++) {
        json_t *details[DETAIL_COUNT] = {[RISK] = rf_json_number(risks[r])};
        describe_row(turn->ledger, table, page.rows[r], details);
        for (size_t n = 0; n < DETAIL_COUNT; n++)
            json_array_append_new(lists[n], details[n] ? details[n] : json_null());
    }
}

static bool read_filter(const rf_turn *turn, filter *self, GError **error) {
    self->extractors = 0;
    if (!rf_turn_extractor(turn, &self->extractors, error) ||
        !rf_turn_role(turn, &self->role, error))
        return false;
    self->ledger = turn->ledger;
    self->table = rf_ledger_table(turn->ledger, self->role == RF_ROLE_REFERENCE);
    self->examples = rf_turn_flag(turn, "examples");
    return true;
}

bool rf_handle_rows(rf_turn *turn, GError **error) {
    filter wanted;
    if (!read_filter(turn, &wanted, error))
        return false;
    const rf_modules *table = wanted.table;
    bool with_cells = rf_turn_flag(turn, "cells");
    size_t width = with_cells ? turn->ledger->schema->column_count + DETAIL_COUNT : 1;
    size_t most = CLAMP(rf_turn_count(turn, "n", DEFAULT_ROWS), 1, CELLS_IN_A_PAGE / width);
    size_t end = wanted.examples ? table->versions->len : table->modules->len;
    const rf_numbering *numbers = wanted.examples ? table->version_numbers : table->module_numbers;
    size_t place = rf_index_from(numbers, rf_turn_count(turn, "after", 0), end);
    g_autoptr(GArray) versions = g_array_new(false, false, sizeof(uint32_t));
    json_t *ids = json_array();
    for (size_t bytes = 0; place < end && versions->len < most && bytes < ID_BYTES_IN_A_PAGE;
         place++) {
        uint32_t version = version_at_cursor(&wanted, place);
        if (version == RF_NONE)
            continue;
        rf_text id = rf_names_text(table->ids, rf_version_at(table, version)->module);
        g_array_append_val(versions, version);
        json_array_append_new(ids, json_stringn_nocheck(id.bytes, id.length));
        bytes += id.length;
    }
    rf_turn_reply(turn, "{so so?}", "ids", ids, "after",
                  place < end ? json_integer((json_int_t)rf_number_of(numbers, place)) : NULL);
    if (with_cells)
        reply_cells(turn, &wanted, versions);
    return true;
}
