#include "clients/formats/notes.h"

#include "clients/formats/reading/cells.h"
#include "clients/formats/text/spelling.h"
#include "clients/formats/text/vocabulary.h"
#include "engine/learning/table/frame.h"

typedef struct {
    const rf_file_column *column;
    double *values;
    rf_names *words;
} note_column;

struct rf_notes {
    const rf_file *reader;
    note_column notes[RF_NOTE_COUNT];
    bool weighted; /* the block has a weight that the file gave */
};

typedef bool note_reader(rf_notes *self, note_column *note, double *values, GError **error);

static bool read_weights(rf_notes *self, note_column *note, double *values, GError **error) {
    if (!rf_column_numbers(self->reader, note->column, values, error))
        return false;
    for (size_t row = 0; row < self->reader->records.rows; row++) {
        if (isnan(values[row]) && note->column->optional)
            values[row] = 1;
        if (!(values[row] >= 0))
            return rf_cell_fail(self->reader, row, note->column,
                                "is no weight: a weight is a number, and not negative", error);
        self->weighted |= values[row] != 1 || !note->column->optional;
    }
    return true;
}

static bool read_lines(rf_notes *self, note_column *note, double *values, GError **error) {
    if (!rf_column_numbers(self->reader, note->column, values, error))
        return false;
    for (size_t row = 0; row < self->reader->records.rows; row++)
        if (values[row] < 1 || values[row] > INT32_MAX || values[row] != floor(values[row]))
            values[row] = NAN;
    return true;
}

static bool read_words(rf_notes *self, note_column *note, double *values, GError **error) {
    size_t limit = note == &self->notes[RF_LABELERS] ? RF_MAX_NAME_BYTES : RF_MAX_ID_BYTES;
    for (size_t row = 0; row < self->reader->records.rows; row++) {
        rf_text word = rf_cell_value(self->reader, row, note->column);
        if (!rf_check_text(word, limit, error))
            return rf_cell_blame(self->reader, row, note->column, error);
        values[row] = word.length ? (double)rf_names_intern(note->words, word) : NAN;
    }
    return true;
}

static bool read_times(rf_notes *self, note_column *note, double *values, GError **error) {
    g_autoptr(GTimeZone) utc = g_time_zone_new_utc();
    for (size_t row = 0; row < self->reader->records.rows; row++) {
        rf_text word = rf_cell_value(self->reader, row, note->column);
        g_autofree char *text = word.length ? rf_snippet(word) : NULL;
        g_autoptr(GDateTime) time = text ? g_date_time_new_from_iso8601(text, utc) : NULL;
        if (text && (!time || g_date_time_to_unix(time) < 0))
            return rf_cell_fail(self->reader, row, note->column,
                                "is not a time such as 2024-03-01T09:30:00Z", error);
        values[row] = time ? g_date_time_to_unix(time) * 1000.0 +
                                 round(g_date_time_get_microsecond(time) / 1000.0)
                           : NAN;
    }
    return true;
}

static bool read_flags(rf_notes *self, note_column *note, double *values, GError **error) {
    for (size_t row = 0; row < self->reader->records.rows; row++) {
        rf_text word = rf_cell_value(self->reader, row, note->column);
        rf_side side = word.length ? rf_side_of(word) : RF_SIDE_NEITHER;
        if (word.length && side == RF_SIDE_NEITHER)
            return rf_cell_fail(self->reader, row, note->column, "is neither 1 nor 0", error);
        values[row] = word.length ? (double)side : NAN;
    }
    return true;
}

static note_reader *const READERS[RF_NOTE_COUNT] = {
    [RF_LABELERS] = read_words,    [RF_LABELLED_AT] = read_times, [RF_FAIR] = read_flags,
    [RF_WEIGHTS] = read_weights,   [RF_PATHS] = read_words,       [RF_LINES] = read_lines,
    [RF_ROLES] = read_words,       [RF_END_LINES] = read_lines,   [RF_DIGESTS] = read_words,
    [RF_LABEL_NOTES] = read_words,
};

rf_notes *rf_notes_new(const rf_file *reader, bool all) {
    rf_notes *self = g_new0(rf_notes, 1);
    self->reader = reader;
    for (rf_note note = 0; note < RF_NOTE_COUNT; note++) {
        const rf_file_column *column = rf_file_find_note(reader, note);
        if (column && (all || note == RF_WEIGHTS))
            self->notes[note] =
                (note_column){column, g_new(double, RF_BLOCK_ROWS + RF_NUMBERS_ROOM), NULL};
    }
    return self;
}

void rf_notes_free(rf_notes *self) {
    for (rf_note note = 0; self && note < RF_NOTE_COUNT; note++) {
        g_free(self->notes[note].values);
        rf_names_free(self->notes[note].words);
    }
    g_free(self);
}

bool rf_notes_read(rf_notes *self, size_t first, GError **error) {
    self->weighted &= first > 0;
    for (rf_note number = 0; number < RF_NOTE_COUNT; number++) {
        note_column *note = &self->notes[number];
        if (!note->column || !READERS[number])
            continue;
        if (!first && READERS[number] == read_words) {
            rf_names_free(note->words);
            note->words = rf_names_new();
        }
        if (!READERS[number](self, note, note->values + first, error))
            return false;
    }
    return true;
}

rf_series rf_notes_series(const rf_notes *self, rf_note note) {
    if (note == RF_WEIGHTS && !self->weighted)
        return (rf_series){0};
    return (rf_series){.values = self->notes[note].values, .words = self->notes[note].words};
}
