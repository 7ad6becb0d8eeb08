#include "engine/project/ledger/record.h"

#include "engine/project/ledger/codecs.h"

/* What a record costs to keep and to read, besides its own bytes. */
enum { RECORD_OVERHEAD_BYTES = 64 };

rf_writer *rf_fact_begin(rf_ledger *self, rf_fact_kind kind) {
    if (!self->record) {
        self->record = g_string_new(NULL);
        RF_WRITE(self->record, self->now_ms);
        /* The defaults are stored, so that a project stays as it is if a later release changes
         * them. */
        if (self->record_count == 0)
            rf_write_document(g_string_append_c(self->record, RF_FACT_SETTINGS), self->settings);
    }
    self->fact_start = g_string_append_c(self->record, (char)kind)->len;
    return self->record;
}

void rf_fact_end(rf_ledger *self, rf_applier *apply) {
    rf_reader in = {self->record->str + self->fact_start, self->record->len - self->fact_start,
                    false};
    bool applied = apply(self, &in);
    g_assert(applied && !in.failed && in.left == 0);
}

GBytes *rf_ledger_take_record(rf_ledger *self) {
    if (!self->record)
        return NULL;
    rf_ledger_count_record(self, self->record->len);
    return g_string_free_to_bytes(g_steal_pointer(&self->record));
}

void rf_ledger_count_record(rf_ledger *self, size_t length) {
    self->record_count++;
    self->later_bytes += length + RECORD_OVERHEAD_BYTES;
}
