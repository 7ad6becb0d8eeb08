#include "engine/project/ledger/modules.h"

rf_modules *rf_modules_new(bool is_reference) {
    rf_modules *self = g_new0(rf_modules, 1);
    self->is_reference = is_reference;
    self->ids = rf_names_new();
    self->sheet = rf_sheet_new();
    self->modules = g_array_new(false, false, sizeof(rf_module));
    self->versions = g_array_new(false, false, sizeof(rf_version));
    self->origins = g_array_new(false, true, sizeof(rf_origin));
    self->pool = g_array_new(false, false, sizeof(uint32_t));
    self->column_since = g_array_new(false, false, sizeof(uint32_t));
    return self;
}

void rf_modules_free(rf_modules *self) {
    if (!self)
        return;
    rf_names_free(self->ids);
    rf_sheet_free(self->sheet);
    g_array_unref(self->modules);
    g_array_unref(self->versions);
    g_array_unref(self->origins);
    g_array_unref(self->pool);
    g_array_unref(self->column_since);
    g_free(self);
}

void rf_version_set_origin(rf_modules *self, uint32_t version, rf_origin origin) {
    if (version >= self->origins->len)
        g_array_set_size(self->origins, version + 1);
    g_array_index(self->origins, rf_origin, version) = origin;
}

uint32_t rf_version_ordinal(const rf_modules *self, uint32_t version) {
    uint32_t ordinal = 0;
    for (; version != RF_NONE; version = rf_version_at(self, version)->previous)
        ordinal++;
    return ordinal;
}

uint32_t rf_version_by_ordinal(const rf_modules *self, uint32_t module, double ordinal) {
    uint32_t version = rf_module_at(self, module)->version;
    for (uint32_t at = rf_version_ordinal(self, version); at > 0 && at != ordinal; at--)
        version = rf_version_at(self, version)->previous;
    return version;
}

uint32_t rf_last_labelled_version(const rf_modules *self, uint32_t module) {
    uint32_t version = rf_module_at(self, module)->version;
    while (version != RF_NONE && rf_version_at(self, version)->class == RF_NO_CLASS)
        version = rf_version_at(self, version)->previous;
    return version;
}

void rf_modules_widen(rf_modules *self, size_t column_count) {
    rf_sheet_grow(self->sheet, 0, column_count);
    while (self->column_since->len < column_count)
        g_array_append_val(self->column_since, self->versions->len);
}

void rf_pool_swap(rf_modules *self, uint32_t first, uint32_t second) {
    uint32_t *pool = (uint32_t *)self->pool->data;
    uint32_t version = pool[first];
    pool[first] = pool[second];
    pool[second] = version;
    rf_module_at(self, rf_version_at(self, pool[first])->module)->pool_place = first;
    rf_module_at(self, rf_version_at(self, pool[second])->module)->pool_place = second;
}

void rf_module_leave(rf_modules *self, uint32_t module) {
    rf_module *held = rf_module_at(self, module);
    const rf_version *version = rf_version_at(self, held->version);
    if (held->removed)
        return;
    self->current--;
    if (!version->complete) {
        self->incomplete--;
    } else if (version->class != RF_NO_CLASS) {
        self->labelled[version->class]--;
    } else {
        rf_pool_swap(self, held->pool_place, self->pool->len - 1);
        g_array_remove_index_fast(self->pool, self->pool->len - 1);
        held->pool_place = RF_NONE;
    }
}

void rf_module_enter(rf_modules *self, uint32_t module) {
    rf_module *held = rf_module_at(self, module);
    const rf_version *version = rf_version_at(self, held->version);
    if (held->removed)
        return;
    self->current++;
    if (!version->complete) {
        self->incomplete++;
    } else if (version->class != RF_NO_CLASS) {
        self->labelled[version->class]++;
    } else {
        held->pool_place = self->pool->len;
        g_array_append_val(self->pool, held->version);
    }
}
