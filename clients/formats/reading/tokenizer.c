#include "clients/formats/reading/tokenizer.h"

#include "engine/learning/numeric/vector.h"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

enum { STEP = 64, CELL_ESCAPED = RF_CELL_OMITTED * 2 };

typedef uint8_t bytes __attribute__((vector_size(16), aligned(1), may_alias));

typedef enum { GOING_ON, WHOLE, CUT_SHORT, FOREIGN, TOO_WIDE, STRAY_TEXT } outcome;

/* A row that is being split. The window is not changed until the row is taken. */
typedef struct {
    rf_cell *cells;
    size_t count;
    size_t start; /* of the current cell */
    size_t at;    /* how far the scan has come */
    size_t inner_lines;
    bool escaped;
} row;

/* One bit for each byte of a comparison's result. */
RF_INLINE uint64_t bits_of(bytes matches) {
#ifdef __SSE2__
    return (uint32_t)_mm_movemask_epi8((__m128i)matches);
#else
    uint64_t bits = 0;
    for (size_t i = 0; i < sizeof matches; i++)
        bits |= (uint64_t)(matches[i] & 1) << i;
    return bits;
#endif
}

/* Ends a cell at each separator up to the first line ending, quote or the like, and stops there. */
RF_INLINE void split_run(row *self, const char *text, rf_dialect dialect) {
    uint64_t stops = 0;
    for (; !stops && self->count <= RF_WIDEST_ROW; self->at += STEP) {
        uint64_t separators = 0;
        for (size_t part = 0; part < STEP; part += sizeof(bytes)) {
            bytes some = *(const bytes *)(text + self->at + part);
            bytes quotes = (bytes)(some == '"');
            if (dialect.arff)
                quotes = (bytes)((some - '"' <= '\'' - '"') | (some == '{'));
            separators |= bits_of((bytes)(some == (uint8_t)dialect.separator)) << part;
            stops |= bits_of((bytes)(some <= '\r') | quotes) << part;
        }
        stops &= ~separators;
        for (separators &= (stops & -stops) - 1; separators; separators &= separators - 1) {
            size_t end = self->at + __builtin_ctzll(separators);
            self->cells[self->count++] = (rf_cell){end, end - self->start};
            self->start = end + 1;
        }
    }
    if (stops)
        self->at += __builtin_ctzll(stops) - (size_t)STEP;
}

static size_t after_spaces(const char *text, size_t at, char separator) {
    while ((text[at] == ' ' || text[at] == '\t') && text[at] != separator)
        at++;
    return at;
}

RF_INLINE outcome end_row(row *self, const rf_input *input) {
    self->at = rf_input_after_ending(input, self->at);
    return self->at ? WHOLE : CUT_SHORT;
}

/* Reads the cell that the quote at the scan opens. */
RF_INLINE outcome split_quoted(row *self, const rf_input *input, char separator) {
    const char *text = input->text;
    size_t first = self->at + 1;
    size_t close = first;
    uint32_t flags = RF_CELL_QUOTED;
    while (true) {
        while (text[close] != '"' && text[close] != '\n')
            close++;
        if (close >= input->end)
            return CUT_SHORT;
        if (text[close] == '"' && text[close + 1] != '"')
            break;
        self->inner_lines += text[close] == '\n';
        if (text[close] == '"')
            flags |= CELL_ESCAPED;
        close += text[close] == '"' ? 2 : 1;
    }
    self->escaped |= flags != RF_CELL_QUOTED;
    self->cells[self->count++] = (rf_cell){close, (close - first) | flags};
    self->at = after_spaces(text, close + 1, separator);
    if (text[self->at] == '\n' || text[self->at] == '\r')
        return end_row(self, input);
    self->start = ++self->at;
    return text[self->at - 1] == separator ? GOING_ON : STRAY_TEXT;
}

