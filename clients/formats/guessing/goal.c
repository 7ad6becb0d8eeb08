#include "clients/formats/guessing/goal.h"

#include "clients/formats/reading/cells.h"
#include "clients/formats/text/spelling.h"
#include "engine/learning/discretizers/discretizer.h"

enum { MOST_NUMBERED_CLASSES = 12 };

static uint32_t find(const rf_goal *self, const rf_names *names, rf_text name) {
    for (uint32_t n = 0; !self->reader->exact && n < rf_names_count(names); n++)
        if (rf_same_word(name, rf_names_get(names, n)))
            return n;
    return rf_names_find(names, name);
}

static void count_value(rf_goal *self, rf_text value, size_t rows) {
    uint32_t number = find(self, self->values, value);
    if (number == RF_NONE && rf_names_count(self->values) <= RF_MAX_CLASSES) {
        number = rf_names_append(self->values, value);
        self->has_side[rf_side_of(value)] = true;
        self->has_minus_one |= rf_side_of(value) == RF_SIDE_CLEAN && value.bytes[0] == '-';
        self->has_known_class |= self->known && find(self, self->known->classes, value) != RF_NONE;
    }
    self->rows_of[MIN(number, (uint32_t)RF_MAX_CLASSES)] += rows;
    self->rows += rows;
}

/* Whether rows after the first ones could change what the classes or the target are. */
static bool is_open(const rf_goal *self) {
    if (self->column->declared)
        return !self->known && !self->has_side[RF_SIDE_DEFECTIVE];
    if (self->column->holds == RF_HOLDS_NUMBERS)
        return !rf_key_among(self->column->key, RF_DEFECT_KEYS) && !self->has_side[RF_SIDE_CLEAN];
    return !self->rows || (!self->known && self->has_side[RF_SIDE_NEITHER]);
}

static bool count_values(rf_goal *self, GError **error) {
    rf_file *reader = self->reader;
    const rf_names *declared = self->column->declared;
    for (size_t v = 0; declared && v < rf_names_count(declared); v++)
        count_value(self, rf_names_text(declared, v), 0);
    while ((reader->rows_read < reader->sample_rows || is_open(self)) &&
           rf_names_count(self->values) <= RF_MAX_CLASSES && rf_file_next(reader, error))
        for (size_t row = 0; row < reader->records.rows; row++) {
            rf_text value = rf_cell_value(reader, row, self->column);
            if (value.length)
                count_value(self, value, 1);
        }
    return !reader->failed;
}

static bool fit_bins(rf_goal *self, GError **error) {
    rf_discretizer discretizer;
    g_autoptr(GArray) numbers = g_array_new(false, false, sizeof(double));
    if (!rf_discretizer_parse(self->options->goal_bins, &discretizer, error))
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
    g_auto(GStrv) names = rf_bins_names(self->bins);
    for (size_t bin = 0; names[bin]; bin++)
        rf_names_append(self->values, rf_text_of(names[bin]));
    return self->bins->count <= RF_MAX_CLASSES ||
           rf_fail(error, RF_ERROR_LIMIT, "%zu bins are more than the limit of %d classes",
                   self->bins->count, RF_MAX_CLASSES);
}

static rf_class class_meant(const rf_goal *self, rf_text name) {
    uint32_t number = find(self, self->schema->classes, name);
    return number != RF_NONE ? number : self->of_side[rf_side_of(name)];
}

bool rf_goal_class_named(rf_goal *self, rf_text name, rf_class *class, GError **error) {
    rf_side side = rf_side_of(name);
    *class = class_meant(self, name);
    if (*class != RF_NO_CLASS) {
        /* Either 0 or -1 can mean clean, but beside a 0, a -1 may mean unknown or a third class. */
        bool numeral = side == RF_SIDE_CLEAN && strchr("0-", name.bytes[0]) &&
                       find(self, self->schema->classes, name) == RF_NONE;
        if (numeral && !self->clean_numeral)
            self->clean_numeral = name.bytes[0];
        return !numeral || self->clean_numeral == name.bytes[0] ||
               rf_fail(error, RF_ERROR_INVALID,
                       "it holds both 0 and -1, which is ambiguous. Empty the cells that mean "
                       "unknown; or say what -1 is, as in --goal-bins '-1=good,0=good,*=bad'; or "
                       "keep three classes by naming the column in both --goal and --discrete");
    }
    if (!rf_check_text(name, RF_MAX_NAME_BYTES, error))
        return false;
    /* Another goal's "yes" must not pass for this project's. */
    g_autofree char *own = g_strdup_printf("%.100s=%.*s", self->column->key, RF_TEXT_ARGS(name));
    name = self->foreign && !self->bins && side != RF_SIDE_NEITHER ? rf_text_of(own) : name;
    *class = class_meant(self, name);
    if (*class == RF_NO_CLASS && self->schema->class_count < RF_MAX_CLASSES)
        *class = rf_schema_add_class(self->schema, name);
    return *class != RF_NO_CLASS ||
           rf_fail(error, RF_ERROR_LIMIT, "more than the limit of %d classes", RF_MAX_CLASSES);
}

