#include "clients/formats/reading/opening.h"

#include "clients/formats/text/spelling.h"

enum { HEAD_BYTES = 64 << 10 };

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
        g_new(rf_cell, (RF_RECORD_ROWS + RF_SPARE_ROWS) * self->width + 2 * RF_WIDEST_ROW);
    return g_steal_pointer(&self);
}
