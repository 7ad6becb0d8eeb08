#include "clients/scan/git/repository.h"

/* NULL unsets. The first five would point git away from the repository that was named, as they do
 * while a hook runs. */
static const char *const VARIABLES[][2] = {
    {"GIT_DIR", NULL},          {"GIT_WORK_TREE", NULL},        {"GIT_INDEX_FILE", NULL},
    {"GIT_COMMON_DIR", NULL},   {"GIT_OBJECT_DIRECTORY", NULL}, {"GIT_DIFF_OPTS", NULL},
    {"GIT_NO_LAZY_FETCH", "1"}, {"GIT_ALLOW_PROTOCOL", "none"}, {"GIT_FLUSH", "0"},
};

GBytes *rf_git(const rf_repository *self, const char *const *arguments, const GString *input,
               GError **error) {
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, "git", "-C", self->root, "-c", "core.fsmonitor=false", "-c",
                            "core.hooksPath=/dev/null", NULL);
    g_strv_builder_addv(builder, (const char **)arguments);
    g_auto(GStrv) all = g_strv_builder_end(builder);
    rf_process git = {(const char *const *)all, self->environment, input};
    return rf_process_run(&git, error);
}

char *rf_git_answer(const rf_repository *self, const char *const *arguments, GError **error) {
    g_autoptr(GBytes) output = rf_git(self, arguments, NULL, error);
    if (!output)
        return NULL;
    size_t length;
    const char *text = g_bytes_get_data(output, &length);
    return g_strndup(text, length ? length - 1 : 0);
}

const char *rf_shallow_advice(const rf_repository *self) {
    return self->shallow ? " in this shallow clone; run `git fetch --unshallow`, or check out with "
                           "fetch-depth: 0"
                         : "";
}

char *rf_repository_resolve(const rf_repository *self, const char *revision, GError **error) {
    g_autofree char *commit = g_strconcat(revision, "^{commit}", NULL);
    char *id = rf_git_answer(
        self, RF_GIT_ARGUMENTS("rev-parse", "--verify", "--end-of-options", commit), NULL);
    if (!id)
        g_set_error(error, RF_ERROR, RF_ERROR_UNKNOWN, "%s has no commit \"%s\"%s", self->root,
                    revision, rf_shallow_advice(self));
    return id;
}

static bool find_folders(rf_repository *self, GError **error) {
    g_autofree char *answers =
        rf_git_answer(self,
                      RF_GIT_ARGUMENTS("rev-parse", "--is-shallow-repository",
                                       "--is-inside-work-tree", "--git-path", "objects"),
                      error);
    if (!answers) {
        g_prefix_error(error, "cannot read %s as a git repository: ", self->root);
        return false;
    }
    g_auto(GStrv) facts = g_strsplit(answers, "\n", 3);
    if (g_strv_length(facts) < 3)
        return rf_fail(error, RF_ERROR_MALFORMED, "git rev-parse did not describe %s", self->root);
    self->shallow = g_str_equal(facts[0], "true");
    self->bare = !g_str_equal(facts[1], "true");
    g_autofree char *start = realpath(self->root, NULL);
    self->objects = g_canonicalize_filename(facts[2], start);
    const char *question = self->bare ? "--absolute-git-dir" : "--show-toplevel";
    char *root = rf_git_answer(self, RF_GIT_ARGUMENTS("rev-parse", question), error);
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
    self->root = g_strdup(*path ? path : ".");
    self->environment = g_get_environ();
    for (size_t i = 0; i < G_N_ELEMENTS(VARIABLES); i++) {
        const char *name = VARIABLES[i][0], *value = VARIABLES[i][1];
        self->environment = value ? g_environ_setenv(self->environment, name, value, true)
                                  : g_environ_unsetenv(self->environment, name);
    }
    if (!find_folders(self, error))
        return NULL;
    self->head = rf_repository_resolve(self, "HEAD", NULL);
    if (!self->head) {
        g_set_error(error, RF_ERROR, RF_ERROR_INVALID,
                    "%s has no commits yet, and only committed files are measured", self->root);
        return NULL;
    }
    const char *names = "^(remote\\..*\\.(promisor|partialclonefilter)|extensions\\.partialclone)$";
    g_autofree char *settings =
        rf_git_answer(self, RF_GIT_ARGUMENTS("config", "--get-regexp", names, "!^false$"), NULL);
    self->partial = settings;
    self->treeless = settings && strstr(settings, "tree:");
    return g_steal_pointer(&self);
}

void rf_repository_free(rf_repository *self) {
    if (!self)
        return;
    g_strfreev(self->environment);
    g_free(self->head);
    g_free(self->objects);
    g_free(self->root);
    g_free(self);
}
