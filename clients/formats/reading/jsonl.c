/* JSON Lines: one object a row. Keys may come in any order, and one that is absent is missing. */
#include "clients/formats/reading/file.h"
#include "clients/formats/reading/json_line.h"
#include "clients/formats/text/spelling.h"

/* An input that is read only once shows its keys in this many lines. */
enum { STREAMED_KEY_LINES = 4096 };

typedef struct {
    rf_file *reader;
    rf_names *keys;  /* in the order of the columns; NULL until a key is not the expected one */
    size_t expected; /* the column after the last one seen, which is nearly always the next */
    size_t line;
    GError **error;
    rf_cell *cells; /* of the row in hand, or NULL while the keys are being found */
} row_reader;

static uint32_t column_of(row_reader *self, rf_text key) {
    const rf_file *reader = self->reader;
    const char *name = self->expected < reader->width ? reader->columns[self->expected].name : NULL;
    if (name && strlen(name) == key.length && memcmp(name, key.bytes, key.length) == 0)
        return self->expected;
    if (!self->keys)
        self->keys = rf_names_new();
    for (size_t c = rf_names_count(self->keys); c < reader->width; c++)
        rf_names_append(self->keys, rf_text_of(reader->columns[c].name));
    return rf_names_find(self->keys, key);
}

static bool take_member(void *data, const rf_json_member *member) {
    row_reader *self = data;
    GError **error = self->error;
    rf_text key = {member->key, member->key_length};
    rf_text value = {member->value, member->length};
    rf_json_kind kind = member->kind;
    rf_file *reader = self->reader;
    uint32_t column = column_of(self, key);
    if (column == RF_NONE && kind == RF_JSON_NULL && self->cells)
        return true;
    if (column == RF_NONE && self->cells) {
        g_autofree char *shown = rf_snippet(key);
        return rf_fail(error, RF_ERROR_INVALID, "the key \"%s\" is in none of the first %d lines",
                       shown, STREAMED_KEY_LINES);
    }
    if (column == RF_NONE) {
        column = reader->width;
        if (!rf_file_add_column(reader, key, self->line, error))
            return false;
    }
    self->expected = column + 1;
    if (!self->cells && kind == RF_JSON_LIST) {
        reader->columns[column].use = RF_USE_NOTHING;
        reader->columns[column].reason = "lists";
    }
    if (self->cells && self->cells[column].size) {
        g_autofree char *shown = rf_snippet(key);
        return rf_fail(error, RF_ERROR_MALFORMED, "the key \"%s\" is given twice", shown);
    }
    if (self->cells && kind <= RF_JSON_STRING)
        self->cells[column] =
            rf_cell_of(value, reader->input->text,
                       kind == RF_JSON_STRING && value.length ? RF_CELL_QUOTED : 0);
    return true;
}

static bool is_comment(rf_text line) {
    return line.length && (line.bytes[0] == '#' || rf_starts_with(line, "//"));
}

/* Whole documents are the usual mistake: an array of rows, or objects of many lines each. */
static const char *hint_for(rf_text line) {
    if (line.bytes[0] == '[')
        return "It is a JSON array; `jq -c '.[]'` turns one into JSON Lines.";
    return line.length == 1 && line.bytes[0] == '{'
               ? "It goes on in the next line; `jq -c .` puts each object on one."
               : NULL;
}

/* Takes the next line, and says whether it held a row and whether the input has ended. */
static bool take_line(row_reader *self, GString *path, bool *is_row, bool *ended, GError **error) {
    rf_input *input = self->reader->input;
    rf_text line;
    self->line = input->line;
    self->expected = 0;
    self->error = error;
    if (!rf_input_take_line(input, &line, error))
        return false;
    rf_text text = rf_trimmed(line);
    *ended = !line.bytes;
    *is_row = text.length && !is_comment(text);
    if (!*is_row)
        return true;
    size_t place = 0;
    const char *fault = hint_for(text);
    if (!fault && !(fault = rf_json_line_walk((char *)text.bytes, text.length, path, take_member,
                                              self, &place)))
        return true;
    if (*fault)
        return rf_input_fail(input, self->line, error, RF_ERROR_MALFORMED,
                             "not one JSON object, at byte %zu. %s",
                             text.bytes - line.bytes + place + 1, fault);
    bool is_blamed = error && g_str_has_prefix((*error)->message, input->name);
    return !is_blamed && rf_input_blame(input, self->line, error);
}

static bool recognises(rf_text head) {
    for (head = rf_trimmed(head); is_comment(head); head = rf_trimmed(head))
        rf_take_first(&head, '\n');
    /* An array of objects is claimed too, so that the error speaks of JSON. */
    if (head.length > 0 && head.bytes[0] == '[')
        head = rf_trimmed((rf_text){head.bytes + 1, head.length - 1});
    return head.length > 0 && head.bytes[0] == '{';
}

static bool open_lines(rf_file *reader, const rf_source_options *options, GError **error) {
    rf_place start = rf_input_place(reader->input);
    /* An array may be one line that is past the limit. */
    rf_text head = rf_trimmed(
        (rf_text){reader->input->text + reader->input->at, reader->input->end - reader->input->at});
    if (rf_starts_with(head, "["))
        return rf_input_fail(reader->input, start.line, error, RF_ERROR_MALFORMED,
                             "not one JSON object. %s", hint_for(head));
    g_autofree char *opening = rf_snippet(head);
    if (g_pattern_match_simple("{\"*\":{\"0\":*", opening) &&
        !memchr(head.bytes, '\n', head.length))
        return rf_input_fail(reader->input, start.line, error, RF_ERROR_MALFORMED,
                             "it holds whole columns, not one row. In pandas, write it with "
                             "to_json(orient=\"records\", lines=True)");
    g_autoptr(GString) path = g_string_new(NULL);
    row_reader self = {.reader = reader};
    bool read = true;
    for (bool is_row, ended = false;
         read && !ended && (options->rewinds || self.line < STREAMED_KEY_LINES);)
        read = take_line(&self, path, &is_row, &ended, error);
    rf_names_free(self.keys);
    if (read && reader->width == 0)
        return rf_fail(error, RF_ERROR_MALFORMED, "%s has no keys", reader->input->name);
    return read && rf_input_seek(reader->input, start, error);
}

static bool read_rows(rf_file *reader, size_t most, GError **error) {
    rf_records *records = &reader->records;
    g_autoptr(GString) path = g_string_new(NULL);
    row_reader self = {.reader = reader};
    bool read = true;
    for (bool is_row = false, ended = false; read && !ended && records->rows < most &&
                                             (!records->rows || rf_input_has_line(reader->input));
         records->rows += is_row) {
        self.cells = records->cells + records->rows * records->width;
        memset(self.cells, 0, records->width * sizeof *self.cells);
        read = take_line(&self, path, &is_row, &ended, error);
        records->lines[records->rows] = self.line;
    }
    rf_names_free(self.keys);
    return read;
}

const rf_format rf_jsonl_format = {"jsonl", false, recognises, open_lines, read_rows};
