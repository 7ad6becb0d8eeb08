#include "clients/cli/output.h"

#include <unistd.h>

enum { PROGRESS_DELAY_US = 500000, PROGRESS_INTERVAL_US = 100000 };

static bool is_harmful(gunichar character) {
    GUnicodeType type = g_unichar_type(character);
    bool turns_direction = (character >= 0x202a && character <= 0x202e) ||
                           (character >= 0x2066 && character <= 0x2069);
    return turns_direction || type == G_UNICODE_CONTROL || type == G_UNICODE_LINE_SEPARATOR ||
           type == G_UNICODE_PARAGRAPH_SEPARATOR;
}

char *rf_harmless(const char *text) {
    const char *end = text;
    while (g_ascii_isprint(*end))
        end++;
    if (!*end)
        return g_strndup(text, end - text);
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    GString *safe = g_string_sized_new(strlen(valid));
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        if (is_harmful(character))
            g_string_append_printf(safe, character < 0x100 ? "\\x%02x" : "\\u%04x", character);
        else
            g_string_append_unichar(safe, character);
    }
    return g_string_free(safe, false);
}

/* Keeps the two streams in order where they go to the same place. */
static void make_way(FILE *stream) {
    rf_progress_end();
    if (stream == stderr)
        fflush(stdout);
}

G_GNUC_PRINTF(2, 0) static void print_to(FILE *stream, const char *format, va_list arguments) {
    /* To tell the format's line feeds from those in its arguments, they travel as a byte that
     * UTF-8 never holds. */
    g_autofree char *marked = g_strdelimit(g_strdup(format), "\n", '\xff');
    g_autofree char *text = g_strdup_vprintf(marked, arguments);
    g_auto(GStrv) lines = g_strsplit(text, "\xff", -1);
    make_way(stream);
    for (char **line = lines; *line; line++) {
        g_autofree char *safe = rf_harmless(*line);
        fprintf(stream, "%s%s", safe, line[1] ? "\n" : "");
    }
}

void rf_print(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_to(stdout, format, arguments);
    va_end(arguments);
}

void rf_tell(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_to(stderr, format, arguments);
    va_end(arguments);
}

void rf_print_lines(FILE *stream, const char *prefix, const char *text) {
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    make_way(stream);
    for (char **line = lines; *line && (**line || line[1]); line++) {
        g_autofree char *safe = rf_harmless(*line);
        fprintf(stream, "%s%s\n", prefix, safe);
    }
}

void rf_print_json(const json_t *document) {
    /* Escaping all but ASCII keeps a terminal safe from the controls that JSON allows raw. */
    char *text = json_dumps(document, JSON_ENSURE_ASCII);
    rf_progress_end();
    puts(text);
    free(text);
}

char *rf_local_time(int64_t time_ms) {
    g_autoptr(GDateTime) time = g_date_time_new_from_unix_local(time_ms / 1000);
    return time ? g_date_time_format(time, "%F %T") : g_strdup("-");
}

bool rf_colour_wanted(FILE *stream) {
    const char *no_colour = g_getenv("NO_COLOR");
    return isatty(fileno(stream)) && !(no_colour && *no_colour) &&
           g_strcmp0(g_getenv("TERM"), "dumb") != 0;
}

static gint64 progress_due_us;
static bool progress_shown;

void rf_progress(const char *what, size_t done, double share) {
    gint64 now_us = g_get_monotonic_time();
    if (!progress_due_us)
        progress_due_us = now_us + PROGRESS_DELAY_US;
    if (now_us < progress_due_us)
        return;
    progress_due_us = now_us + PROGRESS_INTERVAL_US;
    if (!isatty(STDERR_FILENO))
        return;
    fprintf(stderr, "\r\033[K%s: %zu", what, done);
    if (!isnan(share))
        fprintf(stderr, " (%.0f%%)", 100 * share);
    progress_shown = true;
}

void rf_progress_end(void) {
    if (progress_shown)
        fputs("\r\033[K", stderr);
    progress_shown = false;
}
