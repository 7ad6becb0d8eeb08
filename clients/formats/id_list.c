#include "clients/formats/id_list.h"

#include "clients/formats/reading/file.h"
#include "clients/formats/reading/opening.h"
#include "clients/formats/text/spelling.h"
#include "proto/limits.h"

enum { LINES_LOOKED_AT = 200 };

static const char SEPARATORS[] = ",;\t|";
static const char *const HEADERS[] = {"id",   "ids",      "file",  "files",  "filename", "path",
                                      "name", "function", "class", "module", "modules"};

/* Without the spaces around it, and the empty cells that a spreadsheet adds. */
static rf_text bare(rf_text line) {
    line = rf_trimmed(line);
    while (line.length > 0 && strchr(",;", line.bytes[line.length - 1]))
        line = rf_trimmed((rf_text){line.bytes, line.length - 1});
    return line;
}

/* An id may hold a separator between quotes or brackets, as "f(int, int)" does. */
static bool has_cells(rf_text line) {
    int depth = 0;
    bool is_quoted = false;
    for (size_t i = 0; i < line.length; i++) {
        char c = line.bytes[i];
        is_quoted ^= c == '"';
        depth +=
            (c == '(' || c == '<' || c == '[') - (depth > 0 && (c == ')' || c == '>' || c == ']'));
        if (c && strchr(SEPARATORS, c) && depth == 0 && !is_quoted)
            return true;
    }
    return line.bytes[0] == '{';
}

bool rf_is_id_list(rf_input *input, bool *is_list, GError **error) {
    rf_place start = rf_input_place(input);
    size_t lines = 0, rows = 0, padded = 0;
    bool is_arff = false;
    if (!rf_start_text(input, &(rf_text){0}, error))
        return false;
    for (rf_text line; lines < LINES_LOOKED_AT;) {
        if (!rf_input_take_line(input, &line, error))
            return false;
        if (!line.bytes)
            break;
        size_t length = rf_trimmed(line).length;
        line = bare(line);
        lines += line.length > 0;
        if (line.length > 0 && has_cells(line))
            rows++;
        else
            padded += line.length > 0 && line.length < length;
        is_arff |= rf_same_word((rf_text){line.bytes, MIN(line.length, strlen("@relation "))},
                                "@relation ");
    }
    *is_list = !is_arff && (rows == 0 || (rows + padded) * 2 < lines);
    return rf_input_seek(input, start, error);
}

static rf_text unquoted(rf_text cell, GString *room) {
    if (cell.length < 2 || cell.bytes[0] != '"' || cell.bytes[cell.length - 1] != '"')
        return cell;
    g_string_append_len(g_string_truncate(room, 0), cell.bytes + 1, (gssize)cell.length - 2);
    g_string_replace(room, "\"\"", "\"", 0);
    return rf_trimmed((rf_text){room->str, room->len});
}

static bool is_header(rf_text cell) {
    for (size_t i = 0; i < G_N_ELEMENTS(HEADERS); i++)
        if (rf_same_word(cell, HEADERS[i]))
            return true;
    return false;
}

rf_names *rf_read_id_list(rf_input *input, GError **error) {
    g_autoptr(rf_names) ids = rf_names_new();
    g_autoptr(GString) room = g_string_new(NULL);
    if (!rf_start_text(input, &(rf_text){0}, error))
        return NULL;
    for (bool is_first = true;;) {
        size_t number = input->line;
        rf_text line;
        if (!rf_input_take_line(input, &line, error))
            return NULL;
        if (!line.bytes)
            return g_steal_pointer(&ids);
        if (!rf_check_text(line, RF_MAX_ID_BYTES, error)) {
            rf_input_blame(input, number, error);
            return NULL;
        }
        rf_text id = rf_unguarded(unquoted(bare(line), room));
        if (id.length > 0 && !(is_first && is_header(id)))
            rf_names_append(ids, id);
        is_first &= id.length == 0;
    }
}
