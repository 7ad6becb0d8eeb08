/* The labels that come with a put. */
#pragma once

#include "engine/project/operations/put_state.h"

bool rf_put_check_labels(rf_put *self, GError **error);

/* Gives them to the modules that the put's rows have reached. */
void rf_put_labels(rf_put *self);

/* Gives them to the modules that have their content or id, and changes nothing else. */
void rf_put_labels_alone(rf_put *self);
