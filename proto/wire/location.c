#include "proto/wire/location.h"

#include <glib.h>
#include <stdbool.h>
#include <sys/stat.h>
#include <unistd.h>

#define PLAIN_NAME ".riffle"
#define RECORDS_FILE "data.mdb"
#define GIT_LINK_PREFIX "gitdir: "

/* Both are NULL outside a repository. In a bare one they are the same. */
typedef struct {
    char *root, *git_directory;
} repository;

static void repository_clear(repository *self) {
    g_free(self->root);
    g_free(self->git_directory);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(repository, repository_clear)

static bool holds(const char *folder, const char *name) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return access(path, F_OK) == 0;
}

/* With links resolved, so that a folder has one project by whichever way it is reached. */
static char *real_path(const char *path) {
    char *real = realpath(path, NULL);
    return real ? real : g_canonicalize_filename(path, NULL);
}

/* `.git` is a directory, or in a linked work tree or a submodule a file that names one. */
static char *git_directory_of(const char *folder) {
    g_autofree char *path = g_build_filename(folder, ".git", NULL);
    g_autofree char *link = NULL;
    if (g_file_test(path, G_FILE_TEST_IS_REGULAR) && g_file_get_contents(path, &link, NULL, NULL) &&
        g_str_has_prefix(link, GIT_LINK_PREFIX)) {
        g_free(path);
        path = g_canonicalize_filename(g_strchomp(link) + strlen(GIT_LINK_PREFIX), folder);
    }
    if (holds(path, "HEAD"))
        return real_path(path);
    bool bare = holds(folder, "HEAD") && holds(folder, "objects") && holds(folder, "refs");
    return bare ? g_strdup(folder) : NULL;
}

/* Another user's repository is no place for this user's labels. */
static bool is_ours(const char *path) {
    struct stat file;
    return stat(path, &file) == 0 && (file.st_uid == geteuid() || geteuid() == 0);
}

/* Shortens an absolute path to its parent's. False at the top. */
static bool go_up(char *folder) {
    char *last = strrchr(folder, '/');
    if (!last || !last[1])
        return false;
    last[last == folder] = '\0';
    return true;
}

static repository repository_around(const char *folder) {
    g_autofree char *root = g_strdup(folder);
    g_autofree char *git_directory = NULL;
    while (!(git_directory = git_directory_of(root)) && go_up(root))
        continue;
    if (!git_directory || !is_ours(git_directory))
        return (repository){0};
    return (repository){g_steal_pointer(&root), g_steal_pointer(&git_directory)};
}

/* A folder's own project: its `.riffle` if it has one, and else where git cleans nothing away. */
static char *project_of(const char *folder, const repository *around) {
    if (!around->root || holds(folder, PLAIN_NAME))
        return g_build_filename(folder, PLAIN_NAME, NULL);
    const char *below_root = folder + strlen(around->root);
    return *below_root ? g_build_filename(around->git_directory, "riffle", "folders", below_root,
                                          PLAIN_NAME, NULL)
                       : g_build_filename(around->git_directory, "riffle", "root", NULL);
}

/* The nearest scanned project of the folder or of one above it in the repository, or NULL. */
static char *scanned_project_around(const char *start, const repository *around) {
    g_autofree char *folder = g_strdup(start);
    do {
        g_autofree char *project = project_of(folder, around);
        if (holds(project, RF_SCAN_FOLDER))
            return g_steal_pointer(&project);
    } while (around->root && !g_str_equal(folder, around->root) && go_up(folder));
    return NULL;
}

static char *project_seen_from(const char *path, bool scans) {
    g_autofree char *folder = real_path(path);
    g_auto(repository) around = repository_around(folder);
    g_autofree char *own = project_of(folder, &around);
    if (!around.root || (scans ? holds(folder, PLAIN_NAME) : holds(own, ".")))
        return g_steal_pointer(&own);
    char *scanned = scanned_project_around(folder, &around);
    return scanned ? scanned : project_of(scans ? around.root : folder, &around);
}

/* The lock file is made first, so it also marks a project that is half made. */
static bool holds_other_things(const char *directory) {
    static const char *const OURS[] = {RF_LOCK_FILE,       RF_IGNORE_FILE,   RF_KEYS_FILE,
                                       RF_REQUESTS_SOCKET, RF_EVENTS_SOCKET, RF_SCAN_FOLDER,
                                       RECORDS_FILE,       "snapshot.mdb"};
    g_autoptr(GDir) listing = g_dir_open(directory, 0, NULL);
    if (!listing || holds(directory, RECORDS_FILE))
        return false;
    for (const char *name; (name = g_dir_read_name(listing));) {
        bool ours = false;
        for (size_t i = 0; i < G_N_ELEMENTS(OURS); i++)
            ours |= g_str_has_prefix(name, OURS[i]);
        if (!ours || !holds(directory, RF_LOCK_FILE))
            return true;
    }
    return false;
}

char *rf_directory_locate(const char *given) {
    if (!given || holds_other_things(given))
        return project_seen_from(given ? given : ".", false);
    g_autofree char *path = real_path(given);
    if (!g_str_has_suffix(path, "/" PLAIN_NAME))
        return g_steal_pointer(&path);
    /* A folder's `.riffle` also stands for the project that it has under the git directory. */
    g_autofree char *parent = g_path_get_dirname(path);
    g_autofree char *folder = real_path(parent);
    g_auto(repository) around = repository_around(folder);
    g_autofree char *own = project_of(folder, &around);
    return holds(own, ".") ? g_steal_pointer(&own) : g_steal_pointer(&path);
}

char *rf_directory_for_scan(void) {
    return project_seen_from(".", true);
}

/* The folder at or above `start` whose own project this is, or NULL. */
static char *owner_above(const char *start, const char *directory) {
    g_autofree char *folder = real_path(start);
    do {
        g_auto(repository) around = repository_around(folder);
        g_autofree char *project = project_of(folder, &around);
        if (g_str_equal(project, directory))
            return g_steal_pointer(&folder);
    } while (go_up(folder));
    return NULL;
}

char *rf_directory_home(const char *directory, const char *given) {
    char *home = given ? owner_above(given, directory) : NULL;
    home = home ? home : owner_above(".", directory);
    return home ? home : g_path_get_dirname(directory);
}

char *rf_directory_endpoint(const char *directory, const char *socket) {
    g_autofree char *path = g_build_filename(directory, socket, NULL);
    return g_strconcat("ipc://", path, NULL);
}
