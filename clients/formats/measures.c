#include "clients/formats/measures.h"

static bool add_measure(const rf_file *reader, rf_file_column *column, rf_schema *schema,
                        const rf_source_options *options, GError **error) {
    const rf_column *known = column->known;
    const char *name = known ? known->name : column->name;
    size_t position = column - reader->columns + 1;
    if (schema->column_count == RF_MAX_COLUMNS)
        return rf_fail(error, RF_ERROR_LIMIT, "%s has more than the limit of %d columns",
                       reader->input->name, RF_MAX_COLUMNS);
    if (!*name || rf_names_find(schema->column_names, rf_text_of(name)) != RF_NONE)
        return rf_fail(error, RF_ERROR_INVALID,
                       "%s: column %zu needs a name of its own, not \"%s\"; rename it, or leave it "
                       "out with --ignore %zu",
                       reader->input->name, position, name, position);
    const char *extractor = options->extractor          ? options->extractor
                            : reader->format->is_parser ? reader->format->name
                            : known ? rf_names_get(options->known->extractors, known->extractor)
                                    : RF_DEFAULT_EXTRACTOR;
    rf_column_type type = column->use == RF_USE_NUMERIC ? RF_NUMERIC : RF_DISCRETE;
    column->number = rf_schema_add_column(schema, name, type, extractor);
    bool was_size = known && known - options->known->columns == options->known->size_column;
    if (column->is_size || (was_size && !options->size && type == RF_NUMERIC))
        schema->size_column = column->number;
    rf_names *values = schema->columns[column->number].values;
    for (size_t v = 0; values && column->declared && v < rf_names_count(column->declared); v++)
        rf_names_append(values, rf_names_text(column->declared, v));
    return true;
}

static void describe_measures(const rf_file *reader, const rf_schema *schema,
                              const rf_source_options *options) {
    const rf_schema *known = options->known;
    GString *out = reader->remarks;
    g_autoptr(rf_names) discrete = rf_names_new();
    g_autoptr(rf_names) added = rf_names_new();
    for (size_t c = 0; c < schema->column_count; c++) {
        rf_text name = rf_text_of(schema->columns[c].name);
        if (schema->columns[c].type == RF_DISCRETE)
            rf_names_append(discrete, name);
        if (known && known->column_count && rf_names_find(known->column_names, name) == RF_NONE)
            rf_names_append(added, name);
    }
    g_autofree char *discrete_names = rf_names_join(discrete);
    g_autofree char *added_names = rf_names_join(added);
    g_string_append_printf(out, "measures: %zu%s%s", schema->column_count,
                           *discrete_names ? "; discrete: " : "", discrete_names);
    if (*added_names)
        g_string_append_printf(out, "; new to the %s: %s", options->known_from, added_names);
    g_string_append_c(out, '\n');
    if (schema->size_column != RF_NONE)
        g_string_append_printf(out, "size: %s\n", schema->columns[schema->size_column].name);
    else if (!known || known->size_column == RF_NONE)
        g_string_append(out, "size: none; name one with --size\n");
}

static bool is_left_out(const rf_file_column *it) {
    return it->reason && (it->use == RF_USE_NOTHING || (it->use == RF_USE_ID && !it->id_place)) &&
           (*it->name || it->seen.filled);
}

/* One line tells of `first` and of all that are left out for its reason, which they then lose. */
static void describe_left_out(const rf_file *reader, rf_file_column *first) {
    const char *reason = first->reason;
    for (rf_file_column *it = first; it < reader->columns + reader->width; it++) {
        if (!is_left_out(it) || !g_str_equal(it->reason, reason))
            continue;
        g_string_append(reader->remarks, it == first ? "left out: " : ", ");
        rf_file_append_name(reader->remarks, reader, it);
        it->reason = NULL;
    }
    g_string_append_printf(reader->remarks, ": %s\n", reason);
}

bool rf_define_measures(rf_file *reader, rf_schema *schema, const rf_source_options *options,
                        GError **error) {
    static const char *const TOLD[RF_DETAIL_COUNT] = {
        [RF_WEIGHTS] = "weight", [RF_DIGESTS] = "digest", [RF_LABEL_NOTES] = "notes"};
    for (rf_file_column *it = reader->columns; it < reader->columns + reader->width; it++) {
        bool numeric = it->use == RF_USE_NUMERIC || it->use == RF_USE_ASIDE ||
                       (it->use == RF_USE_DETAIL && it->detail == RF_WEIGHTS) ||
                       (it->use == RF_USE_GOAL && options->goal_bins);
        if (numeric && it->doubt)
            return rf_fail(error, RF_ERROR_INVALID, "%s", it->doubt->message);
        if ((it->use == RF_USE_NUMERIC || it->use == RF_USE_DISCRETE) &&
            !add_measure(reader, it, schema, options, error))
            return false;
        if (it->use == RF_USE_DETAIL && TOLD[it->detail] && !it->optional)
            g_string_append_printf(reader->remarks, "%s: %s\n", TOLD[it->detail], it->name);
    }
    describe_measures(reader, schema, options);
    for (rf_file_column *it = reader->columns; it < reader->columns + reader->width; it++)
        if (is_left_out(it))
            describe_left_out(reader, it);
    return true;
}
