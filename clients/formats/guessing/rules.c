/* docs/files.md shows the table at the end of this file: change the two together. */
#include "clients/formats/guessing/rules.h"

#include "clients/formats/guessing/profile.h"
#include "clients/formats/text/vocabulary.h"

enum { FEW_CLASSES = 12, FEW_VALUES = 20, FEW_REPEATS = 3, SOME_ROWS = 5, SERIAL_NUMBER = 10000 };

#define ID_KEYS "id moduleid fileid"
#define PATH_KEYS "path filepath fullpath pathname " RF_FILE_KEYS
#define ORIGIN_KEYS "version release revision project repository repo commit sha hash"
#define TRAIT_KEYS                                                                              \
    "language lang author owner team ext extension package folder directory component comment " \
    "comments note notes description *message summary title"

/* The places of the parts of an id. */
enum { SCOPE = 1, PATH, FILE_NAME, CLASS, NAME, FUNCTION, WHOLE };

typedef struct {
    rf_file *reader;
    bool id_settled, goal_settled, size_settled;
    const rf_file_column *parts[WHOLE + 1]; /* the columns that name something, by their place */
    bool has_functions, has_file_names;
} table;

typedef const rf_file_column *column;
typedef bool fit(const table *self, column it);

/* What the values look like. */

static bool is_text(column it) {
    return it->holds == RF_HOLDS_TEXT;
}

static bool is_whole(column it) {
    return it->holds == RF_HOLDS_NUMBERS && it->seen.fractions * 4 < it->seen.filled;
}

static bool mostly_differs(column it) {
    return it->seen.distinct * 2 > it->seen.filled;
}

static bool hardly_repeats(column it) {
    return it->seen.filled && it->seen.distinct * 10 >= it->seen.filled * 9;
}

static bool repeats(column it) {
    return it && it->seen.distinct < it->seen.filled;
}

static bool holds_paths(column it) {
    return (it->seen.paths - MIN(it->seen.paths, it->seen.dates)) * 2 > it->seen.distinct;
}

static bool is_sided(column it) {
    return it->seen.distinct && it->seen.sided == it->seen.distinct;
}

static bool has_id(const table *self) {
    return self->id_settled || self->parts[PATH] || rf_file_find(self->reader, RF_USE_ID);
}

/* Whether the values, and the rest of the table, fit a rule. */

static bool anything(G_GNUC_UNUSED const table *self, G_GNUC_UNUSED column it) {
    return true;
}

static bool text(G_GNUC_UNUSED const table *self, column it) {
    return is_text(it);
}

static bool dates(G_GNUC_UNUSED const table *self, column it) {
    return is_text(it) && (it->reason || it->seen.dates * 2 > it->seen.distinct);
}

static bool varied_text(G_GNUC_UNUSED const table *self, column it) {
    return is_text(it) && !it->declared && mostly_differs(it) &&
           (it->seen.distinct > FEW_VALUES || holds_paths(it));
}

static bool names(const table *self, column it) {
    return is_text(it) && !dates(self, it) &&
           (mostly_differs(it) || it->seen.distinct > FEW_VALUES ||
            it->seen.filled - it->seen.distinct <= FEW_REPEATS);
}

static bool code_classes(const table *self, column it) {
    bool each_its_own = mostly_differs(it) && it->seen.distinct > 2;
    bool is_last = it == rf_last_column(self->reader);
    return is_text(it) && !it->declared && !is_sided(it) &&
           (holds_paths(it) || it->seen.distinct > FEW_VALUES ||
            (is_last ? each_its_own && !repeats(it) : each_its_own || self->has_functions));
}

static bool counts_or_classes(const table *self, column it) {
    return is_text(it) ? !varied_text(self, it) && !dates(self, it)
                       : !it->seen.filled || is_whole(it);
}

static bool goal_classes(const table *self, column it) {
    return counts_or_classes(self, it) &&
           !(g_str_equal(it->key, "class") && code_classes(self, it));
}

