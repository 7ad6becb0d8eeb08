/* Choosing between alternatives, such as solvers, from a column of costs for each.
 *
 * The costs are a frame with one column for each class, and no missing cell. */
#pragma once

#include "engine/learning/table/frame.h"

/* Gives each row the class that is cheapest (of equals, the first), and as its weight what the
 * others cost more on average: for two alternatives, the difference. */
void rf_costs_label(const rf_frame *costs, rf_class *classes, double *weights);

/* The total cost of the choices for the listed rows. No choice costs as much as the dearest. */
double rf_costs_of_choices(const rf_frame *costs, const uint32_t *rows, const rf_class *choices,
                           size_t count);

/* {"fixed": {class: total}, "perfect": total} */
json_t *rf_costs_document(const rf_frame *costs, const rf_names *classes);
