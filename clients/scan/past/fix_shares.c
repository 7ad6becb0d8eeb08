#include "clients/scan/past/fix_shares.h"

typedef struct {
    uint32_t row, commit;
    uint32_t hunk_lines;
} fixed_line;

struct rf_fix_shares {
    GArray *lines;
    size_t hunk_start;
    uint32_t *hunk_counts; /* by commit */
};

rf_fix_shares *rf_fix_shares_new(size_t commit_count) {
    rf_fix_shares *self = g_new(rf_fix_shares, 1);
    *self = (rf_fix_shares){g_array_new(false, false, sizeof(fixed_line)), 0,
                            g_new0(uint32_t, commit_count)};
    return self;
}

void rf_fix_shares_free(rf_fix_shares *self) {
    if (!self)
        return;
    g_free(self->hunk_counts);
    g_array_unref(self->lines);
    g_free(self);
}

void rf_fix_shares_add_line(rf_fix_shares *self, uint32_t row) {
    if (row != RF_NONE)
        g_array_append_vals(self->lines, &(fixed_line){.row = row}, 1);
}

void rf_fix_shares_end_hunk(rf_fix_shares *self, uint32_t commit) {
    size_t count = self->lines->len - self->hunk_start;
    self->hunk_counts[commit] += count > 0;
    for (; self->hunk_start < self->lines->len; self->hunk_start++) {
        fixed_line *line = &g_array_index(self->lines, fixed_line, self->hunk_start);
        *line = (fixed_line){line->row, commit, count};
    }
}

void rf_fix_shares_pay(const rf_fix_shares *self, double *fixes) {
    for (size_t i = 0; i < self->lines->len; i++) {
        const fixed_line *line = &g_array_index(self->lines, fixed_line, i);
        fixes[line->row] += 1.0 / line->hunk_lines / self->hunk_counts[line->commit];
    }
}
