#include "clients/connection/remote/batch_builder.h"

#include <math.h>

enum { FULL_BYTES = 2 << 20, ROW_OVERHEAD_BYTES = 16, FEW_WORDS = 64 };

typedef struct {
    GArray *values;  /* it may be short of the last rows, which are then missing */
    rf_names *words; /* or NULL */
} growing_series;

struct rf_batch_builder {
    const rf_names *names;
    size_t series_count;
    growing_series *series;
    rf_names *ids;
    size_t bytes;

    rf_batch batch;
    rf_series *columns;
    rf_text *id_texts;
};

rf_batch_builder *rf_batch_builder_new(const rf_names *columns) {
    rf_batch_builder *self = g_new0(rf_batch_builder, 1);
    self->names = columns;
    self->series_count = RF_FIRST_COLUMN + rf_names_count(columns);
    self->series = g_new0(growing_series, self->series_count);
    for (size_t s = 0; s < self->series_count; s++)
        self->series[s].values = g_array_sized_new(false, false, sizeof(double), 1);
    self->ids = rf_names_new();
    self->columns = g_new(rf_series, rf_names_count(columns));
    return self;
}

void rf_batch_builder_free(rf_batch_builder *self) {
    if (!self)
        return;
    for (size_t s = 0; s < self->series_count; s++) {
        g_array_unref(self->series[s].values);
        rf_names_free(self->series[s].words);
    }
    g_free(self->series);
    rf_names_free(self->ids);
    g_free(self->columns);
    g_free(self->id_texts);
    g_free(self);
}

void rf_batch_builder_empty(rf_batch_builder *self) {
    for (size_t s = 0; s < self->series_count; s++) {
        g_array_set_size(self->series[s].values, 0);
        g_clear_pointer(&self->series[s].words, rf_names_free);
    }
    rf_names_free(self->ids);
    self->ids = rf_names_new();
    self->bytes = 0;
}

bool rf_batch_builder_is_full(const rf_batch_builder *self) {
    return self->bytes >= FULL_BYTES;
}

/* Makes the series `rows` long, and returns its last `fresh` values, for the caller to set. */
static double *extend(growing_series *self, size_t rows, size_t fresh) {
    size_t held = self->values->len;
    double *values = (double *)g_array_set_size(self->values, rows)->data;
    for (size_t row = held; row + fresh < rows; row++)
        values[row] = NAN;
    return values + rows - fresh;
}

static double number_of_word(growing_series *self, rf_text word) {
    if (!self->words)
        self->words = rf_names_new();
    return rf_names_intern(self->words, word);
}

void rf_batch_builder_add_row(rf_batch_builder *self, rf_text id) {
    rf_names_append(self->ids, id);
    self->bytes +=
        id.length + (self->series_count - RF_FIRST_COLUMN) * sizeof(double) + ROW_OVERHEAD_BYTES;
}

void rf_batch_builder_set_number(rf_batch_builder *self, size_t series, double value) {
    if (!isnan(value))
        *extend(&self->series[series], rf_names_count(self->ids), 1) = value;
}

void rf_batch_builder_set_word(rf_batch_builder *self, size_t series, const char *word) {
    if (!word)
        return;
    rf_text text = rf_text_of(word);
    self->bytes += text.length;
    rf_batch_builder_set_number(self, series, number_of_word(&self->series[series], text));
}

static const rf_series *series_of(const rf_batch *batch, size_t number) {
    return number < RF_FIRST_COLUMN ? &batch->details[number]
                                    : &batch->columns[number - RF_FIRST_COLUMN];
}

/* Adds the ids of the rows that fit, and counts in the bytes of their words. */
static size_t add_ids(rf_batch_builder *self, const rf_batch *rows, size_t first) {
    g_autofree const rf_series **worded = g_new(const rf_series *, self->series_count);
    size_t worded_count = 0;
    for (size_t s = 0; s < self->series_count; s++)
        if (series_of(rows, s)->words)
            worded[worded_count++] = series_of(rows, s);
    size_t row = first;
    for (; row < rows->rows && !rf_batch_builder_is_full(self); row++) {
        rf_batch_builder_add_row(self, rows->ids[row]);
        for (size_t s = 0; s < worded_count; s++)
            if (!isnan(worded[s]->values[row]))
                self->bytes +=
                    rf_names_text(worded[s]->words, (uint32_t)worded[s]->values[row]).length;
    }
    return row - first;
}

/* Turns the numbers of another list's words into those of the series' own. */
static void renumber(growing_series *self, const rf_names *words, double *values, size_t count) {
    double own_plus_one[FEW_WORDS] = {0};
    for (size_t row = 0; row < count; row++) {
        if (isnan(values[row]))
            continue;
        uint32_t word = (uint32_t)values[row];
        if (word < FEW_WORDS && !own_plus_one[word])
            own_plus_one[word] = number_of_word(self, rf_names_text(words, word)) + 1;
        values[row] = word < FEW_WORDS ? own_plus_one[word] - 1
                                       : number_of_word(self, rf_names_text(words, word));
    }
}

size_t rf_batch_builder_add_rows(rf_batch_builder *self, const rf_batch *rows, size_t first) {
    size_t count = add_ids(self, rows, first);
    for (size_t s = 0; s < self->series_count; s++) {
        const rf_series *from = series_of(rows, s);
        if (!from->values)
            continue;
        double *values = extend(&self->series[s], rf_names_count(self->ids), count);
        memcpy(values, from->values + first, count * sizeof *values);
        if (from->words)
            renumber(&self->series[s], from->words, values, count);
    }
    return count;
}

static rf_series completed(growing_series *self, const char *name, size_t rows) {
    extend(self, rows, 0);
    return (rf_series){.name = name, .values = (double *)self->values->data, .words = self->words};
}

const rf_batch *rf_batch_builder_batch(rf_batch_builder *self) {
    size_t rows = rf_names_count(self->ids);
    self->id_texts = g_renew(rf_text, self->id_texts, rows + 1);
    for (size_t row = 0; row < rows; row++)
        self->id_texts[row] = rf_names_text(self->ids, row);
    self->batch =
        (rf_batch){rows, self->id_texts, self->columns, rf_names_count(self->names), {{0}}};
    for (size_t c = 0; c < self->batch.column_count; c++)
        self->columns[c] =
            completed(&self->series[RF_FIRST_COLUMN + c], rf_names_get(self->names, c), rows);
    for (rf_detail detail = 0; detail < RF_DETAIL_COUNT; detail++)
        if (self->series[detail].values->len)
            self->batch.details[detail] = completed(&self->series[detail], NULL, rows);
    return &self->batch;
}
