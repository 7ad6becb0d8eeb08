#include "clients/scan/listing.h"

#include <fnmatch.h>

#include "clients/scan/outline/words.h"
#include "clients/scan/workspace.h"
#include "proto/limits.h"

enum {
    MOST_FILE_BYTES = 2 << 20,
    /* Escapes can make a path four times as long, and a history row's id adds a commit. */
    MOST_PATH_BYTES = RF_MAX_ID_BYTES / 4 - 8,
};

/* A glob matches a path, a folder above it, or either from any folder down. */
static bool matches_any(char **globs, const char *path) {
    for (char **glob = globs; glob && *glob; glob++) {
        const char *start = *glob + (g_str_has_prefix(*glob, "./") ? 2 : **glob == '/');
        g_autofree char *pattern = g_strndup(start, strlen(start) - g_str_has_suffix(start, "/"));
        for (const char *rest = path; rest;) {
            if (fnmatch(pattern, rest, FNM_LEADING_DIR) == 0)
                return true;
            const char *slash = start == *glob ? strchr(rest, '/') : NULL;
            rest = slash ? slash + 1 : NULL;
        }
    }
    return false;
}

/* An entry is "MODE TYPE ID\tPATH". */
static bool read_entry(rf_listing *self, char *entry, const rf_file_selection *selection,
                       rf_listed_file *file) {
    char *tab = strchr(entry, '\t');
    if (!tab || !g_str_has_prefix(entry, "100"))
        return false;
    *tab = '\0';
    *file = (rf_listed_file){.path = g_string_chunk_insert(self->strings, tab + 1),
                             .blob = g_string_chunk_insert(self->strings, strrchr(entry, ' ') + 1),
                             .extension = rf_code_extension(tab + 1),
                             .vouched = matches_any(selection->include, tab + 1)};
    g_autofree char *name = g_path_get_basename(file->path);
    bool may_be_script = g_str_has_prefix(entry, "100755") && !strchr(name, '.');
    if (!file->extension && !may_be_script && !file->vouched)
        file->kind = RF_NOT_CODE;
    else if (matches_any(selection->exclude, file->path))
        file->kind = RF_EXCLUDED;
    else if (strlen(file->path) > MOST_PATH_BYTES)
        file->kind = RF_TOO_LARGE;
    return true;
}

static bool list(rf_listing *self, const rf_repository *repository, const char *commit,
                 const rf_file_selection *selection, GError **error) {
    g_autoptr(GBytes) listing = rf_git(
        repository, RF_GIT_ARGUMENTS("ls-tree", "-r", "-z", "--full-tree", commit), NULL, error);
    if (!listing)
        return false;
    GArray *files = g_array_new(false, false, sizeof(rf_listed_file));
    const char *at = g_bytes_get_data(listing, NULL), *end = at + g_bytes_get_size(listing);
    for (char *entry; (entry = rf_next_piece(&at, end, '\0')); g_free(entry)) {
        rf_listed_file file;
        if (read_entry(self, entry, selection, &file))
            g_array_append_val(files, file);
    }
    self->count = files->len;
    self->files = (rf_listed_file *)(void *)g_array_free(files, false);
    return true;
}

static bool is_undecided(const rf_listed_file *file) {
    return file->kind == RF_CODE && !file->vouched;
}

/* For each undecided file, "PATH\0NAME\0VALUE\0" for vendored and then for generated. An index of
 * its own makes git read the attributes as committed. NULL if git will not index that commit. */
static GBytes *ask_attributes(const rf_listing *self, const rf_repository *repository,
                              const char *commit) {
    g_autoptr(rf_workspace) workspace = rf_workspace_new(NULL);
    if (!workspace)
        return NULL;
    g_autofree char *index = g_build_filename(workspace->path, "index", NULL);
    g_autoptr(GBytes) read = rf_git_with_index(
        repository, index, RF_GIT_ARGUMENTS("read-tree", "--no-recurse-submodules", commit), NULL,
        NULL);
    g_autoptr(GString) paths = g_string_new(NULL);
    for (size_t i = 0; read && i < self->count; i++)
        if (is_undecided(&self->files[i]))
            g_string_append_len(paths, self->files[i].path,
                                (gssize)strlen(self->files[i].path) + 1);
    return rf_git_with_index(repository, index,
                             RF_GIT_ARGUMENTS("check-attr", "--cached", "--stdin", "-z",
                                              "linguist-vendored", "linguist-generated"),
                             paths, NULL);
}

typedef enum { UNSAID, AFFIRMED, DENIED } statement;

