#include "clients/cli/output_file.h"

#include <errno.h>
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

static bool write_in_place(const char *path, const GString *content, GError **error) {
    FILE *stream = fopen(path, "we");
    if (!stream)
        return cannot_write(path, errno, error);
    bool written = fwrite(content->str, 1, content->len, stream) == content->len;
    return (fclose(stream) == 0 && written) || cannot_write(path, errno, error);
}

bool rf_output_file_write(const char *path, const GString *content, GError **error) {
    rf_progress_end();
    if (rf_is_stdout(path))
        return fwrite(content->str, 1, content->len, stdout) == content->len ||
               cannot_write("the output", errno, error);
    struct stat old;
    bool exists = stat(path, &old) == 0;
    if (exists && !S_ISREG(old.st_mode))
        return write_in_place(path, content, error);
    /* A link goes on pointing at the file, and the file keeps its permissions. */
    g_autofree char *real = realpath(path, NULL);
    return g_file_set_contents_full(real ? real : path, content->str, (gssize)content->len,
                                    G_FILE_SET_CONTENTS_CONSISTENT,
                                    exists ? (int)(old.st_mode & ACCESSPERMS) : DEFFILEMODE, error);
}
