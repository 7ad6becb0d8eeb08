#include "clients/scan/git/objects.h"

#include <ftw.h>
#include <glib/gstdio.h>

enum { SHA1_DIGITS = 40, OPEN_FOLDERS = 8 };

struct rf_objects {
    rf_repository borrower;
};

static bool write_file(const char *root, const char *name, const char *text, GError **error) {
    g_autofree char *path = g_build_filename(root, name, NULL);
    g_autofree char *folder = g_path_get_dirname(path);
    g_mkdir_with_parents(folder, 0700);
    return g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_NONE, 0600, error);
}

rf_objects *rf_objects_new(const rf_repository *repository, GError **error) {
    g_autofree char *made = g_dir_make_tmp("riffle-XXXXXX", error);
    if (!made)
        return NULL;
    g_autoptr(rf_objects) self = g_new0(rf_objects, 1);
    const char *root = self->borrower.root = g_canonicalize_filename(made, NULL);
    /* Git takes a fifth less time if malloc keeps the memory of one file for the next. */
    const char *variables[][2] = {{"GIT_DIR", root},
                                  {"GIT_CONFIG_GLOBAL", "/dev/null"},
                                  {"GIT_CONFIG_NOSYSTEM", "1"},
                                  {"MALLOC_TRIM_THRESHOLD_", "268435456"},
                                  {"MALLOC_MMAP_THRESHOLD_", "33554432"}};
    self->borrower.environment = g_strdupv(repository->environment);
    for (size_t i = 0; i < G_N_ELEMENTS(variables); i++)
        self->borrower.environment =
            g_environ_setenv(self->borrower.environment, variables[i][0], variables[i][1], true);
    g_autofree char *settings = g_strconcat(
        "[core]\nrepositoryFormatVersion = 1\nbare = true\nattributesFile = /dev/null\n"
        "deltaBaseCacheLimit = 32m\n",
        strlen(repository->head) > SHA1_DIGITS ? "[extensions]\nobjectFormat = sha256\n" : "",
        NULL);
    const char *files[][2] = {{"config", settings},
                              {"HEAD", "ref: refs/heads/none\n"},
                              {"refs/.keep", ""},
                              {"objects/info/alternates", repository->objects}};
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++)
        if (!write_file(root, files[i][0], files[i][1], error))
            return NULL;
    return g_steal_pointer(&self);
}

static int remove_entry(const char *path, G_GNUC_UNUSED const struct stat *status,
                        G_GNUC_UNUSED int type, G_GNUC_UNUSED struct FTW *place) {
    return g_remove(path);
}

void rf_objects_free(rf_objects *self) {
    if (!self)
        return;
    nftw(self->borrower.root, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
    g_strfreev(self->borrower.environment);
    g_free(self->borrower.root);
    g_free(self);
}

const char *rf_objects_folder(const rf_objects *self) {
    return self->borrower.root;
}

GBytes *rf_objects_git(const rf_objects *self, const char *const *arguments, const GString *input,
                       GError **error) {
    return rf_git(&self->borrower, arguments, input, error);
}

size_t *rf_objects_sizes(const rf_objects *self, const char *const *blobs, size_t count,
                         GError **error) {
    g_autoptr(GString) ids = g_string_new(NULL);
    for (size_t i = 0; i < count; i++)
        if (blobs[i])
            g_string_append_c(g_string_append(ids, blobs[i]), '\n');
    g_autoptr(GBytes) printed = rf_objects_git(
        self, RF_GIT_ARGUMENTS("cat-file", "--buffer", "--batch-check=%(objectsize)"), ids, error);
    if (!printed)
        return NULL;
    rf_output lines = rf_output_of(printed);
    size_t *sizes = g_new(size_t, count);
    for (size_t i = 0; i < count; i++) {
        const char *line = blobs[i] ? rf_output_take(&lines, '\n') : "0";
        sizes[i] = !line || strchr(line, ' ') ? RF_ABSENT_BLOB : strtoull(line, NULL, 10);
    }
    return sizes;
}

GBytes *rf_objects_blob(const rf_objects *self, const char *name, GError **error) {
    return rf_objects_git(self, RF_GIT_ARGUMENTS("cat-file", "blob", name), NULL, error);
}

void rf_tree_text_add(GString *trees, size_t name, const char *blob) {
    g_string_append_printf(trees, "100644 blob %s\t%09zu\n", blob, name);
}

GBytes *rf_objects_compare(const rf_objects *self, const GString *trees, const char *const *options,
                           GError **error) {
    g_autoptr(GBytes) made =
        rf_objects_git(self, RF_GIT_ARGUMENTS("mktree", "--batch", "--missing"), trees, error);
    if (!made)
        return NULL;
    g_autoptr(GString) pairs = g_string_new(NULL);
    rf_output ids = rf_output_of(made);
    for (const char *old, *new;
         (old = rf_output_take(&ids, '\n')) && (new = rf_output_take(&ids, '\n'));)
        g_string_append_printf(pairs, "%s %s\n", old, new);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, "diff-tree", "--stdin", NULL);
    g_strv_builder_addv(builder, (const char **)options);
    g_auto(GStrv) arguments = g_strv_builder_end(builder);
    return rf_objects_git(self, (const char *const *)arguments, pairs, error);
}
