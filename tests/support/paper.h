/* A project as one would keep it on paper: small fixed tables that follow the rules directly, with
 * no records, caches or checkpoints. The simulation holds the engine to it. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "proto/document.h"

enum {
    RF_PAPER_MODULES = 40,
    RF_PAPER_EXTRACTORS = 2, /* each has one numeric column */
    RF_PAPER_LABELERS = 3,
    RF_PAPER_MOST = 4096, /* versions, and examples */
    RF_PAPER_LEASE_MS = 10000,
};

/* Classes are 0 for none, 1 for good and 2 for bad. */
extern const char *const RF_PAPER_CLASSES[3];

typedef struct {
    int module, ordinal;
    double cells[RF_PAPER_EXTRACTORS];
    bool reported[RF_PAPER_EXTRACTORS], complete, asked, fair, repeated, echo;
    int repeats;
    int fed, said[RF_PAPER_LABELERS], said_turn[RF_PAPER_LABELERS];
    int example; /* from 1; 0 for none */
} rf_paper_version;

typedef struct {
    int version; /* from 1; 0 for none */
    int64_t expiry_ms;
    bool audit;
} rf_paper_query;

typedef struct {
    int version; /* from 1; 0 until it is fed */
    bool removed, reported[RF_PAPER_EXTRACTORS], skipped[RF_PAPER_LABELERS];
    rf_paper_query shown[RF_PAPER_LABELERS];
} rf_paper_module;

typedef struct {
    rf_paper_module modules[RF_PAPER_MODULES];
    rf_paper_version versions[RF_PAPER_MOST];
    struct {
        int version; /* 0 once withdrawn, and for a relearning */
        int era;
        bool relearns, fair, repeated;
        double cells[RF_PAPER_EXTRACTORS];  /* as they were when it was added */
        int late_from[RF_PAPER_EXTRACTORS]; /* the first relearning that has the missing cell */
    } examples[RF_PAPER_MOST];
    int version_count, example_count, eras, era_rows, turn;
    int64_t now_ms;
} rf_paper;

int rf_paper_class(const rf_paper *self, int version);
bool rf_paper_in_pool(const rf_paper *self, int module);

/* The labeler with an open lease on the module, or -1. */
int rf_paper_holder(const rf_paper *self, int module);

/* The version on which the labeler last spoke of the module, or 0. */
int rf_paper_last_answered(const rf_paper *self, int labeler, int module);

void rf_paper_report(rf_paper *self, int extractor, int module, double cell, int class);
void rf_paper_flush(rf_paper *self);
void rf_paper_set_era(rf_paper *self, int rows);

void rf_paper_lease(rf_paper *self, int labeler, int module, bool audit);

void rf_paper_label(rf_paper *self, int labeler, int version, int class);
void rf_paper_undo(rf_paper *self, int labeler, int module);

/* What the replies to `status`, to `rows` of the examples, and to `report` must hold. The scores
 * are those of a new trainer that is given only the labels that stand, in their eras. */
json_t *rf_paper_status(const rf_paper *self);
json_t *rf_paper_examples(const rf_paper *self);
json_t *rf_paper_scores(const rf_paper *self);
