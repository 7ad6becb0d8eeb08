#include "clients/scan/repository.h"

/* Set while a hook runs, these would point git away from the repository that was named. */
static const char *const REDIRECTIONS[] = {"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE",
                                           "GIT_COMMON_DIR"};

static GBytes *run_git(const char *directory, char **environment, const char *const *arguments,
                       const GString *input, GError **error) {
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, "git", "-C", directory, "-c", "core.fsmonitor=false", "-c",
                            "core.hooksPath=/dev/null", "-c", "core.splitIndex=false", NULL);
    g_strv_builder_addv(builder, (const char **)arguments);
    g_auto(GStrv) all = g_strv_builder_end(builder);
    rf_process git = {(const char *const *)all, .environment = environment, .input = input};
    return rf_process_run(&git, error);
}

GBytes *rf_git(const rf_repository *self, const char *const *arguments, const GString *input,
               GError **error) {
    return run_git(self->root, self->environment, arguments, input, error);
}

GBytes *rf_git_with_index(const rf_repository *self, const char *index,
                          const char *const *arguments, const GString *input, GError **error) {
    g_auto(GStrv) environment =
        g_environ_setenv(g_strdupv(self->environment), "GIT_INDEX_FILE", index, true);
    return run_git(self->root, environment, arguments, input, error);
}

/* A command's output less the line feed at its end. */
static char *answer(const rf_repository *self, const char *const *arguments, GError **error) {
    g_autoptr(GBytes) output = rf_git(self, arguments, NULL, error);
    if (!output)
        return NULL;
    size_t length;
    const char *text = g_bytes_get_data(output, &length);
    return g_strndup(text, length ? length - 1 : 0);
}

char *rf_repository_resolve(const rf_repository *self, const char *revision, GError **error) {
    g_autofree char *commit = g_strconcat(revision, "^{commit}", NULL);
    char *id =
        answer(self, RF_GIT_ARGUMENTS("rev-parse", "--verify", "--end-of-options", commit), NULL);
    if (!id)
        g_set_error(error, RF_ERROR, RF_ERROR_UNKNOWN, "%s has no commit \"%s\"", self->root,
                    revision);
    return id;
}

static bool find_root(rf_repository *self, GError **error) {
    g_autofree char *facts = answer(
        self, RF_GIT_ARGUMENTS("rev-parse", "--is-shallow-repository", "--is-inside-work-tree"),
        error);
    if (!facts) {
        g_prefix_error(error, "cannot read %s as a git repository: ", self->root);
        return false;
    }
    self->shallow = g_str_has_prefix(facts, "true");
    const char *question =
        g_str_has_suffix(facts, "true") ? "--show-toplevel" : "--absolute-git-dir";
    char *root = answer(self, RF_GIT_ARGUMENTS("rev-parse", question), error);
    g_free(self->root);
    self->root = root;
    return root;
}

rf_repository *rf_repository_new(const char *path, GError **error) {
    g_autofree char *program = g_find_program_in_path("git");
    if (!program) {
        g_set_error(error, RF_ERROR, RF_ERROR_UNKNOWN, "git is not installed: apt install git");
        return NULL;
    }
    g_autoptr(rf_repository) self = g_new0(rf_repository, 1);
    self->root = g_strdup(path);
    self->environment = g_environ_setenv(g_get_environ(), "GIT_NO_LAZY_FETCH", "1", true);
    self->environment = g_environ_setenv(self->environment, "GIT_FLUSH", "0", true);
    for (size_t i = 0; i < G_N_ELEMENTS(REDIRECTIONS); i++)
        self->environment = g_environ_unsetenv(self->environment, REDIRECTIONS[i]);
    if (!find_root(self, error))
        return NULL;
    self->head = rf_repository_resolve(self, "HEAD", NULL);
    if (!self->head) {
        g_set_error(error, RF_ERROR, RF_ERROR_INVALID,
                    "%s has no commits yet, and only committed files are measured", self->root);
        return NULL;
    }
    const char *names = "^(remote\\..*\\.(promisor|partialclonefilter)|extensions\\.partialclone)$";
    g_autofree char *settings =
        answer(self, RF_GIT_ARGUMENTS("config", "--get-regexp", names, "!^false$"), NULL);
    self->partial = settings;
    self->treeless = settings && strstr(settings, "tree:");
    return g_steal_pointer(&self);
}

void rf_repository_free(rf_repository *self) {
    if (!self)
        return;
    g_strfreev(self->environment);
    g_free(self->head);
    g_free(self->root);
    g_free(self);
}
