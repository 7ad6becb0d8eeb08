/* `riffle key`: makes, lists and revokes the keys that a server admits. */
#include "clients/cli/output.h"
#include "clients/cli/own_directory.h"
#include "clients/views/grid.h"
#include "engine/project/server/keyring.h"

static char *role, *output;

static const GOptionEntry OPTIONS[] = {
    {"role", 0, 0, G_OPTION_ARG_FILENAME, &role, "For add: feed, label, read or admin", "ROLE"},
    {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output,
     "For add: the key file (NAME.key in the project's directory)", "FILE"},
    {0},
};

static bool add(rf_keyring *keyring, const char *directory, const rf_call *call, GError **error) {
    const char *name = call->arguments[1];
    /* By default the secret lies where neither git nor another user can pick it up. */
    g_autofree char *file_name = g_strdelimit(g_strconcat(name, ".key", NULL), "/", '_');
    g_autofree char *path =
        output ? g_strdup(output) : g_build_filename(directory, file_name, NULL);
    if (!rf_keyring_admit(keyring, name, role, path, error))
        return false;
    g_autofree char *shown = g_filename_display_name(path);
    g_autoptr(json_t) result =
        json_pack("{sb ss ss ss}", "ok", true, "name", name, "role", role, "file", shown);
    if (call->json)
        rf_print_json(result);
    else
        rf_print("Admitted %s with the role %s. Give them this file, for --key:\n%s\n", name, role,
                 shown);
    return true;
}

static bool revoke_key(rf_keyring *keyring, G_GNUC_UNUSED const char *directory,
                       const rf_call *call, GError **error) {
    if (!rf_keyring_revoke(keyring, call->arguments[1], error))
        return false;
    g_autoptr(json_t) result = json_pack("{sb ss}", "ok", true, "revoked", call->arguments[1]);
    if (call->json)
        rf_print_json(result);
    else
        rf_print("Revoked the key of %s.\n", call->arguments[1]);
    return true;
}

static bool list(rf_keyring *keyring, G_GNUC_UNUSED const char *directory, const rf_call *call,
                 G_GNUC_UNUSED GError **error) {
    json_t *keys = rf_keyring_list(keyring), *key;
    g_autoptr(json_t) result = json_pack("{sb so}", "ok", true, "keys", keys);
    g_autoptr(rf_grid) grid = rf_grid_new("name|role|public key");
    size_t index;
    json_array_foreach (keys, index, key) {
        rf_grid_add(grid, "%s", rf_string_at(key, "name"));
        rf_grid_add(grid, "%s", rf_string_at(key, "role"));
        rf_grid_add(grid, "%s", rf_string_at(key, "public"));
    }
    if (call->json)
        rf_print_json(result);
    else if (json_array_size(keys))
        rf_grid_print(grid);
    else
        rf_print("No key is admitted. `riffle key add NAME --role ROLE` makes one.\n");
    return true;
}

static const struct action {
    const char *name;
    size_t argument_count;
    bool (*run)(rf_keyring *keyring, const char *directory, const rf_call *call, GError **error);
} ACTIONS[] = {{"add", 2, add}, {"revoke", 2, revoke_key}, {"list", 1, list}, {0}};

static bool run(const rf_call *call, GError **error) {
    const struct action *action = ACTIONS;
    while (action->name && !g_str_equal(action->name, call->arguments[0]))
        action++;
    if (action->argument_count != call->argument_count)
        return rf_fail(error, RF_ERROR_USAGE, "expected add NAME, revoke NAME or list");
    bool adds = action->run == add;
    if (adds && !rf_role_named(role))
        return rf_fail(error, RF_ERROR_USAGE, "add needs --role feed, label, read or admin");
    if (!adds && (role || output))
        return rf_fail(error, RF_ERROR_USAGE, "--role and --output go only with add");
    g_autofree char *directory = rf_own_directory(call, adds, error);
    g_autoptr(rf_lock) lock = directory ? rf_directory_lock(directory, error) : NULL;
    if (!lock)
        return false;
    g_autoptr(rf_keyring) keyring = rf_keyring_new(directory);
    return rf_keyring_refresh(keyring, error) && action->run(keyring, directory, call, error);
}

const rf_command rf_key_command = {
    .name = "key",
    .arguments = "add NAME | revoke NAME | list",
    .summary = "Admit others to the server, or revoke their keys",
    .details = "A key has one role:\n"
               "  feed    sends and removes rows, and sees no measures, labels or risks\n"
               "  read    sees everything, and changes nothing\n"
               "  label   reads, and labels under the key's name\n"
               "  admin   does all of these, and configures\n"
               "A running server follows each change at once.\n\n"
               "  riffle key add nightly --role feed -o nightly.key\n"
               "  riffle feed measures.csv --connect tcp://HOST:5555 --key nightly.key\n"
               "  riffle key revoke nightly\n",
    .least_arguments = 1,
    .most_arguments = 2,
    .takes = RF_TAKES_PROJECT,
    .options = OPTIONS,
    .run = run,
};
