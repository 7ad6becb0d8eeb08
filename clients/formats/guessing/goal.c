#include "clients/formats/guessing/goal.h"

#include "clients/formats/reading/cells.h"
#include "clients/formats/text/spelling.h"
#include "engine/learning/discretizers/discretizer.h"

enum { MOST_NUMBERED_CLASSES = 12 };

/* The values that the goal takes, and how often. */
typedef struct {
    rf_names *names; /* in order of arrival; counting stops after RF_MAX_CLASSES + 1 of them */
    size_t counts[RF_MAX_CLASSES + 1];
    size_t rows;                     /* that are not missing */
    bool sides[RF_SIDE_NEITHER + 1]; /* which sides there are values of */
    bool whole;                      /* it covers all of the input */
    bool has_minus_one, has_known_class;
} values;

static void values_clear(values *self) {
    rf_names_free(self->names);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(values, values_clear)

static void count_value(values *self, rf_lexicon *lexicon, rf_text value, const rf_schema *known,
                        size_t rows) {
    uint32_t number = rf_lexicon_find(lexicon, value);
    if (number == RF_NONE && rf_names_count(self->names) > RF_MAX_CLASSES)
        return;
    if (number == RF_NONE) {
        rf_lexicon_add(lexicon, value, number = rf_names_append(self->names, value));
        self->sides[rf_side_of(value)] = true;
        self->has_minus_one |= rf_side_of(value) == RF_SIDE_CLEAN && value.bytes[0] == '-';
        self->has_known_class |= known && rf_names_find(known->classes, value) != RF_NONE;
    }
    self->counts[number] += rows;
    self->rows += rows;
}

/* Whether rows after the first ones could change what the classes or the target are. */
static bool is_open(const rf_goal *self, const values *seen, const rf_schema *known) {
    if (self->column->declared)
        return !known && !seen->sides[RF_SIDE_DEFECTIVE];
    if (self->column->holds == RF_HOLDS_NUMBERS)
        return !rf_key_among(self->column->key, RF_DEFECT_KEYS) && !seen->sides[RF_SIDE_CLEAN];
    return !seen->rows || (!known && seen->sides[RF_SIDE_NEITHER]);
}

static bool count_values(const rf_goal *self, values *seen, const rf_schema *known,
                         GError **error) {
    rf_file *reader = self->reader;
    const rf_names *declared = self->column->declared;
    g_autoptr(rf_lexicon) lexicon = rf_lexicon_new(reader->exact);
    for (size_t v = 0; declared && v < rf_names_count(declared); v++)
        count_value(seen, lexicon, rf_names_text(declared, v), known, 0);
    if (!rf_file_rewind(reader, error))
        return false;
    for (size_t rows = 0;
         !seen->whole && (rows < reader->sample_rows || is_open(self, seen, known));
         rows += reader->records.rows) {
        if (!rf_file_read(reader, RF_RECORD_ROWS, error))
            return false;
        seen->whole = !reader->records.rows || rf_names_count(seen->names) > RF_MAX_CLASSES;
        for (size_t row = 0; row < reader->records.rows; row++) {
            rf_text value = rf_cell_value(reader, row, self->column);
            if (value.length)
                count_value(seen, lexicon, value, known, 1);
        }
    }
    return true;
}

static bool blame(const rf_goal *self, GError **error) {
    g_prefix_error(error, "%s, column \"%s\": ", self->reader->input->name, self->column->name);
    return false;
}

/* Either 0 or -1 can mean clean, but beside a 0, a -1 may mean unknown or a third class. */
static bool map_synonym(rf_goal *self, rf_text name, rf_class class, GError **error) {
    if (rf_side_of(name) == RF_SIDE_CLEAN && strchr("0-", name.bytes[0])) {
        if (self->clean_numeral && self->clean_numeral != name.bytes[0])
            return rf_fail(error, RF_ERROR_INVALID,
                           "it holds both 0 and -1, which is ambiguous. Empty the cells that mean "
                           "unknown; or say what -1 is, as in --goal-bins '-1=good,0=good,*=bad'; "
                           "or keep three classes by naming the column in both --goal and "
                           "--discrete");
        self->clean_numeral = name.bytes[0];
    }
    g_string_append_printf(self->mapped, "; %.*s is read as %s", RF_TEXT_ARGS(name),
                           rf_names_get(self->schema->classes, class));
    return true;
}

bool rf_goal_class_named(rf_goal *self, rf_text name, rf_class *class, GError **error) {
    uint32_t number = rf_lexicon_find(self->spellings, name);
    *class = number != RF_NONE ? number : self->of_side[rf_side_of(name)];
    if (number != RF_NONE)
        return true;
    if (!rf_check_text(name, RF_MAX_NAME_BYTES, error) ||
        (*class != RF_NO_CLASS && !map_synonym(self, name, *class, error)))
        return false;
    if (*class == RF_NO_CLASS) {
        if (self->schema->class_count == RF_MAX_CLASSES)
            return rf_fail(error, RF_ERROR_LIMIT, "more than the limit of %d classes",
                           RF_MAX_CLASSES);
        /* Another goal's "yes" must not pass for this project's. */
        g_autofree char *own =
            g_strdup_printf("%.100s=%.*s", self->column->key, RF_TEXT_ARGS(name));
        bool renamed = self->foreign && rf_side_of(name) != RF_SIDE_NEITHER;
        *class = rf_schema_add_class(self->schema, renamed ? rf_text_of(own) : name);
    }
    rf_lexicon_add(self->spellings, name, *class);
    return true;
}

static rf_class add_class(rf_goal *self, const char *name) {
    rf_class class = rf_schema_add_class(self->schema, rf_text_of(name));
    rf_lexicon_add(self->spellings, rf_text_of(name), class);
    return class;
}

static rf_class first_on_side(const rf_names *classes, rf_side side) {
    for (size_t k = 0; k < rf_names_count(classes); k++)
        if (rf_side_of(rf_names_text(classes, k)) == side)
            return k;
    return RF_NO_CLASS;
}

/* Takes a project's classes and target. Of two that have no sides, the target may be `defective`.
 */
static void adopt(rf_goal *self, const rf_schema *known, bool defective) {
    for (size_t k = 0; k < known->class_count; k++)
        add_class(self, rf_names_get(known->classes, k));
    self->schema->target = known->target;
    for (rf_side side = RF_SIDE_CLEAN; side < RF_SIDE_NEITHER; side++)
        self->of_side[side] = first_on_side(known->classes, side);
    bool unsided = self->of_side[0] == RF_NO_CLASS && self->of_side[1] == RF_NO_CLASS;
    if (unsided && known->class_count == 2 && defective) {
        self->of_side[RF_SIDE_DEFECTIVE] = known->target;
        self->of_side[RF_SIDE_CLEAN] = !known->target;
    }
}

/* Gives each side one class: good and bad, or as the `names` first have it. */
static void add_sides(rf_goal *self, const rf_names *names) {
    for (size_t v = 0; names && v < rf_names_count(names); v++)
        if (self->of_side[rf_side_of(rf_names_text(names, v))] == RF_NO_CLASS)
            self->of_side[rf_side_of(rf_names_text(names, v))] =
                add_class(self, rf_names_get(names, v));
    for (rf_side side = RF_SIDE_CLEAN; side < RF_SIDE_NEITHER; side++) {
        g_autofree char *name =
            names ? rf_opposite_of(rf_names_get(names, 0)) : g_strdup(side ? "bad" : "good");
        if (self->of_side[side] == RF_NO_CLASS)
            self->of_side[side] = add_class(self, name);
    }
}

static bool add_values(rf_goal *self, const values *seen, GError **error) {
    bool mapped = self->of_side[0] != RF_NO_CLASS && self->of_side[1] != RF_NO_CLASS;
    if (self->counts && !mapped && !self->foreign)
        return rf_fail(error, RF_ERROR_CONFLICT, "counts do not fit the project's classes");
    if (self->counts && !mapped)
        return rf_goal_class_named(self, rf_text_of("no"), &self->of_side[0], error) &&
               rf_goal_class_named(self, rf_text_of("yes"), &self->of_side[1], error);
    rf_class class;
    for (size_t v = 0; !self->counts && v < rf_names_count(seen->names); v++)
        if (!rf_goal_class_named(self, rf_names_text(seen->names, v), &class, error))
            return false;
    return true;
}

static rf_class rarest_class(rf_goal *self, const values *seen) {
    size_t counts[RF_MAX_CLASSES] = {0};
    for (size_t v = 0; v < rf_names_count(seen->names); v++)
        counts[rf_lexicon_find(self->spellings, rf_names_text(seen->names, v))] += seen->counts[v];
    rf_class rarest = 0;
    for (size_t k = 1; k < self->schema->class_count; k++)
        if (counts[k] && (counts[k] <= counts[rarest] || !counts[rarest]))
            rarest = k;
    return rarest;
}

/* Under the project's own name for its goal, one new class may come alone. */
static bool check_same_goal(rf_goal *self, const values *seen, const rf_schema *known,
                            bool same_name, GError **error) {
    size_t count = rf_names_count(seen->names);
    for (size_t v = 0; v < count; v++)
        if (rf_lexicon_find(self->spellings, rf_names_text(seen->names, v)) < known->class_count)
            return true;
    g_autofree char *theirs = rf_names_join(seen->names);
    g_autofree char *ours = rf_names_join(known->classes);
    return !seen->rows || (same_name && count == 1 && seen->sides[RF_SIDE_NEITHER]) ||
           rf_fail(error, RF_ERROR_CONFLICT,
                   "its classes (%s) are not the project's (%s); --unlabelled leaves them out",
                   theirs, ours);
}

static bool find_classes(rf_goal *self, const rf_source_options *options, const rf_schema *known,
                         const char **why, GError **error) {
    const rf_file_column *column = self->column;
    rf_schema *schema = self->schema;
    g_auto(values) seen = {.names = rf_names_new()};
    if (!count_values(self, &seen, known, error))
        return false;
    size_t count = rf_names_count(seen.names);
    double number;
    bool numerals = !count || rf_parse_number(rf_names_text(seen.names, 0), '.', &number);
    bool same_name = known && rf_same_word(rf_text_of(column->name), known->goal);
    bool of_defects = same_name || rf_key_among(column->key, RF_DEFECT_KEYS);
    bool sided = !seen.sides[RF_SIDE_NEITHER] && !(column->are_names && numerals && count > 2);
    /* Numbers are counts, unless they are the project's classes or a few codes such as 1, 2, 3. */
    self->counts = column->holds == RF_HOLDS_NUMBERS && !seen.has_known_class &&
                   (sided ? !seen.has_minus_one
                          : of_defects || seen.sides[0] || count > MOST_NUMBERED_CLASSES);
    sided |= self->counts;
    bool usual = of_defects || rf_key_among(column->key, RF_GOAL_KEYS) ||
                 (column->holds == RF_HOLDS_TEXT && !options->goal);
    self->foreign = options->reference && (sided ? !usual : !seen.has_known_class);
    if (known && !self->foreign) {
        adopt(self, known, !options->reference);
        *why = "as in the project";
        self->foreign =
            options->reference && !seen.has_known_class && self->of_side[0] == RF_NO_CLASS;
    } else if (sided && !self->foreign) {
        add_sides(self, self->counts || numerals ? NULL : seen.names);
    }
    if (!add_values(self, &seen, error))
        return blame(self, error);
    if (schema->target == RF_NO_CLASS)
        schema->target = self->of_side[RF_SIDE_DEFECTIVE];
    /* Among codes such as 1, 2 and 3, the 1 does not mean yes. */
    if (schema->target == RF_NO_CLASS && (sided || !numerals))
        schema->target = first_on_side(schema->classes, RF_SIDE_DEFECTIVE);
    if (schema->target == RF_NO_CLASS && schema->class_count) {
        schema->target = rarest_class(self, &seen);
        *why = "the rarest; choose another with --target";
    }
    return !known || options->reference || self->counts ||
           check_same_goal(self, &seen, known, same_name, error) || blame(self, error);
}

static bool fit_bins(rf_goal *self, const rf_source_options *options, const rf_schema *known,
                     GError **error) {
    rf_discretizer discretizer;
    g_autoptr(GArray) numbers = g_array_new(false, false, sizeof(double));
    if (!rf_discretizer_parse(options->goal_bins, &discretizer, error) ||
        !rf_file_rewind(self->reader, error))
        return false;
    if (discretizer.kind->supervised)
        return rf_fail(error, RF_ERROR_USAGE, "%s needs classes, so it cannot make the goal's",
                       discretizer.kind->name);
    for (bool more = !discretizer.kind->fixed; more; more = self->reader->records.rows) {
        double some[RF_NUMBERS_ROOM];
        if (!rf_file_read(self->reader, RF_RECORD_ROWS, error) ||
            !rf_column_numbers(self->reader, self->column, some, error))
            return false;
        g_array_append_vals(numbers, some, self->reader->records.rows);
    }
    rf_observations observed = {.values = (double *)numbers->data, .count = numbers->len};
    self->bins = rf_discretizer_fit(&discretizer, &observed);
    if (self->bins->count > RF_MAX_CLASSES)
        return rf_fail(error, RF_ERROR_LIMIT, "%zu bins are more than the limit of %d classes",
                       self->bins->count, RF_MAX_CLASSES);
    if (known)
        adopt(self, known, false);
    g_auto(GStrv) names = rf_bins_names(self->bins);
    for (size_t bin = 0; names[bin]; bin++)
        if (!rf_goal_class_named(self, rf_text_of(names[bin]), &self->of_bin[bin], error))
            return blame(self, error);
    self->foreign = options->reference && !known;
    if (!known)
        self->schema->target = first_on_side(self->schema->classes, RF_SIDE_DEFECTIVE);
    if (self->schema->target == RF_NO_CLASS)
        self->schema->target = self->of_bin[self->bins->count - 1];
    return true;
}

static bool choose_given_target(rf_goal *self, const char *name, GError **error) {
    uint32_t target = rf_lexicon_find(self->spellings, rf_text_of(name));
    self->schema->target = target != RF_NONE ? target : self->of_side[rf_side_of(rf_text_of(name))];
    g_autofree char *classes = rf_names_join(self->schema->classes);
    return self->schema->target != RF_NO_CLASS ||
           rf_fail(error, RF_ERROR_UNKNOWN, "the target \"%s\" is not among the classes: %s", name,
                   classes);
}

static void describe(const rf_goal *self, const char *why) {
    const rf_schema *schema = self->schema;
    GString *out = self->reader->remarks;
    g_autofree char *classes = rf_names_join(schema->classes);
    g_string_append_printf(out, "goal: %s, ", self->column->name);
    if (self->counts)
        g_string_append_printf(out, "a count: 0 is %s, more is %s\n",
                               rf_names_get(schema->classes, self->of_side[RF_SIDE_CLEAN]),
                               rf_names_get(schema->classes, self->of_side[RF_SIDE_DEFECTIVE]));
    else
        g_string_append_printf(out, "%s %s%s\n", self->bins ? "in the bins" : "with the classes",
                               classes, self->mapped->str);
    if (self->foreign)
        g_string_append(out, "target: none; these classes serve `riffle compare` alone\n");
    else if (schema->target != RF_NO_CLASS)
        g_string_append_printf(out, "target: %s%s%s\n",
                               rf_names_get(schema->classes, schema->target), why ? ", " : "",
                               why ? why : "");
}

rf_goal *rf_goal_new(rf_file *reader, const rf_file_column *column, rf_schema *schema,
                     const rf_source_options *options, GError **error) {
    const rf_schema *known = options->known && options->known->goal ? options->known : NULL;
    g_autoptr(rf_goal) self = g_new(rf_goal, 1);
    *self = (rf_goal){.reader = reader,
                      .column = column,
                      .schema = schema,
                      .spellings = rf_lexicon_new(reader->exact),
                      .of_side = {RF_NO_CLASS, RF_NO_CLASS, RF_NO_CLASS},
                      .mapped = g_string_new(NULL)};
    schema->goal = g_strdup(known && *known->goal ? known->goal : column->name);
    self->most_shared = known && options->reference ? known->class_count : SIZE_MAX;
    const char *why = NULL;
    if (options->goal_bins ? !fit_bins(self, options, known, error)
                           : !find_classes(self, options, known, &why, error))
        return NULL;
    if (options->target && !choose_given_target(self, options->target, error))
        return NULL;
    describe(self, options->target ? NULL : why);
    return g_steal_pointer(&self);
}

void rf_goal_free(rf_goal *self) {
    if (!self)
        return;
    rf_lexicon_free(self->spellings);
    rf_bins_free(self->bins);
    g_string_free(self->mapped, true);
    g_free(self);
}

size_t rf_goal_class_count(const rf_goal *self) {
    return self->foreign ? 0 : MIN(self->schema->class_count, self->most_shared);
}
