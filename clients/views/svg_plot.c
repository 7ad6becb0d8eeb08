#include "clients/views/svg_plot.h"

#include "clients/cli/output.h"
#include "clients/views/grid.h"

/* In pixels. The legend wraps below the axes, and the picture grows to hold it. */
enum {
    WIDTH = 560,
    LEFT = 64,
    RIGHT = WIDTH - 24,
    TOP = 44,
    BOTTOM = 344,
    INSET = 10,
    LEGEND_TOP = BOTTOM + 68,
    LEGEND_LINE = 20,
    KEY_WIDTH = 28,
    LETTER_WIDTH = 7,
};

/* Okabe and Ito's colours, which the colour-blind can tell apart, and stops along viridis. */
static const unsigned DISTINCT[] = {0x0072b2, 0xd55e00, 0x009e73, 0xcc79a7,
                                    0xe69f00, 0x56b4e9, 0x000000};
static const unsigned GRADED[] = {0xe8c51c, 0x5ec962, 0x21918c, 0x3b528b, 0x440154};
/* Paths from a point's centre: circle, triangle, square, diamond, inverted triangle and cross. */
static const char *const SHAPES[] = {
    "m-5 0a5 5 0 0 0 10 0a5 5 0 0 0-10 0",
    "m0-6.5l6 10.5h-12",
    "m-4.5-4.5h9v9h-9",
    "m0-6.5l6 6.5-6 6.5-6-6.5",
    "m0 6.5l6-10.5h-12",
    "m-2-6h4v4h4v4h-4v4h-4v-4h-4v-4h4",
};
static const char *const DASHES[] = {"6 4", "2 3", "8 3 2 3"};

typedef struct {
    double low, high, step;
    double start, end; /* the pixels of `low` and `high` */
} axis;

typedef struct {
    const rf_plot *plot;
    GString *out;
    axis x, y;
    double legend_x, legend_y;
} canvas;

void rf_markup_add_text(GString *out, const char *text) {
    g_autofree char *harmless = rf_harmless(text);
    g_autofree char *escaped = g_markup_escape_text(harmless, -1);
    g_string_append(out, escaped);
}

static void cover(axis *self, const double *values, size_t count) {
    for (size_t i = 0; values && i < count; i++) {
        self->low = fmin(self->low, values[i]);
        self->high = fmax(self->high, values[i]);
    }
}

/* Widens the range to whole steps of 1, 2 or 5 times a power of ten. */
static void round_off(axis *self) {
    if (isnan(self->low))
        self->low = self->high = 0;
    if (self->high - self->low <= 1e-9 * fmax(fabs(self->high), 1e-3))
        self->high = self->low + fmax(fabs(self->low), 1) / 10;
    double rough = (self->high - self->low) / 6;
    double power = pow(10, floor(log10(rough)));
    self->step = power * (rough > 5 * power ? 10 : rough > 2 * power ? 5 : rough > power ? 2 : 1);
    self->low = floor(self->low / self->step + 1e-9) * self->step;
    self->high = ceil(self->high / self->step - 1e-9) * self->step;
}

static void fit_axes(canvas *self) {
    self->x = (axis){NAN, NAN, 0, LEFT + INSET, RIGHT - INSET};
    self->y = (axis){NAN, NAN, 0, BOTTOM - INSET, TOP + INSET};
    for (size_t s = 0; s < self->plot->series_count; s++) {
        const rf_plot_series *series = &self->plot->series[s];
        cover(&self->x, series->x, series->count);
        cover(&self->y, series->y, series->count);
        cover(&self->y, series->low, series->count);
        cover(&self->y, series->high, series->count);
    }
    for (size_t b = 0; b < self->plot->baseline_count; b++) {
        cover(&self->x, &self->plot->baselines[b].x, 1);
        cover(&self->y, &self->plot->baselines[b].y, 1);
    }
    round_off(&self->x);
    round_off(&self->y);
}

static double pixel(const axis *self, double value) {
    return self->start + (value - self->low) / (self->high - self->low) * (self->end - self->start);
}

