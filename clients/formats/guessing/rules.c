/* The rules that guess what a column is for. docs/columns.md shows them: change the two together.
 */
#include "clients/formats/guessing/steps.h"

#include "clients/formats/text/vocabulary.h"

enum { FEW_CLASSES = 12, FEW_VALUES = 20, FEW_REPEATS = 3, SOME_ROWS = 5, LEAST_SERIAL = 10000 };

/* What can be true of a column. The helpers of traits_of say what each means. */
// clang-format off
enum {
    TEXT = 1 << 0, WHOLE = 1 << 1, DECLARED = 1 << 2, VARIES = 1 << 3, DIFFERS = 1 << 4,
    UNIQUE = 1 << 5, NAMES = 1 << 6, VARIED = 1 << 7, PATHS = 1 << 8, DATES = 1 << 9,
    CLASSES = 1 << 10, LAST_CLASSES = 1 << 11, CODE_CLASSES = 1 << 12, SERIAL = 1 << 13,
    ROW_NUMBERS = 1 << 14, RUNS = 1 << 15, NEGATIVE = 1 << 16, CODES = 1 << 17, FIRST = 1 << 18,
    DESCRIBES = 1 << 19, NAMELESS = 1 << 20, SOME = 1 << 21,
    /* And of its table, as the rules so far have left it. */
    HAS_GOAL = 1 << 22, HAS_ID = 1 << 23, ID_SETTLED = 1 << 24, HAS_FUNCTIONS = 1 << 25,
    HAS_FILE_NAMES = 1 << 26, PATHS_DIFFER = 1 << 27, LONE_PART_REPEATS = 1 << 28,
};

#define ID_KEYS "id moduleid fileid"
#define PATH_KEYS "path filepath fullpath pathname " RF_FILE_KEYS
#define NAME_KEYS "*name module entity class"
#define ORIGIN_KEYS "version release revision project repository repo commit sha hash date timestamp"
#define DESCRIBING_KEYS "language lang author owner team ext extension package folder directory " \
    "component comment comments note notes description *message summary title"
#define TROUBLE_KEYS "*bug* *defect* *fault* *fail* *error* *broke* *crash* *vuln* *risk* " \
    "*smell* *bad* *flaky* verdict result stat* y"

typedef enum { GOAL, PART, DETAIL, LEFT_OUT, DISCRETE, NUMERIC, SIZE } verdict;

/* The places of the parts of an id. */
enum { SCOPE = 1, PATH, FILE_NAME, CLASS, NAME, FUNCTION, VARIABLE, ALONE };

typedef struct {
    const char *keys; /* or NULL for any name */
    unsigned needs, bars;
    verdict verdict;
    int which; /* the place of a part, or the rf_detail */
    const char *reason; /* for leaving it out, if it is not simply no measure */
} rule;

#define RULE(names, ...) {.keys = names, __VA_ARGS__}

