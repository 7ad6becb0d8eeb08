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

bool rf_call_apply_seed(const rf_call *call, GError **error) {
    if (!call->has_seed)
        return true;
    json_t *request = json_pack("{ss sI}", "op", "configure", "seed", (json_int_t)call->seed);
    g_autoptr(json_t) reply = rf_call_engine(call, request, error);
    return reply != NULL;
}

rf_source *rf_call_source(const char *path, const rf_source_options *options, GError **error) {
    rf_source *source = rf_source_new(path, options, error);
    if (source)
        rf_print_lines(stderr, "", rf_source_guesses(source));
    return source;
}

bool rf_call_and_print(const rf_call *call, json_t *request, rf_printer *print, GError **error) {
    g_autoptr(json_t) reply = rf_call_engine(call, request, error);
    if (reply)
        (call->json ? rf_print_json : print)(reply);
    return reply != NULL;
}

json_t *rf_with_ids(json_t *request, const rf_call *call) {
    g_autoptr(json_t) taken = request;
    g_autoptr(json_t) ids = json_array();
    for (size_t i = 0; i < call->argument_count; i++)
        if (json_array_append_new(ids, json_string(call->arguments[i])) != 0)
            return NULL;
    if (call->argument_count > 0)
        json_object_set(taken, "ids", ids);
    return g_steal_pointer(&taken);
}
