#include "engine/project/ledger/labelers.h"

#include "engine/project/ledger/codecs.h"

typedef struct {
    GHashTable *shown;   /* module to lease */
    GHashTable *skipped; /* a set of modules */
    GArray *deeds;
} desk;

static void free_lease(void *lease) {
    g_free(((rf_lease *)lease)->why);
    g_free(lease);
}

static void free_desk(void *held) {
    desk *self = held;
    g_hash_table_unref(self->shown);
    g_hash_table_unref(self->skipped);
    g_array_unref(self->deeds);
    g_free(self);
}

rf_labelers *rf_labelers_new(void) {
    rf_labelers *self = g_new0(rf_labelers, 1);
    self->names = rf_names_new();
    self->reservations = g_hash_table_new(NULL, NULL);
    self->desks = g_ptr_array_new_with_free_func(free_desk);
    return self;
}

void rf_labelers_free(rf_labelers *self) {
    if (!self)
        return;
    rf_names_free(self->names);
    g_hash_table_unref(self->reservations);
    g_ptr_array_unref(self->desks);
    g_free(self);
}

static const desk *find_desk(const rf_labelers *self, uint32_t labeler) {
    return labeler < self->desks->len ? self->desks->pdata[labeler] : NULL;
}

static desk *open_desk(rf_labelers *self, uint32_t labeler) {
    while (self->desks->len <= labeler) {
        desk *added = g_new(desk, 1);
        *added = (desk){g_hash_table_new_full(NULL, NULL, NULL, free_lease),
                        g_hash_table_new(NULL, NULL), g_array_new(false, false, sizeof(rf_deed))};
        g_ptr_array_add(self->desks, added);
    }
    return self->desks->pdata[labeler];
}

const rf_lease *rf_labeler_shown(const rf_labelers *self, uint32_t labeler, uint32_t module) {
    const desk *found = find_desk(self, labeler);
    return found ? g_hash_table_lookup(found->shown, GUINT_TO_POINTER(module)) : NULL;
}

bool rf_labeler_has_skipped(const rf_labelers *self, uint32_t labeler, uint32_t module) {
    const desk *found = find_desk(self, labeler);
    return found && g_hash_table_contains(found->skipped, GUINT_TO_POINTER(module));
}

const rf_deed *rf_labeler_deeds(const rf_labelers *self, uint32_t labeler, size_t *count) {
    const desk *found = find_desk(self, labeler);
    *count = found ? found->deeds->len : 0;
    return found ? (const rf_deed *)found->deeds->data : NULL;
}

static int compare_modules(const void *left, const void *right) {
    uint32_t first = *(const uint32_t *)left;
    uint32_t second = *(const uint32_t *)right;
    return (first > second) - (first < second);
}

/* The keys, in rising order. The table may be NULL. */
static GArray *modules_in(GHashTable *table) {
    GArray *modules = g_array_new(false, false, sizeof(uint32_t));
    if (!table)
        return modules;
    GHashTableIter all;
    g_hash_table_iter_init(&all, table);
    for (void *key; g_hash_table_iter_next(&all, &key, NULL);) {
        uint32_t module = GPOINTER_TO_UINT(key);
        g_array_append_val(modules, module);
    }
    g_array_sort(modules, compare_modules);
    return modules;
}

GArray *rf_labeler_skips(const rf_labelers *self, uint32_t labeler) {
    const desk *found = find_desk(self, labeler);
    return modules_in(found ? found->skipped : NULL);
}

static void unreserve(rf_labelers *self, rf_lease *lease) {
    if (!lease || !lease->link.data)
        return;
    g_queue_unlink(&self->reserved, &lease->link);
    g_hash_table_remove(self->reservations, GUINT_TO_POINTER(lease->module));
    lease->link.data = NULL;
}

void rf_labelers_expire(rf_labelers *self, int64_t now_ms) {
    for (rf_lease *oldest;
         (oldest = g_queue_peek_head(&self->reserved)) && oldest->expiry_ms <= now_ms;)
        unreserve(self, oldest);
}

void rf_labeler_end_lease(rf_labelers *self, uint32_t labeler, uint32_t module) {
    GHashTable *shown = open_desk(self, labeler)->shown;
    rf_lease *lease = g_hash_table_lookup(shown, GUINT_TO_POINTER(module));
    if (!lease)
        return;
    unreserve(self, lease);
    g_hash_table_remove(shown, GUINT_TO_POINTER(module));
}

void rf_labelers_grant(rf_labelers *self, rf_lease lease) {
    rf_labeler_end_lease(self, lease.labeler, lease.module);
    unreserve(self, g_hash_table_lookup(self->reservations, GUINT_TO_POINTER(lease.module)));
    rf_lease *held = g_memdup2(&lease, sizeof lease);
    held->link = (GList){.data = held};
    g_hash_table_insert(open_desk(self, lease.labeler)->shown, GUINT_TO_POINTER(lease.module),
                        held);
    g_queue_push_tail_link(&self->reserved, &held->link);
    g_hash_table_insert(self->reservations, GUINT_TO_POINTER(lease.module), held);
    self->queries++;
}

