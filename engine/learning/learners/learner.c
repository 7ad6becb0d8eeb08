#include "engine/learning/learners/learner.h"

rf_learner *rf_learner_of(const rf_learner_kind *kind, void *state, const char *name) {
    rf_learner *self = g_new(rf_learner, 1);
    *self = (rf_learner){kind, state, g_strdup(name)};
    return self;
}

void rf_learner_free(rf_learner *self) {
    if (!self)
        return;
    self->kind->destroy(self->state);
    g_free(self->name);
    g_free(self);
}

rf_answers *rf_answers_new(size_t class_count, size_t rows) {
    rf_answers *self = g_new(rf_answers, 1);
    size_t chance_count = class_count * rows;
    *self = (rf_answers){g_new(rf_class, rows + 1), g_new(double, chance_count + 1), rows};
    return self;
}

void rf_answers_free(rf_answers *self) {
    if (!self)
        return;
    g_free(self->classes);
    g_free(self->chances);
    g_free(self);
}

void rf_answers_abstain(const rf_answers *self, size_t class_count, size_t rows) {
    for (size_t r = 0; r < rows; r++) {
        self->classes[r] = RF_NO_CLASS;
        for (size_t k = 0; k < class_count; k++)
            self->chances[k * self->stride + r] = NAN;
    }
}

void rf_answers_of_risks(const rf_answers *self, const rf_schema *schema, const double *risks,
                         size_t rows, double threshold) {
    rf_class target = schema->target, other = schema->class_count > 1 ? !target : target;
    for (size_t r = 0; r < rows; r++) {
        for (size_t k = 0; k < schema->class_count; k++)
            self->chances[k * self->stride + r] =
                (k == target) * risks[r] + (k == other) * (1 - risks[r]);
        self->classes[r] = risks[r] >= threshold ? target : other;
        if (isnan(risks[r]))
            self->classes[r] = RF_NO_CLASS;
    }
}
