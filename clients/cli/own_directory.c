#include "clients/cli/own_directory.h"

char *rf_own_directory(const rf_call *call, bool creates, GError **error) {
    if (call->address.endpoint || call->address.key_file) {
        g_set_error(error, RF_ERROR, RF_ERROR_USAGE,
                    "this works on the project's own files: give --dir, not --connect or --key");
        return NULL;
    }
    const char *directory = call->address.directory;
    return rf_directory_require(directory, creates, error) ? g_strdup(directory) : NULL;
}
