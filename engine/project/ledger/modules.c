#include "engine/project/ledger/modules.h"

rf_modules *rf_modules_new(bool is_reference) {
    rf_modules *self = g_new0(rf_modules, 1);
    self->is_reference = is_reference;
    self->ids = rf_names_new();
    self->sheet = rf_sheet_new();
    self->modules = g_array_new(false, false, sizeof(rf_module));
    self->versions = g_array_new(false, false, sizeof(rf_version));
    self->origins = g_array_new(false, true, sizeof(rf_origin));
    self->past = rf_sheet_new();
    self->frozen = g_array_new(false, false, sizeof(rf_frozen_row));
    self->module_numbers = rf_numbering_new();
    self->version_numbers = rf_numbering_new();
    self->stamps = g_array_new(false, true, sizeof(uint32_t));
    self->orphans = g_hash_table_new(NULL, NULL);
    self->waits = g_array_new(false, false, sizeof(rf_wait));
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
    rf_sheet_free(self->past);
    g_array_unref(self->frozen);
    g_array_unref(self->module_numbers);
    g_array_unref(self->version_numbers);
    g_array_unref(self->stamps);
    g_hash_table_unref(self->orphans);
    g_array_unref(self->waits);
    g_array_unref(self->pool);
    g_array_unref(self->column_since);
    g_free(self);
}

void rf_version_set_origin(rf_modules *self, uint32_t version, rf_origin origin) {
    if (version >= self->origins->len)
        g_array_set_size(self->origins, version + 1);
    g_array_index(self->origins, rf_origin, version) = origin;
}

void rf_module_set_stamp(rf_modules *self, uint32_t module, uint32_t stamp) {
    if (!rf_module_origin(self, module).digest)
        return;
    if (module >= self->stamps->len)
        g_array_set_size(self->stamps, module + 1);
    g_array_index(self->stamps, uint32_t, module) = stamp;
}

bool rf_version_is_orphan(const rf_modules *self, uint32_t version) {
    return rf_version_origin(self, version).digest && !self->is_reference &&
           rf_version_at(self, version)->class != RF_NO_CLASS &&
           !rf_version_is_current(self, version);
}

void rf_version_note_if_orphan(rf_modules *self, uint32_t version) {
    if (rf_version_is_orphan(self, version))
        g_hash_table_add(self->orphans, GUINT_TO_POINTER(version));
}

uint32_t rf_version_by_ordinal(const rf_modules *self, uint32_t module, double ordinal) {
    uint32_t version = rf_module_at(self, module)->version;
    while (version != RF_NONE && rf_version_ordinal(self, version) != ordinal)
        version = rf_version_at(self, version)->previous;
    return version;
}

uint32_t rf_labelled_version_from(const rf_modules *self, uint32_t version) {
    while (version != RF_NONE && rf_version_at(self, version)->class == RF_NO_CLASS)
        version = rf_version_at(self, version)->previous;
    return version;
}

void rf_version_freeze(rf_modules *self, uint32_t version, uint32_t until) {
    rf_version *held = rf_version_at(self, version);
    if (!held->pinned)
        return;
    g_array_append_vals(self->frozen, &(rf_frozen_row){until, held->frozen}, 1);
    held->frozen = self->frozen->len - 1;
    held->pinned = false;
    rf_sheet_grow(self->past, self->frozen->len, 0);
    rf_sheet_copy_row(self->sheet, version, self->past, held->frozen);
}

uint32_t rf_version_frozen_at(const rf_modules *self, uint32_t version, size_t position) {
    const rf_frozen_row *rows = (const rf_frozen_row *)self->frozen->data;
    uint32_t found = RF_NONE;
    for (uint32_t row = rf_version_at(self, version)->frozen;
         row != RF_NONE && rows[row].until > position; row = rows[row].earlier)
        found = row;
    return found;
}

void rf_modules_end_waits(rf_modules *self) {
    rf_wait *waits = (rf_wait *)self->waits->data;
    size_t over = 0;
    for (; over < self->waits->len; over++) {
        size_t end = over + 1 < self->waits->len ? waits[over + 1].first : self->versions->len;
        while (waits[over].first < end && rf_version_at(self, waits[over].first)->complete)
            waits[over].first++;
        if (waits[over].first < end)
            break;
    }
    if (over > 0)
        g_array_remove_range(self->waits, 0, over);
}

void rf_modules_widen(rf_modules *self, size_t column_count) {
    rf_sheet_grow(self->sheet, 0, column_count);
    rf_sheet_grow(self->past, 0, column_count);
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
