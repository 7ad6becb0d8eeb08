/* Forecasts and their scores, as replies tell of them. */
#pragma once

#include "engine/project/operations/turn.h"

/* A new map: one entry of `forecasts`. */
json_t *rf_describe_forecast(const rf_forecast *forecast);

/* Records the event that tells of an action on a forecast. */
void rf_publish_forecast(rf_turn *turn, const char *action, const rf_forecast *forecast);

/* Adds `forecasts`, `pooled` and `pooled_year` to the reply. */
void rf_reply_forecasts(rf_turn *turn);

/* What the first `share` of the lines held in the last year's outcomes, as a new map of `lines`,
 * `found`, `low`, `high`, `size` and `chance`; or null if there are none. */
json_t *rf_describe_past_share(const rf_forecasts *forecasts, double share);

/* Fails if the request's `time` is too late to be in milliseconds. */
bool rf_check_forecast_time(const rf_turn *turn, GError **error);
