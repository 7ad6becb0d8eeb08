#include "engine/project/ledger/table_image.h"

#include "engine/learning/codecs/packed_cells.h"
#include "engine/project/ledger/codecs.h"

/* These are written as they lie in memory. */
G_STATIC_ASSERT(sizeof(rf_module) == 16 && sizeof(rf_version) == 32 && sizeof(rf_origin) == 32);

/* Cells are packed in runs of this many rows, column after column. */
enum { RUN_ROWS = 1024 };

static void save_cells(const rf_sheet *sheet, size_t columns, const uint32_t *map, size_t count,
                       rf_writer *out) {
    uint32_t rows[RUN_ROWS];
    double cells[RUN_ROWS];
    for (uint32_t next = 0; next < count;) {
        size_t taken = 0;
        for (; next < count && taken < RUN_ROWS; next++)
            if (map[next] != RF_NONE)
                rows[taken++] = next;
        for (size_t c = 0; c < columns && taken > 0; c++) {
            rf_sheet_read(sheet, c, rows, taken, cells);
            rf_write_packed(out, cells, taken);
        }
    }
}

static void load_cells(rf_sheet *sheet, size_t columns, size_t count, rf_reader *in) {
    uint32_t rows[RUN_ROWS];
    double cells[RUN_ROWS];
    rf_sheet_grow(sheet, count, columns);
    for (size_t first = 0; first < count && !in->failed; first += RUN_ROWS) {
        size_t taken = MIN(count - first, (size_t)RUN_ROWS);
        for (size_t i = 0; i < taken; i++)
            rows[i] = first + i;
        for (size_t c = 0; c < columns; c++) {
            rf_read_packed(in, cells, taken);
            rf_sheet_write(sheet, c, rows, taken, cells);
        }
    }
}

static uint32_t kept_frozen_from(const rf_modules *self, const rf_table_keeping *kept,
                                 uint32_t row) {
    while (row != RF_NONE && kept->frozen[row] == RF_NONE)
        row = g_array_index(self->frozen, rf_frozen_row, row).earlier;
    return rf_mapped(kept->frozen, row);
}

static void save_modules(const rf_modules *self, const rf_table_keeping *kept, rf_writer *out) {
    rf_write_names(out, self->ids, kept->modules);
    rf_numbering_save(self->module_numbers, kept->modules, self->modules->len, out);
    rf_write_count(out, rf_count_kept(kept->modules, self->modules->len));
    for (uint32_t number = 0; number < self->modules->len; number++) {
        rf_module module = *rf_module_at(self, number);
        module.version = kept->versions[module.version];
        module.long_removed = module.removed;
        if (kept->modules[number] != RF_NONE)
            RF_WRITE(out, module);
    }
    rf_write_count(out, rf_count_kept(kept->modules, self->stamps->len));
    for (uint32_t number = 0; number < self->stamps->len; number++)
        if (kept->modules[number] != RF_NONE)
            RF_WRITE(out, g_array_index(self->stamps, uint32_t, number));
}

static void save_versions(const rf_modules *self, const rf_keeping *keeping, rf_writer *out) {
    const rf_table_keeping *kept = &keeping->tables[self->is_reference];
    rf_numbering_save(self->version_numbers, kept->versions, self->versions->len, out);
    rf_write_count(out, rf_count_kept(kept->versions, self->versions->len));
    for (uint32_t number = 0; number < self->versions->len; number++) {
        if (kept->versions[number] == RF_NONE)
            continue;
        rf_version version = *rf_version_at(self, number);
        while (version.previous != RF_NONE && kept->versions[version.previous] == RF_NONE)
            version.previous = rf_version_at(self, version.previous)->previous;
        version.previous = rf_mapped(kept->versions, version.previous);
        version.module = kept->modules[version.module];
        version.label = rf_mapped(keeping->labels, version.label);
        version.frozen = kept_frozen_from(self, kept, version.frozen);
        RF_WRITE(out, version);
    }
    rf_write_count(out, rf_count_kept(kept->versions, self->origins->len));
    for (uint32_t number = 0; number < self->origins->len; number++) {
        rf_origin origin = rf_version_origin(self, number);
        /* Nothing told is 0, which is RF_NONE plus one. */
        origin.path_plus_one = rf_mapped(keeping->paths, origin.path_plus_one - 1) + 1;
        origin.reason_plus_one = rf_mapped(keeping->reasons, origin.reason_plus_one - 1) + 1;
        if (kept->versions[number] != RF_NONE)
            RF_WRITE(out, origin);
    }
}

