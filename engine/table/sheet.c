#include "engine/table/sheet.h"

#include "proto/huge_pages.h"

/* A page holds PAGE_ROWS cells of one column. Pages are cut from slabs that double in size, so a
 * small table stays small and a large one sits in huge pages of memory, which are quick to fill. */
enum { PAGE_ROWS = 1024, LARGEST_SLAB_BYTES = 32 << 20 };
enum { LONG_RUN = 16, MISSING_BYTE = 0xff /* all ones is a NAN */ };
/* The padding keeps a row's cells in different cache sets. */
#define PAGE_BYTES ((PAGE_ROWS + 8) * sizeof(double))

struct rf_sheet {
    GPtrArray *columns; /* each a GPtrArray of pages; a page that is NULL is all missing */
    size_t page_count;
    GPtrArray *slabs;
    char *spare;
    size_t spare_bytes, slab_bytes;
};

rf_sheet *rf_sheet_new(void) {
    rf_sheet *self = g_new0(rf_sheet, 1);
    self->columns = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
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
        g_ptr_array_add(self->columns, g_ptr_array_new());
    for (size_t c = 0; c < self->columns->len; c++)
        g_ptr_array_set_size(self->columns->pdata[c], (int)page_count);
}

static double **pages_of(const rf_sheet *self, size_t column) {
    return (double **)((GPtrArray *)self->columns->pdata[column])->pdata;
}

static double *new_page(rf_sheet *self) {
    if (self->spare_bytes < PAGE_BYTES) {
        self->slab_bytes = MIN(self->slab_bytes * 2, (size_t)LARGEST_SLAB_BYTES);
        bool huge = self->slab_bytes >= RF_HUGE_PAGE_BYTES;
        self->spare = g_aligned_alloc(1, self->slab_bytes, huge ? RF_HUGE_PAGE_BYTES : 64);
        self->spare_bytes = self->slab_bytes;
        rf_prefer_huge_pages(self->spare);
        g_ptr_array_add(self->slabs, self->spare);
    }
    double *page = (double *)self->spare;
    self->spare += PAGE_BYTES;
    self->spare_bytes -= PAGE_BYTES;
    memset(page, MISSING_BYTE, PAGE_ROWS * sizeof *page);
    return page;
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

double rf_sheet_cell(const rf_sheet *self, uint32_t row, size_t column) {
    const double *page = pages_of(self, column)[row / PAGE_ROWS];
    return page ? page[row % PAGE_ROWS] : NAN;
}

void rf_sheet_write(rf_sheet *self, size_t column, const uint32_t *rows, size_t count,
                    const double *values) {
    double **pages = pages_of(self, column);
    for (size_t i = 0, length; i < count; i += length) {
        length = run_length(rows + i, count - i);
        double **page = &pages[rows[i] / PAGE_ROWS];
        if (!*page)
            *page = new_page(self);
        memcpy(*page + rows[i] % PAGE_ROWS, values + i, length * sizeof(double));
    }
}

void rf_sheet_copy_row(rf_sheet *self, uint32_t from, uint32_t to) {
    for (size_t c = 0; c < self->columns->len; c++) {
        double value = rf_sheet_cell(self, from, c);
        if (!isnan(value))
            rf_sheet_write(self, c, &to, 1, &value);
    }
}

void rf_sheet_read(const rf_sheet *self, size_t column, const uint32_t *rows, size_t count,
                   double *values) {
    double **pages = pages_of(self, column);
    for (size_t i = 0; i < count; i++) {
        const double *page = pages[rows[i] / PAGE_ROWS];
        values[i] = page ? page[rows[i] % PAGE_ROWS] : NAN;
    }
}

static void read_run(const rf_sheet *self, size_t column, uint32_t first, size_t count,
                     double *values) {
    const double *page = pages_of(self, column)[first / PAGE_ROWS];
    if (page)
        memcpy(values, page + first % PAGE_ROWS, count * sizeof *values);
    else
        memset(values, MISSING_BYTE, count * sizeof *values);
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
                read_run(self, c, rows[end], run, cells + end);
        }
        end += run;
    }
}
