#include "clients/workbench/binned_table.h"

#include "clients/formats/csv_writer.h"
#include "engine/workbench/study.h"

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

/* `bin_names` is NULL for a column that was not binned. */
static void add_cell(GString *out, const rf_column *column, char **bin_names, double cell) {
    if (isnan(cell) || (!bin_names && !column->values))
        rf_csv_add_number(out, cell);
    else if (bin_names)
        rf_csv_add_exact_text(out, bin_names[(size_t)cell]);
    else
        rf_csv_add_exact_text(out, rf_names_get(column->values, (uint32_t)cell));
}

void rf_write_binned_table(const rf_study_table *table, const rf_binning *binning,
                           const rf_block *binned, const char *weight, GString *out) {
    const rf_schema *schema = table->schema;
    if (!weight && !table->aside->columns && rf_plain_examples(table->rows).weights)
        weight = "weight";
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    for (size_t c = 0; c < schema->column_count; c++)
        g_ptr_array_add(names, binning->bins[c] ? rf_bins_names(binning->bins[c]) : NULL);
    add_headings(table, weight, out);
    for (size_t r = 0; r < binned->rows; r++) {
        rf_csv_add_text(out, table->ids->pdata[r]);
        for (size_t c = 0; c < schema->column_count; c++)
            add_cell(out, &schema->columns[c], names->pdata[c], rf_block_column(binned, c)[r]);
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
