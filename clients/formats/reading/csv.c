/* Delimited text under a header: commas, semicolons, tabs or bars. */
#include "clients/formats/reading/csv.h"

#include "clients/formats/reading/tokenizer.h"
#include "clients/formats/text/spelling.h"

enum { OPENING_ROWS = 64 };

/* In a tie the earlier wins, as a comma is the likeliest to occur inside cells. */
static const char SEPARATORS[] = "\t;|,";

static const char *const TOTALS[] = {"total", "totals", "grand total"};
static const char TOTAL_REMARK[] = "left out: the last row, a total\n";

typedef struct {
    rf_place place;
    size_t cells, filled, numbers;
    size_t last_filled; /* counted from 1 */
    bool commented, starts_with_number;
} row_shape;

/* The first rows that are not blank, as one separator splits them. */
typedef struct {
    row_shape rows[OPENING_ROWS];
    size_t count;
    size_t width;    /* the usual number of cells */
    size_t agreeing; /* the rows that have it */
} opening;

static row_shape shape_of(const rf_cell *cells, size_t count, const char *text, bool numbers) {
    row_shape shape = {.cells = count};
    for (size_t c = 0; c < count; c++) {
        rf_text cell = rf_trimmed(rf_cell_text(cells[c], text));
        double value;
        if (!cell.length)
            continue;
        shape.commented |= !c && cell.bytes[0] == '#' && !(cells[c].size & RF_CELL_QUOTED);
        shape.filled++;
        shape.last_filled = c + 1;
        shape.numbers += numbers && rf_parse_number(cell, '.', &value);
        shape.starts_with_number |= !c && shape.numbers;
    }
    return shape;
}

/* A wrong separator can make good quotes look broken, so a failure only ends the opening. */
static void read_opening(opening *self, rf_input *input, char separator, rf_cell *cells,
                         GError **error) {
    *self = (opening){0};
    for (size_t count = 1; count && self->count < OPENING_ROWS;) {
        rf_place place = rf_input_place(input);
        if (!rf_take_row(input, separator, true, cells, &count, error))
            break;
        row_shape shape = shape_of(cells, count, input->text, count > 1 && self->count < 8);
        shape.place = place;
        /* Any number of comments may come first; the last of them may be the header. */
        self->count -= self->count == 1 && shape.commented && self->rows[0].commented;
        if (shape.filled)
            self->rows[self->count++] = shape;
    }
    for (size_t r = 0; r < self->count; r++) {
        size_t agreeing = 0;
        for (size_t other = 0; other < self->count; other++)
            agreeing += self->rows[other].cells == self->rows[r].cells;
        if (self->rows[r].cells > 1 && agreeing > self->agreeing) {
            self->width = self->rows[r].cells;
            self->agreeing = agreeing;
        }
    }
}

/* The header is the first row that names most of the columns in use. */
static const row_shape *header_of(const opening *self) {
    size_t used = 0;
    for (size_t r = 0; r < self->count; r++)
        if (self->rows[r].cells == self->width)
            used = MAX(used, self->rows[r].filled);
    for (size_t r = 0; r < self->count; r++) {
        const row_shape *row = &self->rows[r];
        bool may_be_comment = row->commented && row->cells != self->width;
        if ((row->filled * 2 > used || row->last_filled == self->width) && !may_be_comment &&
            (row->cells >= used || r + 1 == self->count || row[1].numbers))
            return row;
    }
    return self->rows;
}

static bool choose_separator(rf_file *reader, const char *separators, opening *best, rf_cell *cells,
                             GError **error) {
    rf_input *input = reader->input;
    rf_place start = rf_input_place(input);
    g_autoptr(GError) cause = NULL;
    for (const char *separator = separators; *separator; separator++) {
        if (!rf_input_seek(input, start, error))
            return false;
        if (separator[1] && !memchr(input->text, *separator, input->end))
            continue;
        opening tried;
        g_clear_error(&cause);
        read_opening(&tried, input, *separator, cells, &cause);
        if (cause && (cause->code == RF_ERROR_LIMIT && !tried.count))
            break;
        bool in_header = tried.count && header_of(&tried)->cells > 1;
        if ((in_header && tried.agreeing > best->agreeing) || (!separator[1] && !best->count)) {
            *best = tried;
            reader->separator = *separator;
        }
    }
    if (best->count)
        return true;
    if (!cause)
        return rf_fail(error, RF_ERROR_MALFORMED, "%s is empty", input->name);
    g_propagate_error(error, g_steal_pointer(&cause));
    return false;
}

static bool add_columns(rf_file *reader, const opening *first, rf_cell *cells, GError **error) {
    rf_input *input = reader->input;
    const row_shape *header = header_of(first);
    size_t line = header->place.line;
    size_t count;
    if (header->numbers * 2 > header->filled &&
        (header->starts_with_number || header->numbers + 2 >= header->filled))
        return rf_input_fail(input, line, error, RF_ERROR_MALFORMED,
                             "expected a header that names the columns, but found numbers");
    if (header != first->rows)
        g_string_append_printf(reader->remarks, "header: line %zu; what is above it is skipped\n",
                               line);
    if (!rf_input_seek(input, header->place, error) ||
        !rf_take_row(input, reader->separator, true, cells, &count, error))
        return false;
    for (size_t c = 0; c < count; c++) {
        rf_text name = rf_cell_text(cells[c], input->text);
        if (!c && header->commented)
            name = (rf_text){rf_trimmed(name).bytes + 1, rf_trimmed(name).length - 1};
        name = rf_trimmed(name);
        if (!rf_file_add_column(reader, rf_unguarded(name), line, error))
            return false;
    }
    return true;
}

