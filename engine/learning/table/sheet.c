#include "engine/learning/table/sheet.h"

#include "engine/learning/codecs/packed_cells.h"
#include "proto/huge_pages.h"

/* Pages are cut from slabs that double in size, so a small table stays small and a large one sits
 * in huge pages of memory. The padding keeps a row's cells in different cache sets. */
enum { PAGE_ROWS = 1024, PAGE_PADDING_BYTES = 64, LARGEST_SLAB_BYTES = 32 << 20, LONG_RUN = 16 };

/* PAGE_ROWS cells of one column, as narrow as their values allow. */
typedef struct {
    char *cells;
    uint8_t width; /* 0 while all are missing */
} page;

struct rf_sheet {
    GPtrArray *columns; /* each a GArray of pages */
    size_t page_count;
    GPtrArray *slabs;
    char *spare;
    size_t spare_bytes, slab_bytes;
    char *outgrown[sizeof(double) + 1]; /* by width: free pages, each pointing to the next */
};

rf_sheet *rf_sheet_new(void) {
    rf_sheet *self = g_new0(rf_sheet, 1);
    self->columns = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    self->slabs = g_ptr_array_new_with_free_func(g_aligned_free);
    self->slab_bytes = 64 << 10;
    return self;
}

void rf_sheet_free(rf_sheet *self) {
    if (!self)
        return;
    g_ptr_array_unref(self->columns);
    g_ptr_array_unref(self->slabs);
    g_free(self);
}

void rf_sheet_grow(rf_sheet *self, size_t rows, size_t columns) {
    size_t page_count = MAX(self->page_count, (rows + PAGE_ROWS - 1) / PAGE_ROWS);
    if (page_count == self->page_count && columns <= self->columns->len)
        return;
    self->page_count = page_count;
    while (self->columns->len < columns)
        g_ptr_array_add(self->columns, g_array_new(false, true, sizeof(page)));
    for (size_t c = 0; c < self->columns->len; c++)
        g_array_set_size(self->columns->pdata[c], page_count);
}

static page *pages_of(const rf_sheet *self, size_t column) {
    return (page *)((GArray *)self->columns->pdata[column])->data;
}

static char *take_memory(rf_sheet *self, uint8_t width) {
    char *cells = self->outgrown[width];
    if (cells) {
        memcpy(&self->outgrown[width], cells, sizeof(char *));
        return cells;
    }
    size_t bytes = (size_t)PAGE_ROWS * width + PAGE_PADDING_BYTES;
    if (self->spare_bytes < bytes) {
        self->slab_bytes = MIN(self->slab_bytes * 2, (size_t)LARGEST_SLAB_BYTES);
        bool huge = self->slab_bytes >= RF_HUGE_PAGE_BYTES;
        self->spare = g_aligned_alloc(1, self->slab_bytes, huge ? RF_HUGE_PAGE_BYTES : 64);
        self->spare_bytes = self->slab_bytes;
        rf_prefer_huge_pages(self->spare);
        g_ptr_array_add(self->slabs, self->spare);
    }
    self->spare += bytes;
    self->spare_bytes -= bytes;
    return self->spare - bytes;
}

static void widen_page(rf_sheet *self, page *held, uint8_t width) {
    char *cells = take_memory(self, width);
    if (held->width) {
        double values[PAGE_ROWS];
        rf_widen_cells(held->cells, PAGE_ROWS, held->width, values);
        rf_narrow_cells(values, PAGE_ROWS, width, cells);
        memcpy(held->cells, &self->outgrown[held->width], sizeof(char *));
        self->outgrown[held->width] = held->cells;
    } else if (width == sizeof(double)) {
        /* It is the NAN of narrow pages, so that what learners save does not depend on the width.
         */
        for (size_t row = 0; row < PAGE_ROWS; row++)
            ((double *)cells)[row] = NAN;
    } else {
        memset(cells, 0, (size_t)PAGE_ROWS * width);
    }
    *held = (page){cells, width};
}

