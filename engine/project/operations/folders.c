/* The operation `folders`. */
#include "engine/learning/selection/ranking.h"
#include "engine/project/operations/operations.h"
#include "engine/project/operations/outline.h"

enum { DEFAULT_COUNT = 200 };

/* A folder, or one module. */
typedef struct {
    uint32_t folder; /* a number among the subfolders, or RF_NONE */
    uint32_t first_module, modules;
    double size, weight, weighted_risk, highest;
} entry;

typedef struct {
    const rf_ledger *ledger;
    rf_outline *outline;
    GString *under;
    rf_names *subfolders;
    GArray *folder_entries, *module_entries;
} listing;

/* The versions at hand under `under`, which becomes the deepest folder that holds them all. */
static GArray *find_members(listing *self, rf_text under) {
    const rf_modules *table = self->ledger->local;
    GArray *versions = g_array_new(false, false, sizeof(uint32_t));
    g_string_append_len(self->under, under.bytes, (gssize)under.length);
    for (uint32_t module = 0; module < table->modules->len; module++) {
        if (!rf_module_is_at_hand(table, module) ||
            !rf_outline_is_under(self->outline, module, under))
            continue;
        rf_text folder = rf_outline_folder(self->outline, module);
        if (versions->len == 0)
            g_string_append_len(g_string_truncate(self->under, 0), folder.bytes,
                                (gssize)folder.length);
        size_t shared = 0;
        for (size_t i = 0; i < folder.length && folder.bytes[i] == self->under->str[i]; i++)
            if (folder.bytes[i] == rf_outline_separator(self->outline))
                shared = i + 1;
        g_string_truncate(self->under, shared);
        g_array_append_val(versions, rf_module_at(table, module)->version);
    }
    return versions;
}

static entry *entry_of(listing *self, uint32_t module) {
    rf_text folder = rf_outline_folder(self->outline, module);
    entry added = {RF_NONE, module, .highest = NAN};
    if (folder.length == self->under->len) {
        g_array_append_val(self->module_entries, added);
        return &g_array_index(self->module_entries, entry, self->module_entries->len - 1);
    }
    const char *name = folder.bytes + self->under->len;
    const char *end = strchr(name, rf_outline_separator(self->outline));
    added.folder = rf_names_intern(self->subfolders, (rf_text){name, end - name});
    if (added.folder == self->folder_entries->len)
        g_array_append_val(self->folder_entries, added);
    return &g_array_index(self->folder_entries, entry, added.folder);
}

static void count_member(listing *self, uint32_t version, double risk) {
    entry *sum = entry_of(self, rf_version_at(self->ledger->local, version)->module);
    double size = fmax(rf_version_size(self->ledger, version), 0);
    sum->modules++;
    sum->size += size;
    if (isnan(risk))
        return;
    sum->weight += fmax(size, 1);
    sum->weighted_risk += fmax(size, 1) * risk;
    sum->highest = fmax(sum->highest, risk);
}

static int largest_first(const void *left, const void *right) {
    const entry *first = left;
    const entry *second = right;
    if (first->size != second->size)
        return first->size > second->size ? -1 : 1;
    return (first->modules < second->modules) - (first->modules > second->modules);
}

static json_t *describe_entry(const listing *self, const entry *sum) {
    const char *id = rf_names_get(self->ledger->local->ids, sum->first_module);
    const char *name = g_str_has_prefix(id, self->under->str) ? id + self->under->len : id;
    g_autofree char *under = NULL;
    if (sum->folder != RF_NONE) {
        name = rf_names_get(self->subfolders, sum->folder);
        under =
            g_strdup_printf("%s%s%c", self->under->str, name, rf_outline_separator(self->outline));
    }
    bool sized = self->ledger->schema->size_column != RF_NONE;
    return json_pack(
        "{ss ss? ss? si so so so}", "name", name, "under", under, "id", under ? NULL : id,
        "modules", (int)sum->modules, "size", rf_json_number(sized ? sum->size : NAN), "risk",
        rf_json_number(sum->weighted_risk / sum->weight), "highest", rf_json_number(sum->highest));
}

bool rf_handle_folders(rf_turn *turn, G_GNUC_UNUSED GError **error) {
    g_autoptr(rf_outline) outline = rf_outline_new(turn->ledger);
    g_autoptr(GString) under = g_string_new(NULL);
    g_autoptr(rf_names) subfolders = rf_names_new();
    g_autoptr(GArray) sums = g_array_new(false, false, sizeof(entry));
    g_autoptr(GArray) module_entries = g_array_new(false, false, sizeof(entry));
    listing self = {turn->ledger, outline, under, subfolders, sums, module_entries};
    g_autoptr(GArray) members = find_members(&self, rf_text_of(rf_turn_text(turn, "under", "")));
    rf_pool pool = rf_turn_pool(turn, (const uint32_t *)members->data, members->len);
    g_autofree double *risks = g_new(double, pool.count + 1);
    rf_pool_risks(&pool, risks);
    for (size_t i = 0; i < pool.count; i++)
        count_member(&self, pool.rows[i], risks[i]);
    g_array_append_vals(sums, module_entries->data, module_entries->len);
    g_array_sort(sums, largest_first);
    size_t count =
        MIN(rf_turn_count(turn, "n", DEFAULT_COUNT), MIN(sums->len, (size_t)RF_MAX_RANKED));
    json_t *entries = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(entries, describe_entry(&self, &g_array_index(sums, entry, i)));
    rf_turn_reply(turn, "{ss so si}", "under", under->str, "entries", entries, "omitted",
                  (int)(sums->len - count));
    return true;
}