static statement next_statement(const char **at, const char *end) {
    g_free(rf_next_piece(at, end, '\0'));
    g_free(rf_next_piece(at, end, '\0'));
    g_autofree char *value = rf_next_piece(at, end, '\0');
    if (!value || g_str_equal(value, "unspecified"))
        return UNSAID;
    return rf_word_listed(" unset false ", value) ? DENIED : AFFIRMED;
}

static void find_foreign(rf_listing *self, const rf_repository *repository, const char *commit) {
    g_autoptr(GBytes) answers = ask_attributes(self, repository, commit);
    const char *at = answers ? g_bytes_get_data(answers, NULL) : "";
    const char *end = at + (answers ? g_bytes_get_size(answers) : 0);
    for (size_t i = 0; i < self->count; i++) {
        rf_listed_file *file = &self->files[i];
        if (!is_undecided(file))
            continue;
        statement vendored = next_statement(&at, end), generated = next_statement(&at, end);
        file->vouched = generated == DENIED;
        if (vendored == UNSAID ? rf_path_kind(file->path) == RF_VENDORED : vendored == AFFIRMED)
            file->kind = RF_VENDORED;
        else if (generated == UNSAID ? rf_path_kind(file->path) == RF_GENERATED
                                     : generated == AFFIRMED)
            file->kind = RF_GENERATED;
    }
}

static bool find_absent(rf_listing *self, const rf_repository *repository, const char *commit,
                        GError **error) {
    g_autoptr(GBytes) listing =
        rf_git(repository,
               RF_GIT_ARGUMENTS("rev-list", "--objects", "--quiet", "--no-walk", "--missing=print",
                                commit, "--"),
               NULL, error);
    if (!listing)
        return false;
    g_autoptr(rf_names) absent = rf_names_new();
    const char *at = g_bytes_get_data(listing, NULL), *end = at + g_bytes_get_size(listing);
    for (char *line; (line = rf_next_piece(&at, end, '\n')); g_free(line))
        if (*line == '?')
            rf_names_intern(absent, rf_text_of(line + 1));
    for (rf_listed_file *file = self->files; file < self->files + self->count; file++)
        if (file->kind == RF_CODE && rf_names_find(absent, rf_text_of(file->blob)) != RF_NONE)
            file->kind = RF_ABSENT;
    return true;
}

static bool find_sizes(rf_listing *self, const rf_repository *repository, GError **error) {
    g_autoptr(GString) blobs = g_string_new(NULL);
    for (size_t i = 0; i < self->count; i++)
        if (self->files[i].kind == RF_CODE)
            g_string_append_printf(blobs, "%s\n", self->files[i].blob);
    g_autoptr(GBytes) sizes =
        rf_git(repository, RF_GIT_ARGUMENTS("cat-file", "--buffer", "--batch-check=%(objectsize)"),
               blobs, error);
    if (!sizes)
        return false;
    const char *at = g_bytes_get_data(sizes, NULL), *end = at + g_bytes_get_size(sizes);
    for (size_t i = 0; i < self->count; i++) {
        rf_listed_file *file = &self->files[i];
        if (file->kind != RF_CODE)
            continue;
        g_autofree char *size = rf_next_piece(&at, end, '\n');
        guint64 bytes;
        if (!size || !g_ascii_string_to_unsigned(size, 10, 0, G_MAXUINT64, &bytes, NULL))
            return rf_fail(error, RF_ERROR_DAMAGED, "git lacks the content of %s (%s)", file->path,
                           file->blob);
        file->bytes = bytes;
        if (bytes > MOST_FILE_BYTES)
            file->kind = RF_TOO_LARGE;
    }
    return true;
}

rf_listing *rf_listing_new(const rf_repository *repository, const char *commit,
                           const rf_file_selection *selection, GError **error) {
    g_autoptr(rf_listing) self = g_new0(rf_listing, 1);
    self->strings = g_string_chunk_new(1 << 16);
    if (!list(self, repository, commit, selection, error))
        return NULL;
    find_foreign(self, repository, selection->attributes_commit);
    if (repository->partial && !find_absent(self, repository, commit, error))
        return NULL;
    return find_sizes(self, repository, error) ? g_steal_pointer(&self) : NULL;
}

void rf_listing_free(rf_listing *self) {
    if (!self)
        return;
    g_string_chunk_free(self->strings);
    g_free(self->files);
    g_free(self);
}

size_t rf_listing_count_of(const rf_listing *self, rf_file_kind kind) {
    size_t count = 0;
    for (size_t i = 0; i < self->count; i++)
        count += self->files[i].kind == kind;
    return count;
}
