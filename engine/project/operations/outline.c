#include "engine/project/operations/outline.h"

struct rf_outline {
    const rf_ledger *ledger;
    char separator;
    GString *folder;
};

rf_outline *rf_outline_new(const rf_ledger *ledger) {
    const rf_names *ids = ledger->local->ids;
    bool has_slashes = rf_names_count(ledger->paths) > 0;
    for (size_t module = 0; module < rf_names_count(ids) && !has_slashes; module++)
        has_slashes = strchr(rf_names_get(ids, module), '/');
    rf_outline *self = g_new(rf_outline, 1);
    *self = (rf_outline){ledger, has_slashes ? '/' : '.', g_string_new(NULL)};
    return self;
}

void rf_outline_free(rf_outline *self) {
    if (!self)
        return;
    g_string_free(self->folder, true);
    g_free(self);
}

char rf_outline_separator(const rf_outline *self) {
    return self->separator;
}

rf_text rf_outline_folder(rf_outline *self, uint32_t module) {
    const rf_ledger *ledger = self->ledger;
    const char *id = rf_names_get(ledger->local->ids, module);
    uint32_t path_plus_one = rf_module_origin(ledger->local, module).path_plus_one;
    const char *path = path_plus_one ? rf_names_get(ledger->paths, path_plus_one - 1) : id;
    if (strcmp(path, id) != 0) {
        g_string_append_c(g_string_assign(self->folder, path), self->separator);
        return (rf_text){self->folder->str, self->folder->len};
    }
    const char *last = strrchr(id, self->separator);
    return (rf_text){id, last ? last + 1 - id : 0};
}

bool rf_outline_is_under(rf_outline *self, uint32_t module, rf_text folder) {
    rf_text own = rf_outline_folder(self, module);
    if (own.length < folder.length || memcmp(own.bytes, folder.bytes, folder.length) != 0)
        return false;
    /* "src" holds src/a.c, and not src2/a.c. */
    return folder.length == 0 || folder.bytes[folder.length - 1] == self->separator ||
           (own.length > folder.length && own.bytes[folder.length] == self->separator);
}
