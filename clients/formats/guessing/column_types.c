#include "clients/formats/guessing/column_types.h"

#include "clients/formats/reading/cells.h"
#include "clients/formats/reading/digits.h"
#include "clients/formats/text/spelling.h"

enum { MOST_ROWS = 4096, LEAST_ROWS = 256, MOST_CELLS = 1 << 18, MOST_TEXT_BYTES = 32 << 20 };

typedef struct {
    size_t numbers, words;
    size_t points, commas; /* numbers that can be read with only that decimal mark */
    GError *ambiguity;     /* about the first number that the two marks read differently */
    rf_names *values;
} tally;

typedef struct {
    rf_file *reader;
    tally *tallies;
    size_t text_bytes;
} sample;

static void count_word(sample *self, rf_file_column *column, tally *counts, rf_text text) {
    counts->words++;
    if (!counts->values)
        counts->values = rf_names_new();
    if (self->text_bytes > MOST_TEXT_BYTES)
        return;
    size_t known = rf_names_count(counts->values);
    if (rf_names_intern(counts->values, text) == known)
        self->text_bytes += text.length;
    column->paths += memchr(text.bytes, '/', text.length) || memchr(text.bytes, '.', text.length) ||
                     memchr(text.bytes, '\\', text.length);
}

static void count_cell(sample *self, size_t row, rf_file_column *column, tally *counts) {
    const rf_file *reader = self->reader;
    rf_text text = rf_cell_value(reader, row, column);
    if (!text.bytes)
        return;
    rf_cell cell = rf_records_cell(&reader->records, row, column - reader->columns);
    bool guarded = reader->separator ? text.bytes[-1] == '\'' : cell.size & RF_CELL_QUOTED;
    bool is_text = column->holds == RF_HOLDS_TEXT || (reader->exact && guarded);
    double by_point = NAN;
    double by_comma = NAN;
    bool point = !is_text && rf_parse_number(rf_trimmed(text), '.', &by_point);
    bool comma = !is_text && rf_parse_number(rf_trimmed(text), ',', &by_comma);
    if (!point && !comma) {
        count_word(self, column, counts, text);
        return;
    }
    counts->numbers++;
    column->positive += by_point > 0 || by_comma > 0;
    counts->points += !comma;
    counts->commas += !point;
    bool expected = by_point < by_comma && reader->separator != ';';
    if (point && comma && islessgreater(by_point, by_comma) && !expected && !counts->ambiguity)
        rf_cell_fail(reader, row, column,
                     "can be read with a decimal point or a decimal comma; choose with "
                     "--decimal point or --decimal comma",
                     &counts->ambiguity);
}

static void count_column(sample *self, size_t index) {
    rf_file_column *column = &self->reader->columns[index];
    tally *counts = &self->tallies[index];
    const rf_records *records = &self->reader->records;
    double values[RF_NUMBERS_ROOM];
    /* Once a point is certain, a number with one tells nothing new. A NUL stands for no mark. */
    char mark = counts->points ? '.' : '\0';
    bool may_be_text = column->holds == RF_HOLDS_TEXT || self->reader->exact;
    uint64_t others = rf_read_digits(records, index, mark, values);
    for (size_t row = 0; row < records->rows; row++) {
        bool quoted = rf_records_cell(records, row, index).size & RF_CELL_QUOTED;
        if (others >> row & 1 || column->holds == RF_HOLDS_TEXT || (may_be_text && quoted)) {
            count_cell(self, row, column, counts);
        } else {
            counts->numbers++;
            column->positive += values[row] > 0;
        }
    }
}

static bool count_rows(sample *self, GError **error) {
    rf_file *reader = self->reader;
    if (!rf_file_rewind(reader, error))
        return false;
    for (size_t left = reader->sample_rows; left; left -= reader->records.rows) {
        if (!rf_file_read(reader, left, error))
            return false;
        if (!reader->records.rows)
            break;
        for (size_t c = 0; c < reader->width; c++)
            count_column(self, c);
    }
    for (size_t c = 0; c < reader->width; c++) {
        rf_file_column *column = &reader->columns[c];
        const tally *counts = &self->tallies[c];
        column->filled = counts->numbers + counts->words;
        column->distinct = counts->values ? rf_names_count(counts->values) : 0;
        /* A few words among numbers are slips, to be reported, and do not make a column text. */
        if (column->holds == RF_HOLDS_UNKNOWN && column->filled)
            column->holds = counts->words > counts->numbers ? RF_HOLDS_TEXT : RF_HOLDS_NUMBERS;
    }
    return true;
}

/* A column's own numbers decide its mark; failing those, the other columns' do. */
static void choose_marks(sample *self, char given) {
    rf_file *reader = self->reader;
    size_t points = 0;
    size_t commas = 0;
    for (size_t c = 0; c < reader->width; c++) {
        bool numeric = reader->columns[c].holds == RF_HOLDS_NUMBERS;
        points += numeric && self->tallies[c].points > self->tallies[c].commas;
        commas += numeric && self->tallies[c].commas > self->tallies[c].points;
    }
    for (size_t c = 0; c < reader->width; c++) {
        rf_file_column *column = &reader->columns[c];
        tally *counts = &self->tallies[c];
        bool own = counts->points || counts->commas;
        bool comma = own ? counts->commas > counts->points : commas && commas >= points;
        column->mark = given ? given : comma ? ',' : '.';
        if (!given && !own && !points && !commas)
            column->doubt = g_steal_pointer(&counts->ambiguity);
    }
    if (commas && !given)
        g_string_append(reader->remarks, "numbers: read with decimal commas\n");
}

bool rf_find_column_types(rf_file *reader, const char *decimal, GError **error) {
    if (decimal && !g_str_equal(decimal, "point") && !g_str_equal(decimal, "comma"))
        return rf_fail(error, RF_ERROR_USAGE, "--decimal takes point or comma, not \"%s\"",
                       decimal);
    reader->sample_rows = CLAMP(MOST_CELLS / reader->width, LEAST_ROWS, MOST_ROWS);
    g_autofree tally *tallies = g_new0(tally, reader->width);
    sample self = {reader, tallies, 0};
    bool counted = count_rows(&self, error);
    if (counted)
        choose_marks(&self, !decimal ? '\0' : g_str_equal(decimal, "comma") ? ',' : '.');
    for (size_t c = 0; c < reader->width; c++) {
        g_clear_error(&tallies[c].ambiguity);
        rf_names_free(tallies[c].values);
    }
    return counted;
}
