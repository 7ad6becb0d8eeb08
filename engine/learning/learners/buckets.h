/* Holte's rule on one numeric column, kept up to date row by row.
 *
 * From the least value up, a bucket takes values until one class has a weight of 6 in it, and then
 * those that follow while they favour that class. The rule says each bucket's heaviest class. */
#pragma once

#include "engine/learning/learners/class_weights.h"

/* The rule is exact until a column has more distinct values than this. */
enum { RF_EXACT_VALUES = 8192 };

typedef struct rf_buckets rf_buckets;

rf_buckets *rf_buckets_new(void);
void rf_buckets_free(rf_buckets *self);

/* Takes the rows that have a cell. Those with a weight are of the first `class_count`.
 * Returns whether no cell was missing. */
bool rf_buckets_learn(rf_buckets *self, const double *cells, const rf_examples *examples,
                      size_t class_count);

/* The weight of the rows learned that the rule gets right. */
double rf_buckets_right(const rf_buckets *self);

/* The number of values, or of runs of merged ones. The calls below need at least one. */
size_t rf_buckets_value_count(const rf_buckets *self);

rf_class rf_buckets_class(const rf_buckets *self, double value);

/* The least value above `value` for which the rule says another class, or INFINITY. */
double rf_buckets_next_cut(const rf_buckets *self, double value);

void rf_buckets_save(const rf_buckets *self, rf_writer *out);
void rf_buckets_load(rf_buckets *self, size_t class_count, rf_reader *in);
