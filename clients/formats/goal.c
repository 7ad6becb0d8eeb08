#include "clients/formats/goal.h"

#include "clients/formats/cells.h"
#include "clients/formats/census.h"
#include "clients/formats/lexicon.h"
#include "clients/formats/spelling.h"
#include "engine/discretizers/discretizer.h"

enum { MOST_NUMBERED_CLASSES = 12 };

struct rf_goal {
    rf_file *reader;
    const rf_file_column *column;
    rf_schema *schema;
    rf_lexicon *spellings;
    rf_class of_side[RF_SIDE_NEITHER + 1]; /* the class that takes a side's synonyms, if any */
    bool counts;
    rf_bins *bins;
    rf_class of_bin[RF_MAX_CLASSES];
    bool foreign;       /* its classes are those of reference rows alone */
    size_t most_shared; /* of its classes with the project's goal */
    GString *mapped;    /* the synonyms met, for people */
};

static bool class_named(rf_goal *self, rf_text name, rf_class *class, GError **error) {
    uint32_t number = rf_lexicon_find(self->spellings, name);
    if (number != RF_NONE) {
        *class = number;
        return true;
    }
    if (!rf_check_text(name, RF_MAX_NAME_BYTES, error))
        return false;
    *class = self->of_side[rf_side_of(name)];
    if (*class != RF_NO_CLASS) {
        g_string_append_printf(self->mapped, "; %.*s is read as %s", RF_TEXT_ARGS(name),
                               rf_names_get(self->schema->classes, *class));
    } else if (self->schema->class_count < RF_MAX_CLASSES) {
        /* Another goal's "yes" must not pass for this project's. */
        g_autofree char *own =
            g_strdup_printf("%.100s=%.*s", self->column->key, RF_TEXT_ARGS(name));
        bool renamed = self->foreign && rf_side_of(name) != RF_SIDE_NEITHER;
        *class = rf_schema_add_class(self->schema, renamed ? rf_text_of(own) : name);
    } else {
        return rf_fail(error, RF_ERROR_LIMIT, "more than the limit of %d classes", RF_MAX_CLASSES);
    }
    rf_lexicon_add(self->spellings, name, *class);
    return true;
}

static bool blame_goal(const rf_goal *self, GError **error) {
    g_prefix_error(error, "%s, column \"%s\": ", self->reader->input->name, self->column->name);
    return false;
}

static rf_class add_class(rf_goal *self, const char *name) {
    rf_class class = rf_schema_add_class(self->schema, rf_text_of(name));
    rf_lexicon_add(self->spellings, rf_text_of(name), class);
    return class;
}

/* The first class on a side, or RF_NO_CLASS. */
static rf_class first_on_side(const rf_names *classes, rf_side side) {
    for (size_t k = 0; k < rf_names_count(classes); k++)
        if (rf_side_of(rf_names_text(classes, k)) == side)
            return k;
    return RF_NO_CLASS;
}

static void adopt_known(rf_goal *self, const rf_schema *known, bool reference) {
    for (size_t k = 0; k < known->class_count; k++)
        add_class(self, rf_names_get(known->classes, k));
    self->schema->target = known->target;
    for (rf_side side = RF_SIDE_CLEAN; side < RF_SIDE_NEITHER; side++)
        self->of_side[side] = first_on_side(known->classes, side);
    bool unsided = self->of_side[0] == RF_NO_CLASS && self->of_side[1] == RF_NO_CLASS;
    if (unsided && known->class_count == 2 && !reference) {
        self->of_side[RF_SIDE_DEFECTIVE] = known->target;
        self->of_side[RF_SIDE_CLEAN] = !known->target;
    }
}

