/* What the operations that list modules share. */
#pragma once

#include "engine/learning/selection/reasons.h"
#include "engine/learning/selection/rollup.h"
#include "engine/project/operations/folder_tree.h"
#include "engine/project/operations/turn.h"

/* The versions of the pool's modules, and of labelled ones too if asked, that lie in a folder. A
 * NULL tree stands for the whole table, and a folder of RF_NONE for nothing. */
GArray *rf_versions_under(const rf_modules *table, const rf_folder_tree *tree, uint32_t folder,
                          bool with_labelled);

/* The reason that was fed with a local version, or NULL. */
const char *rf_fed_reason(const rf_ledger *ledger, uint32_t version);

/* Adds `risk`, `size`, `density` and `why` to a module's map. `why` may be NULL. */
json_t *rf_with_assessment(json_t *module, const rf_assessment *all, const rf_ranked *ranked,
                           rf_reasons *reasons, const char *why);

/* A new entry of `next`, for a local version. */
json_t *rf_describe_ranked(const rf_ledger *ledger, const rf_assessment *all,
                           const rf_ranked *ranked, rf_reasons *reasons);

/* A new map of the `risk`, `size`, `density` and `count` of a file or folder. */
json_t *rf_describe_rollup(const rf_rollup *sum, bool is_sized);

/* Adds `by`, and the `days` that risks are for, to the reply. */
void rf_reply_order(rf_turn *turn, rf_order order);

/* If the id is that of a folder, or of a file with functions, adds `whole` to the reply and
 * returns true. */
bool rf_reply_whole(rf_turn *turn, const char *id);
