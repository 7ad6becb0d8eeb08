#include "clients/formats/ids.h"

#include <stdlib.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "clients/formats/guessing/rules.h"
#include "clients/formats/reading/cells.h"
#include "clients/formats/text/decimal.h"
#include "clients/formats/text/spelling.h"
#include "clients/formats/text/vocabulary.h"

/* The columns that are joined into an id. With none, rows go by their numbers. */
typedef struct {
    const rf_file_column *parts[RF_MAX_ID_COLUMNS];
    size_t count;
    bool as_typed;  /* a whole number keeps the .0 that pandas may give it */
    size_t matches; /* among a project's ids */
} recipe;

struct rf_ids {
    rf_file *reader;
    recipe recipe;
    char *stem;
    rf_names *names;
    GHashTable *repeats;  /* from a row's number to how many rows have had its id, if several */
    GString *made, *held; /* one id, and those of the current records */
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

static rf_text numbered(rf_ids *self, rf_text start, char joint, size_t number) {
    g_string_append_len(g_string_truncate(self->made, 0), start.bytes, start.length);
    rf_append_number(g_string_append_c(self->made, joint), number);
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

static rf_text made_id(rf_ids *self, const recipe *how, size_t row, size_t number) {
    rf_text id = how->count ? rf_cell_spelling(self->reader, row, how->parts[0]) : (rf_text){0};
    if (id.length > 2 && how->parts[0]->holds == RF_HOLDS_NUMBERS && !how->as_typed &&
        memcmp(id.bytes + id.length - 2, ".0", 2) == 0)
        id.length -= 2;
    if (how->count > 1) {
        g_string_truncate(self->made, 0);
        for (size_t p = 0; p < how->count; p++)
            join(self->made, how->parts[p], rf_cell_spelling(self->reader, row, how->parts[p]));
        id = (rf_text){self->made->str, self->made->len};
    }
    return id.length ? id : numbered(self, rf_text_of(self->stem), ':', number + 1);
}

/* The ways in which a project's ids may have been made: the guessed one, row numbers, any one
 * column that is no measure of the project, or the path and one more. A path alone names no
 * function. */
static GArray *list_recipes(const rf_ids *self) {
    const rf_file *reader = self->reader;
    const rf_file_column *path = rf_file_find_note(reader, RF_PATHS);
    GArray *recipes = g_array_new(false, false, sizeof(recipe));
    bool has_functions =
        self->recipe.count &&
        rf_key_among(self->recipe.parts[self->recipe.count - 1]->key, RF_FUNCTION_KEYS);
    g_array_append_vals(recipes, (recipe[]){self->recipe, {.count = 0}}, 2);
    for (const rf_file_column *it = reader->columns; it < reader->columns + reader->width; it++)
        if (!it->known && it->use != RF_USE_GOAL && !(it == path && has_functions) &&
            (it->holds == RF_HOLDS_TEXT || it->use == RF_USE_NOTHING || it->id_place))
            g_array_append_vals(recipes, (recipe[]){{{it}, 1, true, 0}, {{path, it}, 2, true, 0}},
                                path && path != it ? 2 : 1);
    return recipes;
}

static bool match_project(rf_ids *self, const rf_names *known, GError **error) {
    rf_file *reader = self->reader;
    g_autoptr(GArray) recipes = list_recipes(self);
    recipe *all = (recipe *)recipes->data;
    if (!rf_file_rewind(reader, error))
        return false;
    for (size_t rows = 0; rows < reader->sample_rows; rows += reader->records.rows) {
        if (!rf_file_read(reader, RF_RECORD_ROWS, error))
            return false;
        if (!reader->records.rows)
            break;
        for (recipe *how = all; how < all + recipes->len; how++)
            for (size_t row = 0; row < reader->records.rows; row++)
                how->matches +=
                    rf_names_find(known, made_id(self, how, row, rows + row)) != RF_NONE;
    }
    const recipe *best = all;
    for (const recipe *how = all; how < all + recipes->len; how++)
        best = how->matches > best->matches ? how : best;
    if (best != all)
        g_string_append(reader->remarks, "ids: made as the project's were; --id A,B --replace "
                                         "--force makes them anew\n");
    self->recipe = *best;
    return true;
}

static gint by_place(gconstpointer first, gconstpointer second) {
    return (gint)(*(rf_file_column *const *)first)->id_place -
           (gint)(*(rf_file_column *const *)second)->id_place;
}

static bool find_parts(rf_ids *self, GError **error) {
    recipe *how = &self->recipe;
    for (rf_file_column *it = self->reader->columns;
         it < self->reader->columns + self->reader->width; it++) {
        it->names_files = rf_key_among(it->key, RF_FILE_KEYS);
        if (it->id_place && how->count == RF_MAX_ID_COLUMNS)
            return rf_fail(error, RF_ERROR_USAGE, "--id joins at most %d columns",
                           RF_MAX_ID_COLUMNS);
        if (it->id_place)
            how->parts[how->count++] = it;
    }
    qsort(how->parts, how->count, sizeof(rf_file_column *), by_place);
    return true;
}

/* Marks the columns of the chosen recipe, and tells of them. */
static void settle(rf_ids *self) {
    rf_file *reader = self->reader;
    g_string_append(reader->remarks, "id: ");
    for (size_t c = 0; c < reader->width; c++)
        reader->columns[c].id_place = 0;
    for (size_t p = 0; p < self->recipe.count; p++) {
        rf_file_column *part = &reader->columns[self->recipe.parts[p] - reader->columns];
        part->id_place = p + 1;
        rf_file_append_name(g_string_append(reader->remarks, p ? ":" : ""), reader, part);
        if (part->use != RF_USE_NOTE)
            part->use = RF_USE_ID;
    }
    if (!self->recipe.count)
        g_string_append_printf(reader->remarks, "none, so the rows are %s:1, %s:2 and so on",
                               self->stem, self->stem);
    g_string_append_c(reader->remarks, '\n');
}

rf_ids *rf_ids_new(rf_file *reader, const char *path, const rf_source_options *options,
                   GError **error) {
    g_autoptr(rf_ids) self = g_new(rf_ids, 1);
    *self = (rf_ids){.reader = reader,
                     .names = rf_names_new(),
                     .repeats = g_hash_table_new(NULL, NULL),
                     .made = g_string_new(NULL),
                     .held = g_string_new(NULL)};
    if (!find_parts(self, error))
        return NULL;
    bool matches = options->known_ids && !options->id && !reader->laid_out && !reader->is_export;
    g_autofree char *real = g_str_equal(path, "-") ? NULL : realpath(path, NULL);
    self->stem =
        real && g_file_test(real, G_FILE_TEST_IS_REGULAR) ? stem_of_file(real, options->home)
        : (self->recipe.count && !matches) || !options->needs_ids ? g_strdup("stdin")
                                                                  : stem_of_content(reader, error);
    if (!self->stem || (matches && !match_project(self, options->known_ids, error)))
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
    g_string_free(self->held, true);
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
        id = numbered(self, rf_names_text(self->names, earlier), '#', ++count);
    while (rf_names_intern(self->names, id) != number);
    g_hash_table_insert(self->repeats, GUINT_TO_POINTER(earlier), GSIZE_TO_POINTER(count));
    return rf_check_text(id, RF_MAX_ID_BYTES, error);
}

/* Looking the records' ids up together brings their places in the index into the cache at once. */
static void make_ids(rf_ids *self, size_t first, rf_text *ids) {
    size_t rows = self->reader->records.rows;
    g_string_truncate(self->held, 0);
    for (size_t row = 0; row < rows; row++) {
        ids[row] = made_id(self, &self->recipe, row, first + row);
        g_string_append_len(self->held, ids[row].bytes, (gssize)ids[row].length);
    }
    for (size_t row = 0, at = 0; row < rows; at += ids[row++].length)
        ids[row].bytes = self->held->str + at;
    uint32_t numbers[RF_RECORD_ROWS];
    if (self->recipe.count && first >= rf_names_count(self->names))
        rf_names_find_all(self->names, ids, rows, numbers);
}

bool rf_ids_read(rf_ids *self, size_t first, GError **error) {
    const rf_file *reader = self->reader;
    rf_text ids[RF_RECORD_ROWS];
    make_ids(self, first, ids);
    for (size_t row = 0; row < reader->records.rows; row++) {
        rf_text id = ids[row];
        if (first + row < rf_names_count(self->names)) {
            rf_text named = rf_names_text(self->names, first + row);
            if (named.length < id.length || memcmp(named.bytes, id.bytes, id.length) != 0)
                return rf_fail(error, RF_ERROR_CONFLICT, "%s changed while it was being read",
                               reader->input->name);
        } else if (!self->recipe.count) {
            rf_names_append(self->names, id);
        } else if (!add_distinct(self, id, first + row, error)) {
            return rf_cell_blame(reader, row, self->recipe.parts[0], error);
        }
    }
    return true;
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