/* The first class on each side takes that side's synonyms. */
static void add_class(rf_goal *self, const char *name, bool unless_synonym) {
    rf_side side = rf_side_of(rf_text_of(name));
    if (side != RF_SIDE_NEITHER && self->of_side[side] == RF_NO_CLASS)
        self->of_side[side] = rf_schema_add_class(self->schema, rf_text_of(name));
    else if (!unless_synonym)
        rf_schema_add_class(self->schema, rf_text_of(name));
}

/* Takes a project's classes. Of two that have no sides, the target may be `defective`. */
static void adopt(rf_goal *self, bool defective) {
    const rf_schema *known = self->known;
    for (size_t k = 0; k < known->class_count; k++)
        add_class(self, rf_names_get(known->classes, k), false);
    self->schema->target = known->target;
    bool unsided = self->of_side[0] == RF_NO_CLASS && self->of_side[1] == RF_NO_CLASS;
    if (unsided && known->class_count == 2 && defective) {
        self->of_side[RF_SIDE_DEFECTIVE] = known->target;
        self->of_side[RF_SIDE_CLEAN] = !known->target;
    }
}

/* Gives each side one class: good and bad, or as the values first name them. */
static void add_sides(rf_goal *self, bool named) {
    const char *first = named ? rf_names_get(self->values, 0) : "good";
    g_autofree char *opposite = rf_opposite_of(first);
    add_class(self, first, true);
    for (size_t v = 1; named && v < rf_names_count(self->values); v++)
        add_class(self, rf_names_get(self->values, v), true);
    add_class(self, opposite, true);
}

/* Under the project's own name for its goal, one new class may come alone. */
static bool add_values(rf_goal *self, bool must_fit, bool same_name, GError **error) {
    bool mapped = self->of_side[0] != RF_NO_CLASS && self->of_side[1] != RF_NO_CLASS;
    if (self->counts && !mapped && self->foreign)
        return rf_goal_class_named(self, rf_text_of("no"), &self->of_side[0], error) &&
               rf_goal_class_named(self, rf_text_of("yes"), &self->of_side[1], error);
    if (self->counts)
        return mapped ||
               rf_fail(error, RF_ERROR_CONFLICT, "counts do not fit the project's classes");
    size_t count = rf_names_count(self->values);
    bool fits =
        !must_fit || !self->rows || (same_name && count == 1 && self->has_side[RF_SIDE_NEITHER]);
    for (size_t v = 0; v < count; v++) {
        if (!rf_goal_class_named(self, rf_names_text(self->values, v), &self->class_of[v], error))
            return false;
        fits = fits || self->class_of[v] < self->known->class_count;
    }
    g_autofree char *theirs = rf_names_join(self->values);
    g_autofree char *ours = fits ? NULL : rf_names_join(self->known->classes);
    return fits || rf_fail(error, RF_ERROR_CONFLICT,
                           "its classes (%s) are not the project's (%s); --unlabelled leaves them "
                           "out",
                           theirs, ours);
}

static bool find_classes(rf_goal *self, GError **error) {
    const rf_source_options *options = self->options;
    const rf_file_column *column = self->column;
    const rf_schema *known = self->known;
    size_t count = rf_names_count(self->values);
    bool numerals = !count || rf_parse_number(rf_names_text(self->values, 0), '.', &(double){0});
    bool same_name = known && rf_same_word(rf_text_of(column->name), known->goal);
    bool of_defects = same_name || rf_key_among(column->key, RF_DEFECT_KEYS);
    bool sided = !self->has_side[RF_SIDE_NEITHER] && !(column->are_names && numerals && count > 2);
    /* Numbers are counts, unless they are the project's classes or a few codes. */
    self->counts = column->holds == RF_HOLDS_NUMBERS && !self->has_known_class &&
                   (sided ? !self->has_minus_one
                          : of_defects || self->has_side[0] || count > MOST_NUMBERED_CLASSES);
    sided |= self->counts;
    bool usual = of_defects || rf_key_among(column->key, RF_GOAL_KEYS) ||
                 (column->holds == RF_HOLDS_TEXT && !options->goal);
    self->foreign = options->reference && (sided ? !usual : !self->has_known_class);
    if (known && !self->foreign) {
        adopt(self, !options->reference);
        self->foreign =
            options->reference && !self->has_known_class && self->of_side[0] == RF_NO_CLASS;
    } else if (sided && !self->foreign) {
        add_sides(self, !self->counts && !numerals);
    }
    return add_values(self, known && !options->reference, same_name, error);
}

