#include "clients/formats/writing/table_writer.h"

#include "clients/formats/text/decimal.h"
#include "clients/formats/text/spelling.h"
#include "clients/formats/writing/csv_writer.h"

/* An ARFF attribute with more values than this is a string, to keep its line within the limit. */
enum { MOST_DECLARED_VALUES = 400 };

typedef struct {
    char *name;
    rf_writes kind;
    rf_names *names;
} column;

typedef struct {
    const char *name;
    /* `text` is NULL for a number, which is NAN for missing. */
    void (*add_cell)(GString *out, const column *self, bool first, const char *text, double number);
    void (*end_row)(GString *out);
    void (*add_header)(GString *out, const column *columns, size_t count);
} syntax;

struct rf_table_writer {
    const syntax *syntax;
    column *columns;
    size_t width, next;
    GString *out;
};

static void add_csv_cell(GString *out, const column *self, G_GNUC_UNUSED bool first,
                         const char *text, double number) {
    if (!text)
        rf_csv_add_number(out, number);
    else if (self->kind == RF_WRITES_TEXT && !rf_is_missing_word(rf_trimmed(rf_text_of(text))))
        rf_csv_add_text(out, text);
    else
        rf_csv_add_exact_text(out, text);
}

static void add_csv_header(GString *out, const column *columns, size_t count) {
    for (size_t c = 0; c < count; c++)
        rf_csv_add_exact_text(out, columns[c].name);
    rf_csv_end_row(out);
}

static void add_arff_text(GString *out, const char *text) {
    g_string_append_c(out, '\'');
    for (; *text; text++) {
        if (strchr("\\'\n\r\t", *text))
            g_string_append_c(out, '\\');
        g_string_append_c(out, *text == '\n'   ? 'n'
                               : *text == '\r' ? 'r'
                               : *text == '\t' ? 't'
                                               : *text);
    }
    g_string_append_c(out, '\'');
}

static void add_arff_cell(GString *out, G_GNUC_UNUSED const column *self, bool first,
                          const char *text, double number) {
    if (!first)
        g_string_append_c(out, ',');
    if (text)
        add_arff_text(out, text);
    else if (isnan(number))
        g_string_append_c(out, '?');
    else
        rf_append_number(out, number);
}

static void end_arff_row(GString *out) {
    g_string_append_c(out, '\n');
}

static void add_arff_header(GString *out, const column *columns, size_t count) {
    g_string_append(out, "@relation riffle\n\n");
    for (const column *self = columns; self < columns + count; self++) {
        size_t values = rf_names_count(self->names);
        add_arff_text(g_string_append(out, "@attribute "), self->name);
        if (!values || values > MOST_DECLARED_VALUES) {
            g_string_append(out, self->kind == RF_WRITES_NUMBERS ? " numeric\n" : " string\n");
            continue;
        }
        for (size_t v = 0; v < values; v++)
            add_arff_text(g_string_append(out, v ? "," : " {"), rf_names_get(self->names, v));
        g_string_append(out, "}\n");
    }
    g_string_append(out, "\n@data\n");
}

static int append_dumped(const char *bytes, size_t length, void *out) {
    g_string_append_len(out, bytes, (gssize)length);
    return 0;
}

static void add_json_text(GString *out, const char *text) {
    g_autoptr(json_t) string = json_string(text);
    json_dump_callback(string, append_dumped, out, JSON_ENCODE_ANY);
}

static void add_json_cell(GString *out, const column *self, bool first, const char *text,
                          double number) {
    add_json_text(g_string_append(out, first ? "{" : ", "), self->name);
    g_string_append(out, ": ");
    if (text)
        add_json_text(out, text);
    else if (isnan(number))
        g_string_append(out, "null");
    else
        rf_append_number(out, number);
}

static void end_json_row(GString *out) {
    g_string_append(out, "}\n");
}

static const syntax SYNTAXES[] = {
    {"csv", add_csv_cell, rf_csv_end_row, add_csv_header},
    {"arff", add_arff_cell, end_arff_row, add_arff_header},
    {"jsonl", add_json_cell, end_json_row, NULL},
};

rf_table_writer *rf_table_writer_new(const char *format, GError **error) {
    for (size_t i = 0; i < G_N_ELEMENTS(SYNTAXES); i++) {
        if (!rf_same_word(rf_text_of(format), SYNTAXES[i].name))
            continue;
        rf_table_writer *self = g_new(rf_table_writer, 1);
        *self = (rf_table_writer){.syntax = &SYNTAXES[i], .out = g_string_new(NULL)};
        return self;
    }
    g_set_error(error, RF_ERROR, RF_ERROR_USAGE,
                "cannot write \"%s\"; the formats are csv, arff and jsonl", format);
    return NULL;
}

void rf_table_writer_free(rf_table_writer *self) {
    if (!self)
        return;
    for (size_t c = 0; c < self->width; c++) {
        g_free(self->columns[c].name);
        rf_names_free(self->columns[c].names);
    }
    g_free(self->columns);
    g_string_free(self->out, true);
    g_free(self);
}

void rf_table_writer_add_column(rf_table_writer *self, const char *name, rf_writes kind,
                                const json_t *names) {
    self->columns = g_renew(column, self->columns, self->width + 1);
    column *added = &self->columns[self->width++];
    *added = (column){g_strdup(name), kind, rf_names_new()};
    for (size_t v = 0; v < json_array_size(names); v++)
        rf_names_intern(added->names, rf_text_of(json_string_value(json_array_get(names, v))));
}

void rf_table_writer_add_cell(rf_table_writer *self, const json_t *value) {
    const column *next = &self->columns[self->next];
    const char *text = json_string_value(value);
    if (text && next->kind == RF_WRITES_NAMES &&
        rf_names_count(next->names) <= MOST_DECLARED_VALUES)
        rf_names_intern(next->names, rf_text_of(text));
    self->syntax->add_cell(self->out, next, !self->next, text,
                           json_is_number(value) ? json_number_value(value) : NAN);
    if (++self->next == self->width) {
        self->syntax->end_row(self->out);
        self->next = 0;
    }
}

const GString *rf_table_writer_finish(rf_table_writer *self) {
    g_autoptr(GString) header = g_string_new(NULL);
    if (self->syntax->add_header)
        self->syntax->add_header(header, self->columns, self->width);
    return g_string_prepend(self->out, header->str);
}
