#include "tests/support/specimen.h"

#include "engine/learning/numeric/random.h"

static rf_specimen *new_specimen(const char *columns, size_t rows) {
    rf_schema *schema = rf_schema_new();
    g_auto(GStrv) names = g_strsplit(columns, " ", -1);
    for (char **name = names; *name; name++) {
        rf_column_type type = g_str_has_suffix(*name, ":") ? RF_DISCRETE : RF_NUMERIC;
        rf_schema_add_column(schema, g_strdelimit(*name, ":", '\0'), type, RF_DEFAULT_EXTRACTOR);
    }
    rf_schema_add_class(schema, rf_text_of("good"));
    schema->target = rf_schema_add_class(schema, rf_text_of("bad"));
    rf_specimen *self = g_new(rf_specimen, 1);
    *self = (rf_specimen){schema, rf_frame_new(schema->column_count)};
    rf_frame_resize(self->rows, rows);
    return self;
}

static double cell_of(const rf_column *column, const char *word) {
    if (g_str_equal(word, "?"))
        return NAN;
    return column->values ? rf_names_intern(column->values, rf_text_of(word))
                          : g_ascii_strtod(word, NULL);
}

rf_specimen *rf_specimen_new(const char *columns, const char *rows) {
    g_auto(GStrv) lines = g_strsplit(rows, ",", -1);
    rf_specimen *self = new_specimen(columns, g_strv_length(lines));
    size_t count = self->schema->column_count;
    for (size_t r = 0; lines[r]; r++) {
        g_auto(GStrv) words = g_strsplit(g_strstrip(lines[r]), " ", -1);
        g_assert(g_strv_length(words) == count + 1);
        for (size_t c = 0; c < count; c++)
            rf_frame_column(self->rows, c)[r] = cell_of(&self->schema->columns[c], words[c]);
        self->rows->classes[r] = rf_schema_add_class(self->schema, rf_text_of(words[count]));
    }
    return self;
}

static double draw_cell(const rf_column *column, double level, double step, rf_random *random) {
    level += 1.2 * (rf_random_unit(random) + rf_random_unit(random));
    if (column->values)
        return cell_of(column, (char[]){(char)('a' + level), '\0'});
    return step ? step * round(exp(level) / step) : exp(level);
}

rf_specimen *rf_specimen_drawn(rf_specimen_shape shape) {
    g_autoptr(GString) columns = g_string_new(NULL);
    for (size_t c = 0; c < shape.numeric + shape.discrete; c++)
        g_string_append_printf(columns, "%sm%zu%s", c ? " " : "", c, c < shape.numeric ? "" : ":");
    rf_specimen *self = new_specimen(columns->str, shape.rows);
    for (size_t k = 2; k < shape.classes; k++)
        rf_schema_add_class(self->schema, rf_text_of((char[]){(char)('A' + k), '\0'}));
    rf_random random = {shape.seed, 0, 0};
    for (size_t r = 0; r < shape.rows; r++) {
        rf_class class = rf_random_below(&random, self->schema->class_count);
        double level = 1.2 * class + 0.5 * rf_random_unit(&random);
        self->rows->classes[r] = class;
        for (size_t c = 0; c < self->schema->column_count; c++) {
            double cell = draw_cell(&self->schema->columns[c], level, shape.step, &random);
            rf_frame_column(self->rows, c)[r] =
                rf_random_unit(&random) < shape.missing ? NAN : cell;
        }
    }
    return self;
}

void rf_specimen_free(rf_specimen *self) {
    if (!self)
        return;
    rf_schema_free(self->schema);
    rf_frame_free(self->rows);
    g_free(self);
}

rf_examples rf_specimen_slice(const rf_specimen *self, size_t first, size_t rows) {
    rf_examples all = rf_frame_examples(self->rows);
    return rf_examples_slice(&all, first, rows);
}

rf_learner *rf_specimen_teach(const rf_specimen *self, const char *learner, size_t rows,
                              size_t era) {
    g_autoptr(GError) error = NULL;
    rf_learner_options options = {.seed = 1, .window = RF_DEFAULT_WINDOW};
    rf_learner *taught = rf_learner_new(learner, self->schema, &options, &error);
    g_assert_no_error(error);
    rf_block sample = rf_specimen_slice(self, 0, rows).block;
    if (rows)
        rf_learner_see_sample(taught, &sample);
    for (size_t first = 0; first < rows; first += era) {
        rf_examples examples = rf_specimen_slice(self, first, MIN(era, rows - first));
        rf_learner_learn(taught, &examples);
    }
    return taught;
}

rf_answers *rf_specimen_answers(const rf_specimen *self, rf_learner *learner) {
    rf_block block = rf_frame_block(self->rows);
    rf_answers *answers = rf_answers_new(self->schema->class_count, block.rows);
    rf_learner_predict(learner, &block, answers);
    return answers;
}

char *rf_described(rf_learner *learner) {
    GString *words = g_string_new(NULL);
    learner->kind->describe(learner->state, words);
    return g_string_free(words, false);
}
