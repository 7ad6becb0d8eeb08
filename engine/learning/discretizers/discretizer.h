/* The one interface of all discretizers, and the table that names them.
 *
 * A spec is "frequency", "width", "log-frequency" or "log-width", each with an optional number of
 * bins ("width:10"); "entropy" or "entropy-distinct"; or a rule such as "0=good,*=bad". */
#pragma once

#include "engine/learning/discretizers/bins.h"
#include "engine/learning/numeric/elementary.h"
#include "proto/schema.h"

enum { RF_MAX_BINS = 65536 };

/* One column of some rows, in any order; a borrowed view. Missing cells are NAN. */
typedef struct {
    const double *values;
    size_t count;
    const double *weights;   /* NULL means all 1 */
    const rf_class *classes; /* may be NULL unless the discretizer is supervised */
    size_t class_count;
} rf_observations;

typedef struct rf_discretizer rf_discretizer;

typedef struct {
    const char *name;
    /* Is given rising values with no missing one, and weights that are all above zero. */
    rf_bins *(*fit)(const rf_discretizer *self, const rf_observations *sorted);
    bool takes_bins;
    bool logarithmic; /* it sees sign(x)·log(1 + |x|); its cuts are mapped back */
    bool supervised;  /* it needs the rows' classes */
    bool fixed;       /* its bins do not depend on the rows */
} rf_discretizer_kind;

struct rf_discretizer {
    const rf_discretizer_kind *kind;
    size_t bins;      /* the most that it makes; 0 for the square root of the number of rows */
    const char *rule; /* of a rule */
};

/* Ends with a NULL name. */
extern const rf_discretizer_kind RF_DISCRETIZER_KINDS[];

/* Fills `self`, which borrows the spec and needs no freeing. */
bool rf_discretizer_parse(const char *spec, rf_discretizer *self, GError **error);

/* The bins for a column. Rows of no weight have no say. A fixed kind needs no rows. */
rf_bins *rf_discretizer_fit(const rf_discretizer *self, const rf_observations *column);

/* The same for a spec that is known to be right, such as "entropy". */
rf_bins *rf_discretize(const char *spec, const rf_observations *column);

/* A cut that has `low` at or below it and `high` above it: half way, where that can be told. */
static inline double rf_cut_between(double low, double high) {
    double middle = low / 2 + high / 2;
    return middle >= low && middle < high ? middle : low;
}

/* The inverse of rf_signed_log. */
static inline double rf_signed_exp(double y) {
    return copysign(expm1(fabs(y)), y);
}
