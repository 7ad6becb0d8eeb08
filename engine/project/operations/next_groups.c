#include "engine/project/operations/next_groups.h"

typedef struct {
    rf_rollup sum;
    uint32_t folder; /* RF_NONE for a module that is a file by itself */
    uint32_t first;  /* the place, in the assessment, of the module to read first */
} group;

static uint32_t folder_for(const rf_folder_tree *tree, uint32_t module, rf_per per) {
    uint32_t folder = rf_folder_of(tree, module);
    if (rf_folder_is_file(tree, folder))
        return per == RF_PER_FILE ? folder : rf_folder_parent(tree, folder);
    return per == RF_PER_FILE ? RF_NONE : folder;
}

static GArray *gather(const rf_modules *table, const rf_folder_tree *tree, const rf_assessment *all,
                      rf_per per) {
    GArray *groups = g_array_new(false, false, sizeof(group));
    g_autofree uint32_t *numbers_plus_one = g_new0(uint32_t, rf_folder_count(tree));
    for (uint32_t i = 0; i < all->count; i++) {
        uint32_t folder = folder_for(tree, rf_version_at(table, all->rows[i])->module, per);
        uint32_t number = folder == RF_NONE ? RF_NONE : numbers_plus_one[folder] - 1;
        if (number == RF_NONE) {
            group added = {.folder = folder, .first = i};
            number = groups->len;
            g_array_append_val(groups, added);
        }
        if (folder != RF_NONE)
            numbers_plus_one[folder] = number + 1;
        group *own = &g_array_index(groups, group, number);
        rf_rollup_add(&own->sum, all, i);
        if (all->merits[i] > all->merits[own->first])
            own->first = i;
    }
    return groups;
}

/* Its rows are the groups' numbers. */
static rf_assessment assess(const GArray *groups, const rf_assessment *all, uint32_t *numbers) {
    rf_assessment self = rf_assessment_like(all, numbers, groups->len);
    for (uint32_t g = 0; g < groups->len; g++) {
        const rf_rollup *sum = &g_array_index(groups, group, g).sum;
        numbers[g] = g;
        self.risks[g] = rf_rollup_risk(sum);
        self.sizes[g] = sum->size;
        self.merits[g] = rf_rollup_merit(sum, all->order);
    }
    return self;
}

static json_t *describe(const rf_ledger *ledger, const rf_folder_tree *tree,
                        const rf_assessment *all, rf_reasons *reasons, const group *own) {
    rf_ranked ranked = rf_assessed_at(all, own->first);
    g_autoptr(json_t) first = rf_describe_ranked(ledger, all, &ranked, reasons);
    json_t *entry = json_copy(first);
    json_object_update_new(entry, rf_describe_rollup(&own->sum, all->is_sized));
    json_object_set(entry, "first", json_object_get(first, "id"));
    if (own->folder == RF_NONE)
        return entry;
    g_autofree char *path = rf_folder_path(tree, own->folder);
    const char *name = rf_string_at(first, "id");
    size_t length = strlen(path);
    bool is_file = rf_folder_is_file(tree, own->folder);
    if (is_file)
        path[--length] = '\0';
    if (g_str_has_prefix(name, path))
        name += length + (is_file && name[length]);
    g_autofree char *why =
        g_strdup_printf("start with %s: %s", *name ? name : "the lines outside its functions",
                        rf_string_at(first, "why"));
    json_object_update_new(entry, json_pack("{ss ss ss sn sn sn sn}", "id", length ? path : "./",
                                            "path", length ? path : "./", "why", why, "version",
                                            "line", "end_line", "label"));
    return entry;
}

json_t *rf_list_groups(const rf_ledger *ledger, const rf_assessment *all, rf_reasons *reasons,
                       const rf_wish *wish, size_t *matched) {
    g_autoptr(rf_folder_tree) tree = rf_folder_tree_new(ledger);
    g_autoptr(GArray) groups = gather(ledger->local, tree, all, wish->per);
    g_autofree uint32_t *numbers = g_new(uint32_t, groups->len + 1);
    g_auto(rf_assessment) wholes = assess(groups, all, numbers);
    g_autoptr(GArray) list = rf_assessment_list(&wholes, wish->most, wish->budget);
    json_t *entries = json_array();
    for (size_t i = 0; i < list->len; i++) {
        const group *own = &g_array_index(groups, group, g_array_index(list, rf_ranked, i).row);
        json_array_append_new(entries, describe(ledger, tree, all, reasons, own));
    }
    *matched = groups->len;
    return entries;
}
