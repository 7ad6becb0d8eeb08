/* Facts of where modules come from. */
#include "engine/project/ledger/appliers.h"
#include "proto/huge_pages.h"

void rf_record_origins(rf_ledger *self, bool is_reference, const uint32_t *modules,
                       const rf_origin *origins, size_t count) {
    if (count == 0)
        return;
    rf_writer *out = rf_fact_begin(self, RF_FACT_ORIGINS);
    rf_write_count(out, is_reference);
    rf_write_count(out, count);
    for (size_t i = 0; i < count; i++) {
        RF_WRITE(out, modules[i]);
        RF_WRITE(out, origins[i]);
    }
    rf_fact_end(self, rf_apply_origins);
}

static bool set_origin(const rf_ledger *self, rf_modules *table, uint64_t module,
                       rf_origin origin) {
    if (module >= table->modules->len || origin.path_plus_one > rf_names_count(self->paths) ||
        origin.reason_plus_one > rf_names_count(self->reasons))
        return false;
    bool is_new_content = origin.digest != rf_module_origin(table, module).digest;
    rf_version_set_origin(table, rf_module_at(table, module)->version, origin);
    if (is_new_content)
        rf_module_set_stamp(table, module, rf_ledger_stamp(self));
    return true;
}

bool rf_apply_origins(rf_ledger *self, rf_reader *in) {
    rf_modules *table = rf_ledger_table(self, rf_read_number(in));
    size_t left = rf_read_count(in, sizeof(rf_origin));
    rf_expect_items(table->origins, MIN(table->origins->len + left, table->versions->len));
    for (; left > 0; left--) {
        uint32_t module;
        rf_origin origin;
        RF_READ(in, module);
        RF_READ(in, origin);
        if (!set_origin(self, table, module, origin))
            return false;
    }
    return true;
}

bool rf_apply_origin_of_format_1(rf_ledger *self, rf_reader *in) {
    rf_modules *table = rf_ledger_table(self, rf_read_number(in));
    uint64_t module = rf_read_number(in);
    rf_origin origin = {.digest = rf_read_number(in)};
    origin.path_plus_one = rf_read_number(in);
    origin.line = rf_read_number(in);
    return set_origin(self, table, module, origin);
}
