#include "engine/project/server/backlog.h"

#include <stdatomic.h>

enum { LEAST_SWEEP_SIZE = 64 };

struct rf_backlog {
    GHashTable *accounts; /* a client's routing id to its atomic_size_t, a counted box */
    size_t sweep_size;
};

typedef struct {
    atomic_size_t *account;
    GBytes *frame;
} charge;

rf_backlog *rf_backlog_new(void) {
    rf_backlog *self = g_new0(rf_backlog, 1);
    self->accounts = g_hash_table_new_full(g_bytes_hash, g_bytes_equal,
                                           (GDestroyNotify)g_bytes_unref, g_atomic_rc_box_release);
    return self;
}

void rf_backlog_free(rf_backlog *self) {
    if (!self)
        return;
    g_hash_table_unref(self->accounts);
    g_free(self);
}

size_t rf_backlog_bytes(const rf_backlog *self, GBytes *client) {
    atomic_size_t *account = g_hash_table_lookup(self->accounts, client);
    return account ? atomic_load(account) : 0;
}

static gboolean is_settled(G_GNUC_UNUSED void *client, void *account, G_GNUC_UNUSED void *unused) {
    return atomic_load((atomic_size_t *)account) == 0;
}

static atomic_size_t *account_of(rf_backlog *self, GBytes *client) {
    atomic_size_t *account = g_hash_table_lookup(self->accounts, client);
    if (account)
        return account;
    if (g_hash_table_size(self->accounts) >= self->sweep_size) {
        g_hash_table_foreach_remove(self->accounts, is_settled, NULL);
        self->sweep_size = LEAST_SWEEP_SIZE + 2 * g_hash_table_size(self->accounts);
    }
    account = g_atomic_rc_box_alloc0(sizeof *account);
    g_hash_table_insert(self->accounts, g_bytes_ref(client), (void *)account);
    return account;
}

static void discharge(void *data) {
    g_autofree charge *paid = data;
    atomic_fetch_sub(paid->account, g_bytes_get_size(paid->frame));
    g_atomic_rc_box_release((void *)paid->account);
    g_bytes_unref(paid->frame);
}

GBytes *rf_backlog_charge(rf_backlog *self, GBytes *client, GBytes *frame) {
    charge *owed = g_new(charge, 1);
    *owed = (charge){g_atomic_rc_box_acquire((void *)account_of(self, client)), g_bytes_ref(frame)};
    size_t bytes = g_bytes_get_size(frame);
    atomic_fetch_add(owed->account, bytes);
    return g_bytes_new_with_free_func(g_bytes_get_data(frame, NULL), bytes, discharge, owed);
}
