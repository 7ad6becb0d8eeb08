#include "clients/views/grid.h"

#include "clients/cli/output.h"

/* One very long cell overruns its column rather than widening every row. */
enum { WIDEST_COLUMN = 100 };

struct rf_grid {
    size_t columns;
    bool *right;
    bool headed;
    GPtrArray *cells; /* the headings first */
};

rf_grid *rf_grid_new(const char *headings) {
    g_auto(GStrv) parts = g_strsplit(headings, "|", -1);
    rf_grid *self = g_new0(rf_grid, 1);
    self->columns = g_strv_length(parts);
    self->right = g_new0(bool, self->columns);
    self->cells = g_ptr_array_new_with_free_func(g_free);
    for (size_t c = 0; c < self->columns; c++) {
        self->right[c] = parts[c][0] == '>';
        const char *heading = parts[c] + self->right[c];
        self->headed |= *heading != '\0';
        g_ptr_array_add(self->cells, rf_harmless(heading));
    }
    return self;
}

void rf_grid_free(rf_grid *self) {
    if (!self)
        return;
    g_ptr_array_unref(self->cells);
    g_free(self->right);
    g_free(self);
}

void rf_grid_add(rf_grid *self, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_ptr_array_add(self->cells, rf_harmless(text));
}

void rf_grid_add_number(rf_grid *self, const char *format, double value) {
    g_ptr_array_add(self->cells, isnan(value) ? g_strdup("-") : g_strdup_printf(format, value));
}

size_t rf_display_width(const char *text) {
    size_t width = 0;
    for (const char *at = text; *at; at = g_utf8_next_char(at)) {
        if (g_ascii_isprint(*at))
            width++;
        else if (!g_unichar_iszerowidth(g_utf8_get_char(at)))
            width += 1 + g_unichar_iswide(g_utf8_get_char(at));
    }
    return width;
}

static void append_spaces(GString *line, size_t count) {
    while (count--)
        g_string_append_c(line, ' ');
}

static void print_row(const rf_grid *self, size_t first, const size_t *widths) {
    g_autoptr(GString) line = g_string_new(NULL);
    for (size_t c = 0; c < self->columns && first + c < self->cells->len; c++) {
        const char *cell = self->cells->pdata[first + c];
        size_t padding = widths[c] - MIN(widths[c], rf_display_width(cell));
        append_spaces(line, self->right[c] ? padding : 0);
        g_string_append(line, cell);
        append_spaces(line, self->right[c] ? 2 : padding + 2);
    }
    bool bold = first == 0 && rf_colour_wanted(stdout);
    printf(bold ? "\033[1m%s\033[0m\n" : "%s\n", g_strchomp(line->str));
}

void rf_grid_print(const rf_grid *self) {
    g_autofree size_t *widths = g_new0(size_t, self->columns);
    for (size_t i = 0; i < self->cells->len; i++) {
        size_t width = rf_display_width(self->cells->pdata[i]);
        size_t *widest = &widths[i % self->columns];
        *widest = MAX(*widest, MIN(width, (size_t)WIDEST_COLUMN));
    }
    rf_progress_end();
    for (size_t i = self->headed ? 0 : self->columns; i < self->cells->len; i += self->columns)
        print_row(self, i, widths);
}
