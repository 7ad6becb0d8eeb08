#include "clients/formats/reading/file.h"

#include "clients/formats/text/spelling.h"
#include "clients/formats/text/vocabulary.h"

enum { HEAD_BYTES = 64 << 10, SPARE_ROWS = 3 };

extern const rf_format rf_jsonl_format, rf_lizard_format, rf_pmccabe_format, rf_cloc_format,
    rf_arff_format, rf_csv_format, rf_tsv_format;

/* The first that recognises an input reads it. */
static const rf_format *const FORMATS[] = {&rf_arff_format,    &rf_jsonl_format, &rf_lizard_format,
                                           &rf_pmccabe_format, &rf_cloc_format,  &rf_csv_format,
                                           &rf_tsv_format};

static const char BYTE_ORDER_MARK[] = "\xef\xbb\xbf";

static bool choose_format(rf_file *self, const char *name, rf_text head, GError **error) {
    g_autoptr(rf_names) names = rf_names_new();
    for (size_t i = 0; i < G_N_ELEMENTS(FORMATS); i++) {
        self->format = FORMATS[i];
        if (name ? rf_same_word(rf_text_of(name), FORMATS[i]->name) : FORMATS[i]->recognises(head))
            return true;
        rf_names_append(names, rf_text_of(FORMATS[i]->name));
    }
    g_autofree char *joined = rf_names_join(names);
    return rf_fail(error, RF_ERROR_USAGE, "there is no format \"%s\"; the formats are %s", name,
                   joined);
}

/* One stray NUL in a text file has a place. Many mean that it is not text at all. */
static bool check_is_text(const rf_input *input, rf_text head, GError **error) {
    const char *nul = memchr(head.bytes, '\0', head.length);
    if (!nul)
        return true;
    size_t line = 1;
    for (const char *at = head.bytes; at < nul; at++)
        line += *at == '\n';
    if (g_utf8_validate_len(head.bytes, nul - head.bytes, NULL) &&
        (line > 1 || !memchr(nul + 1, '\0', head.bytes + head.length - nul - 1)))
        return rf_input_fail(input, line, error, RF_ERROR_MALFORMED,
                             "it holds a NUL byte, which is not text");
    return rf_fail(error, RF_ERROR_MALFORMED,
                   "%s is not UTF-8 text: it may be UTF-16, compressed, or a workbook. Save it as "
                   "CSV in UTF-8",
                   input->name);
}

bool rf_start_text(rf_input *input, rf_text *head, GError **error) {
    if (!rf_input_refill(input, error))
        return false;
    if (memcmp(input->text, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0)
        input->at = strlen(BYTE_ORDER_MARK);
    *head = (rf_text){input->text + input->at, MIN(input->end - input->at, (size_t)HEAD_BYTES)};
    return check_is_text(input, *head, error);
}

static bool open_format(rf_file *self, const rf_source_options *options, GError **error) {
    rf_input *input = self->input;
    if (options->per && !g_str_equal(options->per, "file") &&
        !g_str_equal(options->per, "function"))
        return rf_fail(error, RF_ERROR_USAGE, "--per takes function or file, not \"%s\"",
                       options->per);
    rf_text head;
    if (!rf_start_text(input, &head, error) || !choose_format(self, options->format, head, error))
        return false;
    if (!rf_trimmed(head).length && input->ended && !self->format->is_parser)
        return rf_fail(error, RF_ERROR_MALFORMED, "%s is empty", input->name);
    return self->format->open(self, options, error);
}

rf_file *rf_file_new(const char *path, const rf_source_options *options, GError **error) {
    g_autoptr(rf_file) self = g_new0(rf_file, 1);
    self->remarks = g_string_new(NULL);
    self->input = options->input ? options->input : rf_input_new(path, error);
    if (!self->input || !open_format(self, options, error))
        return NULL;
    self->first_row = rf_input_place(self->input);
    self->records.width = self->width;
    self->records.cells =
        g_new(rf_cell, (RF_RECORD_ROWS + SPARE_ROWS) * self->width + 2 * RF_WIDEST_ROW);
    return g_steal_pointer(&self);
}

void rf_file_free(rf_file *self) {
    if (!self)
        return;
    for (size_t c = 0; c < self->width; c++) {
        g_free(self->columns[c].name);
        g_free(self->columns[c].folded);
        g_free(self->columns[c].key);
        g_clear_error(&self->columns[c].doubt);
        rf_names_free(self->columns[c].declared);
    }
    g_free(self->columns);
    g_free(self->records.cells);
    g_string_free(self->remarks, true);
    rf_input_free(self->input);
    g_free(self);
}

static bool check_column(const rf_file *self, rf_text name, GError **error) {
    if (self->width == RF_WIDEST_ROW)
        return rf_fail(error, RF_ERROR_LIMIT, "more than the limit of %d columns", RF_MAX_COLUMNS);
    if (name.length > RF_MAX_NAME_BYTES)
        return rf_fail(error, RF_ERROR_LIMIT,
                       "the name of column %zu is longer than the limit of %d bytes",
                       self->width + 1, RF_MAX_NAME_BYTES);
    return g_utf8_validate_len(name.bytes, name.length, NULL) ||
           rf_fail(error, RF_ERROR_MALFORMED, "the name of column %zu is not UTF-8 text",
                   self->width + 1);
}

rf_file_column *rf_file_add_column(rf_file *self, rf_text name, size_t line, GError **error) {
    if (!check_column(self, name, error)) {
        rf_input_blame(self->input, line, error);
        return NULL;
    }
    self->columns = g_renew(rf_file_column, self->columns, self->width + 1);
    rf_file_column *column = &self->columns[self->width++];
    *column = (rf_file_column){.name = g_strndup(name.bytes, name.length), .mark = '.'};
    column->folded = g_utf8_casefold(column->name, -1);
    column->key = rf_key_of(column->name);
    return column;
}

bool rf_file_read(rf_file *self, size_t most, GError **error) {
    rf_records *records = &self->records;
    records->rows = 0;
    if (!self->format->read(self, MIN(most, (size_t)RF_RECORD_ROWS), error))
        return false;
    self->rows_read += records->rows;
    records->text = self->input->text;
    memset(records->cells + records->rows * self->width, 0,
           SPARE_ROWS * self->width * sizeof(rf_cell));
    return true;
}

bool rf_file_next(rf_file *self, GError **error) {
    self->failed = !rf_file_read(self, RF_RECORD_ROWS, error);
    return !self->failed && self->records.rows;
}

bool rf_file_rewind(rf_file *self, GError **error) {
    self->rows_read = 0;
    self->failed = false;
    return rf_input_seek(self->input, self->first_row, error);
}

void rf_file_append_name(GString *out, const rf_file *self, const rf_file_column *column) {
    size_t namesakes = 0;
    for (size_t c = 0; c < self->width; c++)
        namesakes += g_str_equal(self->columns[c].name, column->name);
    g_string_append(out, column->name);
    if (!*column->name || namesakes > 1)
        g_string_append_printf(out, *column->name ? " (column %td)" : "column %td",
                               column - self->columns + 1);
}

rf_file_column *rf_file_find(const rf_file *self, rf_use use) {
    for (size_t c = 0; c < self->width; c++)
        if (self->columns[c].use == use)
            return &self->columns[c];
    return NULL;
}

rf_file_column *rf_file_find_note(const rf_file *self, rf_note note) {
    for (size_t c = 0; c < self->width; c++)
        if (self->columns[c].use == RF_USE_NOTE && self->columns[c].note == note)
            return &self->columns[c];
    return NULL;
}
