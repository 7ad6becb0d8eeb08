#include "engine/project/ledger/forecasts.h"

#include <xxhash.h>

#include "engine/learning/codecs/packed_cells.h"
#include "proto/huge_pages.h"
#include "proto/limits.h"

rf_forecasts *rf_forecasts_new(void) {
    return g_ptr_array_new_with_free_func((GDestroyNotify)rf_forecast_free);
}

void rf_forecasts_free(rf_forecasts *self) {
    if (self)
        g_ptr_array_unref(self);
}

uint32_t rf_forecasts_find(const rf_forecasts *self, const char *name) {
    for (uint32_t number = 0; number < self->len; number++)
        if (rf_forecast_at(self, number) && g_str_equal(rf_forecast_at(self, number)->name, name))
            return number;
    return RF_NONE;
}

void rf_forecast_begin(rf_writer *out, const rf_forecast_heading *heading, const char *name,
                       const char *note, const char *learner, const uint64_t *ids) {
    RF_WRITE(out, *heading);
    rf_write_text(out, rf_text_of(name));
    rf_write_text(out, rf_text_of(note));
    rf_write_text(out, rf_text_of(learner));
    RF_WRITE_ARRAY(out, ids, heading->rows);
}

/* Passes over a run of packed cells, and returns where it starts. */
static const char *pass_series(rf_reader *in, size_t rows) {
    const char *start = in->next;
    uint8_t width;
    RF_READ(in, width);
    in->failed |= width != sizeof(uint8_t) && width != sizeof(uint16_t) && width != sizeof(double);
    rf_read_view(in, rows * width);
    return start;
}

/* Copies the bytes that were read, and points into the copy. */
static void keep_bytes(rf_forecast *self, const char *start, const char *end) {
    char *copy = g_malloc(end - start);
    rf_prefer_huge_pages(copy);
    self->bytes = g_bytes_new_take(memcpy(copy, start, end - start), end - start);
    self->ids = copy + (self->ids - start);
    for (size_t s = 0; s < RF_SERIES_CELLS + self->heading.columns; s++)
        self->series[s] = copy + (self->series[s] - start);
}

rf_forecast *rf_forecast_read(rf_reader *in) {
    const char *start = in->next;
    rf_forecast_heading heading;
    RF_READ(in, heading);
    in->failed |= heading.rows > RF_MAX_VERSIONS || heading.columns > RF_MAX_COLUMNS;
    if (in->failed)
        return NULL;
    rf_forecast *self = g_new(rf_forecast, 1);
    *self =
        (rf_forecast){heading, .lesson = RF_NONE, .hits = g_array_new(false, false, sizeof(rf_hit)),
                      .series = g_new(const char *, RF_SERIES_CELLS + heading.columns)};
    self->name = rf_read_string(in);
    self->note = rf_read_string(in);
    self->learner = rf_read_string(in);
    self->ids = rf_read_view(in, heading.rows * sizeof(uint64_t));
    for (size_t s = 0; s < RF_SERIES_CELLS + heading.columns; s++)
        self->series[s] = pass_series(in, heading.rows);
    if (in->failed) {
        rf_forecast_free(self);
        return NULL;
    }
    keep_bytes(self, start, in->next);
    return self;
}

void rf_forecast_free(rf_forecast *self) {
    if (!self)
        return;
    g_free(self->name);
    g_free(self->note);
    g_free(self->learner);
    g_array_unref(self->hits);
    g_bytes_unref(self->bytes);
    g_free(self->series);
    g_free(self);
}

void rf_write_outcome(rf_writer *out, const rf_outcome_heading *heading, rf_hits hits) {
    RF_WRITE(out, *heading);
    rf_write_count(out, hits.count);
    if (hits.count > 0)
        RF_WRITE_ARRAY(out, hits.items, hits.count);
}

void rf_forecast_read_outcome(rf_forecast *self, rf_reader *in) {
    RF_READ(in, self->outcome);
    g_array_set_size(self->hits, rf_read_count(in, sizeof(rf_hit)));
    rf_read(in, self->hits->data, self->hits->len * sizeof(rf_hit));
    rf_hits hits = rf_forecast_hits(self);
    for (size_t h = 0; h < hits.count; h++)
        in->failed |= hits.items[h].row >= self->heading.rows;
}

void rf_forecasts_save(const rf_forecasts *self, rf_writer *out) {
    rf_write_count(out, self->len);
    for (size_t number = 0; number < self->len; number++) {
        const rf_forecast *forecast = rf_forecast_at(self, number);
        g_string_append_c(out, (char)(forecast != NULL));
        if (!forecast)
            continue;
        rf_write(out, g_bytes_get_data(forecast->bytes, NULL), g_bytes_get_size(forecast->bytes));
        RF_WRITE(out, forecast->lesson);
        rf_write_outcome(out, &forecast->outcome, rf_forecast_hits(forecast));
    }
}

void rf_forecasts_load(rf_forecasts *self, rf_reader *in) {
    for (size_t left = rf_read_count(in, 1); left > 0; left--) {
        uint8_t stands;
        RF_READ(in, stands);
        rf_forecast *forecast = stands ? rf_forecast_read(in) : NULL;
        g_ptr_array_add(self, forecast);
        if (!forecast)
            continue;
        RF_READ(in, forecast->lesson);
        rf_forecast_read_outcome(forecast, in);
    }
}

uint64_t rf_id_hash(rf_text id) {
    return XXH3_64bits(id.bytes, id.length);
}

uint64_t rf_forecast_id(const rf_forecast *self, size_t row) {
    uint64_t id;
    memcpy(&id, self->ids + row * sizeof id, sizeof id);
    return id;
}

static void widen(const char *series, size_t first, size_t count, double *values) {
    uint8_t width = (uint8_t)series[0];
    rf_widen_cells(series + 1 + first * width, count, width, values);
}

double *rf_forecast_values(const rf_forecast *self, rf_forecast_series series) {
    double *values = g_new(double, self->heading.rows + 1);
    widen(self->series[series], 0, self->heading.rows, values);
    return values;
}

void rf_forecast_gather(const rf_forecast *self, const uint32_t *rows, size_t count,
                        rf_frame *frame) {
    rf_frame_resize(frame, 0);
    rf_frame_resize(frame, count);
    for (size_t c = 0; c < frame->columns; c++) {
        double *cells = rf_frame_column(frame, c);
        for (size_t i = 0; i < count; i++) {
            cells[i] = NAN;
            if (c < self->heading.columns)
                widen(self->series[RF_SERIES_CELLS + c], rows[i], 1, &cells[i]);
        }
    }
}
