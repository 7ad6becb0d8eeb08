/* Facts of modules: reported rows, removals, completions, and the retirement of their columns. */
#include "engine/learning/codecs/packed_cells.h"
#include "engine/project/ledger/appliers.h"
#include "proto/huge_pages.h"

static bool has_cells(uint8_t effect) {
    return effect <= RF_ROW_AMENDS;
}

static void write_cells(rf_writer *out, const rf_row_changes *changes, const double *values) {
    g_autofree double *kept = g_new(double, changes->rows);
    size_t count = 0;
    for (size_t r = 0; r < changes->rows; r++)
        if (has_cells(changes->effects[r]))
            kept[count++] = values[r];
    rf_write_packed(out, kept, count);
}

void rf_record_rows(rf_ledger *self, const rf_row_changes *changes) {
    size_t stored = 0;
    size_t with_cells = 0;
    for (size_t r = 0; r < changes->rows; r++) {
        stored += changes->effects[r] != RF_ROW_REPEATS;
        with_cells += has_cells(changes->effects[r]);
    }
    if (stored == 0)
        return;
    uint32_t next_module = rf_ledger_table(self, changes->role == RF_ROLE_REFERENCE)->modules->len;
    rf_writer *out = rf_fact_begin(self, RF_FACT_ROWS);
    uint32_t heading[] = {changes->role, changes->extractors, changes->column_count};
    RF_WRITE(out, heading);
    rf_write_count(out, stored);
    for (size_t r = 0; r < changes->rows; r++)
        if (changes->effects[r] != RF_ROW_REPEATS)
            g_string_append_c(out, (char)changes->effects[r]);
    for (size_t r = 0; r < changes->rows; r++) {
        if (changes->effects[r] == RF_ROW_ADDS) {
            rf_write_text(out, changes->ids[r]);
            changes->modules[r] = next_module++;
        } else if (changes->effects[r] != RF_ROW_REPEATS) {
            RF_WRITE(out, changes->modules[r]);
        }
    }
    for (size_t c = 0; c < changes->column_count; c++) {
        RF_WRITE(out, changes->columns[c]);
        if (with_cells == changes->rows)
            rf_write_packed(out, changes->values[c], with_cells);
        else
            write_cells(out, changes, changes->values[c]);
    }
    rf_fact_end(self, rf_apply_rows);
}

static void complete(rf_ledger *self, rf_modules *table, uint32_t number) {
    rf_version *version = rf_version_at(table, number);
    version->complete = true;
    table->changed += rf_module_at(table, version->module)->version == number;
    if (version->class != RF_NO_CLASS)
        rf_touch(self, table, number);
}

/* What the rows of one fact share while they are applied. */
typedef struct {
    rf_ledger *ledger;
    rf_modules *table;
    rf_role role;
    uint32_t extractors, awaited;
    uint32_t next_module, next_version;
    GArray *laggards; /* versions whose forerunners wait for these extractors' cells */
    bool amends_examples;
} arrival;

static void start_version(arrival *self, uint32_t module, uint32_t previous) {
    rf_modules *table = self->table;
    uint32_t number = rf_module_at(table, module)->version = self->next_version++;
    rf_version *version = rf_version_at(table, number);
    *version = (rf_version){module,
                            previous,
                            .ordinal = 1,
                            .label = RF_NONE,
                            .lesson = RF_NONE,
                            .frozen = RF_NONE,
                            .class = RF_NO_CLASS,
                            .complete = table->is_reference};
    if (previous == RF_NONE)
        return;
    version->ordinal += rf_version_at(table, previous)->ordinal;
    version->complete |= rf_version_at(table, previous)->complete;
    rf_sheet_copy_row(table->sheet, previous, table->sheet, number);
    if (previous < table->origins->len)
        rf_version_set_origin(table, number, rf_version_origin(table, previous));
    rf_version_note_if_orphan(table, previous);
    self->ledger->later_versions++;
}

