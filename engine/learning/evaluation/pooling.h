/* The share of defects that an order finds, over many outcomes. */
#pragma once

#include "engine/learning/evaluation/hits.h"
#include "engine/learning/numeric/interval.h"

/* The share of all these outcomes' defects that lay in the first `share` of a scale; NANs if there
 * are none. The interval allows for defects that cluster, in modules and in periods. */
rf_estimate rf_pooled_share(const rf_hits *outcomes, size_t count, rf_scale scale, double share);
