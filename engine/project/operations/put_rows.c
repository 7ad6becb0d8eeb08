/* Decides what each row of a put does to its module. */
#include "engine/project/operations/put.h"

#include <xxhash.h>

/* For one row, a bit for each extractor. */
typedef struct {
    uint32_t differs; /* it gives a cell another value */
    uint32_t changes; /* and not just the first value of a column that is newer than the version */
} difference;

static void compare_column(const rf_put *self, size_t index, const uint32_t *known_rows,
                           const uint32_t *versions, size_t count, difference *differences) {
    uint32_t column = self->report.columns[index];
    uint32_t bit = 1U << self->ledger->schema->columns[column].extractor;
    uint32_t since = g_array_index(self->table->column_since, uint32_t, column);
    g_autofree double *held = g_new(double, count);
    rf_sheet_read(self->table->sheet, column, versions, count, held);
    for (size_t i = 0; i < count; i++) {
        double value = self->report.values[index][known_rows[i]];
        if (value == held[i] || (isnan(value) && isnan(held[i])))
            continue;
        differences[i].differs |= bit;
        if (versions[i] >= since || !isnan(held[i]))
            differences[i].changes |= bit;
    }
}

/* Never 0, which stands for no digest. */
static uint64_t digest_at(const rf_series *digests, size_t row) {
    if (isnan(rf_note_at(digests->values, row)))
        return 0;
    rf_text digest = rf_names_text(digests->words, (uint32_t)digests->values[row]);
    return XXH3_64bits(digest.bytes, digest.length) | 1;
}

static rf_row_effect effect_on(const rf_put *self, uint32_t number, difference found,
                               uint64_t digest) {
    const rf_module *module = rf_module_at(self->table, number);
    const rf_version *version = rf_version_at(self->table, module->version);
    uint64_t held_digest = rf_module_origin(self->table, number).digest;
    bool changed = found.changes & version->reporters;
    if (digest && held_digest ? digest != held_digest : changed)
        return RF_ROW_SUPERSEDES;
    /* The content is the same, so values are refreshed, but a label stays with those it was given
     * on. */
    if (found.differs && !(changed && version->class != RF_NO_CLASS))
        return RF_ROW_AMENDS;
    rf_role role = self->report.role;
    bool moves = role != RF_ROLE_KEPT && module->is_test != (role == RF_ROLE_TEST);
    bool is_first = self->report.extractors & ~version->reporters;
    return moves || is_first || module->removed ? RF_ROW_CONFIRMS : RF_ROW_REPEATS;
}

static void decide_effects(rf_put *self, const rf_series *digests) {
    rf_report *report = &self->report;
    g_autofree uint32_t *known_rows = g_new(uint32_t, report->rows);
    g_autofree uint32_t *versions = g_new(uint32_t, report->rows);
    size_t count = 0;
    for (size_t r = 0; r < report->rows; r++) {
        report->effects[r] = RF_ROW_ADDS;
        self->is_first[r] = true;
        if (report->modules[r] != RF_NONE) {
            known_rows[count] = r;
            versions[count++] = rf_module_at(self->table, report->modules[r])->version;
        }
    }
    self->added = report->rows - count;
    g_autofree difference *differences = g_new0(difference, count);
    for (size_t c = 0; c < report->column_count && count > 0; c++)
        compare_column(self, c, known_rows, versions, count, differences);
    for (size_t i = 0; i < count; i++) {
        size_t r = known_rows[i];
        const rf_version *version = rf_version_at(self->table, versions[i]);
        report->effects[r] =
            effect_on(self, version->module, differences[i], digest_at(digests, r));
        self->is_first[r] = report->effects[r] == RF_ROW_SUPERSEDES || !version->complete ||
                            report->extractors & ~version->reporters;
        if (rf_module_at(self->table, version->module)->removed)
            self->added++;
        else
            self->changed += report->effects[r] <= RF_ROW_AMENDS;
    }
}

static void record_origins(rf_put *self, const rf_series *digests) {
    const rf_series *notes = self->batch->notes;
    rf_series path_words = rf_intake_words(self->intake, &notes[RF_PATHS]);
    const double *paths =
        rf_intake_numbers(self->intake, self->ledger, &path_words, RF_LIST_PATHS, true);
    const double *lines = notes[RF_LINES].values;
    for (size_t r = 0; r < self->report.rows && (paths || lines || digests->values); r++) {
        rf_origin held = rf_module_origin(self->table, self->report.modules[r]);
        rf_origin origin = held;
        uint64_t digest = digest_at(digests, r);
        if (digest)
            origin.digest = digest;
        if (!isnan(rf_note_at(paths, r)))
            origin.path_plus_one = (uint32_t)rf_note_at(paths, r) + 1;
        if (!isnan(rf_note_at(lines, r)))
            origin.line = (uint32_t)rf_note_at(lines, r);
        if (memcmp(&origin, &held, sizeof origin) != 0)
            rf_record_origin(self->ledger, self->table->is_reference, self->report.modules[r],
                             origin);
    }
}

void rf_put_rows(rf_put *self) {
    rf_series digests = rf_intake_words(self->intake, &self->batch->notes[RF_DIGESTS]);
    rf_names_find_all(self->table->ids, self->report.ids, self->report.rows, self->report.modules);
    decide_effects(self, &digests);
    rf_record_rows(self->ledger, &self->report);
    record_origins(self, &digests);
}
