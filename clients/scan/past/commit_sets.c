#include "clients/scan/past/commit_sets.h"

enum { REMEMBERED_JOINS = 256 };

typedef struct {
    rf_commit_set parts[2]; /* of a union */
    uint32_t listed_in;     /* the number of the last list that met it */
} node;

struct rf_commit_sets {
    size_t commit_count;
    GArray *nodes; /* the commits, and then the unions */
    /* Neighbouring lines mostly ask for the same union. */
    rf_commit_set joins[REMEMBERED_JOINS];
    GArray *list, *pending;
    uint32_t list_number;
};

rf_commit_sets *rf_commit_sets_new(size_t commit_count) {
    rf_commit_sets *self = g_new(rf_commit_sets, 1);
    *self = (rf_commit_sets){
        .commit_count = commit_count,
        .nodes = g_array_set_size(g_array_new(false, true, sizeof(node)), commit_count),
        .list = g_array_new(false, false, sizeof(uint32_t)),
        .pending = g_array_new(false, false, sizeof(rf_commit_set))};
    return self;
}

void rf_commit_sets_free(rf_commit_sets *self) {
    if (!self)
        return;
    g_array_unref(self->pending);
    g_array_unref(self->list);
    g_array_unref(self->nodes);
    g_free(self);
}

rf_commit_set rf_commit_sets_join(rf_commit_sets *self, rf_commit_set one, rf_commit_set other) {
    if (one == other || one == RF_NONE || other == RF_NONE)
        return MIN(one, other);
    rf_commit_set *known = &self->joins[(one * 31 + other) % REMEMBERED_JOINS];
    const node *last = &g_array_index(self->nodes, node, *known);
    if (last->parts[0] != one || last->parts[1] != other) {
        *known = self->nodes->len;
        g_array_append_vals(self->nodes, &(node){.parts = {one, other}}, 1);
    }
    return *known;
}

const GArray *rf_commit_sets_start_list(rf_commit_sets *self) {
    self->list_number++;
    return g_array_set_size(self->list, 0);
}

void rf_commit_sets_list(rf_commit_sets *self, rf_commit_set set) {
    for (size_t waiting = 0; set != RF_NONE;) {
        node *met = &g_array_index(self->nodes, node, set);
        bool is_new = met->listed_in != self->list_number;
        met->listed_in = self->list_number;
        if (is_new && set >= self->commit_count) {
            if (waiting == self->pending->len)
                g_array_set_size(self->pending, 2 * waiting + 1);
            g_array_index(self->pending, rf_commit_set, waiting++) = met->parts[1];
            set = met->parts[0];
            continue;
        }
        if (is_new)
            g_array_append_val(self->list, set);
        set = waiting ? g_array_index(self->pending, rf_commit_set, --waiting) : RF_NONE;
    }
}

bool rf_commit_sets_has_listed(const rf_commit_sets *self, uint32_t commit) {
    return g_array_index(self->nodes, node, commit).listed_in == self->list_number;
}
