#include "engine/learning/table/schema_view.h"

rf_schema_view *rf_schema_view_new(const rf_schema *schema, const uint32_t *columns, size_t count) {
    rf_schema_view *self = g_memdup2(schema, sizeof *schema);
    self->columns = g_new(rf_column, count + 1);
    self->column_count = count;
    self->column_names = rf_names_new();
    self->size_column = RF_NONE;
    for (size_t i = 0; i < count; i++) {
        size_t column = columns ? columns[i] : i;
        self->columns[i] = schema->columns[column];
        rf_names_intern(self->column_names, rf_text_of(self->columns[i].name));
        if (column == schema->size_column)
            self->size_column = i;
    }
    return self;
}

void rf_schema_view_free(rf_schema_view *self) {
    if (!self)
        return;
    rf_names_free(self->column_names);
    g_free(self->columns);
    g_free(self);
}
