#include "clients/workbench/experiment_view.h"

#include "clients/cli/output.h"
#include "clients/formats/writing/csv_writer.h"
#include "clients/views/grid.h"
#include "engine/workbench/trials.h"

const rf_experiment_column RF_EXPERIMENT_COLUMNS[] = {
    {"rank", NULL, "rank", 0},     {"ranker", NULL, "ranker", -1},
    {"n", NULL, "n", 0},           {"learner", NULL, "learner", -1},
    {"pd", "pd", "median", 3},     {"pd var", "pd", "variance", 4},
    {"pf", "pf", "median", 3},     {"pf var", "pf", "variance", 4},
    {"g", "g", "median", 3},       {"auc", "auc", "median", 3},
    {"wins", NULL, "wins", 0},     {"ties", NULL, "ties", 0},
    {"losses", NULL, "losses", 0}, {0},
};

static const char *const FIGURES[] = {"median", "variance", "wins", "ties", "losses"};

json_t *rf_experiment_rows(const json_t *report) {
    json_t *rows = json_copy(rf_field_at(report, "treatments"));
    json_array_append(rows, rf_field_at(report, "floor"));
    return rows;
}

char *rf_experiment_cell(const json_t *row, const rf_experiment_column *column) {
    const json_t *map = column->score ? rf_field_at(row, column->score) : row;
    if (rf_optional_string(map, column->key))
        return g_strdup(rf_string_at(map, column->key));
    double value = rf_optional_number(map, column->key);
    return isnan(value) ? g_strdup("-") : g_strdup_printf("%.*f", column->decimals, value);
}

char *rf_experiment_method(const json_t *report) {
    return g_strdup_printf(
        "%lld rows, %lld measures, %lld folds by %lld repeats. Scores are medians for \"%s\".\n"
        "Wins, ties and losses are on %s, by Mann-Whitney at 95%%. " RF_FLOOR_LEARNER
        " is the floor.",
        rf_integer_at(report, "rows"), rf_integer_at(report, "measures"),
        rf_integer_at(report, "folds"), rf_integer_at(report, "repeats"),
        rf_string_at(report, "target"), rf_string_at(report, "by"));
}

static void add_choice(GString *words, const json_t *report, const json_t *choice) {
    long long n = rf_integer_at(choice, "n");
    if (n == rf_integer_at(report, "measures"))
        g_string_append_printf(words, "all %lld", n);
    else
        g_string_append_printf(words, "%lld by %s", n, rf_string_at(choice, "ranker"));
    g_string_append_printf(words, " for %s", rf_string_at(choice, "learner"));
}

char *rf_experiment_findings(const json_t *report) {
    const json_t *fewest = rf_field_at(report, "fewest");
    GString *words =
        g_string_new(rf_integer_at(fewest, "losses")
                         ? "Every treatment loses to some. Fewest measures that lose least: "
                         : "Fewest measures that lose nothing: ");
    add_choice(words, report, fewest);

    size_t i;
    json_t *entry;
    json_array_foreach (rf_field_at(fewest, "names"), i, entry) {
        g_autofree char *name = rf_harmless(json_string_value(entry));
        g_string_append_printf(words, "%s%s", i ? ", " : ".\nKeep: ", name);
    }
    g_string_append(words, ".\nFewest with which a learner does as well as it does with all:");
    json_array_foreach (rf_field_at(report, "fewest_by_learner"), i, entry) {
        g_string_append(words, i ? "; " : " ");
        add_choice(words, report, entry);
    }
    return g_string_free(g_string_append_c(words, '.'), false);
}

void rf_experiment_print(const json_t *report) {
    g_autoptr(GString) headings = g_string_new(NULL);
    for (const rf_experiment_column *column = RF_EXPERIMENT_COLUMNS; column->heading; column++)
        g_string_append_printf(headings, "|%s%s", column->decimals < 0 ? "" : ">", column->heading);
    g_autoptr(rf_grid) grid = rf_grid_new(headings->str + 1);
    g_autoptr(json_t) rows = rf_experiment_rows(report);
    for (size_t r = 0; r < json_array_size(rows); r++) {
        for (const rf_experiment_column *column = RF_EXPERIMENT_COLUMNS; column->heading;
             column++) {
            g_autofree char *cell = rf_experiment_cell(json_array_get(rows, r), column);
            rf_grid_add(grid, "%s", cell);
        }
    }
    g_autofree char *method = rf_experiment_method(report);
    g_autofree char *findings = rf_experiment_findings(report);
    rf_print_lines(stdout, "", method);
    rf_print("\n");
    rf_grid_print(grid);
    rf_print("\n");
    rf_print_lines(stdout, "", findings);
}

/* With no row, the headings. */
static void add_csv_row(const json_t *row, GString *out) {
    for (const rf_experiment_column *column = RF_EXPERIMENT_COLUMNS; column->heading; column++) {
        if (column->score)
            continue;
        if (!row || column->decimals < 0)
            rf_csv_add_text(out, row ? rf_optional_string(row, column->key) : column->key);
        else
            rf_csv_add_number(out, rf_optional_number(row, column->key));
    }
    for (size_t s = 0; s < RF_SCORE_COUNT; s++) {
        for (size_t f = 0; f < G_N_ELEMENTS(FIGURES); f++) {
            g_autofree char *heading = g_strjoin("_", RF_SCORE_NAMES[s], FIGURES[f], NULL);
            if (row)
                rf_csv_add_number(
                    out, rf_optional_number(rf_optional_field(row, RF_SCORE_NAMES[s]), FIGURES[f]));
            else
                rf_csv_add_text(out, heading);
        }
    }
    rf_csv_end_row(out);
}

void rf_experiment_csv(const json_t *report, GString *out) {
    g_autoptr(json_t) rows = rf_experiment_rows(report);
    add_csv_row(NULL, out);
    for (size_t r = 0; r < json_array_size(rows); r++)
        add_csv_row(json_array_get(rows, r), out);
}