/* In order. A goal, part, detail or size is the best free column that fits; the rest take all. */
static const rule RULES[] = {
    RULE(RF_DEFECT_KEYS, CLASSES, HAS_GOAL, GOAL),
    RULE("label goal target", CLASSES, HAS_GOAL, GOAL),
    RULE("class", CLASSES, HAS_GOAL | CODE_CLASSES, GOAL),
    RULE("outcome", CLASSES, HAS_GOAL, GOAL),
    RULE(NULL, CLASSES | LAST_CLASSES, HAS_GOAL | DESCRIBES, GOAL),
    RULE(ID_KEYS, NAMES, ID_SETTLED, PART, ALONE),
    RULE("location provider", PATHS | HAS_FILE_NAMES, 0, PART, PATH),
    RULE(PATH_KEYS, TEXT, 0, PART, PATH),
    RULE(RF_FILE_KEYS, TEXT, 0, PART, FILE_NAME),
    RULE("class", CODE_CLASSES, 0, PART, CLASS),
    RULE("classname", TEXT, 0, PART, CLASS),
    RULE("module modulename entity packagename", NAMES, PATHS_DIFFER, PART, CLASS),
    RULE("module modulename entity", TEXT | HAS_FUNCTIONS, PATHS_DIFFER, PART, CLASS),
    RULE("name", TEXT | VARIES | HAS_FUNCTIONS, 0, PART, NAME),
    RULE("longname qualifiedname fullname name", NAMES | VARIES, HAS_FUNCTIONS, PART, NAME),
    RULE("longname qualifiedname fullname name", NAMES, HAS_FUNCTIONS | HAS_ID, PART, NAME),
    RULE(RF_FUNCTION_KEYS, TEXT, 0, PART, FUNCTION),
    RULE("variable", TEXT | HAS_FUNCTIONS, 0, PART, VARIABLE),
    RULE("directory folder dir package namespace plugin project repo*",
         TEXT | VARIES | LONE_PART_REPEATS, ID_SETTLED, PART, SCOPE),
    RULE(ID_KEYS, WHOLE | DIFFERS, HAS_ID, PART, ALONE),
    RULE("*id", WHOLE | UNIQUE | SOME, HAS_ID, PART, ALONE),
    RULE("*id *key commit commithash sha hash", TEXT | UNIQUE, HAS_ID | DATES, PART, ALONE),
    RULE("digest", TEXT, 0, DETAIL, RF_DIGESTS),
    RULE("digest contenthash filehash checksum md5 sha256 blob", NAMES, 0, DETAIL, RF_DIGESTS),
    RULE("digest checksum", WHOLE | DIFFERS, 0, DETAIL, RF_DIGESTS),
    RULE("note notes", TEXT | HAS_GOAL, DECLARED, DETAIL, RF_LABEL_NOTES),
    RULE("line startline firstline linenumber lineno", WHOLE, NEGATIVE, DETAIL, RF_LINES),
    RULE("start", WHOLE | HAS_FUNCTIONS, NEGATIVE, DETAIL, RF_LINES),
    RULE("endline lastline", WHOLE, NEGATIVE, DETAIL, RF_END_LINES),
    RULE("end", WHOLE | HAS_FUNCTIONS, NEGATIVE, DETAIL, RF_END_LINES),
    RULE("heubug heubugcount", HAS_GOAL, 0, LEFT_OUT, .reason = "another labelling of the defects"),
    RULE(ORIGIN_KEYS, RUNS, 0, LEFT_OUT),
    RULE(NULL, DATES, 0, LEFT_OUT, .reason = "dates"),
    RULE("*date *timestamp", SERIAL, 0, LEFT_OUT, .reason = "dates"),
    RULE(NULL, VARIED, HAS_ID | DESCRIBES, PART, ALONE),
    RULE(NULL, TEXT | UNIQUE | FIRST, HAS_ID | DESCRIBES | DECLARED, PART, ALONE),
    RULE("index row rownumber level0 1", ROW_NUMBERS, 0, LEFT_OUT, .reason = "row numbers"),
    RULE("*id", ROW_NUMBERS | SOME, 0, LEFT_OUT),
    RULE(ID_KEYS " unnamed0*", 0, 0, LEFT_OUT),
    RULE(NULL, VARIED, 0, LEFT_OUT, .reason = "text that differs from row to row"),
    RULE(PATH_KEYS " " RF_FUNCTION_KEYS, TEXT, 0, LEFT_OUT),
    RULE(NAME_KEYS, TEXT, VARIES, LEFT_OUT),
    RULE(NULL, NAMELESS, 0, LEFT_OUT, .reason = "no name"),
    RULE(NULL, TEXT, 0, DISCRETE),
    RULE(NULL, 0, 0, NUMERIC),
    RULE("loc loctotal sloc nloc ncloc linesofcode numberoflinesofcode countlinecode codelines "
         "totalloc tloc kloc ckoonumberoflinesofcode", 0, NEGATIVE, SIZE),
    RULE("code", WHOLE, NEGATIVE | CODES, SIZE),
    RULE("lines linecount numberoflines numlines countline locexecutable", 0, NEGATIVE, SIZE),
    RULE("size", WHOLE, NEGATIVE | CODES, SIZE),
};
// clang-format on

