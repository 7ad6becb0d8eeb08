#include "clients/formats/guessing/layout.h"

#include "clients/formats/guessing/leaks.h"
#include "clients/formats/guessing/seen_values.h"
#include "clients/formats/text/spelling.h"

enum { MOST_GUESSED_CLASSES = 12, FEW_VALUES = 20, FEW_REPEATS = 3 };

rf_file_column *rf_column_named(const rf_file *reader, const char *name, const char *option,
                                GError **error) {
    rf_file_column *best = NULL;
    int best_match = 0;
    for (size_t c = 0; c < reader->width; c++) {
        rf_file_column *column = &reader->columns[c];
        int match = g_str_equal(name, column->name) + rf_same_word(rf_text_of(name), column->name);
        if (match > best_match ||
            (match && match == best_match && column->distinct > best->distinct)) {
            best = column;
            best_match = match;
        }
    }
    guint64 number;
    if (!best && g_ascii_string_to_unsigned(name, 10, 1, reader->width, &number, NULL))
        best = &reader->columns[number - 1];
    if (best)
        return best;
    g_autoptr(rf_names) names = rf_names_new();
    for (size_t c = 0; c < reader->width; c++)
        rf_names_append(names, rf_text_of(reader->columns[c].name));
    g_autofree char *joined = rf_names_join(names);
    g_set_error(error, RF_ERROR, RF_ERROR_UNKNOWN, "%s: %s has no column \"%s\"; it has %s", option,
                reader->input->name, name, joined);
    return NULL;
}

static bool assign(rf_file *reader, const char *name, rf_use use, const char *option,
                   rf_file_column **assigned, GError **error) {
    rf_file_column *column = name ? rf_column_named(reader, name, option, error) : NULL;
    *assigned = column;
    if (!column)
        return !name;
    if (column->option && column->use != use)
        return rf_fail(error, RF_ERROR_USAGE, "\"%s\" is named by both %s and %s", column->name,
                       column->option, option);
    for (rf_file_column *other;
         (use == RF_USE_GOAL || use == RF_USE_ID) && (other = rf_file_find(reader, use));)
        other->use = RF_USE_NOTHING;
    column->use = use;
    column->option = option;
    column->reason = NULL;
    return true;
}

/* An item that is no column's name may be several names, parted by commas. */
static bool assign_list(rf_file *reader, char **items, rf_use use, const char *option,
                        GError **error) {
    uint32_t count = 0;
    for (; items && *items; items++) {
        bool single = rf_column_named(reader, *items, option, NULL);
        g_auto(GStrv) names = g_strsplit(*items, ",", single ? 1 : -1);
        for (char **name = names; *name; name++) {
            rf_file_column *column;
            if (!assign(reader, g_strstrip(*name), use, option, &column, error) || !column)
                return false;
            column->number = count++;
        }
    }
    return true;
}

static bool follow_options(rf_file *reader, const rf_source_options *options, GError **error) {
    if (!assign_list(reader, options->numeric, RF_USE_NUMERIC, "--numeric", error) ||
        !assign_list(reader, options->discrete, RF_USE_DISCRETE, "--discrete", error))
        return false;
    /* To call the goal discrete is to say that its numbers are names. */
    rf_file_column *goal = options->goal ? rf_column_named(reader, options->goal, "", NULL) : NULL;
    if (goal && goal->option) {
        goal->holds = goal->use == RF_USE_DISCRETE ? RF_HOLDS_TEXT : RF_HOLDS_NUMBERS;
        goal->option = NULL;
    }
    rf_file_column *column;
    if (!assign_list(reader, options->ignore, RF_USE_NOTHING, "--ignore", error) ||
        !assign_list(reader, options->aside, RF_USE_ASIDE, "--costs", error) ||
        !assign(reader, options->goal, RF_USE_GOAL, "--goal", &column, error) ||
        !assign(reader, options->id, RF_USE_ID, "--id", &column, error) ||
        !assign(reader, options->size, RF_USE_NUMERIC, "--size", &column, error) ||
        !assign(reader, options->weight, RF_USE_NOTE, "--weight", &column, error))
        return false;
    for (size_t c = 0; column && c < reader->width; c++)
        if (reader->columns[c].use == RF_USE_NOTE && reader->columns[c].note == RF_WEIGHTS)
            reader->columns[c].use = RF_USE_NOTHING;
    if (column) {
        column->use = RF_USE_NOTE;
        column->note = RF_WEIGHTS;
    }
    return true;
}

