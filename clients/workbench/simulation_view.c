#include "clients/workbench/simulation_view.h"

#include "clients/cli/output.h"
#include "clients/formats/writing/csv_writer.h"
#include "clients/views/grid.h"
#include "clients/views/svg_plot.h"
#include "clients/views/text_plot.h"
#include "engine/workbench/simulation/simulation.h"

enum { MOST_TABLE_POINTS = 5 };

static const char *const BOUNDS[] = {"mean", "low", "high"};

static const struct {
    const char *key, *title;
} BASELINES[] = {
    {"random", "no model, any order"},
    {"largest", "size alone, largest first"},
    {"smallest", "size alone, smallest first"},
};

static double figure(const json_t *map, const char *measure, const char *bound) {
    return rf_optional_number(rf_optional_field(map, measure), bound);
}

static double mean(const json_t *map, const char *measure) {
    return figure(map, measure, "mean");
}

static const json_t *baseline(const json_t *simulation, const char *key) {
    return rf_field_at(rf_field_at(simulation, "baselines"), key);
}

static char *name_of(const json_t *curve) {
    return g_strdup_printf("%s, %s", rf_string_at(curve, "learner"),
                           rf_string_at(curve, "strategy"));
}

static void add_name(rf_grid *grid, const json_t *curve) {
    g_autofree char *name = name_of(curve);
    rf_grid_add(grid, "%s", name);
}

static void add_estimate(rf_grid *grid, const json_t *map, const char *measure) {
    double margin = figure(map, measure, "high") - mean(map, measure);
    if (isnan(margin))
        rf_grid_add_number(grid, "%.3f", mean(map, measure));
    else
        rf_grid_add(grid, "%.3f ±%.3f", mean(map, measure), margin);
}

static const json_t *point_at(const json_t *curve, size_t index) {
    return json_array_get(rf_field_at(curve, "points"), index);
}

/* The points to tabulate: the last, and before it each that has at most half the labels of the
 * next. Returns where they start in `chosen`. */
static size_t choose_points(const json_t *curve, size_t chosen[MOST_TABLE_POINTS]) {
    size_t first = MOST_TABLE_POINTS, index = json_array_size(rf_field_at(curve, "points"));
    for (double most = INFINITY; index-- && first;) {
        double labels = rf_number_at(point_at(curve, index), "labels");
        if (labels <= most) {
            chosen[--first] = index;
            most = labels == 50 ? 20 : labels / 2;
        }
    }
    return first;
}

static void print_curves(const json_t *simulation) {
    const json_t *curves = rf_field_at(simulation, "curves"), *curve;
    size_t chosen[MOST_TABLE_POINTS], first = choose_points(json_array_get(curves, 0), chosen),
                                      index;
    g_autoptr(GString) headings = g_string_new("AUC after so many labels");
    for (size_t i = first; i < MOST_TABLE_POINTS; i++)
        g_string_append_printf(
            headings, "|>%lld",
            rf_integer_at(point_at(json_array_get(curves, 0), chosen[i]), "labels"));
    g_autoptr(rf_grid) grid = rf_grid_new(headings->str);
    json_array_foreach (curves, index, curve) {
        add_name(grid, curve);
        for (size_t i = first; i < MOST_TABLE_POINTS; i++)
            add_estimate(grid, point_at(curve, chosen[i]), "auc");
    }
    rf_grid_add(grid, "size alone");
    for (size_t i = first; i < MOST_TABLE_POINTS; i++)
        add_estimate(grid, baseline(simulation, "largest"), "auc");
    rf_grid_print(grid);
}

/* The mean AUC of each curve and of size alone, which share their counts of labels. */
typedef struct {
    size_t line_count, point_count;
    GPtrArray *names;
    double *labels;
    double *heights[G_N_ELEMENTS(BOUNDS)]; /* of line l at point p: [l * point_count + p] */
} chart;

static chart chart_of(const json_t *simulation) {
    const json_t *curves = rf_field_at(simulation, "curves");
    const json_t *first = json_array_get(curves, 0), *size = baseline(simulation, "largest");
    size_t lines = json_array_size(curves) + !isnan(mean(size, "auc"));
    size_t points = json_array_size(rf_field_at(first, "points"));
    chart self = {
        lines, points, g_ptr_array_new_with_free_func(g_free), g_new(double, points), {0}};
    for (size_t p = 0; p < points; p++)
        self.labels[p] = rf_number_at(point_at(first, p), "labels");
    for (size_t b = 0; b < G_N_ELEMENTS(BOUNDS); b++)
        self.heights[b] = g_new(double, lines *points);
    for (size_t l = 0; l < lines; l++) {
        const json_t *curve = json_array_get(curves, l);
        g_ptr_array_add(self.names, curve ? name_of(curve) : g_strdup("size alone"));
        for (size_t b = 0; b < G_N_ELEMENTS(BOUNDS); b++)
            for (size_t p = 0; p < points; p++)
                self.heights[b][l * points + p] =
                    figure(curve ? point_at(curve, p) : size, "auc", BOUNDS[b]);
    }
    return self;
}