/* Gives each side one class, named as the file first names it. */
static void add_sides(rf_goal *self, const rf_census *census, bool named) {
    for (size_t v = 0; named && v < rf_names_count(census->values); v++) {
        rf_side side = rf_side_of(rf_names_text(census->values, v));
        if (side != RF_SIDE_NEITHER && self->of_side[side] == RF_NO_CLASS)
            self->of_side[side] = add_class(self, rf_names_get(census->values, v));
    }
    for (rf_side side = RF_SIDE_CLEAN; side < RF_SIDE_NEITHER; side++) {
        if (self->of_side[side] != RF_NO_CLASS)
            continue;
        g_autofree char *name = named ? rf_opposite_of(rf_names_get(self->schema->classes, 0))
                                      : g_strdup(side ? "bad" : "good");
        self->of_side[side] = add_class(self, name);
    }
}

static bool names_defects(const rf_goal *self, const rf_schema *known) {
    return rf_suggests(self->column->key, RF_NAMES_DEFECTS) ||
           (known && known->goal && rf_same_word(rf_text_of(self->column->name), known->goal));
}

static bool shares_a_class(const rf_census *census, const rf_schema *known) {
    for (size_t v = 0; known && v < rf_names_count(census->values); v++)
        if (rf_names_find(known->classes, rf_names_text(census->values, v)) != RF_NONE)
            return true;
    return false;
}

/* Numbers are counts, unless they are the project's classes or a few codes such as 1, 2 and 3. */
static bool holds_counts(const rf_goal *self, const rf_census *census, const rf_schema *known) {
    if (self->column->holds != RF_HOLDS_NUMBERS || shares_a_class(census, known))
        return false;
    if (census->sided == census->rows && !self->column->declared)
        return rf_names_find(census->values, rf_text_of("-1")) == RF_NONE;
    return names_defects(self, known) || census->sides[RF_SIDE_CLEAN] ||
           rf_names_count(census->values) > MOST_NUMBERED_CLASSES;
}

static bool is_numeral(const rf_census *census) {
    double value;
    return !rf_names_count(census->values) ||
           rf_parse_number(rf_names_text(census->values, 0), '.', &value);
}

static bool add_values(rf_goal *self, const rf_census *census, const rf_schema *known,
                       GError **error) {
    bool sided = !census->sides[RF_SIDE_NEITHER];
    self->counts = holds_counts(self, census, known);
    if (!self->schema->class_count && !self->foreign && (self->counts || sided))
        add_sides(self, census, !self->counts && !is_numeral(census));
    bool mapped = self->of_side[0] != RF_NO_CLASS && self->of_side[1] != RF_NO_CLASS;
    if (self->counts && !mapped) {
        if (!self->foreign)
            return rf_fail(error, RF_ERROR_CONFLICT, "counts do not fit the project's classes");
        return class_named(self, rf_text_of("no"), &self->of_side[RF_SIDE_CLEAN], error) &&
               class_named(self, rf_text_of("yes"), &self->of_side[RF_SIDE_DEFECTIVE], error);
    }
    for (size_t v = 0; !self->counts && v < rf_names_count(census->values); v++) {
        rf_class class;
        if (!class_named(self, rf_names_text(census->values, v), &class, error))
            return false;
    }
    return true;
}

static rf_class rarest_class(rf_goal *self, const rf_census *census) {
    size_t counts[RF_MAX_CLASSES] = {0};
    for (size_t v = 0; v < rf_names_count(census->values); v++)
        counts[rf_lexicon_find(self->spellings, rf_names_text(census->values, v))] +=
            census->counts[v];
    rf_class rarest = 0;
    for (size_t k = 1; k < self->schema->class_count; k++)
        if (counts[k] && (counts[k] <= counts[rarest] || !counts[rarest]))
            rarest = k;
    return rarest;
}

static bool choose_given_target(rf_goal *self, const char *name, GError **error) {
    uint32_t target = rf_lexicon_find(self->spellings, rf_text_of(name));
    self->schema->target = target != RF_NONE ? target : self->of_side[rf_side_of(rf_text_of(name))];
    g_autofree char *classes = rf_names_join(self->schema->classes);
    return self->schema->target != RF_NO_CLASS ||
           rf_fail(error, RF_ERROR_UNKNOWN, "the target \"%s\" is not among the classes: %s", name,
                   classes);
}

