#include "clients/pipe/sent_table.h"

static bool read_column(rf_column *column, const json_t *values, double *cells, size_t rows,
                        GError **error) {
    for (size_t v = 0; column->values && v < json_array_size(values); v++) {
        const char *value = json_string_value(json_array_get(values, v));
        if (!value || rf_names_intern(column->values, rf_text_of(value)) != v)
            return rf_fail(error, RF_ERROR_INVALID, "%s: its values must be different strings",
                           column->name);
    }
    for (size_t r = 0; r < rows; r++)
        cells[r] = isinf(cells[r]) ? NAN : cells[r];
    for (size_t r = 0; column->values && r < rows; r++)
        if (cells[r] < 0 || cells[r] >= (double)json_array_size(values) ||
            cells[r] > floor(cells[r]))
            return rf_fail(error, RF_ERROR_INVALID, "%s, row %zu: there is no value %g",
                           column->name, r + 1, cells[r]);
    return true;
}

static bool check_labels(const rf_sent_table *self, GError **error) {
    const rf_examples *rows = &self->rows;
    double total = 0;
    for (size_t r = 0; r < rows->block.rows; r++) {
        if (rows->classes && rows->classes[r] >= self->schema->class_count)
            return rf_fail(error, RF_ERROR_INVALID, "row %zu has no class", r + 1);
        total += rows->weights ? rows->weights[r] : 1;
        if (rows->weights && !(rows->weights[r] >= 0 && isfinite(total)))
            return rf_fail(error, RF_ERROR_INVALID, "row %zu cannot have the weight %g", r + 1,
                           rows->weights[r]);
    }
    return true;
}

static bool holds(GBytes *frame, size_t rows, size_t row_bytes) {
    size_t length;
    return g_size_checked_mul(&length, rows, row_bytes) && length == g_bytes_get_size(frame);
}

static const void *data_or_null(GBytes *frame) {
    return g_bytes_get_size(frame) ? g_bytes_get_data(frame, NULL) : NULL;
}

bool rf_sent_table_read(rf_sent_table *self, const json_t *description, GBytes *const frames[3],
                        GError **error) {
    self->schema = rf_schema_new();
    if (!rf_schema_define(self->schema, description, error))
        return false;
    size_t rows = json_integer_value(rf_field_at(description, "rows"));
    size_t columns = self->schema->column_count;
    double *cells = (double *)data_or_null(frames[0]);
    self->rows = (rf_examples){{cells, rows, rows},
                               .classes = data_or_null(frames[1]),
                               .weights = data_or_null(frames[2])};
    if (!columns)
        return rf_fail(error, RF_ERROR_INVALID, "the table has no measures");
    if (!holds(frames[0], rows, columns * sizeof(double)) ||
        (self->rows.classes && !holds(frames[1], rows, sizeof(rf_class))) ||
        (self->rows.weights && !holds(frames[2], rows, sizeof(double))))
        return rf_fail(error, RF_ERROR_INVALID, "the arrays do not have %zu rows", rows);
    const json_t *values = rf_field_at(description, "values");
    for (size_t c = 0; c < columns && rows; c++) {
        rf_column *column = &self->schema->columns[c];
        if (!read_column(column, rf_optional_field(values, column->name), cells + c * rows, rows,
                         error))
            return false;
    }
    return check_labels(self, error);
}

void rf_sent_table_clear(rf_sent_table *self) {
    g_clear_pointer(&self->schema, rf_schema_free);
}
