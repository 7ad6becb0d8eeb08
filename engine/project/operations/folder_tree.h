/* The folders in which local modules lie. A file that has functions is their folder, and also holds
 * the module of its other lines. Ids with no slash are parted at their dots, as Java's are. */
#pragma once

#include "engine/project/ledger/ledger.h"

/* Folders are numbered, each after its parent. */
enum { RF_ROOT_FOLDER = 0 };

typedef struct rf_folder_tree rf_folder_tree;

/* Of the modules that are not removed. */
rf_folder_tree *rf_folder_tree_new(const rf_ledger *ledger);
void rf_folder_tree_free(rf_folder_tree *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rf_folder_tree, rf_folder_tree_free)

size_t rf_folder_count(const rf_folder_tree *self);
uint32_t rf_folder_of(const rf_folder_tree *self, uint32_t module);

/* RF_NONE for the root. */
uint32_t rf_folder_parent(const rf_folder_tree *self, uint32_t folder);
bool rf_folder_is_file(const rf_folder_tree *self, uint32_t folder);

/* The folder with this path, which may start with "./" and end with a separator; or RF_NONE. */
uint32_t rf_folder_find(const rf_folder_tree *self, const char *path);

/* Whether the module lies in this folder, at any depth. */
bool rf_folder_holds(const rf_folder_tree *self, uint32_t folder, uint32_t module);

/* The last part of its path. */
const char *rf_folder_name(const rf_folder_tree *self, uint32_t folder);

/* Its path with a separator at the end, or "" for the root. The caller frees it. */
char *rf_folder_path(const rf_folder_tree *self, uint32_t folder);
