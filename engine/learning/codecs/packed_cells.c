#include "engine/learning/codecs/packed_cells.h"

#include "engine/learning/numeric/vector.h"

typedef uint16_t loose_u16 __attribute__((aligned(1), may_alias));

typedef union {
    double value;
    uint64_t bits;
} number;

/* Adding this rounds a count to a whole number, which then stands in the sum's low bits. */
static const number SHIFT = {0x1p52};

RF_INLINE uint64_t code_of(double value) {
    return isnan(value) ? 0 : (number){value + SHIFT.value}.bits - SHIFT.bits + 1;
}

RF_VECTORISED static uint8_t width_for(const double *values, size_t count) {
    enum { STEP = 128 };
    uint64_t codes = 0;
    for (size_t first = 0; first < count; first += STEP) {
        uint64_t changed_bits = 0;
        for (size_t i = first; i < MIN(first + STEP, count); i++) {
            number given = {values[i]}, rounded = {fabs(values[i] + SHIFT.value - SHIFT.value)};
            changed_bits |= isnan(values[i]) ? 0 : given.bits ^ rounded.bits;
            codes |= code_of(values[i]);
        }
        if (changed_bits || codes > UINT16_MAX)
            return sizeof(double);
    }
    return codes > UINT8_MAX ? sizeof(uint16_t) : sizeof(uint8_t);
}

RF_VECTORISED static void narrow(const double *restrict values, size_t count, uint8_t width,
                                 uint8_t *restrict cells) {
    if (width == sizeof(uint8_t))
        for (size_t i = 0; i < count; i++)
            cells[i] = code_of(values[i]);
    else
        for (size_t i = 0; i < count; i++)
            ((loose_u16 *)cells)[i] = code_of(values[i]);
}

RF_VECTORISED static void widen(const uint8_t *restrict cells, size_t count, uint8_t width,
                                double *restrict values) {
    if (width == sizeof(uint8_t))
        for (size_t i = 0; i < count; i++)
            values[i] = rf_value_of_code(cells[i]);
    else
        for (size_t i = 0; i < count; i++)
            values[i] = rf_value_of_code(((const loose_u16 *)cells)[i]);
}

uint8_t rf_width_for(const double *values, size_t count) {
    return width_for(values, count);
}

void rf_narrow_cells(const double *values, size_t count, uint8_t width, void *cells) {
    if (width < sizeof(double))
        narrow(values, count, width, cells);
    else if (count)
        memcpy(cells, values, count * width);
}

void rf_widen_cells(const void *cells, size_t count, uint8_t width, double *values) {
    if (width < sizeof(double))
        widen(cells, count, width, values);
    else if (count)
        memcpy(values, cells, count * width);
}

void rf_write_packed(rf_writer *out, const double *values, size_t count) {
    uint8_t width = width_for(values, count);
    RF_WRITE(out, width);
    size_t start = out->len;
    rf_narrow_cells(values, count, width,
                    g_string_set_size(out, start + count * width)->str + start);
    /* Equal cells must give equal bytes, and a NAN has many forms. */
    for (size_t i = 0; width == sizeof(double) && i < count; i++)
        if (isnan(values[i]))
            memcpy(out->str + start + i * width, &(double){NAN}, width);
}

void rf_read_packed(rf_reader *in, double *values, size_t count) {
    uint8_t width;
    RF_READ(in, width);
    in->failed |= width != sizeof(uint8_t) && width != sizeof(uint16_t) && width != sizeof(double);
    const char *cells = rf_read_view(in, count * width);
    if (cells)
        rf_widen_cells(cells, count, width, values);
    else if (count)
        memset(values, 0, count * sizeof *values);
}
