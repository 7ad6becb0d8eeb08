/* The ways of finding bins, for the table in discretizer.c. */
#pragma once

#include "engine/learning/discretizers/discretizer.h"

rf_bins *rf_equal_frequency_bins(const rf_discretizer *self, const rf_observations *sorted);
rf_bins *rf_equal_width_bins(const rf_discretizer *self, const rf_observations *sorted);
rf_bins *rf_entropy_bins(const rf_discretizer *self, const rf_observations *sorted);
rf_bins *rf_distinct_entropy_bins(const rf_discretizer *self, const rf_observations *sorted);
rf_bins *rf_rule_bins(const rf_discretizer *self, const rf_observations *sorted);

/* The bins of a rule, or NULL with what is wrong with it. */
rf_bins *rf_rule_parse(const char *rule, GError **error);
