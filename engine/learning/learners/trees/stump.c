#include "engine/learning/learners/trees/stump.h"

#include "engine/learning/learners/trees/question.h"
#include "engine/learning/learners/trees/splits.h"
#include "engine/learning/numeric/statistics.h"

typedef struct {
    rf_legend legend;
    bool asks; /* it does not if no column divides the rows */
    rf_question question;
    double chances[RF_REPLY_COUNT][RF_MAX_CLASSES]; /* by the schema's numbers */
    rf_class classes[RF_REPLY_COUNT];
} stump;

static rf_reply reply_of(const stump *self, const rf_block *block, size_t row) {
    if (!self->asks)
        return RF_MISSING;
    return rf_question_ask(&self->question, rf_block_column(block, self->question.column)[row]);
}

/* Rows with no cell in the column make a third branch. */
static double missing_impurity(const rf_splits *splits, const rf_sorted *rows, size_t column) {
    size_t class_count = splits->set->class_count;
    double tally[RF_MAX_CLASSES] = {0};
    const rf_entry *list = rf_sorted_list(rows, column);
    for (size_t i = rf_sorted_known(rows, column); i < rows->rows; i++)
        tally[rf_entry_class(list[i])] += splits->weights[rf_entry_row(list[i])];
    return rf_sum(tally, class_count) * rf_entropy(tally, class_count) * M_LN2;
}

static void choose_question(stump *self, const rf_training_set *set, const rf_sorted *rows,
                            const double *weights) {
    g_autoptr(rf_splits) splits = rf_splits_new(set, weights);
    rf_class classes[RF_MAX_CLASSES];
    for (size_t k = 0; k < set->class_count; k++)
        classes[k] = k;
    double least = INFINITY;
    for (size_t c = 0; c < set->columns; c++) {
        rf_splits_measure(splits, rows, c, classes, set->class_count);
        size_t count = rf_splits_count(splits, c);
        if (!count)
            continue;
        size_t run = rf_splits_purest(splits, 0, count);
        double impurity = splits->yes_impurity[run] + splits->no_impurity[run] +
                          missing_impurity(splits, rows, c);
        if (impurity < least) {
            least = impurity - 1e-11 * set->weight;
            self->question = rf_question_at(set, rows, c, run);
            self->asks = true;
        }
    }
}

static void find_chances(stump *self, const rf_training_set *set, const double *weights) {
    rf_block block = rf_frame_block(set->frame);
    for (size_t r = 0; r < set->rows; r++)
        self->chances[reply_of(self, &block, r)][set->frame->classes[r]] += weights[r];
    double all[RF_MAX_CLASSES];
    for (size_t k = 0; k < RF_MAX_CLASSES; k++)
        all[k] = self->chances[RF_YES][k] + self->chances[RF_NO][k] + self->chances[RF_MISSING][k];
    for (rf_reply reply = RF_YES; reply < RF_REPLY_COUNT; reply++) {
        double *chances = self->chances[reply];
        if (rf_sum(chances, RF_MAX_CLASSES) == 0)
            memcpy(chances, all, sizeof all);
        double sum = rf_sum(chances, RF_MAX_CLASSES);
        for (size_t k = 0; k < RF_MAX_CLASSES; k++)
            chances[k] /= sum;
        self->classes[reply] = rf_heaviest_class(chances, RF_MAX_CLASSES);
    }
}

static void predict(void *state, const rf_block *block, const rf_answers *answers) {
    const stump *self = state;
    for (size_t r = 0; r < block->rows; r++) {
        rf_reply reply = reply_of(self, block, r);
        answers->classes[r] = self->classes[reply];
        for (size_t k = 0; k < self->legend.schema->class_count; k++)
            answers->chances[k * answers->stride + r] = self->chances[reply][k];
    }
}

static void describe(void *state, GString *words) {
    const stump *self = state;
    for (rf_reply reply = self->asks ? RF_YES : RF_MISSING; reply < RF_REPLY_COUNT; reply++) {
        if (self->asks) {
            g_string_append_printf(words, "%s ",
                                   rf_legend_column(&self->legend, self->question.column));
            rf_question_describe(&self->question, reply, &self->legend, words);
            g_string_append(words, ": ");
        }
        g_string_append_printf(words, "%s\n",
                               rf_names_get(self->legend.schema->classes, self->classes[reply]));
    }
}

static void freeze(const void *state, rf_writer *out) {
    const stump *self = state;
    rf_write_count(out, self->asks);
    if (self->asks)
        rf_question_freeze(&self->question, out);
    for (rf_reply reply = RF_YES; reply < RF_REPLY_COUNT; reply++)
        for (size_t k = 0; k < self->legend.class_count; k++)
            RF_WRITE(out, self->chances[reply][self->legend.classes[k]]);
}

static void thaw(void *state, rf_reader *in) {
    stump *self = state;
    self->asks = rf_read_below(in, 2);
    if (self->asks)
        self->question = rf_question_thaw(&self->legend, in);
    for (rf_reply reply = RF_YES; reply < RF_REPLY_COUNT; reply++) {
        for (size_t k = 0; k < self->legend.class_count; k++)
            RF_READ(in, self->chances[reply][self->legend.classes[k]]);
        self->classes[reply] =
            rf_heaviest_class(self->chances[reply], self->legend.schema->class_count);
    }
}

rf_learner *rf_stump_blank(const rf_legend *legend) {
    static const rf_learner_kind kind = {.name = "stump",
                                         .destroy = g_free,
                                         .predict = predict,
                                         .describe = describe,
                                         .freeze = freeze,
                                         .thaw = thaw};
    stump *self = g_new0(stump, 1);
    self->legend = *legend;
    return rf_learner_of(&kind, self, kind.name);
}

rf_learner *rf_stump_new(const rf_training_set *set, const rf_sorted *rows, const double *weights) {
    rf_learner *self = rf_stump_blank(&set->legend);
    choose_question(self->state, set, rows, weights);
    find_chances(self->state, set, weights);
    return self;
}
