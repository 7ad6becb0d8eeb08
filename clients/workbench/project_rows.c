#include "clients/workbench/project_rows.h"

#include "clients/cli/lists.h"
#include "clients/connection/pages.h"
#include "clients/connection/project_schema.h"

static bool find_column(const rf_schema *schema, const char *name, bool numeric, uint32_t *column,
                        GError **error) {
    *column = rf_names_find(schema->column_names, rf_text_of(name));
    if (*column == RF_NONE) {
        g_autofree char *names = rf_names_join(schema->column_names);
        return rf_fail(error, RF_ERROR_UNKNOWN, "the project has no column \"%s\"; it has %s", name,
                       names);
    }
    return !numeric || schema->columns[*column].type == RF_NUMERIC ||
           rf_fail(error, RF_ERROR_INVALID, "the column \"%s\" is not numeric", name);
}

static bool choose_measures(rf_study_table *table, const rf_source_options *options,
                            GError **error) {
    rf_schema *schema = table->project;
    g_autofree bool *left_out = g_new0(bool, schema->column_count + 1);
    g_autofree char *joined = options->ignore ? g_strjoinv(",", options->ignore) : g_strdup("");
    g_auto(GStrv) ignored = rf_split_list(joined);
    uint32_t column;
    for (char **name = ignored; *name; name++) {
        if (!find_column(schema, *name, false, &column, error))
            return false;
        left_out[column] = true;
    }
    for (size_t k = 0; k <= table->aside->columns; k++) {
        const char *name =
            k < table->aside->columns ? rf_names_get(table->alternatives, k) : options->weight;
        if (name && !find_column(schema, name, true, &column, error))
            return false;
        if (name)
            left_out[column] = true;
    }
    if (options->size && !find_column(schema, options->size, true, &schema->size_column, error))
        return false;
    g_autofree uint32_t *measures = g_new(uint32_t, schema->column_count + 1);
    size_t count = 0;
    for (size_t c = 0; c < schema->column_count; c++)
        if (!left_out[c])
            measures[count++] = c;
    table->schema = rf_schema_view_new(schema, measures, count);
    table->rows = rf_frame_new(count);
    return true;
}

/* `words` is NULL for a numeric column. */
static void read_cells(const json_t *values, rf_names *words, size_t count, double *cells) {
    for (size_t r = 0; r < count; r++) {
        const json_t *value = json_array_get(values, r);
        if (words && json_is_string(value))
            cells[r] = rf_names_intern(words, rf_text_of(json_string_value(value)));
        else
            cells[r] = !words && json_is_number(value) ? json_number_value(value) : NAN;
    }
}

typedef struct {
    rf_study_table *table;
    const char *weight;
    bool keeps_ids;
} page_reading;

static bool take_page(const json_t *page, void *context, GError **error) {
    const page_reading *reading = context;
    rf_study_table *table = reading->table;
    const char *weight = reading->weight;
    const json_t *ids = rf_field_at(page, "ids");
    const json_t *columns = rf_field_at(page, "columns");
    rf_frame *rows = table->rows;
    size_t first = rows->rows;
    size_t count = json_array_size(ids);
    rf_frame_resize(rows, first + count);
    rf_frame_resize(table->aside, first + count);
    for (size_t c = 0; c < rows->columns; c++) {
        const rf_column *column = &table->schema->columns[c];
        read_cells(rf_field_at(columns, column->name), column->values, count,
                   rf_frame_column(rows, c) + first);
    }
    for (size_t k = 0; k < table->aside->columns; k++)
        read_cells(rf_field_at(columns, rf_names_get(table->alternatives, k)), NULL, count,
                   rf_frame_column(table->aside, k) + first);
    read_cells(weight ? rf_field_at(columns, weight) : rf_field_at(page, "weights"), NULL, count,
               rows->weights + first);
    for (size_t r = 0; r < count; r++) {
        const char *id = json_string_value(json_array_get(ids, r));
        const char *label = json_string_value(json_array_get(rf_field_at(page, "labels"), r));
        double *own = &rows->weights[first + r];
        if (!weight && isnan(*own))
            *own = 1;
        if (!(*own >= 0))
            return rf_fail(error, RF_ERROR_INVALID, "the weight of %s is %s", id,
                           isnan(*own) ? "missing" : "negative");
        if (label)
            rows->classes[first + r] = rf_schema_add_class(table->project, rf_text_of(label));
        if (reading->keeps_ids)
            g_ptr_array_add(table->ids, g_strdup(id));
    }
    table->schema->class_count = table->project->class_count;
    return true;
}

bool rf_read_project_rows(rf_study_table *table, const rf_call *call, bool keeps_ids,
                          GError **error) {
    const rf_source_options *options = &call->source;
    if (options->format || options->goal || options->id || options->goal_bins ||
        options->discrete || options->numeric || options->decimal || options->per)
        return rf_fail(error, RF_ERROR_USAGE,
                       "a project's goal and types are settled: of the options for files, it takes "
                       "--target, --weight, --size and --ignore");
    g_autoptr(rf_connection) connection = rf_connection_new(&call->address, error);
    table->project = connection ? rf_project_schema_with_goal(connection, error) : NULL;
    if (!table->project || !choose_measures(table, options, error))
        return false;
    json_t *request =
        json_pack("{ss sb sb}", "op", "rows", "cells", true, "examples", !table->aside->columns);
    return rf_visit_rows(connection, request, take_page,
                         &(page_reading){table, options->weight, keeps_ids}, error);
}
