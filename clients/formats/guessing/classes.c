#include "clients/formats/guessing/classes.h"

#include "clients/formats/reading/cells.h"
#include "clients/formats/text/spelling.h"
#include "engine/learning/discretizers/discretizer.h"

bool rf_goal_class_named(rf_goal *self, rf_text name, rf_class *class, GError **error) {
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

bool rf_goal_blame(const rf_goal *self, GError **error) {
    g_prefix_error(error, "%s, column \"%s\": ", self->reader->input->name, self->column->name);
    return false;
}

rf_class rf_goal_add_class(rf_goal *self, const char *name) {
    rf_class class = rf_schema_add_class(self->schema, rf_text_of(name));
    rf_lexicon_add(self->spellings, rf_text_of(name), class);
    return class;
}

rf_class rf_first_on_side(const rf_names *classes, rf_side side) {
    for (size_t k = 0; k < rf_names_count(classes); k++)
        if (rf_side_of(rf_names_text(classes, k)) == side)
            return k;
    return RF_NO_CLASS;
}

void rf_goal_adopt(rf_goal *self, const rf_schema *known, bool reference) {
    for (size_t k = 0; k < known->class_count; k++)
        rf_goal_add_class(self, rf_names_get(known->classes, k));
    self->schema->target = known->target;
    for (rf_side side = RF_SIDE_CLEAN; side < RF_SIDE_NEITHER; side++)
        self->of_side[side] = rf_first_on_side(known->classes, side);
    bool unsided = self->of_side[0] == RF_NO_CLASS && self->of_side[1] == RF_NO_CLASS;
    if (unsided && known->class_count == 2 && !reference) {
        self->of_side[RF_SIDE_DEFECTIVE] = known->target;
        self->of_side[RF_SIDE_CLEAN] = !known->target;
    }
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

bool rf_goal_fit_bins(rf_goal *self, const rf_source_options *options, const rf_schema *known,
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
        rf_goal_adopt(self, known, true);
    g_auto(GStrv) names = rf_bins_names(self->bins);
    for (size_t bin = 0; names[bin]; bin++)
        if (!rf_goal_class_named(self, rf_text_of(names[bin]), &self->of_bin[bin], error))
            return rf_goal_blame(self, error);
    self->foreign = options->reference && !known;
    if (!known)
        self->schema->target = rf_first_on_side(self->schema->classes, RF_SIDE_DEFECTIVE);
    if (self->schema->target == RF_NO_CLASS)
        self->schema->target = self->of_bin[self->bins->count - 1];
    return true;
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

static bool look_up(rf_goal *self, size_t row, uint32_t *meaning, GError **error) {
    rf_text name = rf_cell_value(self->reader, row, self->column);
    rf_class class = RF_NO_CLASS;
    if (name.length && !rf_check_declared(self->reader, row, self->column, name, error))
        return false;
    if (name.length && !rf_goal_class_named(self, name, &class, error))
        return rf_cell_blame(self->reader, row, self->column, error);
    *meaning = class;
    return true;
}

bool rf_goal_read(rf_goal *self, rf_class *classes, GError **error) {
    const rf_file *reader = self->reader;
    if (self->bins)
        return read_bins(self, classes, error);
    if (self->counts)
        return read_counts(self, classes, error);
    for (size_t row = 0; row < reader->records.rows; row++) {
        uint32_t *meaning =
            rf_memo_meaning(&self->memo, &reader->records, row, self->column - reader->columns);
        if (*meaning == RF_NONE && !look_up(self, row, meaning, error))
            return false;
        classes[row] = *meaning;
    }
    return true;
}
