/* `riffle watch`: what happens in a project, as it happens. */
#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdio_ext.h>
#include <unistd.h>

#include "clients/cli/command.h"
#include "clients/cli/output.h"
#include "clients/terminal/dashboard.h"
#include "clients/terminal/event_words.h"
#include "clients/terminal/signals.h"

enum { WAIT_MS = 250, PATIENCE_MS = 2000, FROM_NOW = -1 };

static gint64 after = FROM_NOW;
static gboolean as_lines;

static const GOptionEntry OPTIONS[] = {
    {"after", 0, 0, G_OPTION_ARG_INT64, &after,
     "Start after event N, or with 0 at the first (else from now)", "N"},
    {"lines", 0, 0, G_OPTION_ARG_NONE, &as_lines, "One line an event, on a terminal too", NULL},
    {0},
};

static bool reader_has_left(void) {
    return poll(&(struct pollfd){.fd = STDOUT_FILENO}, 1, 0) > 0;
}

static void print_event(const json_t *event, bool as_json) {
    if (as_json) {
        rf_print_json(event);
        return;
    }
    g_autofree char *time = rf_local_time(rf_integer_at(event, "time"));
    g_autofree char *words = rf_event_words(event);
    rf_print("%s %6lld  %s\n", time, rf_integer_at(event, "number"), words);
}

/* Prints the events that come within a short wait, and moves `after` past them. */
static bool print_more(rf_connection *connection, bool as_json, GError **error) {
    if (after == FROM_NOW) {
        g_autoptr(json_t) status =
            rf_connection_call(connection, json_pack("{ss}", "op", "status"), NULL, error);
        if (!status)
            return false;
        after = rf_integer_at(status, "last_event");
        rf_tell("Watching for events after number %" G_GINT64_FORMAT ".\n", after);
    }
    g_autoptr(json_t) events = rf_connection_events(connection, after, WAIT_MS, error);
    for (size_t e = 0; e < json_array_size(events) && !rf_stop_wanted(); e++) {
        print_event(json_array_get(events, e), as_json);
        after = rf_integer_at(json_array_get(events, e), "number");
    }
    return events != NULL;
}

static bool print_lines(rf_connection *connection, bool as_json, GError **error) {
    signal(SIGPIPE, SIG_IGN);
    bool away = false;
    while (!rf_stop_wanted() && !reader_has_left()) {
        g_autoptr(GError) cause = NULL;
        if (!print_more(connection, as_json, &cause) && cause->code != RF_ERROR_AWAY) {
            g_propagate_error(error, g_steal_pointer(&cause));
            return false;
        }
        if (away != (cause != NULL) && !rf_stop_wanted())
            rf_tell(cause ? "The engine is away. Waiting for it.\n" : "The engine is back.\n");
        away = cause != NULL;
        if ((fflush(stdout) != 0 || ferror(stdout)) && !rf_stop_wanted() && !reader_has_left())
            return rf_fail(error, RF_ERROR_STORAGE, "cannot write an event: %s", g_strerror(errno));
    }
    __fpurge(stdout);
    clearerr(stdout);
    return true;
}

static bool run(const rf_call *call, GError **error) {
    if (after < FROM_NOW)
        return rf_fail(error, RF_ERROR_USAGE, "--after takes an event's number, or 0");
    rf_address address = call->address;
    address.creates = true;
    g_autoptr(rf_connection) connection = rf_connection_new(&address, error);
    if (!connection)
        return false;
    rf_connection_set_patience(connection, PATIENCE_MS);
    rf_catch_stop_signals();
    if (call->json || as_lines || !isatty(STDOUT_FILENO))
        return print_lines(connection, call->json, error);
    return rf_show_dashboard(connection, MAX(after, 0), error);
}

const rf_command rf_watch_command = {
    .name = "watch",
    .arguments = "",
    .summary = "Follow scores, labels and the mode as they change",
    .details = "On a terminal it is a live view, which q ends. In a pipe it prints one line an\n"
               "event, and with --json one JSON object a line. It waits for a server that is\n"
               "away, and then prints what it missed.\n\n"
               "  riffle watch\n"
               "  riffle watch --after 0 --json > events.jsonl\n",
    .takes = RF_TAKES_PROJECT,
    .options = OPTIONS,
    .run = run,
};
