/* A layer of tanh units, or none, and then a softmax over the classes. */
#pragma once

#include "engine/learning/learners/fitted/training_set.h"
#include "engine/learning/learners/networks/inputs.h"

typedef struct {
    size_t width, hidden, class_count;
    /* For each hidden unit and then each class: a weight for each of its inputs, and a bias. */
    double *weights;
} rf_network;

/* Some rows with their classes. */
typedef struct {
    rf_inputs *inputs;
    rf_inputs *targets; /* the row's class, and its weight */
} rf_drill;

/* The listed rows of a training set, given the inputs of all. */
rf_drill *rf_drill_new(const rf_training_set *set, const rf_inputs *inputs, const uint32_t *rows,
                       size_t count);
void rf_drill_free(rf_drill *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rf_drill, rf_drill_free)

/* How many inputs the classes' units have. */
static inline size_t rf_network_top_width(const rf_network *self) {
    return self->hidden ? self->hidden : self->width;
}

/* Where the classes' weights begin. */
static inline size_t rf_network_top(const rf_network *self) {
    return self->hidden * (self->width + 1);
}

static inline size_t rf_network_size(const rf_network *self) {
    return rf_network_top(self) + self->class_count * (rf_network_top_width(self) + 1);
}

/* Writes each row's logits, row after row. */
void rf_network_score(const rf_network *self, const rf_inputs *inputs, double *scores);

/* −Σ weight·ln P(class) over the rows. Adds its derivatives to `gradient`, unless that is NULL. */
double rf_network_loss(const rf_network *self, const rf_drill *drill, double *gradient);

/* The frozen form leaves out the numbers of inputs and of classes. */
void rf_network_freeze(const rf_network *self, rf_writer *out);
rf_network rf_network_thaw(size_t width, size_t class_count, rf_reader *in);

/* Lists the weights of each unit. */
void rf_network_describe(const rf_network *self, char **input_names, const rf_legend *legend,
                         GString *words);
