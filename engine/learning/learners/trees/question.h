/* A question about one cell of a row: "is it at most this?", or for a discrete one "is it this?" */
#pragma once

#include "engine/learning/learners/trees/sorted.h"

typedef struct {
    uint32_t column;
    bool discrete;
    double value;
} rf_question;

typedef enum { RF_YES, RF_NO, RF_MISSING, RF_REPLY_COUNT } rf_reply;

static inline rf_reply rf_question_ask(const rf_question *self, double cell) {
    bool yes = self->discrete ? cell == self->value : cell <= self->value;
    return (rf_reply)(!yes + !!isnan(cell));
}

/* The question about the `run`-th distinct value that the rows have in a column. A cut lies half
 * way to the next. */
rf_question rf_question_at(const rf_training_set *set, const rf_sorted *rows, size_t column,
                           size_t run);

/* Appends a reply as it reads after the column's name: "<= 2.5", "!= py", "is missing". */
void rf_question_describe(const rf_question *self, rf_reply reply, const rf_legend *legend,
                          GString *words);

void rf_question_freeze(const rf_question *self, rf_writer *out);
rf_question rf_question_thaw(const rf_legend *legend, rf_reader *in);
