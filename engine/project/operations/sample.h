/* Passes on to the models what a request has changed. */
#pragma once

#include "engine/project/ledger/facts.h"

/* Records the request's new examples, and a sample of the modules at hand and a relearning if they
 * are due. With `relearns`, any outdated example calls for one. */
void rf_sample_and_teach(rf_ledger *ledger, bool relearns);
