/* `pmccabe`: five numbers and "file(line): function", or a file alone, parted by tabs. */
#include "clients/formats/reading/csv.h"
#include "clients/formats/reading/parser.h"
#include "clients/formats/text/spelling.h"

static const char BANNER[] = "Modified McCabe Cyclomatic Complexity";

/* The last "(line): " parts the file from the function, as only a path may hold another. */
static void read_place(rf_text place, rf_measurement *found) {
    found->path = place;
    for (rf_text before = place; memchr(before.bytes, '(', before.length);) {
        const char *start = rf_take_last(&before, '(').bytes;
        rf_text after = {start, MIN((size_t)(place.bytes + place.length - start), (size_t)16)};
        if (rf_take_numbers(&after, ')', &found->line, 1) && rf_starts_with(after, ": ")) {
            found->path = before;
            found->function =
                (rf_text){after.bytes + 2, place.bytes + place.length - after.bytes - 2};
            return;
        }
    }
}

static bool parse(G_GNUC_UNUSED rf_parser_state *state, rf_text line, rf_measurement *found) {
    if (rf_starts_with(line, BANNER) || rf_starts_with(line, "|"))
        return true;
    if (line.length > RF_MAX_ID_BYTES * 2 || !rf_take_numbers(&line, '\t', found->values, 3))
        return false;
    if (rf_starts_with(line, "n/a\t"))
        return true;
    if (!rf_take_numbers(&line, '\t', &found->line, 1) ||
        !rf_take_numbers(&line, '\t', &found->values[3], 1))
        return false;
    read_place(rf_trimmed(line), found);
    return line.length && !memchr(line.bytes, '\t', line.length);
}

static const rf_parser PMCCABE = {
    .names =
        (const char *const[]){"modified_complexity", "complexity", "statements", "lines", NULL},
    .complexity = 1,
    .most_complex = "max_complexity",
    .function_count = "function_count",
    .parse = parse,
    .example = "pmccabe",
};

static bool recognises(rf_text head) {
    rf_text line = rf_take_first(&head, '\n');
    rf_measurement found = {0};
    double number;
    return rf_starts_with(line, BANNER) ||
           (!rf_starts_with(line, "|") && parse(NULL, line, &found) &&
            !rf_parse_number(found.path, '.', &number));
}

static bool open_output(rf_file *reader, const rf_source_options *options, GError **error) {
    return rf_open_parsed(reader, &PMCCABE, options, error);
}

const rf_format rf_pmccabe_format = {"pmccabe", true, recognises, open_output, rf_csv_read_rows};
