#include "clients/formats/labels.h"

#include "clients/formats/reading/cells.h"

static bool read_counts(rf_goal *self, rf_class *classes, double *values, GError **error) {
    const rf_file *reader = self->reader;
    uint64_t others = rf_column_try_numbers(reader, self->column, values);
    for (size_t row = 0; row < reader->records.rows; row++) {
        rf_side side = values[row] > 0 ? RF_SIDE_DEFECTIVE : RF_SIDE_CLEAN;
        if (G_UNLIKELY(!(values[row] >= 0))) {
            bool is_word = others >> row & 1;
            side =
                is_word ? rf_side_of(rf_cell_spelling(reader, row, self->column)) : RF_SIDE_NEITHER;
            if (values[row] < 0 || (is_word && side == RF_SIDE_NEITHER))
                return rf_cell_fail(reader, row, self->column,
                                    is_word ? "is not a number"
                                            : "is not a count; say what it means with --goal-bins, "
                                              "as in -1=good,0=good,*=bad",
                                    error);
            values[row] = is_word ? (double)side : NAN;
        }
        classes[row] = self->of_side[side];
    }
    return true;
}

static bool read_bins(rf_goal *self, rf_class *classes, GError **error) {
    const rf_file *reader = self->reader;
    double values[RF_NUMBERS_ROOM];
    double bins[RF_RECORD_ROWS];
    if (!rf_column_numbers(reader, self->column, values, error))
        return false;
    rf_bins_apply(self->bins, values, reader->records.rows, bins);
    for (size_t row = 0; row < reader->records.rows; row++) {
        if (isnan(bins[row]) && !isnan(values[row]))
            return rf_cell_fail(reader, row, self->column, "matches no part of the rule", error);
        classes[row] = isnan(bins[row]) ? RF_NO_CLASS : self->class_of[(size_t)bins[row]];
    }
    return true;
}

static bool look_up(rf_goal *self, size_t row, uint32_t *meaning, GError **error) {
    rf_text name = rf_cell_value(self->reader, row, self->column);
    rf_class class = RF_NO_CLASS;
    if (name.length && !rf_check_declared(self->reader, row, self->column, name, error))
        return false;
    if (name.length && !rf_goal_class_named(self, name, &class, error))
        return rf_cell_blame(self->reader, row, self->column, error);
    *meaning = class;
    return true;
}

bool rf_read_labels(rf_goal *self, rf_memo *memo, rf_class *classes, double *counts,
                    GError **error) {
    const rf_file *reader = self->reader;
    if (self->bins)
        return read_bins(self, classes, error);
    if (self->counts)
        return read_counts(self, classes, counts, error);
    for (size_t row = 0; row < reader->records.rows; row++) {
        uint32_t *meaning =
            rf_memo_meaning(memo, &reader->records, row, self->column - reader->columns);
        if (*meaning == RF_NONE && !look_up(self, row, meaning, error))
            return false;
        classes[row] = *meaning;
    }
    return true;
}
