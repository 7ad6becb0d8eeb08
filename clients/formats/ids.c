#include "clients/formats/ids.h"

#include <stdlib.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "clients/formats/reading/cells.h"
#include "clients/formats/text/decimal.h"
#include "clients/formats/text/spelling.h"
#include "clients/formats/text/vocabulary.h"

/* The columns that are joined into an id. With none, rows go by their numbers. */
typedef struct {
    rf_file_column *parts[RF_MAX_ID_COLUMNS];
    size_t count;
    bool as_typed;  /* a whole number keeps the .0 that pandas may give it */
    size_t matches; /* among a project's ids */
} recipe;

struct rf_ids {
    rf_file *reader;
    recipe recipe;
    const rf_names *older; /* the project's ids, if they lack a part that the guess has */
    char *stem;
    rf_names *names;
    GHashTable *repeats; /* from a row's number to how many rows have had its id, if several */
    GString *made;
};

/* A pipe has no name, so it goes by its content: other content must not take its ids. */
static char *stem_of_content(rf_input *input, GError **error) {
    XXH3_state_t state;
    XXH3_64bits_reset(&state);
    bool read = rf_input_seek(input, (rf_place){0, 1}, error);
    for (; read && input->at < input->end; read = rf_input_refill(input, error)) {
        XXH3_64bits_update(&state, input->text + input->at, input->end - input->at);
        input->at = input->end;
    }
    unsigned long long hash = XXH3_64bits_digest(&state) >> 24;
    return read ? g_strdup_printf("stdin@%010llx", hash) : NULL;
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

static rf_text numbered(rf_ids *self, const char *start, char joint, size_t number) {
    rf_append_number(g_string_append_c(g_string_assign(self->made, start), joint), number);
    return (rf_text){self->made->str, self->made->len};
}

/* A file's name follows its folder after a slash, and is not repeated after a path that has it. */
static void join(GString *id, const rf_file_column *column, rf_text part) {
    size_t rest = id->len - part.length;
    bool repeated = id->len >= part.length &&
                    memcmp(id->str + rest, part.bytes, part.length) == 0 &&
                    (!rest || strchr("/\\", id->str[rest - 1]));
    if (!part.length || (repeated && (column->names_files || g_str_equal(column->key, "name"))))
        return;
    if (id->len)
        g_string_append_c(id, column->names_files ? '/' : ':');
    g_string_append_len(id, part.bytes, part.length);
}

static rf_text made_id(rf_ids *self, const recipe *how, size_t row) {
    const rf_file *reader = self->reader;
    GString *id = g_string_truncate(self->made, 0);
    for (size_t p = 0; p < how->count; p++)
        join(id, how->parts[p], rf_cell_spelling(reader, row, how->parts[p]));
    if (!id->len)
        return numbered(self, self->stem, ':', reader->rows_read - reader->records.rows + row + 1);
    bool has_point = how->count == 1 && how->parts[0]->holds == RF_HOLDS_NUMBERS && id->len > 2 &&
                     g_str_has_suffix(id->str, ".0");
    return (rf_text){id->str, has_point && !how->as_typed ? id->len - 2 : id->len};
}

/* Tries the ways in which a project's ids may have been made: the guessed one, row numbers, any one
 * column that is no measure of the project, or the path and one more. A path alone names no
 * function. */
static bool match_project(rf_ids *self, const rf_names *known, GError **error) {
    rf_file *reader = self->reader;
    rf_file_column *path = rf_file_find_detail(reader, RF_PATHS);
    size_t parts = self->recipe.count;
    bool functions = parts && rf_key_among(self->recipe.parts[parts - 1]->key, RF_FUNCTION_KEYS);
    g_autofree recipe *all = g_new0(recipe, 2 + 2 * reader->width);
    recipe *end = all + 2;
    all[0] = self->recipe;
    for (rf_file_column *it = reader->columns; it < reader->columns + reader->width; it++) {
        bool names = !it->known && it->use != RF_USE_GOAL && !(it == path && functions) &&
                     (it->holds == RF_HOLDS_TEXT || it->use == RF_USE_NOTHING || it->id_place);
        if (names)
            *end++ = (recipe){{it}, 1, .as_typed = true};
        if (names && path && path != it)
            *end++ = (recipe){{path, it}, 2, .as_typed = true};
    }
    while (reader->rows_read < reader->sample_rows && rf_file_next(reader, error))
        for (recipe *how = all; how < end; how++)
            for (size_t row = 0; row < reader->records.rows; row++)
                how->matches += rf_names_find(known, made_id(self, how, row)) != RF_NONE;
    for (const recipe *how = all; how < end; how++)
        self->recipe = how->matches > self->recipe.matches ? *how : self->recipe;
    self->older =
        path && self->recipe.parts[0] == path && self->recipe.count < parts ? known : NULL;
    if (self->recipe.matches > all->matches)
        g_string_append(reader->remarks, "ids: made as the project's were; --id A,B --replace "
                                         "--force makes them anew\n");
    return !reader->failed;
}

/* Marks the columns of the chosen recipe, and tells of them. */
static void settle(rf_ids *self) {
    rf_file *reader = self->reader;
    for (size_t c = 0; c < reader->width; c++)
        reader->columns[c].id_place = 0;
    for (size_t p = 0; p < self->recipe.count; p++) {
        rf_file_column *part = self->recipe.parts[p];
        part->id_place = p + 1;
        part->use = part->use == RF_USE_DETAIL ? RF_USE_DETAIL : RF_USE_ID;
        rf_file_append_name(g_string_append(reader->remarks, p ? ":" : "id: "), reader, part);
    }
    if (!self->recipe.count)
        g_string_append_printf(reader->remarks, "id: none, so the rows are %s:1, %s:2 and so on",
                               self->stem, self->stem);
    g_string_append_c(reader->remarks, '\n');
}

rf_ids *rf_ids_new(rf_file *reader, const char *path, const rf_source_options *options,
                   GError **error) {
    g_autoptr(rf_ids) self = g_new(rf_ids, 1);
    *self = (rf_ids){reader, .names = rf_names_new(), .repeats = g_hash_table_new(NULL, NULL),
                     .made = g_string_new(NULL)};
    for (uint32_t place = 1; place <= RF_MAX_ID_COLUMNS; place++)
        for (rf_file_column *it = reader->columns; it < reader->columns + reader->width; it++)
            if (it->id_place == place && self->recipe.count < RF_MAX_ID_COLUMNS) {
                it->names_files = rf_key_among(it->key, RF_FILE_KEYS);
                self->recipe.parts[self->recipe.count++] = it;
            }
    bool matches = options->known_ids && !options->id && !reader->laid_out && !reader->is_export;
    bool needs_stem = options->needs_ids && (!self->recipe.count || matches);
    g_autofree char *real = g_str_equal(path, "-") ? NULL : realpath(path, NULL);
    if (real && g_file_test(real, G_FILE_TEST_IS_REGULAR))
        self->stem = stem_of_file(real, options->home);
    else
        self->stem = needs_stem ? stem_of_content(reader->input, error) : g_strdup("stdin");
    if (!self->stem || !rf_file_rewind(reader, error) ||
        (matches && !match_project(self, options->known_ids, error)))
        return NULL;
    if (self->recipe.count || options->needs_ids)
        settle(self);
    return g_steal_pointer(&self);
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

static bool add_distinct(rf_ids *self, rf_text id, size_t number, GError **error) {
    if (!rf_check_text(id, RF_MAX_ID_BYTES, error))
        return false;
    uint32_t earlier = rf_names_intern(self->names, id);
    if (earlier == number)
        return true;
    size_t count =
        MAX(GPOINTER_TO_SIZE(g_hash_table_lookup(self->repeats, GUINT_TO_POINTER(earlier))), 1U);
    do
        id = numbered(self, rf_names_get(self->names, earlier), '#', ++count);
    while (rf_names_intern(self->names, id) != number);
    g_hash_table_insert(self->repeats, GUINT_TO_POINTER(earlier), GSIZE_TO_POINTER(count));
    return rf_check_text(id, RF_MAX_ID_BYTES, error);
}

/* Older ids tell a file's classes apart by their order alone. When one comes or goes, so that only
 * `some` have its number, the others would take each other's ids. */
static bool check_twins(const rf_names *some, const rf_names *others, GError **error) {
    for (size_t i = 0; i < rf_names_count(some); i++) {
        rf_text first = rf_names_text(some, i);
        rf_take_last(&first, '#');
        if (first.length && rf_names_find(others, first) != RF_NONE &&
            rf_names_find(others, rf_names_text(some, i)) == RF_NONE)
            return rf_fail(error, RF_ERROR_CONFLICT,
                           "the project tells the rows of \"%.*s\" apart only by their order, and "
                           "their number has changed. Make ids from all the naming columns, as in "
                           "--id file,class --replace --force, or keep the old ones with --id",
                           RF_TEXT_ARGS(first));
    }
    return true;
}

bool rf_ids_read(rf_ids *self, GError **error) {
    const rf_file *reader = self->reader;
    for (size_t row = 0; row < reader->records.rows; row++) {
        size_t number = reader->rows_read - reader->records.rows + row;
        rf_text id = made_id(self, &self->recipe, row);
        if (number < rf_names_count(self->names)) {
            if (strncmp(rf_names_get(self->names, number), id.bytes, id.length) != 0)
                return rf_fail(error, RF_ERROR_CONFLICT, "%s changed while it was being read",
                               reader->input->name);
        } else if (!self->recipe.count) {
            rf_names_append(self->names, id);
        } else if (!add_distinct(self, id, number, error)) {
            return rf_cell_blame(reader, row, self->recipe.parts[0], error);
        }
    }
    return reader->records.rows || !self->older ||
           (check_twins(self->names, self->older, error) &&
            check_twins(self->older, self->names, error));
}

const rf_names *rf_ids_names(const rf_ids *self) {
    return self->names;
}

char **rf_ids_columns(const rf_ids *self) {
    char **names = g_new0(char *, self->recipe.count + 1);
    for (size_t p = 0; p < self->recipe.count; p++)
        names[p] = g_strdup(self->recipe.parts[p]->name);
    if (!self->recipe.count || g_strv_contains((const char *const *)names, ""))
        g_clear_pointer(&names, g_strfreev);
    return names;
}
