#include "clients/formats/writing/table_writer.h"

#include "clients/formats/text/decimal.h"
#include "clients/formats/text/spelling.h"
#include "clients/formats/writing/csv_writer.h"

typedef struct {
    char *name;
    char *key; /* the name, as JSON */
    rf_writes kind;
    rf_names *names;
} column;

typedef struct {
    /* `text` is NULL for a number, which is NAN for missing. */
    void (*add_cell)(GString *out, const column *self, bool first, const char *text, double number);
    void (*end_row)(GString *out);
    void (*add_header)(GString *out, const column *columns, size_t count);
} spelling;

struct rf_table_writer {
    const spelling *syntax;
    column *columns;
    size_t width;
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
        if (!values) {
            g_string_append(out, self->kind == RF_WRITES_NUMBERS ? " numeric\n"
                                 : self->kind == RF_WRITES_TEXT  ? " string\n"
                                                                 : " {none}\n");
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
    g_string_append(g_string_append(g_string_append(out, first ? "{" : ", "), self->key), ": ");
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

static const spelling SYNTAXES[] = {
    [RF_CSV] = {add_csv_cell, rf_csv_end_row, add_csv_header},
    [RF_ARFF] = {add_arff_cell, end_arff_row, add_arff_header},
    [RF_JSON_LINES] = {add_json_cell, end_json_row, NULL},
};

rf_table_writer *rf_table_writer_new(rf_table_syntax syntax) {
    rf_table_writer *self = g_new0(rf_table_writer, 1);
    self->syntax = &SYNTAXES[syntax];
    return self;
}

void rf_table_writer_free(rf_table_writer *self) {
    if (!self)
        return;
    for (size_t c = 0; c < self->width; c++) {
        g_free(self->columns[c].name);
        g_free(self->columns[c].key);
        rf_names_free(self->columns[c].names);
    }
    g_free(self->columns);
    g_free(self);
}

void rf_table_writer_add_column(rf_table_writer *self, const char *name, rf_writes kind,
                                const json_t *names) {
    self->columns = g_renew(column, self->columns, self->width + 1);
    column *added = &self->columns[self->width++];
    GString *key = g_string_new(NULL);
    add_json_text(key, name);
    *added = (column){g_strdup(name), g_string_free(key, false), kind, rf_names_new()};
    for (size_t v = 0; v < json_array_size(names); v++)
        rf_names_intern(added->names, rf_text_of(json_string_value(json_array_get(names, v))));
}

void rf_table_writer_append_row(rf_table_writer *self, const json_t *const *cells, double weight,
                                GString *out) {
    bool is_arff = self->syntax == &SYNTAXES[RF_ARFF];
    for (size_t c = 0; c < self->width; c++) {
        const column *next = &self->columns[c];
        const char *text = json_string_value(cells[c]);
        if (text && is_arff && next->kind == RF_WRITES_NAMES)
            rf_names_intern(next->names, rf_text_of(text));
        self->syntax->add_cell(out, next, !c, text,
                               json_is_number(cells[c]) ? json_number_value(cells[c]) : NAN);
    }
    if (is_arff && islessgreater(weight, 1)) {
        rf_append_number(g_string_append(out, ",{"), weight);
        g_string_append_c(out, '}');
    }
    self->syntax->end_row(out);
}

void rf_table_writer_append_header(const rf_table_writer *self, GString *out) {
    if (self->syntax->add_header)
        self->syntax->add_header(out, self->columns, self->width);
}