static unsigned traits_of_numbers(const rf_profile *seen) {
    bool whole = seen->fractions * 4 < seen->filled;
    bool few = seen->distinct <= FEW_VALUES;
    bool serial = seen->least >= LEAST_SERIAL;
    bool counts_up = seen->distinct == seen->filled || seen->rises * 10 >= seen->filled * 9;
    /* Codes are a few values that recur, or that all have the same number of digits. */
    bool alike = seen->least >= 100 && floor(log10(seen->least)) == floor(log10(seen->most));
    bool codes = few && seen->filled >= SOME_ROWS && (alike || seen->distinct * 2 <= seen->filled);
    bool runs = few || serial || seen->changes * 4 <= seen->filled || seen->rises == seen->changes;
    return WHOLE * whole | CLASSES * (whole || !seen->filled) | SERIAL * serial | RUNS * runs |
           ROW_NUMBERS * (whole && counts_up) | CODES * codes |
           NEGATIVE * (seen->negatives * 10 > seen->filled);
}

/* True and false are how programs write a property, so they are classes only under a name that
 * speaks of trouble. So is any yes or no under a name such as hasTests. */
static bool ends_in_classes(const rf_file_column *it) {
    const rf_profile *seen = &it->seen;
    if (rf_key_among(it->key,
                     ID_KEYS " " PATH_KEYS " " RF_FUNCTION_KEYS " " ORIGIN_KEYS " " NAME_KEYS))
        return false;
    if (seen->sided < seen->distinct || it->declared)
        return it->declared || (seen->distinct > 1 && seen->distinct <= FEW_CLASSES &&
                                seen->distinct < seen->filled);
    return !(seen->booleans || rf_key_among(it->key, "is* has* can* uses*")) ||
           rf_key_among(it->key, TROUBLE_KEYS);
}

static unsigned traits_of_text(const rf_file_column *it, bool beside_functions) {
    const rf_profile *seen = &it->seen;
    bool dates = it->reason || seen->dates * 2 > seen->distinct;
    bool paths = !dates && seen->paths * 2 > seen->distinct;
    bool differs = seen->distinct * 2 > seen->filled;
    bool many = seen->distinct > FEW_VALUES;
    bool varied = !it->declared && differs && (many || paths);
    bool own = differs && seen->distinct > 2 && (!seen->is_last || seen->distinct == seen->filled);
    bool in_code = !it->declared && seen->sided < seen->distinct &&
                   (paths || many || own || (beside_functions && !seen->is_last));
    return TEXT | RUNS | DATES * dates | PATHS * paths | VARIED * varied | CODE_CLASSES * in_code |
           NAMES * (!dates && (differs || many || seen->filled - seen->distinct <= FEW_REPEATS)) |
           CLASSES * (!varied && !dates) | LAST_CLASSES * (seen->is_last && ends_in_classes(it));
}

static unsigned traits_of(const rf_file *reader, const rf_file_column *it, unsigned of_table) {
    const rf_profile *seen = &it->seen;
    unsigned traits = it->holds == RF_HOLDS_TEXT ? traits_of_text(it, of_table & HAS_FUNCTIONS)
                                                 : traits_of_numbers(seen);
    /* A parser's `code` is what it says. */
    return (reader->laid_out ? traits & ~CODES : traits) | DECLARED * (it->declared != NULL) |
           VARIES * (seen->distinct > 1) | DIFFERS * (seen->distinct * 2 > seen->filled) |
           UNIQUE * (seen->filled && seen->distinct * 10 >= seen->filled * 9) |
           SOME * (seen->filled > 2) | FIRST * (it == reader->columns) | NAMELESS * !*it->name |
           DESCRIBES * (rf_key_among(it->key, DESCRIBING_KEYS) > 0);
}

typedef struct {
    rf_file *reader;
    unsigned traits, *column_traits;
    unsigned places; /* a bit for each part of the id that has been found */
    bool size_settled;
} table;

