/* What `label`, `skip` and `undo` share: telling of what a labeler did. */
#pragma once

#include "engine/project/operations/turn.h"

/* One action's modules, gathered for one event. Start it as `{"label"}`. */
typedef struct {
    const char *action;
    size_t count;
    json_t *ids, *labels;
} rf_tally;

void rf_tally_add(rf_tally *self, const rf_ledger *ledger, uint32_t module, rf_class class);

/* Publishes the event, if anything was added. */
void rf_tally_publish(rf_tally *self, rf_turn *turn);

/* Whether a person gave this label and stands by it. RF_NONE is no label. */
bool rf_label_stands(const rf_ledger *ledger, uint32_t label);

/* The labeler's latest label on any version of the module, or RF_NONE. */
uint32_t rf_latest_answer(const rf_ledger *ledger, uint32_t labeler, uint32_t module);

/* Fails unless each of the request's `versions` is nil, or one that its module has. */
bool rf_check_versions(const rf_turn *turn, const uint32_t *modules, GError **error);

/* The version that the request's `versions` names in this row, or RF_NONE. */
uint32_t rf_version_named(const rf_turn *turn, size_t row, uint32_t module);
