#include "clients/scan/review/work_tree.h"

#include <fcntl.h>
#include <sys/stat.h>

#include "clients/scan/git/objects.h"
#include "clients/scan/outline/code.h"

struct rf_work_tree {
    rf_objects *scratch;
    rf_repository repository; /* it owns `objects`, `head` and `environment` */
};

static void set_variable(rf_repository *repository, const char *name, const char *value) {
    repository->environment = g_environ_setenv(repository->environment, name, value, true);
}

/* The copy keeps the index's time, by which git knows which files it must read again. */
static bool copy_index(const rf_repository *repository, const char *copy, GError **error) {
    g_autofree char *name =
        rf_git_answer(repository, RF_GIT_ARGUMENTS("rev-parse", "--git-path", "index"), error);
    if (!name)
        return false;
    g_autofree char *path = g_canonicalize_filename(name, repository->root);
    struct stat status;
    if (stat(path, &status) != 0)
        return true;
    g_autofree char *bytes = NULL;
    gsize length;
    if (!g_file_get_contents(path, &bytes, &length, error) ||
        !g_file_set_contents_full(copy, bytes, (gssize)length, G_FILE_SET_CONTENTS_NONE, 0600,
                                  error))
        return false;
    utimensat(AT_FDCWD, copy, (struct timespec[]){status.st_atim, status.st_mtim}, 0);
    return true;
}

static bool stage_all(const rf_repository *repository, GError **error) {
    g_autoptr(GBytes) staged = rf_git(repository,
                                      RF_GIT_ARGUMENTS("-c", "core.splitIndex=false", "-c",
                                                       "core.safecrlf=false", "add", "--update"),
                                      NULL, error);
    g_autoptr(GBytes) others =
        staged ? rf_git(repository, RF_GIT_ARGUMENTS("ls-files", "-z", "-o", "--exclude-standard"),
                        NULL, error)
               : NULL;
    if (!others)
        return false;
    g_autoptr(GString) paths = g_string_new(NULL);
    rf_output names = rf_output_of(others);
    for (const char *path; (path = rf_output_take(&names, '\0'));)
        if (rf_code_extension(path))
            g_string_append_len(paths, path, (gssize)strlen(path) + 1);
    g_autoptr(GBytes) printed =
        rf_git(repository,
               RF_GIT_ARGUMENTS("-c", "core.splitIndex=false", "-c", "core.safecrlf=false",
                                "update-index", "--add", "--remove", "--replace", "-z", "--stdin"),
               paths, error);
    return printed;
}

/* It has the date of the commit before it, since "today" is never the clock. */
static bool commit_staged(rf_repository *repository, GError **error) {
    g_autofree char *tree = rf_git_answer(
        repository, RF_GIT_ARGUMENTS("-c", "core.splitIndex=false", "write-tree"), error);
    g_autofree char *facts =
        tree ? rf_git_answer(repository,
                             RF_GIT_ARGUMENTS("rev-list", "-1", "--encoding=UTF-8",
                                              "--format=%T %ct", repository->head, "--"),
                             error)
             : NULL;
    if (!facts || strstr(facts, tree))
        return facts;
    g_autofree char *text = g_strdup_printf(
        "tree %s\nparent %s\nauthor - <-> %s +0000\ncommitter - <-> %s +0000\n\n-\n", tree,
        repository->head, strrchr(facts, ' ') + 1, strrchr(facts, ' ') + 1);
    g_autoptr(GString) commit = g_string_new(text);
    g_autoptr(GBytes) id =
        rf_git(repository, RF_GIT_ARGUMENTS("hash-object", "-t", "commit", "-w", "--stdin"), commit,
               error);
    if (!id)
        return false;
    g_free(repository->head);
    repository->head = g_strchomp(g_strdup(g_bytes_get_data(id, NULL)));
    return true;
}

rf_work_tree *rf_work_tree_new(const rf_repository *repository, GError **error) {
    rf_objects *scratch = rf_objects_new(repository, error);
    if (!scratch)
        return NULL;
    rf_work_tree *self = g_new(rf_work_tree, 1);
    *self = (rf_work_tree){scratch, *repository};
    rf_repository *own = &self->repository;
    own->objects = g_build_filename(rf_objects_folder(scratch), "objects", NULL);
    own->head = g_strdup(repository->head);
    own->environment = g_strdupv(repository->environment);
    g_autofree char *index = g_build_filename(rf_objects_folder(scratch), "staged", NULL);
    set_variable(own, "GIT_OBJECT_DIRECTORY", own->objects);
    set_variable(own, "GIT_INDEX_FILE", index);
    bool made =
        copy_index(repository, index, error) && stage_all(own, error) && commit_staged(own, error);
    own->environment = g_environ_unsetenv(own->environment, "GIT_INDEX_FILE");
    if (!made)
        g_clear_pointer(&self, rf_work_tree_free);
    return self;
}

void rf_work_tree_free(rf_work_tree *self) {
    if (!self)
        return;
    g_strfreev(self->repository.environment);
    g_free(self->repository.head);
    g_free(self->repository.objects);
    rf_objects_free(self->scratch);
    g_free(self);
}

const rf_repository *rf_work_tree_repository(const rf_work_tree *self) {
    return &self->repository;
}
