/* Draws lines, bands and points on two axes, as SVG that stands alone or inside a page. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* A point with a NAN is left out. */
typedef struct {
    const char *name; /* in the legend */
    size_t count;
    const double *x, *y;
    const double *low, *high; /* a band around a line; or NULL */
    const char *const *tips;  /* shown when the pointer rests on a point; or NULL */
    bool scattered;           /* points, not a line */
    const size_t *shapes;     /* of each point, as a place in the plot's `shape_names`; or NULL */
} rf_plot_series;

/* A dashed line across the plot at `y`, and one up it at `x`. Either may be NAN. */
typedef struct {
    const char *name;
    double x, y;
} rf_plot_baseline;

/* Borrows all that it points to. The axes cover the series and the baselines. */
typedef struct {
    const char *title, *x_label, *y_label;
    const rf_plot_series *series;
    size_t series_count;
    const rf_plot_baseline *baselines;
    size_t baseline_count;
    bool graded;                    /* the series have an order, which their colours show */
    const char *const *shape_names; /* what the shapes of points mean; ends with NULL; or NULL */
} rf_plot;

/* Appends one <svg> element. */
void rf_svg_plot(const rf_plot *plot, GString *out);

/* Appends text, with all that means something in SVG or HTML escaped. */
void rf_markup_add_text(GString *out, const char *text);
