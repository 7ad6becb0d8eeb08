#include "store/soundness.h"

#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>
#include <unistd.h>

enum { HEADER_PAGES = 2, FREE_TABLE = 0, MAIN_TABLE = 1, MOST_UNWRITTEN_PAGES = 64 };

/* How each of a file's first two pages begins, in version 1 of LMDB's data format. */
typedef struct {
    size_t page_number;
    uint16_t page_fields[4];
    uint32_t magic, version;
    size_t address, map_bytes;
    struct {
        uint32_t page_bytes;
        uint16_t flags, depth;
        size_t counts[4], root;
    } tables[2];
    size_t last_page, transaction;
} header;

static bool headers_agree(int file) {
    header first, second;
    if (pread(file, &first, sizeof first, 0) != sizeof first)
        return false;
    size_t page_bytes = first.tables[FREE_TABLE].page_bytes;
    if (page_bytes < sizeof first ||
        pread(file, &second, sizeof second, page_bytes) != sizeof second)
        return false;
    /* Commits write the two in turn, the even ones the first. */
    bool second_is_newer = second.transaction > first.transaction;
    const header *newer = second_is_newer ? &second : &first;
    const header *older = second_is_newer ? &first : &second;
    return second.tables[FREE_TABLE].page_bytes == page_bytes && first.transaction % 2 == 0 &&
           newer->transaction == older->transaction + 1 && newer->last_page >= older->last_page &&
           newer->tables[MAIN_TABLE].flags == 0 &&
           newer->tables[FREE_TABLE].flags == older->tables[FREE_TABLE].flags &&
           newer->last_page < lseek(file, 0, SEEK_END) / page_bytes + MOST_UNWRITTEN_PAGES;
}

int rf_soundness_of_headers(const char *path) {
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return errno;
    bool agree = headers_agree(file);
    close(file);
    return agree ? 0 : MDB_CORRUPTED;
}

/* An entry is a count, and that many page numbers in falling order. */
static bool count_free_pages(MDB_val entry, size_t page_count, size_t *total) {
    size_t count, above = page_count;
    memcpy(&count, entry.mv_data, sizeof count);
    if (count >= entry.mv_size / sizeof count)
        return false;
    for (size_t i = 1; i <= count; i++) {
        size_t page;
        memcpy(&page, (const char *)entry.mv_data + i * sizeof page, sizeof page);
        if (page >= above || page < HEADER_PAGES)
            return false;
        above = page;
    }
    *total += count;
    return true;
}

int rf_soundness_of_free_list(MDB_txn *reading) {
    MDB_envinfo file;
    mdb_env_info(mdb_txn_env(reading), &file);
    size_t page_count = file.me_last_pgno + 1, claimed = HEADER_PAGES;
    for (MDB_dbi table = FREE_TABLE; table <= MAIN_TABLE; table++) {
        MDB_stat sizes = {0};
        mdb_stat(reading, table, &sizes);
        claimed += sizes.ms_branch_pages + sizes.ms_leaf_pages + sizes.ms_overflow_pages;
    }
    MDB_cursor *cursor;
    int code = mdb_cursor_open(reading, FREE_TABLE, &cursor);
    if (code)
        return code;
    MDB_val key, entry;
    while (code == 0 && (code = mdb_cursor_get(cursor, &key, &entry, MDB_NEXT)) == 0)
        if (!count_free_pages(entry, page_count, &claimed) || claimed > page_count)
            code = MDB_CORRUPTED;
    mdb_cursor_close(cursor);
    return code == MDB_NOTFOUND ? 0 : code;
}
