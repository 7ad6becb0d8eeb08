/* Finds a network's weights: those that minimise its loss plus decay·Σ weight²/2. */
#pragma once

#include "engine/learning/learners/networks/network.h"

/* Noisy classes need a strong decay and clean ones a weak decay, so several are tried on a part of
 * the training set and judged on the rest. The caller frees the network's weights with g_free. */
rf_network rf_network_train(const rf_training_set *set, const rf_inputs *inputs, size_t hidden);
