/* Where local modules stand among labelled reference modules. */
#pragma once

#include "engine/learning/learners/learner.h"
#include "engine/learning/table/sheet.h"

/* Modules of one table; a borrowed view. Module i is the sheet's row `rows[i]`, and its id is
 * number `numbers[i]` in `ids`. */
typedef struct {
    const rf_sheet *sheet;
    const rf_names *ids;
    const uint32_t *rows, *numbers;
    size_t count;
} rf_module_list;

typedef struct {
    const rf_schema *schema;
    rf_learner *learner; /* the deciding one */
    rf_module_list test, reference;
    const rf_names *class_names; /* of reference classes, which need not be the goal's */
    const rf_class *classes;     /* of each reference module, or RF_NO_CLASS */
    size_t detail_count;         /* how many test modules to describe one by one; at most all */
} rf_comparison;

/* The fields of a `compare` reply. Either list may be empty. */
json_t *rf_comparison_document(const rf_comparison *self);
