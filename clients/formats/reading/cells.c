#include "clients/formats/reading/cells.h"

#include "clients/formats/reading/digits.h"
#include "clients/formats/text/decimal.h"
#include "clients/formats/text/spelling.h"

static rf_cell cell_at(const rf_file *reader, size_t row, const rf_file_column *column) {
    return rf_records_cell(&reader->records, row, column - reader->columns);
}

static rf_text omitted_value(const rf_file_column *column) {
    if (column->declared && rf_names_count(column->declared))
        return rf_names_text(column->declared, 0);
    return rf_text_of(column->holds == RF_HOLDS_NUMBERS ? "0" : "");
}

static rf_text bare_text(const rf_file *reader, rf_cell cell, const rf_file_column *column) {
    if (cell.size & RF_CELL_OMITTED)
        return omitted_value(column);
    rf_text text = rf_cell_text(cell, reader->records.text);
    return cell.size & RF_CELL_QUOTED && reader->exact ? text : rf_trimmed(text);
}

rf_text rf_cell_spelling(const rf_file *reader, size_t row, const rf_file_column *column) {
    rf_text text = bare_text(reader, cell_at(reader, row, column), column);
    return reader->separator ? rf_unguarded(text) : text;
}

rf_text rf_cell_value(const rf_file *reader, size_t row, const rf_file_column *column) {
    rf_cell cell = cell_at(reader, row, column);
    rf_text text = bare_text(reader, cell, column);
    bool missing = reader->exact && !reader->separator
                       ? !(cell.size & RF_CELL_QUOTED) && (!text.length || rf_same_word(text, "?"))
                       : rf_is_missing_word(text);
    if (missing)
        return (rf_text){NULL, 0};
    return reader->separator ? rf_unguarded(text) : text;
}

static bool read_number(const rf_file *reader, size_t row, const rf_file_column *column,
                        double *value) {
    rf_cell cell = cell_at(reader, row, column);
    rf_text text = rf_cell_text(cell, reader->records.text);
    if (rf_parse_decimal(text.bytes, text.length, column->mark, value) && isfinite(*value))
        return true;
    text = rf_trimmed(rf_cell_spelling(reader, row, column));
    if (text.length && rf_parse_number(text, column->mark, value))
        return true;
    *value = NAN;
    return rf_is_missing_word(text);
}

uint64_t rf_column_try_numbers(const rf_file *reader, const rf_file_column *column,
                               double *values) {
    uint64_t others = 0;
    uint64_t left =
        rf_read_digits(&reader->records, column - reader->columns, column->mark, values);
    for (; left; left &= left - 1) {
        size_t row = __builtin_ctzll(left);
        if (!cell_at(reader, row, column).size)
            values[row] = NAN;
        else if (!read_number(reader, row, column, &values[row]))
            others |= left & -left;
    }
    return others;
}

bool rf_column_numbers(const rf_file *reader, const rf_file_column *column, double *values,
                       GError **error) {
    uint64_t others = rf_column_try_numbers(reader, column, values);
    if (!others)
        return true;
    const char *complaint = column->mark == ',' ? "is not a number with a decimal comma"
                            : column->seen.filled || column->use != RF_USE_NUMERIC
                                ? "is not a number"
                                : "is not a number; if the column holds text, use --discrete";
    return rf_cell_fail(reader, __builtin_ctzll(others), column, complaint, error);
}

bool rf_cell_blame(const rf_file *reader, size_t row, const rf_file_column *column,
                   GError **error) {
    g_prefix_error(error, "%s, line %zu, column \"%s\": ", reader->input->name,
                   reader->records.lines[row], column->name);
    return false;
}

bool rf_cell_fail(const rf_file *reader, size_t row, const rf_file_column *column,
                  const char *complaint, GError **error) {
    g_autofree char *shown = rf_snippet(rf_cell_spelling(reader, row, column));
    g_set_error(error, RF_ERROR, RF_ERROR_INVALID, "\"%s\" %s", shown, complaint);
    return rf_cell_blame(reader, row, column, error);
}

bool rf_check_declared(const rf_file *reader, size_t row, const rf_file_column *column,
                       rf_text value, GError **error) {
    return !column->declared || rf_names_find(column->declared, value) != RF_NONE ||
           rf_cell_fail(reader, row, column, "is not among the attribute's values", error);
}
