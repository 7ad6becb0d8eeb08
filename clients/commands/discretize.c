/* `riffle discretize`: the cuts of each numeric measure and of a numeric goal, and the table in
 * bins. */
#include "clients/cli/lists.h"
#include "clients/cli/output.h"
#include "clients/cli/output_file.h"
#include "clients/views/grid.h"
#include "clients/workbench/binned_table.h"
#include "clients/workbench/options.h"
#include "proto/limits.h"

static rf_study_options given;
static char *method = "frequency", *bins_text, *column_list, *output_path;

static const GOptionEntry OPTIONS[] = {
    {"method", 0, 0, G_OPTION_ARG_FILENAME, &method, "How to cut the measures (frequency), or none",
     "METHOD"},
    {"bins", 0, 0, G_OPTION_ARG_FILENAME, &bins_text,
     "The most bins of a measure (the square root of the number of rows)", "N"},
    {"columns", 0, 0, G_OPTION_ARG_FILENAME, &column_list, "Cut only these measures", "A,B"},
    {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output_path, "Write the table as CSV; - for stdout",
     "FILE"},
    RF_ROW_OPTIONS(given),
    {0},
};

/* With the method "none", `discretizer` is left with no kind. */
static bool read_method(const char *spec, rf_discretizer *discretizer, GError **error) {
    if (bins_text && strpbrk(method, ":="))
        return rf_fail(error, RF_ERROR_USAGE, "\"%s\" already says what its bins are", method);
    if (g_str_equal(spec, "none") || rf_discretizer_parse(spec, discretizer, error))
        return true;
    (*error)->code = RF_ERROR_USAGE;
    return false;
}

static bool check_columns(const rf_schema *schema, char **names, GError **error) {
    for (; names && *names; names++) {
        uint32_t column = rf_names_find(schema->column_names, rf_text_of(*names));
        if (g_strcmp0(*names, schema->goal) == 0)
            return rf_fail(error, RF_ERROR_USAGE, "%s is the goal: cut it with --goal-bins",
                           *names);
        if (column == RF_NONE || schema->columns[column].type != RF_NUMERIC)
            return rf_fail(error, RF_ERROR_UNKNOWN, "there is no numeric measure \"%s\"", *names);
    }
    return true;
}

static bool fit(rf_binning *binning, const rf_discretizer *discretizer, const rf_study *study,
                GError **error) {
    g_auto(GStrv) names = column_list ? rf_split_list(column_list) : NULL;
    if (!check_columns(study->schema, names, error))
        return false;
    bool supervised = discretizer->kind->supervised;
    g_autofree uint32_t *picks = g_new(uint32_t, study->rows.block.rows + 1);
    size_t count = 0;
    for (size_t r = 0; r < study->rows.block.rows; r++)
        if (!supervised || study->rows.classes[r] != RF_NO_CLASS)
            picks[count++] = r;
    g_autoptr(rf_frame) frame = rf_frame_new(study->schema->column_count);
    rf_study usable = *study;
    usable.rows = rf_study_training(study, picks, count, frame);
    usable.min_weight = 0;
    if (supervised && !rf_study_check(&usable, error))
        return false;
    if (!frame->rows)
        return rf_fail(error, RF_ERROR_INVALID, "there are no rows to find cuts from");
#pragma omp parallel for schedule(dynamic)
    for (size_t c = 0; c < study->schema->column_count; c++) {
        const rf_column *column = &study->schema->columns[c];
        if (column->type == RF_NUMERIC &&
            (!names || g_strv_contains((const char *const *)names, column->name)))
            rf_binning_fit(binning, c, discretizer, &usable.rows, study->schema->class_count,
                           false);
    }
    return true;
}

/* Adds a column to the report and to the grid. `numbers` holds each row's bin. */
static json_t *add_column(rf_grid *grid, const char *name, const rf_bins *bins,
                          const double *numbers, size_t rows) {
    g_autofree size_t *sizes = g_new0(size_t, bins->count);
    for (size_t r = 0; r < rows; r++)
        if (!isnan(numbers[r]))
            sizes[(size_t)numbers[r]]++;
    g_auto(GStrv) names = rf_bins_names(bins);
    g_autoptr(GString) words = g_string_new(NULL);
    json_t *document =
        json_pack("{sI s[] s[] s[]}", "bins", (json_int_t)bins->count, "cuts", "names", "rows");
    for (size_t b = 0; b < bins->count; b++) {
        json_array_append_new(rf_field_at(document, "names"), json_string(names[b]));
        json_array_append_new(rf_field_at(document, "rows"), json_integer((json_int_t)sizes[b]));
        if (bins->names)
            g_string_append_printf(words, "%s%s (%zu rows)", b ? ", " : "", names[b], sizes[b]);
    }
    for (size_t i = 0; i < bins->cut_count && !bins->names; i++) {
        g_autofree char *cut = rf_bins_cut_text(bins, i);
        json_array_append_new(rf_field_at(document, "cuts"), json_real(bins->cuts[i]));
        g_string_append_printf(words, "%s%s", i ? " " : "", cut);
    }
    rf_grid_add(grid, "%s", name);
    rf_grid_add(grid, "%zu", bins->count);
    rf_grid_add(grid, "%s", words->len ? words->str : "none");
    return document;
}

