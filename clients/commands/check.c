/* `riffle check`: verifies a project's store. */
#include "clients/cli/output.h"
#include "clients/cli/own_directory.h"
#include "clients/views/grid.h"
#include "engine/project/server/upkeep.h"

static void print_findings(const json_t *result) {
    g_autoptr(rf_grid) grid = rf_grid_new("|");
    g_autofree char *size = g_format_size(rf_integer_at(result, "bytes"));
    rf_grid_add(grid, "format");
    rf_grid_add(grid, "%lld", rf_integer_at(result, "format"));
    rf_grid_add(grid, "records");
    rf_grid_add(grid, "%lld (%s), all sound", rf_integer_at(result, "records"), size);
    rf_grid_add(grid, "snapshot");
    if (rf_optional_string(result, "snapshot_fault"))
        rf_grid_add(grid, "%s, as %s", rf_string_at(result, "snapshot"),
                    rf_string_at(result, "snapshot_fault"));
    else
        rf_grid_add(grid, "%s", rf_string_at(result, "snapshot"));
    rf_grid_print(grid);
}

static bool run(const rf_call *call, GError **error) {
    g_autofree char *directory = rf_own_directory(call, false, error);
    g_autoptr(json_t) result = directory ? rf_upkeep_check(directory, error) : NULL;
    if (result && call->json)
        rf_print_json(result);
    else if (result)
        print_findings(result);
    return result;
}

const rf_command rf_check_command = {
    .name = "check",
    .summary = "Verify the project's store",
    .details =
        "Verifies the checksum of every record, and that the snapshot of the models is what\n"
        "learning from the records gives. A bad snapshot is rebuilt; a bad record is an\n"
        "error. The project may be in use meanwhile.\n",
    .takes = RF_TAKES_PROJECT,
    .run = run,
};
