/* The operations `define`, `schema`, `retire` and `rename`. */
#include "engine/project/operations/operations.h"
#include "engine/project/operations/sample.h"

static json_t *column_in(const json_t *definition, size_t column) {
    return json_array_get(json_object_get(definition, "columns"), column);
}

static void rename_column(const rf_schema *schema, json_t *definition, uint32_t column,
                          const char *name) {
    json_object_set_new(column_in(definition, column), "name", json_string(name));
    if (column == schema->size_column)
        json_object_set_new(definition, "size", json_string(name));
}

static uint32_t column_named(const rf_schema *schema, const char *name) {
    return name ? rf_names_find(schema->column_names, rf_text_of(name)) : RF_NONE;
}

/* A retired column keeps its number, for the past, but gives up its name when that is wanted. */
static void free_name(const rf_schema *schema, json_t *definition, const char *name) {
    uint32_t column = column_named(schema, name);
    if (column == RF_NONE || !schema->columns[column].retired)
        return;
    g_autofree char *stem = g_utf8_substring(name, 0, MIN(g_utf8_strlen(name, -1), 50));
    g_autofree char *aside = g_strdup_printf("%s (retired column %u)", stem, column + 1);
    rename_column(schema, definition, column, aside);
}

/* A retired column that is defined just as it was stays retired, as its extractor may never learn
 * of the retirement. With another type or extractor it is a new column. */
static json_t *definition_for(const rf_schema *schema, const json_t *fields) {
    json_t *definition = rf_definition_of(schema);
    for (size_t c = 0; column_in(fields, c); c++) {
        const json_t *entry = column_in(fields, c);
        const json_t *known =
            column_in(definition, column_named(schema, rf_string_at(entry, "name")));
        const json_t *extractor = json_object_get(entry, "extractor");
        if (known && (!json_equal(json_object_get(entry, "type"), json_object_get(known, "type")) ||
                      (extractor && !json_equal(extractor, json_object_get(known, "extractor")))))
            free_name(schema, definition, rf_string_at(entry, "name"));
    }
    free_name(schema, definition, rf_optional_string(json_object_get(fields, "goal"), "name"));
    return definition;
}

/* Tries the definition, and then the fields of a `define`, on a new schema. Records it if it
 * differs. */
static bool change_schema(rf_ledger *ledger, const json_t *definition, const json_t *fields,
                          GError **error) {
    g_autoptr(rf_schema) trial = rf_schema_new();
    if (!rf_schema_define(trial, definition, error))
        return false;
    bool defaults_in_use = ledger->has_local_label || ledger->timeline->taught_until > 0;
    if (!trial->goal && defaults_in_use && json_object_get(fields, "goal"))
        rf_give_default_classes(trial);
    if (!rf_schema_define(trial, fields, error))
        return false;
    g_autoptr(json_t) before = rf_definition_of(ledger->schema);
    g_autoptr(json_t) after = rf_definition_of(trial);
    if (!json_equal(before, after)) {
        rf_record_schema(ledger, after);
        rf_record_teach(ledger, false);
    }
    return true;
}

bool rf_handle_define(rf_turn *turn, GError **error) {
    const json_t *fields = turn->request->fields;
    g_autoptr(json_t) definition = definition_for(turn->ledger->schema, fields);
    return change_schema(turn->ledger, definition, fields, error) && rf_handle_schema(turn, error);
}

/* Moves the retired columns of the document to a list of their own. */
static void part_retired(const rf_schema *schema, json_t *document) {
    json_t *lists[] = {json_array(), json_array()};
    for (size_t c = 0; c < schema->column_count; c++) {
        json_t *column = column_in(document, c);
        json_array_append(lists[schema->columns[c].retired],
                          schema->columns[c].retired ? json_object_get(column, "name") : column);
    }
    json_object_set_new(document, "columns", lists[0]);
    json_object_set_new(document, "retired", lists[1]);
    if (schema->size_column != RF_NONE && schema->columns[schema->size_column].retired)
        json_object_del(document, "size");
}

bool rf_handle_schema(rf_turn *turn, G_GNUC_UNUSED GError **error) {
    const rf_schema *schema = turn->ledger->schema;
    json_t *document = rf_schema_document(schema);
    part_retired(schema, document);
    if (!schema->goal) {
        g_autoptr(GString) name = g_string_new("defective");
        while (rf_names_find(schema->column_names, rf_text_of(name->str)) != RF_NONE)
            g_string_append_c(name, '_');
        json_object_set_new(json_object_get(document, "goal"), "name", json_string(name->str));
    }
    json_object_update_new(turn->reply, document);
    rf_turn_reply(turn, "{sb so}", "goal_given", schema->goal != NULL, "settings",
                  rf_describe_settings(turn->ledger->settings));
    return true;
}

static bool find_column(const rf_schema *schema, const char *name, uint32_t *column,
                        GError **error) {
    if (!name)
        return rf_fail(error, RF_ERROR_INVALID, "columns: expected a list of names");
    g_autofree char *known = rf_names_join(schema->column_names);
    return (*column = column_named(schema, name)) != RF_NONE ||
           rf_fail(error, RF_ERROR_UNKNOWN, "there is no column \"%.80s\"; the columns are %s",
                   name, *known ? known : "none yet");
}