static void follow_project(rf_file *reader, const rf_schema *known) {
    g_autoptr(GHashTable) by_folded = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autofree bool *taken = g_new0(bool, known->column_count);
    for (size_t k = 0; k < known->column_count; k++)
        g_hash_table_insert(by_folded, g_utf8_casefold(known->columns[k].name, -1),
                            &known->columns[k]);
    /* Exact names go first, so that "N" and "n" each find their own. */
    for (size_t turn = 0; turn < 2 * reader->width; turn++) {
        rf_file_column *column =
            &reader->columns[turn < reader->width ? turn : turn - reader->width];
        g_autofree char *folded = g_utf8_casefold(column->name, -1);
        uint32_t exact = rf_names_find(known->column_names, rf_text_of(column->name));
        const rf_column *match = exact != RF_NONE        ? &known->columns[exact]
                                 : turn >= reader->width ? g_hash_table_lookup(by_folded, folded)
                                                         : NULL;
        if (!match || column->known || taken[match - known->columns])
            continue;
        column->known = match;
        taken[match - known->columns] = true;
        if (column->use == RF_USE_UNDECIDED)
            column->use = match->type == RF_NUMERIC ? RF_USE_NUMERIC : RF_USE_DISCRETE;
    }
}

static bool mostly_differs(const rf_file_column *column) {
    return column->distinct * 2 > column->filled;
}

static bool is_many_valued(const rf_file_column *column) {
    return !column->declared && mostly_differs(column) &&
           (column->distinct > FEW_VALUES || column->paths * 2 > column->filled);
}

static int rank_as_goal(const rf_file_column *column, const rf_schema *known) {
    if (known && known->goal && *column->name &&
        rf_same_word(rf_text_of(column->name), known->goal))
        return 2000;
    if (is_many_valued(column))
        return 0;
    int defects = rf_suggests(column->key, RF_NAMES_DEFECTS);
    bool names_modules = rf_suggests(column->key, RF_NAMES_MODULE) && !column->declared &&
                         column->distinct == column->filled && column->distinct > 2;
    return defects ? 1000 + defects : names_modules ? 0 : rf_suggests(column->key, RF_NAMES_GOAL);
}

static bool holds_class_names(rf_file *reader, const rf_file_column *column, bool *holds,
                              GError **error) {
    *holds = false;
    if (column->use != RF_USE_UNDECIDED || column->holds != RF_HOLDS_TEXT || column->reason ||
        is_many_valued(column))
        return true;
    for (rf_meaning meaning = RF_NAMES_ID; meaning <= RF_NAMES_TRAIT; meaning++)
        if (rf_suggests(column->key, meaning))
            return true;
    g_auto(rf_seen_values) seen = {0};
    size_t rows = column->distinct > 1 || column->declared ? reader->sample_rows : SIZE_MAX;
    if (!rf_count_values(&seen, reader, column, rows, error))
        return false;
    size_t count = rf_names_count(seen.values);
    *holds = (count && !seen.sides[RF_SIDE_NEITHER]) ||
             (count > 1 && (column->declared ? count <= RF_MAX_CLASSES
                                             : count <= MOST_GUESSED_CLASSES && count < seen.rows));
    return true;
}

static bool guess_goal(rf_file *reader, const rf_source_options *options, GError **error) {
    rf_file_column *best = NULL;
    rf_file_column *last = NULL;
    int best_rank = 1;
    for (size_t c = 0; c < reader->width; c++) {
        rf_file_column *column = &reader->columns[c];
        int rank = column->use == RF_USE_UNDECIDED ? rank_as_goal(column, options->known) : 0;
        if (rank >= best_rank) {
            best = column;
            best_rank = rank;
        }
        if ((*column->name || column->filled) && !column->optional)
            last = column;
    }
    bool holds = false;
    if (last && !best && !holds_class_names(reader, last, &holds, error))
        return false;
    if (holds)
        best = last;
    if (best)
        best->use = RF_USE_GOAL;
    return true;
}