/* Returns the version that the row speaks of, or RF_NONE if it names no module. */
static uint32_t apply_row(arrival *self, rf_row_effect effect, rf_reader *in) {
    rf_modules *table = self->table;
    uint32_t number;
    if (effect == RF_ROW_ADDS) {
        rf_names_append(table->ids, rf_read_text(in));
        number = self->next_module++;
        *rf_module_at(table, number) = (rf_module){.version = RF_NONE, .pool_place = RF_NONE};
    } else {
        RF_READ(in, number);
        if (number >= self->next_module)
            return RF_NONE;
        rf_module_leave(table, number);
    }
    rf_module *module = rf_module_at(table, number);
    if (effect <= RF_ROW_SUPERSEDES)
        start_version(self, number, module->version);
    rf_version *version = rf_version_at(table, module->version);
    if (effect == RF_ROW_AMENDS)
        rf_version_freeze(table, module->version, self->ledger->timeline->lessons->len);
    self->amends_examples |= effect == RF_ROW_AMENDS && version->lesson != RF_NONE;
    if (module->removed)
        rf_module_set_stamp(table, number, rf_ledger_stamp(self->ledger));
    if (version->previous != RF_NONE && self->extractors & ~module->reporters)
        g_array_append_val(self->laggards, module->version);
    if (version->retired)
        rf_touch(self->ledger, table, module->version);
    table->changed += version->complete && (has_cells(effect) || module->removed);
    version->retired = module->removed = module->long_removed = false;
    version->reporters |= self->extractors;
    module->reporters |= self->extractors;
    if (self->role != RF_ROLE_KEPT)
        module->is_test = self->role == RF_ROLE_TEST;
    if (!version->complete && module->reporters && !(self->awaited & ~module->reporters))
        complete(self->ledger, table, module->version);
    rf_module_enter(table, number);
    return module->version;
}

/* A module can change before it is complete. An extractor's first report then also fills in the
 * earlier versions, as it would have if it had come sooner. */
static void fill_forerunners(const arrival *self, uint32_t latest) {
    rf_modules *table = self->table;
    const rf_schema *schema = self->ledger->schema;
    for (uint32_t number = rf_version_at(table, latest)->previous;
         number != RF_NONE && !rf_version_at(table, number)->complete;
         number = rf_version_at(table, number)->previous) {
        rf_version *version = rf_version_at(table, number);
        uint32_t lacking = self->extractors & ~version->reporters;
        for (size_t c = 0; c < schema->column_count; c++) {
            double cell = rf_sheet_cell(table->sheet, latest, c);
            if (lacking >> schema->columns[c].extractor & 1 &&
                isnan(rf_sheet_cell(table->sheet, number, c)))
                rf_sheet_write(table->sheet, c, &number, 1, &cell);
        }
        version->reporters |= lacking;
        if (rf_version_at(table, latest)->complete)
            complete(self->ledger, table, number);
    }
}

static void make_room(rf_modules *table, const uint8_t *effects, size_t rows) {
    size_t modules = 0;
    size_t versions = 0;
    for (size_t r = 0; r < rows; r++) {
        modules += effects[r] == RF_ROW_ADDS;
        versions += effects[r] <= RF_ROW_SUPERSEDES;
    }
    rf_expect_items(table->modules, table->modules->len + modules);
    rf_expect_items(table->versions, table->versions->len + versions);
    g_array_set_size(table->modules, table->modules->len + modules);
    g_array_set_size(table->versions, table->versions->len + versions);
    rf_sheet_grow(table->sheet, table->versions->len, 0);
}

/* All of them, but for one that has measured other systems and never this one. */
static uint32_t awaited_extractors(const rf_ledger *self) {
    return rf_live_extractors(self->schema) &
           ~(self->reference->reporters & ~self->local->reporters);
}