static unsigned colour_of(const rf_plot *plot, size_t series) {
    if (!plot->graded)
        return DISTINCT[series % G_N_ELEMENTS(DISTINCT)];
    size_t last = G_N_ELEMENTS(GRADED) - 1;
    double place =
        plot->series_count > 1 ? (double)(series * last) / (plot->series_count - 1) : last;
    size_t stop = MIN((size_t)place, last - 1);
    unsigned colour = 0;
    for (int shift = 0; shift < 24; shift += 8) {
        double from = GRADED[stop] >> shift & 0xff;
        double to = GRADED[stop + 1] >> shift & 0xff;
        colour |= (unsigned)lround(from + (to - from) * (place - stop)) << shift;
    }
    return colour;
}

static void add_label(GString *out, double x, double y, const char *style, const char *text) {
    g_string_append_printf(out, "<text x=\"%.1f\" y=\"%.1f\" %s>", x, y, style);
    rf_markup_add_text(out, text ? text : "");
    g_string_append(out, "</text>\n");
}

static void add_line(GString *out, double x, double y, double across, double down,
                     const char *style) {
    g_string_append_printf(out, "<path d=\"M%.1f %.1fl%.1f %.1f\" %s/>\n", x, y, across, down,
                           style);
}

static void add_ticks(const canvas *self, const axis *along) {
    static const char GRID[] = "stroke=\"#e6e8eb\"";
    int decimals = (int)fmax(0, -floor(log10(along->step) + 1e-9));
    for (long i = lround(along->low / along->step); i <= lround(along->high / along->step); i++) {
        double at = pixel(along, i * along->step);
        g_autofree char *text = g_strdup_printf("%.*f", decimals, i * along->step);
        if (along == &self->x) {
            add_line(self->out, at, TOP, 0, BOTTOM - TOP, GRID);
            add_label(self->out, at, BOTTOM + 18, "text-anchor=\"middle\" fill=\"#57606a\"", text);
        } else {
            add_line(self->out, LEFT, at, RIGHT - LEFT, 0, GRID);
            add_label(self->out, LEFT - 8, at + 4, "text-anchor=\"end\" fill=\"#57606a\"", text);
        }
    }
}

static void add_frame(const canvas *self) {
    add_ticks(self, &self->x);
    add_ticks(self, &self->y);
    add_label(self->out, LEFT, TOP - 16, "font-size=\"15\" font-weight=\"600\"", self->plot->title);
    add_label(self->out, (LEFT + RIGHT) / 2.0, BOTTOM + 40, "text-anchor=\"middle\"",
              self->plot->x_label);
    add_label(self->out, -(TOP + BOTTOM) / 2.0, 16,
              "text-anchor=\"middle\" transform=\"rotate(-90)\"", self->plot->y_label);
}

static void add_point(GString *out, double x, double y, unsigned colour, size_t shape,
                      const char *tip) {
    g_string_append_printf(out,
                           "<path d=\"M%.1f %.1f%sz\" fill=\"#%06x\" fill-opacity=\"0.85\" "
                           "stroke=\"#fff\" stroke-width=\"0.7\"><title>",
                           x, y, SHAPES[shape % G_N_ELEMENTS(SHAPES)], colour);
    rf_markup_add_text(out, tip);
    g_string_append(out, "</title></path>\n");
}

/* Writes the name of the next legend entry, and leaves the pen where its key goes. */
static void add_legend_entry(canvas *self, const char *name, double *key_x, double *key_y) {
    g_autofree char *harmless = rf_harmless(name);
    double width = KEY_WIDTH + LETTER_WIDTH * (double)rf_display_width(harmless) + 14;
    if (self->legend_x > LEFT && self->legend_x + width > WIDTH) {
        self->legend_x = LEFT;
        self->legend_y += LEGEND_LINE;
    }
    add_label(self->out, self->legend_x + KEY_WIDTH, self->legend_y, "", name);
    *key_x = self->legend_x;
    *key_y = self->legend_y - 4;
    self->legend_x += width;
}

static void add_vertex(const canvas *self, double x, double y) {
    if (!isnan(x) && !isnan(y))
        g_string_append_printf(self->out, "%.1f,%.1f ", pixel(&self->x, x), pixel(&self->y, y));
}

