/* A private temporary folder of plain files, which goes when it is freed. */
#pragma once

#include "proto/error.h"

typedef struct {
    char *path;
} rf_workspace;

rf_workspace *rf_workspace_new(GError **error);
void rf_workspace_free(rf_workspace *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rf_workspace, rf_workspace_free)

/* Writes a file in it. */
bool rf_workspace_write(const rf_workspace *self, const char *name, const char *bytes,
                        size_t length, GError **error);
