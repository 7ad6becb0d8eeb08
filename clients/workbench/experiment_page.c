/* An experiment's report as one HTML page. */
#include "clients/views/svg_plot.h"
#include "clients/workbench/experiment_view.h"

static const char HEAD[] =
    "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
    "<style>\n"
    "body { font: 15px/1.5 system-ui, sans-serif; color: #1f2328; background: #fff;\n"
    "       max-width: 1140px; margin: 2rem auto; padding: 0 1rem }\n"
    "h1 { font-size: 1.5rem; margin: 0; overflow-wrap: anywhere }\n"
    "h2 { font-size: 1.1rem; margin: 2rem 0 .25rem }\n"
    "p { margin: .25rem 0 }\n"
    ".note { color: #57606a }\n"
    ".findings { background: #eef6f5; border-left: 4px solid #21918c; padding: .6rem 1rem;\n"
    "            margin: 1.25rem 0; overflow-wrap: anywhere }\n"
    ".findings p:first-child { font-weight: 600 }\n"
    ".plots { display: grid; gap: 1rem; grid-template-columns: repeat(auto-fit, minmax(340px, "
    "1fr)) }\n"
    "svg { width: 100%; height: auto }\n"
    ".table { overflow-x: auto }\n"
    "table { border-collapse: collapse; width: 100%; font-variant-numeric: tabular-nums }\n"
    "th, td { padding: .25rem .7rem; text-align: right; white-space: nowrap;\n"
    "         border-bottom: 1px solid #e6e8eb }\n"
    "th { border-bottom-color: #57606a }\n"
    ".text { text-align: left }\n"
    ".unbeaten { background: #eef6f5 }\n"
    "</style>\n";

static void add_element(GString *out, const char *tag, const char *attributes, const char *text) {
    g_string_append_printf(out, "<%s%s>", tag, attributes);
    rf_markup_add_text(out, text);
    g_string_append_printf(out, "</%s>", tag);
}

static void add_paragraphs(GString *out, const char *class, const char *text) {
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    g_string_append_printf(out, "<div class=\"%s\">", class);
    for (char **line = lines; *line; line++)
        add_element(out, "p", "", *line);
    g_string_append(out, "</div>\n");
}

static double figure_of(const json_t *row, const char *score, const char *figure) {
    return rf_number_at(rf_field_at(row, score), figure);
}

/* The best treatment with all measures. */
static const json_t *baseline_of(const json_t *report) {
    const json_t *treatments = rf_field_at(report, "treatments");
    size_t i = 0;
    while (rf_integer_at(json_array_get(treatments, i), "n") != rf_integer_at(report, "measures"))
        i++;
    return json_array_get(treatments, i);
}

/* One series for each n, over arrays with room for all the treatments. */
typedef struct {
    GArray *series;
    GPtrArray *names, *tips;
    double *x, *y;
    size_t *shapes;
    const char **learners; /* ends with NULL */
} scatter;

static void add_series(scatter *self, const json_t *report, const char *score, long long n) {
    size_t first = self->tips->len;
    size_t i;
    json_t *row;
    json_array_foreach (rf_field_at(report, "treatments"), i, row) {
        if (rf_integer_at(row, "n") != n)
            continue;
        size_t at = self->tips->len;
        self->shapes[at] = 0;
        while (g_strcmp0(self->learners[self->shapes[at]], rf_string_at(row, "learner")) != 0)
            self->shapes[at]++;
        self->x[at] = figure_of(row, score, "variance");
        self->y[at] = figure_of(row, score, "median");
        g_ptr_array_add(self->tips,
                        g_strdup_printf("%s, top %lld by %s: median %.3f, variance %.4f",
                                        rf_string_at(row, "learner"), n,
                                        rf_string_at(row, "ranker"), self->y[at], self->x[at]));
    }
    if (self->tips->len == first)
        return;
    char *name =
        g_strdup_printf(n == rf_integer_at(report, "measures") ? "all %lld" : "n = %lld", n);
    g_ptr_array_add(self->names, name);
    rf_plot_series series = {name,
                             self->tips->len - first,
                             self->x + first,
                             self->y + first,
                             .tips = (const char *const *)self->tips->pdata + first,
                             .scattered = true,
                             .shapes = self->shapes + first};
    g_array_append_val(self->series, series);
}