void rf_labeler_did(rf_labelers *self, uint32_t labeler, rf_deed deed) {
    desk *own = open_desk(self, labeler);
    g_array_append_val(own->deeds, deed);
    if (deed.label == RF_NONE)
        g_hash_table_add(own->skipped, GUINT_TO_POINTER(deed.module));
}

void rf_labeler_unskip(rf_labelers *self, uint32_t labeler, uint32_t module) {
    g_hash_table_remove(open_desk(self, labeler)->skipped, GUINT_TO_POINTER(module));
}

/* All leases: first those that are not reserved, and then the rest from the oldest. */
static GPtrArray *all_leases(const rf_labelers *self) {
    GPtrArray *leases = g_ptr_array_new();
    for (uint32_t labeler = 0; labeler < self->desks->len; labeler++) {
        g_autoptr(GArray) modules = modules_in(find_desk(self, labeler)->shown);
        for (size_t i = 0; i < modules->len; i++) {
            const rf_lease *lease =
                rf_labeler_shown(self, labeler, g_array_index(modules, uint32_t, i));
            if (!lease->link.data)
                g_ptr_array_add(leases, (void *)lease);
        }
    }
    for (const GList *link = self->reserved.head; link; link = link->next)
        g_ptr_array_add(leases, link->data);
    return leases;
}

void rf_labelers_mark(const rf_labelers *self, uint32_t *modules, uint32_t *versions) {
    g_autoptr(GPtrArray) leases = all_leases(self);
    for (size_t i = 0; i < leases->len; i++)
        versions[((const rf_lease *)leases->pdata[i])->version] = true;
    for (uint32_t labeler = 0; labeler < self->desks->len; labeler++) {
        const GArray *deeds = find_desk(self, labeler)->deeds;
        for (size_t i = 0; i < deeds->len; i++)
            modules[g_array_index(deeds, rf_deed, i).module] = true;
    }
}

typedef struct {
    int64_t expiry_ms;
    uint32_t labeler, module, version;
    uint16_t audit, is_reserved;
} stored_lease;

void rf_labelers_save(const rf_labelers *self, const uint32_t *modules, const uint32_t *versions,
                      const uint32_t *labels, rf_writer *out) {
    rf_write_names(out, self->names, NULL);
    rf_write_count(out, self->desks->len);
    for (uint32_t labeler = 0; labeler < self->desks->len; labeler++) {
        const GArray *deeds = find_desk(self, labeler)->deeds;
        rf_write_count(out, deeds->len);
        for (size_t i = 0; i < deeds->len; i++) {
            rf_deed deed = g_array_index(deeds, rf_deed, i);
            deed = (rf_deed){modules[deed.module], rf_mapped(labels, deed.label)};
            RF_WRITE(out, deed);
        }
        g_autoptr(GArray) skips = rf_labeler_skips(self, labeler);
        rf_write_mapped(out, skips, modules);
    }
    g_autoptr(GPtrArray) leases = all_leases(self);
    rf_write_count(out, leases->len);
    for (size_t i = 0; i < leases->len; i++) {
        const rf_lease *lease = leases->pdata[i];
        stored_lease stored = {lease->expiry_ms,         lease->labeler, modules[lease->module],
                               versions[lease->version], lease->audit,   lease->link.data != NULL};
        RF_WRITE(out, stored);
        rf_write_text(out, rf_text_of(lease->why));
    }
    RF_WRITE(out, self->queries);
    RF_WRITE(out, self->draws);
}

void rf_labelers_load(rf_labelers *self, rf_reader *in) {
    rf_read_names(in, self->names);
    for (size_t labeler = 0, count = rf_read_count(in, 1); labeler < count; labeler++) {
        desk *own = open_desk(self, labeler);
        g_autoptr(GArray) skips = g_array_new(false, false, sizeof(uint32_t));
        rf_read_items(in, own->deeds);
        rf_read_items(in, skips);
        for (size_t i = 0; i < skips->len; i++)
            g_hash_table_add(own->skipped, GUINT_TO_POINTER(g_array_index(skips, uint32_t, i)));
    }
    for (size_t left = rf_read_count(in, sizeof(stored_lease)); left > 0 && !in->failed; left--) {
        stored_lease stored;
        RF_READ(in, stored);
        if (stored.labeler >= self->desks->len) {
            in->failed = true;
            return;
        }
        rf_labelers_grant(self,
                          (rf_lease){stored.labeler, stored.module, stored.version, stored.audit,
                                     stored.expiry_ms, .why = rf_read_string(in)});
        if (!stored.is_reserved)
            unreserve(self, g_queue_peek_tail(&self->reserved));
    }
    RF_READ(in, self->queries);
    RF_READ(in, self->draws);
}
