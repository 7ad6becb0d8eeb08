#include "clients/cli/command.h"

#include "clients/cli/output.h"

json_t *rf_call_engine(const rf_call *call, json_t *request, GError **error) {
    g_autoptr(json_t) taken = request;
    if (!taken) {
        g_set_error(error, RF_ERROR, RF_ERROR_USAGE, "an argument is not UTF-8 text");
        return NULL;
    }
    g_autoptr(rf_connection) connection = rf_connection_new(&call->address, error);
    return connection ? rf_connection_call(connection, json_incref(taken), NULL, error) : NULL;
}

rf_source *rf_call_source(const char *path, const rf_source_options *options, GError **error) {
    rf_source *source = rf_source_new(path, options, error);
    if (source)
        rf_print_lines(stderr, "", rf_source_guesses(source));
    return source;
}
