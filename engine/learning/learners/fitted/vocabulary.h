/* The values that some rows hold in a discrete column, numbered from the most frequent. */
#pragma once

#include "engine/learning/codecs/bytes.h"

/* Read the fields freely. */
typedef struct {
    size_t count;
    uint32_t *values;  /* the cell for each number */
    uint32_t *rows;    /* how many hold it */
    uint32_t *numbers; /* of each cell below `bound` */
    size_t bound;
} rf_vocabulary;

rf_vocabulary *rf_vocabulary_new(const double *cells, size_t rows);
void rf_vocabulary_free(rf_vocabulary *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rf_vocabulary, rf_vocabulary_free)

/* The frozen form has no `rows`. `known` are the column's values. */
void rf_vocabulary_freeze(const rf_vocabulary *self, rf_writer *out);
rf_vocabulary *rf_vocabulary_thaw(const rf_names *known, rf_reader *in);

/* The cell's number, or `count` if it is missing or was not among the rows. */
static inline size_t rf_vocabulary_find(const rf_vocabulary *self, double cell) {
    return cell < (double)self->bound ? self->numbers[(size_t)cell] : self->count;
}