/* Writes the fact's cells, and counts the examples that gain one where they had none. */
static bool apply_cells(const arrival *self, size_t column_count, const uint32_t *versions,
                        size_t count, rf_reader *in) {
    rf_modules *table = self->table;
    g_autofree double *values = g_new(double, count + 1);
    g_autofree bool *gains = self->amends_examples ? g_new0(bool, count) : NULL;
    for (size_t c = 0; c < column_count; c++) {
        uint32_t column;
        RF_READ(in, column);
        rf_read_packed(in, values, count);
        if (in->failed || column >= self->ledger->schema->column_count)
            return false;
        for (size_t i = 0; gains && i < count; i++)
            gains[i] |=
                !isnan(values[i]) && isnan(rf_sheet_cell(table->sheet, versions[i], column));
        rf_sheet_write(table->sheet, column, versions, count, values);
    }
    for (size_t i = 0; gains && i < count; i++)
        self->ledger->timeline->outdated +=
            gains[i] && rf_version_at(table, versions[i])->lesson != RF_NONE;
    return true;
}

bool rf_apply_rows(rf_ledger *self, rf_reader *in) {
    struct {
        uint32_t role, extractors, column_count;
    } heading;
    RF_READ(in, heading);
    size_t rows = rf_read_count(in, 1);
    const uint8_t *effects = (const uint8_t *)rf_read_view(in, rows);
    rf_modules *table = rf_ledger_table(self, heading.role == RF_ROLE_REFERENCE);
    g_autoptr(GArray) laggards = g_array_new(false, false, sizeof(uint32_t));
    table->reporters |= heading.extractors;
    arrival coming = {self,
                      table,
                      heading.role,
                      heading.extractors,
                      awaited_extractors(self),
                      table->modules->len,
                      table->versions->len,
                      laggards,
                      false};
    rf_wait wait = {table->versions->len, self->now_ms};
    make_room(table, effects, rows);
    g_autofree uint32_t *versions = g_new(uint32_t, rows + 1);
    size_t with_cells = 0;
    for (size_t r = 0; r < rows; r++) {
        if ((versions[with_cells] = apply_row(&coming, effects[r], in)) == RF_NONE)
            return false;
        with_cells += has_cells(effects[r]);
    }
    if (!apply_cells(&coming, heading.column_count, versions, with_cells, in))
        return false;
    for (size_t i = 0; i < laggards->len; i++)
        fill_forerunners(&coming, g_array_index(laggards, uint32_t, i));
    uint32_t made = wait.first;
    while (made < table->versions->len && rf_version_at(table, made)->complete)
        made++;
    if (made < table->versions->len)
        g_array_append_val(table->waits, wait);
    rf_modules_end_waits(table);
    return true;
}

void rf_record_removal(rf_ledger *self, bool is_reference, uint32_t module) {
    RF_RECORD_NUMBERS(self, RF_FACT_REMOVAL, rf_apply_removal, is_reference, module);
}

bool rf_apply_removal(rf_ledger *self, rf_reader *in) {
    rf_modules *table = rf_ledger_table(self, rf_read_number(in));
    uint64_t module = rf_read_number(in);
    if (module >= table->modules->len)
        return false;
    rf_module_leave(table, module);
    rf_module_at(table, module)->removed = true;
    table->changed++;
    rf_version_note_if_orphan(table, rf_module_at(table, module)->version);
    /* Teaching is all that a reference row does, so removing it ends that. */
    for (uint32_t version = rf_module_at(table, module)->version;
         table->is_reference && version != RF_NONE;
         version = rf_version_at(table, version)->previous) {
        rf_version_at(table, version)->retired = true;
        rf_touch(self, table, version);
    }
    return true;
}

void rf_record_completion(rf_ledger *self, int64_t time_ms) {
    const rf_modules *table = self->local;
    const rf_wait *waits = (const rf_wait *)table->waits->data;
    size_t over = 0;
    while (over < table->waits->len && waits[over].time_ms <= time_ms)
        over++;
    if (over > 0)
        RF_RECORD_NUMBERS(self, RF_FACT_COMPLETION, rf_apply_completion,
                          over < table->waits->len ? waits[over].first : table->versions->len);
}

