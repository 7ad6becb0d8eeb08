#include "engine/learning/learners/fitted/training_set.h"

#include "engine/learning/learners/fitted/vocabulary.h"

static const double GREATEST_MEAN_WEIGHT = 1e9;

static void copy_weighty_rows(rf_frame *frame, const rf_examples *examples) {
    g_autofree uint32_t *picks = g_new(uint32_t, examples->block.rows + 1);
    size_t count = 0;
    for (size_t r = 0; r < examples->block.rows; r++)
        if (rf_weight_of_row(examples, r) > 0)
            picks[count++] = r;
    rf_frame_append(frame, examples, count < examples->block.rows ? picks : NULL, count);
}

static void rescale(double *weights, size_t count) {
    /* Shares of the greatest weight have a sum that neither overflows nor vanishes. */
    double greatest = 0;
    for (size_t r = 0; r < count; r++)
        greatest = MAX(greatest, weights[r]);
    double shares = 0;
    for (size_t r = 0; r < count; r++)
        shares += weights[r] / greatest;
    double mean = greatest * (shares / count);
    if (mean >= 1 && mean <= GREATEST_MEAN_WEIGHT)
        return;
    for (size_t r = 0; r < count; r++)
        weights[r] = MAX(weights[r] / greatest * (count / shares), DBL_MIN);
}

static void number_classes(rf_training_set *self) {
    bool seen[RF_MAX_CLASSES] = {0};
    for (size_t r = 0; r < self->rows; r++)
        seen[self->frame->classes[r]] = true;
    rf_class numbers[RF_MAX_CLASSES] = {0};
    for (size_t k = 0; k < RF_MAX_CLASSES; k++)
        if (seen[k]) {
            numbers[k] = self->class_count;
            self->legend.classes[self->class_count++] = k;
        }
    self->legend.class_count = self->class_count;
    self->classes = g_new(rf_class, self->rows);
    for (size_t r = 0; r < self->rows; r++) {
        self->classes[r] = numbers[self->frame->classes[r]];
        self->class_weights[self->classes[r]] += self->weights[r];
        self->weight += self->weights[r];
    }
}

static void blank_rare_values(double *cells, size_t rows) {
    g_autoptr(rf_vocabulary) vocabulary = rf_vocabulary_new(cells, rows);
    if (vocabulary->count <= RF_MANY_VALUES)
        return;
    for (size_t r = 0; r < rows; r++)
        if (!isnan(cells[r]) &&
            vocabulary->rows[rf_vocabulary_find(vocabulary, cells[r])] < RF_RARE_ROWS)
            cells[r] = NAN;
}

rf_training_set *rf_training_set_new(const rf_schema *schema, const rf_learner_options *options,
                                     const rf_examples *examples) {
    rf_training_set *self = g_new0(rf_training_set, 1);
    self->legend.schema = schema;
    self->options = options;
    self->columns = schema->column_count;
    self->frame = rf_frame_new(self->columns);
    copy_weighty_rows(self->frame, examples);
    self->rows = self->frame->rows;
    self->weights = self->frame->weights;
    if (!self->rows)
        return self;
    rescale(self->frame->weights, self->rows);
    number_classes(self);
    for (size_t c = 0; c < self->columns; c++)
        if (rf_training_set_is_discrete(self, c))
            blank_rare_values(rf_frame_column(self->frame, c), self->rows);
    return self;
}

void rf_training_set_free(rf_training_set *self) {
    if (!self)
        return;
    rf_frame_free(self->frame);
    g_free(self->classes);
    g_free(self);
}