static void chart_clear(chart *self) {
    g_ptr_array_unref(self->names);
    g_free(self->labels);
    for (size_t b = 0; b < G_N_ELEMENTS(BOUNDS); b++)
        g_free(self->heights[b]);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(chart, chart_clear)

static void print_plot(const json_t *simulation) {
    g_auto(chart) data = chart_of(simulation);
    g_autofree rf_text_line *lines = g_new(rf_text_line, data.line_count);
    for (size_t l = 0; l < data.line_count; l++)
        lines[l] = (rf_text_line){data.names->pdata[l], data.labels,
                                  data.heights[0] + l * data.point_count, data.point_count};
    rf_print_text_plot("labels", lines, data.line_count);
}

GString *rf_simulation_svg(const json_t *simulation) {
    g_auto(chart) data = chart_of(simulation);
    g_autofree rf_plot_series *series = g_new(rf_plot_series, data.line_count);
    for (size_t l = 0, first = 0; l < data.line_count; l++, first += data.point_count)
        series[l] = (rf_plot_series){.name = data.names->pdata[l],
                                     .count = data.point_count,
                                     .x = data.labels,
                                     .y = data.heights[0] + first,
                                     .low = data.heights[1] + first,
                                     .high = data.heights[2] + first};
    rf_plot plot = {.title = "Learning curves, with 95% intervals",
                    .x_label = "labels",
                    .y_label = "AUC on held-out modules",
                    .series = series,
                    .series_count = data.line_count};
    GString *out = g_string_new(NULL);
    rf_svg_plot(&plot, out);
    return out;
}

static void print_needs(const json_t *simulation) {
    double quality = rf_number_at(simulation, "quality");
    g_autofree char *headings = g_strdup_printf(
        "Labels needed|>to match size|>for AUC %.3f|>g at the end|>in management", quality);
    g_autoptr(rf_grid) grid = rf_grid_new(headings);
    const json_t *curve;
    size_t index;
    json_array_foreach (rf_field_at(simulation, "curves"), index, curve) {
        const json_t *last = point_at(curve, json_array_size(rf_field_at(curve, "points")) - 1);
        add_name(grid, curve);
        rf_grid_add_number(grid, "%.0f", rf_number_at(curve, "labels_to_size"));
        rf_grid_add_number(grid, "%.0f", rf_number_at(curve, "labels_to_quality"));
        add_estimate(grid, last, "g");
        rf_grid_add_number(grid, "%.0f%%", 100 * mean(last, "management"));
    }
    rf_grid_print(grid);
}

static void add_payoffs(rf_grid *grid, const json_t *order, double budget) {
    double found = mean(order, "found"), lines = mean(order, "lines");
    rf_grid_add_number(grid, "%.1f", found);
    rf_grid_add_number(grid, "%.2f", found / budget);
    rf_grid_add_number(grid, "%.2f", lines > 0 ? 1000 * found / lines : NAN);
    rf_grid_add_number(grid, "%.0f%%", 100 * mean(order, "share_in_modules"));
    rf_grid_add_number(grid, "%.0f%%", 100 * mean(order, "share_in_lines"));
}

static void print_payoffs(const json_t *simulation) {
    double budget = rf_number_at(simulation, "budget");
    g_autoptr(rf_grid) grid = rf_grid_new(
        "Order of reading|>found|>per module|>per 1,000 lines|>in 20% of modules|>in 20% of lines");
    const json_t *curve;
    size_t index;
    json_array_foreach (rf_field_at(simulation, "curves"), index, curve) {
        add_name(grid, curve);
        add_payoffs(grid, curve, budget);
    }
    for (size_t b = 0; b < G_N_ELEMENTS(BASELINES); b++) {
        rf_grid_add(grid, "%s", BASELINES[b].title);
        add_payoffs(grid, baseline(simulation, BASELINES[b].key), budget);
    }
    rf_grid_print(grid);
    rf_print(
        "\"Found\" counts the %s modules among the %.0f labelled. The last two columns are the "
        "share\nof the held-out ones that the final model then finds, by risk and by density.\n",
        rf_string_at(simulation, "target"), budget);
}

void rf_print_simulation(const json_t *simulation) {
    rf_print(
        "%lld rows: a pool of %lld to ask about, and %lld held out. Means of %lld splits, with "
        "95%% intervals.\n\n",
        rf_integer_at(simulation, "rows"), rf_integer_at(simulation, "pool"),
        rf_integer_at(simulation, "held_out"), rf_integer_at(simulation, "repeats"));
    void (*const parts[])(const json_t *) = {print_curves, print_plot, print_needs, print_payoffs};
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        if (i)
            rf_print("\n");
        parts[i](simulation);
    }
}

static void add_csv_row(GString *out, const char *learner, const char *strategy, double labels,
                        const json_t *measures) {
    rf_csv_add_text(out, learner);
    rf_csv_add_text(out, strategy);
    rf_csv_add_number(out, labels);
    for (size_t m = 0; m < RF_POINT_MEASURE_COUNT; m++)
        for (size_t b = 0; b < G_N_ELEMENTS(BOUNDS); b++)
            rf_csv_add_number(out, figure(measures, RF_POINT_MEASURE_NAMES[m], BOUNDS[b]));
    rf_csv_end_row(out);
}

GString *rf_simulation_csv(const json_t *simulation) {
    GString *out = g_string_new("learner,strategy,labels,");
    for (size_t m = 0; m < RF_POINT_MEASURE_COUNT; m++)
        for (size_t b = 0; b < G_N_ELEMENTS(BOUNDS); b++) {
            g_autofree char *name =
                g_strjoin("_", RF_POINT_MEASURE_NAMES[m], b ? BOUNDS[b] : NULL, NULL);
            rf_csv_add_text(out, name);
        }
    rf_csv_end_row(out);
    const json_t *curve, *point;
    size_t index, p;
    json_array_foreach (rf_field_at(simulation, "curves"), index, curve)
        json_array_foreach (rf_field_at(curve, "points"), p, point)
            add_csv_row(out, rf_string_at(curve, "learner"), rf_string_at(curve, "strategy"),
                        rf_number_at(point, "labels"), point);
    for (size_t b = 0; b < G_N_ELEMENTS(BASELINES); b++)
        add_csv_row(out, "none", BASELINES[b].key, rf_number_at(simulation, "budget"),
                    baseline(simulation, BASELINES[b].key));
    return out;
}