/* True and false are how programs write a property, so they are classes only under a name that
 * speaks of trouble. So is any yes or no under a name such as hasTests. */
static bool last_classes(const table *self, column it) {
    if (it != rf_last_column(self->reader) || !is_text(it) || !counts_or_classes(self, it) ||
        rf_key_among(it->key, ID_KEYS " " PATH_KEYS " " RF_FUNCTION_KEYS " " ORIGIN_KEYS
                                      " " TRAIT_KEYS " *name module entity class"))
        return false;
    if (!is_sided(it))
        return it->declared ||
               (it->seen.distinct > 1 && it->seen.distinct <= FEW_CLASSES && repeats(it));
    return it->declared || !(it->seen.booleans || rf_key_among(it->key, "is* has* can* uses*")) ||
           rf_key_among(it->key, "*bug* *defect* *fault* *fail* *error* *broke* *crash* *vuln* "
                                 "*risk* *smell* *bad* *flaky* verdict result stat* y");
}

static bool text_id(const table *self, column it) {
    return !self->id_settled && names(self, it);
}

static bool paths_beside_names(const table *self, column it) {
    return self->has_file_names && is_text(it) && holds_paths(it);
}

static bool modules(const table *self, column it) {
    return (names(self, it) || (is_text(it) && self->has_functions)) &&
           (!self->parts[PATH] || repeats(self->parts[PATH]));
}

static bool own_names(const table *self, column it) {
    if (self->has_functions)
        return is_text(it) && it->seen.distinct > 1 && g_str_equal(it->key, "name");
    return names(self, it) && (it->seen.distinct > 1 || !has_id(self));
}

static bool numeric_id(const table *self, column it) {
    return !has_id(self) && is_whole(it) && mostly_differs(it);
}

static bool serial_id(const table *self, column it) {
    return numeric_id(self, it) && hardly_repeats(it) && it->seen.filled > 2;
}

static bool key_id(const table *self, column it) {
    return !has_id(self) && is_text(it) && hardly_repeats(it) && !dates(self, it);
}

static bool any_id(const table *self, column it) {
    return !has_id(self) && !rf_key_among(it->key, TRAIT_KEYS) &&
           (varied_text(self, it) ||
            (it == self->reader->columns && !it->declared && key_id(self, it)));
}

static bool scopes(const table *self, column it) {
    size_t count = 0;
    size_t repeating = 0;
    for (size_t place = PATH; place < WHOLE; place++) {
        count += self->parts[place] != NULL;
        repeating += repeats(self->parts[place]);
    }
    return !self->id_settled && count == 1 && repeating && is_text(it) && it->seen.distinct > 1;
}

static bool digests(G_GNUC_UNUSED const table *self, column it) {
    return (is_text(it) || is_whole(it)) && (mostly_differs(it) || g_str_equal(it->key, "digest"));
}

static bool label_notes(const table *self, column it) {
    return is_text(it) && !it->declared && rf_file_find(self->reader, RF_USE_GOAL);
}

static bool lines(G_GNUC_UNUSED const table *self, column it) {
    return is_whole(it) && !it->seen.negatives;
}

static bool function_lines(const table *self, column it) {
    return self->has_functions && lines(self, it);
}

static bool row_numbers(G_GNUC_UNUSED const table *self, column it) {
    return is_whole(it) && (!repeats(it) || it->seen.rises * 10 >= it->seen.filled * 9);
}

static bool keys(const table *self, column it) {
    return row_numbers(self, it) && it->seen.filled > SOME_ROWS;
}

static bool origins(G_GNUC_UNUSED const table *self, column it) {
    return is_text(it) || it->seen.distinct <= FEW_VALUES || it->seen.least >= SERIAL_NUMBER ||
           it->seen.changes * 4 <= it->seen.filled || it->seen.rises == it->seen.changes;
}

static bool times(G_GNUC_UNUSED const table *self, column it) {
    return it->seen.least >= SERIAL_NUMBER;
}

