#include "engine/learning/learners/wrappers/sample.h"

enum { MOST_CELLS = 1 << 20, LEAST_ROWS = 1024, MOST_ROWS = 16384, STREAM = 0x62696e73 };

rf_reservoir rf_wrapper_sample(const rf_schema *schema, uint64_t seed) {
    size_t columns = schema->column_count;
    size_t capacity = CLAMP(MOST_CELLS / MAX(columns, 1U), LEAST_ROWS, MOST_ROWS);
    return rf_reservoir_make(columns, capacity, (rf_random){seed, STREAM, 0});
}

void rf_wrapper_offer(rf_reservoir *sample, const rf_examples *examples) {
    for (size_t r = 0; r < examples->block.rows; r++) {
        /* Which row closed an era depends on the caller, and must leave no trace. */
        uint8_t mark = examples->marks ? examples->marks[r] & ~RF_MARK_CLOSES_ERA : 0;
        rf_examples row = rf_examples_slice(examples, r, 1);
        row.marks = &mark;
        if (!row.weights || *row.weights > 0)
            rf_reservoir_offer(sample, &row, 0);
    }
}
