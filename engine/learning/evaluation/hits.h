/* The hits of an outcome, which are the modules that turned out defective, and where in its order
 * the forecast had put them. Every figure but the AUC follows from these. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A part of a reading order, which runs from 0 to 1. Modules that tie share one. */
typedef struct {
    double from, to;
} rf_stretch;

/* The scales on which a hit has a place. */
typedef enum {
    RF_IN_LINES,   /* the share of the lines read, in the forecast's order */
    RF_IN_LARGEST, /* the same, with the largest modules first */
    RF_IN_CHANCE,  /* the share of the hits that chance would have given, in the forecast's order */
    RF_SCALE_COUNT
} rf_scale;

/* This is also its stored form. */
typedef struct {
    uint64_t id;        /* a hash of it */
    uint32_t row;       /* of the forecast */
    uint32_t is_repeat; /* the project had been told of it before, so it is no new evidence */
    double count;       /* its defects */
    double weight;      /* how many modules its row stands for */
    rf_stretch places[RF_SCALE_COUNT];
} rf_hit;

/* A borrowed view. */
typedef struct {
    const rf_hit *items;
    size_t count;
} rf_hits;

/* What a forecast said of each of its rows. */
typedef struct {
    size_t rows;
    const double *risks;  /* NAN for no answer */
    const double *merits; /* the highest is read first; never NAN */
    const double *sizes;  /* never NAN or negative */
    const double *weights;
    bool is_per_line; /* then chance hits a module by its size, and else any module alike */
} rf_ranking;

typedef struct {
    double of_risks, of_sizes; /* NAN unless there are both hits and others */
} rf_aucs;

/* Fills in the places of hits whose other fields are set, and returns the exact AUCs. */
rf_aucs rf_place_hits(const rf_ranking *ranking, rf_hit *hits, size_t count);

double rf_hits_defects(rf_hits self);

/* The defects met in the first `share` of a scale. */
double rf_hits_within(rf_hits self, rf_scale scale, double share);
