/* `lizard --csv`. It does not escape the quotes and commas in its names, so a line is read by the
 * location, "function@start-end@file", whose parts the next cells repeat. */
#include "clients/formats/reading/csv.h"
#include "clients/formats/reading/parser.h"
#include "clients/formats/text/spelling.h"
#include "clients/formats/text/vocabulary.h"

enum { USUAL_VALUES = 5, USUAL_CELLS = 11 };

static const char HEADER[] = "NLOC,CCN,token,PARAM,length,location,file,function,long_name,";

static bool read_header(rf_parser_state *state, rf_text line) {
    for (size_t cell = 0; line.length; cell++) {
        rf_text name = rf_take_first(&line, ',');
        g_autofree char *text = rf_snippet(name);
        g_autofree char *key = rf_key_of(text);
        if (cell >= USUAL_CELLS && !state->begun &&
            rf_names_count(state->names) < RF_MOST_PARSER_VALUES)
            rf_names_append(state->names, rf_text_of(key));
    }
    return true;
}

/* The length of "@start-end@" at the start of the text, or 0. */
static size_t span_length(rf_text text, double *start) {
    rf_text rest = {text.bytes + 1, MIN(text.length - 1, (size_t)24)};
    double end;
    bool found = rf_take_numbers(&rest, '-', start, 1) && rf_take_numbers(&rest, '@', &end, 1);
    return found && rest.bytes[-1] == '@' ? (size_t)(rest.bytes - text.bytes) : 0;
}

/* `quoted` is all from the function's name to the last quote. */
static bool read_location(rf_text quoted, rf_measurement *found) {
    const char *end = quoted.bytes + quoted.length;
    const char *at = quoted.bytes;
    size_t span = 0;
    while ((at = memchr(at, '@', end - at)) &&
           !(span = span_length((rf_text){at, end - at}, &found->line)))
        at++;
    if (!at)
        return false;
    const char *path = at + span;
    const char *after = memmem(path, end - path, "\",\"", 3);
    found->function =
        at > quoted.bytes ? (rf_text){quoted.bytes, at - quoted.bytes} : rf_text_of("(anonymous)");
    found->path = (rf_text){path, after ? after - path : 0};
    return found->path.length > 0;
}

static bool starts_record(rf_text line) {
    double values[USUAL_VALUES];
    return rf_take_numbers(&line, ',', values, USUAL_VALUES) && rf_starts_with(line, "\"");
}

/* After its last quote come the first and the last line. A default argument may hold line breaks.
 */
static bool ends_record(rf_text line) {
    size_t length = line.length;
    rf_text tail = rf_take_last(&line, '"');
    double span[2];
    return tail.length < length && !rf_take_first(&tail, ',').length &&
           rf_take_numbers(&tail, ',', span, 2);
}

static bool parse(rf_parser_state *state, rf_text line, rf_measurement *found) {
    if (rf_starts_with(line, HEADER))
        return read_header(state, line);
    state->begun = true;
    if (!starts_record(line) || !ends_record(line))
        return false;
    rf_take_numbers(&line, ',', found->values, USUAL_VALUES);
    rf_text tail = rf_take_last(&line, '"');
    for (size_t cell = 0; cell < 3; cell++)
        rf_take_first(&tail, ',');
    return line.length &&
           rf_take_numbers(&tail, ',', found->values + USUAL_VALUES,
                           rf_names_count(state->names) - USUAL_VALUES) &&
           read_location((rf_text){line.bytes + 1, line.length - 1}, found);
}

static const rf_parser LIZARD = {
    .names = (const char *const[]){"nloc", "ccn", "token", "param", "length", NULL},
    .complexity = 1,
    .most_complex = "max_ccn",
    .function_count = "functions",
    .parse = parse,
    .example = "lizard --csv",
    .starts_record = starts_record,
    .ends_record = ends_record,
};

/* Its plain report is claimed too, so that the error says what to run instead. */
static bool recognises(rf_text head) {
    rf_text rest = head;
    rf_text line = rf_take_first(&rest, '\n');
    if (rf_starts_with(line, "=====") && rf_starts_with(rf_trimmed(rest), "NLOC"))
        return true;
    bool has_header = rf_starts_with(line, HEADER);
    /* With a goal added to it, it is somebody's table. */
    g_autofree char *last = rf_snippet(rf_take_last(&line, ','));
    g_autofree char *key = rf_key_of(last);
    if (has_header && rf_key_among(key, RF_DEFECT_KEYS " " RF_GOAL_KEYS))
        return false;
    rf_text records = rf_trimmed(has_header ? rest : head);
    rf_measurement found;
    return (has_header && !records.length) ||
           (starts_record(records) && read_location(records, &found));
}

static bool open_output(rf_file *reader, const rf_source_options *options, GError **error) {
    return rf_open_parsed(reader, &LIZARD, options, error);
}

const rf_format rf_lizard_format = {"lizard", true, recognises, open_output, rf_csv_read_rows};