static int rank_as_id(const rf_file_column *column, bool first) {
    int rank = rf_suggests(column->key, RF_NAMES_ID);
    if (column->holds != RF_HOLDS_TEXT || column->reason)
        return rank && column->filled ? 1500 : 0;
    if (rank)
        return 4000 + rank;
    if ((rank = rf_suggests(column->key, RF_NAMES_PATH)))
        return 3000 + rank;
    rank = rf_suggests(column->key, RF_NAMES_MODULE) + rf_suggests(column->key, RF_NAMES_FUNCTION);
    if (rank && (mostly_differs(column) || column->distinct > FEW_VALUES ||
                 column->filled - column->distinct <= FEW_REPEATS))
        return (column->distinct > 1 ? 2000 : 1000) + (mostly_differs(column) ? 400 : 0) + rank;
    bool described = rf_suggests(column->key, RF_NAMES_TRAIT) ||
                     rf_suggests(column->key, RF_NAMES_ORIGIN) || column->declared;
    bool unique = column->distinct * 10 >= column->filled * 9 && column->filled;
    return !described && (is_many_valued(column) || (unique && first))
               ? 1 + (unique ? 2 : 0) + (column->paths * 2 > column->filled)
               : 0;
}

static rf_file_column *best_named(const rf_file *reader, rf_meaning meaning, rf_holds holds) {
    rf_file_column *best = NULL;
    for (size_t c = 0; c < reader->width; c++) {
        rf_file_column *column = &reader->columns[c];
        if (column->use == RF_USE_UNDECIDED && column->holds == holds &&
            rf_suggests(column->key, meaning) > (best ? rf_suggests(best->key, meaning) : 0))
            best = column;
    }
    return best;
}

static void guess_id(rf_file *reader) {
    rf_file_column *best = NULL;
    int best_rank = 0;
    for (size_t c = 0; c < reader->width; c++) {
        rf_file_column *column = &reader->columns[c];
        int rank = column->use == RF_USE_UNDECIDED ? rank_as_id(column, c == 0) : 0;
        if (rank > best_rank ||
            (rank > 1000 && rank == best_rank && column->distinct >= best->distinct)) {
            best = column;
            best_rank = rank;
        }
    }
    if (!best)
        return;
    best->use = RF_USE_ID;
    rf_file_column *function = best_named(reader, RF_NAMES_FUNCTION, RF_HOLDS_TEXT);
    if (function && rf_suggests(best->key, RF_NAMES_PATH))
        function->use = RF_USE_FUNCTION;
}

static void guess_note(const rf_file *reader, rf_note note, rf_meaning meaning, rf_holds holds) {
    rf_file_column *column = best_named(reader, meaning, holds);
    if (column && !rf_file_find_note(reader, note)) {
        column->use = RF_USE_NOTE;
        column->note = note;
    }
}

static const char *reason_to_leave_out(const rf_file_column *column) {
    if (!*column->name)
        return "no name";
    if (rf_suggests(column->key, RF_NAMES_ORIGIN) || rf_suggests(column->key, RF_NAMES_ID))
        return "not a measure";
    if (column->holds != RF_HOLDS_TEXT)
        return NULL;
    if (is_many_valued(column))
        return "text that differs from row to row";
    bool names = rf_suggests(column->key, RF_NAMES_PATH) ||
                 rf_suggests(column->key, RF_NAMES_FUNCTION) ||
                 (rf_suggests(column->key, RF_NAMES_MODULE) && column->distinct <= 1);
    return names ? "not a measure" : column->reason;
}

bool rf_decide_layout(rf_file *reader, const rf_source_options *options, GError **error) {
    if (!follow_options(reader, options, error))
        return false;
    if (options->known)
        follow_project(reader, options->known);
    bool guesses_goal = !reader->laid_out && !options->aside && !rf_file_find(reader, RF_USE_GOAL);
    if (guesses_goal && !guess_goal(reader, options, error))
        return false;
    if (!rf_file_find(reader, RF_USE_ID))
        guess_id(reader);
    if (!reader->laid_out) {
        guess_note(reader, RF_PATHS, RF_NAMES_PATH, RF_HOLDS_TEXT);
        guess_note(reader, RF_LINES, RF_NAMES_LINE, RF_HOLDS_NUMBERS);
    }
    for (size_t c = 0; c < reader->width; c++) {
        rf_file_column *column = &reader->columns[c];
        if (column->use != RF_USE_UNDECIDED)
            continue;
        column->reason = reader->laid_out && *column->name ? NULL : reason_to_leave_out(column);
        column->use = column->reason                   ? RF_USE_NOTHING
                      : column->holds == RF_HOLDS_TEXT ? RF_USE_DISCRETE
                                                       : RF_USE_NUMERIC;
    }
    return reader->laid_out || rf_leave_out_leaks(reader, error);
}
