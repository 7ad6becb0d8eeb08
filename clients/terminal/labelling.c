#include "clients/terminal/labelling.h"

#include <unistd.h>

#include "clients/cli/output.h"
#include "clients/terminal/desk_view.h"
#include "clients/terminal/editor.h"
#include "clients/terminal/keyboard.h"
#include "clients/terminal/screen.h"
#include "clients/terminal/signals.h"

enum {
    TICK_MS = 250,
    PATIENCE_MS = 5000,
    RETRY_US = 1000000,
    FIRST_REPEAT_MS = 700, /* a key that is held down repeats within this, */
    NEXT_REPEAT_MS = 100,  /* and from then on within this */
    FAR_ROWS = 1000000,
    SHIFT_COLUMNS = 20
};

typedef struct {
    rf_desk *desk;
    rf_desk_view view;
    bool is_early; /* the keys that wait were typed before the module was on the screen */
    int last_key;  /* the latest one, if it changed an answer or was held down since */
    gint64 last_key_us;
} sitting;

static void edit(rf_desk *desk) {
    const char *file = rf_string_at(desk->card, "file");
    if (!file) {
        rf_desk_notify(desk, RF_NOTICE_PLAIN, "This module's file is not at hand.");
        return;
    }
    g_autoptr(GError) error = NULL;
    rf_screen_leave();
    rf_edit(file, rf_integer_at(desk->card, "line"), &error);
    rf_forget_interrupt();
    rf_screen_enter();
    rf_desk_refresh(desk, NULL);
    if (error)
        rf_desk_notify(desk, RF_NOTICE_FAILED, "$EDITOR: %s", error->message);
}

static void move(rf_desk_view *view, int key) {
    const struct {
        int key, rows, columns;
    } moves[] = {
        {'j', 1, 0},
        {'k', -1, 0},
        {RF_KEY_DOWN, 1, 0},
        {RF_KEY_UP, -1, 0},
        {' ', view->page, 0},
        {RF_KEY_PAGE_DOWN, view->page, 0},
        {RF_KEY_PAGE_UP, -view->page, 0},
        {RF_KEY_END, FAR_ROWS, 0},
        {RF_KEY_HOME, -FAR_ROWS, 0},
        {RF_KEY_RIGHT, 0, SHIFT_COLUMNS},
        {RF_KEY_LEFT, 0, -SHIFT_COLUMNS},
    };
    for (size_t m = 0; m < G_N_ELEMENTS(moves); m++) {
        if (moves[m].key == key) {
            view->scrolled += moves[m].rows;
            view->shifted = MAX(view->shifted + moves[m].columns, 0);
        }
    }
}

/* Adds a key to those typed so far, and returns the class that they now name, if any. */
static const json_t *type_class(const rf_desk *desk, rf_desk_view *view, int key) {
    g_autofree char *typed = g_strdup_printf("%s%c", view->typed, key);
    *view->typed = '\0';
    const json_t *classes = rf_field_at(desk->card, "classes");
    for (size_t c = 0; key > ' ' && key <= '~' && c < json_array_size(classes); c++) {
        const json_t *class = json_array_get(classes, c);
        if (g_str_equal(rf_string_at(class, "key"), typed))
            return class;
        if (g_str_has_prefix(rf_string_at(class, "key"), typed))
            g_strlcpy(view->typed, typed, sizeof view->typed);
    }
    return NULL;
}

/* A NULL class skips the module. */
static void answer(rf_desk *desk, const char *class_name, const char *note) {
    const json_t *card = desk->card;
    rf_desk_answer(desk, json_pack("{sO sO sO ss* ss* sb}", "id", rf_field_at(card, "id"),
                                   "version", rf_field_at(card, "version"), "news",
                                   rf_field_at(card, "news"), "label", class_name, "note",
                                   note && *note ? note : NULL, "skip", !class_name));
}

static void end_note(rf_desk_view *view) {
    if (view->note)
        g_string_free(g_steal_pointer(&view->note), true);
}

/* A note that was not saved stays, so that it need not be typed again. */
static void type_note(rf_desk *desk, rf_desk_view *view, int key) {
    GString *note = view->note;
    if (key == '\n') {
        g_autofree char *valid = g_utf8_make_valid(note->str, -1);
        answer(desk, rf_string_at(desk->card, "target"), g_strstrip(valid));
    } else if (key == RF_KEY_ESCAPE) {
        end_note(view);
    } else if (key == RF_KEY_BACKSPACE || key == '\b') {
        const char *last = g_utf8_find_prev_char(note->str, note->str + note->len);
        g_string_truncate(note, last ? last - note->str : 0);
    } else if (key >= ' ' && key < RF_KEY_UP) {
        g_string_append_c(note, (char)key);
    } else {
        move(view, key);
    }
}

/* A terminal does not tell a key that is held down from one that is pressed again, but by time. */
static bool is_held_down(sitting *self, int key) {
    gint64 gap_ms = (g_get_monotonic_time() - self->last_key_us) / G_TIME_SPAN_MILLISECOND;
    bool is_held = key == self->last_key && gap_ms < FIRST_REPEAT_MS &&
                   (gap_ms < NEXT_REPEAT_MS || rf_key_comes(STDIN_FILENO, NEXT_REPEAT_MS));
    self->last_key = is_held ? key : RF_KEY_NONE;
    return is_held;
}

