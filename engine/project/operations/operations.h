/* The handlers of the protocol's operations. */
#pragma once

#include "engine/project/operations/turn.h"

/* Adds its fields to the turn's reply. It may fail only before it has recorded a fact. */
typedef bool rf_handler(rf_turn *turn, GError **error);

rf_handler rf_handle_scanned;
rf_handler rf_handle_define, rf_handle_configure, rf_handle_put, rf_handle_remove, rf_handle_flush,
    rf_handle_ask, rf_handle_label, rf_handle_skip, rf_handle_undo, rf_handle_release,
    rf_handle_predict, rf_handle_next, rf_handle_folders, rf_handle_module, rf_handle_rows,
    rf_handle_labels, rf_handle_compare, rf_handle_schema, rf_handle_status, rf_handle_report,
    rf_handle_events;
rf_handler rf_handle_replace, rf_handle_retire, rf_handle_rename;
rf_handler rf_handle_forecast, rf_handle_outcome, rf_handle_withdraw, rf_handle_forecasts,
    rf_handle_findings;

/* Has the models learn what is new, and publishes the eras that closed and the switches of mode. */
void rf_announce(rf_turn *turn);
