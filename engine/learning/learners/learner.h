/* The one interface of all learners, and the table that names them.
 *
 * A learner is a pure function of its options and of the calls that change it (`see_sample`,
 * `learn`, `forget`). It borrows its schema, whose columns and target stay fixed. Classes and
 * discrete values may be added between calls, and a learner must not depend on how many values the
 * schema lists, only on those that it has been given. */
#pragma once

#include "engine/learning/codecs/bytes.h"
#include "engine/learning/table/block.h"

enum { RF_DEFAULT_WINDOW = 10000 };

typedef struct {
    uint64_t seed;
    size_t window;          /* how many of the latest rows `knn` holds; 0 for all */
    const char *discretize; /* a discretizer to put before the learner, or NULL */
    const char *argument;   /* what follows the colon in "boost:c45"; set by rf_learner_new */
    bool by_eras;           /* a kind that is not incremental is then fitted anew as rows come */
} rf_learner_options;

/* Room for a learner's answers on a block. With no answer, a row has RF_NO_CLASS and NANs. */
typedef struct {
    rf_class *classes;
    double *chances; /* the probability of class k for row r is at [k * stride + r] */
    size_t stride;
} rf_answers;

static inline rf_answers rf_answers_from(const rf_answers *self, size_t first) {
    return (rf_answers){self->classes + first, self->chances + first, self->stride};
}

/* A Gaussian belief about the weights of a model that is linear in some features of a row. */
typedef struct {
    size_t width;
    const double *mean;       /* of the weights that give the target's log odds or probit */
    const double *covariance; /* width by width */
    double threshold;         /* the risk from which the target is predicted */
} rf_belief;

typedef struct {
    const char *name;
    const char *summary;
    bool incremental; /* if not, each `learn` replaces its model */
    bool takes_argument;

    void *(*create)(const rf_schema *schema, const rf_learner_options *options, GError **error);
    void (*destroy)(void *self);
    void (*learn)(void *self, const rf_examples *examples);
    /* May fill caches, but changes no later answer and nothing that `save` writes. A row's answer
     * does not depend on the other rows of its block. */
    void (*predict)(void *self, const rf_block *block, const rf_answers *answers);
    void (*describe)(void *self, GString *words);

    /* Of incremental learners. `load` fills a new learner; a failure is left in the reader. */
    void (*save)(const void *self, rf_writer *out);
    void (*load)(void *self, rf_reader *in);

    /* The rest may be NULL. */

    /* The form for a model file: only what `predict` and `describe` need, so no rows that are kept
     * for later fits. Without these, `save` and `load` serve. Every later release must read that
     * form, and the bytes may come from anywhere: what could not have been written must fail. */
    void (*freeze)(const void *self, rf_writer *out);
    void (*thaw)(void *self, rf_reader *in);
    /* How many training rows could be read from that form. */
    size_t (*rows_held)(const void *self);
    /* Starts a new learner from a thawed one of its kind, whose schema may be another. It copies
     * what it needs, and `save` need not write that. */
    void (*adopt)(void *self, const void *prior);

    /* Shows a sample of the modules at hand, labelled or not. Of two samples with no `learn`
     * between them, the first leaves no trace. */
    void (*see_sample)(void *self, const rf_block *sample);
    /* Says that the labels so far have stopped holding. */
    void (*forget)(void *self);
    /* The belief, valid until the next call, and the block's features as `width` values a row,
     * which the caller frees. NULL if it has no belief yet. */
    double *(*believe)(void *self, const rf_block *block, rf_belief *belief);
    /* Writes the model in Graphviz's language. */
    void (*draw)(void *self, GString *dot);
} rf_learner_kind;

typedef struct {
    const rf_learner_kind *kind;
    void *state;
    char *name; /* as it was asked for */
} rf_learner;

enum { RF_LEARNER_KIND_COUNT = 13 };
extern const rf_learner_kind *const RF_LEARNER_KINDS[RF_LEARNER_KIND_COUNT];

const rf_learner_kind *rf_learner_kind_named(const char *name, GError **error);

/* `name` is a kind's, with its argument after a colon if it takes one: "vote:nb+c45". */
rf_learner *rf_learner_new(const char *name, const rf_schema *schema,
                           const rf_learner_options *options, GError **error);
/* Takes the state. */
rf_learner *rf_learner_of(const rf_learner_kind *kind, void *state, const char *name);
void rf_learner_free(rf_learner *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rf_learner, rf_learner_free)

static inline void rf_learner_learn(rf_learner *self, const rf_examples *examples) {
    self->kind->learn(self->state, examples);
}

static inline void rf_learner_predict(rf_learner *self, const rf_block *block,
                                      const rf_answers *answers) {
    self->kind->predict(self->state, block, answers);
}

static inline void rf_learner_see_sample(rf_learner *self, const rf_block *sample) {
    if (self->kind->see_sample)
        self->kind->see_sample(self->state, sample);
}

static inline void rf_learner_freeze(const rf_learner *self, rf_writer *out) {
    (self->kind->freeze ? self->kind->freeze : self->kind->save)(self->state, out);
}

static inline void rf_learner_thaw(rf_learner *self, rf_reader *in) {
    (self->kind->thaw ? self->kind->thaw : self->kind->load)(self->state, in);
}

static inline size_t rf_learner_rows_held(const rf_learner *self) {
    return self->kind->rows_held ? self->kind->rows_held(self->state) : 0;
}

rf_answers *rf_answers_new(size_t class_count, size_t rows);
void rf_answers_free(rf_answers *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rf_answers, rf_answers_free)

/* Gives no answer for the first `rows` rows. */
void rf_answers_abstain(const rf_answers *self, size_t class_count, size_t rows);

/* Gives the answers that the target's risks stand for: the target from `threshold` on, and else the
 * first of the other classes. A risk of NAN is no answer. */
void rf_answers_of_risks(const rf_answers *self, const rf_schema *schema, const double *risks,
                         size_t rows, double threshold);
