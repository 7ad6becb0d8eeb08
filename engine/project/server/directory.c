#include "engine/project/server/directory.h"

#include <errno.h>
#include <sys/stat.h>

#include "store/store.h"

bool rf_directory_prepare(const char *directory, GError **error) {
    if (g_mkdir_with_parents(directory, 0700) != 0 || chmod(directory, 0700) != 0)
        return rf_fail(error, RF_ERROR_STORAGE, "cannot make %s a project's directory: %s",
                       directory, g_strerror(errno));
    g_autoptr(rf_lock) mark = rf_directory_lock(directory, error);
    g_autofree char *ignore = g_build_filename(directory, RF_IGNORE_FILE, NULL);
    g_autofree char *itself = g_canonicalize_filename(directory, NULL);
    g_autofree char *lock = g_build_filename(directory, RF_LOCK_FILE, NULL);
    return mark && rf_give_to_folder_owner(lock, error) &&
           g_file_set_contents_full(ignore, "*\n", -1, G_FILE_SET_CONTENTS_NONE, 0600, error) &&
           rf_give_to_folder_owner(ignore, error) && rf_sync_folder_of(itself, error);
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
    return lock && (rf_store_exists(store) || rf_store_create(store, NULL, error));
}

int64_t rf_directory_store_bytes(const char *directory) {
    int64_t bytes = 0;
    g_autoptr(GDir) listing = g_dir_open(directory, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(directory, name, NULL);
        struct stat file;
        if (g_str_has_suffix(name, ".mdb") && stat(path, &file) == 0)
            bytes += file.st_size;
    }
    return bytes;
}
