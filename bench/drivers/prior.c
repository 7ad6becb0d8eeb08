/* Usage: bench_prior PERIODS MODEL COLUMN...
 *
 * Teaches `poisson` the periods in a file, and writes its model. The first column is the size. All
 * in the file is float64. A period is its length, its count of rows, each column, the weights, the
 * counts of fixes, and then an even sample of its modules: a count of rows, and each column. */
#include "engine/learning/learners/models/model.h"

static const double *take(const double **next, size_t count) {
    *next += count;
    return *next - count;
}

static rf_block take_block(const double **next, size_t columns) {
    size_t rows = (size_t)*take(next, 1);
    return (rf_block){take(next, rows * columns), rows, rows};
}

/* Returns the count of rows. */
static size_t teach_period(rf_learner *learner, size_t columns, const double **next) {
    rf_examples period = {.periods = *take(next, 1)};
    period.block = take_block(next, columns);
    size_t rows = period.block.rows;
    period.weights = take(next, rows);
    period.counts = take(next, rows);
    g_autofree rf_class *classes = g_new(rf_class, rows);
    for (size_t r = 0; r < rows; r++)
        classes[r] = period.counts[r] > 0;
    period.classes = classes;
    rf_block sample = take_block(next, columns);
    rf_learner_see_sample(learner, &sample);
    rf_learner_learn(learner, &period);
    return rows;
}

static bool fit(const char *input, const char *output, char **columns, GError **error) {
    g_autoptr(rf_schema) schema = rf_schema_new();
    for (; *columns; columns++)
        rf_schema_add_column(schema, *columns, RF_NUMERIC, RF_DEFAULT_EXTRACTOR);
    schema->size_column = 0;
    schema->goal = g_strdup("bug");
    rf_schema_add_class(schema, rf_text_of("good"));
    schema->target = rf_schema_add_class(schema, rf_text_of("bad"));
    rf_learner_options options = {0};
    g_autoptr(rf_learner) learner = rf_learner_new("poisson", schema, &options, error);
    g_autofree char *bytes = NULL;
    size_t length, rows = 0;
    if (!learner || !g_file_get_contents(input, &bytes, &length, error))
        return false;
    for (const double *next = (double *)bytes; (const char *)next < bytes + length;)
        rows += teach_period(learner, schema->column_count, &next);
    g_autoptr(GBytes) model = rf_model_bytes(learner, schema, &options, rows, error);
    return model && g_file_set_contents(output, g_bytes_get_data(model, NULL),
                                        (gssize)g_bytes_get_size(model), error);
}

int main(int argc, char **argv) {
    g_autoptr(GError) error = NULL;
    if (argc > 3 && fit(argv[1], argv[2], argv + 3, &error))
        return 0;
    g_printerr("%s\n", error ? error->message : "Usage: bench_prior PERIODS MODEL COLUMN...");
    return 1;
}
