#include "clients/formats/reading/exported.h"

#include "clients/formats/reading/cells.h"
#include "clients/formats/text/spelling.h"
#include "clients/formats/text/vocabulary.h"

const rf_exported_column RF_EXPORTED_COLUMNS[RF_EXPORTED_COUNT] = {
    {"id", "ids", false, RF_USE_ID, 0},
    {"label", "labels", false, RF_USE_GOAL, 0},
    {"labeler", "labelers", false, RF_USE_DETAIL, RF_LABELERS},
    {"labelled_at", "labelled_at", false, RF_USE_DETAIL, RF_LABELLED_AT},
    {"fair", "fair", true, RF_USE_DETAIL, RF_FAIR},
    {"risk", "risk", true, RF_USE_NOTHING, 0},
    {"weight", "weights", true, RF_USE_DETAIL, RF_WEIGHTS},
    {"path", "paths", false, RF_USE_DETAIL, RF_PATHS},
    {"line", "lines", true, RF_USE_DETAIL, RF_LINES},
    {"end_line", "end_lines", true, RF_USE_DETAIL, RF_END_LINES},
    {"digest", "digests", false, RF_USE_DETAIL, RF_DIGESTS},
    {"note", "notes", false, RF_USE_DETAIL, RF_LABEL_NOTES},
    {"last_label", "last_labels", false, RF_USE_NOTHING, 0},
    {"role", "roles", false, RF_USE_DETAIL, RF_ROLES},
    {"schema", NULL, false, RF_USE_NOTHING, 0},
};

/* Labeler, time, fairness and risk: any two tell an export, as people do delete columns. */
enum { FIRST_TELLING = 2, LAST_TELLING = 5 };

/* A spreadsheet may have changed a name's letter case, or its punctuation. */
static rf_file_column *column_called(const rf_file *reader, const char *prefix, const char *name) {
    g_autofree char *whole = g_strconcat(prefix, name, NULL);
    g_autofree char *key = rf_key_of(whole);
    rf_file_column *alike = NULL;
    for (rf_file_column *it = reader->columns; it < reader->columns + reader->width; it++) {
        if (rf_same_word(rf_text_of(whole), it->name))
            return it;
        alike = g_str_equal(key, it->key) ? it : alike;
    }
    return alike;
}

static bool is_export(const rf_file *reader, const char *prefix) {
    size_t telling = 0;
    for (size_t i = FIRST_TELLING; i <= LAST_TELLING; i++)
        telling += column_called(reader, prefix, RF_EXPORTED_COLUMNS[i].name) != NULL;
    return telling >= 2;
}

/* Sorting may have moved it from the first row. */
static bool read_stated_schema(rf_file *reader, const rf_file_column *column, rf_schema **stated,
                               GError **error) {
    while (rf_file_next(reader, error)) {
        for (size_t row = 0; row < reader->records.rows; row++) {
            rf_text text = rf_cell_value(reader, row, column);
            if (!text.length)
                continue;
            g_autoptr(json_t) definition = json_loadb(text.bytes, text.length, 0, NULL);
            if (!json_is_object(definition))
                return rf_cell_fail(reader, row, column, "is not what export wrote", error);
            *stated = rf_schema_new();
            return rf_schema_define(*stated, definition, error) ||
                   rf_cell_blame(reader, row, column, error);
        }
    }
    return !reader->failed;
}

bool rf_recognise_export(rf_file *reader, rf_schema **stated, GError **error) {
    const char *prefix = is_export(reader, RF_EXPORT_PREFIX) ? RF_EXPORT_PREFIX : "";
    if (!is_export(reader, prefix))
        return true;
    reader->exact = reader->is_export = true;
    g_string_append(reader->remarks,
                    "format: an export; its risks, labelers and times are no measures\n");
    for (size_t i = 0; i < RF_EXPORTED_COUNT; i++) {
        const rf_exported_column *own = &RF_EXPORTED_COLUMNS[i];
        rf_file_column *column = column_called(reader, prefix, own->name);
        if (!column)
            continue;
        column->use = own->use;
        column->detail = own->detail;
        column->id_place = own->use == RF_USE_ID;
        column->optional = own->use != RF_USE_GOAL;
        if (!own->list && !read_stated_schema(reader, column, stated, error))
            return false;
    }
    for (size_t c = 0; *stated && c < reader->width; c++) {
        rf_file_column *column = &reader->columns[c];
        uint32_t number = rf_names_find((*stated)->column_names, rf_text_of(column->name));
        if (number != RF_NONE)
            column->use = (*stated)->columns[number].values ? RF_USE_DISCRETE : RF_USE_NUMERIC;
        else if (g_strcmp0(column->name, (*stated)->goal) == 0)
            column->use = RF_USE_GOAL;
    }
    reader->laid_out = *stated != NULL;
    return true;
}
