/* Prints the scores that `report`, `replay` and `crossval` share. */
#pragma once

#include <stdbool.h>

#include "proto/document.h"

/* One table from a report's `learners` map: the target's scores if there are two classes, and else
 * every class's. */
void rf_print_scores(json_t *learners, const char *target);

/* Each learner's `model`, in words. */
void rf_print_models(json_t *learners);
