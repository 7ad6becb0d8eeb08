#include "clients/workbench/table.h"

#include "clients/cli/lists.h"
#include "clients/cli/output.h"
#include "clients/workbench/project_rows.h"
#include "engine/workbench/costs.h"
#include "proto/limits.h"

static bool name_alternatives(rf_study_table *self, char **names, GError **error) {
    for (char **name = names; *name; name++)
        rf_names_intern(self->alternatives, rf_text_of(*name));
    size_t count = rf_names_count(self->alternatives);
    if (count < 2 || count > RF_MAX_CLASSES || count != g_strv_length(names))
        return rf_fail(error, RF_ERROR_USAGE,
                       "--cost takes from 2 to %d different columns, one for each alternative",
                       RF_MAX_CLASSES);
    return true;
}

static void take_rows(rf_study_table *self, const rf_source_rows *read, bool keeps_unlabelled) {
    size_t count = read->block.rows;
    g_autofree uint32_t *picks = g_new(uint32_t, count);
    size_t kept = 0;
    for (size_t r = 0; r < count; r++) {
        picks[kept] = r;
        kept += keeps_unlabelled || (read->classes && read->classes[r] != RF_NO_CLASS);
        if (read->batch.ids)
            g_ptr_array_add(self->ids,
                            g_strndup(read->batch.ids[r].bytes, read->batch.ids[r].length));
    }
    const uint32_t *listed = kept == count ? NULL : picks;
    rf_frame_append(self->rows,
                    &(rf_examples){read->block, read->classes, .weights = read->weights}, listed,
                    kept);
    rf_frame_append(self->aside, &(rf_examples){.block = read->aside}, listed, kept);
}

static bool read_file(rf_study_table *self, const rf_call *call, char **costs,
                      const rf_table_request *request, GError **error) {
    rf_source_options options = call->source;
    options.needs_ids = request->keeps_ids;
    if (costs) {
        options.aside = costs;
        options.unlabelled = true;
        options.target = NULL;
    }
    self->source = rf_call_source(call->arguments[0], &options, error);
    if (!self->source)
        return false;
    const rf_schema *schema = rf_source_schema(self->source);
    if (!schema->goal && !costs && !request->keeps_unlabelled)
        return rf_fail(
            error, RF_ERROR_INVALID,
            "the table has no goal, so there is nothing to predict; name it with --goal");
    self->rows = rf_frame_new(schema->column_count);
    size_t total = 0;
    for (rf_source_rows read;; total += read.block.rows) {
        if (!rf_source_read(self->source, &read, error))
            return false;
        if (!read.block.rows)
            break;
        take_rows(self, &read, costs || request->keeps_unlabelled);
    }
    if (total > self->rows->rows)
        rf_tell("Rows with no label, which were left out: %zu\n", total - self->rows->rows);
    self->schema = rf_schema_view_new(schema, NULL, schema->column_count);
    return true;
}

static void keep_rows(rf_frame **frame, const uint32_t *picks, size_t count) {
    g_autoptr(rf_frame) old = *frame;
    rf_examples examples = rf_frame_examples(old);
    *frame = rf_frame_new(old->columns);
    rf_frame_append(*frame, &examples, picks, count);
}

static void drop_rows_without_costs(rf_study_table *self) {
    size_t rows = self->rows->rows;
    g_autofree uint32_t *picks = g_new(uint32_t, rows + 1);
    size_t kept = 0;
    for (size_t r = 0; r < rows; r++) {
        bool complete = true;
        for (size_t k = 0; k < self->aside->columns; k++)
            complete &= !isnan(rf_frame_column(self->aside, k)[r]);
        if (!complete)
            continue;
        if (self->ids->len) {
            char *id = self->ids->pdata[r];
            self->ids->pdata[r] = self->ids->pdata[kept];
            self->ids->pdata[kept] = id;
        }
        picks[kept++] = r;
    }
    if (kept == rows)
        return;
    rf_tell("Rows with a missing cost, which were left out: %zu\n", rows - kept);
    keep_rows(&self->rows, picks, kept);
    keep_rows(&self->aside, picks, kept);
}

