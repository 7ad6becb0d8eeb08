#include "clients/formats/text/spelling.h"

#include <math.h>

#include "clients/formats/text/decimal.h"

enum {
    GROUP_DIGITS = 3,
    LONGEST_GROUPED_NUMBER = 64,
    LONGEST_MISSING_WORD = 7,
    EXCERPT_BYTES = 60
};

static const char *const MISSING_WORDS[] = {"",    "?",    "na",   "n/a",     "#n/a",    "nan",
                                            "nil", "null", "<na>", "#div/0!", "#value!", "#num!",
                                            "\\n", "-",    "--",   "\u2013",  "\u2014"};
static const char NO_BREAK_SPACE[] = "\u00a0";
static const char *const MINUS_SIGNS[] = {"-", "\u2212", NULL};
static const char *const GROUP_MARKS[] = {",",      ".",      " ",      "'", NO_BREAK_SPACE,
                                          "\u202f", "\u2009", "\u2019", NULL};

static rf_text after(rf_text text, size_t count) {
    return (rf_text){text.bytes + count, text.length - count};
}

/* The length of the space at the start or the end of the text, or 0. */
static size_t space_at(rf_text text, bool end) {
    if (text.length && g_ascii_isspace(text.bytes[end ? text.length - 1 : 0]))
        return 1;
    return text.length > 1 && !memcmp(text.bytes + (end ? text.length - 2 : 0), NO_BREAK_SPACE, 2)
               ? 2
               : 0;
}

rf_text rf_trimmed(rf_text text) {
    for (size_t width; (width = space_at(text, false));)
        text = after(text, width);
    for (size_t width; (width = space_at(text, true));)
        text.length -= width;
    return text;
}

rf_text rf_take_first(rf_text *text, char separator) {
    const char *found = memchr(text->bytes, separator, text->length);
    rf_text first = {text->bytes, found ? (size_t)(found - text->bytes) : text->length};
    size_t taken = first.length + (found != NULL);
    *text = (rf_text){text->bytes + taken, text->length - taken};
    return first;
}

rf_text rf_take_last(rf_text *text, char separator) {
    const char *found = memrchr(text->bytes, separator, text->length);
    size_t start = found ? (size_t)(found - text->bytes) + 1 : 0;
    rf_text last = {text->bytes + start, text->length - start};
    text->length = start - (found != NULL);
    return last;
}

bool rf_starts_with(rf_text text, const char *prefix) {
    return text.length >= strlen(prefix) && memcmp(text.bytes, prefix, strlen(prefix)) == 0;
}

bool rf_same_word(rf_text text, const char *word) {
    size_t i = 0;
    while (i < text.length && word[i] && g_ascii_tolower(text.bytes[i]) == g_ascii_tolower(word[i]))
        i++;
    return i == text.length && !word[i];
}

bool rf_is_missing_word(rf_text text) {
    if (text.length > LONGEST_MISSING_WORD)
        return false;
    int first = text.length ? text.bytes[0] | ' ' : ' ';
    for (size_t i = 0; i < G_N_ELEMENTS(MISSING_WORDS); i++)
        if ((MISSING_WORDS[i][0] | ' ') == first && rf_same_word(text, MISSING_WORDS[i]))
            return true;
    return false;
}

/* Takes one of the prefixes off the text, if it starts with one. */
static bool take_any(rf_text *text, const char *const *prefixes) {
    for (; *prefixes; prefixes++) {
        size_t length = strlen(*prefixes);
        if (length <= text->length && !memcmp(text->bytes, *prefixes, length)) {
            *text = after(*text, length);
            return true;
        }
    }
    return false;
}

static size_t leading_digits(rf_text text) {
    size_t count = 0;
    while (count < text.length && g_ascii_isdigit(text.bytes[count]))
        count++;
    return count;
}

static bool parse_decorated(rf_text text, char mark, double *value) {
    char plain[LONGEST_GROUPED_NUMBER];
    size_t length = 0;
    if (text.length > sizeof plain)
        return false;
    if (take_any(&text, MINUS_SIGNS))
        plain[length++] = '-';
    else if (text.length && text.bytes[0] == '+')
        text = after(text, 1);
    size_t digits = leading_digits(text);
    if (!digits)
        return false;
    bool grouped = digits <= GROUP_DIGITS && text.bytes[0] != '0';
    while (true) {
        memcpy(plain + length, text.bytes, digits);
        length += digits;
        text = after(text, digits);
        if (!grouped || !text.length || text.bytes[0] == mark || !take_any(&text, GROUP_MARKS))
            break;
        digits = leading_digits(text);
        if (digits != GROUP_DIGITS)
            return false;
    }
    memcpy(plain + length, text.bytes, text.length);
    return rf_parse_decimal(plain, length + text.length, mark, value);
}

bool rf_parse_number(rf_text text, char mark, double *value) {
    if (text.length > 1 && text.bytes[text.length - 1] == '%')
        text = rf_trimmed((rf_text){text.bytes, text.length - 1});
    if (!rf_parse_decimal(text.bytes, text.length, mark, value) &&
        !parse_decorated(text, mark, value))
        return false;
    if (!isfinite(*value))
        *value = NAN;
    return true;
}

bool rf_is_formula(rf_text text) {
    rf_text bare = rf_trimmed(text);
    return bare.length && (strchr("=+-@", bare.bytes[0]) || strchr("\t\r", text.bytes[0]));
}

bool rf_needs_guard(rf_text text) {
    while (text.length && text.bytes[0] == '\'')
        text = after(text, 1);
    rf_text bare = rf_trimmed(text);
    double value;
    return rf_is_formula(text) || rf_is_missing_word(bare) || rf_parse_number(bare, '.', &value) ||
           rf_parse_number(bare, ',', &value);
}

rf_text rf_unguarded(rf_text text) {
    return text.length && text.bytes[0] == '\'' && rf_needs_guard(text) ? after(text, 1) : text;
}

bool rf_check_text(rf_text text, size_t limit, GError **error) {
    bool valid = rf_text_is_valid(text);
    if (valid && text.length <= limit)
        return true;
    g_autofree char *shown = rf_snippet(text);
    if (memchr(text.bytes, '\0', text.length))
        return rf_fail(error, RF_ERROR_MALFORMED, "\"%s\" holds a NUL byte, which is not text",
                       shown);
    if (!valid)
        return rf_fail(error, RF_ERROR_MALFORMED, "\"%s\" is not UTF-8 text", shown);
    return rf_fail(error, RF_ERROR_LIMIT, "\"%s\" is longer than the limit of %zu bytes", shown,
                   limit);
}

char *rf_snippet(rf_text text) {
    g_autofree char *valid = g_utf8_make_valid(text.bytes, MIN(text.length, EXCERPT_BYTES));
    return g_strconcat(g_strdelimit(valid, "\n\r", ' '), text.length > EXCERPT_BYTES ? "..." : "",
                       NULL);
}
