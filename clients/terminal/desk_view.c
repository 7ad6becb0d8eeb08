#include "clients/terminal/desk_view.h"

#include "clients/cards/highlight.h"
#include "clients/cli/output.h"
#include "clients/terminal/standing.h"
#include "clients/views/grid.h"
#include "clients/views/next_view.h"

enum {
    NARROWEST_NAME = 10,
    WIDEST_NAME = 32,
    FIGURES_WIDTH = 25, /* of a measure's value, bar and percentile */
    BAR_WIDTH = 8,
    KEY_WIDTH = 8,
    MOST_COLUMNS = 3,
    NOTABLE_ROWS = 3,
    CONTEXT_LINES = 2,
    FOOT_ROWS = 5,
    ROOMY_HEIGHT = 30,
};

static const rf_style SPAN_STYLES[] = {
    [RF_SPAN_PLAIN] = RF_PLAIN,
    [RF_SPAN_COMMENT] = RF_FAINT,
    [RF_SPAN_LITERAL] = RF_GOOD,
    [RF_SPAN_KEYWORD] = RF_KEYWORD,
};

static void draw_heading(rf_canvas *canvas, const json_t *query, const json_t *card) {
    const char *id = rf_string_at(card, "id"), *path = rf_string_at(card, "path");
    long long line = rf_integer_at(card, "line");
    g_autofree char *place =
        line ? g_strdup_printf("%s:%lld", path ? path : id, line) : g_strdup(path ? path : id);
    bool is_file = !path || g_str_equal(path, id);
    const char *news = rf_string_at(card, "news");
    rf_canvas_cell(canvas, RF_STRONG, canvas->width, is_file ? place : id);
    rf_canvas_end_row(canvas);
    if (rf_optional_field(card, "fixes")) {
        rf_canvas_put(canvas, RF_ACCENT, "lines %lld–%lld", line, rf_integer_at(card, "end_line"));
        g_autofree char *risk =
            rf_risk_words(rf_number_at(card, "risk"), rf_number_at(card, "days"));
        rf_canvas_right(canvas, RF_FAINT, "risk %s", risk ? risk : "unknown");
    } else if (!is_file) {
        rf_canvas_cell(canvas, RF_ACCENT, canvas->width, place);
        rf_canvas_end_row(canvas);
    }
    rf_canvas_put(canvas, RF_FAINT, "Why: ");
    rf_canvas_wrap(canvas, RF_PLAIN, 2, rf_string_at(query, "why"));
    if (*news)
        rf_canvas_wrap(canvas, RF_CAUTION, 3, news);
    if (rf_optional_string(card, "source_note"))
        rf_canvas_wrap(canvas, RF_FAINT, 2, rf_string_at(card, "source_note"));
}

static void draw_measure(rf_canvas *canvas, const json_t *measure, int width) {
    const json_t *value = rf_field_at(measure, "value");
    double number = json_number_value(value), percentile = rf_number_at(measure, "percentile");
    int name_width = width - FIGURES_WIDTH;
    rf_canvas_cell(canvas, RF_PLAIN, name_width, rf_string_at(measure, "name"));
    if (json_is_string(value)) {
        rf_canvas_put(canvas, RF_PLAIN, " ");
        rf_canvas_cell(canvas, RF_STRONG, width - name_width - 3, json_string_value(value));
    } else if (json_is_number(value)) {
        bool is_large = fabs(number) >= 100 && fabs(number) < 1e7;
        rf_canvas_put(canvas, RF_STRONG, is_large ? " %7.0f " : " %7.3g ", number);
    } else {
        rf_canvas_put(canvas, RF_FAINT, " missing");
    }
    if (json_is_number(value) && !isnan(percentile)) {
        rf_canvas_bar(canvas, percentile >= 90 ? RF_CAUTION : RF_ACCENT, BAR_WIDTH,
                      percentile / 100);
        rf_canvas_put(canvas, RF_PLAIN, " %2.0f%%", fmin(floor(percentile), 99));
    }
}

