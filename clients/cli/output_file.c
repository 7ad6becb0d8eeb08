#include "clients/cli/output_file.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "clients/cli/output.h"

static bool cannot_write(const char *path, int cause, GError **error) {
    return rf_fail(error, RF_ERROR_STORAGE, "cannot write %s: %s", path, g_strerror(cause));
}

bool rf_output_file_check(const char *path, GError **error) {
    if (!path || rf_is_stdout(path))
        return true;
    if (g_file_test(path, G_FILE_TEST_IS_DIR))
        return cannot_write(path, EISDIR, error);
    g_autofree char *folder = g_path_get_dirname(path);
    return access(g_file_test(path, G_FILE_TEST_EXISTS) ? path : folder, W_OK) == 0 ||
           cannot_write(path, errno, error);
}

bool rf_output_file_check_apart(const char *path, const char *input, GError **error) {
    struct stat written, read;
    if (path && input && stat(path, &written) == 0 && stat(input, &read) == 0 &&
        S_ISREG(read.st_mode) && written.st_dev == read.st_dev && written.st_ino == read.st_ino)
        return rf_fail(error, RF_ERROR_USAGE, "%s is the input, and would be overwritten", path);
    return rf_output_file_check(path, error);
}

struct rf_output_file {
    char *path;      /* with its links resolved, so that a link goes on pointing at the file */
    char *temporary; /* or NULL if it is written in place */
    FILE *stream;
};

static FILE *open_beside(rf_output_file *self, const struct stat *old) {
    self->temporary = g_strconcat(self->path, ".XXXXXX", NULL);
    int file = g_mkstemp_full(self->temporary, O_WRONLY | O_CLOEXEC,
                              old ? (int)(old->st_mode & ACCESSPERMS) : DEFFILEMODE);
    if (file >= 0)
        return fdopen(file, "w");
    g_clear_pointer(&self->temporary, g_free);
    return NULL;
}

rf_output_file *rf_output_file_new(const char *path, GError **error) {
    g_autoptr(rf_output_file) self = g_new0(rf_output_file, 1);
    struct stat old;
    bool exists = stat(path, &old) == 0;
    bool in_place = exists && !S_ISREG(old.st_mode);
    g_autofree char *real = in_place ? NULL : realpath(path, NULL);
    self->path = g_strdup(rf_is_stdout(path) ? "the output" : real ? real : path);
    self->stream = rf_is_stdout(path) ? stdout
                   : in_place         ? fopen(path, "we")
                                      : open_beside(self, exists ? &old : NULL);
    return self->stream || cannot_write(path, errno, error) ? g_steal_pointer(&self) : NULL;
}

void rf_output_file_free(rf_output_file *self) {
    if (!self)
        return;
    if (self->stream && self->stream != stdout)
        fclose(self->stream);
    if (self->temporary)
        unlink(self->temporary);
    g_free(self->temporary);
    g_free(self->path);
    g_free(self);
}

bool rf_output_file_append(rf_output_file *self, const char *bytes, size_t length, GError **error) {
    if (self->stream == stdout)
        rf_progress_end();
    return fwrite(bytes, 1, length, self->stream) == length ||
           cannot_write(self->path, errno, error);
}

bool rf_output_file_finish(rf_output_file *self, GError **error) {
    rf_progress_end();
    if (fflush(self->stream) != 0 ||
        (self->temporary &&
         (fsync(fileno(self->stream)) != 0 || rename(self->temporary, self->path) != 0)))
        return cannot_write(self->path, errno, error);
    g_clear_pointer(&self->temporary, g_free);
    return true;
}

bool rf_output_file_write(const char *path, const GString *content, GError **error) {
    g_autoptr(rf_output_file) file = rf_output_file_new(path, error);
    return file && rf_output_file_append(file, content->str, content->len, error) &&
           rf_output_file_finish(file, error);
}
