#include "tests/fuzz/reading.h"

#include <sys/mman.h>
#include <unistd.h>

#include "clients/formats/source.h"

static void check_rows(const rf_schema *schema, const rf_source_rows *rows) {
    for (size_t r = 0; r < rows->block.rows; r++) {
        rf_text id = rows->batch.ids[r];
        g_assert(id.length > 0 && g_utf8_validate_len(id.bytes, id.length, NULL));
        g_assert(!rows->classes || rows->classes[r] == RF_NO_CLASS ||
                 rows->classes[r] < schema->class_count);
        for (size_t c = 0; c < schema->column_count; c++) {
            double cell = rf_block_column(&rows->block, c)[r];
            const rf_names *values = schema->columns[c].values;
            g_assert(!isinf(cell));
            g_assert(!values || isnan(cell) || cell < (double)rf_names_count(values));
        }
    }
}

/* The number of rows, or -1 if the file is refused. */
static long read_through(rf_source *source) {
    g_autoptr(GError) error = NULL;
    rf_source_rows rows;
    for (long count = 0; rf_source_read(source, &rows, &error); count += (long)rows.block.rows) {
        if (rows.block.rows == 0)
            return count;
        check_rows(rf_source_schema(source), &rows);
    }
    g_assert(error);
    return -1;
}

int rf_fuzz_reading(const char *format, const uint8_t *bytes, size_t length) {
    int file = memfd_create("input", 0);
    ssize_t written = write(file, bytes, length);
    g_assert(written == (ssize_t)length);
    g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", file);
    rf_source_options options = {.format = (char *)format,
                                 .per = length % 2 ? "file" : NULL,
                                 .needs_ids = true,
                                 .rewinds = true};
    g_autoptr(GError) error = NULL;
    g_autoptr(rf_source) source = rf_source_new(path, &options, &error);
    g_assert(source || error);
    long count = source ? read_through(source) : -1;
    if (count >= 0) {
        g_autoptr(json_t) definition = rf_schema_document(rf_source_schema(source));
        bool rewound = rf_source_rewind(source, NULL);
        long again = read_through(source);
        g_assert(definition && rewound && again == count);
    }
    close(file);
    return 0;
}
