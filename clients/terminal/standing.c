#include "clients/terminal/standing.h"

void rf_draw_standing(rf_canvas *canvas, const json_t *status, int summary_rows) {
    const json_t *evidence = rf_field_at(status, "evidence");
    const char *mode = rf_string_at(status, "mode"), *summary = rf_string_at(evidence, "summary");
    if (g_strcmp0(mode, "management") == 0) {
        rf_canvas_put(canvas, RF_GOOD, "● %s", mode);
    } else {
        double progress = json_number_value(rf_field_at(evidence, "progress"));
        rf_canvas_put(canvas, RF_CAUTION, "○ %s ", mode);
        rf_canvas_bar(canvas, RF_ACCENT, CLAMP(canvas->width - 68, 6, 30), progress);
        rf_canvas_put(canvas, RF_PLAIN, " %.0f%% to management", floor(100 * progress));
    }
    rf_canvas_right(canvas, RF_PLAIN, "%lld labelled · %lld left",
                    rf_integer_at(status, "labelled"), rf_integer_at(status, "pool"));
    if (summary && summary_rows > 0)
        rf_canvas_wrap(canvas, RF_FAINT, summary_rows, summary);
}
