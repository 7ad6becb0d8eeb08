/* What selection sees of a project: the modules to choose among, and the model to choose by. */
#pragma once

#include "engine/learners/learner.h"
#include "engine/table/sheet.h"

/* A borrowed view. */
typedef struct {
    const rf_schema *schema;
    rf_learner *learner;
    const rf_sheet *sheet;
    const uint32_t *rows; /* of the sheet, in no useful order; at equal merit the lower row wins */
    size_t count;
    rf_block sample; /* the latest survey of the modules at hand; may be empty */
} rf_pool;
