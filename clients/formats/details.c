#include "clients/formats/details.h"

#include "clients/formats/reading/cells.h"
#include "clients/formats/text/spelling.h"
#include "clients/formats/text/vocabulary.h"
#include "engine/learning/table/frame.h"

typedef struct {
    const rf_file_column *column;
    double *values;
    rf_names *words;
} detail_column;

struct rf_details {
    const rf_file *reader;
    detail_column details[RF_DETAIL_COUNT];
    bool weighted; /* the block has a weight that the file gave */
};

typedef bool detail_reader(rf_details *self, detail_column *detail, double *values, GError **error);

static bool read_weights(rf_details *self, detail_column *detail, double *values, GError **error) {
    if (!rf_column_numbers(self->reader, detail->column, values, error))
        return false;
    for (size_t row = 0; row < self->reader->records.rows; row++) {
        if (isnan(values[row]) && detail->column->optional)
            values[row] = 1;
        if (!(values[row] >= 0))
            return rf_cell_fail(self->reader, row, detail->column,
                                "is no weight: a weight is a number, and not negative", error);
        self->weighted |= values[row] != 1 || !detail->column->optional;
    }
    return true;
}

static bool read_lines(rf_details *self, detail_column *detail, double *values, GError **error) {
    if (!rf_column_numbers(self->reader, detail->column, values, error))
        return false;
    for (size_t row = 0; row < self->reader->records.rows; row++)
        if (values[row] < 1 || values[row] > INT32_MAX || values[row] != floor(values[row]))
            values[row] = NAN;
    return true;
}

static bool read_words(rf_details *self, detail_column *detail, double *values, GError **error) {
    size_t limit = detail == &self->details[RF_LABELERS] ? RF_MAX_NAME_BYTES : RF_MAX_ID_BYTES;
    for (size_t row = 0; row < self->reader->records.rows; row++) {
        rf_text word = rf_cell_value(self->reader, row, detail->column);
        if (!rf_check_text(word, limit, error))
            return rf_cell_blame(self->reader, row, detail->column, error);
        values[row] = word.length ? (double)rf_names_intern(detail->words, word) : NAN;
    }
    return true;
}

static bool read_times(rf_details *self, detail_column *detail, double *values, GError **error) {
    g_autoptr(GTimeZone) utc = g_time_zone_new_utc();
    for (size_t row = 0; row < self->reader->records.rows; row++) {
        rf_text word = rf_cell_value(self->reader, row, detail->column);
        g_autofree char *text = word.length ? rf_snippet(word) : NULL;
        g_autoptr(GDateTime) time = text ? g_date_time_new_from_iso8601(text, utc) : NULL;
        if (text && (!time || g_date_time_to_unix(time) < 0))
            return rf_cell_fail(self->reader, row, detail->column,
                                "is not a time such as 2024-03-01T09:30:00Z", error);
        values[row] = time ? g_date_time_to_unix(time) * 1000.0 +
                                 round(g_date_time_get_microsecond(time) / 1000.0)
                           : NAN;
    }
    return true;
}

static bool read_flags(rf_details *self, detail_column *detail, double *values, GError **error) {
    for (size_t row = 0; row < self->reader->records.rows; row++) {
        rf_text word = rf_cell_value(self->reader, row, detail->column);
        rf_side side = word.length ? rf_side_of(word) : RF_SIDE_NEITHER;
        if (word.length && side == RF_SIDE_NEITHER)
            return rf_cell_fail(self->reader, row, detail->column, "is neither 1 nor 0", error);
        values[row] = word.length ? (double)side : NAN;
    }
    return true;
}

static detail_reader *const READERS[RF_DETAIL_COUNT] = {
    [RF_LABELERS] = read_words,    [RF_LABELLED_AT] = read_times, [RF_FAIR] = read_flags,
    [RF_WEIGHTS] = read_weights,   [RF_PATHS] = read_words,       [RF_LINES] = read_lines,
    [RF_ROLES] = read_words,       [RF_END_LINES] = read_lines,   [RF_DIGESTS] = read_words,
    [RF_LABEL_NOTES] = read_words,
};

rf_details *rf_details_new(const rf_file *reader, bool all) {
    rf_details *self = g_new0(rf_details, 1);
    self->reader = reader;
    for (rf_detail detail = 0; detail < RF_DETAIL_COUNT; detail++) {
        const rf_file_column *column = rf_file_find_detail(reader, detail);
        if (column && (all || detail == RF_WEIGHTS))
            self->details[detail] =
                (detail_column){column, g_new(double, RF_BLOCK_ROWS + RF_NUMBERS_ROOM), NULL};
    }
    return self;
}

void rf_details_free(rf_details *self) {
    for (rf_detail detail = 0; self && detail < RF_DETAIL_COUNT; detail++) {
        g_free(self->details[detail].values);
        rf_names_free(self->details[detail].words);
    }
    g_free(self);
}

bool rf_details_read(rf_details *self, size_t first, GError **error) {
    self->weighted &= first > 0;
    for (rf_detail number = 0; number < RF_DETAIL_COUNT; number++) {
        detail_column *detail = &self->details[number];
        if (!detail->column || !READERS[number])
            continue;
        if (!first && READERS[number] == read_words) {
            rf_names_free(detail->words);
            detail->words = rf_names_new();
        }
        if (!READERS[number](self, detail, detail->values + first, error))
            return false;
    }
    return true;
}

rf_series rf_details_series(const rf_details *self, rf_detail detail) {
    if (detail == RF_WEIGHTS && !self->weighted)
        return (rf_series){0};
    return (rf_series){.values = self->details[detail].values,
                       .words = self->details[detail].words};
}
