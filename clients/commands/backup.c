/* `riffle backup`: copies a project, which may be in use. */
#include "clients/cli/output.h"
#include "clients/cli/own_directory.h"
#include "engine/project/server/upkeep.h"

static gboolean salvage;

static const GOptionEntry OPTIONS[] = {
    {"salvage", 0, 0, G_OPTION_ARG_NONE, &salvage,
     "If a record is damaged, copy those before it instead of failing", NULL},
    {0},
};

static bool run(const rf_call *call, GError **error) {
    const char *destination = call->arguments[0];
    g_autofree char *directory = rf_own_directory(call, false, error);
    g_autoptr(json_t) result =
        directory ? rf_upkeep_backup(directory, destination, salvage, error) : NULL;
    if (!result)
        return false;
    if (rf_integer_at(result, "lost"))
        rf_tell("The last %lld records are left out, as the first of them is damaged.\n",
                rf_integer_at(result, "lost"));
    g_autofree char *size = g_format_size(rf_integer_at(result, "bytes"));
    if (call->json)
        rf_print_json(result);
    else
        rf_print("Verified and copied %lld records (%s) to %s.\n", rf_integer_at(result, "records"),
                 size, destination);
    return true;
}

const rf_command rf_backup_command = {
    .name = "backup",
    .arguments = "DEST",
    .summary = "Copy the project, even while it is in use",
    .details =
        "DEST is a new or empty directory. The copy holds all that was acknowledged when the\n"
        "backup began, and the admitted keys. It is a project like any other: use it with\n"
        "--dir, or move it into the place of the original.\n\n"
        "  riffle backup /var/backups/riffle-monday\n"
        "  riffle check --dir /var/backups/riffle-monday\n",
    .least_arguments = 1,
    .most_arguments = 1,
    .takes = RF_TAKES_PROJECT,
    .options = OPTIONS,
    .run = run,
};
