#include "clients/formats/measures.h"

static const char *extractor_of(const rf_file *reader, const rf_file_column *column,
                                const rf_source_options *options) {
    if (options->extractor)
        return options->extractor;
    if (reader->format->is_parser)
        return reader->format->name;
    return column->known ? rf_names_get(options->known->extractors, column->known->extractor)
                         : RF_DEFAULT_EXTRACTOR;
}

static bool add_measure(const rf_file *reader, rf_file_column *column, rf_schema *schema,
                        const rf_source_options *options, GError **error) {
    const char *name = column->known ? column->known->name : column->name;
    size_t position = column - reader->columns + 1;
    if (schema->column_count == RF_MAX_COLUMNS)
        return rf_fail(error, RF_ERROR_LIMIT, "%s has more than the limit of %d columns",
                       reader->input->name, RF_MAX_COLUMNS);
    if (!*name || rf_names_find(schema->column_names, rf_text_of(name)) != RF_NONE)
        return rf_fail(error, RF_ERROR_INVALID,
                       "%s: column %zu needs a name of its own, not \"%s\"; rename it, or leave it "
                       "out with --ignore %zu",
                       reader->input->name, position, name, position);
    rf_column_type type = column->use == RF_USE_NUMERIC ? RF_NUMERIC : RF_DISCRETE;
    column->number =
        rf_schema_add_column(schema, name, type, extractor_of(reader, column, options));
    const rf_schema *known = options->known;
    bool was_size = known && column->known && !options->size && type == RF_NUMERIC &&
                    column->known - known->columns == known->size_column;
    if (column->is_size || was_size)
        schema->size_column = column->number;
    for (size_t v = 0;
         type == RF_DISCRETE && column->declared && v < rf_names_count(column->declared); v++)
        rf_names_append(schema->columns[column->number].values, rf_names_text(column->declared, v));
    return true;
}

static void describe_measures(const rf_schema *schema, const rf_schema *known, GString *out) {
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
    g_string_append_printf(out, "measures: %zu%s%s%s%s\n", schema->column_count,
                           *discrete_names ? "; discrete: " : "", discrete_names,
                           *added_names ? "; new to the project: " : "", added_names);
    if (schema->size_column != RF_NONE)
        g_string_append_printf(out, "size: %s\n", schema->columns[schema->size_column].name);
    else if (!known || known->size_column == RF_NONE)
        g_string_append(out, "size: none; name one with --size\n");
}

/* One line for each reason. */
static void describe_left_out(const rf_file *reader) {
    g_autofree bool *told = g_new0(bool, reader->width);
    for (size_t first = 0; first < reader->width; first++) {
        const char *reason = reader->columns[first].reason;
        size_t count = 0;
        for (size_t c = first; reason && c < reader->width; c++) {
            const rf_file_column *column = &reader->columns[c];
            bool unused =
                column->use == RF_USE_NOTHING || (column->use == RF_USE_ID && !column->id_place);
            if (told[c] || !unused || g_strcmp0(column->reason, reason) != 0 ||
                (!*column->name && !column->seen.filled))
                continue;
            rf_file_append_name(g_string_append(reader->remarks, count++ ? ", " : "left out: "),
                                reader, column);
            told[c] = true;
        }
        if (count)
            g_string_append_printf(reader->remarks, ": %s\n", reason);
    }
}

bool rf_define_measures(rf_file *reader, rf_schema *schema, const rf_source_options *options,
                        GError **error) {
    for (size_t c = 0; c < reader->width; c++) {
        rf_file_column *column = &reader->columns[c];
        bool numeric = column->use == RF_USE_NUMERIC || column->use == RF_USE_ASIDE ||
                       (column->use == RF_USE_NOTE && column->note == RF_WEIGHTS) ||
                       (column->use == RF_USE_GOAL && options->goal_bins);
        if (numeric && column->doubt) {
            g_propagate_error(error, g_steal_pointer(&column->doubt));
            return false;
        }
        if ((column->use == RF_USE_NUMERIC || column->use == RF_USE_DISCRETE) &&
            !add_measure(reader, column, schema, options, error))
            return false;
    }
    describe_measures(schema, options->known, reader->remarks);
    static const char *const TOLD[RF_NOTE_COUNT] = {
        [RF_WEIGHTS] = "weight", [RF_DIGESTS] = "digest", [RF_LABEL_NOTES] = "notes"};
    for (const rf_file_column *it = reader->columns; it < reader->columns + reader->width; it++)
        if (it->use == RF_USE_NOTE && TOLD[it->note] && !it->optional)
            g_string_append_printf(reader->remarks, "%s: %s\n", TOLD[it->note], it->name);
    describe_left_out(reader);
    return true;
}
