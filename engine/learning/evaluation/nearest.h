/* The reference modules that most resemble some local ones. docs/compare.md gives the distance. */
#pragma once

#include "engine/learning/evaluation/comparison.h"

enum { RF_NEAREST_COUNT = 3 };

typedef struct {
    uint32_t index;  /* in the reference list, or RF_NONE if there are too few */
    double distance; /* nearest first */
} rf_neighbour;

/* RF_NEAREST_COUNT neighbours for each row of the block. The caller frees them. */
rf_neighbour *rf_find_nearest(const rf_schema *schema, const rf_module_list *reference,
                              const rf_block *rows);
