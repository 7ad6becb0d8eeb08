#include "engine/learning/evaluation/nearest.h"

#include "engine/learning/numeric/elementary.h"
#include "engine/learning/numeric/statistics.h"

/* For each column, one over the reference's deviation; 0 where it has none, and so no say. */
static double *new_scales(const rf_schema *schema, const rf_module_list *reference) {
    double *scales = g_new0(double, schema->column_count + 1);
    g_autofree double *cells = g_new(double, reference->count + 1);
    for (size_t c = 0; c < schema->column_count; c++) {
        rf_sheet_read(reference->sheet, c, reference->rows, reference->count, cells);
        size_t count = 0;
        for (size_t r = 0; r < reference->count; r++)
            if (!isnan(cells[r]))
                cells[count++] = rf_signed_log(cells[r]);
        double deviation = sqrt(rf_variance(cells, count));
        if (schema->columns[c].type == RF_DISCRETE)
            scales[c] = 1;
        else if (deviation > 1e-9)
            scales[c] = 1 / deviation;
    }
    return scales;
}

static void compress_frame(const rf_schema *schema, rf_frame *frame) {
    for (size_t c = 0; c < frame->columns; c++)
        for (size_t r = 0; r < frame->rows && schema->columns[c].type == RF_NUMERIC; r++)
            rf_frame_column(frame, c)[r] = rf_signed_log(rf_frame_column(frame, c)[r]);
}

static void offer(rf_neighbour *best, rf_neighbour candidate) {
    for (size_t i = 0; i < RF_NEAREST_COUNT; i++) {
        if (candidate.distance < best[i].distance) {
            rf_neighbour displaced = best[i];
            best[i] = candidate;
            candidate = displaced;
        }
    }
}

/* Offers one row of `queries` each row of `known`, which starts at `first` in the reference. */
static void search(const rf_schema *schema, const double *scales, const rf_frame *queries,
                   size_t query, const rf_frame *known, size_t first, rf_neighbour *best) {
    double squares[RF_BLOCK_ROWS] = {0};
    double shared[RF_BLOCK_ROWS] = {0};
    for (size_t c = 0; c < known->columns; c++) {
        double own = rf_frame_column(queries, c)[query];
        const double *cells = rf_frame_column(known, c);
        /* The numbers of different values are at least 1 apart. */
        double most = schema->columns[c].type == RF_DISCRETE ? 1 : INFINITY;
        for (size_t r = 0; r < known->rows && scales[c] > 0; r++) {
            double gap = fabs(cells[r] - own) * scales[c];
            squares[r] += isnan(gap) ? 0 : MIN(gap * gap, most);
            shared[r] += !isnan(gap);
        }
    }
    for (size_t r = 0; r < known->rows; r++)
        offer(best, (rf_neighbour){first + r, sqrt(squares[r] / shared[r])});
}

rf_neighbour *rf_find_nearest(const rf_schema *schema, const rf_module_list *reference,
                              const rf_block *rows) {
    size_t count = rows->rows * RF_NEAREST_COUNT;
    rf_neighbour *best = g_new0(rf_neighbour, count + 1);
    for (size_t i = 0; i < count; i++)
        best[i] = (rf_neighbour){RF_NONE, INFINITY};
    g_autofree double *scales = new_scales(schema, reference);
    g_autoptr(rf_frame) queries = rf_frame_new(schema->column_count);
    rf_frame_append(queries, &(rf_examples){.block = *rows}, NULL, rows->rows);
    compress_frame(schema, queries);
    g_autoptr(rf_frame) known = rf_frame_new(schema->column_count);
    for (size_t first = 0; first < reference->count && count > 0; first += RF_BLOCK_ROWS) {
        rf_sheet_gather(reference->sheet, reference->rows + first,
                        MIN(reference->count - first, (size_t)RF_BLOCK_ROWS), known);
        compress_frame(schema, known);
        for (size_t query = 0; query < queries->rows; query++)
            search(schema, scales, queries, query, known, first, best + query * RF_NEAREST_COUNT);
    }
    return best;
}
