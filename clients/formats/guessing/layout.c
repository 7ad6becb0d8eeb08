/* What the options and the project say of the columns, which comes before any guess. */
#include "clients/formats/guessing/steps.h"

typedef struct {
    const char *name;
    char *const *items; /* ends with NULL, or is NULL */
    rf_use use;
    rf_detail detail;
    bool is_list, takes_none;
} option;

/* By its exact name, or in any letter case. Of namesakes, the one whose values vary the most. */
static rf_file_column *column_called(const rf_file *reader, const char *name) {
    g_autofree char *folded = g_utf8_casefold(name, -1);
    rf_file_column *best = NULL;
    for (rf_file_column *it = reader->columns; it < reader->columns + reader->width; it++) {
        if (!g_str_equal(folded, it->folded))
            continue;
        int lead = best ? g_str_equal(name, it->name) - g_str_equal(name, best->name) : 1;
        best = lead > 0 || (!lead && it->seen.distinct > best->seen.distinct) ? it : best;
    }
    return best;
}

static bool assign(rf_file *reader, const option *given, const char *name, uint32_t number,
                   GError **error) {
    rf_file_column *column = column_called(reader, name);
    guint64 position = 0;
    if (!column && !g_ascii_string_to_unsigned(name, 10, 1, reader->width, &position, NULL)) {
        g_autoptr(rf_names) names = rf_names_new();
        for (size_t c = 0; c < reader->width; c++)
            rf_names_append(names, rf_text_of(reader->columns[c].name));
        g_autofree char *joined = rf_names_join(names);
        return (given->takes_none && g_str_equal(name, "none")) ||
               rf_fail(error, RF_ERROR_UNKNOWN, "%s: %s has no column \"%s\"; it has %s",
                       given->name, reader->input->name, name, joined);
    }
    column = column ? column : &reader->columns[position - 1];
    if (given->use == RF_USE_ID && number == RF_MAX_ID_COLUMNS)
        return rf_fail(error, RF_ERROR_USAGE, "--id joins at most %d columns", RF_MAX_ID_COLUMNS);
    /* To call the goal discrete is to say that its numbers are names. */
    if (given->use == RF_USE_GOAL && column->option && column->use != RF_USE_NOTHING)
        column->holds = column->use == RF_USE_DISCRETE ? RF_HOLDS_TEXT : RF_HOLDS_NUMBERS;
    else if (column->option && column->use != given->use)
        return rf_fail(error, RF_ERROR_USAGE, "\"%s\" is named by both %s and %s", column->name,
                       column->option, given->name);
    column->are_names |= given->use == RF_USE_DISCRETE;
    column->reason = NULL;
    column->is_size |= given->takes_none && given->use == RF_USE_NUMERIC;
    column->id_place = given->use == RF_USE_ID ? number + 1 : 0;
    column->use = given->use;
    column->detail = given->detail;
    column->number = number;
    column->option = given->name;
    return true;
}

static bool follow_option(rf_file *reader, const option *given, GError **error) {
    /* It takes the place of the goal, the id or the detail that the format gave. */
    bool displaces =
        given->use == RF_USE_GOAL || given->use == RF_USE_ID || given->use == RF_USE_DETAIL;
    for (rf_file_column *it = reader->columns; it < reader->columns + reader->width; it++) {
        it->id_place = given->use == RF_USE_ID ? 0 : it->id_place;
        if (displaces && it->use == given->use &&
            (it->use != RF_USE_DETAIL || it->detail == given->detail))
            it->use = RF_USE_NOTHING;
    }
    uint32_t count = 0;
    for (char *const *item = given->items; *item; item++) {
        /* An item that is no column's name may be several names, parted by commas. */
        bool single = !given->is_list || column_called(reader, *item);
        g_auto(GStrv) names = g_strsplit(**item ? *item : " ", ",", single ? 1 : -1);
        for (char **name = names; *name; name++)
            if (!assign(reader, given, g_strstrip(*name), count++, error))
                return false;
    }
    return true;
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
    /* An exact name has the last word, so that "N" and "n" each find their own. */
    for (const rf_column *own = known->columns; own < known->columns + known->column_count; own++) {
        rf_file_column *it = column_called(reader, own->name);
        if (it && (!it->known || g_str_equal(own->name, it->name)))
            it->known = own;
    }
    for (rf_file_column *it = reader->columns; it < reader->columns + reader->width; it++)
        if (it->known && it->use == RF_USE_UNDECIDED)
            it->use = it->known->type == RF_NUMERIC ? RF_USE_NUMERIC : RF_USE_DISCRETE;
    rf_file_column *goal = known->goal && *known->goal ? column_called(reader, known->goal) : NULL;
    if (goal && goal->use == RF_USE_UNDECIDED && !options->goal && !options->aside &&
        !rf_file_find(reader, RF_USE_GOAL))
        goal->use = RF_USE_GOAL;
}

bool rf_decide_layout(rf_file *reader, const rf_source_options *options, GError **error) {
    const option table[] = {
        {"--numeric", options->numeric, RF_USE_NUMERIC, .is_list = true},
        {"--discrete", options->discrete, RF_USE_DISCRETE, .is_list = true},
        {"--ignore", options->ignore, RF_USE_NOTHING, .is_list = true},
        {"--costs", options->aside, RF_USE_ASIDE, .is_list = true},
        {"--goal", (char *[]){options->goal, NULL}, RF_USE_GOAL, .takes_none = true},
        {"--id", (char *[]){options->id, NULL}, RF_USE_ID, .is_list = true},
        {"--size", (char *[]){options->size, NULL}, RF_USE_NUMERIC, .takes_none = true},
        {"--weight", (char *[]){options->weight, NULL}, RF_USE_DETAIL, .detail = RF_WEIGHTS},
        {"--digest", (char *[]){options->digest, NULL}, RF_USE_DETAIL, .detail = RF_DIGESTS},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(table); i++)
        if (table[i].items && *table[i].items && !follow_option(reader, &table[i], error))
            return false;
    if (options->known)
        follow_project(reader, options);
    rf_apply_rules(reader, options);
    return reader->laid_out || rf_leave_out_leaks(reader, error);
}
