#include "engine/project/operations/put_rows.h"

/* For one row, a bit for each extractor. */
typedef struct {
    uint32_t differs; /* it gives a cell another value */
    uint32_t changes; /* and not just the first value of a column that is newer than the version */
} difference;

static void compare_column(const rf_put *self, size_t index, const uint32_t *known_rows,
                           const uint32_t *versions, size_t count, difference *differences) {
    uint32_t column = self->changes.columns[index];
    uint32_t bit = 1U << self->ledger->schema->columns[column].extractor;
    uint32_t since = g_array_index(self->table->column_since, uint32_t, column);
    g_autofree double *held = g_new(double, count);
    rf_sheet_read(self->table->sheet, column, versions, count, held);
    for (size_t i = 0; i < count; i++) {
        double value = self->changes.values[index][known_rows[i]];
        if (value == held[i] || (isnan(value) && isnan(held[i])))
            continue;
        differences[i].differs |= bit;
        if (versions[i] >= since || !isnan(held[i]))
            differences[i].changes |= bit;
    }
}

static rf_row_effect effect_on(const rf_put *self, uint32_t number, difference found,
                               uint64_t digest) {
    const rf_module *module = rf_module_at(self->table, number);
    const rf_version *version = rf_version_at(self->table, module->version);
    uint64_t held_digest = rf_module_origin(self->table, number).digest;
    bool changed = found.changes & version->reporters;
    if (digest && held_digest ? digest != held_digest : changed)
        return RF_ROW_SUPERSEDES;
    if (found.differs)
        return RF_ROW_AMENDS;
    rf_role role = self->changes.role;
    bool moves = role != RF_ROLE_KEPT && module->is_test != (role == RF_ROLE_TEST);
    bool is_first = self->changes.extractors & ~version->reporters;
    return moves || is_first || module->removed ? RF_ROW_CONFIRMS : RF_ROW_REPEATS;
}

static void decide_effects(rf_put *self, const rf_series *digests) {
    rf_row_changes *changes = &self->changes;
    g_autofree uint32_t *known_rows = g_new(uint32_t, changes->rows);
    g_autofree uint32_t *versions = g_new(uint32_t, changes->rows);
    size_t count = 0;
    for (size_t r = 0; r < changes->rows; r++) {
        changes->effects[r] = RF_ROW_ADDS;
        self->is_first[r] = true;
        if (changes->modules[r] != RF_NONE) {
            known_rows[count] = r;
            versions[count++] = rf_module_at(self->table, changes->modules[r])->version;
        }
    }
    self->counts->added += changes->rows - count;
    g_autofree difference *differences = g_new0(difference, count);
    for (size_t c = 0; c < changes->column_count && count > 0; c++)
        compare_column(self, c, known_rows, versions, count, differences);
    for (size_t i = 0; i < count; i++) {
        size_t r = known_rows[i];
        const rf_version *version = rf_version_at(self->table, versions[i]);
        changes->effects[r] =
            effect_on(self, version->module, differences[i], rf_digest_at(digests, r));
        self->is_first[r] = changes->effects[r] == RF_ROW_SUPERSEDES || !version->complete ||
                            changes->extractors & ~version->reporters;
        if (changes->effects[r] == RF_ROW_SUPERSEDES && version->class != RF_NO_CLASS &&
            !self->table->is_reference)
            g_array_append_val(self->counts->superseded, version->module);
        if (rf_module_at(self->table, version->module)->removed)
            self->counts->added++;
        else
            self->counts->changed += changes->effects[r] <= RF_ROW_AMENDS;
    }
}

static uint32_t given_or(const double *values, size_t row, uint32_t offset, uint32_t otherwise) {
    return !values || isnan(values[row]) ? otherwise : (uint32_t)values[row] + offset;
}

/* Whether a row that brings no digest leaves its module's. Changed values cast doubt on it, unless
 * it may be the word of another extractor. */
static bool keeps_digest(const rf_put *self, size_t row) {
    uint32_t reporters = rf_module_at(self->table, self->changes.modules[row])->reporters;
    return self->changes.effects[row] != RF_ROW_SUPERSEDES || reporters & ~self->changes.extractors;
}

static void record_origins(rf_put *self, const rf_series *digests) {
    const rf_series *details = self->batch.details;
    const double *paths = rf_put_record_words(self, RF_PATHS, RF_LIST_PATHS);
    const double *reasons = rf_put_record_words(self, RF_REASONS, RF_LIST_REASONS);
    const double *lines = details[RF_LINES].values;
    const double *end_lines = details[RF_END_LINES].values;
    const double *fixed_at = details[RF_FIXED_AT].values;
    if (!(paths || reasons || lines || end_lines || fixed_at || digests->values ||
          self->table->origins->len))
        return;
    g_autofree uint32_t *modules = g_new(uint32_t, self->changes.rows);
    g_autofree rf_origin *origins = g_new(rf_origin, self->changes.rows);
    size_t count = 0;
    for (size_t r = 0; r < self->changes.rows; r++) {
        modules[count] = self->changes.modules[r];
        rf_origin held = rf_module_origin(self->table, modules[count]);
        uint64_t digest = rf_digest_at(digests, r);
        origins[count] = (rf_origin){
            .digest = digest || !keeps_digest(self, r) ? digest : held.digest,
            .fixed_at_ms =
                !fixed_at || isnan(fixed_at[r]) ? held.fixed_at_ms : (int64_t)fixed_at[r],
            .path_plus_one = given_or(paths, r, 1, held.path_plus_one),
            /* A reason that is not given again has stopped being true. */
            .reason_plus_one = given_or(reasons, r, 1, reasons ? 0 : held.reason_plus_one),
            .line = given_or(lines, r, 0, held.line),
            .end_line = given_or(end_lines, r, 0, held.end_line),
        };
        count += memcmp(&origins[count], &held, sizeof held) != 0;
    }
    rf_record_origins(self->ledger, self->table->is_reference, modules, origins, count);
}

void rf_put_rows(rf_put *self) {
    rf_series digests = rf_put_words(self, RF_DIGESTS);
    rf_names_find_all(self->table->ids, self->changes.ids, self->changes.rows,
                      self->changes.modules);
    decide_effects(self, &digests);
    rf_record_rows(self->ledger, &self->changes);
    record_origins(self, &digests);
}
