#include "engine/project/server/directory.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "store/store.h"

#define LOCK_FILE "lock"
#define IGNORE_FILE ".gitignore"

/* The bytes of the lock file that are locked. Whoever waits for the files holds the turn, so that
 * one who has just let go of them cannot take them again first. */
enum { FILES_BYTE, TURN_BYTE, SERVER_BYTE };
enum { MOST_WAIT_SECONDS = 600, LEAST_PAUSE_US = 50, MOST_PAUSE_US = 1000 };

struct rf_lock {
    int file;
};

static bool holds(const char *directory, const char *name) {
    g_autofree char *path = g_build_filename(directory, name, NULL);
    return access(path, F_OK) == 0;
}

/* The lock file is made first, and is empty, so it also marks a project that is half made. */
static bool holds_other_things(const char *directory) {
    g_autoptr(GDir) listing = g_dir_open(directory, 0, NULL);
    if (!listing || !g_dir_read_name(listing))
        return false;
    g_dir_rewind(listing);
    if (holds(directory, RF_STORE_RECORDS_FILE))
        return false;
    static const char *const OURS[] = {LOCK_FILE,       IGNORE_FILE,        RF_STORE_RECORDS_FILE,
                                       RF_KEYS_FILE,    RF_REQUESTS_SOCKET, RF_STORE_SNAPSHOT_FILE,
                                       RF_EVENTS_SOCKET};
    for (const char *name; (name = g_dir_read_name(listing));) {
        bool ours = false;
        for (size_t i = 0; i < G_N_ELEMENTS(OURS); i++)
            ours |= g_str_has_prefix(name, OURS[i]);
        if (!ours)
            return true;
    }
    return !holds(directory, LOCK_FILE);
}

char *rf_directory_locate(const char *given) {
    g_autofree char *here = g_get_current_dir();
    char *path = g_path_is_absolute(given) ? g_strdup(given) : g_build_filename(here, given, NULL);
    if (!holds_other_things(path))
        return path;
    g_autofree char *outer = path;
    return g_build_filename(outer, ".riffle", NULL);
}

static rf_lock *open_lock_file(const char *directory, GError **error) {
    g_autofree char *path = g_build_filename(directory, LOCK_FILE, NULL);
    int file = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (file >= 0)
        return g_memdup2(&(rf_lock){file}, sizeof(rf_lock));
    g_set_error(error, RF_ERROR, RF_ERROR_STORAGE, "cannot open %s: %s", path, g_strerror(errno));
    return NULL;
}

void rf_lock_free(rf_lock *self) {
    if (!self)
        return;
    close(self->file);
    g_free(self);
}

bool rf_directory_prepare(const char *directory, GError **error) {
    if (g_mkdir_with_parents(directory, 0700) != 0 || chmod(directory, 0700) != 0)
        return rf_fail(error, RF_ERROR_STORAGE, "cannot make %s a project's directory: %s",
                       directory, g_strerror(errno));
    g_autoptr(rf_lock) mark = open_lock_file(directory, error);
    g_autofree char *ignore = g_build_filename(directory, IGNORE_FILE, NULL);
    g_autofree char *itself = g_canonicalize_filename(directory, NULL);
    return mark &&
           g_file_set_contents_full(ignore, "*\n", -1, G_FILE_SET_CONTENTS_NONE, 0600, error) &&
           rf_sync_folder_of(itself, error);
}

bool rf_directory_require(const char *directory, bool creates, GError **error) {
    g_autoptr(rf_store) store = rf_store_new(directory);
    if (rf_store_exists(store))
        return true;
    if (!creates)
        return rf_fail(error, RF_ERROR_UNKNOWN,
                       "there is no project in %s: start one with `riffle scan` or `riffle feed`",
                       directory);
    if (!rf_directory_prepare(directory, error))
        return false;
    g_autoptr(rf_lock) lock = rf_directory_lock(directory, error);
    return lock && (rf_store_exists(store) || rf_store_create(store, error));
}

char *rf_directory_endpoint(const char *directory, const char *socket) {
    g_autofree char *path = g_build_filename(directory, socket, NULL);
    return g_strconcat("ipc://", path, NULL);
}

static bool set_lock(const rf_lock *self, short type, off_t byte) {
    struct flock range = {.l_type = type, .l_start = byte, .l_len = 1};
    return fcntl(self->file, F_OFD_SETLK, &range) == 0;
}

static bool wait_for(const rf_lock *self, off_t byte, const char *directory, GError **error) {
    gint64 deadline = g_get_monotonic_time() + MOST_WAIT_SECONDS * G_TIME_SPAN_SECOND;
    for (gulong pause = LEAST_PAUSE_US; !set_lock(self, F_WRLCK, byte); pause *= 2) {
        if (errno != EAGAIN)
            return rf_fail(error, RF_ERROR_STORAGE, "cannot lock %s: %s", directory,
                           g_strerror(errno));
        if (g_get_monotonic_time() > deadline)
            return rf_fail(error, RF_ERROR_AWAY,
                           "another riffle has held %s for %d s: is it stopped?", directory,
                           MOST_WAIT_SECONDS);
        pause = MIN(pause, MOST_PAUSE_US);
        g_usleep(pause);
    }
    return true;
}

rf_lock *rf_directory_lock(const char *directory, GError **error) {
    g_autoptr(rf_lock) lock = open_lock_file(directory, error);
    if (!lock || !wait_for(lock, TURN_BYTE, directory, error) ||
        !wait_for(lock, FILES_BYTE, directory, error))
        return NULL;
    set_lock(lock, F_UNLCK, TURN_BYTE);
    return g_steal_pointer(&lock);
}

rf_lock *rf_directory_claim(const char *directory, GError **error) {
    g_autoptr(rf_lock) lock = open_lock_file(directory, error);
    if (!lock || set_lock(lock, F_WRLCK, SERVER_BYTE))
        return g_steal_pointer(&lock);
    g_set_error(error, RF_ERROR, RF_ERROR_CONFLICT, "a server is already running on %s", directory);
    return NULL;
}

bool rf_directory_is_served(const char *directory) {
    g_autoptr(rf_lock) lock = open_lock_file(directory, NULL);
    struct flock range = {.l_type = F_WRLCK, .l_start = SERVER_BYTE, .l_len = 1};
    return lock && fcntl(lock->file, F_OFD_GETLK, &range) == 0 && range.l_type != F_UNLCK;
}
