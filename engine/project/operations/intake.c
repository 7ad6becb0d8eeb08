#include "engine/project/operations/intake.h"

#include "proto/request.h"

void rf_intake_free(rf_intake *self) {
    if (!self)
        return;
    g_ptr_array_unref(self->memory);
    g_ptr_array_unref(self->word_lists);
    g_free(self->columns);
    g_free(self->values);
    g_free(self);
}

static bool refuse_word(const rf_series *series, const char *name, size_t rows, GError **error) {
    size_t row = series->first_word_row;
    bool shows = row < rows && !isnan(series->values[row]);
    return rf_fail(error, RF_ERROR_INVALID, "%s[%zu]: expected a number, not \"%.60s\"", name, row,
                   shows ? rf_names_get(series->words, (uint32_t)series->values[row]) : "");
}

static bool match_column(rf_intake *self, const rf_schema *schema, size_t index, bool *taken,
                         GError **error) {
    const rf_series *series = &self->batch->columns[index];
    uint32_t number = rf_names_find(schema->column_names, rf_text_of(series->name));
    if (number == RF_NONE) {
        g_autofree char *known = rf_names_join(schema->column_names);
        if (g_strcmp0(series->name, schema->goal) == 0)
            return rf_fail(error, RF_ERROR_UNKNOWN,
                           "\"%s\" is the goal, not a column: send its values as labels",
                           series->name);
        return rf_fail(error, RF_ERROR_UNKNOWN, "there is no column \"%s\"; %s%s", series->name,
                       *known ? "the columns are " : "define the columns first", known);
    }
    if (taken[number])
        return rf_fail(error, RF_ERROR_INVALID, "the column \"%s\" is given twice", series->name);
    if (series->words && schema->columns[number].type == RF_NUMERIC)
        return refuse_word(series, series->name, self->batch->rows, error);
    taken[number] = true;
    self->columns[index] = number;
    self->extractors |= 1U << schema->columns[number].extractor;
    return true;
}

rf_intake *rf_intake_new(const rf_schema *schema, const rf_batch *batch, GError **error) {
    g_autoptr(rf_intake) self = g_new0(rf_intake, 1);
    self->batch = batch;
    self->columns = g_new0(uint32_t, batch->column_count);
    self->values = g_new0(const double *, batch->column_count);
    self->memory = g_ptr_array_new_with_free_func(g_free);
    self->word_lists = g_ptr_array_new_with_free_func((GDestroyNotify)rf_names_free);
    g_autofree bool *taken = g_new0(bool, schema->column_count);
    for (size_t c = 0; c < batch->column_count; c++)
        if (!match_column(self, schema, c, taken, error))
            return NULL;
    return g_steal_pointer(&self);
}

static double *new_values(rf_intake *self) {
    double *values = g_new(double, self->batch->rows + 1);
    g_ptr_array_add(self->memory, values);
    return values;
}

rf_series rf_intake_words(rf_intake *self, const rf_series *series) {
    if (!series->values || series->words)
        return *series;
    rf_names *words = rf_names_new();
    g_ptr_array_add(self->word_lists, words);
    double *values = new_values(self);
    for (size_t r = 0; r < self->batch->rows; r++) {
        char digits[RF_NUMBER_WORD_BYTES];
        double number = series->values[r];
        values[r] =
            isnan(number) ? NAN : (double)rf_names_intern(words, rf_number_word(number, digits));
    }
    return (rf_series){series->name, values, words, 0};
}

bool rf_intake_check_room(const rf_intake *self, const rf_series *words, const rf_names *list,
                          size_t most, size_t longest, GError **error) {
    if (!words->values)
        return true;
    size_t count = rf_names_count(list);
    g_autofree bool *seen = g_new0(bool, rf_names_count(words->words));
    for (size_t r = 0; r < self->batch->rows; r++) {
        if (isnan(words->values[r]) || seen[(size_t)words->values[r]])
            continue;
        seen[(size_t)words->values[r]] = true;
        rf_text word = rf_names_text(words->words, (uint32_t)words->values[r]);
        if (word.length > longest)
            return rf_fail(error, RF_ERROR_LIMIT, "%s[%zu] is longer than the limit of %zu bytes",
                           words->name, r, longest);
        count += rf_names_find(list, word) == RF_NONE;
        if (count > most)
            return rf_fail(error, RF_ERROR_LIMIT,
                           "%s[%zu]: more than the limit of %zu distinct values", words->name, r,
                           most);
    }
    return true;
}

