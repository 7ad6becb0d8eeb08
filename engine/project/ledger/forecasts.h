/* The forecasts and their outcomes.
 *
 * A forecast holds its own copy of the rows that it ranked. So it stays as it was made, whatever is
 * fed, amended or compacted later. */
#pragma once

#include "engine/learning/codecs/bytes.h"
#include "engine/learning/evaluation/hits.h"
#include "engine/learning/table/frame.h"
#include "engine/project/ledger/timeline.h"

/* What a forecast holds for each row. The cells of column c are RF_SERIES_CELLS + c. */
typedef enum {
    RF_SERIES_RISKS,
    RF_SERIES_MERITS,
    RF_SERIES_SIZES,
    RF_SERIES_WEIGHTS,
    RF_SERIES_KNOWN, /* 1 if the module was labelled as the target, and else 0 */
    RF_SERIES_CELLS,
} rf_forecast_series;

typedef enum {
    RF_FORECAST_PER_LINE = 1,  /* its order is by risk per line */
    RF_FORECAST_SIZED = 2,     /* its sizes are a column's, and not all 1 */
    RF_FORECAST_ANSWERED = 4,  /* the learner gave risks */
    RF_FORECAST_HINDSIGHT = 8, /* the learner knew the outcome of a later forecast */
    RF_FORECAST_DATED = 16,    /* its sender gave the time */
} rf_forecast_flag;

/* These two are also their stored forms. */
typedef struct {
    int64_t time_ms;
    double days;     /* 0 if unknown */
    uint64_t digest; /* of its rows and of what its request said */
    uint64_t rows, columns, flags;
} rf_forecast_heading;

typedef struct {
    int64_t time_ms; /* the end of the period */
    rf_aucs aucs;
} rf_outcome_heading;

/* Read the fields freely. Only facts change them. */
typedef struct {
    rf_forecast_heading heading;
    char *name, *note, *learner;
    uint32_t lesson; /* its outcome's place in the timeline, or RF_NONE while it has none */
    rf_outcome_heading outcome;
    GArray *hits; /* by rising id */
    GBytes *bytes;
    const char *ids, **series; /* in `bytes` */
} rf_forecast;

/* Each forecast by its number, which never changes. A withdrawn one is NULL. */
typedef GPtrArray rf_forecasts;

rf_forecasts *rf_forecasts_new(void);
void rf_forecasts_free(rf_forecasts *self);
void rf_forecasts_save(const rf_forecasts *self, rf_writer *out);
void rf_forecasts_load(rf_forecasts *self, rf_reader *in);

/* The number of the forecast of that name, or RF_NONE. */
uint32_t rf_forecasts_find(const rf_forecasts *self, const char *name);

static inline rf_forecast *rf_forecast_at(const rf_forecasts *self, size_t number) {
    return number < self->len ? self->pdata[number] : NULL;
}

/* A forecast's bytes start with this, and go on with each series, as rf_write_packed writes it. */
void rf_forecast_begin(rf_writer *out, const rf_forecast_heading *heading, const char *name,
                       const char *note, const char *learner, const uint64_t *ids);

/* NULL if the bytes are not a forecast's. */
rf_forecast *rf_forecast_read(rf_reader *in);
void rf_forecast_free(rf_forecast *self);

void rf_write_outcome(rf_writer *out, const rf_outcome_heading *heading, rf_hits hits);

/* Replaces the forecast's outcome. Fails the reader if it does not fit. */
void rf_forecast_read_outcome(rf_forecast *self, rf_reader *in);

/* Forecasts keep only this hash of an id. */
uint64_t rf_id_hash(rf_text id);
uint64_t rf_forecast_id(const rf_forecast *self, size_t row);

/* A whole series, which the caller frees. */
double *rf_forecast_values(const rf_forecast *self, rf_forecast_series series);

/* Replaces the frame's rows with the listed ones. A column that came later is missing. */
void rf_forecast_gather(const rf_forecast *self, const uint32_t *rows, size_t count,
                        rf_frame *frame);

static inline bool rf_forecast_is_resolved(const rf_forecast *self) {
    return self && self->lesson != RF_NONE;
}

static inline rf_hits rf_forecast_hits(const rf_forecast *self) {
    return (rf_hits){(const rf_hit *)self->hits->data, self->hits->len};
}

/* The length of a resolved forecast's period: as it said, or else the whole days until its outcome.
 * 0 if that is unknown. */
static inline double rf_forecast_days(const rf_forecast *self) {
    double elapsed = floor((double)(self->outcome.time_ms - self->heading.time_ms) / RF_DAY_MS);
    return self->heading.days > 0 ? self->heading.days : elapsed;
}

/* Whether it gave risks, and did so without knowing what came later. */
static inline bool rf_forecast_foresaw(const rf_forecast *self) {
    return (self->heading.flags & (RF_FORECAST_ANSWERED | RF_FORECAST_HINDSIGHT)) ==
           RF_FORECAST_ANSWERED;
}
