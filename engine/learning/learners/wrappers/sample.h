/* The rows that a wrapper keeps, so that it can teach its inner learner afresh. */
#pragma once

#include "engine/learning/table/reservoir.h"

/* An empty sample, bounded in rows and in cells. */
rf_reservoir rf_wrapper_sample(const rf_schema *schema, uint64_t seed);

/* Offers it the rows that have weight. */
void rf_wrapper_offer(rf_reservoir *sample, const rf_examples *examples);
