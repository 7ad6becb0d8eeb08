/* Seven digits make an integer that a double holds exactly, and so does the power of ten that it
 * is divided by. The quotient is therefore correctly rounded, as any other parser's would be.
 * With fast_float alone, `replay` of a large CSV takes twice the time. Longer cells are rare, and
 * reading them here too gained nothing. */
#include "clients/formats/reading/digits.h"

#include "engine/learning/numeric/vector.h"

G_STATIC_ASSERT(G_BYTE_ORDER == G_LITTLE_ENDIAN);

/* Each lane holds one cell, with its last byte at the top. */
typedef uint64_t words __attribute__((vector_size(32)));
typedef uint32_t quads __attribute__((vector_size(32)));
typedef uint16_t pairs __attribute__((vector_size(32)));
typedef uint64_t loose_word __attribute__((aligned(1), may_alias));

#define EACH_BYTE(byte) (0x0101010101010101U * (uint8_t)(byte))

enum { LANES = 4 };

typedef struct {
    words digits; /* with the mark as a zero */
    words mark;   /* 1 in the mark's byte */
    words marked; /* all ones if there is a mark */
    words wrong;  /* not zero if there is any other byte, or a second mark */
} piece;

RF_INLINE piece piece_before(const char *text, const rf_cell *cells, size_t width, words kept,
                             char mark) {
    words bytes = {*(const loose_word *)(text + cells[0].end - 8),
                   *(const loose_word *)(text + cells[width].end - 8),
                   *(const loose_word *)(text + cells[2 * width].end - 8),
                   *(const loose_word *)(text + cells[3 * width].end - 8)};
    bytes = (bytes ^ EACH_BYTE('0')) & kept;
    words others = (((bytes + EACH_BYTE(0x80 - 10)) | bytes) & EACH_BYTE(0x80)) >> 7;
    words other_bytes = (others << 8) - others;
    return (piece){bytes & ~other_bytes, others, (words)(others != 0),
                   ((bytes ^ EACH_BYTE(mark ^ '0')) & other_bytes) | (others & (others - 1))};
}

/* Moves the digits in `before` up by one byte, into the place of the mark. */
RF_INLINE words closed_up(words digits, words before) {
    return (digits & ~before) | (digits & before) << 8;
}

/* Neighbours merge three times: as 10a + b, as 100a + b, and as 10000a + b. */
RF_INLINE rf_f64x4 value_of(words digits) {
    pairs twos = (pairs)digits * (10 << 8 | 1) >> 8;
    quads fours = (quads)twos * (100 << 16 | 1) >> 16;
    words halves = (words)(fours * (quads){10000, 1, 10000, 1, 10000, 1, 10000, 1});
    words eights = (halves + (halves << 32)) >> 32;
    return (rf_f64x4)(eights | 0x4330000000000000U) - 0x1p52;
}

/* A 1 in the mark's byte, read as digits, is the power of ten to divide by. */
RF_INLINE rf_f64x4 scale_of(words mark, words marked) {
    return value_of(mark | (~marked & (uint64_t)1 << 56));
}

RF_VECTORISED static uint64_t read_digits(const rf_records *records, size_t column, char mark,
                                          double *values) {
    const char *text = records->text;
    const size_t width = records->width;
    const size_t rows = records->rows;
    const rf_cell *cells = records->cells + column;
    words refused = {0};
    words bit = {1, 2, 4, 8};
    for (size_t row = 0; row < rows; row += LANES, cells += LANES * width, bit <<= LANES) {
        words length = (words){cells[0].size, cells[width].size, cells[2 * width].size,
                               cells[3 * width].size} &
                       RF_CELL_LENGTH;
        piece cell = piece_before(text, cells, width, ~(~(words){0} >> (length & 7) * 8), mark);
        *(rf_f64x4 *)(values + row) =
            value_of(closed_up(cell.digits, (cell.mark - 1) & cell.marked)) /
            scale_of(cell.mark, cell.marked);
        words wrong = cell.wrong | length >> 3 | (words)(length + cell.marked == 0);
        refused |= bit & ~(words)(wrong == 0);
    }
    uint64_t all = refused[0] | refused[1] | refused[2] | refused[3];
    return rows < RF_RECORD_ROWS ? all & (((uint64_t)1 << rows) - 1) : all;
}

uint64_t rf_read_digits(const rf_records *records, size_t column, char mark, double *values) {
    return read_digits(records, column, mark, values);
}
