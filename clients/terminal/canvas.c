#include "clients/terminal/canvas.h"

#include "clients/cli/output.h"
#include "clients/views/grid.h"

/* Only the terminal's own palette, which its user has matched to its background. */
static const char *const STYLES[] = {
    [RF_PLAIN] = NULL,   [RF_STRONG] = "1",   [RF_FAINT] = "2",
    [RF_ACCENT] = "36",  [RF_GOOD] = "32",    [RF_BAD] = "31",
    [RF_CAUTION] = "33", [RF_KEYWORD] = "35", [RF_KEYCAP] = "1;36",
};

static void open_row(rf_canvas *self) {
    self->column = 0;
    if (self->row < self->height)
        g_string_append_printf(self->frame, "\033[%d;1H\033[K ", self->row + 1);
}

rf_canvas *rf_canvas_new(int columns, int rows, bool coloured) {
    rf_canvas *self = g_new(rf_canvas, 1);
    *self = (rf_canvas){MAX(columns - 2, 1), rows, 0, 0, coloured, g_string_new(NULL)};
    open_row(self);
    return self;
}

void rf_canvas_free(rf_canvas *self) {
    if (!self)
        return;
    g_string_free(self->frame, true);
    g_free(self);
}

static int width_of_first(const char *text) {
    char first[8] = {0};
    g_utf8_strncpy(first, text, 1);
    return rf_display_width(first);
}

/* Where harmless text must be cut to take at most `room` columns. */
static const char *cut_at(const char *text, int room) {
    while (*text && (room -= width_of_first(text)) >= 0)
        text = g_utf8_next_char(text);
    return text;
}

static void put_harmless(rf_canvas *self, rf_style style, const char *text) {
    int room = self->width - self->column, width = rf_display_width(text);
    if (self->row >= self->height || room <= 0)
        return;
    bool styled = self->coloured && STYLES[style];
    if (styled)
        g_string_append_printf(self->frame, "\033[%sm", STYLES[style]);
    if (width <= room)
        g_string_append(self->frame, text);
    else
        g_string_append_printf(self->frame, "%.*s…", (int)(cut_at(text, room - 1) - text), text);
    if (styled)
        g_string_append(self->frame, "\033[0m");
    self->column += MIN(width, room);
}

G_GNUC_PRINTF(1, 0) static char *format_harmless(const char *format, va_list arguments) {
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    return rf_harmless(text);
}

void rf_canvas_put(rf_canvas *self, rf_style style, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = format_harmless(format, arguments);
    va_end(arguments);
    put_harmless(self, style, text);
}

void rf_canvas_right(rf_canvas *self, rf_style style, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = format_harmless(format, arguments);
    va_end(arguments);
    int start = self->width - (int)rf_display_width(text);
    if (start > self->column) {
        rf_canvas_pad(self, start);
        put_harmless(self, style, text);
    }
    rf_canvas_end_row(self);
}

void rf_canvas_cell(rf_canvas *self, rf_style style, int width, const char *text) {
    g_autofree char *safe = rf_harmless(text);
    int end = self->column + width, excess = (int)rf_display_width(safe) - width;
    const char *kept = safe;
    if (excess > 0) {
        put_harmless(self, style, "…");
        for (; *kept && excess >= 0; kept = g_utf8_next_char(kept))
            excess -= width_of_first(kept);
    }
    put_harmless(self, style, kept);
    rf_canvas_pad(self, end);
}

void rf_canvas_wrap(rf_canvas *self, rf_style style, int most_rows, const char *text) {
    g_autofree char *safe = rf_harmless(text);
    int indent = self->column;
    const char *rest = safe;
    for (int rows = 1; rows == 1 || *rest; rows++) {
        const char *end = cut_at(rest, self->width - indent);
        const char *space = *end ? memrchr(rest, ' ', end - rest + 1) : NULL;
        if (rows >= most_rows)
            end = rest + strlen(rest);
        else if (space)
            end = space;
        g_autofree char *part = g_strndup(rest, end - rest);
        rf_canvas_pad(self, indent);
        put_harmless(self, style, part);
        rf_canvas_end_row(self);
        rest = end + (*end == ' ');
    }
}

static void repeat(rf_canvas *self, rf_style style, const char *glyph, int count) {
    g_autoptr(GString) run = g_string_new(NULL);
    for (int i = MIN(count, self->width - self->column); i > 0; i--)
        g_string_append(run, glyph);
    put_harmless(self, style, run->str);
}

void rf_canvas_bar(rf_canvas *self, rf_style style, int width, double share) {
    int filled = lround(fmin(fmax(share, 0), 1) * width);
    repeat(self, style, "█", filled);
    repeat(self, RF_FAINT, "░", width - filled);
}

void rf_canvas_rule(rf_canvas *self, const char *caption) {
    if (*caption) {
        repeat(self, RF_FAINT, "─", self->width - self->column - rf_display_width(caption) - 4);
        rf_canvas_put(self, RF_FAINT, " %s ", caption);
    }
    repeat(self, RF_FAINT, "─", self->width);
    rf_canvas_end_row(self);
}

void rf_canvas_pad(rf_canvas *self, int column) {
    repeat(self, RF_PLAIN, " ", column - self->column);
}

void rf_canvas_end_row(rf_canvas *self) {
    self->row++;
    open_row(self);
}

void rf_canvas_skip_to(rf_canvas *self, int row) {
    while (self->row < row)
        rf_canvas_end_row(self);
}