static void draw_key(rf_canvas *canvas, const char *key, rf_style style, const char *meaning) {
    rf_canvas_put(canvas, RF_KEYCAP, "[%s]", key);
    rf_canvas_put(canvas, style, " %s  ", meaning);
}

static void draw_class(rf_canvas *canvas, const json_t *class, int width) {
    int end = canvas->column + width;
    rf_canvas_put(canvas, RF_KEYCAP, "[%s] ", rf_string_at(class, "key"));
    rf_canvas_cell(canvas, RF_STRONG, end - canvas->column - 2, rf_string_at(class, "name"));
}

/* Measures or classes, laid out in as many columns as their names allow. */
typedef struct {
    const json_t *items;
    void (*draw)(rf_canvas *canvas, const json_t *item, int width);
    int width, columns, rows;
} table;

static table lay_out(const rf_canvas *canvas, const json_t *card, bool of_classes) {
    table self = {rf_field_at(card, of_classes ? "classes" : "measures"),
                  of_classes ? draw_class : draw_measure, 0, 0, 0};
    int count = json_array_size(self.items), longest = NARROWEST_NAME;
    for (int i = 0; i < count; i++)
        longest = MAX(longest,
                      (int)rf_display_width(rf_string_at(json_array_get(self.items, i), "name")));
    self.width =
        MIN(MIN(longest, WIDEST_NAME) + (of_classes ? KEY_WIDTH : FIGURES_WIDTH), canvas->width);
    self.columns = MIN(canvas->width / self.width, MOST_COLUMNS);
    self.rows = (count + self.columns - 1) / self.columns;
    return self;
}

static void draw_row(rf_canvas *canvas, const table *self, int row) {
    for (int c = 0; c < self->columns; c++) {
        const json_t *item = json_array_get(self->items, row * self->columns + c);
        rf_canvas_pad(canvas, c * self->width);
        if (item)
            self->draw(canvas, item, self->width);
    }
    rf_canvas_end_row(canvas);
}

/* Settles which of a pane's rows comes first, and how many are shown, below a rule. */
static int open_pane(rf_canvas *canvas, rf_desk_view *view, int home, int count, int *shown) {
    view->page = MAX(canvas->height - FOOT_ROWS - canvas->row - 1, 0);
    int top = CLAMP(home + view->scrolled, 0, MAX(count - view->page, 0));
    view->scrolled = top - home;
    *shown = MIN(view->page, count - top);
    return top;
}

static void draw_spans(rf_canvas *canvas, const json_t *spans, long hidden) {
    for (size_t s = 0; s < json_array_size(spans); s++) {
        const json_t *span = json_array_get(spans, s);
        const char *text = json_string_value(json_array_get(span, 1));
        long cut = MIN(hidden, g_utf8_strlen(text, -1));
        hidden -= cut;
        rf_canvas_put(canvas, SPAN_STYLES[json_integer_value(json_array_get(span, 0))], "%s",
                      g_utf8_offset_to_pointer(text, cut));
    }
}

static void draw_fixes(rf_canvas *canvas, const json_t *fixes, size_t most) {
    size_t count = json_array_size(fixes);
    g_autofree char *caption = count > most
                                   ? g_strdup_printf("the last %zu of %zu fixes", most, count)
                                   : g_strdup("past fixes");
    if (count)
        rf_canvas_rule(canvas, caption);
    for (size_t f = 0; f < MIN(count, most); f++) {
        const json_t *fix = json_array_get(fixes, f);
        g_autofree char *time = rf_local_time(rf_integer_at(fix, "time"));
        rf_canvas_put(canvas, RF_FAINT, "%.10s %.7s  ", time, rf_string_at(fix, "commit"));
        rf_canvas_put(canvas, RF_PLAIN, "%s", rf_string_at(fix, "subject"));
        rf_canvas_end_row(canvas);
    }
}

