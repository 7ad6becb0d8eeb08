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
