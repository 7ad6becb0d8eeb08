/* The operation `folders`. */
#include "engine/learning/selection/rollup.h"
#include "engine/project/operations/folder_tree.h"
#include "engine/project/operations/listing.h"
#include "engine/project/operations/operations.h"

enum { DEFAULT_COUNT = 200, MOST_DEPTH = 8 };

/* A folder, or one module. */
typedef struct {
    uint32_t folder; /* or RF_NONE */
    uint32_t version;
    rf_rollup sum;
} entry;

typedef struct {
    const rf_ledger *ledger;
    const rf_folder_tree *tree;
    const rf_assessment *modules;
    rf_rollup *sums; /* of each folder */
    /* What each folder holds, as linked lists: subfolders, and places in `modules`. */
    uint32_t *first_folder, *next_folder, *first_module, *next_module;
    size_t most, room; /* the entries that one folder may list, and that the reply still may */
} map;

static void clear_map(map *self) {
    g_free(self->sums);
    g_free(self->first_folder);
    g_free(self->next_folder);
    g_free(self->first_module);
    g_free(self->next_module);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(map, clear_map)

static uint32_t *new_links(size_t count) {
    return memset(g_new(uint32_t, count + 1), 0xff, (count + 1) * sizeof(uint32_t));
}

static void fill(map *self) {
    size_t folders = rf_folder_count(self->tree);
    self->sums = g_new0(rf_rollup, folders);
    self->first_folder = new_links(folders);
    self->next_folder = new_links(folders);
    self->first_module = new_links(folders);
    self->next_module = new_links(self->modules->count);
    for (size_t i = self->modules->count; i-- > 0;) {
        uint32_t module = rf_version_at(self->ledger->local, self->modules->rows[i])->module;
        uint32_t folder = rf_folder_of(self->tree, module);
        rf_rollup_add(&self->sums[folder], self->modules, i);
        self->next_module[i] = self->first_module[folder];
        self->first_module[folder] = i;
    }
    for (uint32_t folder = folders - 1; folder > RF_ROOT_FOLDER; folder--) {
        uint32_t parent = rf_folder_parent(self->tree, folder);
        if (self->sums[folder].count == 0)
            continue;
        rf_rollup_merge(&self->sums[parent], &self->sums[folder]);
        self->next_folder[folder] = self->first_folder[parent];
        self->first_folder[parent] = folder;
    }
}

/* The deepest folder that holds all that this one does. */
static uint32_t deepest(const map *self, uint32_t folder) {
    for (uint32_t inner; (inner = self->first_folder[folder]) != RF_NONE &&
                         self->sums[inner].count == self->sums[folder].count;)
        folder = inner;
    return folder;
}

static int largest_first(const void *left, const void *right) {
    const rf_rollup *first = &((const entry *)left)->sum, *second = &((const entry *)right)->sum;
    if (first->size != second->size)
        return first->size > second->size ? -1 : 1;
    return (first->count < second->count) - (first->count > second->count);
}

static GArray *entries_in(const map *self, uint32_t folder) {
    GArray *entries = g_array_new(false, false, sizeof(entry));
    for (uint32_t f = self->first_folder[folder]; f != RF_NONE; f = self->next_folder[f]) {
        entry added = {f, RF_NONE, self->sums[f]};
        g_array_append_val(entries, added);
    }
    for (uint32_t i = self->first_module[folder]; i != RF_NONE; i = self->next_module[i]) {
        entry added = {RF_NONE, .version = self->modules->rows[i]};
        rf_rollup_add(&added.sum, self->modules, i);
        g_array_append_val(entries, added);
    }
    g_array_sort(entries, largest_first);
    return entries;
}

/* What is left of an id within its folder: "f" of "src/a.c:f", and "a.c" of its other lines. */
static const char *short_name(const map *self, uint32_t folder, const char *under, const char *id) {
    size_t length = strlen(under);
    if (!rf_folder_is_file(self->tree, folder))
        return g_str_has_prefix(id, under) ? id + length : id;
    if (strncmp(id, under, length - 1) != 0)
        return id;
    return id[length - 1] ? id + length : rf_folder_name(self->tree, folder);
}

static json_t *describe_module(const map *self, uint32_t folder, const char *under,
                               uint32_t version) {
    const rf_modules *table = self->ledger->local;
    json_t *module = rf_describe_version(self->ledger, table, version);
    const char *name = short_name(self, folder, under, rf_string_at(module, "id"));
    json_object_update_new(
        module,
        json_pack("{ss ss sn so}", "name", name, "kind", "module", "under", "label",
                  rf_describe_class(self->ledger, table, rf_version_at(table, version)->class)));
    return module;
}

static json_t *describe_contents(map *self, uint32_t folder, size_t depth);

static json_t *describe_folder(map *self, uint32_t folder, size_t depth) {
    g_autofree char *under = rf_folder_path(self->tree, folder);
    return json_pack("{ss ss ss sn so*}", "name", rf_folder_name(self->tree, folder), "kind",
                     rf_folder_is_file(self->tree, folder) ? "file" : "folder", "under", under,
                     "id", "inner", depth > 1 ? describe_contents(self, folder, depth - 1) : NULL);
}

static json_t *describe_contents(map *self, uint32_t outermost, size_t depth) {
    uint32_t folder = deepest(self, outermost);
    g_autofree char *under = rf_folder_path(self->tree, folder);
    g_autoptr(GArray) entries = entries_in(self, folder);
    size_t count = MIN(MIN(self->most, self->room), entries->len);
    bool is_sized = self->ledger->schema->size_column != RF_NONE;
    self->room -= count;
    json_t *listed = json_array();
    for (size_t i = 0; i < count; i++) {
        const entry *each = &g_array_index(entries, entry, i);
        const rf_rollup *sum = &each->sum;
        json_t *described = each->folder == RF_NONE
                                ? describe_module(self, folder, under, each->version)
                                : describe_folder(self, each->folder, depth);
        json_object_update_new(described,
                               json_pack("{si so so so so}", "modules", (int)sum->count, "size",
                                         rf_json_number(is_sized ? sum->size : NAN), "risk",
                                         rf_json_number(rf_rollup_mean_risk(sum)), "highest",
                                         rf_json_number(rf_rollup_highest_risk(sum)), "density",
                                         rf_json_number(is_sized ? rf_rollup_density(sum) : NAN)));
        json_array_append_new(listed, described);
    }
    return json_pack("{ss so si}", "under", under, "entries", listed, "omitted",
                     (int)(entries->len - count));
}

bool rf_handle_folders(rf_turn *turn, GError **error) {
    size_t depth = rf_turn_count(turn, "depth", 1);
    if (depth < 1 || depth > MOST_DEPTH)
        return rf_fail(error, RF_ERROR_INVALID, "depth: must be from 1 to %d", MOST_DEPTH);
    g_autoptr(rf_folder_tree) tree = rf_folder_tree_new(turn->ledger);
    const char *under = rf_turn_text(turn, "under", "");
    uint32_t folder = rf_folder_find(tree, under);
    g_autoptr(GArray) members = rf_versions_under(turn->ledger->local, tree, folder, true);
    rf_pool pool = rf_turn_pool(turn, (const uint32_t *)members->data, members->len);
    rf_reply_order(turn, pool.order);
    if (folder == RF_NONE) {
        rf_turn_reply(turn, "{ss s[] si}", "under", under, "entries", "omitted", 0);
        return true;
    }
    g_auto(rf_assessment) modules = rf_pool_assess(&pool, pool.order);
    g_auto(map) self = {turn->ledger, tree, &modules,
                        .most = rf_turn_count(turn, "n", DEFAULT_COUNT), .room = RF_MAX_RANKED};
    fill(&self);
    json_object_update_new(turn->reply, describe_contents(&self, folder, depth));
    return true;
}
