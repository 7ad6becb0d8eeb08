#include "clients/formats/guessing/layout.h"

#include "clients/formats/guessing/leaks.h"
#include "clients/formats/guessing/rules.h"
#include "clients/formats/text/spelling.h"

/* By its exact name, or in any letter case. Of namesakes, the one whose values vary the most. */
static rf_file_column *column_called(const rf_file *reader, const char *name) {
    rf_file_column *best = NULL;
    size_t best_match = 0;
    for (size_t c = 0; c < reader->width; c++) {
        rf_file_column *column = &reader->columns[c];
        size_t match =
            g_str_equal(name, column->name) + rf_same_word(rf_text_of(name), column->name);
        if (match > best_match ||
            (match && match == best_match && column->seen.distinct > best->seen.distinct)) {
            best = column;
            best_match = match;
        }
    }
    return best;
}

/* An option may also give a column's position. */
static rf_file_column *column_given(const rf_file *reader, const char *name) {
    rf_file_column *column = column_called(reader, name);
    guint64 number;
    if (!column && g_ascii_string_to_unsigned(name, 10, 1, reader->width, &number, NULL))
        column = &reader->columns[number - 1];
    return column;
}

typedef struct {
    const char *name;
    char *const *items; /* ends with NULL, or is NULL */
    rf_use use;
    rf_note note;
    bool is_list, takes_none;
} option;

static bool assign(rf_file *reader, const option *given, const char *name, uint32_t number,
                   GError **error) {
    rf_file_column *column = column_given(reader, name);
    if (!column && given->takes_none && g_str_equal(name, "none"))
        return true;
    if (!column) {
        g_autoptr(rf_names) names = rf_names_new();
        for (size_t c = 0; c < reader->width; c++)
            rf_names_append(names, rf_text_of(reader->columns[c].name));
        g_autofree char *joined = rf_names_join(names);
        return rf_fail(error, RF_ERROR_UNKNOWN, "%s: %s has no column \"%s\"; it has %s",
                       given->name, reader->input->name, name, joined);
    }
    /* To call the goal discrete is to say that its numbers are names. */
    if (given->use == RF_USE_GOAL && column->option && column->use != RF_USE_NOTHING)
        column->holds = column->use == RF_USE_DISCRETE ? RF_HOLDS_TEXT : RF_HOLDS_NUMBERS;
    else if (column->option && column->use != given->use)
        return rf_fail(error, RF_ERROR_USAGE, "\"%s\" is named by both %s and %s", column->name,
                       column->option, given->name);
    column->are_names |= given->use == RF_USE_DISCRETE;
    column->is_size |= given->takes_none && given->use == RF_USE_NUMERIC;
    column->id_place = given->use == RF_USE_ID ? number + 1 : 0;
    column->use = given->use;
    column->note = given->note;
    column->number = number;
    column->option = given->name;
    column->reason = NULL;
    return true;
}

/* The option takes the place of the goal, the id or the note that the format gave. */
static void displace(rf_file *reader, const option *given) {
    for (rf_file_column *it = reader->columns; it < reader->columns + reader->width; it++) {
        if (given->use == RF_USE_ID)
            it->id_place = 0;
        if (it->use == given->use && (it->use == RF_USE_GOAL || it->use == RF_USE_ID ||
                                      (it->use == RF_USE_NOTE && it->note == given->note)))
            it->use = RF_USE_NOTHING;
    }
}

static bool follow_option(rf_file *reader, const option *given, GError **error) {
    uint32_t count = 0;
    if (given->items && *given->items)
        displace(reader, given);
    for (char *const *item = given->items; item && *item; item++) {
        /* An item that is no column's name may be several names, parted by commas. */
        bool single = !given->is_list || column_given(reader, *item);
        g_auto(GStrv) names = g_strsplit(**item ? *item : " ", ",", single ? 1 : -1);
        for (char **name = names; *name; name++)
            if (!assign(reader, given, g_strstrip(*name), count++, error))
                return false;
    }
    return true;
}

