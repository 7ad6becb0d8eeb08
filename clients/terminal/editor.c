#include "clients/terminal/editor.h"

/* Any other editor might take "+12" for a file's name. */
static const char *const TAKE_A_LINE[] = {"vi",   "vim",   "nvim",        "gvim",   "view",
                                          "nano", "emacs", "emacsclient", "micro",  "kak",
                                          "joe",  "gedit", "hx",          "editor", NULL};

static const char *editor_command(void) {
    const char *editor = g_getenv("EDITOR"), *visual = g_getenv("VISUAL");
    if (editor && *editor)
        return editor;
    return visual && *visual ? visual : "vi";
}

bool rf_edit(const char *file, long long line, GError **error) {
    g_assert(g_path_is_absolute(file));
    g_auto(GStrv) words = NULL;
    if (!g_shell_parse_argv(editor_command(), NULL, &words, error))
        return false;
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_addv(builder, (const char **)words);
    g_autofree char *name = g_path_get_basename(words[0]);
    g_autofree char *place = g_strdup_printf("+%lld", line);
    if (line > 0 && g_strv_contains(TAKE_A_LINE, name))
        g_strv_builder_add(builder, place);
    g_strv_builder_add(builder, file);
    g_auto(GStrv) command = g_strv_builder_end(builder);
    int status;
    return g_spawn_sync(NULL, command, NULL, G_SPAWN_SEARCH_PATH | G_SPAWN_CHILD_INHERITS_STDIN,
                        NULL, NULL, NULL, NULL, &status, error) &&
           g_spawn_check_wait_status(status, error);
}