/* The places among the versions at which something starts. */
static void save_boundaries(const rf_modules *self, const uint32_t *versions, rf_writer *out) {
    for (size_t c = 0; c < self->column_since->len; c++)
        rf_write_count(out,
                       rf_count_kept(versions, g_array_index(self->column_since, uint32_t, c)));
    g_autoptr(GArray) waits = g_array_new(false, false, sizeof(rf_wait));
    for (size_t i = 0; i < self->waits->len; i++) {
        rf_wait wait = g_array_index(self->waits, rf_wait, i);
        size_t end = i + 1 < self->waits->len ? g_array_index(self->waits, rf_wait, i + 1).first
                                              : self->versions->len;
        while (wait.first < end && versions[wait.first] == RF_NONE)
            wait.first++;
        if (wait.first < end)
            g_array_append_vals(waits, &(rf_wait){versions[wait.first], wait.time_ms}, 1);
    }
    rf_write_items(out, waits);
}

void rf_table_save(const rf_modules *self, const rf_keeping *keeping, rf_writer *out) {
    const rf_table_keeping *kept = &keeping->tables[self->is_reference];
    save_modules(self, kept, out);
    save_versions(self, keeping, out);
    rf_write_count(out, rf_count_kept(kept->frozen, self->frozen->len));
    for (uint32_t number = 0; number < self->frozen->len; number++) {
        rf_frozen_row row = g_array_index(self->frozen, rf_frozen_row, number);
        if (kept->frozen[number] == RF_NONE)
            continue;
        row.earlier = kept_frozen_from(self, kept, row.earlier);
        RF_WRITE(out, row);
    }
    save_boundaries(self, kept->versions, out);
    const uint64_t counts[] = {self->reporters, self->sampled, self->changed};
    RF_WRITE(out, counts);
    save_cells(self->sheet, self->column_since->len, kept->versions, self->versions->len, out);
    save_cells(self->past, self->column_since->len, kept->frozen, self->frozen->len, out);
}

/* Finds the pool and the counts. Returns false if the modules and versions do not fit each other.
 */
static bool take_stock(rf_modules *self) {
    g_array_set_size(self->pool, self->modules->len);
    size_t pooled = 0;
    for (uint32_t number = 0; number < self->modules->len; number++) {
        const rf_module *module = rf_module_at(self, number);
        if (module->version >= self->versions->len ||
            rf_current_version(self, number)->module != number)
            return false;
        const rf_version *version = rf_version_at(self, module->version);
        self->current += !module->removed;
        self->incomplete += !module->removed && !version->complete;
        if (module->pool_place < self->modules->len) {
            g_array_index(self->pool, uint32_t, module->pool_place) = module->version;
            pooled++;
        } else if (!module->removed && version->complete && version->class < RF_MAX_CLASSES) {
            self->labelled[version->class]++;
        }
    }
    g_array_set_size(self->pool, pooled);
    for (uint32_t version = 0; version < MIN(self->origins->len, self->versions->len); version++)
        rf_version_note_if_orphan(self, version);
    return rf_names_count(self->ids) == self->modules->len;
}

void rf_table_load(rf_modules *self, rf_reader *in) {
    rf_read_names(in, self->ids);
    GArray *const arrays[] = {self->module_numbers,  self->modules,  self->stamps,
                              self->version_numbers, self->versions, self->origins,
                              self->frozen};
    for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++)
        rf_read_items(in, arrays[i]);
    for (size_t c = 0; c < self->column_since->len; c++)
        g_array_index(self->column_since, uint32_t, c) = rf_read_count(in, 0);
    rf_read_items(in, self->waits);
    self->reporters = rf_read_count(in, 0);
    self->sampled = rf_read_count(in, 0);
    self->changed = rf_read_count(in, 0);
    load_cells(self->sheet, self->column_since->len, self->versions->len, in);
    load_cells(self->past, self->column_since->len, self->frozen->len, in);
    in->failed = in->failed || !take_stock(self);
    if (!in->failed)
        rf_modules_end_waits(self);
}
