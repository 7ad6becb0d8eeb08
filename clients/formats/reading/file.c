#include "clients/formats/reading/file.h"

#include "clients/formats/text/vocabulary.h"

void rf_file_free(rf_file *self) {
    if (!self)
        return;
    for (size_t c = 0; c < self->width; c++) {
        g_free(self->columns[c].name);
        g_free(self->columns[c].folded);
        g_free(self->columns[c].key);
        g_clear_error(&self->columns[c].doubt);
        rf_names_free(self->columns[c].declared);
    }
    g_free(self->columns);
    g_free(self->records.cells);
    g_string_free(self->remarks, true);
    rf_input_free(self->input);
    g_free(self);
}

static bool check_column(const rf_file *self, rf_text name, GError **error) {
    if (self->width == RF_WIDEST_ROW)
        return rf_fail(error, RF_ERROR_LIMIT, "more than the limit of %d columns", RF_MAX_COLUMNS);
    if (name.length > RF_MAX_NAME_BYTES)
        return rf_fail(error, RF_ERROR_LIMIT,
                       "the name of column %zu is longer than the limit of %d bytes",
                       self->width + 1, RF_MAX_NAME_BYTES);
    return g_utf8_validate_len(name.bytes, name.length, NULL) ||
           rf_fail(error, RF_ERROR_MALFORMED, "the name of column %zu is not UTF-8 text",
                   self->width + 1);
}

rf_file_column *rf_file_add_column(rf_file *self, rf_text name, size_t line, GError **error) {
    if (!check_column(self, name, error)) {
        rf_input_blame(self->input, line, error);
        return NULL;
    }
    self->columns = g_renew(rf_file_column, self->columns, self->width + 1);
    rf_file_column *column = &self->columns[self->width++];
    *column = (rf_file_column){.name = g_strndup(name.bytes, name.length), .mark = '.'};
    column->folded = g_utf8_casefold(column->name, -1);
    column->key = rf_key_of(column->name);
    return column;
}

bool rf_file_read(rf_file *self, size_t most, GError **error) {
    rf_records *records = &self->records;
    records->rows = 0;
    if (!self->format->read(self, MIN(most, (size_t)RF_RECORD_ROWS), error))
        return false;
    self->rows_read += records->rows;
    records->text = self->input->text;
    memset(records->cells + records->rows * self->width, 0,
           RF_SPARE_ROWS * self->width * sizeof(rf_cell));
    return true;
}

bool rf_file_next(rf_file *self, GError **error) {
    self->failed = !rf_file_read(self, RF_RECORD_ROWS, error);
    return !self->failed && self->records.rows;
}

bool rf_file_rewind(rf_file *self, GError **error) {
    self->rows_read = 0;
    self->failed = false;
    return rf_input_seek(self->input, self->first_row, error);
}

void rf_file_append_name(GString *out, const rf_file *self, const rf_file_column *column) {
    size_t namesakes = 0;
    for (size_t c = 0; c < self->width; c++)
        namesakes += g_str_equal(self->columns[c].name, column->name);
    g_string_append(out, column->name);
    if (!*column->name || namesakes > 1)
        g_string_append_printf(out, *column->name ? " (column %td)" : "column %td",
                               column - self->columns + 1);
}

rf_file_column *rf_file_find(const rf_file *self, rf_use use) {
    for (size_t c = 0; c < self->width; c++)
        if (self->columns[c].use == use)
            return &self->columns[c];
    return NULL;
}

rf_file_column *rf_file_find_detail(const rf_file *self, rf_detail detail) {
    for (size_t c = 0; c < self->width; c++)
        if (self->columns[c].use == RF_USE_DETAIL && self->columns[c].detail == detail)
            return &self->columns[c];
    return NULL;
}