static void command(sitting *self, int key) {
    rf_desk *desk = self->desk;
    const json_t *class = self->is_early ? NULL : type_class(desk, &self->view, key);
    if (json_is_true(rf_field_at(class, "takes_note")))
        self->view.note = g_string_new(NULL);
    else if (class || (key == 's' && desk->card && !self->is_early))
        answer(desk, rf_string_at(class, "name"), NULL);
    else if (key == 'u')
        rf_desk_undo(desk);
    else if (key == 'r' && rf_desk_has_only_skipped(desk))
        rf_desk_bring_back_skipped(desk);
    else if (key == 'e')
        edit(desk);
    else if (key == '?')
        self->view = (rf_desk_view){.pane = !self->view.pane};
    else
        move(&self->view, key);
    if (class || key == 's' || key == 'u')
        self->last_key = key;
}

/* Whether the sitting goes on. */
static bool press(sitting *self, int key) {
    bool is_held = is_held_down(self, key);
    int lower = key < RF_KEY_BACKSPACE ? g_ascii_tolower((char)key) : key;
    if (key == RF_KEY_CLOSED || (lower == 'q' && !self->view.note))
        return false;
    if (!is_held && self->view.note)
        type_note(self->desk, &self->view, key);
    else if (!is_held)
        command(self, lower);
    if (self->last_key == lower || key == '\n')
        self->last_key = key;
    self->last_key_us = g_get_monotonic_time();
    return true;
}

static void sit(rf_desk *desk) {
    sitting self = {desk, .last_key = RF_KEY_NONE};
    g_autoptr(json_t) shown = NULL;
    gint64 retry_us = 0;
    rf_screen_enter();
    while (!rf_stop_wanted()) {
        bool is_new = desk->query != shown;
        if (is_new) {
            json_decref(shown);
            shown = json_incref(desk->query);
            end_note(&self.view);
            self.view = (rf_desk_view){.pane = self.view.pane};
        }
        self.is_early = (is_new || self.is_early) && rf_key_comes(STDIN_FILENO, 0);
        rf_canvas *canvas = rf_screen_canvas();
        rf_draw_desk(canvas, desk, &self.view);
        rf_screen_show(canvas);
        if (is_new)
            rf_desk_look_ahead(desk);
        int key = rf_screen_key(TICK_MS, self.view.note);
        if (key != RF_KEY_NONE && !press(&self, key))
            break;
        if (key == RF_KEY_NONE && (!desk->query || desk->pending) &&
            g_get_monotonic_time() >= retry_us) {
            rf_desk_refresh(desk, NULL);
            retry_us = g_get_monotonic_time() + RETRY_US;
        }
    }
    end_note(&self.view);
    rf_screen_leave();
}

static void sum_up(const rf_desk *desk, bool as_json) {
    rf_sitting_sum sum = rf_desk_sum(desk);
    const char *mode = rf_string_at(desk->status, "mode");
    g_autoptr(json_t) summary = json_pack("{sb sI sI ss}", "ok", true, "labelled", sum.labelled,
                                          "skipped", sum.skipped, "mode", mode);
    g_autofree char *idle = rf_desk_why_idle(desk);
    if (as_json)
        rf_print_json(summary);
    else if (json_array_size(desk->changes) == 0 && rf_integer_at(desk->status, "pool") == 0)
        rf_print("%s\n", idle);
    else
        rf_print("You labelled %lld and skipped %lld. The mode is %s; `riffle next%s` shows where "
                 "to look.\n",
                 sum.labelled, sum.skipped, mode, desk->cards->options);
}

bool rf_label_interactively(const rf_call *call, GError **error) {
    if (!isatty(STDIN_FILENO) || !isatty(STDOUT_FILENO))
        return rf_fail(error, RF_ERROR_USAGE,
                       "labelling by key needs a terminal; else give an id and a class");
    if (!g_utf8_validate(call->labeler, -1, NULL))
        return rf_fail(error, RF_ERROR_USAGE, "the labeler's name is not UTF-8 text");
    g_autoptr(rf_cards) cards = rf_cards_new(call, ".", error);
    if (!cards)
        return false;
    rf_connection_set_patience(cards->connection, PATIENCE_MS);
    rf_catch_stop_signals();
    g_autoptr(rf_desk) desk = rf_desk_new(cards, call->labeler);
    if (!rf_desk_refresh(desk, error))
        return false;
    if (rf_integer_at(desk->status, "pool") > 0)
        sit(desk);
    rf_desk_settle(desk);
    if (desk->pending)
        return rf_fail(error, RF_ERROR_AWAY,
                       "the engine has not said whether your last answer was saved; when it is "
                       "back, `riffle show%s %s` tells",
                       cards->options, rf_string_at(rf_field_at(desk->pending, "to"), "id"));
    if (!rf_desk_release(desk, error))
        return false;
    sum_up(desk, call->json);
    return true;
}