/* How many of the listed rows follow one another on the first one's page. */
static size_t run_length(const uint32_t *rows, size_t count) {
    enum { STEP = 16 };
    size_t most = MIN(count, PAGE_ROWS - rows[0] % PAGE_ROWS);
    if (most < 2 || rows[1] != rows[0] + 1)
        return 1;
    size_t length = 0;
    for (; length + STEP <= most; length += STEP) {
        uint32_t differs = 0;
        for (uint32_t i = 0; i < STEP; i++)
            differs |= rows[length + i] ^ (rows[0] + (uint32_t)length + i);
        if (differs)
            break;
    }
    while (length < most && rows[length] == rows[0] + length)
        length++;
    return length;
}

static inline double cell_of(const page *pages, uint32_t row) {
    page held = pages[row / PAGE_ROWS];
    switch (held.width) {
    case sizeof(uint8_t):
        return rf_value_of_code(((const uint8_t *)held.cells)[row % PAGE_ROWS]);
    case sizeof(uint16_t):
        return rf_value_of_code(((const uint16_t *)held.cells)[row % PAGE_ROWS]);
    case sizeof(double):
        return ((const double *)held.cells)[row % PAGE_ROWS];
    default:
        return NAN;
    }
}

double rf_sheet_cell(const rf_sheet *self, uint32_t row, size_t column) {
    return cell_of(pages_of(self, column), row);
}

void rf_sheet_write(rf_sheet *self, size_t column, const uint32_t *rows, size_t count,
                    const double *values) {
    uint8_t width = rf_width_for(values, count);
    for (size_t i = 0, length; i < count; i += length) {
        length = run_length(rows + i, count - i);
        page *held = &pages_of(self, column)[rows[i] / PAGE_ROWS];
        if (held->width < width)
            widen_page(self, held, width);
        rf_narrow_cells(values + i, length, held->width,
                        held->cells + (size_t)(rows[i] % PAGE_ROWS) * held->width);
    }
}

size_t rf_sheet_row_bytes(const rf_sheet *self) {
    size_t bytes = 0;
    for (size_t c = 0; c < self->columns->len && self->page_count > 0; c++)
        bytes += pages_of(self, c)[(self->page_count - 1) / 2].width;
    return bytes;
}

void rf_sheet_copy_row(const rf_sheet *self, uint32_t from, rf_sheet *into, uint32_t to) {
    for (size_t c = 0; c < self->columns->len; c++) {
        double value = rf_sheet_cell(self, from, c);
        if (!isnan(value))
            rf_sheet_write(into, c, &to, 1, &value);
    }
}

void rf_sheet_read(const rf_sheet *self, size_t column, const uint32_t *rows, size_t count,
                   double *values) {
    const page *pages = pages_of(self, column);
    for (size_t i = 0; i < count; i++)
        values[i] = cell_of(pages, rows[i]);
}

static void read_run(const rf_sheet *self, size_t column, const uint32_t *rows, size_t count,
                     double *values) {
    page held = pages_of(self, column)[rows[0] / PAGE_ROWS];
    if (held.width)
        rf_widen_cells(held.cells + (size_t)(rows[0] % PAGE_ROWS) * held.width, count, held.width,
                       values);
    else
        rf_sheet_read(self, column, rows, count, values);
}

void rf_sheet_gather(const rf_sheet *self, const uint32_t *rows, size_t count, rf_frame *frame) {
    rf_frame_resize(frame, 0);
    rf_frame_resize(frame, count);
    /* Long runs of rows are copied whole, and what lies between them is read cell by cell. */
    for (size_t first = 0, end = 0; first < count; first = end) {
        size_t run = 0;
        while (end < count && (run = run_length(rows + end, count - end)) < LONG_RUN)
            end += run;
        for (size_t c = 0; c < frame->columns; c++) {
            double *cells = rf_frame_column(frame, c);
            rf_sheet_read(self, c, rows + first, end - first, cells + first);
            if (end < count)
                read_run(self, c, rows + end, run, cells + end);
        }
        end += run;
    }
}
