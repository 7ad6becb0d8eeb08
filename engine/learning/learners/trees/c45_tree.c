#include "engine/learning/learners/trees/c45_tree.h"

void rf_c45_cut_back(rf_c45_node *self) {
    for (size_t b = 0; b < self->branch_count; b++) {
        rf_c45_cut_back(&self->branches[b]);
        g_free(self->branches[b].tally);
    }
    g_clear_pointer(&self->branches, g_free);
    self->branch_count = 0;
}

size_t rf_c45_largest_branch(const rf_c45_node *self) {
    size_t largest = 0;
    for (size_t b = 1; b < self->branch_count; b++)
        largest = self->branches[b].share >= self->branches[largest].share ? b : largest;
    return largest;
}

void rf_c45_freeze(const rf_c45_node *self, const rf_legend *legend, rf_writer *out) {
    RF_WRITE_ARRAY(out, self->tally, legend->class_count);
    RF_WRITE(out, self->weight);
    rf_write_count(out, self->branch_count);
    if (self->branch_count)
        rf_question_freeze(&self->question, out);
    for (size_t b = 0; b < self->branch_count; b++) {
        RF_WRITE(out, self->branches[b].value);
        RF_WRITE(out, self->branches[b].share);
    }
    for (size_t b = 0; b < self->branch_count; b++)
        rf_c45_freeze(&self->branches[b], legend, out);
}

void rf_c45_thaw(rf_c45_node *self, size_t level, const rf_legend *legend, rf_reader *in) {
    self->tally = rf_read_copy(in, legend->class_count, sizeof *self->tally);
    RF_READ(in, self->weight);
    size_t count = rf_read_count(in, 2 * sizeof(double));
    if (!count)
        return;
    self->question = rf_question_thaw(legend, in);
    in->failed |= level == RF_C45_DEEPEST_LEVEL || (!self->question.discrete && count != 2);
    if (in->failed)
        return;
    self->branch_count = count;
    self->branches = g_new0(rf_c45_node, count);
    for (size_t b = 0; b < count; b++) {
        RF_READ(in, self->branches[b].value);
        RF_READ(in, self->branches[b].share);
        in->failed |= !rf_legend_admits(legend, self->question.column, self->branches[b].value);
    }
    for (size_t b = 0; b < count; b++)
        rf_c45_thaw(&self->branches[b], level + 1, legend, in);
}