bool rf_intake_check_values(rf_intake *self, const rf_schema *schema, GError **error) {
    const rf_batch *batch = self->batch;
    for (size_t c = 0; c < batch->column_count; c++) {
        const rf_names *known = schema->columns[self->columns[c]].values;
        if (!known || rf_names_count(known) + batch->rows <= RF_MAX_DISTINCT_VALUES)
            continue;
        rf_series words = rf_intake_words(self, &batch->columns[c]);
        if (!rf_intake_check_room(self, &words, known, RF_MAX_DISTINCT_VALUES, RF_MAX_ID_BYTES,
                                  error))
            return false;
    }
    return true;
}

bool rf_intake_check_ids(const rf_intake *self, GError **error) {
    const rf_batch *batch = self->batch;
    size_t twice = batch->ids ? rf_first_repeat(batch->ids, batch->rows) : batch->rows;
    return twice == batch->rows ||
           rf_fail(error, RF_ERROR_INVALID, "ids[%zu]: \"%.*s\" is in this message twice", twice,
                   RF_TEXT_ARGS(batch->ids[twice]));
}

/* Looks each distinct word up once. With a ledger, a new one is recorded in its list. */
static const double *translate(rf_intake *self, const rf_series *words, const rf_names *known,
                               rf_ledger *ledger, uint32_t list) {
    /* 0 is a word not yet looked up, 1 an unknown one, and n + 2 number n. */
    g_autofree uint32_t *found = g_new0(uint32_t, rf_names_count(words->words));
    double *numbers = new_values(self);
    for (size_t r = 0; r < self->batch->rows; r++) {
        numbers[r] = NAN;
        if (isnan(words->values[r]))
            continue;
        uint32_t index = (uint32_t)words->values[r];
        if (!found[index]) {
            rf_text word = rf_names_text(words->words, index);
            found[index] =
                2 + (ledger ? rf_record_word(ledger, list, word) : rf_names_find(known, word));
        }
        if (found[index] > 1)
            numbers[r] = found[index] - 2;
    }
    return numbers;
}

const double *rf_intake_numbers(rf_intake *self, rf_ledger *ledger, const rf_series *words,
                                uint32_t list, bool records) {
    if (!words->values)
        return NULL;
    return translate(self, words, rf_ledger_words(ledger, list), records ? ledger : NULL, list);
}

void rf_intake_cells(rf_intake *self, rf_ledger *ledger, bool records) {
    for (size_t c = 0; c < self->batch->column_count; c++) {
        const rf_series *series = &self->batch->columns[c];
        self->values[c] = series->values;
        if (ledger->schema->columns[self->columns[c]].type == RF_DISCRETE) {
            rf_series words = rf_intake_words(self, series);
            self->values[c] = rf_intake_numbers(self, ledger, &words,
                                                RF_LIST_COLUMNS + self->columns[c], records);
        }
    }
}

const double *rf_intake_classes(rf_intake *self, const rf_schema *schema, GError **error) {
    rf_series words = rf_intake_words(self, &self->batch->details[RF_LABELS]);
    const double *classes = translate(self, &words, schema->classes, NULL, 0);
    for (size_t r = 0; r < self->batch->rows; r++) {
        if (isnan(classes[r]) && !isnan(words.values[r])) {
            g_autofree char *known = rf_names_join(schema->classes);
            g_set_error(error, RF_ERROR, RF_ERROR_UNKNOWN,
                        "labels[%zu]: there is no class \"%.80s\"; the classes are %s", r,
                        rf_names_get(words.words, (uint32_t)words.values[r]), known);
            return NULL;
        }
    }
    return classes;
}

bool rf_intake_check_range(const rf_intake *self, rf_detail detail, double least, double most,
                           GError **error) {
    const rf_series *series = &self->batch->details[detail];
    if (series->values && series->words)
        return refuse_word(series, RF_DETAIL_NAMES[detail], self->batch->rows, error);
    for (size_t r = 0; series->values && r < self->batch->rows; r++)
        if (series->values[r] < least || series->values[r] > most)
            return rf_fail(error, RF_ERROR_INVALID, "%s[%zu]: %g is not from %g to %g",
                           RF_DETAIL_NAMES[detail], r, series->values[r], least, most);
    return true;
}