static bool names_the_cheapest(const rf_study_table *self, size_t column) {
    const rf_names *values = self->schema->columns[column].values;
    const double *cells = rf_frame_column(self->rows, column);
    size_t named = 0;
    for (size_t r = 0; values && r < self->rows->rows; r++) {
        if (isnan(cells[r]) || self->rows->weights[r] == 0)
            continue;
        uint32_t choice =
            rf_names_find(self->alternatives, rf_names_text(values, (uint32_t)cells[r]));
        if (choice == RF_NONE || rf_frame_column(self->aside, choice)[r] >
                                     rf_frame_column(self->aside, self->rows->classes[r])[r])
            return false;
        named++;
    }
    return named > 0;
}

/* A table of runs often says which won, and that would fake a perfect model. */
static void drop_copies_of_the_goal(rf_study_table *self) {
    g_autoptr(rf_schema_view) old = self->schema;
    rf_frame *rows = self->rows;
    g_autofree uint32_t *measures = g_new(uint32_t, old->column_count + 1);
    size_t count = 0;
    for (size_t c = 0; c < old->column_count; c++) {
        if (names_the_cheapest(self, c)) {
            rf_tell("left out: %s, which names the cheapest\n", old->columns[c].name);
            continue;
        }
        memmove(rf_frame_column(rows, count), rf_frame_column(rows, c),
                rows->rows * sizeof(double));
        measures[count++] = c;
    }
    rows->columns = count;
    self->schema = rf_schema_view_new(old, measures, count);
}

/* Unless one is named, the target is the alternative that is least often the cheapest. */
static void label_by_cost(rf_study_table *self) {
    drop_rows_without_costs(self);
    rf_costs_label(self->aside, self->rows->classes, self->rows->weights);
    drop_copies_of_the_goal(self);
    rf_schema *schema = self->schema;
    schema->goal = "cheapest";
    schema->classes = self->alternatives;
    schema->class_count = self->aside->columns;
    size_t counts[RF_MAX_CLASSES] = {0};
    for (size_t r = 0; r < self->rows->rows; r++)
        counts[self->rows->classes[r]]++;
    schema->target = 0;
    for (size_t k = 1; k < schema->class_count; k++)
        if (counts[k] && (!counts[schema->target] || counts[k] <= counts[schema->target]))
            schema->target = k;
}

static bool aim(rf_schema *schema, const char *target, GError **error) {
    uint32_t class = rf_names_find(schema->classes, rf_text_of(target));
    if (class == RF_NONE) {
        g_autofree char *classes = rf_names_join(schema->classes);
        return rf_fail(error, RF_ERROR_UNKNOWN, "there is no class \"%s\"; the classes are %s",
                       target, classes);
    }
    schema->target = class;
    return true;
}

static bool check_weights(const rf_frame *rows, GError **error) {
    double total = 0;
    for (size_t r = 0; r < rows->rows; r++)
        total += rows->weights[r];
    return isfinite(total) || rf_fail(error, RF_ERROR_LIMIT, "the weights are too large to add up");
}

static bool fill(rf_study_table *self, const rf_call *call, const rf_table_request *request,
                 GError **error) {
    g_auto(GStrv) costs = request->costs ? rf_split_list(request->costs) : NULL;
    if (costs && call->source.weight)
        return rf_fail(error, RF_ERROR_USAGE, "--cost sets the weights, so it takes no --weight");
    if (costs && !name_alternatives(self, costs, error))
        return false;
    self->aside = rf_frame_new(rf_names_count(self->alternatives));
    bool from_file = call->argument_count > 0;
    if (from_file ? !read_file(self, call, costs, request, error)
                  : !rf_read_project_rows(self, call, request->keeps_ids, error))
        return false;
    if (costs)
        label_by_cost(self);
    const char *target = call->source.target;
    if (target && (costs || !from_file) && !aim(self->schema, target, error))
        return false;
    return check_weights(self->rows, error);
}

rf_study_table *rf_study_table_new(const rf_call *call, const rf_table_request *request,
                                   GError **error) {
    g_autoptr(rf_study_table) self = g_new0(rf_study_table, 1);
    self->ids = g_ptr_array_new_with_free_func(g_free);
    self->alternatives = rf_names_new();
    return fill(self, call, request, error) ? g_steal_pointer(&self) : NULL;
}

void rf_study_table_free(rf_study_table *self) {
    if (!self)
        return;
    rf_schema_view_free(self->schema);
    rf_frame_free(self->rows);
    rf_frame_free(self->aside);
    g_ptr_array_unref(self->ids);
    rf_source_free(self->source);
    rf_schema_free(self->project);
    rf_names_free(self->alternatives);
    g_free(self);
}
