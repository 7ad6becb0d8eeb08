/* `riffle where`: says which directory holds the project. */
#include "clients/cli/output.h"
#include "clients/cli/own_directory.h"

static bool run(const rf_call *call, GError **error) {
    if (call->address.endpoint)
        return rf_fail(error, RF_ERROR_USAGE, "a server does not tell where its project is");
    const char *directory = call->address.directory;
    g_autofree char *shown = g_filename_display_name(directory);
    bool exists = rf_directory_require(directory, false, NULL);
    g_autoptr(json_t) result =
        json_pack("{sb ss sb sb}", "ok", true, "directory", shown, "exists", exists, "served",
                  exists && rf_directory_is_served(directory));
    if (call->json)
        rf_print_json(result);
    else
        rf_print("%s\n", directory);
    return true;
}

const rf_command rf_where_command = {
    .name = "where",
    .summary = "Print the project's directory",
    .details =
        "Without --dir, a command uses the first of these:\n"
        "  1. the working directory's own project, which is .riffle or under the git directory\n"
        "  2. the repository's scanned project, from any subfolder\n"
        "  3. a new project: under the git directory, or outside a repository in .riffle\n",
    .takes = RF_TAKES_PROJECT,
    .run = run,
};