RF_INLINE outcome split_row(row *self, const rf_input *input, rf_dialect dialect) {
    const char *text = input->text;
    outcome result = GOING_ON;
    self->start = self->at = input->at;
    while (result == GOING_ON) {
        split_run(self, text, dialect);
        if (self->count > RF_WIDEST_ROW)
            return TOO_WIDE;
        char stop = text[self->at];
        if (G_LIKELY(stop == '\n' || stop == '\r')) {
            self->cells[self->count++] = (rf_cell){self->at, self->at - self->start};
            return end_row(self, input);
        }
        if (dialect.arff)
            return FOREIGN;
        if (stop == '"' && self->at - self->start < STEP &&
            after_spaces(text, self->start, dialect.separator) == self->at)
            result = split_quoted(self, input, dialect.separator);
        else
            self->at++;
    }
    return result;
}

/* Two quotes stand for one. */
static void unescape(rf_cell *cell, char *text) {
    size_t first = cell->end - (cell->size & RF_CELL_LENGTH);
    size_t kept = first;
    for (size_t at = first; at < cell->end; at += text[at] == '"' ? 2 : 1)
        text[kept++] = text[at];
    *cell = (rf_cell){kept, (kept - first) | RF_CELL_QUOTED};
}

RF_INLINE void take(const row *self, rf_input *input) {
    for (size_t c = 0; self->escaped && c < self->count; c++)
        if (self->cells[c].size & CELL_ESCAPED)
            unescape(&self->cells[c], input->text);
    input->at = self->at;
    input->line += 1 + self->inner_lines;
}

RF_INLINE void take_regular(rf_input *input, rf_dialect dialect, size_t count, rf_records *records,
                            size_t most) {
    while (records->rows < most) {
        row next = {.cells = records->cells + records->rows * records->width};
        if (split_row(&next, input, dialect) != WHOLE || next.count != count ||
            next.at - input->at > RF_MAX_LINE_BYTES)
            return;
        rf_text first = rf_cell_text(next.cells[0], input->text);
        if (!first.length || (uint8_t)first.bytes[first.length - 1] <= ' ' ||
            input->text[input->at] == '#')
            return;
        for (size_t c = count; c < records->width; c++)
            next.cells[c] = (rf_cell){0};
        records->lines[records->rows++] = input->line;
        take(&next, input);
    }
}

RF_VECTORISED static void take_regular_rows(rf_input *input, rf_dialect dialect, size_t count,
                                            rf_records *records, size_t most) {
    if (dialect.arff)
        take_regular(input, (rf_dialect){dialect.separator, true}, count, records, most);
    else
        take_regular(input, (rf_dialect){dialect.separator, false}, count, records, most);
}

void rf_take_regular_rows(rf_input *input, rf_dialect dialect, size_t count, rf_records *records,
                          size_t most) {
    take_regular_rows(input, dialect, count, records, most);
}

bool rf_take_row(rf_input *input, char separator, bool refills, rf_cell *cells, size_t *count,
                 GError **error) {
    *count = 0;
    while (input->at < input->end || !input->ended) {
        row next = {.cells = cells};
        outcome result = split_row(&next, input, (rf_dialect){separator, false});
        if (result == WHOLE) {
            if (!rf_input_check_length(input, next.at - input->at - 1, error))
                return false;
            take(&next, input);
            *count = next.count;
            return true;
        }
        if (result == TOO_WIDE)
            return rf_input_fail(input, input->line, error, RF_ERROR_LIMIT,
                                 "more than the limit of %d columns", RF_MAX_COLUMNS);
        if (result == STRAY_TEXT)
            return rf_input_fail(input, input->line, error, RF_ERROR_MALFORMED,
                                 "text follows the closing quote of cell %zu; a quote inside "
                                 "quotes must be doubled",
                                 next.count);
        if (input->ended)
            return rf_input_fail(input, input->line, error, RF_ERROR_MALFORMED,
                                 "the quote that opens cell %zu is never closed", next.count + 1);
        if (!refills)
            break;
        if (!rf_input_refill(input, error))
            return false;
    }
    return true;
}
