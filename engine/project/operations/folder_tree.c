#include "engine/project/operations/folder_tree.h"

/* A folder's key is its parent's number, in this many letters, and then its name. */
enum { PARENT_LETTERS = 8 };

typedef struct {
    uint32_t parent;
    bool is_file;
} folder_entry;

struct rf_folder_tree {
    char separator;
    rf_names *keys;
    GArray *folders;
    uint32_t *of_modules;
    GString *key;
};

static folder_entry *folder_at(const rf_folder_tree *self, uint32_t folder) {
    return &g_array_index(self->folders, folder_entry, folder);
}

static rf_text key_of(const rf_folder_tree *self, uint32_t parent, rf_text name) {
    g_string_set_size(self->key, PARENT_LETTERS + name.length);
    for (size_t i = 0; i < PARENT_LETTERS; i++)
        self->key->str[i] = (char)('a' + (parent >> 4 * i & 15));
    memcpy(self->key->str + PARENT_LETTERS, name.bytes, name.length);
    return (rf_text){self->key->str, self->key->len};
}

/* Takes the first part off a path. */
static rf_text take_name(const rf_folder_tree *self, rf_text *path) {
    const char *end = memchr(path->bytes, self->separator, path->length);
    rf_text name = {path->bytes, end ? (size_t)(end - path->bytes) : path->length};
    size_t taken = name.length + (end != NULL);
    *path = (rf_text){path->bytes + taken, path->length - taken};
    return name;
}

static uint32_t enter(rf_folder_tree *self, rf_text path) {
    uint32_t folder = RF_ROOT_FOLDER;
    while (path.length > 0) {
        folder_entry added = {.parent = folder};
        folder = rf_names_intern(self->keys, key_of(self, folder, take_name(self, &path)));
        if (folder == self->folders->len)
            g_array_append_val(self->folders, added);
    }
    return folder;
}

static char separator_in(const rf_ledger *ledger) {
    const rf_names *ids = ledger->local->ids;
    bool has_slashes = rf_names_count(ledger->paths) > 0;
    for (size_t module = 0; module < rf_names_count(ids) && !has_slashes; module++)
        has_slashes = strchr(rf_names_get(ids, module), '/');
    return has_slashes ? '/' : '.';
}

/* For each of the ledger's paths, plus one, its folder if it has functions, and else the root. */
static uint32_t *enter_files(rf_folder_tree *self, const rf_ledger *ledger) {
    const rf_modules *table = ledger->local;
    uint32_t *files = g_new0(uint32_t, rf_names_count(ledger->paths) + 1);
    for (uint32_t module = 0; module < table->modules->len; module++) {
        uint32_t path_plus_one = rf_module_origin(table, module).path_plus_one;
        if (!path_plus_one || files[path_plus_one] || rf_module_at(table, module)->removed)
            continue;
        rf_text path = rf_names_text(ledger->paths, path_plus_one - 1);
        if (path.length == 0 || rf_text_equal(path, rf_names_text(table->ids, module)))
            continue;
        files[path_plus_one] = enter(self, path);
        folder_at(self, files[path_plus_one])->is_file = true;
    }
    return files;
}

static void place_modules(rf_folder_tree *self, const rf_ledger *ledger) {
    const rf_modules *table = ledger->local;
    g_autofree uint32_t *files = enter_files(self, ledger);
    rf_text last = {"", 0}; /* neighbours tend to share a folder */
    uint32_t last_folder = RF_ROOT_FOLDER;
    for (uint32_t module = 0; module < table->modules->len; module++) {
        self->of_modules[module] = files[rf_module_origin(table, module).path_plus_one];
        if (self->of_modules[module] != RF_ROOT_FOLDER || rf_module_at(table, module)->removed)
            continue;
        const char *id = rf_names_get(table->ids, module), *end = strrchr(id, self->separator);
        rf_text path = {id, end ? end + 1 - id : 0};
        if (!rf_text_equal(path, last))
            last_folder = enter(self, last = path);
        self->of_modules[module] = last_folder;
    }
}

rf_folder_tree *rf_folder_tree_new(const rf_ledger *ledger) {
    rf_folder_tree *self = g_new(rf_folder_tree, 1);
    *self = (rf_folder_tree){separator_in(ledger), rf_names_new(),
                             g_array_new(false, false, sizeof(folder_entry)),
                             g_new(uint32_t, ledger->local->modules->len + 1), g_string_new(NULL)};
    folder_entry root = {.parent = RF_NONE};
    g_array_append_val(self->folders, root);
    rf_names_intern(self->keys, key_of(self, RF_NONE, rf_text_of("")));
    place_modules(self, ledger);
    return self;
}

void rf_folder_tree_free(rf_folder_tree *self) {
    if (!self)
        return;
    rf_names_free(self->keys);
    g_array_unref(self->folders);
    g_free(self->of_modules);
    g_string_free(self->key, true);
    g_free(self);
}

size_t rf_folder_count(const rf_folder_tree *self) {
    return self->folders->len;
}

uint32_t rf_folder_of(const rf_folder_tree *self, uint32_t module) {
    return self->of_modules[module];
}

uint32_t rf_folder_parent(const rf_folder_tree *self, uint32_t folder) {
    return folder_at(self, folder)->parent;
}

bool rf_folder_is_file(const rf_folder_tree *self, uint32_t folder) {
    return folder_at(self, folder)->is_file;
}

uint32_t rf_folder_find(const rf_folder_tree *self, const char *path) {
    uint32_t folder = RF_ROOT_FOLDER;
    for (rf_text rest = rf_text_of(path); rest.length > 0 && folder != RF_NONE;) {
        rf_text name = take_name(self, &rest);
        uint32_t found = rf_names_find(self->keys, key_of(self, folder, name));
        if (found != RF_NONE || !rf_text_equal(name, rf_text_of(".")))
            folder = found;
    }
    return folder;
}

bool rf_folder_holds(const rf_folder_tree *self, uint32_t folder, uint32_t module) {
    uint32_t own = self->of_modules[module];
    while (own > folder)
        own = folder_at(self, own)->parent;
    return own == folder;
}

const char *rf_folder_name(const rf_folder_tree *self, uint32_t folder) {
    return rf_names_get(self->keys, folder) + PARENT_LETTERS;
}

char *rf_folder_path(const rf_folder_tree *self, uint32_t folder) {
    GString *path = g_string_new(NULL);
    for (; folder != RF_ROOT_FOLDER; folder = folder_at(self, folder)->parent)
        g_string_prepend(g_string_prepend_c(path, self->separator), rf_folder_name(self, folder));
    return g_string_free(path, false);
}
