#include "clients/formats/guessing/profile.h"

#include <stdio.h>

#include "clients/formats/reading/cells.h"
#include "clients/formats/reading/digits.h"
#include "clients/formats/text/spelling.h"
#include "clients/formats/text/vocabulary.h"

enum { MOST_ROWS = 4096, LEAST_ROWS = 256, MOST_CELLS = 1 << 18, MOST_TEXT_BYTES = 32 << 20 };

typedef struct {
    size_t numbers, words;
    size_t points, commas; /* numbers that can be read with only that decimal mark */
    GError *ambiguity;     /* about the first number that the two marks read differently */
    rf_names *distinct_words, *distinct_numbers;
    double last;
} tally;

typedef struct {
    rf_file *reader;
    tally *tallies;
    size_t text_bytes;
} sample;

static void count_word(sample *self, rf_profile *seen, tally *counts, rf_text text) {
    size_t known = rf_names_count(counts->distinct_words);
    counts->words++;
    if (self->text_bytes > MOST_TEXT_BYTES || rf_names_intern(counts->distinct_words, text) < known)
        return;
    self->text_bytes += text.length;
    const char *word = rf_names_get(counts->distinct_words, known);
    int date_length = 0;
    sscanf(word, "%*4[0-9]%*1[-/.]%*2[0-9]%*1[-/.]%*4[0-9]%n", &date_length);
    seen->dates += date_length && strchr(" T", word[date_length]);
    seen->paths += strpbrk(word, "/\\.$") || strstr(word, "::");
    seen->sided += known == seen->sided && rf_side_of(text) != RF_SIDE_NEITHER;
    seen->booleans += rf_same_word(text, "true") || rf_same_word(text, "false");
}

static void count_number(rf_profile *seen, tally *counts, double value) {
    bool first = !counts->numbers++;
    rf_names_intern(counts->distinct_numbers, (rf_text){(const char *)&value, sizeof value});
    seen->fractions += value > floor(value);
    seen->negatives += value < 0;
    seen->rises += first || value > counts->last;
    seen->changes += first || value != counts->last;
    seen->least = first || value < seen->least ? value : seen->least;
    seen->most = first || value > seen->most ? value : seen->most;
    counts->last = value;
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
        count_word(self, &column->seen, counts, text);
        return;
    }
    count_number(&column->seen, counts, fmax(by_point, by_comma));
    counts->points += !comma;
    counts->commas += !point;
    bool expected = by_point < by_comma && reader->separator != ';';
    if (point && comma && islessgreater(by_point, by_comma) && !expected && !counts->ambiguity)
        rf_cell_fail(reader, row, column,
                     "can be read with a decimal point or a decimal comma; choose with "
                     "--decimal point or --decimal comma",
                     &counts->ambiguity);
}

static void count_column(sample *self, rf_file_column *column) {
    size_t index = column - self->reader->columns;
    tally *counts = &self->tallies[index];
    const rf_records *records = &self->reader->records;
    double values[RF_NUMBERS_ROOM];
    /* Once a point is certain, a number with one tells nothing new. A NUL stands for no mark. */
    uint64_t others = rf_read_digits(records, index, counts->points ? '.' : '\0', values);
    for (size_t row = 0; row < records->rows; row++) {
        bool quoted = rf_records_cell(records, row, index).size & RF_CELL_QUOTED;
        if (others >> row & 1 || column->holds == RF_HOLDS_TEXT || (self->reader->exact && quoted))
            count_cell(self, row, column, counts);
        else
            count_number(&column->seen, counts, values[row]);
    }
    column->seen.filled = counts->numbers + counts->words;
    column->seen.distinct =
        rf_names_count(counts->distinct_words) + rf_names_count(counts->distinct_numbers);
}

rf_file_column *rf_last_column(const rf_file *reader) {
    for (size_t c = reader->width; c--;)
        if ((*reader->columns[c].name || reader->columns[c].seen.filled) &&
            !reader->columns[c].optional)
            return &reader->columns[c];
    return NULL;
}

static bool count_rows(sample *self, GError **error) {
    rf_file *reader = self->reader;
    size_t rows = 0;
    do {
        if (!rf_file_read(reader, reader->sample_rows - rows, error))
            return false;
        for (size_t c = 0; c < reader->width; c++)
            count_column(self, &reader->columns[c]);
        rows += reader->records.rows;
    } while (reader->records.rows && rows < reader->sample_rows);
    reader->is_empty = !rows;
    /* A few words among numbers are slips, to be reported, and do not make a column text. */
    for (size_t c = 0; c < reader->width; c++)
        if (reader->columns[c].holds == RF_HOLDS_UNKNOWN && reader->columns[c].seen.filled)
            reader->columns[c].holds = self->tallies[c].words > self->tallies[c].numbers
                                           ? RF_HOLDS_TEXT
                                           : RF_HOLDS_NUMBERS;
    /* A file that is sorted by its last column shows a second class only later. */
    rf_file_column *last = rf_last_column(reader);
    while (last && last->holds == RF_HOLDS_TEXT && !last->declared && last->seen.distinct == 1 &&
           !last->seen.sided && reader->records.rows) {
        if (!rf_file_read(reader, RF_RECORD_ROWS, error))
            return false;
        count_column(self, last);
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

bool rf_profile_columns(rf_file *reader, const char *decimal, GError **error) {
    if (decimal && !g_str_equal(decimal, "point") && !g_str_equal(decimal, "comma"))
        return rf_fail(error, RF_ERROR_USAGE, "--decimal takes point or comma, not \"%s\"",
                       decimal);
    reader->sample_rows = CLAMP(MOST_CELLS / reader->width, LEAST_ROWS, MOST_ROWS);
    g_autofree tally *tallies = g_new0(tally, reader->width);
    sample self = {reader, tallies, 0};
    for (size_t c = 0; c < reader->width; c++)
        tallies[c] = (tally){.distinct_words = rf_names_new(), .distinct_numbers = rf_names_new()};
    bool counted = rf_file_rewind(reader, error) && count_rows(&self, error);
    if (counted)
        choose_marks(&self, !decimal ? '\0' : g_str_equal(decimal, "comma") ? ',' : '.');
    for (size_t c = 0; c < reader->width; c++) {
        g_clear_error(&tallies[c].ambiguity);
        rf_names_free(tallies[c].distinct_words);
        rf_names_free(tallies[c].distinct_numbers);
    }
    return counted;
}
