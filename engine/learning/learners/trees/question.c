#include "engine/learning/learners/trees/question.h"

#include "engine/learning/discretizers/discretizer.h"

rf_question rf_question_at(const rf_training_set *set, const rf_sorted *rows, size_t column,
                           size_t run) {
    const rf_entry *list = rf_sorted_list(rows, column);
    size_t first = 0;
    bool discrete = rf_training_set_is_discrete(set, column);
    for (size_t runs = 0; runs < run + !discrete; first++)
        runs += rf_entry_rank(list[first]) != rf_entry_rank(list[first + 1]);
    const double *cells = rf_training_set_column(set, column);
    double value = cells[rf_entry_row(list[first])];
    if (!discrete)
        value = rf_cut_between(cells[rf_entry_row(list[first - 1])], value);
    return (rf_question){column, discrete, value};
}

void rf_question_describe(const rf_question *self, rf_reply reply, const rf_legend *legend,
                          GString *words) {
    if (reply == RF_MISSING)
        g_string_append(words, "is missing");
    else if (self->discrete)
        g_string_append_printf(words, "%s %s", reply == RF_YES ? "=" : "!=",
                               rf_legend_value(legend, self->column, self->value));
    else
        g_string_append_printf(words, "%s %.12g", reply == RF_YES ? "<=" : ">", self->value);
}

void rf_question_freeze(const rf_question *self, rf_writer *out) {
    rf_write_count(out, self->column);
    RF_WRITE(out, self->value);
}

rf_question rf_question_thaw(const rf_legend *legend, rf_reader *in) {
    rf_question self = {.column = rf_read_below(in, legend->schema->column_count)};
    RF_READ(in, self.value);
    if (in->failed)
        return self;
    self.discrete = legend->schema->columns[self.column].type == RF_DISCRETE;
    in->failed = !rf_legend_admits(legend, self.column, self.value);
    return self;
}
