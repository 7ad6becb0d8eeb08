#include "engine/workbench/simulation/split.h"

#include "engine/learning/evaluation/payoff.h"
#include "engine/learning/numeric/random.h"

enum { SPLIT_STREAM = 0x73706c69 };

size_t rf_pool_rows_of(size_t table_rows) {
    return MIN(table_rows / 2, RF_MOST_SPLIT_ROWS);
}

size_t rf_held_out_rows_of(size_t table_rows) {
    return MIN(table_rows - table_rows / 2, RF_MOST_SPLIT_ROWS);
}

static double *sizes_of(const rf_schema *schema, const rf_frame *rows) {
    if (schema->size_column == RF_NONE)
        return NULL;
    double *sizes = g_new(double, rows->rows);
    for (size_t r = 0; r < rows->rows; r++) {
        double size = rf_frame_column(rows, schema->size_column)[r];
        sizes[r] = size < 0 ? 0 : size;
    }
    if (!rf_fill_with_median(sizes, rows->rows))
        memset(sizes, 0, rows->rows * sizeof *sizes);
    return sizes;
}

static rf_part part_of(const rf_schema *schema, const rf_frame *table, const uint32_t *numbers,
                       const uint32_t *labels_from, size_t count) {
    rf_part part = {rf_frame_new(table->columns), g_memdup2(numbers, count * sizeof *numbers),
                    g_new(double, count), NULL};
    rf_examples examples = rf_frame_examples(table);
    rf_frame_append(part.rows, &examples, numbers, count);
    for (size_t r = 0; r < count; r++) {
        part.rows->classes[r] = table->classes[labels_from[r]];
        part.hits[r] = part.rows->classes[r] == schema->target;
    }
    part.sizes = sizes_of(schema, part.rows);
    return part;
}

rf_split rf_split_draw(const rf_schema *schema, const rf_frame *table, uint64_t seed,
                       bool shuffles) {
    size_t pool = rf_pool_rows_of(table->rows), held_out = rf_held_out_rows_of(table->rows);
    rf_random random = {seed, SPLIT_STREAM, 0};
    g_autofree uint32_t *numbers = g_new(uint32_t, pool + held_out);
    rf_random_sample(&random, table->rows, pool + held_out, numbers);
    g_autofree uint32_t *labels_from = g_memdup2(numbers, (pool + held_out) * sizeof *numbers);
    if (shuffles)
        rf_random_shuffle(&random, labels_from, pool + held_out);
    return (rf_split){seed, part_of(schema, table, numbers, labels_from, pool),
                      part_of(schema, table, numbers + pool, labels_from + pool, held_out)};
}

static void part_clear(rf_part *self) {
    rf_frame_free(self->rows);
    g_free(self->numbers);
    g_free(self->hits);
    g_free(self->sizes);
}

void rf_split_clear(rf_split *self) {
    part_clear(&self->pool);
    part_clear(&self->held_out);
}
