#include "clients/formats/reading/parser.h"

#include "clients/formats/reading/places.h"
#include "clients/formats/text/spelling.h"
#include "clients/formats/writing/csv_writer.h"

enum { FLUSH_BYTES = 64 << 10 };

typedef struct {
    double sums[RF_MOST_PARSER_VALUES];
    double most_complex, functions;
} file_total;

typedef struct {
    const rf_parser *parser;
    rf_parser_state state;
    bool per_file;
    bool saw_functions;
    rf_input *table;
    GString *record, *rows;
    rf_places *places;
    rf_names *paths;
    GArray *totals; /* one for each path */
} translation;

bool rf_take_numbers(rf_text *text, char separator, double *values, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (!rf_parse_number(rf_trimmed(rf_take_first(text, separator)), '.', &values[i]))
            return false;
    return true;
}

static void add_text(GString *rows, rf_text text) {
    g_autofree char *string = g_strndup(text.bytes, text.length);
    rf_csv_add_exact_text(rows, text.length ? string : NULL);
}

static void add_values(translation *self, const double *values) {
    for (size_t v = 0; v < rf_names_count(self->state.names); v++)
        rf_csv_add_number(self->rows, values[v]);
}

static bool flush(translation *self, size_t least, GError **error) {
    if (self->rows->len < least)
        return true;
    bool written = rf_input_append(self->table, self->rows->str, self->rows->len, error);
    g_string_truncate(self->rows, 0);
    return written;
}

static void roll_up(translation *self, const rf_measurement *found) {
    uint32_t number = rf_names_intern(self->paths, found->path);
    if (number == self->totals->len)
        g_array_set_size(self->totals, number + 1);
    file_total *total = &g_array_index(self->totals, file_total, number);
    bool whole = !found->function.length;
    for (size_t v = 0; v < rf_names_count(self->state.names); v++)
        total->sums[v] = found->values[v] + (whole ? 0 : total->sums[v]);
    if (!whole) {
        total->most_complex = MAX(total->most_complex, found->values[self->parser->complexity]);
        total->functions++;
    }
}

static bool add_measurement(translation *self, rf_measurement *found, GError **error) {
    while (rf_starts_with(found->path, "./") || rf_starts_with(found->path, ".\\"))
        found->path = (rf_text){found->path.bytes + 2, found->path.length - 2};
    found->path = rf_places_name(self->places, found->path);
    if (!rf_check_text(found->path, RF_MAX_ID_BYTES, error) ||
        !rf_check_text(found->function, RF_MAX_ID_BYTES - found->path.length, error) ||
        !rf_check_text(found->language, RF_MAX_NAME_BYTES, error))
        return false;
    if (!found->path.length)
        return true;
    self->saw_functions |= found->function.length > 0;
    bool has_functions = self->parser->function_count;
    /* Files' totals are kept until it is known whether any functions come with them. */
    if (has_functions && (self->per_file || !found->function.length)) {
        roll_up(self, found);
        return true;
    }
    add_text(self->rows, found->path);
    add_text(self->rows, has_functions ? found->function : found->language);
    if (has_functions)
        rf_csv_add_number(self->rows, found->line);
    add_values(self, found->values);
    rf_csv_end_row(self->rows);
    return flush(self, FLUSH_BYTES, error);
}

/* The lines of one record are joined by spaces. One that the next record cuts short is left as it
 * is, to be refused. */
static bool take_record(translation *self, rf_input *input, rf_text *record, GError **error) {
    const rf_parser *parser = self->parser;
    if (!rf_input_take_line(input, record, error))
        return false;
    rf_text line = *record;
    if (!line.bytes || !parser->starts_record || !parser->starts_record(line) ||
        parser->ends_record(line))
        return true;
    g_string_truncate(self->record, 0);
    do {
        g_string_append_c(g_string_append_len(self->record, line.bytes, (gssize)line.length), ' ');
        if (parser->ends_record(line))
            break;
        if (!rf_input_check_length(input, self->record->len, error) ||
            !rf_input_take_line(input, &line, error))
            return false;
    } while (line.bytes && !parser->starts_record(line));
    *record = (rf_text){self->record->str, self->record->len - 1};
    return true;
}

