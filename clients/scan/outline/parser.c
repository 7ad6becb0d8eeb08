#include "clients/scan/outline/parser.h"

#include <xxhash.h>

#include "proto/thread_clock.h"

enum { CHUNK_BYTES = 2048, STUCK_SECONDS = 30 };

typedef struct {
    uint64_t hash;
    uint32_t start;
} line;

struct rf_parser {
    TSTree *tree;  /* of the last source, or NULL */
    GArray *lines; /* of that source, and then one that marks its end */
};

/* Tree-sitter 0.20 miscounts a node of over 65,535 children, such as a run of that many comments,
 * and then frees a wrong address. Its request for so large an array gives it away. That parse is
 * given up, and nothing more of it is freed. */
static _Thread_local bool is_parsing, has_huge_node;

static void *reallocate(void *block, size_t bytes) {
    has_huge_node |= is_parsing && bytes > UINT16_MAX * sizeof(void *);
    return g_realloc(block, MAX(bytes, 1));
}

static void *allocate(size_t bytes) {
    return reallocate(NULL, bytes);
}

static void release(void *block) {
    if (!has_huge_node)
        g_free(block);
}

rf_parser *rf_parser_new(void) {
    static gsize is_watched;
    if (g_once_init_enter(&is_watched)) {
        ts_set_allocator(allocate, NULL, reallocate, release);
        g_once_init_leave(&is_watched, true);
    }
    return g_new0(rf_parser, 1);
}

void rf_parser_free(rf_parser *self) {
    if (!self)
        return;
    g_clear_pointer(&self->tree, ts_tree_delete);
    g_clear_pointer(&self->lines, g_array_unref);
    g_free(self);
}

/* Some forty times what real code takes. It is the thread's own time, so that a busy machine
 * gives the same result as an idle one. */
static double allowed_seconds(size_t bytes) {
    return 1 + (double)bytes * 4e-6;
}

typedef struct {
    rf_text source;
    double deadline;
    bool is_late;
} timed_source;

static const char *read_in_time(void *payload, uint32_t at, TSPoint point, uint32_t *length) {
    (void)point;
    timed_source *self = payload;
    self->is_late = rf_thread_seconds() > self->deadline;
    at = self->is_late ? self->source.length : MIN(at, self->source.length);
    *length = MIN(self->source.length - at, CHUNK_BYTES);
    return self->source.bytes + at;
}

/* NULL if it takes too long. A late parse is ended by telling it that the text has ended, since
 * tree-sitter 0.20 can crash when its own timeout strikes at the end of a comment. That timeout is
 * only for a parser that is stuck without reading. */
static TSTree *parse(const TSLanguage *grammar, const TSTree *edited, rf_text source) {
    is_parsing = true;
    TSParser *parser = ts_parser_new();
    if (!ts_parser_set_language(parser, grammar))
        g_error("this tree-sitter library does not take riffle's grammars");
    ts_parser_set_timeout_micros(parser, STUCK_SECONDS * (uint64_t)G_USEC_PER_SEC);
    timed_source input = {source, rf_thread_seconds() + allowed_seconds(source.length), false};
    TSTree *tree = NULL;
    while (!tree && rf_thread_seconds() < input.deadline)
        tree = ts_parser_parse(parser, edited, (TSInput){.payload = &input, .read = read_in_time});
    ts_parser_delete(parser);
    if (input.is_late || has_huge_node)
        g_clear_pointer(&tree, ts_tree_delete);
    is_parsing = has_huge_node = false;
    return tree;
}

/* NULL unless the source ends a line, as nearly all do. */
static GArray *lines_of(rf_text source) {
    if (!source.length || source.bytes[source.length - 1] != '\n')
        return NULL;
    GArray *lines = g_array_new(false, false, sizeof(line));
    for (size_t start = 0, end; start < source.length; start = end) {
        end = (const char *)memchr(source.bytes + start, '\n', source.length - start) + 1 -
              source.bytes;
        g_array_append_vals(lines, &(line){XXH3_64bits(source.bytes + start, end - start), start},
                            1);
    }
    return g_array_append_vals(lines, &(line){0, source.length}, 1);
}

/* From the hash of a line to its number plus 1, or to 0 if several lines have that text. */
static GHashTable *index_lines(const line *lines, size_t count) {
    GHashTable *numbers = g_hash_table_new(g_int64_hash, g_int64_equal);
    for (size_t i = 0; i < count; i++)
        if (!g_hash_table_insert(numbers, (void *)&lines[i].hash, GSIZE_TO_POINTER(i + 1)))
            g_hash_table_insert(numbers, (void *)&lines[i].hash, NULL);
    return numbers;
}

/* Tells the tree where the new lines differ, and returns how many do not. After a difference, the
 * two are in step again at the next two lines in a row that the old source has further on, the
 * first of them only once. */
static size_t edit_tree(TSTree *tree, const GArray *old_lines, const GArray *new_lines) {
    const line *old = (const line *)(void *)old_lines->data,
               *new = (const line *)(void *)new_lines->data;
    g_autoptr(GHashTable) numbers = index_lines(old, old_lines->len);
    size_t same = 0;
    for (uint32_t o = 0, n = 0; n < new_lines->len; o++, n++, same++) {
        if (old[o].hash == new[n].hash)
            continue;
        uint32_t old_first = o, new_first = n;
        for (;; n++) {
            o = GPOINTER_TO_SIZE(g_hash_table_lookup(numbers, &new[n].hash)) - 1;
            if (o != RF_NONE && o >= old_first &&
                (!new[n].hash || old[o + 1].hash == new[n + 1].hash))
                break;
        }
        ts_tree_edit(tree, &(TSInputEdit){.start_byte = new[new_first].start,
                                          .old_end_byte = new[new_first].start + old[o].start -
                                                          old[old_first].start,
                                          .new_end_byte = new[n].start,
                                          .start_point = {new_first, 0},
                                          .old_end_point = {new_first + o - old_first, 0},
                                          .new_end_point = {n, 0}});
    }
    return same;
}

const TSTree *rf_parser_parse(rf_parser *self, const TSLanguage *grammar, rf_text source) {
    g_autoptr(GArray) old_lines = g_steal_pointer(&self->lines);
    TSTree *old = self->tree;
    self->lines = lines_of(source);
    bool is_alike = old && old_lines && self->lines && ts_tree_language(old) == grammar &&
                    2 * edit_tree(old, old_lines, self->lines) > self->lines->len;
    self->tree = parse(grammar, is_alike ? old : NULL, source);
    g_clear_pointer(&old, ts_tree_delete);
    return self->tree;
}
