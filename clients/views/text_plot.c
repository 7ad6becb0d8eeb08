#include "clients/views/text_plot.h"

#include "clients/cli/output.h"

enum { WIDTH = 66, HEIGHT = 16, TICK_EVERY = 5 };

static const char MARKS[] = "*o+x#@%&=abcdefghijk";

typedef struct {
    double low, high;
} range;

static char mark_of(size_t line) {
    return MARKS[line % (sizeof MARKS - 1)];
}

static void widen(range *self, double value) {
    *self = (range){fmin(self->low, value), fmax(self->high, value)};
}

static double height_at(const rf_text_line *line, double x) {
    for (size_t i = 1; i < line->count; i++)
        if (x >= line->x[i - 1] && x <= line->x[i]) {
            double share = (x - line->x[i - 1]) / (line->x[i] - line->x[i - 1]);
            return line->y[i - 1] + share * (line->y[i] - line->y[i - 1]);
        }
    return NAN;
}

static void print_legend(const rf_text_line *lines, size_t count) {
    for (size_t i = 0, used = WIDTH; i < count; i++) {
        size_t length = strlen(lines[i].name) + 5;
        if (used + length > WIDTH) {
            rf_print("\n%6s", "");
            used = 0;
        }
        rf_print("   %c %s", mark_of(i), lines[i].name);
        used += length;
    }
    rf_print("\n");
}

void rf_print_text_plot(const char *x_name, const rf_text_line *lines, size_t count) {
    range x = {NAN, NAN}, y = {NAN, NAN};
    for (size_t i = 0; i < count; i++)
        for (size_t p = 0; p < lines[i].count; p++) {
            widen(&x, lines[i].x[p]);
            widen(&y, lines[i].y[p]);
        }
    if (isnan(y.low) || !(x.high > x.low))
        return;
    widen(&y, y.low + 0.015);
    char canvas[HEIGHT][WIDTH + 1] = {0};
    for (size_t row = 0; row < HEIGHT; row++)
        memset(canvas[row], ' ', WIDTH);
    for (size_t i = count; i--;)
        for (size_t column = 0; column < WIDTH; column++) {
            double value = height_at(&lines[i], x.low + (x.high - x.low) * column / (WIDTH - 1));
            if (!isnan(value))
                canvas[lround((y.high - value) / (y.high - y.low) * (HEIGHT - 1))][column] =
                    mark_of(i);
        }
    for (size_t row = 0; row < HEIGHT; row++) {
        if (row % TICK_EVERY)
            rf_print("%7s|", "");
        else
            rf_print("%6.3f +", y.high - (y.high - y.low) * row / (HEIGHT - 1));
        rf_print("%s\n", g_strchomp(canvas[row]));
    }
    g_autofree char *axis = g_strnfill(WIDTH, '-');
    rf_print("%7s+%s\n%8s%-*.0f%-*s%8.0f", "", axis, "", WIDTH / 2 - 3, x.low, WIDTH / 2 - 5,
             x_name, x.high);
    print_legend(lines, count);
}
