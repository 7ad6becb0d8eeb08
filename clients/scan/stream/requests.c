#include "clients/scan/stream/requests.h"

#include "clients/scan/priors/shipped.h"

/* The cost of opening a function is in lines. */
enum { SAMPLED_ROWS = 1000, OPENING_COST = 6 };

static json_t *call_project(void *connection, rf_op op, json_t *fields, const rf_batch *batch,
                            GError **error) {
    json_object_set_new(fields, "op", json_string(RF_OPERATIONS[op].name));
    return rf_connection_call(connection, fields, batch, error);
}

static json_t *call_engine(void *engine, rf_op op, json_t *fields, const rf_batch *batch,
                           GError **error) {
    return rf_engine_call(engine, op, fields, batch, error);
}

rf_recipient rf_project_recipient(rf_connection *connection) {
    return (rf_recipient){call_project, connection};
}

rf_recipient rf_engine_recipient(rf_engine *engine) {
    return (rf_recipient){call_engine, engine};
}

bool rf_recipient_tell(const rf_recipient *self, rf_op op, json_t *fields, const rf_batch *batch,
                       GError **error) {
    g_autoptr(json_t) reply = self->call(self->context, op, fields, batch, error);
    return reply;
}

/* Those from the code come first. */
rf_names *rf_scan_columns(bool history) {
    rf_names *columns = rf_names_new();
    for (size_t column = 0;
         column < RF_COLUMN_COUNT && (history || !rf_measure_is_from_history(column)); column++)
        rf_names_intern(columns, rf_text_of(rf_measure_name(column)));
    return columns;
}

void rf_add_table_row(rf_batch_builder *builder, const rf_names *columns,
                      const rf_module_table *table, size_t row) {
    g_autofree char *id = rf_table_id(table, row);
    rf_batch_builder_add_row(builder, rf_text_of(id));
    for (size_t column = 0; column < rf_names_count(columns); column++)
        rf_batch_builder_set_number(builder, RF_FIRST_COLUMN + column,
                                    table->cells[column * table->rows + row]);
}

static json_t *definition_for(const json_t *schema, GError **error) {
    g_autoptr(json_t) goal =
        json_is_true(rf_field_at(schema, "goal_given"))
            ? json_incref(rf_field_at(schema, "goal"))
            : json_pack("{ss s[ss] ss}", "name", "bug", "classes", "good", "bad", "target", "bad");
    if (json_array_size(rf_field_at(goal, "classes")) != 2) {
        g_set_error(
            error, RF_ERROR, RF_ERROR_CONFLICT,
            "history gives two classes, and this project's goal \"%s\" has %zu; give the scan "
            "a project of its own with --dir",
            rf_string_at(goal, "name"), json_array_size(rf_field_at(goal, "classes")));
        return NULL;
    }
    json_t *columns = json_array();
    for (size_t column = 0; column < RF_COLUMN_COUNT; column++)
        json_array_append_new(columns,
                              json_pack("{ss ss ss}", "name", rf_measure_name(column), "type",
                                        "numeric", "extractor", RF_SCAN_EXTRACTOR));
    return json_pack("{so sO ss}", "columns", columns, "goal", goal, "size", rf_measure_name(0));
}

bool rf_send_setup(const rf_recipient *to, const rf_scan *scan, const json_t *schema,
                   json_t *record, GBytes *prior, GError **error) {
    g_autoptr(GBytes) model = prior ? g_bytes_ref(prior) : rf_shipped_prior(scan->per_file);
    g_autofree char *encoded =
        g_base64_encode(g_bytes_get_data(model, NULL), g_bytes_get_size(model));
    g_autoptr(json_t) settings =
        json_pack("{so s[s] ss ss si sf ss}", "scan", record, "learners", "poisson", "strategy",
                  scan->per_file ? "likeliest" : "reading", "order", rf_string_at(record, "order"),
                  "opening_cost", OPENING_COST, "period_days",
                  round(scan->period_months * 365.0 / 12), "prior", encoded);
    json_t *definition = definition_for(schema, error);
    return definition && rf_recipient_tell(to, RF_OP_DEFINE, definition, NULL, error) &&
           rf_recipient_tell(to, RF_OP_SCANNED, g_steal_pointer(&settings), NULL, error);
}

/* The rows that were not fixed are laid end to end, and each is taken that holds one of some evenly
 * spaced lines. */
double *rf_sample_weights(const rf_module_table *table) {
    const double *sizes = table->cells;
    double lines = 0, *weights = g_new(double, table->rows);
    for (size_t row = 0; row < table->rows; row++)
        lines += sizes[row];
    double spacing = table->rows > SAMPLED_ROWS ? lines / SAMPLED_ROWS : 1, passed = spacing / 2;
    for (size_t row = 0; row < table->rows; row++) {
        bool is_certain = table->fixes[row] > 0 || sizes[row] >= spacing;
        passed += is_certain ? 0 : sizes[row];
        weights[row] = is_certain ? 1 : passed >= spacing ? spacing / sizes[row] : 0;
        passed = fmod(passed, spacing);
    }
    return weights;
}

char *rf_period_name(const rf_period *period) {
    return rf_date_text(period->start, RF_SCAN_EXTRACTOR " %Y-%m");
}

json_t *rf_send_period(const rf_recipient *to, const rf_period *period, const char *name,
                       const char *note, const rf_module_table *table, const double *weights,
                       GError **error) {
    g_autoptr(rf_names) columns = rf_scan_columns(true);
    g_autoptr(rf_names) no_columns = rf_names_new();
    g_autoptr(rf_batch_builder) rows = rf_batch_builder_new(columns);
    g_autoptr(rf_batch_builder) fixed = rf_batch_builder_new(no_columns);
    for (size_t row = 0; row < table->rows; row++) {
        if (weights && !weights[row])
            continue;
        rf_add_table_row(rows, columns, table, row);
        rf_batch_builder_set_number(rows, RF_WEIGHTS, weights ? weights[row] : NAN);
        if (table->fixes[row] > 0) {
            rf_add_table_row(fixed, no_columns, table, row);
            rf_batch_builder_set_number(fixed, RF_COUNTS, table->fixes[row]);
        }
    }
    json_t *forecast = json_pack(
        "{ss sI sf ss* sb}", "name", name, "time", (json_int_t)period->start * 1000, "days",
        (double)(period->end - period->start) / RF_DAY_SECONDS, "note", note, "replace", true);
    if (!rf_recipient_tell(to, RF_OP_FORECAST, forecast, rf_batch_builder_batch(rows), error))
        return NULL;
    rf_batch outcome = *rf_batch_builder_batch(fixed);
    outcome.ids = outcome.rows ? outcome.ids : &(rf_text){0};
    return to->call(to->context, RF_OP_OUTCOME,
                    json_pack("{ss sI}", "forecast", name, "time", (json_int_t)period->end * 1000),
                    &outcome, error);
}
