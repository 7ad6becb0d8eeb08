/* Clusters of weighted rows: Lloyd's k-means, from the k-means++ start of Arthur and Vassilvitskii.
 */
#pragma once

#include "engine/learning/learners/networks/inputs.h"
#include "engine/learning/numeric/random.h"

typedef struct {
    float *centre;   /* the caller frees it with g_free */
    double weight;   /* of its rows */
    double variance; /* their mean squared distance from the centre */
} rf_cluster;

/* Finds at least one and at most `most` clusters among some rows, and returns their number. */
size_t rf_find_clusters(const rf_inputs *rows, const double *weights, size_t most,
                        rf_random *random, rf_cluster *clusters);

/* The squared distance from the centre to each row of a tile. */
void rf_cluster_distances(const rf_cluster *self, const rf_inputs *rows, size_t tile,
                          float *distances);
