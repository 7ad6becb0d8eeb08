/* An index of a window's rows: small leaves of float32 columns, under nodes of bounding boxes.
 *
 * Cells are z-scores as of the last build. When the z-scores move, only the columns' says do, so
 * the boxes stay valid. Rows that have left the window stay until their leaf is rewritten. */
#pragma once

#include "engine/learning/learners/neighbours/window.h"

enum { RF_NEIGHBOURS = 5, RF_FANOUT = 8, RF_LEAF_VECTORS = 4, RF_LEAF_ROWS = 8 * RF_LEAF_VECTORS };

/* How a child came to be: from the rows of an earlier one that had at least `value` in `lane`. */
typedef struct {
    float value;
    uint16_t lane, from;
} rf_box_cut;

/* Nodes and leaves lie in one array of vectors, and are named by where they start. */
typedef struct __attribute__((may_alias)) {
    uint32_t children[RF_FANOUT];
    uint32_t count;
    uint32_t leaves; /* a bit for each child that is one */
    rf_box_cut cuts[RF_FANOUT];
    uint32_t spare[6];
    float bounds[][2]
                [RF_FANOUT]; /* for each column, the least and the greatest cell of each child */
} rf_box_node;

typedef struct __attribute__((may_alias)) {
    int32_t rows[RF_LEAF_ROWS]; /* rising, counted from the tree's `first`; then -1 */
    float cells[][RF_LEAF_ROWS];
} rf_box_leaf;

/* The fields may be read. */
typedef struct {
    const rf_window *window;
    size_t width;        /* of a narrowed row, whose lanes are the window's, in vectors */
    uint64_t first, end; /* the rows taken in */
    size_t built, work;  /* rows at the last build, and nodes passed by insertions since */
    size_t depth;
    rf_f64x4 *origins, *scales;
    rf_f32x8 *says;  /* for narrowed cells */
    double drift;    /* how far missing cells, which stand at the origins, can be from the means */
    rf_f32x8 *parts; /* the root is first */
    size_t used, room;
    rf_f32x8 *scratch;
} rf_box_tree;

/* Borrows the window. */
rf_box_tree *rf_box_tree_new(const rf_window *window);
void rf_box_tree_free(rf_box_tree *self);

/* Follows the window, which must be measured. False if that needs a build. */
bool rf_box_tree_follow(rf_box_tree *self);

void rf_box_tree_build(rf_box_tree *self);

/* A missing cell becomes 0, or -1 if it is discrete. False if a cell is too far out for float32. */
RF_INLINE bool rf_box_tree_narrow(const rf_box_tree *self, const rf_f64x4 *cells, rf_f32x8 *out) {
    const size_t numeric = self->window->numeric.vectors;
    const size_t vectors = self->window->vectors;
    rf_i64x4 too_far = {0};
    out[self->width - 1] = (rf_f32x8){0};
    for (size_t v = 0; v < vectors; v++) {
        rf_f64x4 moved = (cells[v] - self->origins[v]) * self->scales[v];
        moved = rf_choose(rf_numbers(cells[v]), moved, (rf_f64x4){0} - (v >= numeric));
        too_far |= rf_magnitudes(moved) > 1e9;
        ((rf_f32x4 *)out)[v] = __builtin_convertvector(moved, rf_f32x4);
    }
    return !rf_any_lane(too_far);
}

/* The discrete columns lie in the lanes between these two. */
RF_INLINE size_t rf_box_tree_discrete_start(const rf_box_tree *self) {
    return 4 * self->window->numeric.vectors;
}

RF_INLINE size_t rf_box_tree_lanes(const rf_box_tree *self) {
    return rf_box_tree_discrete_start(self) + self->window->discrete.count;
}