static bool constant_text(G_GNUC_UNUSED const table *self, column it) {
    return is_text(it) && it->seen.distinct <= 1;
}

static bool nameless(G_GNUC_UNUSED const table *self, column it) {
    return !*it->name;
}

static bool sizes(G_GNUC_UNUSED const table *self, column it) {
    return it->seen.negatives * 10 <= it->seen.filled;
}

/* Codes are a few values that recur, or all have the same number of digits. */
static bool whole_sizes(const table *self, column it) {
    bool alike =
        it->seen.least >= 100 && floor(log10(it->seen.least)) == floor(log10(it->seen.most));
    bool codes = it->seen.filled >= SOME_ROWS && it->seen.distinct <= FEW_VALUES &&
                 (alike || !mostly_differs(it));
    return self->reader->laid_out || (sizes(self, it) && is_whole(it) && !codes);
}

typedef enum { GOAL, PART, NOTE, LEFT_OUT, DISCRETE, NUMERIC, SIZE } verdict;

typedef struct {
    const char *keys; /* or NULL for any name */
    fit *fits;
    verdict verdict;
    int detail; /* the place of a part, or the note */
    const char *reason;
} rule;

static const char NO_MEASURE[] = "not a measure";

/* In order. A rule takes the best column that is still free, and the last kinds all that fit. */
static const rule RULES[] = {
    {RF_DEFECT_KEYS, counts_or_classes, GOAL, 0, NULL},
    {RF_GOAL_KEYS, goal_classes, GOAL, 0, NULL},
    {NULL, last_classes, GOAL, 0, NULL},
    {ID_KEYS, text_id, PART, WHOLE, NULL},
    {"location provider", paths_beside_names, PART, PATH, NULL},
    {PATH_KEYS, text, PART, PATH, NULL},
    {RF_FILE_KEYS, text, PART, FILE_NAME, NULL},
    {"class", code_classes, PART, CLASS, NULL},
    {"classname", text, PART, CLASS, NULL},
    {"module modulename entity", modules, PART, CLASS, NULL},
    {"longname qualifiedname fullname name", own_names, PART, NAME, NULL},
    {RF_FUNCTION_KEYS, text, PART, FUNCTION, NULL},
    {"directory folder dir package namespace plugin project repo*", scopes, PART, SCOPE, NULL},
    {ID_KEYS, numeric_id, PART, WHOLE, NULL},
    {"*id", serial_id, PART, WHOLE, NULL},
    {"*id *key commit commithash sha hash", key_id, PART, WHOLE, NULL},
    {"digest contenthash filehash checksum md5 sha256 blob", digests, NOTE, RF_DIGESTS, NULL},
    {"note notes", label_notes, NOTE, RF_LABEL_NOTES, NULL},
    {"line startline firstline linenumber lineno", lines, NOTE, RF_LINES, NULL},
    {"start", function_lines, NOTE, RF_LINES, NULL},
    {"endline lastline", lines, NOTE, RF_END_LINES, NULL},
    {"end", function_lines, NOTE, RF_END_LINES, NULL},
    {ORIGIN_KEYS " date timestamp", origins, LEFT_OUT, 0, NO_MEASURE},
    {NULL, dates, LEFT_OUT, 0, "dates"},
    {"*date *timestamp", times, LEFT_OUT, 0, "dates"},
    {NULL, any_id, PART, WHOLE, NULL},
    {"index row rownumber level0 1", row_numbers, LEFT_OUT, 0, "row numbers"},
    {"*id", keys, LEFT_OUT, 0, NO_MEASURE},
    {ID_KEYS " unnamed0*", anything, LEFT_OUT, 0, NO_MEASURE},
    {NULL, varied_text, LEFT_OUT, 0, "text that differs from row to row"},
    {PATH_KEYS " " RF_FUNCTION_KEYS, text, LEFT_OUT, 0, NO_MEASURE},
    {"*name module entity class", constant_text, LEFT_OUT, 0, NO_MEASURE},
    {NULL, nameless, LEFT_OUT, 0, "no name"},
    {NULL, text, DISCRETE, 0, NULL},
    {NULL, anything, NUMERIC, 0, NULL},
    {"loc loctotal sloc nloc ncloc linesofcode numberoflinesofcode countlinecode codelines "
     "totalloc tloc kloc",
     sizes, SIZE, 0, NULL},
    {"code", whole_sizes, SIZE, 0, NULL},
    {"lines linecount numberoflines numlines countline locexecutable", sizes, SIZE, 0, NULL},
    {"size", whole_sizes, SIZE, 0, NULL},
};

