#include "clients/formats/guessing/ids.h"

#include <stdlib.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "clients/formats/reading/cells.h"
#include "clients/formats/text/decimal.h"
#include "clients/formats/text/spelling.h"

struct rf_ids {
    const rf_file *reader;
    const rf_file_column *id, *function;
    char *stem;
    rf_names *names;
    GHashTable *repeats; /* from a row's number to how many rows have had its id, if several */
    GString *made;
};

/* A pipe has no name, so it goes by its content: other content must not take its ids. */
static char *stem_of_content(rf_file *reader, GError **error) {
    rf_input *input = reader->input;
    XXH3_state_t state;
    XXH3_64bits_reset(&state);
    if (!rf_input_seek(input, (rf_place){0, 1}, error))
        return NULL;
    while (input->at < input->end) {
        XXH3_64bits_update(&state, input->text + input->at, input->end - input->at);
        input->at = input->end;
        if (!rf_input_refill(input, error))
            return NULL;
    }
    return g_strdup_printf("stdin@%010" G_GINT64_MODIFIER "x",
                           (guint64)(XXH3_64bits_digest(&state) >> 24));
}

/* The same file has one stem by whatever path it is reached, and no other file has it. */
static char *stem_of_file(const char *real, const char *home) {
    g_autofree char *real_home = realpath(home ? home : ".", NULL);
    g_autofree char *inside = g_strconcat(real_home ? real_home : "", "/", NULL);
    if (real_home && g_str_has_prefix(real, inside))
        return g_utf8_make_valid(real + strlen(inside), -1);
    g_autofree char *name = g_filename_display_basename(real);
    return g_strdup_printf("%s@%08x", name, (unsigned)XXH3_64bits(real, strlen(real)));
}

rf_ids *rf_ids_new(rf_file *reader, const char *path, const char *home, GError **error) {
    const rf_file_column *id = rf_file_find(reader, RF_USE_ID);
    g_autofree char *real = g_str_equal(path, "-") ? NULL : realpath(path, NULL);
    char *stem = real && g_file_test(real, G_FILE_TEST_IS_REGULAR) ? stem_of_file(real, home)
                 : id                                              ? g_strdup("stdin")
                                                                   : stem_of_content(reader, error);
    if (!stem)
        return NULL;
    if (!id)
        g_string_append_printf(reader->remarks, "id: none, so the rows are %s:1, %s:2 and so on\n",
                               stem, stem);
    rf_ids *self = g_new(rf_ids, 1);
    *self = (rf_ids){reader,
                     id,
                     rf_file_find(reader, RF_USE_FUNCTION),
                     stem,
                     rf_names_new(),
                     g_hash_table_new(NULL, NULL),
                     g_string_new(NULL)};
    return self;
}

void rf_ids_free(rf_ids *self) {
    if (!self)
        return;
    g_free(self->stem);
    rf_names_free(self->names);
    g_hash_table_unref(self->repeats);
    g_string_free(self->made, true);
    g_free(self);
}

static GString *start_from(rf_ids *self, rf_text start, char joint) {
    g_string_append_len(g_string_truncate(self->made, 0), start.bytes, start.length);
    return g_string_append_c(self->made, joint);
}

static rf_text numbered(rf_ids *self, rf_text start, char joint, size_t number) {
    rf_append_number(start_from(self, start, joint), number);
    return (rf_text){self->made->str, self->made->len};
}

static rf_text given_id(rf_ids *self, size_t row, size_t number) {
    rf_text id = self->id ? rf_cell_spelling(self->reader, row, self->id) : (rf_text){0};
    if (!id.length)
        return numbered(self, rf_text_of(self->stem), ':', number + 1);
    rf_text function =
        self->function ? rf_cell_spelling(self->reader, row, self->function) : (rf_text){0};
    if (!function.length)
        return id;
    g_string_append_len(start_from(self, id, ':'), function.bytes, function.length);
    return (rf_text){self->made->str, self->made->len};
}

static bool add_distinct(rf_ids *self, rf_text id, size_t number, GError **error) {
    if (!rf_check_text(id, RF_MAX_ID_BYTES, error))
        return false;
    uint32_t earlier = rf_names_intern(self->names, id);
    if (earlier == number)
        return true;
    size_t count =
        MAX(GPOINTER_TO_SIZE(g_hash_table_lookup(self->repeats, GUINT_TO_POINTER(earlier))), 1U);
    do
        id = numbered(self, rf_names_text(self->names, earlier), '#', ++count);
    while (rf_names_intern(self->names, id) != number);
    g_hash_table_insert(self->repeats, GUINT_TO_POINTER(earlier), GSIZE_TO_POINTER(count));
    return rf_check_text(id, RF_MAX_ID_BYTES, error);
}

bool rf_ids_read(rf_ids *self, size_t first, GError **error) {
    const rf_file *reader = self->reader;
    for (size_t row = 0; row < reader->records.rows; row++) {
        size_t number = first + row;
        rf_text id = given_id(self, row, number);
        if (number < rf_names_count(self->names)) {
            rf_text named = rf_names_text(self->names, number);
            if (named.length < id.length || memcmp(named.bytes, id.bytes, id.length) != 0)
                return rf_fail(error, RF_ERROR_CONFLICT, "%s changed while it was being read",
                               reader->input->name);
        } else if (!self->id) {
            rf_names_append(self->names, id);
        } else if (!add_distinct(self, id, number, error)) {
            return rf_cell_blame(reader, row, self->id, error);
        }
    }
    return true;
}

const rf_names *rf_ids_names(const rf_ids *self) {
    return self->names;
}
