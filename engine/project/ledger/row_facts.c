/* Facts of modules: reported rows, origins, removals and completions. */
#include "engine/learning/codecs/packed_cells.h"
#include "engine/project/ledger/appliers.h"
#include "proto/huge_pages.h"

enum { MANY_ROWS = 256 };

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
    rf_fact_end(self);
}

static void complete(rf_ledger *self, rf_modules *table, uint32_t number) {
    rf_version *version = rf_version_at(table, number);
    version->complete = true;
    table->changed++;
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
} arrival;

static void start_version(arrival *self, uint32_t module, uint32_t previous) {
    uint32_t number = self->next_version++;
    bool is_complete = self->table->is_reference ||
                       (previous != RF_NONE && rf_version_at(self->table, previous)->complete);
    *rf_version_at(self->table, number) = (rf_version){
        module, previous, 0, RF_NONE, RF_NONE, RF_NONE, RF_NO_CLASS, .complete = is_complete};
    rf_module_at(self->table, module)->version = number;
    if (previous != RF_NONE)
        rf_sheet_copy_row(self->table->sheet, previous, number);
    if (previous < self->table->origins->len)
        rf_version_set_origin(self->table, number, rf_version_origin(self->table, previous));
}

/* Returns the version that the row speaks of, or RF_NONE if it names no module. */
static uint32_t apply_row(arrival *self, rf_row_effect effect, rf_reader *in) {
    rf_modules *table = self->table;
    uint32_t number;
    if (effect == RF_ROW_ADDS) {
        rf_names_append(table->ids, rf_read_text(in));
        number = self->next_module++;
        *rf_module_at(table, number) = (rf_module){RF_NONE, 0, RF_NONE, false, false};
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
        rf_timeline_revise(self->ledger->timeline, version->first_use);
    if (version->previous != RF_NONE && self->extractors & ~module->reporters)
        g_array_append_val(self->laggards, module->version);
    if (version->retired)
        rf_touch(self->ledger, table, module->version);
    table->changed += version->complete && (has_cells(effect) || module->removed);
    version->retired = module->removed = false;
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
    g_array_set_size(table->modules, table->modules->len + modules);
    g_array_set_size(table->versions, table->versions->len + versions);
    rf_sheet_grow(table->sheet, table->versions->len, 0);
    if (rows >= MANY_ROWS) {
        rf_prefer_huge_pages(table->modules->data);
        rf_prefer_huge_pages(table->versions->data);
    }
}

/* All of them, but for one that has measured other systems and never this one. */
static uint32_t awaited_extractors(const rf_ledger *self) {
    uint32_t all = (1ULL << rf_names_count(self->schema->extractors)) - 1;
    return all & ~(self->reference->reporters & ~self->local->reporters);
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
                      laggards};
    make_room(table, effects, rows);
    g_autofree uint32_t *versions = g_new(uint32_t, rows + 1);
    size_t with_cells = 0;
    for (size_t r = 0; r < rows; r++) {
        if ((versions[with_cells] = apply_row(&coming, effects[r], in)) == RF_NONE)
            return false;
        with_cells += has_cells(effects[r]);
    }
    g_autofree double *values = g_new(double, with_cells + 1);
    for (size_t c = 0; c < heading.column_count; c++) {
        uint32_t column;
        RF_READ(in, column);
        rf_read_packed(in, values, with_cells);
        if (in->failed || column >= self->schema->column_count)
            return false;
        rf_sheet_write(table->sheet, column, versions, with_cells, values);
    }
    for (size_t i = 0; i < laggards->len; i++)
        fill_forerunners(&coming, g_array_index(laggards, uint32_t, i));
    return true;
}

void rf_record_removal(rf_ledger *self, bool is_reference, uint32_t module) {
    RF_RECORD_NUMBERS(self, RF_FACT_REMOVAL, is_reference, module);
}

bool rf_apply_removal(rf_ledger *self, rf_reader *in) {
    rf_modules *table = rf_ledger_table(self, rf_read_number(in));
    uint64_t module = rf_read_number(in);
    if (module >= table->modules->len)
        return false;
    rf_module_leave(table, module);
    rf_module_at(table, module)->removed = true;
    table->changed++;
    /* Teaching is all that a reference row does, so removing it ends that. */
    for (uint32_t version = rf_module_at(table, module)->version;
         table->is_reference && version != RF_NONE;
         version = rf_version_at(table, version)->previous) {
        rf_version_at(table, version)->retired = true;
        rf_touch(self, table, version);
    }
    return true;
}

void rf_record_completion(rf_ledger *self) {
    rf_fact_begin(self, RF_FACT_COMPLETION);
    rf_fact_end(self);
}

bool rf_apply_completion(rf_ledger *self, G_GNUC_UNUSED rf_reader *in) {
    rf_modules *table = self->local;
    for (uint32_t number = 0; number < table->versions->len; number++) {
        const rf_version *version = rf_version_at(table, number);
        if (version->complete)
            continue;
        rf_module_leave(table, version->module);
        complete(self, table, number);
        rf_module_enter(table, version->module);
    }
    return true;
}
