#include "clients/views/svg_plot.h"

#include <criterion/criterion.h>
#include <math.h>

TestSuite(svg_plot, .timeout = 60);

static GString *drawn(const char *title, rf_plot_series series) {
    GString *svg = g_string_new(NULL);
    rf_plot_baseline baseline = {title, NAN, series.y[0]};
    rf_svg_plot(&(rf_plot){title, title, title, &series, 1, &baseline, 1, .graded = false}, svg);
    g_autoptr(GMarkupParseContext) parser =
        g_markup_parse_context_new(&(GMarkupParser){0}, 0, NULL, NULL);
    cr_expect(g_markup_parse_context_parse(parser, svg->str, -1, NULL) &&
              g_markup_parse_context_end_parse(parser, NULL));
    cr_expect(!strstr(svg->str, "nan") && !strstr(svg->str, "inf"));
    return svg;
}

Test(svg_plot, a_line_spans_the_axes_and_skips_what_is_missing) {
    g_autoptr(GString) svg = drawn(
        "t", (rf_plot_series){"s", 4, (double[]){0, 5, 7, 10}, .y = (double[]){0, 0.5, NAN, 1}});
    cr_expect(strstr(svg->str, "<polyline points=\"74.0,334.0 300.0,194.0 526.0,54.0 \""));
}

Test(svg_plot, text_stays_text) {
    const char *text = "<script>\"&\x01\xff";
    g_autoptr(GString) svg = drawn(text, (rf_plot_series){text, 1, (double[]){1}, (double[]){1},
                                                          .tips = &text, .scattered = true});
    cr_expect(!strstr(svg->str, "<script") && strstr(svg->str, "&lt;script&gt;"));
}

Test(svg_plot, no_known_point_still_gives_axes) {
    g_autoptr(GString) svg =
        drawn("t", (rf_plot_series){"s", 2, (double[]){NAN, NAN}, .y = (double[]){NAN, NAN}});
    cr_expect(strstr(svg->str, ">0.00</text>"));
}
