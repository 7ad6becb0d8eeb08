#include "clients/cards/highlight.h"

#include "clients/cli/output.h"

/* Past this many, as in a table of numbers, the rest stays plain. */
enum { MOST_MATCHES = 10000 };

/* A group for each kind, in order. What is left open runs to the end of its line or of the text,
 * so that nothing is scanned twice. */
static const char SPANS[] =
    "((?<![^\\s;{}(),])/\\*[\\s\\S]*?(?:\\*/|\\z)|(?<!:)//.*|(?<!\\S)#[ !#].*)"
    "|(\"\"\"[\\s\\S]*?(?:\"\"\"|\\z)|\"(?:\\\\.|[^\"\\\\\\n])*+\"?"
    "|(?<![\\w&<])'(?:\\\\.|[^'\\\\\\n])*+'|\\b\\d[\\w.]*+)"
    "|(\\B#[a-z]++|\\b(?:async|await|break|case|catch|class|const|continue|def|default|do|elif"
    "|else|enum|except|export|extends|extern|finally|fn|for|func|function|goto|if|impl|import"
    "|interface|let|namespace|new|package|private|protected|pub|public|raise|return|sizeof|static"
    "|struct|switch|throw|throws|try|typedef|union|var|void|while|yield)\\b)";

/* Adds text to the last of the lines, and opens a new one at each line feed. */
static void add_span(json_t *lines, rf_span_kind kind, const char *start, const char *end) {
    while (start < end) {
        const char *feed = memchr(start, '\n', end - start);
        g_autofree char *piece = g_strndup(start, (feed ? feed : end) - start);
        if (*piece) {
            g_autofree char *safe = rf_harmless(piece);
            json_array_append_new(json_array_get(lines, json_array_size(lines) - 1),
                                  json_pack("[is]", kind, safe));
        }
        if (feed)
            json_array_append_new(lines, json_array());
        start = feed ? feed + 1 : end;
    }
}

json_t *rf_highlight(const char *text) {
    /* Matching bytes spares a check of the whole text's encoding at each match. Spans start and
     * end beside ASCII, so they are UTF-8 too. */
    g_autoptr(GRegex) spans =
        g_regex_new(SPANS, G_REGEX_RAW | G_REGEX_NEWLINE_LF | G_REGEX_OPTIMIZE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    json_t *lines = json_pack("[[]]");
    int done = 0, matches = 0;
    for (g_regex_match(spans, text, 0, &match);
         g_match_info_matches(match) && matches++ < MOST_MATCHES; g_match_info_next(match, NULL)) {
        int start, end, kind = g_match_info_get_match_count(match) - 1;
        g_match_info_fetch_pos(match, 0, &start, &end);
        add_span(lines, RF_SPAN_PLAIN, text + done, text + start);
        add_span(lines, kind, text + start, text + end);
        done = end;
    }
    add_span(lines, RF_SPAN_PLAIN, text + done, text + strlen(text));
    json_array_remove(lines, json_array_size(lines) - 1);
    return lines;
}
