#include "clients/cli/exhaustion.h"

#include <errno.h>
#include <signal.h>
#include <unistd.h>

#include "proto/document.h"

static void give_up(void) {
    static const char MESSAGE[] = "riffle: out of memory. Nothing that was stored is lost; raise "
                                  "the limit (ulimit -v), or use a larger machine.\n";
    G_GNUC_UNUSED ssize_t written = write(STDERR_FILENO, MESSAGE, sizeof MESSAGE - 1);
    _exit(EXIT_FAILURE);
}

/* GLib tells of a failed allocation by a fatal message. */
static GLogWriterOutput write_log(GLogLevelFlags level, const GLogField *fields, gsize count,
                                  void *data) {
    if (level & G_LOG_LEVEL_ERROR && errno == ENOMEM)
        give_up();
    return g_log_writer_default(level, fields, count, data);
}

/* ZeroMQ and tree-sitter abort, and so does GLib if it has no room even for its message. */
static void on_abort(G_GNUC_UNUSED int number) {
    if (errno == ENOMEM)
        give_up();
}

void rf_exhaustion_prepare(void) {
    g_log_set_writer_func(write_log, NULL, NULL);
    sigaction(SIGABRT, &(struct sigaction){.sa_handler = on_abort, .sa_flags = SA_RESETHAND}, NULL);
    /* Jansson would return NULL, which reads as a field that is absent. */
    json_set_alloc_funcs(g_malloc, g_free);
}
