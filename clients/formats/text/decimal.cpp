#include "clients/formats/text/decimal.h"

#include <charconv>
#include <cmath>

#include <fast_float/fast_float.h>

bool rf_parse_decimal(const char *bytes, size_t length, char mark, double *value) {
    fast_float::parse_options options(fast_float::chars_format::general, mark);
    auto result = fast_float::from_chars_advanced(bytes, bytes + length, *value, options);
    return result.ec != std::errc::invalid_argument && result.ptr == bytes + length;
}

void rf_append_number(GString *out, double value) {
    char text[32];
    bool whole = std::fabs(value) < 1e15 && value == std::trunc(value);
    auto result = whole ? std::to_chars(text, std::end(text), static_cast<long long>(value))
                        : std::to_chars(text, std::end(text), value);
    g_string_append_len(out, text, result.ptr - text);
}
