#include "clients/scan/commit_order.h"

#include "proto/names.h"

typedef struct {
    int64_t time;
    uint32_t first_link, link_count; /* its parents, among the graph's links */
    uint32_t links_followed;
    bool reached, main_line;
} node;

/* Nodes are numbered as their ids are. HEAD is the first. */
typedef struct {
    rf_names *ids;
    GArray *nodes, *links;
    bool treeless;
} graph;

static node *node_at(const graph *self, uint32_t number) {
    return &g_array_index(self->nodes, node, number);
}

static uint32_t parent_of(const graph *self, const node *child, uint32_t which) {
    return g_array_index(self->links, uint32_t, child->first_link + which);
}

static uint32_t read_id(graph *self, const char **at) {
    rf_text id = {*at + 1, strcspn(*at + 1, " \n")};
    *at = id.bytes + id.length;
    uint32_t number = rf_names_intern(self->ids, id);
    g_array_set_size(self->nodes, rf_names_count(self->ids));
    return number;
}

/* Each line is "TIME ID PARENT...". */
static void read_graph(graph *self, const char *at) {
    while (*at) {
        node read = {.time = g_ascii_strtoll(at, (char **)&at, 10), .first_link = self->links->len};
        if (*at != ' ')
            return;
        uint32_t number = read_id(self, &at);
        for (; *at == ' '; read.link_count++) {
            uint32_t parent = read_id(self, &at);
            g_array_append_val(self->links, parent);
        }
        *node_at(self, number) = read;
        at += *at == '\n';
    }
}

static void place(rf_commit_order *self, const graph *all, uint32_t number) {
    const node *commit = node_at(all, number);
    const char *parent =
        commit->link_count ? rf_names_get(all->ids, parent_of(all, commit, 0)) : NULL;
    self->commits[self->count++] =
        (rf_commit_place){.id = g_string_chunk_insert(self->ids, rf_names_get(all->ids, number)),
                          .parent = parent ? g_string_chunk_insert(self->ids, parent) : NULL,
                          .time = commit->time,
                          .main_line = commit->main_line,
                          .merge = commit->link_count > 1,
                          .has_diff = commit->link_count <= 1 && !all->treeless};
}

/* Depth first from HEAD, first parents first, placing each commit after all its parents. */
static void place_all(rf_commit_order *self, const graph *all) {
    g_autofree uint32_t *stack = g_new0(uint32_t, all->nodes->len);
    node_at(all, 0)->main_line = node_at(all, 0)->reached = true;
    for (size_t depth = 1; depth;) {
        node *top = node_at(all, stack[depth - 1]);
        if (top->links_followed == top->link_count) {
            place(self, all, stack[--depth]);
            continue;
        }
        uint32_t which = top->links_followed++, number = parent_of(all, top, which);
        node *parent = node_at(all, number);
        if (parent->reached)
            continue;
        parent->reached = true;
        parent->main_line = top->main_line && which == 0;
        stack[depth++] = number;
    }
}

rf_commit_order *rf_commit_order_new(const rf_repository *repository, GError **error) {
    g_autoptr(GBytes) listing =
        rf_git(repository,
               RF_GIT_ARGUMENTS("rev-list", "--timestamp",
                                repository->treeless ? "-1" : "--parents", repository->head, "--"),
               NULL, error);
    if (!listing)
        return NULL;
    g_autoptr(rf_names) ids = rf_names_new();
    g_autoptr(GArray) nodes = g_array_new(false, true, sizeof(node));
    g_autoptr(GArray) links = g_array_new(false, false, sizeof(uint32_t));
    graph all = {ids, nodes, links, repository->treeless};
    rf_names_intern(ids, rf_text_of(repository->head));
    g_array_set_size(nodes, 1);
    read_graph(&all, g_bytes_get_data(listing, NULL));
    rf_commit_order *self = g_new0(rf_commit_order, 1);
    self->commits = g_new(rf_commit_place, nodes->len);
    self->ids = g_string_chunk_new(1 << 16);
    place_all(self, &all);
    return self;
}

void rf_commit_order_free(rf_commit_order *self) {
    if (!self)
        return;
    g_string_chunk_free(self->ids);
    g_free(self->commits);
    g_free(self);
}

size_t rf_commit_order_reach(const rf_commit_order *self, const char *id) {
    for (size_t reach = self->count; reach; reach--)
        if (self->commits[reach - 1].main_line && g_str_equal(self->commits[reach - 1].id, id))
            return reach;
    return 0;
}
