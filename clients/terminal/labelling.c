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
    FAR_ROWS = 1000000,
    SHIFT_COLUMNS = 20
};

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
    rf_desk_refresh(desk);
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
static const char *type_class(const rf_desk *desk, rf_desk_view *view, int key) {
    g_autofree char *typed = g_strdup_printf("%s%c", view->typed, key);
    *view->typed = '\0';
    const json_t *classes = json_object_get(desk->card, "classes");
    for (size_t c = 0; key > ' ' && key <= '~' && c < json_array_size(classes); c++) {
        const json_t *class = json_array_get(classes, c);
        if (g_str_equal(rf_string_at(class, "key"), typed))
            return rf_string_at(class, "name");
        if (g_str_has_prefix(rf_string_at(class, "key"), typed))
            g_strlcpy(view->typed, typed, sizeof view->typed);
    }
    return NULL;
}

static void press(rf_desk *desk, rf_desk_view *view, int key) {
    g_autoptr(json_t) before = json_incref(desk->query);
    const char *class_name = type_class(desk, view, key);
    if (class_name || key == 's')
        rf_desk_answer(desk, class_name);
    else if (key == 'u')
        rf_desk_undo(desk);
    else if (key == 'e')
        edit(desk);
    else if (key == '?')
        *view = (rf_desk_view){.pane = !view->pane};
    else
        move(view, key);
    if (desk->query != before)
        *view = (rf_desk_view){.pane = view->pane};
}

static void sit(rf_desk *desk) {
    rf_desk_view view = {0};
    gint64 retry_us = 0;
    rf_screen_enter();
    for (int key = RF_KEY_NONE; key != 'q' && key != RF_KEY_CLOSED && !rf_stop_wanted();) {
        if (key != RF_KEY_NONE) {
            press(desk, &view, key);
        } else if (!desk->query && g_get_monotonic_time() >= retry_us) {
            rf_desk_refresh(desk);
            retry_us = g_get_monotonic_time() + RETRY_US;
        }
        rf_canvas *canvas = rf_screen_canvas();
        rf_draw_desk(canvas, desk, &view);
        rf_screen_show(canvas);
        key = rf_screen_key(TICK_MS);
    }
    rf_screen_leave();
}

static void sum_up(const rf_desk *desk, bool as_json) {
    json_int_t labelled = 0, answered = json_array_size(desk->answered);
    for (json_int_t a = 0; a < answered; a++)
        labelled += rf_string_at(json_array_get(desk->answered, a), "label") != NULL;
    const char *mode = rf_string_at(desk->status, "mode");
    g_autoptr(json_t) summary = json_pack("{sb sI sI ss}", "ok", true, "labelled", labelled,
                                          "skipped", answered - labelled, "mode", mode);
    if (as_json)
        rf_print_json(summary);
    else if (answered == 0 && rf_integer_at(desk->status, "pool") == 0)
        rf_print("%s\n", rf_desk_why_idle(desk));
    else
        rf_print("You labelled %lld and skipped %lld. The mode is %s; `riffle next` shows where to "
                 "look.\n",
                 labelled, answered - labelled, mode);
}

bool rf_label_interactively(const rf_call *call, GError **error) {
    if (!isatty(STDIN_FILENO) || !isatty(STDOUT_FILENO))
        return rf_fail(error, RF_ERROR_USAGE,
                       "labelling by key needs a terminal; else give an id and a class");
    if (!g_utf8_validate(call->labeler, -1, NULL))
        return rf_fail(error, RF_ERROR_USAGE, "the labeler's name is not UTF-8 text");
    g_autoptr(rf_connection) connection = rf_connection_new(&call->address, error);
    if (!connection)
        return false;
    rf_connection_set_patience(connection, PATIENCE_MS);
    rf_catch_stop_signals();
    g_autoptr(rf_desk) desk = rf_desk_new(connection, call->labeler, ".", error);
    if (!desk)
        return false;
    if (rf_integer_at(desk->status, "pool") > 0)
        sit(desk);
    if (!rf_desk_release(desk, error))
        return false;
    sum_up(desk, call->json);
    return true;
}