static bool follow_options(rf_file *reader, const rf_source_options *options, GError **error) {
    const option table[] = {
        {"--numeric", options->numeric, RF_USE_NUMERIC, .is_list = true},
        {"--discrete", options->discrete, RF_USE_DISCRETE, .is_list = true},
        {"--ignore", options->ignore, RF_USE_NOTHING, .is_list = true},
        {"--costs", options->aside, RF_USE_ASIDE, .is_list = true},
        {"--goal", (char *[]){options->goal, NULL}, RF_USE_GOAL, .takes_none = true},
        {"--id", (char *[]){options->id, NULL}, RF_USE_ID, .is_list = true},
        {"--size", (char *[]){options->size, NULL}, RF_USE_NUMERIC, .takes_none = true},
        {"--weight", (char *[]){options->weight, NULL}, RF_USE_NOTE, .note = RF_WEIGHTS},
        {"--digest", (char *[]){options->digest, NULL}, RF_USE_NOTE, .note = RF_DIGESTS},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(table); i++)
        if (!follow_option(reader, &table[i], error))
            return false;
    return true;
}

/* Exact names go first, so that "N" and "n" each find their own. */
static void follow_measures(rf_file *reader, const rf_schema *known) {
    g_autoptr(GHashTable) unmatched = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autofree bool *taken = g_new0(bool, known->column_count);
    for (rf_file_column *it = reader->columns; it < reader->columns + reader->width; it++) {
        uint32_t number = rf_names_find(known->column_names, rf_text_of(it->name));
        if (number != RF_NONE && !taken[number]) {
            it->known = &known->columns[number];
            taken[number] = true;
        }
    }
    for (size_t k = 0; k < known->column_count; k++)
        if (!taken[k])
            g_hash_table_insert(unmatched, g_utf8_casefold(known->columns[k].name, -1),
                                &known->columns[k]);
    for (rf_file_column *it = reader->columns; it < reader->columns + reader->width; it++) {
        g_autofree char *folded = g_utf8_casefold(it->name, -1);
        if (!it->known && (it->known = g_hash_table_lookup(unmatched, folded)))
            g_hash_table_remove(unmatched, folded);
        if (it->known && it->use == RF_USE_UNDECIDED)
            it->use = it->known->type == RF_NUMERIC ? RF_USE_NUMERIC : RF_USE_DISCRETE;
    }
}

/* The project's ids are made as before if the file has all the columns that they were made of, and
 * those tell its rows apart at all. */
static void follow_ids(rf_file *reader, char **names) {
    bool vary = false;
    for (char **name = names; *name; name++) {
        const rf_file_column *column = column_called(reader, *name);
        if (!column || column->use != RF_USE_UNDECIDED)
            return;
        vary |= column->seen.distinct > 1 || column->seen.filled == 1;
    }
    for (uint32_t part = 0; vary && names[part]; part++) {
        column_called(reader, names[part])->id_place = part + 1;
        column_called(reader, names[part])->use = RF_USE_ID;
    }
}

static void follow_project(rf_file *reader, const rf_source_options *options) {
    const rf_schema *known = options->known;
    if (known->id_columns && !options->id && !options->reference && !reader->is_export)
        follow_ids(reader, known->id_columns);
    follow_measures(reader, known);
    rf_file_column *goal = known->goal && *known->goal ? column_called(reader, known->goal) : NULL;
    if (goal && goal->use == RF_USE_UNDECIDED && !options->goal && !options->aside &&
        !rf_file_find(reader, RF_USE_GOAL))
        goal->use = RF_USE_GOAL;
}

bool rf_decide_layout(rf_file *reader, const rf_source_options *options, GError **error) {
    if (!follow_options(reader, options, error))
        return false;
    if (options->known)
        follow_project(reader, options);
    rf_apply_rules(reader, options);
    return reader->laid_out || rf_leave_out_leaks(reader, error);
}