static void add_band(const canvas *self, const rf_plot_series *series, unsigned colour) {
    g_string_append(self->out, "<polygon points=\"");
    for (size_t i = 0; i < series->count; i++)
        add_vertex(self, series->x[i], series->high[i]);
    for (size_t i = series->count; i--;)
        add_vertex(self, series->x[i], series->low[i]);
    g_string_append_printf(self->out, "\" fill=\"#%06x\" fill-opacity=\"0.14\"/>\n", colour);
}

static void add_series(canvas *self, const rf_plot_series *series, unsigned colour) {
    double key_x;
    double key_y;
    add_legend_entry(self, series->name, &key_x, &key_y);
    if (series->scattered || series->count == 1) {
        add_point(self->out, key_x + KEY_WIDTH - 11, key_y, colour, 0, series->name);
        for (size_t i = 0; i < series->count; i++)
            if (!isnan(series->x[i]) && !isnan(series->y[i]))
                add_point(self->out, pixel(&self->x, series->x[i]), pixel(&self->y, series->y[i]),
                          colour, series->shapes ? series->shapes[i] : 0,
                          series->tips ? series->tips[i] : series->name);
        return;
    }
    g_autofree char *style = g_strdup_printf(
        "fill=\"none\" stroke=\"#%06x\" stroke-width=\"2\" stroke-linejoin=\"round\"", colour);
    add_line(self->out, key_x, key_y, KEY_WIDTH - 6, 0, style);
    g_string_append(self->out, "<polyline points=\"");
    for (size_t i = 0; i < series->count; i++)
        add_vertex(self, series->x[i], series->y[i]);
    g_string_append_printf(self->out, "\" %s/>\n", style);
}

static void add_baseline(canvas *self, const rf_plot_baseline *baseline, const char *dashes) {
    g_autofree char *style = g_strdup_printf(
        "stroke=\"#57606a\" stroke-dasharray=\"%s\" pointer-events=\"none\"", dashes);
    double key_x;
    double key_y;
    add_legend_entry(self, baseline->name, &key_x, &key_y);
    add_line(self->out, key_x, key_y, KEY_WIDTH - 6, 0, style);
    if (!isnan(baseline->x))
        add_line(self->out, pixel(&self->x, baseline->x), TOP, 0, BOTTOM - TOP, style);
    if (!isnan(baseline->y))
        add_line(self->out, LEFT, pixel(&self->y, baseline->y), RIGHT - LEFT, 0, style);
}

static void add_shape_keys(canvas *self, const char *const *names) {
    self->legend_x = WIDTH;
    for (size_t i = 0; names[i]; i++) {
        double key_x;
        double key_y;
        add_legend_entry(self, names[i], &key_x, &key_y);
        add_point(self->out, key_x + KEY_WIDTH - 11, key_y, 0x8c959f, i, names[i]);
    }
}

void rf_svg_plot(const rf_plot *plot, GString *out) {
    g_autoptr(GString) body = g_string_new(NULL);
    canvas self = {plot, body, .legend_x = LEFT, .legend_y = LEGEND_TOP};
    fit_axes(&self);
    add_frame(&self);
    for (size_t s = 0; s < plot->series_count; s++)
        if (plot->series[s].low && plot->series[s].high)
            add_band(&self, &plot->series[s], colour_of(plot, s));
    for (size_t s = 0; s < plot->series_count; s++)
        add_series(&self, &plot->series[s], colour_of(plot, s));
    if (plot->shape_names)
        add_shape_keys(&self, plot->shape_names);
    if (plot->graded)
        self.legend_x = WIDTH; /* the baselines start a line of the legend */
    for (size_t b = 0; b < plot->baseline_count; b++)
        add_baseline(&self, &plot->baselines[b], DASHES[b % G_N_ELEMENTS(DASHES)]);

    double height = self.legend_y + 16;
    g_string_append_printf(out,
                           "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%.0f\" "
                           "viewBox=\"0 0 %d %.0f\" font-family=\"system-ui, sans-serif\" "
                           "font-size=\"12\" fill=\"#1f2328\" role=\"img\" aria-label=\"",
                           WIDTH, height, WIDTH, height);
    rf_markup_add_text(out, plot->title ? plot->title : "");
    g_string_append_printf(
        out, "\">\n<rect width=\"100%%\" height=\"100%%\" fill=\"#fff\"/>\n%s</svg>\n", body->str);
}
