/* Two engines that get the same requests. One is never disturbed. The other is restarted and
 * compacted, loses commits and replies, and is sent things twice. They must answer alike. */
#pragma once

#include "engine/learning/numeric/random.h"
#include "tests/support/rig.h"

typedef struct {
    rf_random random;
    rf_rig *calm, *troubled;
    bool both_compact; /* needed if a module that compaction has forgotten may come back */
} rf_twins;

rf_twins rf_twins_start(uint64_t seed);
void rf_twins_clear(rf_twins *self);

/* These take the request, and return the reply that both gave. The second's must be granted. */
json_t *rf_twins_send(rf_twins *self, json_t *request);
json_t *rf_twins_grant(rf_twins *self, json_t *request);

/* Compares all that they report, and the troubled one's models with those learned from its facts.
 */
void rf_twins_compare(rf_twins *self);

/* Runs the first `runs` seeds, or those that RIFFLE_SEEDS=FIRST-LAST names. Make the second the
 * suite's `fini`: it tells which one failed. */
void rf_run_seeds(void (*run)(uint64_t seed), uint64_t runs);
void rf_tell_failed_seed(void);
