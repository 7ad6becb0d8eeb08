/* A look at the first rows of a file: which columns hold numbers, and with which decimal mark. */
#include "clients/formats/guessing/steps.h"

#include <fnmatch.h>
#include <stdio.h>
#include <xxhash.h>

#include "clients/formats/reading/cells.h"
#include "clients/formats/reading/digits.h"
#include "clients/formats/text/spelling.h"
#include "clients/formats/text/vocabulary.h"

enum { MOST_ROWS = 4096, LEAST_ROWS = 256, MOST_CELLS = 1 << 18 };
static const char GIT_DATE[] = "[MTWFS][a-z][a-z][ ,]*[0-9]:[0-9][0-9]:[0-9][0-9] *";

typedef struct {
    size_t numbers;
    size_t points, commas; /* numbers that can be read with only that decimal mark */
    rf_names *distinct;    /* numbers, and the hashes of words */
    double last;
} tally;

static void count_word(rf_profile *seen, tally *counts, rf_text text) {
    size_t known = rf_names_count(counts->distinct);
    uint64_t hash = XXH3_64bits(text.bytes, text.length);
    seen->filled++;
    if (rf_names_intern(counts->distinct, (rf_text){(const char *)&hash, sizeof hash}) < known)
        return;
    g_autofree char *word = g_strndup(text.bytes, text.length);
    int date_length = 0;
    sscanf(word, "%*4[0-9]%*1[-/.]%*3[0-9A-Za-z]%*1[-/.]%*4[0-9]%n", &date_length);
    seen->dates += (date_length && strchr(" T", word[date_length])) || !fnmatch(GIT_DATE, word, 0);
    seen->paths += strpbrk(word, "/\\.$") || strstr(word, "::");
    seen->sided += known == seen->sided && rf_side_of(text) != RF_SIDE_NEITHER;
    seen->booleans += rf_same_word(text, "true") || rf_same_word(text, "false");
}

static void count_number(rf_profile *seen, tally *counts, double value) {
    bool first = !counts->numbers++;
    rf_names_intern(counts->distinct, (rf_text){(const char *)&value, sizeof value});
    seen->filled++;
    seen->fractions += value > floor(value);
    seen->negatives += value < 0;
    seen->rises += first || value > counts->last;
    seen->changes += first || value != counts->last;
    seen->least = first || value < seen->least ? value : seen->least;
    seen->most = first || value > seen->most ? value : seen->most;
    counts->last = value;
}

static void count_cell(const rf_file *reader, size_t row, rf_file_column *column, tally *counts) {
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
    if (point || comma)
        count_number(&column->seen, counts, fmax(by_point, by_comma));
    else
        count_word(&column->seen, counts, text);
    counts->points += point && !comma;
    counts->commas += comma && !point;
    bool expected = by_point < by_comma && reader->separator != ';';
    if (point && comma && islessgreater(by_point, by_comma) && !expected && !column->doubt)
        rf_cell_fail(reader, row, column,
                     "can be read with a decimal point or a decimal comma; choose with "
                     "--decimal point or --decimal comma",
                     &column->doubt);
}

static void count_column(rf_file *reader, size_t index, tally *counts) {
    rf_file_column *column = &reader->columns[index];
    double values[RF_NUMBERS_ROOM];
    /* Once a point is certain, a number with one tells nothing new. A NUL stands for no mark. */
    uint64_t others = rf_read_digits(&reader->records, index, counts->points ? '.' : '\0', values);
    for (size_t row = 0; row < reader->records.rows; row++) {
        bool quoted = rf_records_cell(&reader->records, row, index).size & RF_CELL_QUOTED;
        if (others >> row & 1 || column->holds == RF_HOLDS_TEXT || (reader->exact && quoted))
            count_cell(reader, row, column, counts);
        else
            count_number(&column->seen, counts, values[row]);
    }
    column->seen.distinct = rf_names_count(counts->distinct);
}

static bool count_rows(rf_file *reader, tally *tallies, GError **error) {
    while (reader->rows_read < reader->sample_rows && rf_file_next(reader, error))
        for (size_t c = 0; c < reader->width; c++)
            count_column(reader, c, &tallies[c]);
    size_t last = 0;
    for (size_t c = 0; c < reader->width; c++) {
        rf_file_column *it = &reader->columns[c];
        /* A few words among numbers are slips, to be reported, and do not make a column text. */
        if (it->holds == RF_HOLDS_UNKNOWN && it->seen.filled)
            it->holds = tallies[c].numbers * 2 < it->seen.filled ? RF_HOLDS_TEXT : RF_HOLDS_NUMBERS;
        last = (*it->name || it->seen.filled) && !it->optional ? c : last;
    }
    /* A file that is sorted by its last column shows a second class only later. */
    rf_file_column *it = &reader->columns[last];
    it->seen.is_last = true;
    while (it->holds == RF_HOLDS_TEXT && !it->declared && it->seen.distinct == 1 &&
           !it->seen.sided && !reader->failed && rf_file_next(reader, error))
        count_column(reader, last, &tallies[last]);
    return !reader->failed;
}

/* A column's own numbers decide its mark; failing those, the other columns' do. */
static void choose_marks(rf_file *reader, const tally *tallies, const char *given) {
    size_t points = 0;
    size_t commas = 0;
    for (size_t c = 0; c < reader->width; c++) {
        bool numeric = reader->columns[c].holds == RF_HOLDS_NUMBERS;
        points += numeric && tallies[c].points > tallies[c].commas;
        commas += numeric && tallies[c].commas > tallies[c].points;
    }
    for (size_t c = 0; c < reader->width; c++) {
        bool own = tallies[c].points || tallies[c].commas;
        bool comma = own ? tallies[c].commas > tallies[c].points : commas && commas >= points;
        reader->columns[c].mark = (given ? g_str_equal(given, "comma") : comma) ? ',' : '.';
        if (given || own || points || commas)
            g_clear_error(&reader->columns[c].doubt);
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
    g_autoptr(GPtrArray) owner = g_ptr_array_new_with_free_func((GDestroyNotify)rf_names_free);
    for (size_t c = 0; c < reader->width; c++)
        g_ptr_array_add(owner, tallies[c].distinct = rf_names_new());
    if (!rf_file_rewind(reader, error) || !count_rows(reader, tallies, error))
        return false;
    choose_marks(reader, tallies, decimal);
    return true;
}