static bool is_unit(rf_text cell) {
    return rf_is_missing_word(cell) || cell.bytes[0] == '(' || cell.bytes[0] == '[';
}

/* A row such as ",(lines),-" may follow the header. */
static bool skip_units(rf_file *reader, rf_cell *cells, GError **error) {
    rf_input *input = reader->input;
    rf_place place = rf_input_place(input);
    size_t count;
    if (!rf_take_row(input, reader->separator, true, cells, &count, error))
        return false;
    bool written = false;
    for (size_t c = 0; c < count; c++) {
        rf_text cell = rf_trimmed(rf_cell_text(cells[c], input->text));
        if (!is_unit(cell))
            return rf_input_seek(input, place, error);
        written |= cell.length > 0;
    }
    if (written)
        g_string_append_printf(reader->remarks, "left out: line %zu, which holds no values\n",
                               place.line);
    return true;
}

static bool open_with(rf_file *reader, const char *separators, GError **error) {
    g_autofree rf_cell *cells = g_new(rf_cell, 2 * RF_WIDEST_ROW);
    opening first = {0};
    return choose_separator(reader, separators, &first, cells, error) &&
           add_columns(reader, &first, cells, error) && skip_units(reader, cells, error);
}

static bool open_csv(rf_file *reader, G_GNUC_UNUSED const rf_source_options *options,
                     GError **error) {
    return open_with(reader, SEPARATORS, error);
}

static bool open_tsv(rf_file *reader, G_GNUC_UNUSED const rf_source_options *options,
                     GError **error) {
    return open_with(reader, "\t", error);
}

/* Keeps a row that the tokenizer found irregular, unless it is blank or a comment. Its cells may
 * differ in number from the header's by empty ones at the end of either. */
static bool keep_row(rf_file *reader, size_t count, size_t line, GError **error) {
    rf_records *records = &reader->records;
    rf_cell *cells = records->cells + records->rows * records->width;
    row_shape shape = shape_of(cells, count, reader->input->text, false);
    if (!shape.filled || (shape.commented && (count != reader->width || shape.filled == 1)))
        return true;
    size_t named = reader->width;
    while (named && !*reader->columns[named - 1].name)
        named--;
    if (count < named || shape.last_filled > reader->width)
        return rf_input_fail(reader->input, line, error, RF_ERROR_MALFORMED,
                             "the header has %zu columns, but this row has %zu", named,
                             count < named ? count : shape.last_filled);
    for (size_t c = count; c < reader->width; c++)
        cells[c] = (rf_cell){0};
    records->lines[records->rows++] = line;
    return true;
}

static bool take_rows(rf_file *reader, size_t most, GError **error) {
    rf_records *records = &reader->records;
    rf_input *input = reader->input;
    while (true) {
        rf_take_regular_rows(input, (rf_dialect){reader->separator, false}, reader->width, records,
                             most);
        if (records->rows == most)
            return true;
        size_t line = input->line;
        size_t count;
        if (!rf_take_row(input, reader->separator, !records->rows,
                         records->cells + records->rows * records->width, &count, error))
            return false;
        if (!count)
            return true;
        if (!keep_row(reader, count, line, error))
            return false;
    }
}

static bool is_total(rf_text cell) {
    cell = rf_trimmed(cell);
    cell.length -= cell.length && cell.bytes[cell.length - 1] == ':';
    for (size_t i = 0; i < G_N_ELEMENTS(TOTALS); i++)
        if (rf_same_word(cell, TOTALS[i]))
            return g_ascii_isupper(cell.bytes[0]);
    return false;
}

bool rf_csv_read_rows(rf_file *reader, size_t most, GError **error) {
    rf_records *records = &reader->records;
    const rf_input *input = reader->input;
    if (!take_rows(reader, most, error))
        return false;
    bool is_last = input->ended && !reader->exact && records->rows &&
                   input->at + strspn(input->text + input->at, " \t\r\n,;|") >= input->end;
    if (is_last &&
        is_total(rf_cell_text(rf_records_cell(records, records->rows - 1, 0), input->text))) {
        records->rows--;
        if (!strstr(reader->remarks->str, TOTAL_REMARK))
            g_string_append(reader->remarks, TOTAL_REMARK);
    }
    return true;
}

static bool recognises_anything(G_GNUC_UNUSED rf_text head) {
    return true;
}

const rf_format rf_csv_format = {"csv", false, recognises_anything, open_csv, rf_csv_read_rows};
const rf_format rf_tsv_format = {"tsv", false, recognises_anything, open_tsv, rf_csv_read_rows};
