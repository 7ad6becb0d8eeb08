#include "clients/formats/guessing/seen_values.h"

#include "clients/formats/reading/cells.h"
#include "clients/formats/text/lexicon.h"

void rf_seen_values_clear(rf_seen_values *self) {
    rf_names_free(self->values);
    *self = (rf_seen_values){0};
}

static uint32_t number_of(rf_seen_values *self, rf_lexicon *lexicon, rf_text value) {
    uint32_t number = rf_lexicon_find(lexicon, value);
    if (number == RF_NONE && rf_names_count(self->values) <= RF_MAX_CLASSES) {
        number = rf_names_append(self->values, value);
        rf_lexicon_add(lexicon, value, number);
    }
    return number;
}

bool rf_count_values(rf_seen_values *self, rf_file *reader, const rf_file_column *column,
                     size_t most, GError **error) {
    g_autoptr(rf_lexicon) lexicon = rf_lexicon_new(reader->exact);
    rf_seen_values_clear(self);
    self->values = rf_names_new();
    for (size_t v = 0; column->declared && v < rf_names_count(column->declared); v++)
        number_of(self, lexicon, rf_names_text(column->declared, v));
    if (!rf_file_rewind(reader, error))
        return false;
    for (; most && !self->whole; most -= reader->records.rows) {
        if (!rf_file_read(reader, most, error))
            return false;
        self->whole = !reader->records.rows || rf_names_count(self->values) > RF_MAX_CLASSES;
        for (size_t row = 0; row < reader->records.rows; row++) {
            rf_text value = rf_cell_value(reader, row, column);
            uint32_t number = value.length ? number_of(self, lexicon, value) : RF_NONE;
            if (number != RF_NONE)
                self->counts[number]++;
        }
    }
    for (size_t v = 0; v < rf_names_count(self->values); v++) {
        rf_side side = rf_side_of(rf_names_text(self->values, v));
        self->sides[side] = true;
        self->rows += self->counts[v];
        self->sided += side != RF_SIDE_NEITHER ? self->counts[v] : 0;
    }
    return true;
}
