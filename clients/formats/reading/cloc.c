/* `cloc --by-file --csv`. It does not quote a file's name, so a line is read from both ends. */
#include "clients/formats/reading/csv.h"
#include "clients/formats/reading/parser.h"
#include "clients/formats/text/spelling.h"

enum { VALUES = 3 };

static const char SIGNATURE[] = "github.com/AlDanial/cloc";

static bool parse(rf_parser_state *state, rf_text line, rf_measurement *found) {
    bool is_header = rf_starts_with(line, "language") && line.length > strlen("language");
    if (is_header)
        state->separator = line.bytes[strlen("language")];
    /* Sums by language follow the files, or come alone without --by-file. */
    bool by_language = rf_starts_with(line, "files") &&
                       memmem(line.bytes, line.length, "language", strlen("language"));
    state->finished = !is_header && (state->finished || by_language);
    if (is_header || state->finished || !state->separator)
        return state->separator || !by_language;
    found->language = rf_take_first(&line, state->separator);
    for (size_t v = VALUES; v--;)
        if (!rf_parse_number(rf_trimmed(rf_take_last(&line, state->separator)), '.',
                             &found->values[v]))
            return false;
    found->path = line;
    return line.length || rf_same_word(found->language, "SUM");
}

static const rf_parser CLOC = {
    .names = (const char *const[]){"blank", "comment", "code", NULL},
    .parse = parse,
    .example = "cloc --by-file --csv",
};

static bool recognises(rf_text head) {
    const char *signature = memmem(head.bytes, head.length, SIGNATURE, strlen(SIGNATURE));
    if (!signature)
        return false;
    rf_text before = {head.bytes, signature - head.bytes};
    rf_text line = rf_take_last(&before, '\n');
    return rf_starts_with(line, "language") || rf_starts_with(line, "files");
}

static bool open_output(rf_file *reader, const rf_source_options *options, GError **error) {
    return rf_open_parsed(reader, &CLOC, options, error);
}

const rf_format rf_cloc_format = {"cloc", true, recognises, open_output, rf_csv_read_rows};
