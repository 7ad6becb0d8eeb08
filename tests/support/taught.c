#include "tests/support/taught.h"

#include "engine/learning/numeric/random.h"

rf_taught *rf_taught_new(const rf_specimen *table, const char *learner, size_t tested) {
    size_t rows = table->rows->rows;
    size_t taught = tested ? tested : rows;
    rf_taught *self = g_new0(rf_taught, 1);
    self->learner = rf_specimen_teach(table, learner, taught, taught);
    self->model = rf_described(self->learner);
    self->answers = rf_specimen_answers(table, self->learner);
    for (size_t r = tested; r < rows; r++)
        self->accuracy += self->answers->classes[r] == table->rows->classes[r];
    self->accuracy /= rows - tested;
    return self;
}

void rf_taught_free(rf_taught *self) {
    if (!self)
        return;
    rf_learner_free(self->learner);
    g_free(self->model);
    rf_answers_free(self->answers);
    g_free(self);
}

rf_specimen *rf_specimen_plane(size_t rows, size_t classes, rf_class (*rule)(double x, double y)) {
    rf_specimen *self = rf_specimen_drawn((rf_specimen_shape){rows, 2, .classes = classes});
    rf_random random = {7, 0, 0};
    for (size_t r = 0; r < rows; r++) {
        double x = rf_frame_column(self->rows, 0)[r] = 2 * rf_random_unit(&random) - 1;
        double y = rf_frame_column(self->rows, 1)[r] = 2 * rf_random_unit(&random) - 1;
        self->rows->classes[r] = rule(x, y);
    }
    return self;
}
