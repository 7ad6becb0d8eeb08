/* Weka's attribute-relation file format: dense or sparse rows, each with an optional weight. */
#include "clients/formats/reading/file.h"
#include "clients/formats/reading/tokenizer.h"
#include "clients/formats/text/spelling.h"

/* What is left of a line. Escapes are undone in place. */
typedef struct {
    char *at;
    const char *end;
} lexer;

typedef enum { END, WORD, QUOTED, OPEN, CLOSE, UNCLOSED } token_kind;

typedef struct {
    token_kind kind;
    rf_text text;
} token;

static lexer lexer_of(rf_text line) {
    return (lexer){(char *)line.bytes, line.bytes + line.length};
}

static bool is_gap(char byte) {
    return (uint8_t)byte <= ' ' || byte == ',';
}

static token next_quoted(lexer *self) {
    char quote = *self->at++;
    char *first = self->at;
    char *kept = first;
    for (; self->at < self->end && *self->at != quote; self->at++) {
        char byte = *self->at;
        if (byte == '\\' && self->at + 1 < self->end) {
            byte = *++self->at;
            byte = byte == 'n' ? '\n' : byte == 't' ? '\t' : byte == 'r' ? '\r' : byte;
        }
        *kept++ = byte;
    }
    bool closed = self->at < self->end;
    self->at += closed;
    return (token){closed ? QUOTED : UNCLOSED, {first, kept - first}};
}

static token next_token(lexer *self) {
    while (self->at < self->end && is_gap(*self->at))
        self->at++;
    const char *first = self->at;
    if (first == self->end || *first == '%')
        return (token){END, {first, 0}};
    if (*first == '\'' || *first == '"')
        return next_quoted(self);
    if (*first == '{' || *first == '}')
        return (token){*self->at++ == '{' ? OPEN : CLOSE, {first, 1}};
    while (self->at < self->end && !is_gap(*self->at) && !strchr("{}%", *self->at))
        self->at++;
    return (token){WORD, {first, self->at - first}};
}

static bool is_value(token word) {
    return word.kind == WORD || word.kind == QUOTED;
}

static bool unexpected(token found, const char *expected, GError **error) {
    if (found.kind == UNCLOSED)
        return rf_fail(error, RF_ERROR_MALFORMED, "a quote is never closed");
    if (found.kind == END)
        return rf_fail(error, RF_ERROR_MALFORMED, "the line ends before %s", expected);
    g_autofree char *shown = rf_snippet(found.text);
    return rf_fail(error, RF_ERROR_MALFORMED, "expected %s, but found \"%s\"", expected, shown);
}

static bool recognises(rf_text head) {
    while (true) {
        head = rf_trimmed(head);
        if (!head.length || head.bytes[0] != '%')
            break;
        while (head.length && head.bytes[0] != '\n' && head.bytes[0] != '\r')
            head = (rf_text){head.bytes + 1, head.length - 1};
        if (!head.length)
            return true;
    }
    return rf_same_word((rf_text){head.bytes, MIN(head.length, strlen("@relation"))}, "@relation");
}

static bool read_values(rf_file_column *column, lexer *line, GError **error) {
    column->holds = RF_HOLDS_TEXT;
    column->declared = rf_names_new();
    token value;
    while (is_value(value = next_token(line))) {
        if (!rf_check_text(value.text, RF_MAX_ID_BYTES, error))
            return false;
        rf_names_intern(column->declared, value.text);
    }
    return value.kind == CLOSE || unexpected(value, "the } after the values", error);
}

static bool read_type(rf_file_column *column, lexer *line, GError **error) {
    token type = next_token(line);
    if (type.kind == OPEN)
        return read_values(column, line, error);
    if (rf_same_word(type.text, "numeric") || rf_same_word(type.text, "real") ||
        rf_same_word(type.text, "integer")) {
        column->holds = RF_HOLDS_NUMBERS;
        return true;
    }
    column->holds = RF_HOLDS_TEXT;
    if (rf_same_word(type.text, "date"))
        column->reason = "dates";
    return column->reason || rf_same_word(type.text, "string") ||
           unexpected(type, "a type: numeric, string, date or {values}", error);
}

static bool add_attribute(rf_file *reader, lexer *line, size_t number, GError **error) {
    token name = next_token(line);
    if (!is_value(name))
        return unexpected(name, "a name", error) || rf_input_blame(reader->input, number, error);
    rf_file_column *column = rf_file_add_column(reader, name.text, number, error);
    return column &&
           (read_type(column, line, error) || rf_input_blame(reader->input, number, error));
}

