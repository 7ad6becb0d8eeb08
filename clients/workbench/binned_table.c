#include "clients/workbench/binned_table.h"

#include "clients/formats/writing/csv_writer.h"
#include "engine/learning/folds/study.h"

static void add_headings(const rf_study_table *table, const char *weight, GString *out) {
    rf_csv_add_text(out, "id");
    for (size_t c = 0; c < table->schema->column_count; c++)
        rf_csv_add_text(out, table->schema->columns[c].name);
    for (size_t k = 0; k < table->aside->columns; k++)
        rf_csv_add_text(out, rf_names_get(table->alternatives, k));
    if (weight)
        rf_csv_add_text(out, weight);
    if (table->schema->goal)
        rf_csv_add_text(out, table->schema->goal);
    rf_csv_end_row(out);
}

static void free_cell(void *cell) {
    g_string_free(cell, true);
}

/* The cell for each bin or discrete value of a column, so that it is escaped once. */
static GPtrArray *cells_of(const rf_column *column, const rf_bins *bins) {
    g_auto(GStrv) names = bins ? rf_bins_names(bins) : NULL;
    size_t count = bins ? bins->count : column->values ? rf_names_count(column->values) : 0;
    GPtrArray *cells = g_ptr_array_new_full(count, free_cell);
    for (size_t i = 0; i < count; i++) {
        g_ptr_array_add(cells, g_string_new(NULL));
        rf_csv_add_exact_text(cells->pdata[i], bins ? names[i] : rf_names_get(column->values, i));
    }
    return cells;
}

static void add_cell(GString *out, const GPtrArray *cells, double value) {
    if (isnan(value) || !cells->len) {
        rf_csv_add_number(out, value);
        return;
    }
    const GString *cell = cells->pdata[(size_t)value];
    g_string_append_len(out, cell->str, (gssize)cell->len);
}

void rf_write_binned_table(const rf_study_table *table, const rf_binning *binning,
                           const rf_block *binned, const char *weight, GString *out) {
    const rf_schema *schema = table->schema;
    if (!weight && !table->aside->columns && rf_plain_examples(table->rows).weights)
        weight = "weight";
    g_autoptr(GPtrArray) cells = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    for (size_t c = 0; c < schema->column_count; c++)
        g_ptr_array_add(cells, cells_of(&schema->columns[c], binning->bins[c]));
    add_headings(table, weight, out);
    for (size_t r = 0; r < binned->rows; r++) {
        rf_csv_add_text(out, table->ids->pdata[r]);
        for (size_t c = 0; c < schema->column_count; c++)
            add_cell(out, cells->pdata[c], rf_block_column(binned, c)[r]);
        for (size_t k = 0; k < table->aside->columns; k++)
            rf_csv_add_number(out, rf_frame_column(table->aside, k)[r]);
        if (weight)
            rf_csv_add_number(out, table->rows->weights[r]);
        rf_class class = table->rows->classes[r];
        if (schema->goal)
            rf_csv_add_text(out,
                            class == RF_NO_CLASS ? NULL : rf_names_get(schema->classes, class));
        rf_csv_end_row(out);
    }
}