/* For each column, whether the request names it or its extractor. */
static bool *columns_named(const rf_turn *turn, GError **error) {
    const rf_schema *schema = turn->ledger->schema;
    const json_t *names = json_object_get(turn->request->fields, "columns");
    g_autofree bool *named = g_new0(bool, schema->column_count + 1);
    uint32_t extractors = 0;
    if (!rf_turn_extractor(turn, &extractors, error))
        return NULL;
    if (!extractors && json_array_size(names) == 0) {
        g_set_error(error, RF_ERROR, RF_ERROR_INVALID, "name columns or an extractor");
        return NULL;
    }
    for (size_t c = 0; c < schema->column_count; c++)
        named[c] = extractors >> schema->columns[c].extractor & 1;
    for (size_t i = 0; i < json_array_size(names); i++) {
        uint32_t column;
        if (!find_column(schema, json_string_value(json_array_get(names, i)), &column, error))
            return NULL;
        named[column] = true;
    }
    return g_steal_pointer(&named);
}

/* Removes the modules that only retired extractors have reported on, and returns how many. */
static int remove_unmeasured(rf_ledger *ledger, const rf_modules *table, uint32_t live) {
    int removed = 0;
    for (uint32_t number = 0; number < table->modules->len; number++) {
        const rf_module *module = rf_module_at(table, number);
        if (!module->removed && module->reporters && !(module->reporters & live)) {
            rf_record_removal(ledger, table->is_reference, number);
            removed++;
        }
    }
    return removed;
}

bool rf_handle_retire(rf_turn *turn, GError **error) {
    rf_ledger *ledger = turn->ledger;
    const rf_schema *schema = ledger->schema;
    g_autofree bool *named = columns_named(turn, error);
    if (!named)
        return false;
    bool retires = !rf_turn_flag(turn, "undo");
    g_autofree uint32_t *columns = g_new(uint32_t, schema->column_count + 1);
    json_t *names = json_array();
    uint32_t live = 0;
    for (uint32_t c = 0; c < schema->column_count; c++) {
        live |= (uint32_t)(named[c] ? !retires : !schema->columns[c].retired)
                << schema->columns[c].extractor;
        if (named[c] && schema->columns[c].retired != retires) {
            columns[json_array_size(names)] = c;
            json_array_append_new(names, json_string(schema->columns[c].name));
        }
    }
    int removed = remove_unmeasured(ledger, ledger->local, live) +
                  remove_unmeasured(ledger, ledger->reference, live);
    size_t incomplete = ledger->local->incomplete;
    if (json_array_size(names) > 0) {
        /* The open era holds the retired cells, and would teach them when it closed. */
        rf_record_teach(ledger, true);
        rf_record_retirement(ledger, columns, json_array_size(names), retires);
        rf_sample_and_teach(ledger, false);
        rf_record_relearning(ledger);
        rf_turn_publish(
            turn, "schema",
            json_pack("{ss sO}", "action", retires ? "retire" : "restore", "columns", names));
    }
    rf_turn_reply(turn, "{so si si}", "columns", names, "removed", removed, "completed",
                  (int)(incomplete - ledger->local->incomplete));
    return true;
}

static bool rename_extractor(const rf_turn *turn, json_t *definition, const char *name,
                             GError **error) {
    const rf_schema *schema = turn->ledger->schema;
    uint32_t bit = 0;
    if (!rf_turn_extractor(turn, &bit, error))
        return false;
    if (rf_names_find(schema->extractors, rf_text_of(name)) != RF_NONE)
        return rf_fail(error, RF_ERROR_CONFLICT,
                       "there is an extractor \"%s\" already; retire the mistaken one, and feed "
                       "its columns again",
                       name);
    for (size_t c = 0; c < schema->column_count; c++)
        if (bit >> schema->columns[c].extractor & 1)
            json_object_set_new(column_in(definition, c), "extractor", json_string(name));
    return true;
}

static bool rename_named_column(const rf_turn *turn, json_t *definition, const char *name,
                                GError **error) {
    const rf_schema *schema = turn->ledger->schema;
    uint32_t column;
    uint32_t rival = column_named(schema, name);
    if (!find_column(schema, rf_turn_text(turn, "column", ""), &column, error))
        return false;
    if (rival != RF_NONE && !schema->columns[rival].retired)
        return rf_fail(error, RF_ERROR_CONFLICT,
                       "there is a column \"%s\" already; retire one of the two", name);
    free_name(schema, definition, name);
    rename_column(schema, definition, column, name);
    return true;
}

bool rf_handle_rename(rf_turn *turn, GError **error) {
    bool is_column = rf_turn_text(turn, "column", NULL);
    if (is_column == (rf_turn_text(turn, "extractor", NULL) != NULL))
        return rf_fail(error, RF_ERROR_INVALID, "name either a column or an extractor");
    g_autoptr(json_t) definition = rf_definition_of(turn->ledger->schema);
    const char *name = rf_turn_text(turn, "to", "");
    if (!(is_column ? rename_named_column : rename_extractor)(turn, definition, name, error) ||
        !change_schema(turn->ledger, definition, NULL, error))
        return false;
    rf_turn_publish(turn, "schema",
                    json_pack("{ss ss ss}", "action", "rename", "from",
                              rf_turn_text(turn, is_column ? "column" : "extractor", ""), "to",
                              name));
    return rf_handle_schema(turn, error);
}
