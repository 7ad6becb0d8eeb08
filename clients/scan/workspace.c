#include "clients/scan/workspace.h"

#include <glib/gstdio.h>

rf_workspace *rf_workspace_new(GError **error) {
    g_autofree char *path = g_dir_make_tmp("riffle-XXXXXX", error);
    if (!path)
        return NULL;
    rf_workspace *self = g_new(rf_workspace, 1);
    self->path = g_canonicalize_filename(path, NULL);
    return self;
}

void rf_workspace_free(rf_workspace *self) {
    if (!self)
        return;
    g_autoptr(GDir) listing = g_dir_open(self->path, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *file = g_build_filename(self->path, name, NULL);
        g_unlink(file);
    }
    g_rmdir(self->path);
    g_free(self->path);
    g_free(self);
}

bool rf_workspace_write(const rf_workspace *self, const char *name, const char *bytes,
                        size_t length, GError **error) {
    g_autofree char *file = g_build_filename(self->path, name, NULL);
    return g_file_set_contents_full(file, bytes, (gssize)length, G_FILE_SET_CONTENTS_NONE, 0600,
                                    error);
}
