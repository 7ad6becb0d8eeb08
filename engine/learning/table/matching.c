#include "engine/learning/table/matching.h"

struct rf_matching {
    const rf_schema *from, *to;
    uint32_t *columns;
    GArray **values; /* for each discrete column, the cell for each value of `from` seen so far */
    rf_frame *rows;
    bool changes; /* whether any cell moves or is translated */
};

static uint32_t find_column(const rf_schema *from, const rf_schema *to, const rf_column *wanted) {
    uint32_t found = rf_names_find(from->column_names, rf_text_of(wanted->name));
    for (size_t c = 0; found == RF_NONE && c < from->column_count; c++)
        if (g_ascii_strcasecmp(from->columns[c].name, wanted->name) == 0 &&
            rf_names_find(to->column_names, rf_text_of(from->columns[c].name)) == RF_NONE)
            found = c;
    return found != RF_NONE && from->columns[found].type == wanted->type ? found : RF_NONE;
}

rf_matching *rf_matching_new(const rf_schema *from, const rf_schema *to) {
    size_t count = to->column_count;
    rf_matching *self = g_new(rf_matching, 1);
    *self = (rf_matching){
        from, to, g_new(uint32_t, count), g_new0(GArray *, count), rf_frame_new(count), false};
    for (size_t c = 0; c < count; c++) {
        self->columns[c] = find_column(from, to, &to->columns[c]);
        if (to->columns[c].type == RF_DISCRETE)
            self->values[c] = g_array_new(false, false, sizeof(double));
        self->changes |= self->columns[c] != c || self->values[c];
    }
    return self;
}

void rf_matching_free(rf_matching *self) {
    if (!self)
        return;
    for (size_t c = 0; c < self->rows->columns; c++)
        g_clear_pointer(&self->values[c], g_array_unref);
    g_free(self->values);
    g_free(self->columns);
    rf_frame_free(self->rows);
    g_free(self);
}

uint32_t rf_matching_column(const rf_matching *self, size_t column) {
    return self->columns[column];
}

static rf_class class_named_as(const rf_matching *self, rf_class class) {
    uint32_t found = rf_names_find(self->to->classes, rf_names_text(self->from->classes, class));
    return found == RF_NONE ? RF_NO_CLASS : found;
}

rf_class rf_matching_class(const rf_matching *self, rf_class class) {
    if (self->from->class_count != 2 || self->to->class_count != 2 ||
        class_named_as(self, 0) != RF_NO_CLASS || class_named_as(self, 1) != RF_NO_CLASS)
        return class_named_as(self, class);
    return class == self->from->target ? self->to->target : 1 - self->to->target;
}

static void translate_values(rf_matching *self, size_t column, double *cells, size_t rows) {
    const rf_names *own = self->from->columns[self->columns[column]].values;
    GArray *known = self->values[column];
    while (known->len < rf_names_count(own)) {
        uint32_t found =
            rf_names_find(self->to->columns[column].values, rf_names_text(own, known->len));
        double cell = found == RF_NONE ? NAN : (double)found;
        g_array_append_val(known, cell);
    }
    for (size_t r = 0; r < rows; r++)
        cells[r] = cells[r] < known->len ? g_array_index(known, double, (size_t)cells[r]) : NAN;
}

rf_block rf_matching_apply(rf_matching *self, const rf_block *block) {
    if (!self->changes)
        return *block;
    rf_frame_resize(self->rows, 0);
    rf_frame_resize(self->rows, block->rows);
    for (size_t c = 0; c < self->rows->columns && block->rows; c++) {
        double *cells = rf_frame_column(self->rows, c);
        if (self->columns[c] == RF_NONE) {
            for (size_t r = 0; r < block->rows; r++)
                cells[r] = NAN;
            continue;
        }
        memcpy(cells, rf_block_column(block, self->columns[c]), block->rows * sizeof *cells);
        if (self->values[c])
            translate_values(self, c, cells, block->rows);
    }
    return rf_frame_block(self->rows);
}