static bool is_open(const table *self, const rule *next) {
    if (next->verdict == SIZE)
        return !self->size_settled;
    if (self->reader->laid_out)
        return next->verdict >= DISCRETE || next->fits == nameless;
    return next->verdict == GOAL   ? !self->goal_settled
           : next->verdict == PART ? !self->parts[next->detail]
           : next->verdict == NOTE ? !rf_file_find_note(self->reader, next->detail)
                                   : true;
}

/* A column that was given as the id may be the path too. */
static bool is_free(const rule *next, column it) {
    if (next->verdict == SIZE)
        return it->use == RF_USE_NUMERIC;
    return it->use == RF_USE_UNDECIDED ||
           (it->use == RF_USE_ID && next->verdict == PART && next->detail == PATH);
}

static void pronounce(table *self, const rule *next, rf_file_column *it) {
    static const rf_use USES[] = {RF_USE_GOAL,     RF_USE_ID,      RF_USE_NOTE,   RF_USE_NOTHING,
                                  RF_USE_DISCRETE, RF_USE_NUMERIC, RF_USE_NUMERIC};
    bool is_path = next->verdict == PART && next->detail == PATH;
    it->use = is_path ? RF_USE_NOTE : USES[next->verdict];
    it->note = is_path ? RF_PATHS : next->detail;
    it->reason = next->verdict == PART ? NO_MEASURE : next->reason;
    it->is_size = next->verdict == SIZE;
    self->size_settled |= it->is_size;
    self->goal_settled |= next->verdict == GOAL;
    if (next->verdict != PART)
        return;
    self->parts[next->detail] = it;
    if (!self->id_settled)
        it->id_place = next->detail;
    self->id_settled |= next->detail == WHOLE;
}

/* The likeliest name wins, then the most varied values, and then the later of two namesakes. */
static void apply(table *self, const rule *next) {
    rf_file_column *best = NULL;
    size_t best_rank = 0;
    for (size_t c = 0; c < self->reader->width; c++) {
        rf_file_column *it = &self->reader->columns[c];
        size_t rank = !is_free(next, it) ? 0 : next->keys ? rf_key_among(it->key, next->keys) : 1;
        if (!rank || rank < best_rank || !next->fits(self, it))
            continue;
        if (next->verdict >= LEFT_OUT && next->verdict != SIZE) {
            pronounce(self, next, it);
        } else if (rank > best_rank || it->seen.distinct + !!next->keys > best->seen.distinct) {
            best = it;
            best_rank = rank;
        }
    }
    if (best)
        pronounce(self, next, best);
}

void rf_apply_rules(rf_file *reader, const rf_source_options *options) {
    table self = {.reader = reader,
                  .goal_settled = options->goal || options->aside,
                  .size_settled =
                      options->size || (options->known && options->known->size_column != RF_NONE)};
    for (column it = reader->columns; it < reader->columns + reader->width; it++) {
        self.id_settled |= it->id_place > 0;
        self.goal_settled |= it->use == RF_USE_GOAL;
        self.has_functions |= is_text(it) && rf_key_among(it->key, RF_FUNCTION_KEYS);
        self.has_file_names |= g_str_equal(it->key, "filename");
    }
    for (size_t r = 0; r < G_N_ELEMENTS(RULES); r++)
        if (is_open(&self, &RULES[r]))
            apply(&self, &RULES[r]);
}