static bool read_lines(translation *self, const rf_file *reader, GError **error) {
    rf_input *input = reader->input;
    while (true) {
        size_t number = input->line;
        rf_text line;
        if (!take_record(self, input, &line, error))
            return false;
        if (!line.bytes)
            return true;
        rf_measurement found = {0};
        if (rf_trimmed(line).length && !self->parser->parse(&self->state, line, &found)) {
            g_autofree char *shown = rf_snippet(line);
            return rf_input_fail(input, number, error, RF_ERROR_MALFORMED,
                                 "\"%s\" is not a line that `%s` writes", shown,
                                 self->parser->example);
        }
        if (!add_measurement(self, &found, error))
            return rf_input_blame(input, number, error);
    }
}

static bool write_totals(translation *self, GError **error) {
    for (size_t p = 0; p < self->totals->len; p++) {
        const file_total *total = &g_array_index(self->totals, file_total, p);
        add_text(self->rows, rf_names_text(self->paths, p));
        add_values(self, total->sums);
        if (self->saw_functions) {
            rf_csv_add_number(self->rows, total->most_complex);
            rf_csv_add_number(self->rows, total->functions);
        }
        rf_csv_end_row(self->rows);
        if (!flush(self, FLUSH_BYTES, error))
            return false;
    }
    return true;
}

static bool add_column(rf_file *reader, const char *name, rf_use use, GError **error) {
    rf_file_column *column = rf_file_add_column(reader, rf_text_of(name), 1, error);
    if (column) {
        column->use = use;
        column->detail = reader->width == 1 ? RF_PATHS : RF_LINES;
        column->id_place = reader->width == 1 || use == RF_USE_ID ? reader->width : 0;
        column->holds =
            column->id_place || use == RF_USE_DISCRETE ? RF_HOLDS_TEXT : RF_HOLDS_NUMBERS;
    }
    return column != NULL;
}

static bool add_columns(const translation *self, rf_file *reader, GError **error) {
    const rf_parser *parser = self->parser;
    bool added = add_column(reader, "file", RF_USE_DETAIL, error);
    if (reader->functions)
        added = added && add_column(reader, "function", RF_USE_ID, error) &&
                add_column(reader, "line", RF_USE_DETAIL, error);
    if (!parser->function_count)
        added = added && add_column(reader, "language", RF_USE_DISCRETE, error);
    for (size_t v = 0; v < rf_names_count(self->state.names); v++)
        added =
            added && add_column(reader, rf_names_get(self->state.names, v), RF_USE_NUMERIC, error);
    if (!reader->functions && self->saw_functions)
        added = added && add_column(reader, parser->most_complex, RF_USE_NUMERIC, error) &&
                add_column(reader, parser->function_count, RF_USE_NUMERIC, error);
    return added;
}

static bool translate(translation *self, rf_file *reader, GError **error) {
    if (!read_lines(self, reader, error))
        return false;
    reader->functions = self->saw_functions && !self->per_file;
    if ((!reader->functions && !write_totals(self, error)) || !flush(self, 0, error) ||
        !add_columns(self, reader, error))
        return false;
    g_string_append_printf(reader->remarks, "format: %s, a module for each %s\n",
                           reader->format->name,
                           reader->functions     ? "function; --per file rolls them up"
                           : self->saw_functions ? "file, with its functions rolled up"
                                                 : "file");
    rf_input_free(reader->input);
    reader->input = g_steal_pointer(&self->table);
    reader->separator = ',';
    reader->exact = reader->laid_out = true;
    return true;
}

bool rf_open_parsed(rf_file *reader, const rf_parser *parser, const rf_source_options *options,
                    GError **error) {
    translation self = {.parser = parser,
                        .state.names = rf_names_new(),
                        .per_file = g_strcmp0(options->per, "file") == 0,
                        .table = rf_input_new_temporary(reader->input->name, error),
                        .record = g_string_new(NULL),
                        .rows = g_string_new(NULL),
                        .places = rf_places_new(options->home),
                        .paths = rf_names_new(),
                        .totals = g_array_new(false, true, sizeof(file_total))};
    for (const char *const *name = parser->names; *name; name++)
        rf_names_append(self.state.names, rf_text_of(*name));
    bool translated = self.table && translate(&self, reader, error);
    rf_names_free(self.state.names);
    rf_input_free(self.table);
    g_string_free(self.record, true);
    g_string_free(self.rows, true);
    rf_places_free(self.places);
    rf_names_free(self.paths);
    g_array_unref(self.totals);
    return translated;
}