/* Past fixes tell a reader more than measures do, so they stand in their place. */
static void draw_background(rf_canvas *canvas, const json_t *card) {
    if (rf_optional_field(card, "fixes")) {
        draw_fixes(canvas, rf_field_at(card, "fixes"), NOTABLE_ROWS);
        return;
    }
    table measures = lay_out(canvas, card, false);
    rf_canvas_rule(canvas, "value and percentile");
    for (int row = 0; row < MIN(NOTABLE_ROWS, measures.rows); row++)
        draw_row(canvas, &measures, row);
}

static long long number_of(const json_t *source, int row) {
    return json_integer_value(json_array_get(rf_field_at(source, "numbers"), row));
}

static void draw_source(rf_canvas *canvas, const json_t *card, rf_desk_view *view) {
    draw_background(canvas, card);
    const json_t *source = rf_field_at(card, "source");
    const json_t *lines = rf_field_at(source, "lines");
    const json_t *changed = rf_optional_field(source, "changed");
    int count = json_array_size(lines);
    long long last = number_of(source, count - 1), line = rf_integer_at(card, "line");
    int shown, home = changed ? 0 : MAX(MIN(line, last) - 1 - CONTEXT_LINES, 0);
    int top = open_pane(canvas, view, home, count, &shown);
    g_autofree char *caption = g_strdup_printf(
        "%slines %lld–%lld%s", json_object_size(changed) ? "┃ changed lately · " : "",
        number_of(source, top), number_of(source, top + shown - 1),
        top + shown < count ? " · ↓ more" : "");
    rf_canvas_rule(canvas, caption);
    int digits = snprintf(NULL, 0, "%lld", last);
    for (int row = top; row < top + shown; row++) {
        g_autofree char *number = g_strdup_printf("%lld", number_of(source, row));
        if (rf_optional_field(changed, number))
            rf_canvas_put(canvas, RF_CAUTION, "%*s ┃ ", digits, number);
        else if (!changed && row + 1 == line)
            rf_canvas_put(canvas, RF_KEYCAP, "%*s ▶ ", digits, number);
        else
            rf_canvas_put(canvas, RF_FAINT, "%*s │ ", digits, number);
        draw_spans(canvas, json_array_get(lines, row), view->shifted);
        rf_canvas_end_row(canvas);
    }
}

static bool classes_fit(const rf_canvas *canvas, const json_t *classes) {
    size_t width = 0;
    for (size_t c = 0; c < json_array_size(classes); c++)
        width +=
            strlen("[k]   ") + rf_display_width(rf_string_at(json_array_get(classes, c), "name"));
    return (int)width <= canvas->width;
}

/* Every measure, after the classes' keys if the foot has no room for those. */
static void draw_details(rf_canvas *canvas, const json_t *card, rf_desk_view *view) {
    table measures = lay_out(canvas, card, false), classes = lay_out(canvas, card, true);
    int class_rows = classes_fit(canvas, classes.items) ? 0 : classes.rows + 1;
    int shown, count = class_rows + measures.rows;
    int top = open_pane(canvas, view, 0, count, &shown);
    rf_canvas_rule(canvas,
                   top + shown < count ? "value and percentile · ↓ more" : "value and percentile");
    for (int row = top; row < top + shown; row++) {
        if (row < class_rows)
            draw_row(canvas, &classes, row);
        else
            draw_row(canvas, &measures, row - class_rows);
    }
}

