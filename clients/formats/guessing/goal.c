#include "clients/formats/guessing/goal.h"

#include "clients/formats/guessing/classes.h"
#include "clients/formats/guessing/seen_values.h"
#include "clients/formats/text/spelling.h"

enum { MOST_NUMBERED_CLASSES = 12 };

/* Gives each side one class, named as the file first names it. */
static void add_sides(rf_goal *self, const rf_seen_values *seen, bool named) {
    for (size_t v = 0; named && v < rf_names_count(seen->values); v++) {
        rf_side side = rf_side_of(rf_names_text(seen->values, v));
        if (side != RF_SIDE_NEITHER && self->of_side[side] == RF_NO_CLASS)
            self->of_side[side] = rf_goal_add_class(self, rf_names_get(seen->values, v));
    }
    for (rf_side side = RF_SIDE_CLEAN; side < RF_SIDE_NEITHER; side++) {
        if (self->of_side[side] != RF_NO_CLASS)
            continue;
        g_autofree char *name = named ? rf_opposite_of(rf_names_get(self->schema->classes, 0))
                                      : g_strdup(side ? "bad" : "good");
        self->of_side[side] = rf_goal_add_class(self, name);
    }
}

static bool names_defects(const rf_goal *self, const rf_schema *known) {
    return rf_suggests(self->column->key, RF_NAMES_DEFECTS) ||
           (known && known->goal && rf_same_word(rf_text_of(self->column->name), known->goal));
}

static bool shares_a_class(const rf_seen_values *seen, const rf_schema *known) {
    for (size_t v = 0; known && v < rf_names_count(seen->values); v++)
        if (rf_names_find(known->classes, rf_names_text(seen->values, v)) != RF_NONE)
            return true;
    return false;
}

/* Numbers are counts, unless they are the project's classes or a few codes such as 1, 2 and 3. */
static bool holds_counts(const rf_goal *self, const rf_seen_values *seen, const rf_schema *known) {
    if (self->column->holds != RF_HOLDS_NUMBERS || shares_a_class(seen, known))
        return false;
    if (seen->sided == seen->rows && !self->column->declared)
        return rf_names_find(seen->values, rf_text_of("-1")) == RF_NONE;
    return names_defects(self, known) || seen->sides[RF_SIDE_CLEAN] ||
           rf_names_count(seen->values) > MOST_NUMBERED_CLASSES;
}

static bool is_numeral(const rf_seen_values *seen) {
    double value;
    return !rf_names_count(seen->values) ||
           rf_parse_number(rf_names_text(seen->values, 0), '.', &value);
}

static bool add_values(rf_goal *self, const rf_seen_values *seen, const rf_schema *known,
                       GError **error) {
    bool sided = !seen->sides[RF_SIDE_NEITHER];
    self->counts = holds_counts(self, seen, known);
    if (!self->schema->class_count && !self->foreign && (self->counts || sided))
        add_sides(self, seen, !self->counts && !is_numeral(seen));
    bool mapped = self->of_side[0] != RF_NO_CLASS && self->of_side[1] != RF_NO_CLASS;
    if (self->counts && !mapped) {
        if (!self->foreign)
            return rf_fail(error, RF_ERROR_CONFLICT, "counts do not fit the project's classes");
        return rf_goal_class_named(self, rf_text_of("no"), &self->of_side[RF_SIDE_CLEAN], error) &&
               rf_goal_class_named(self, rf_text_of("yes"), &self->of_side[RF_SIDE_DEFECTIVE],
                                   error);
    }
    for (size_t v = 0; !self->counts && v < rf_names_count(seen->values); v++) {
        rf_class class;
        if (!rf_goal_class_named(self, rf_names_text(seen->values, v), &class, error))
            return false;
    }
    return true;
}

static rf_class rarest_class(rf_goal *self, const rf_seen_values *seen) {
    size_t counts[RF_MAX_CLASSES] = {0};
    for (size_t v = 0; v < rf_names_count(seen->values); v++)
        counts[rf_lexicon_find(self->spellings, rf_names_text(seen->values, v))] += seen->counts[v];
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
static bool is_open(const rf_goal *self, const rf_seen_values *seen, const rf_schema *known) {
    if (seen->whole || self->column->declared)
        return !seen->whole && !known && !seen->sides[RF_SIDE_DEFECTIVE];
    if (self->column->holds == RF_HOLDS_NUMBERS)
        return !names_defects(self, known) && !seen->sides[RF_SIDE_CLEAN];
    return !seen->rows || (!known && seen->sides[RF_SIDE_NEITHER]);
}

static bool find_classes(rf_goal *self, const rf_source_options *options, const rf_schema *known,
                         const char **why, GError **error) {
    rf_file *reader = self->reader;
    rf_schema *schema = self->schema;
    g_auto(rf_seen_values) seen = {0};
    if (!rf_count_values(&seen, reader, self->column, reader->sample_rows, error) ||
        (is_open(self, &seen, known) &&
         !rf_count_values(&seen, reader, self->column, SIZE_MAX, error)))
        return false;
    bool sided = !seen.sides[RF_SIDE_NEITHER] || holds_counts(self, &seen, known);
    bool usual = names_defects(self, known) || rf_suggests(self->column->key, RF_NAMES_GOAL) ||
                 (self->column->holds == RF_HOLDS_TEXT && !options->goal);
    self->foreign = options->reference && (sided ? !usual : !shares_a_class(&seen, known));
    if (known && !self->foreign) {
        rf_goal_adopt(self, known, options->reference);
        *why = "as in the project";
        bool fits = self->of_side[0] != RF_NO_CLASS && (sided || seen.sided);
        if (options->reference && !fits && !shares_a_class(&seen, known))
            self->foreign = true;
    }
    if (!add_values(self, &seen, known, error))
        return rf_goal_blame(self, error);
    if (schema->target == RF_NO_CLASS && schema->class_count) {
        schema->target = self->of_side[RF_SIDE_DEFECTIVE];
        /* Among codes such as 1, 2 and 3, the 1 does not mean yes. */
        if (schema->target == RF_NO_CLASS && (sided || !is_numeral(&seen)))
            schema->target = rf_first_on_side(schema->classes, RF_SIDE_DEFECTIVE);
        if (schema->target == RF_NO_CLASS) {
            schema->target = rarest_class(self, &seen);
            *why = "the rarest; choose another with --target";
        }
    }
    bool strange = known && !options->reference && !self->counts && seen.rows;
    for (size_t v = 0; strange && v < rf_names_count(seen.values); v++)
        strange =
            rf_lexicon_find(self->spellings, rf_names_text(seen.values, v)) >= known->class_count;
    if (!strange || (!sided && rf_same_word(rf_text_of(self->column->name), known->goal) &&
                     rf_names_count(seen.values) == 1))
        return true;
    g_autofree char *theirs = rf_names_join(seen.values);
    g_autofree char *ours = rf_names_join(known->classes);
    return rf_fail(error, RF_ERROR_CONFLICT,
                   "its classes (%s) are not the project's (%s); --unlabelled leaves them out",
                   theirs, ours) ||
           rf_goal_blame(self, error);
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
    if (options->goal_bins ? !rf_goal_fit_bins(self, options, known, error)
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
