#include "clients/formats/discrete.h"

#include "clients/formats/reading/cells.h"
#include "clients/formats/reading/memo.h"
#include "clients/formats/text/spelling.h"

enum { MISSING = RF_MAX_DISTINCT_VALUES };

struct rf_discrete {
    const rf_file *reader;
    const rf_file_column *column;
    rf_names *values;
    rf_names *folded; /* the values in lower case, unless letter case counts */
    rf_memo memo;
};

rf_discrete *rf_discrete_new(const rf_file *reader, const rf_file_column *column,
                             rf_names *values) {
    rf_discrete *self = g_new(rf_discrete, 1);
    *self = (rf_discrete){reader, column, values, .folded = rf_names_new()};
    return self;
}

void rf_discrete_free(rf_discrete *self) {
    if (self)
        rf_names_free(self->folded);
    g_free(self);
}

static bool check_new_value(const rf_discrete *self, rf_text value, GError **error) {
    return rf_check_text(value, RF_MAX_ID_BYTES, error) &&
           (rf_names_count(self->values) < RF_MAX_DISTINCT_VALUES ||
            rf_fail(error, RF_ERROR_LIMIT,
                    "more than the limit of %d distinct values; leave it out with --ignore",
                    RF_MAX_DISTINCT_VALUES));
}

static bool look_up(rf_discrete *self, size_t row, uint32_t *number, GError **error) {
    rf_text value = rf_cell_value(self->reader, row, self->column);
    *number = value.bytes ? rf_names_find(self->values, value) : MISSING;
    if (*number == RF_NONE && !self->reader->exact) {
        g_autoptr(GString) key = g_string_ascii_down(g_string_new_len(value.bytes, value.length));
        *number = rf_names_intern(self->folded, (rf_text){key->str, key->len});
    }
    if (*number < rf_names_count(self->values) || !value.bytes)
        return true;
    if (!rf_check_declared(self->reader, row, self->column, value, error))
        return false;
    if (!check_new_value(self, value, error))
        return rf_cell_blame(self->reader, row, self->column, error);
    *number = rf_names_append(self->values, value);
    return true;
}

bool rf_discrete_read(rf_discrete *self, double *cells, GError **error) {
    const rf_records *records = &self->reader->records;
    size_t column = self->column - self->reader->columns;
    for (size_t row = 0; row < records->rows; row++) {
        uint32_t *number = rf_memo_meaning(&self->memo, records, row, column);
        if (*number == RF_NONE && !look_up(self, row, number, error))
            return false;
        cells[row] = *number == MISSING ? NAN : (double)*number;
    }
    return true;
}