/* The project's target, or a class that means defective, or the last bin, or the rarest class.
 * Returns why, if that is worth saying. */
static char *guess_target(rf_goal *self) {
    rf_schema *schema = self->schema;
    if (schema->target != RF_NO_CLASS)
        return g_strdup_printf(", as in the %s", self->options->known_from);
    /* Among codes such as 1, 2 and 3, the 1 does not mean yes. */
    schema->target = self->of_side[RF_SIDE_DEFECTIVE];
    for (size_t k = 0; schema->target == RF_NO_CLASS && k < schema->class_count; k++) {
        rf_text name = rf_names_text(schema->classes, k);
        if (rf_side_of(name) == RF_SIDE_DEFECTIVE && (self->bins || name.bytes[0] != '1'))
            schema->target = k;
    }
    if (schema->target != RF_NO_CLASS || !schema->class_count)
        return g_strdup("");
    size_t rarest = 0;
    for (size_t v = 1; v < rf_names_count(self->values); v++)
        if (self->bins || (self->rows_of[v] &&
                           (self->rows_of[v] <= self->rows_of[rarest] || !self->rows_of[rarest])))
            rarest = v;
    schema->target = self->class_of[rarest];
    return g_strdup(self->bins ? "" : ", the rarest; choose another with --target");
}

static void describe(const rf_goal *self, const char *why) {
    const rf_names *classes = self->schema->classes;
    GString *out = self->reader->remarks;
    g_autofree char *joined = rf_names_join(classes);
    g_string_append_printf(out, "goal: %s, ", self->column->name);
    if (self->counts)
        g_string_append_printf(out, "a count: 0 is %s, more is %s",
                               rf_names_get(classes, self->of_side[RF_SIDE_CLEAN]),
                               rf_names_get(classes, self->of_side[RF_SIDE_DEFECTIVE]));
    else
        g_string_append_printf(out, self->bins ? "in the bins %s" : "with the classes %s", joined);
    for (size_t v = 0; !self->counts && v < rf_names_count(self->values); v++)
        if (find(self, classes, rf_names_text(self->values, v)) == RF_NONE)
            g_string_append_printf(out, "; %s is read as %s", rf_names_get(self->values, v),
                                   rf_names_get(classes, self->class_of[v]));
    if (self->foreign)
        g_string_append_printf(out, "\ntarget: none, as this is not the %s's goal",
                               self->options->known_from);
    else if (self->schema->target != RF_NO_CLASS)
        g_string_append_printf(out, "\ntarget: %s%s", rf_names_get(classes, self->schema->target),
                               why);
    g_string_append_c(out, '\n');
}

rf_goal *rf_goal_new(rf_file *reader, const rf_file_column *column, rf_schema *schema,
                     const rf_source_options *options, GError **error) {
    const rf_schema *known = options->known && options->known->goal ? options->known : NULL;
    g_autoptr(rf_goal) self = g_new(rf_goal, 1);
    *self = (rf_goal){reader, column, schema, options, known, .values = rf_names_new()};
    self->of_side[0] = self->of_side[1] = self->of_side[RF_SIDE_NEITHER] = RF_NO_CLASS;
    schema->goal = g_strdup(known && *known->goal ? known->goal : column->name);
    if (!rf_file_rewind(reader, error) ||
        !(options->goal_bins ? fit_bins(self, error) : count_values(self, error)))
        return NULL;
    if (self->bins && known)
        adopt(self, false);
    self->foreign = self->bins && options->reference && !known;
    if (self->bins ? !add_values(self, false, false, error) : !find_classes(self, error)) {
        g_prefix_error(error, "%s, column \"%s\": ", reader->input->name, column->name);
        return NULL;
    }
    g_autofree char *why = guess_target(self);
    g_autofree char *classes = rf_names_join(schema->classes);
    if (options->target &&
        (schema->target = class_meant(self, rf_text_of(options->target))) == RF_NO_CLASS) {
        g_set_error(error, RF_ERROR, RF_ERROR_UNKNOWN,
                    "the target \"%s\" is not among the classes: %s", options->target, classes);
        return NULL;
    }
    self->most_shared = self->foreign                 ? 0
                        : known && options->reference ? known->class_count
                                                      : SIZE_MAX;
    describe(self, options->target ? "" : why);
    return g_steal_pointer(&self);
}

void rf_goal_free(rf_goal *self) {
    if (!self)
        return;
    rf_names_free(self->values);
    rf_bins_free(self->bins);
    g_free(self);
}