static bool add_weight(rf_file *reader, size_t number, GError **error) {
    if (!reader->width)
        return rf_input_fail(reader->input, number, error, RF_ERROR_MALFORMED,
                             "no @attribute comes before @data");
    rf_file_column *weight = rf_file_add_column(reader, rf_text_of("{weight}"), number, error);
    if (!weight)
        return false;
    weight->holds = RF_HOLDS_NUMBERS;
    weight->use = RF_USE_DETAIL;
    weight->detail = RF_WEIGHTS;
    weight->optional = true;
    return true;
}

static bool open_arff(rf_file *reader, G_GNUC_UNUSED const rf_source_options *options,
                      GError **error) {
    reader->exact = true;
    while (true) {
        size_t number = reader->input->line;
        rf_text text;
        if (!rf_input_take_line(reader->input, &text, error))
            return false;
        if (!text.bytes)
            return rf_fail(error, RF_ERROR_MALFORMED, "%s ends before @data", reader->input->name);
        lexer line = lexer_of(text);
        token keyword = next_token(&line);
        if (rf_same_word(keyword.text, "@data"))
            return add_weight(reader, number, error);
        if (rf_same_word(keyword.text, "@attribute")) {
            if (!add_attribute(reader, &line, number, error))
                return false;
        } else if (keyword.kind != END && !rf_same_word(keyword.text, "@relation")) {
            return unexpected(keyword, "@attribute or @data", error) ||
                   rf_input_blame(reader->input, number, error);
        }
    }
}

static rf_cell cell_of(const rf_file *reader, token value) {
    return rf_cell_of(value.text, reader->input->text, value.kind == QUOTED ? RF_CELL_QUOTED : 0);
}

static bool split_dense(const rf_file *reader, lexer *line, token value, rf_cell *cells,
                        GError **error) {
    for (size_t c = 0; c + 1 < reader->width; c++) {
        if (c)
            value = next_token(line);
        if (!is_value(value)) {
            g_autofree char *wanted = g_strdup_printf("a value for %s", reader->columns[c].name);
            return unexpected(value, wanted, error);
        }
        cells[c] = cell_of(reader, value);
    }
    return true;
}

static bool split_sparse(const rf_file *reader, lexer *line, rf_cell *cells, GError **error) {
    for (size_t c = 0; c + 1 < reader->width; c++)
        cells[c] = (rf_cell){0, RF_CELL_OMITTED};
    double least = 0;
    for (token index; (index = next_token(line)).kind != CLOSE;) {
        double column;
        if (index.kind != WORD || !rf_parse_number(index.text, '.', &column) ||
            !(column >= least && column + 1 < reader->width) || column != floor(column))
            return unexpected(index, "a later attribute's number, or }", error);
        token value = next_token(line);
        if (!is_value(value))
            return unexpected(value, "a value", error);
        cells[(size_t)column] = cell_of(reader, value);
        least = column + 1;
    }
    return true;
}

static bool split_weight(const rf_file *reader, lexer *line, rf_cell *cell, GError **error) {
    *cell = (rf_cell){0};
    token next = next_token(line);
    if (next.kind == OPEN) {
        token weight = next_token(line);
        if (!is_value(weight) || next_token(line).kind != CLOSE)
            return unexpected(weight, "a weight in braces", error);
        *cell = cell_of(reader, weight);
        next = next_token(line);
    }
    return next.kind == END || unexpected(next, "the end of the row", error);
}

static bool split_row(rf_file *reader, rf_text text, size_t number, GError **error) {
    rf_records *records = &reader->records;
    rf_cell *cells = records->cells + records->rows * records->width;
    lexer line = lexer_of(text);
    token first = next_token(&line);
    if (first.kind == END)
        return true;
    records->lines[records->rows++] = number;
    bool split = first.kind == OPEN ? split_sparse(reader, &line, cells, error)
                                    : split_dense(reader, &line, first, cells, error);
    return (split && split_weight(reader, &line, cells + reader->width - 1, error)) ||
           rf_input_blame(reader->input, number, error);
}

static bool read_rows(rf_file *reader, size_t most, GError **error) {
    rf_input *input = reader->input;
    rf_records *records = &reader->records;
    while (true) {
        rf_take_regular_rows(input, (rf_dialect){',', true}, reader->width - 1, records, most);
        if (records->rows == most || (records->rows && !rf_input_has_line(input)))
            return true;
        size_t number = input->line;
        rf_text text;
        if (!rf_input_take_line(input, &text, error))
            return false;
        if (!text.bytes)
            return true;
        if (!split_row(reader, text, number, error))
            return false;
    }
}

const rf_format rf_arff_format = {"arff", false, recognises, open_arff, read_rows};