/* Whether rows after the first ones could change what the classes or the target are. */
static bool is_open(const rf_goal *self, const rf_census *census, const rf_schema *known) {
    if (census->whole || self->column->declared)
        return !census->whole && !known && !census->sides[RF_SIDE_DEFECTIVE];
    if (self->column->holds == RF_HOLDS_NUMBERS)
        return !names_defects(self, known) && !census->sides[RF_SIDE_CLEAN];
    return !census->rows || (!known && census->sides[RF_SIDE_NEITHER]);
}

static bool find_classes(rf_goal *self, const rf_source_options *options, const rf_schema *known,
                         const char **why, GError **error) {
    rf_file *reader = self->reader;
    rf_schema *schema = self->schema;
    g_auto(rf_census) census = {0};
    if (!rf_census_take(&census, reader, self->column, reader->survey_rows, error) ||
        (is_open(self, &census, known) &&
         !rf_census_take(&census, reader, self->column, SIZE_MAX, error)))
        return false;
    bool sided = !census.sides[RF_SIDE_NEITHER] || holds_counts(self, &census, known);
    bool usual = names_defects(self, known) || rf_suggests(self->column->key, RF_NAMES_GOAL) ||
                 (self->column->holds == RF_HOLDS_TEXT && !options->goal);
    self->foreign = options->reference && (sided ? !usual : !shares_a_class(&census, known));
    if (known && !self->foreign) {
        adopt_known(self, known, options->reference);
        *why = "as in the project";
        bool fits = self->of_side[0] != RF_NO_CLASS && (sided || census.sided);
        if (options->reference && !fits && !shares_a_class(&census, known))
            self->foreign = true;
    }
    if (!add_values(self, &census, known, error))
        return blame_goal(self, error);
    if (schema->target == RF_NO_CLASS && schema->class_count) {
        schema->target = self->of_side[RF_SIDE_DEFECTIVE];
        if (schema->target == RF_NO_CLASS)
            schema->target = first_on_side(schema->classes, RF_SIDE_DEFECTIVE);
        if (schema->target == RF_NO_CLASS) {
            schema->target = rarest_class(self, &census);
            *why = "the rarest; choose another with --target";
        }
    }
    bool strange = known && !options->reference && !self->counts && census.rows;
    for (size_t v = 0; strange && v < rf_names_count(census.values); v++)
        strange =
            rf_lexicon_find(self->spellings, rf_names_text(census.values, v)) >= known->class_count;
    if (!strange || (!sided && rf_same_word(rf_text_of(self->column->name), known->goal) &&
                     rf_names_count(census.values) == 1))
        return true;
    g_autofree char *theirs = rf_names_join(census.values);
    g_autofree char *ours = rf_names_join(known->classes);
    return rf_fail(error, RF_ERROR_CONFLICT,
                   "its classes (%s) are not the project's (%s); --unlabelled leaves them out",
                   theirs, ours) ||
           blame_goal(self, error);
}

static bool gather_numbers(rf_goal *self, GArray *numbers, GError **error) {
    if (!rf_file_rewind(self->reader, error))
        return false;
    do {
        double values[RF_NUMBERS_ROOM];
        if (!rf_file_read(self->reader, RF_RECORD_ROWS, error) ||
            !rf_column_numbers(self->reader, self->column, values, error))
            return false;
        g_array_append_vals(numbers, values, self->reader->records.rows);
    } while (self->reader->records.rows);
    return true;
}