static bool is_open(const table *self, const rule *next) {
    if (self->reader->laid_out && next->verdict < DISCRETE)
        return next->needs == NAMELESS;
    return next->verdict == SIZE ? !self->size_settled
           : next->verdict == PART
               ? !(self->places >> next->which & 1)
               : next->verdict != DETAIL || !rf_file_find_detail(self->reader, next->which);
}

static void pronounce(table *self, const rule *next, rf_file_column *it) {
    static const rf_use USES[] = {RF_USE_GOAL,     RF_USE_ID,      RF_USE_DETAIL, RF_USE_NOTHING,
                                  RF_USE_DISCRETE, RF_USE_NUMERIC, RF_USE_NUMERIC};
    bool is_path = next->verdict == PART && next->which == PATH;
    bool repeats = it->seen.distinct < it->seen.filled;
    it->use = is_path ? RF_USE_DETAIL : USES[next->verdict];
    it->detail = is_path ? RF_PATHS : next->which;
    it->reason = next->reason ? next->reason : "not a measure";
    self->size_settled |= it->is_size |= next->verdict == SIZE;
    self->traits |= HAS_GOAL * (next->verdict == GOAL);
    if (next->verdict != PART)
        return;
    it->id_place = self->traits & ID_SETTLED ? it->id_place : (uint32_t)next->which;
    self->traits = (self->traits & ~LONE_PART_REPEATS) |
                   LONE_PART_REPEATS * (repeats && !self->places) | HAS_ID |
                   ID_SETTLED * (next->which == ALONE) | PATHS_DIFFER * (is_path && !repeats);
    self->places |= 1U << next->which;
}

/* The likeliest name wins, then the most varied values, and then the later of two namesakes. A
 * column that was given as the id may be the path too. */
static void apply(table *self, const rule *next) {
    rf_file_column *best = NULL;
    size_t best_rank = 0;
    for (size_t c = 0; c < self->reader->width; c++) {
        rf_file_column *it = &self->reader->columns[c];
        bool is_free = it->use == (next->verdict == SIZE ? RF_USE_NUMERIC : RF_USE_UNDECIDED) ||
                       (it->use == RF_USE_ID && next->verdict == PART && next->which == PATH);
        bool fits =
            ((self->traits | self->column_traits[c]) & (next->needs | next->bars)) == next->needs;
        size_t rank = !is_free || !fits ? 0 : next->keys ? rf_key_among(it->key, next->keys) : 1;
        if (rank && next->verdict >= LEFT_OUT && next->verdict != SIZE) {
            pronounce(self, next, it);
        } else if (rank > best_rank || (rank && rank == best_rank &&
                                        it->seen.distinct + !!next->keys > best->seen.distinct)) {
            best = it;
            best_rank = rank;
        }
    }
    if (best)
        pronounce(self, next, best);
}

void rf_apply_rules(rf_file *reader, const rf_source_options *options) {
    g_autofree unsigned *column_traits = g_new(unsigned, reader->width);
    table self = {reader, HAS_GOAL * (options->goal || options->aside), column_traits, 0,
                  options->size || (options->known && options->known->size_column != RF_NONE)};
    for (const rf_file_column *it = reader->columns; it < reader->columns + reader->width; it++)
        self.traits |=
            (HAS_ID | ID_SETTLED) * (it->id_place > 0) | HAS_GOAL * (it->use == RF_USE_GOAL) |
            HAS_FILE_NAMES * g_str_equal(it->key, "filename") |
            HAS_FUNCTIONS * (it->holds == RF_HOLDS_TEXT && rf_key_among(it->key, RF_FUNCTION_KEYS));
    for (size_t c = 0; c < reader->width; c++)
        column_traits[c] = traits_of(reader, &reader->columns[c], self.traits);
    for (size_t r = 0; r < G_N_ELEMENTS(RULES); r++)
        if (is_open(&self, &RULES[r]))
            apply(&self, &RULES[r]);
}
