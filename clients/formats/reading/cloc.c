/* `cloc --by-file --csv`. It does not quote a file's name, so a line is read from both ends. */
#include "clients/formats/reading/csv.h"
#include "clients/formats/reading/parser.h"
#include "clients/formats/text/spelling.h"
#include "clients/formats/text/vocabulary.h"

enum { VALUES = 3 };

static const char SIGNATURE[] = "github.com/aldanial/cloc";

/* Without the spaces and quotes that a spreadsheet may have put around it. */
static rf_text bare(rf_text cell) {
    cell = rf_trimmed(cell);
    bool quoted = cell.length > 1 && cell.bytes[0] == '"' && cell.bytes[cell.length - 1] == '"';
    return quoted ? (rf_text){cell.bytes + 1, cell.length - 2} : cell;
}

static bool has_headings(rf_text line, const char *keys) {
    g_autofree char *start = rf_snippet(line);
    g_autofree char *key = rf_key_of(start);
    return g_str_has_prefix(key, keys);
}

static bool parse(rf_parser_state *state, rf_text line, rf_measurement *found) {
    /* With --3 there are more numbers, and a name would take in the first of them. */
    if (has_headings(line, "languagefilenameblankcommentcodescale"))
        return false;
    bool is_header = has_headings(line, "languagefile");
    if (is_header) {
        g_autofree char *start = rf_snippet(line);
        state->separator = start[strspn(start, "\" languageLANGUAGE")];
    }
    /* Sums by language follow the files, or come alone without --by-file. */
    bool by_language = has_headings(line, "fileslanguage");
    state->finished = !is_header && (state->finished || by_language);
    if (is_header || state->finished || !state->separator)
        return state->separator || !by_language;
    /* The header has one cell more than the rows, so a spreadsheet pads them. */
    while (line.length && line.bytes[line.length - 1] == state->separator)
        line.length--;
    if (!line.length)
        return true;
    found->language = bare(rf_take_first(&line, state->separator));
    for (size_t v = VALUES; v--;)
        if (!rf_parse_number(bare(rf_take_last(&line, state->separator)), '.', &found->values[v]))
            return false;
    found->path = bare(line);
    return found->path.length || rf_same_word(found->language, "SUM");
}

static const rf_parser CLOC = {
    .names = (const char *const[]){"blank", "comment", "code", NULL},
    .parse = parse,
    .example = "cloc --by-file --csv",
};

static bool recognises(rf_text head) {
    g_autofree char *lower = g_ascii_strdown(head.bytes, (gssize)head.length);
    const char *signature = strstr(lower, SIGNATURE);
    if (!signature)
        return false;
    rf_text before = {lower, signature - lower};
    rf_text line = rf_take_last(&before, '\n');
    return has_headings(line, "languagefile") || has_headings(line, "fileslanguage");
}

static bool open_output(rf_file *reader, const rf_source_options *options, GError **error) {
    return rf_open_parsed(reader, &CLOC, options, error);
}

const rf_format rf_cloc_format = {"cloc", true, recognises, open_output, rf_csv_read_rows};