/* The reader has cut the goal, and its classes are the bins. */
static void add_goal(rf_grid *grid, json_t *report, const rf_study_table *table) {
    const rf_schema *schema = table->schema;
    const rf_frame *rows = table->rows;
    char *names[RF_MAX_CLASSES + 1] = {0};
    for (size_t k = 0; k < schema->class_count; k++)
        names[k] = (char *)rf_names_get(schema->classes, k);
    g_autofree double *numbers = g_new0(double, rows->rows + 1);
    for (size_t r = 0; r < rows->rows; r++)
        numbers[r] = rows->classes[r] == RF_NO_CLASS ? NAN : (double)rows->classes[r];
    g_autofree char *label = g_strconcat(schema->goal, " (goal)", NULL);
    rf_bins bins = {.count = schema->class_count, .names = names};
    json_t *goal = add_column(grid, label, &bins, numbers, rows->rows);
    json_object_del(goal, "cuts");
    json_object_set_new(goal, "name", json_string(schema->goal));
    json_object_set_new(report, "goal", goal);
}

static void print_cuts(const rf_call *call, const char *spec, const rf_study_table *table,
                       const rf_binning *binning, const rf_block *binned) {
    g_autoptr(rf_grid) grid = rf_grid_new("column|>bins|cuts");
    json_t *columns = json_object();
    g_autoptr(json_t) report =
        json_pack("{sb sI ss so}", "ok", true, "rows", (json_int_t)binned->rows, "method", spec,
                  "columns", columns);
    for (size_t c = 0; c < binning->columns; c++) {
        const char *name = table->schema->columns[c].name;
        if (binning->bins[c])
            json_object_set_new(
                columns, name,
                add_column(grid, name, binning->bins[c], rf_block_column(binned, c), binned->rows));
    }
    if (table->schema->goal)
        add_goal(grid, report, table);
    if (call->json) {
        rf_print_json(report);
        return;
    }
    rf_grid_print(grid);
    rf_print("\n%zu rows. A value that equals a cut is in the bin below it.\n", binned->rows);
}

static bool run(const rf_call *call, GError **error) {
    g_autofree char *spec = g_strjoin(":", method, bins_text, NULL);
    rf_discretizer discretizer = {0};
    if (call->json && rf_is_stdout(output_path))
        return rf_fail(error, RF_ERROR_USAGE, "only one of --output and --json can use stdout");
    if (!read_method(spec, &discretizer, error) || !rf_output_file_check(output_path, error))
        return false;
    rf_study study;
    rf_table_request request = {.keeps_unlabelled = true, .keeps_ids = output_path != NULL};
    g_autoptr(rf_study_table) table = rf_study_open(call, &given, request, &study, error);
    if (!table)
        return false;
    g_autoptr(rf_binning) binning = rf_binning_new(study.schema->column_count);
    if (discretizer.kind && !fit(binning, &discretizer, &study, error))
        return false;
    g_autoptr(rf_frame) frame = rf_frame_new(study.schema->column_count);
    rf_block binned = rf_binning_apply(binning, &study.rows.block, frame);
    if (output_path) {
        g_autoptr(GString) csv = g_string_new(NULL);
        rf_write_binned_table(table, binning, &binned, call->source.weight, csv);
        if (!rf_output_file_write(output_path, csv, error))
            return false;
    }
    if (!rf_is_stdout(output_path))
        print_cuts(call, spec, table, binning, &binned);
    return true;
}

const rf_command rf_discretize_command = {
    .name = "discretize",
    .arguments = "[FILE]",
    .summary = "Cut numeric measures, or a numeric goal, into bins",
    .details =
        "The methods, which --discretize and --goal-bins also take:\n"
        "  frequency[:N]      as many rows in each bin; equal values stay together\n"
        "  width[:N]          bins of one width\n"
        "  log-frequency[:N], log-width[:N]   the same after sign(x) * log(1 + |x|)\n"
        "  entropy            splits that part the classes, while they repay their cost (MDL)\n"
        "  entropy-distinct   the same, with a cut priced by the distinct values, as in `rank`\n"
        "  0=good,*=bad       a rule: the first of N, LOW..HIGH, <N, <=N, >N, >=N or * that holds\n"
        "With no FILE, the rows are the project's labelled ones.\n\n"
        "  riffle discretize modules.csv --method entropy --output binned.csv\n"
        "  riffle discretize modules.csv --method none --goal-bins '0=none,1..2=few,*=many'\n",
    .most_arguments = 1,
    .takes = RF_TAKES_FILE | RF_TAKES_PROJECT,
    .options = OPTIONS,
    .run = run,
};
