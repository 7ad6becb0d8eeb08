/* Labels, and those that wait for their content to come. */
#pragma once

#include "engine/learning/codecs/bytes.h"
#include "proto/schema.h"

typedef enum {
    RF_LABEL_FED = 1,  /* its author is a feed, not a labeler */
    RF_LABEL_FAIR = 2, /* it answers an audit, or came with its row */
    RF_LABEL_LATE = 4, /* it answers a query on a version that had been superseded */
    RF_LABEL_REFERENCE = 8,
    RF_LABEL_REPLACED = 16, /* by another from the same labeler */
    RF_LABEL_WITHDRAWN = 32,
    RF_LABEL_ECHO = 64,  /* fed once too often on much the same cells: it does not teach */
    RF_LABEL_COPY = 128, /* its row has been learned under another id */
} rf_label_flag;

/* This is also its stored form. */
typedef struct {
    int64_t time_ms;
    float weight;
    uint32_t version, author;
    rf_class class; /* of the goal, or for a reference row among `reference_classes` */
    uint16_t flags;
} rf_label;

/* A person's label from another copy of the project, on content that this one does not have. */
typedef struct {
    uint64_t digest;
    rf_label label; /* it has no version */
    char *id, *note;
} rf_waiting_label;

/* A set of them, with one at most for each digest, labeler and id. */
typedef GTree rf_waiting_labels;

rf_waiting_labels *rf_waiting_labels_new(void);
void rf_waiting_label_write(rf_writer *out, const rf_waiting_label *self);

/* Reads one, and adds it to the set, or if it has no class takes it out. */
void rf_waiting_labels_read(rf_waiting_labels *self, rf_reader *in);
