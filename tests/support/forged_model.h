/* Model files with any content and a right checksum, as a stranger could make them. */
#pragma once

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "engine/learning/learners/models/model.h"
#include "engine/learning/table/frame.h"

/* Opens the file after mending its length and checksum. If it is accepted, has it describe itself
 * and answer some rows, with classes that it has. Returns whether it was accepted. */
static inline bool rf_try_forged_model(const void *file, size_t length) {
    if (length < RF_MODEL_HEADER_BYTES)
        return false;
    char *copy = g_memdup2(file, length);
    uint64_t body = length - RF_MODEL_HEADER_BYTES;
    uint64_t seal[] = {body, XXH3_64bits(copy + RF_MODEL_HEADER_BYTES, body)};
    memcpy(copy + RF_MODEL_HEADER_BYTES - sizeof seal, seal, sizeof seal);
    g_autoptr(GBytes) bytes = g_bytes_new_take(copy, length);
    g_autoptr(rf_model) model = rf_model_new(bytes, NULL);
    if (!model)
        return false;
    const rf_schema *schema = model->schema;
    static const double CELLS[] = {NAN, 0, 1, 2, 37, -1e300, 1e300};
    g_autoptr(rf_frame) rows = rf_frame_new(schema->column_count);
    rf_frame_resize(rows, G_N_ELEMENTS(CELLS));
    for (size_t c = 0; c < schema->column_count; c++)
        for (size_t r = 0; r < rows->rows; r++) {
            const rf_names *values = schema->columns[c].values;
            bool fits = !values || (CELLS[r] >= 0 && CELLS[r] < (double)rf_names_count(values));
            rf_frame_column(rows, c)[r] = fits ? CELLS[r] : NAN;
        }
    g_autoptr(rf_answers) answers = rf_answers_new(schema->class_count, rows->rows);
    rf_block block = rf_frame_block(rows);
    rf_learner_predict(model->learner, &block, answers);
    for (size_t r = 0; r < rows->rows; r++)
        g_assert_true(answers->classes[r] < schema->class_count ||
                      answers->classes[r] == RF_NO_CLASS);
    g_autoptr(GString) words = g_string_new(NULL);
    model->learner->kind->describe(model->learner->state, words);
    return true;
}
