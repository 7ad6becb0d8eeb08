#include "store/soundness.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <lmdb.h>
#include <stdbool.h>
#include <stdint.h>
#include <unistd.h>

/* The layouts and constants are those of version 1 of LMDB's data format. */
enum { HEADER_PAGES = 2, MOST_DEPTH = 32, MOST_PAGE_BYTES = 1 << 15, MOST_UNWRITTEN_PAGES = 64 };
enum { BRANCH_PAGE = 1, LEAF_PAGE = 2, OVERFLOW_PAGE = 4, VALUE_OVERFLOWS = 1 };

typedef struct {
    size_t number;
    uint16_t unused, kind;
    union {
        struct {
            uint16_t gap_start, gap_end; /* between the nodes' offsets and the nodes */
        };
        uint32_t overflow_pages;
    };
} page_start;

typedef struct {
    uint32_t size; /* of the value; in a branch, with `flags`, the child's page */
    uint16_t flags, key_bytes;
} node_start;

typedef struct {
    uint32_t page_bytes;
    uint16_t flags, depth;
    size_t counts[4], root;
} tree;

typedef struct {
    page_start start;
    uint32_t magic, version;
    size_t address, map_bytes;
    tree free, main;
    size_t last_page, commit;
} header;

typedef struct {
    int file;
    header newest;
    size_t page_bytes;
    bool *used; /* for each page */
    bool in_free_list;
} walk;

static bool read_at(const walk *self, void *bytes, size_t length, size_t offset) {
    return pread(self->file, bytes, length, offset) == (ssize_t)length;
}

static bool headers_agree(walk *self) {
    header first, second;
    if (!read_at(self, &first, sizeof first, 0))
        return false;
    size_t page_bytes = self->page_bytes = first.free.page_bytes;
    if (page_bytes < sizeof first || page_bytes > MOST_PAGE_BYTES ||
        !read_at(self, &second, sizeof second, page_bytes))
        return false;
    /* Commits write the two in turn, the even ones the first. */
    const header *newer = second.commit > first.commit ? &second : &first;
    const header *older = newer == &first ? &second : &first;
    self->newest = *newer;
    return second.free.page_bytes == page_bytes && first.commit % 2 == 0 &&
           newer->commit == older->commit + 1 && newer->last_page >= older->last_page &&
           newer->main.flags == 0 && newer->free.flags == older->free.flags &&
           newer->last_page < lseek(self->file, 0, SEEK_END) / page_bytes + MOST_UNWRITTEN_PAGES;
}

static bool use(walk *self, size_t first, size_t count) {
    size_t last = self->newest.last_page;
    if (first < HEADER_PAGES || first > last || count > last + 1 - first ||
        memchr(self->used + first, true, count))
        return false;
    memset(self->used + first, true, count);
    return true;
}

/* A value of the free list is a count, and that many page numbers in falling order. */
static bool use_free_pages(walk *self, size_t offset, size_t bytes) {
    g_autofree size_t *numbers = g_malloc(bytes);
    if (bytes < sizeof *numbers || !read_at(self, numbers, bytes, offset) ||
        numbers[0] >= bytes / sizeof *numbers)
        return false;
    for (size_t i = 1; i <= numbers[0]; i++)
        if (!use(self, numbers[i], 1) || (i > 1 && numbers[i] > numbers[i - 1]))
            return false;
    return true;
}

static bool walk_overflow(walk *self, size_t first, size_t bytes) {
    size_t offset = first * self->page_bytes;
    page_start start = {first, .kind = OVERFLOW_PAGE};
    start.overflow_pages = (sizeof start + bytes - 1) / self->page_bytes + 1;
    size_t least_pages = start.overflow_pages;
    /* Records are never freed, so LMDB never looks at the start of their pages. */
    if (self->in_free_list && !read_at(self, &start, sizeof start, offset))
        return false;
    return start.number == first && start.kind == OVERFLOW_PAGE &&
           start.overflow_pages >= least_pages && use(self, first, start.overflow_pages) &&
           (!self->in_free_list || use_free_pages(self, offset + sizeof start, bytes));
}

static bool walk_page(walk *self, size_t number, unsigned depth);

/* Returns the node's size, or 0 if it is not sound. */
static size_t walk_node(walk *self, const char *page, size_t number, size_t at, unsigned depth) {
    node_start node;
    if (at + sizeof node > self->page_bytes)
        return 0;
    memcpy(&node, page + at, sizeof node);
    size_t value_at = at + sizeof node + node.key_bytes, first;
    size_t end = value_at + (depth > 1 ? 0 : node.flags ? sizeof first : node.size);
    bool sound = end <= self->page_bytes;
    if (sound && depth > 1) {
        sound = walk_page(self, node.size | (size_t)node.flags << 32, depth - 1);
    } else if (sound && node.flags) {
        memcpy(&first, page + value_at, sizeof first);
        sound = node.flags == VALUE_OVERFLOWS && walk_overflow(self, first, node.size);
    } else if (sound && self->in_free_list) {
        sound = use_free_pages(self, number * self->page_bytes + value_at, node.size);
    }
    return sound ? end + end % 2 - at : 0;
}

static bool walk_page(walk *self, size_t number, unsigned depth) {
    g_autofree page_start *page = g_malloc(self->page_bytes);
    if (!use(self, number, 1) ||
        !read_at(self, page, self->page_bytes, number * self->page_bytes) ||
        page->number != number || page->kind != (depth > 1 ? BRANCH_PAGE : LEAF_PAGE) ||
        page->gap_start <= sizeof *page || page->gap_start % 2 || page->gap_start > page->gap_end ||
        page->gap_end > self->page_bytes)
        return false;
    const uint16_t *offsets = (const uint16_t *)(page + 1);
    size_t filled_to = page->gap_end;
    for (size_t i = 0; i < (page->gap_start - sizeof *page) / sizeof *offsets; i++) {
        size_t bytes = walk_node(self, (const char *)page, number, offsets[i], depth);
        if (!bytes || offsets[i] < page->gap_end)
            return false;
        filled_to += bytes;
    }
    return filled_to == self->page_bytes;
}

static bool walk_tree(walk *self, const tree *which) {
    self->in_free_list = which == &self->newest.free;
    return which->depth == 0
               ? which->root == SIZE_MAX
               : which->depth <= MOST_DEPTH && walk_page(self, which->root, which->depth);
}

static bool pages_agree(walk *self) {
    if (!headers_agree(self))
        return false;
    self->used = g_new0(bool, self->newest.last_page + 1);
    return walk_tree(self, &self->newest.main) && walk_tree(self, &self->newest.free);
}

static int walk_file(const char *path, bool (*agrees)(walk *)) {
    walk self = {.file = open(path, O_RDONLY | O_CLOEXEC)};
    if (self.file < 0)
        return errno;
    bool sound = agrees(&self);
    g_free(self.used);
    close(self.file);
    return sound ? 0 : MDB_CORRUPTED;
}

int rf_soundness_of_headers(const char *path) {
    return walk_file(path, headers_agree);
}

int rf_soundness_of_pages(const char *path) {
    return walk_file(path, pages_agree);
}