static void add_plot(GString *out, const json_t *report, const char *score, const char *title) {
    size_t count = json_array_size(rf_field_at(report, "treatments"));
    g_autoptr(GArray) series = g_array_new(false, false, sizeof(rf_plot_series));
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) tips = g_ptr_array_new_full(count, g_free);
    g_autofree double *places = g_new(double, 2 * count);
    g_autofree size_t *shapes = g_new(size_t, count);
    const json_t *by_learner = rf_field_at(report, "fewest_by_learner");
    g_autofree const char **learners = g_new0(const char *, json_array_size(by_learner) + 1);
    for (size_t l = 0; l < json_array_size(by_learner); l++)
        learners[l] = rf_string_at(json_array_get(by_learner, l), "learner");
    scatter points = {series, names, tips, places, places + count, shapes, learners};
    for (long long n = 1; n <= rf_integer_at(report, "measures"); n++)
        add_series(&points, report, score, n);

    const json_t *baseline = baseline_of(report);
    g_autofree char *baseline_name =
        g_strdup_printf("baseline: %s with all measures", rf_string_at(baseline, "learner"));
    rf_plot_baseline baselines[] = {
        {baseline_name, figure_of(baseline, score, "variance"),
         figure_of(baseline, score, "median")},
        {"floor: zeror", NAN, figure_of(rf_field_at(report, "floor"), score, "median")},
    };
    g_autofree char *x_label = g_strdup_printf("variance of %s over the folds", score);
    g_autofree char *y_label = g_strdup_printf("median %s", score);
    rf_svg_plot(&(rf_plot){title, x_label, y_label, (const void *)series->data, series->len,
                           baselines, G_N_ELEMENTS(baselines), .graded = true,
                           .shape_names = learners},
                out);
}

/* With no row, the headings. */
static void add_row(GString *out, const json_t *row) {
    g_string_append(out,
                    rf_optional_number(row, "losses") == 0 ? "<tr class=\"unbeaten\">" : "<tr>");
    for (const rf_experiment_column *column = RF_EXPERIMENT_COLUMNS; column->heading; column++) {
        g_autofree char *cell = row ? rf_experiment_cell(row, column) : g_strdup(column->heading);
        add_element(out, row ? "td" : "th", column->decimals < 0 ? " class=\"text\"" : "", cell);
    }
    g_string_append(out, "</tr>\n");
}

void rf_experiment_page(const json_t *report, const char *table_name, GString *out) {
    g_autofree char *title = g_strconcat("Experiment on ", table_name, NULL);
    g_autofree char *method = rf_experiment_method(report);
    g_autofree char *findings = rf_experiment_findings(report);
    g_string_append(out, HEAD);
    add_element(out, "title", "", title);
    add_element(out, "h1", "", title);
    add_paragraphs(out, "note", method);
    add_paragraphs(out, "findings", findings);

    g_string_append(out, "<div class=\"plots\">\n");
    add_plot(out, report, "pd", "Share found (pd): best at the top left");
    add_plot(out, report, "pf", "False alarms (pf): best at the bottom left");
    g_string_append(out, "</div>\n");
    add_paragraphs(out, "note", "Each point is a treatment; rest the pointer on it for its name.");

    add_element(out, "h2", "", "Treatments");
    add_paragraphs(out, "note", "Ranked by losses, and then by wins. Shaded ones lose to none.");
    g_string_append(out, "<div class=\"table\"><table>\n");
    g_autoptr(json_t) rows = rf_experiment_rows(report);
    add_row(out, NULL);
    for (size_t r = 0; r < json_array_size(rows); r++)
        add_row(out, json_array_get(rows, r));
    g_string_append(out, "</table></div>\n</html>\n");
}
