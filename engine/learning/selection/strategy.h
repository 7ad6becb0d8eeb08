/* The strategies that choose which modules to ask about, and the table that names them. */
#pragma once

#include "engine/learning/selection/asking.h"

typedef struct {
    uint32_t row; /* of the sheet */
    char *why;    /* the receiver frees it */
} rf_choice;

typedef struct {
    const char *name;
    const char *summary;
    bool fair;            /* its choices are uniformly random, so each is an audit */
    bool gives_reasons;   /* its `why` is the module's own, so a reason that was fed comes first */
    double longest_audit; /* audits are drawn among modules of at most this size; 0 for any */
    /* Fills exactly `count` <= pool.count distinct choices, even if the learner has no answers. */
    void (*choose)(const rf_asking *asking, size_t count, rf_choice *choices);
} rf_strategy;

/* Ends with NULL. The first is the default. */
extern const rf_strategy *const RF_STRATEGIES[];

const rf_strategy *rf_strategy_named(const char *name, GError **error);

extern const rf_strategy rf_informed_strategy, rf_random_strategy, rf_smallest_strategy,
    rf_uncertainty_strategy, rf_likeliest_strategy, rf_reading_strategy;
