/* Times one learner on rows that are already in memory.
 *
 *     bench_learner LEARNER TABLE COLUMNS FIRST ERA OUT
 *
 * TABLE holds float64 rows of COLUMNS measures and a class, 0 or 1. The first FIRST rows are
 * learned. The rest are tested and then learned in eras of ERA, or for an ERA of 0 only tested. The
 * least seconds of some runs are printed, and OUT gets the risks as float64. */
#include <stdio.h>

#include "engine/learning/learners/learner.h"
#include "engine/learning/table/frame.h"

enum { RUNS = 5 };

static rf_schema *new_schema(size_t columns) {
    rf_schema *schema = rf_schema_new();
    for (size_t c = 0; c < columns; c++) {
        g_autofree char *name = g_strdup_printf("m%zu", c);
        rf_schema_add_column(schema, name, RF_NUMERIC, RF_DEFAULT_EXTRACTOR);
    }
    rf_schema_add_class(schema, rf_text_of("good"));
    schema->target = rf_schema_add_class(schema, rf_text_of("bad"));
    return schema;
}

static rf_frame *frame_of(const double *table, size_t columns, size_t rows) {
    rf_frame *frame = rf_frame_new(columns);
    rf_frame_resize(frame, rows);
    for (size_t r = 0; r < rows; r++, table += columns + 1) {
        for (size_t c = 0; c < columns; c++)
            rf_frame_column(frame, c)[r] = table[c];
        frame->classes[r] = table[columns] != 0;
    }
    return frame;
}

static void go_through(rf_learner *learner, const rf_frame *frame, size_t era,
                       const rf_answers *answers) {
    rf_examples all = {rf_frame_block(frame), .classes = frame->classes};
    size_t step = era ? era : frame->rows;
    for (size_t first = 0; first < frame->rows; first += step) {
        rf_examples examples = rf_examples_slice(&all, first, MIN(step, frame->rows - first));
        rf_answers own = rf_answers_from(answers, first);
        rf_learner_predict(learner, &examples.block, &own);
        if (era)
            rf_learner_learn(learner, &examples);
    }
}

static bool run(char **arguments, GError **error) {
    g_autofree char *bytes = NULL;
    size_t length;
    if (!g_file_get_contents(arguments[1], &bytes, &length, error))
        return false;
    size_t columns = g_ascii_strtoull(arguments[2], NULL, 10);
    size_t first = g_ascii_strtoull(arguments[3], NULL, 10);
    size_t era = g_ascii_strtoull(arguments[4], NULL, 10);
    size_t rows = length / sizeof(double) / (columns + 1) - first;
    g_autoptr(rf_schema) schema = new_schema(columns);
    g_autoptr(rf_frame) known = frame_of((double *)bytes, columns, first);
    g_autoptr(rf_frame) rest = frame_of((double *)bytes + first * (columns + 1), columns, rows);
    g_autoptr(rf_answers) answers = rf_answers_new(2, rows);
    g_autoptr(rf_learner) learner = NULL;
    gint64 least_us = G_MAXINT64;
    for (size_t i = 0; i < RUNS; i++) {
        /* One that is only tested is kept, with the index that it built in the first run. */
        if (!learner || era) {
            rf_learner_free(learner);
            learner = rf_learner_new(arguments[0], schema, &(rf_learner_options){0}, error);
            if (!learner)
                return false;
            rf_examples examples = rf_frame_examples(known);
            rf_learner_learn(learner, &examples);
        }
        gint64 start_us = g_get_monotonic_time();
        go_through(learner, rest, era, answers);
        gint64 taken_us = g_get_monotonic_time() - start_us;
        least_us = MIN(least_us, taken_us);
    }
    printf("%.6f\n", (double)least_us / 1e6);
    return g_file_set_contents(arguments[5], (char *)(answers->chances + rows),
                               (gssize)(rows * sizeof(double)), error);
}

int main(int argc, char **argv) {
    g_autoptr(GError) error = NULL;
    if (argc == 7 && run(argv + 1, &error))
        return EXIT_SUCCESS;
    fprintf(stderr, "%s\n",
            error ? error->message : "expected LEARNER TABLE COLUMNS FIRST ERA OUT");
    return EXIT_FAILURE;
}