static bool fit_bins(rf_goal *self, const rf_source_options *options, const rf_schema *known,
                     GError **error) {
    rf_discretizer discretizer;
    g_autoptr(GArray) numbers = g_array_new(false, false, sizeof(double));
    if (!rf_discretizer_parse(options->goal_bins, &discretizer, error))
        return false;
    if (discretizer.kind->supervised)
        return rf_fail(error, RF_ERROR_USAGE, "%s needs classes, so it cannot make the goal's",
                       discretizer.kind->name);
    if (!discretizer.kind->fixed && !gather_numbers(self, numbers, error))
        return false;
    rf_observations observed = {.values = (double *)numbers->data, .count = numbers->len};
    self->bins = rf_discretizer_fit(&discretizer, &observed);
    if (self->bins->count > RF_MAX_CLASSES)
        return rf_fail(error, RF_ERROR_LIMIT, "%zu bins are more than the limit of %d classes",
                       self->bins->count, RF_MAX_CLASSES);
    if (known)
        adopt_known(self, known, true);
    g_auto(GStrv) names = rf_bins_names(self->bins);
    for (size_t bin = 0; names[bin]; bin++)
        if (!class_named(self, rf_text_of(names[bin]), &self->of_bin[bin], error))
            return blame_goal(self, error);
    self->foreign = options->reference && !known;
    if (!known)
        self->schema->target = first_on_side(self->schema->classes, RF_SIDE_DEFECTIVE);
    if (self->schema->target == RF_NO_CLASS)
        self->schema->target = self->of_bin[self->bins->count - 1];
    return true;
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

static bool read_counts(rf_goal *self, rf_class *classes, GError **error) {
    const rf_file *reader = self->reader;
    double values[RF_NUMBERS_ROOM];
    uint64_t others = rf_column_try_numbers(reader, self->column, values);
    for (size_t row = 0; row < reader->records.rows; row++) {
        rf_side side = values[row] > 0 ? RF_SIDE_DEFECTIVE : RF_SIDE_CLEAN;
        if (G_UNLIKELY(!(values[row] >= 0))) {
            bool is_word = others >> row & 1;
            side =
                is_word ? rf_side_of(rf_cell_spelling(reader, row, self->column)) : RF_SIDE_NEITHER;
            if (values[row] < 0 || (is_word && side == RF_SIDE_NEITHER))
                return rf_cell_fail(reader, row, self->column,
                                    is_word ? "is not a number"
                                            : "is not a count; --goal-bins makes classes of any "
                                              "numbers",
                                    error);
        }
        classes[row] = self->of_side[side];
    }
    return true;
}

static bool read_bins(rf_goal *self, rf_class *classes, GError **error) {
    const rf_file *reader = self->reader;
    double values[RF_NUMBERS_ROOM];
    double bins[RF_RECORD_ROWS];
    if (!rf_column_numbers(reader, self->column, values, error))
        return false;
    rf_bins_apply(self->bins, values, reader->records.rows, bins);
    for (size_t row = 0; row < reader->records.rows; row++) {
        if (isnan(bins[row]) && !isnan(values[row]))
            return rf_cell_fail(reader, row, self->column, "matches no part of the rule", error);
        classes[row] = isnan(bins[row]) ? RF_NO_CLASS : self->of_bin[(size_t)bins[row]];
    }
    return true;
}

bool rf_goal_read(rf_goal *self, rf_class *classes, GError **error) {
    const rf_file *reader = self->reader;
    if (self->bins)
        return read_bins(self, classes, error);
    if (self->counts)
        return read_counts(self, classes, error);
    for (size_t row = 0; row < reader->records.rows; row++) {
        rf_text name = rf_cell_value(reader, row, self->column);
        classes[row] = RF_NO_CLASS;
        if (name.length && !rf_check_declared(reader, row, self->column, name, error))
            return false;
        if (name.length && !class_named(self, name, &classes[row], error))
            return rf_cell_blame(reader, row, self->column, error);
    }
    return true;
}

size_t rf_goal_class_count(const rf_goal *self) {
    return self->foreign ? 0 : MIN(self->schema->class_count, self->most_shared);
}
