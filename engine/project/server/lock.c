#include "engine/project/server/lock.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "proto/wire/location.h"
#include "proto/wire/patience.h"

/* The bytes of the lock file that are locked. Whoever waits for the files holds the turn, so that
 * one who has just let go of them cannot take them again first. */
enum { FILES_BYTE, TURN_BYTE, SERVER_BYTE };

/* The kernel does not say whose such a lock is. So its holder also locks the byte at its process
 * id, within a range that belongs to that lock. */
enum { SIGNATURE_BYTES = 1 << 24 };

enum { LEAST_PAUSE_US = 50, MOST_PAUSE_US = 1000, STOPPED_HOLDER_US = 5 * G_USEC_PER_SEC };

struct rf_lock {
    int file;   /* -1 in a read-only copy that has no lock file */
    short type; /* F_RDLCK if the file cannot be written */
};

static rf_lock *open_lock_file(const char *directory, GError **error) {
    g_autofree char *path = g_build_filename(directory, RF_LOCK_FILE, NULL);
    rf_lock lock = {open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600), F_WRLCK};
    if (lock.file < 0 && (errno == EACCES || errno == EROFS || errno == EPERM))
        lock = (rf_lock){open(path, O_RDONLY | O_CLOEXEC), F_RDLCK};
    if (lock.file >= 0 || (lock.type == F_RDLCK && errno == ENOENT))
        return g_memdup2(&lock, sizeof lock);
    g_set_error(error, RF_ERROR, RF_ERROR_STORAGE, "cannot open %s: %s", path, g_strerror(errno));
    return NULL;
}

void rf_lock_free(rf_lock *self) {
    if (!self)
        return;
    if (self->file >= 0)
        close(self->file);
    g_free(self);
}

static off_t signatures_of(off_t byte) {
    return (byte + 1) * SIGNATURE_BYTES;
}

static bool set_lock(const rf_lock *self, short type, off_t byte) {
    struct flock range = {.l_type = type, .l_start = byte, .l_len = 1};
    if (fcntl(self->file, F_OFD_SETLK, &range) != 0)
        return false;
    range.l_start = signatures_of(byte) + getpid();
    fcntl(self->file, F_OFD_SETLK, &range);
    return true;
}

/* The first of these bytes that another has locked, or -1. */
static off_t find_locked(const rf_lock *self, off_t first, off_t count) {
    struct flock range = {.l_type = F_WRLCK, .l_start = first, .l_len = count};
    return fcntl(self->file, F_OFD_GETLK, &range) == 0 && range.l_type != F_UNLCK ? range.l_start
                                                                                  : -1;
}

/* The process id, or 0 if it is not known. */
static int holder_of(const rf_lock *self, off_t byte) {
    return MAX(0, find_locked(self, signatures_of(byte), SIGNATURE_BYTES) - signatures_of(byte));
}

static bool is_stopped(int process) {
    g_autofree char *path = g_strdup_printf("/proc/%d/status", process);
    g_autofree char *status = NULL;
    return g_file_get_contents(path, &status, NULL, NULL) &&
           g_regex_match_simple("\nState:\t[Tt]", status, 0, 0);
}

static char *describe_holder(const rf_lock *self, off_t byte) {
    int process = holder_of(self, byte);
    if (!process)
        return g_strdup("another riffle");
    g_autofree char *path = g_strdup_printf("/proc/%d/cmdline", process);
    g_autofree char *words = NULL;
    gsize length = 0;
    if (!g_file_get_contents(path, &words, &length, NULL))
        return g_strdup_printf("process %d", process);
    for (size_t i = 0; i + 1 < length; i++)
        words[i] = words[i] ? words[i] : ' ';
    g_autofree char *command = g_utf8_make_valid(words, -1);
    return g_strdup_printf("process %d (%s)", process, command);
}

/* Gives up at the deadline, or at `stopped_deadline` if the holder is stopped then. */
static bool wait_for(const rf_lock *self, off_t byte, gint64 deadline, gint64 stopped_deadline) {
    for (gulong pause = LEAST_PAUSE_US; !set_lock(self, self->type, byte); pause *= 2) {
        gint64 now = g_get_monotonic_time();
        if (errno != EAGAIN || now > deadline)
            return false;
        if (now > stopped_deadline) {
            if (is_stopped(holder_of(self, byte))) {
                errno = EAGAIN;
                return false;
            }
            stopped_deadline = now + G_USEC_PER_SEC;
        }
        pause = MIN(pause, MOST_PAUSE_US);
        g_usleep(pause);
    }
    return true;
}

static void explain_wait(const rf_lock *self, const char *directory, gint64 waited_us,
                         GError **error) {
    if (errno != EAGAIN) {
        g_set_error(error, RF_ERROR, RF_ERROR_STORAGE, "cannot lock %s: %s", directory,
                    g_strerror(errno));
        return;
    }
    g_autofree char *holder = describe_holder(self, FILES_BYTE);
    g_set_error(error, RF_ERROR, RF_ERROR_AWAY, "after %.1f s, %s is still held by %s; %s",
                (double)waited_us / G_USEC_PER_SEC, directory, holder,
                is_stopped(holder_of(self, FILES_BYTE)) ? "it is stopped, so resume it or end it"
                                                        : "RIFFLE_WAIT sets the seconds to wait");
}

rf_lock *rf_directory_lock(const char *directory, GError **error) {
    g_autoptr(rf_lock) lock = open_lock_file(directory, error);
    if (!lock || lock->file < 0)
        return g_steal_pointer(&lock);
    gint64 start = g_get_monotonic_time(), deadline = start + rf_patience_us();
    /* The turn is only a courtesy, which a process that was stopped while it waited forfeits. */
    wait_for(lock, TURN_BYTE, deadline, start + MOST_PAUSE_US);
    if (!wait_for(lock, FILES_BYTE, deadline, start + STOPPED_HOLDER_US)) {
        explain_wait(lock, directory, g_get_monotonic_time() - start, error);
        return NULL;
    }
    set_lock(lock, F_UNLCK, TURN_BYTE);
    return g_steal_pointer(&lock);
}

rf_lock *rf_directory_claim(const char *directory, GError **error) {
    g_autoptr(rf_lock) lock = open_lock_file(directory, error);
    if (!lock || set_lock(lock, F_WRLCK, SERVER_BYTE))
        return g_steal_pointer(&lock);
    g_autofree char *holder = describe_holder(lock, SERVER_BYTE);
    if (lock->type == F_RDLCK)
        g_set_error(error, RF_ERROR, RF_ERROR_STORAGE, "cannot serve %s, which is read-only",
                    directory);
    else
        g_set_error(error, RF_ERROR, RF_ERROR_CONFLICT, "a server is already running on %s: %s",
                    directory, holder);
    return NULL;
}

bool rf_directory_is_served(const char *directory) {
    g_autoptr(rf_lock) lock = open_lock_file(directory, NULL);
    return lock && find_locked(lock, SERVER_BYTE, 1) >= 0;
}
