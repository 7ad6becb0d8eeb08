/* Facts of queries: leases, and their ends without a label. */
#include "engine/project/ledger/appliers.h"

void rf_record_leases(rf_ledger *self, uint32_t labeler, int64_t expiry_ms, uint64_t draws,
                      const rf_lease *leases, size_t count) {
    rf_writer *out = rf_fact_begin(self, RF_FACT_LEASES);
    const uint64_t heading[] = {labeler, expiry_ms, draws, count};
    RF_WRITE(out, heading);
    for (size_t i = 0; i < count; i++) {
        const uint32_t query[] = {leases[i].version, leases[i].audit};
        RF_WRITE(out, query);
        rf_write_text(out, rf_text_of(leases[i].why));
    }
    rf_fact_end(self, rf_apply_leases);
}

bool rf_apply_leases(rf_ledger *self, rf_reader *in) {
    uint64_t labeler = rf_read_number(in);
    int64_t expiry_ms = rf_read_number(in);
    self->labelers->draws = rf_read_number(in);
    if (labeler >= rf_names_count(self->labelers->names))
        return false;
    rf_labelers_expire(self->labelers, self->now_ms);
    for (size_t left = rf_read_count(in, 1); left > 0; left--) {
        struct {
            uint32_t version, audit;
        } query;
        RF_READ(in, query);
        rf_text why = rf_read_text(in);
        if (query.version >= self->local->versions->len)
            return false;
        rf_version *version = rf_version_at(self->local, query.version);
        version->queried = true;
        rf_labelers_grant(self->labelers,
                          (rf_lease){labeler, version->module, query.version, query.audit,
                                     expiry_ms, .why = g_strndup(why.bytes, why.length)});
    }
    return true;
}

void rf_record_dismissal(rf_ledger *self, rf_dismissal kind, uint32_t labeler, uint32_t module) {
    RF_RECORD_NUMBERS(self, RF_FACT_DISMISSAL, rf_apply_dismissal, kind, labeler, module);
}

bool rf_apply_dismissal(rf_ledger *self, rf_reader *in) {
    uint64_t kind = rf_read_number(in);
    uint64_t labeler = rf_read_number(in);
    uint64_t module = rf_read_number(in);
    if (labeler >= rf_names_count(self->labelers->names) || module >= self->local->modules->len)
        return false;
    rf_labeler_end_lease(self->labelers, labeler, module);
    if (kind == RF_SKIP)
        rf_labeler_did(self->labelers, labeler, (rf_deed){module, RF_NONE});
    if (kind == RF_UNSKIP)
        rf_labeler_unskip(self->labelers, labeler, module);
    return true;
}
