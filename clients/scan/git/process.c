#include "clients/scan/git/process.h"

#include <errno.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "proto/names.h"

enum { STREAM_COUNT = 3, QUOTED_BYTES = 1000 };

/* Files in memory stand in for pipes, so neither side can ever wait for the other. */
typedef struct {
    int files[STREAM_COUNT];
} streams;

static void streams_clear(streams *self) {
    for (int i = 0; i < STREAM_COUNT; i++)
        if (self->files[i] >= 0)
            close(self->files[i]);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(streams, streams_clear)

static bool streams_open(streams *self, const GString *input, GError **error) {
    bool opened = true;
    for (int i = 0; i < STREAM_COUNT; i++) {
        self->files[i] = memfd_create("riffle", MFD_CLOEXEC);
        opened &= self->files[i] >= 0;
    }
    rf_text text = input ? (rf_text){input->str, input->len} : rf_text_of("");
    return (opened && pwrite(self->files[STDIN_FILENO], text.bytes, text.length, 0) ==
                          (ssize_t)text.length) ||
           rf_fail(error, RF_ERROR_STORAGE, "cannot start a program: %s", g_strerror(errno));
}

static GBytes *written_to(int file) {
    size_t length = MAX(lseek(file, 0, SEEK_END), 0), done = 0;
    char *bytes = g_malloc(length + 1);
    for (ssize_t got; (got = pread(file, bytes + done, length - done, (off_t)done)) > 0;)
        done += got;
    bytes[done] = '\0';
    return g_bytes_new_take(bytes, done);
}

static bool check_status(const char *program, int status, int complaints, GError **error) {
    g_autoptr(GError) cause = NULL;
    if (g_spawn_check_wait_status(status, &cause))
        return true;
    g_autoptr(GBytes) printed = written_to(complaints);
    size_t length;
    const char *all = g_bytes_get_data(printed, &length);
    g_autofree char *last = g_strstrip(g_strdup(all + length - MIN(length, QUOTED_BYTES)));
    return rf_fail(error, RF_ERROR_STORAGE, "%s: %s", program, *last ? last : cause->message);
}

GBytes *rf_process_run(const rf_process *process, GError **error) {
    g_auto(streams) own = {{-1, -1, -1}};
    GPid child;
    /* Closing descriptors would make GLib fork, which is slow in a process of much memory. */
    GSpawnFlags flags =
        G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_LEAVE_DESCRIPTORS_OPEN;
    if (!streams_open(&own, process->input, error) ||
        !g_spawn_async_with_fds(NULL, (char **)process->arguments, process->environment, flags,
                                NULL, NULL, &child, own.files[0], own.files[1], own.files[2],
                                error))
        return NULL;
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    if (!check_status(process->arguments[0], status, own.files[STDERR_FILENO], error))
        return NULL;
    return written_to(own.files[STDOUT_FILENO]);
}

rf_output rf_output_of(GBytes *printed) {
    size_t length;
    char *bytes = (char *)g_bytes_get_data(printed, &length);
    return (rf_output){bytes, length ? bytes + length : bytes};
}

char *rf_output_take(rf_output *self, char separator) {
    char *start = self->at;
    char *stop = start < self->end ? memchr(start, separator, self->end - start) : NULL;
    if (!stop)
        return NULL;
    *stop = '\0';
    self->at = stop + 1;
    return start;
}