/* Completes the local versions before `end` of the modules on which these extractors have reported.
 */
static void complete_reported(rf_ledger *self, size_t end, uint32_t extractors) {
    rf_modules *table = self->local;
    uint32_t oldest = table->waits->len ? g_array_index(table->waits, rf_wait, 0).first : end;
    for (uint32_t number = oldest; number < end; number++) {
        const rf_version *version = rf_version_at(table, number);
        if (version->complete || extractors & ~rf_module_at(table, version->module)->reporters)
            continue;
        rf_module_leave(table, version->module);
        complete(self, table, number);
        rf_module_enter(table, version->module);
    }
    rf_modules_end_waits(table);
}

bool rf_apply_completion(rf_ledger *self, rf_reader *in) {
    uint64_t end = rf_read_number(in);
    complete_reported(self, MIN(end, self->local->versions->len), 0);
    return true;
}

bool rf_apply_completion_of_format_1(rf_ledger *self, G_GNUC_UNUSED rf_reader *in) {
    complete_reported(self, self->local->versions->len, 0);
    return true;
}

void rf_record_retirement(rf_ledger *self, const uint32_t *columns, size_t count, bool retires) {
    rf_writer *out = rf_fact_begin(self, RF_FACT_RETIREMENT);
    rf_write_count(out, retires);
    rf_write_count(out, count);
    RF_WRITE_ARRAY(out, columns, count);
    rf_fact_end(self, rf_apply_retirement);
}

static void empty_column(rf_modules *table, uint32_t column, uint32_t position) {
    const double missing = NAN;
    for (uint32_t version = 0; version < table->versions->len; version++) {
        if (isnan(rf_sheet_cell(table->sheet, version, column)))
            continue;
        rf_version_freeze(table, version, position);
        rf_sheet_write(table->sheet, column, &version, 1, &missing);
    }
}

static void retire(rf_ledger *self, uint32_t column) {
    uint32_t position = self->timeline->lessons->len;
    g_array_append_vals(self->retirements, &(rf_retirement){column, position, RF_NONE}, 1);
    empty_column(self->local, column, position);
    empty_column(self->reference, column, position);
    self->local->changed += self->local->current;
    self->reference->changed += self->reference->current;
}

/* It is then as a column that has just been defined. */
static void restore(rf_ledger *self, uint32_t column) {
    for (size_t i = 0; i < self->retirements->len; i++) {
        rf_retirement *retirement = &g_array_index(self->retirements, rf_retirement, i);
        if (retirement->column == column && retirement->until == RF_NONE)
            retirement->until = self->timeline->lessons->len;
    }
    g_array_index(self->local->column_since, uint32_t, column) = self->local->versions->len;
    g_array_index(self->reference->column_since, uint32_t, column) = self->reference->versions->len;
}

static void keep_reporters(rf_modules *table, uint32_t extractors) {
    table->reporters &= extractors;
    for (uint32_t module = 0; module < table->modules->len; module++)
        rf_module_at(table, module)->reporters &= extractors;
    for (uint32_t version = 0; version < table->versions->len; version++)
        rf_version_at(table, version)->reporters &= extractors;
}

bool rf_apply_retirement(rf_ledger *self, rf_reader *in) {
    bool retires = rf_read_number(in);
    for (size_t left = rf_read_count(in, sizeof(uint32_t)); left > 0; left--) {
        uint32_t column;
        RF_READ(in, column);
        if (column >= self->schema->column_count)
            return false;
        self->schema->columns[column].retired = retires;
        (retires ? retire : restore)(self, column);
    }
    keep_reporters(self->local, rf_live_extractors(self->schema));
    keep_reporters(self->reference, rf_live_extractors(self->schema));
    if (awaited_extractors(self))
        complete_reported(self, self->local->versions->len, awaited_extractors(self));
    return true;
}
