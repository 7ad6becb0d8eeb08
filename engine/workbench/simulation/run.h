/* One project from no labels on, in the real engine, with a table's labels for a person's. */
#pragma once

#include "engine/workbench/simulation/split.h"

typedef struct {
    size_t budget;       /* labels in all; no more than the pool has */
    size_t batch;        /* queries in one ask */
    size_t audit_every;  /* as the engine's setting */
    size_t invert_after; /* from so many labels on, the target and the rest change places; or 0 */
} rf_regime;

/* What is measured each time that the labels reach a round number. */
typedef enum {
    RF_POINT_AUC, /* on the held-out rows, as is g */
    RF_POINT_G,
    RF_POINT_FOUND,      /* modules of the target class among those labelled */
    RF_POINT_LINES,      /* the size of those labelled */
    RF_POINT_MANAGEMENT, /* 1 in that mode, else 0 */
    RF_POINT_MEASURE_COUNT
} rf_point_measure;

typedef struct {
    size_t labels;
    double measures[RF_POINT_MEASURE_COUNT]; /* NAN where there is no figure */
} rf_curve_point;

typedef struct {
    GArray *points;   /* of rf_curve_point; at the same counts of labels in every run of a regime */
    json_t *switches; /* the counts of labels after which the mode was found changed */
    double *risks;    /* of the held-out rows at the end; NAN for no answer */
} rf_run;

/* Fills a zeroed run, which needs clearing even after a failure. */
bool rf_run_perform(rf_run *self, const rf_schema *schema, const rf_split *split,
                    const rf_regime *regime, const char *learner, const char *strategy,
                    GError **error);
void rf_run_clear(rf_run *self);
