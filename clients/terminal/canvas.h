/* One frame for a terminal, written row by row. Text is made harmless and cut at the margin. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef enum {
    RF_PLAIN,
    RF_STRONG,
    RF_FAINT,
    RF_ACCENT,
    RF_GOOD,
    RF_BAD,
    RF_CAUTION,
    RF_KEYWORD,
    RF_KEYCAP,
} rf_style;

typedef struct {
    int width, height; /* the width is that between the margins */
    int row, column;   /* where the next text goes */
    bool coloured;
    GString *frame;
} rf_canvas;

rf_canvas *rf_canvas_new(int columns, int rows, bool coloured);
void rf_canvas_free(rf_canvas *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rf_canvas, rf_canvas_free)

void rf_canvas_put(rf_canvas *self, rf_style style, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Fills exactly `width` columns. Text that is too long keeps its end, as a path should. */
void rf_canvas_cell(rf_canvas *self, rf_style style, int width, const char *text);

/* Ends the row with text at the right margin, if there is room for it. */
void rf_canvas_right(rf_canvas *self, rf_style style, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Words from the current column on, over at most `most_rows` rows. It ends the last of them. */
void rf_canvas_wrap(rf_canvas *self, rf_style style, int most_rows, const char *text);

/* A bar of `width` columns, filled by a share from 0 to 1. */
void rf_canvas_bar(rf_canvas *self, rf_style style, int width, double share);

/* Ends the row with a line, and a caption near its end if that is not empty. */
void rf_canvas_rule(rf_canvas *self, const char *caption);

/* Each moves forward only. */
void rf_canvas_pad(rf_canvas *self, int column);
void rf_canvas_end_row(rf_canvas *self);
void rf_canvas_skip_to(rf_canvas *self, int row);