static void draw_notice(rf_canvas *canvas, const rf_desk *desk, const rf_desk_view *view) {
    static const struct {
        rf_style style;
        const char *mark;
    } LOOKS[] = {[RF_NOTICE_PLAIN] = {RF_PLAIN, "·"},
                 [RF_NOTICE_DONE] = {RF_GOOD, "✓"},
                 [RF_NOTICE_HELD] = {RF_CAUTION, "!"},
                 [RF_NOTICE_UNSURE] = {RF_CAUTION, "?"},
                 [RF_NOTICE_FAILED] = {RF_BAD, "!"}};
    if (*view->typed)
        rf_canvas_put(canvas, RF_KEYCAP, "Class %s_", view->typed);
    else if (desk->notice)
        rf_canvas_put(canvas, LOOKS[desk->notice_kind].style, "%s %s",
                      LOOKS[desk->notice_kind].mark, desk->notice);
    else
        rf_canvas_put(canvas, RF_FAINT, "Labelling as %s", desk->labeler);
    rf_canvas_end_row(canvas);
}

static void draw_note(rf_canvas *canvas, const GString *note) {
    g_autofree char *typed = g_strconcat(note->str, "_", NULL);
    rf_canvas_put(canvas, RF_STRONG, "What is wrong? ");
    rf_canvas_cell(canvas, RF_PLAIN, canvas->width - canvas->column, typed);
    rf_canvas_end_row(canvas);
    draw_key(canvas, "Enter", RF_PLAIN, "save");
    draw_key(canvas, "Esc", RF_PLAIN, "cancel");
    draw_key(canvas, "↑↓", RF_PLAIN, "scroll");
}

static void draw_foot(rf_canvas *canvas, const rf_desk *desk, const rf_desk_view *view) {
    rf_canvas_skip_to(canvas, canvas->height - FOOT_ROWS);
    rf_canvas_rule(canvas, "");
    draw_notice(canvas, desk, view);
    if (desk->card)
        rf_canvas_put(canvas, RF_STRONG, "%s", rf_string_at(desk->card, "question"));
    long long lines = rf_desk_sum(desk).lines;
    if (lines > 0)
        rf_canvas_right(canvas, RF_FAINT, "%lld lines read", lines);
    else
        rf_canvas_end_row(canvas);
    if (view->note) {
        draw_note(canvas, view->note);
        return;
    }
    const json_t *classes = rf_field_at(desk->card, "classes");
    for (size_t c = 0; c < json_array_size(classes); c++) {
        const json_t *class = json_array_get(classes, c);
        draw_key(canvas, rf_string_at(class, "key"), RF_STRONG, rf_string_at(class, "answer"));
    }
    if (rf_desk_has_only_skipped(desk))
        draw_key(canvas, "r", RF_STRONG, "bring back those that you skipped");
    rf_canvas_end_row(canvas);
    if (desk->card)
        draw_key(canvas, "s", RF_PLAIN, "skip");
    draw_key(canvas, "u", RF_PLAIN, "undo");
    if (rf_optional_field(desk->card, "file"))
        draw_key(canvas, "e", RF_PLAIN, "editor");
    draw_key(canvas, "q", RF_PLAIN, "quit");
    if (desk->card)
        draw_key(canvas, "↑↓", RF_PLAIN, "scroll");
    if (rf_optional_field(desk->card, "source"))
        draw_key(canvas, "?", RF_PLAIN, view->pane == RF_PANE_SOURCE ? "details" : "source");
}

void rf_draw_desk(rf_canvas *canvas, const rf_desk *desk, rf_desk_view *view) {
    bool roomy = canvas->height >= ROOMY_HEIGHT;
    rf_draw_standing(canvas, desk->status, roomy ? 2 : 1);
    rf_canvas_end_row(canvas);
    if (!desk->card) {
        g_autofree char *idle = rf_desk_why_idle(desk);
        rf_canvas_wrap(canvas, RF_STRONG, 4, idle);
    } else {
        draw_heading(canvas, desk->query, desk->card);
        rf_canvas_skip_to(canvas, canvas->row + roomy);
        if (view->pane == RF_PANE_SOURCE && rf_optional_field(desk->card, "source"))
            draw_source(canvas, desk->card, view);
        else
            draw_details(canvas, desk->card, view);
    }
    draw_foot(canvas, desk, view);
}
