#include "engine/learning/folds/cleansing.h"

#include "engine/learning/numeric/elementary.h"

static uint64_t cell_bits(const rf_block *block, size_t column, size_t row) {
    double cell = rf_block_column(block, column)[row];
    /* Adding 0 turns -0 into 0. */
    return rf_bits_of(isnan(cell) ? NAN : cell + 0.0);
}

static bool are_equal(const rf_block *block, size_t columns, size_t first, size_t second) {
    for (size_t c = 0; c < columns; c++)
        if (cell_bits(block, c, first) != cell_bits(block, c, second))
            return false;
    return true;
}

size_t rf_cleanse(const rf_examples *rows, size_t columns, uint32_t *picks, size_t count) {
    g_autofree uint64_t *hashes = g_new0(uint64_t, count + 1);
    for (size_t c = 0; c < columns; c++) {
        for (size_t i = 0; i < count; i++) {
            uint64_t mixed = hashes[i] ^ cell_bits(&rows->block, c, picks[i]);
            hashes[i] = (mixed ^ mixed >> 32) * 0x9e3779b97f4a7c15U;
        }
    }
    g_autoptr(GHashTable) first_of = g_hash_table_new(g_int64_hash, g_int64_equal);
    g_autofree bool *dropped = g_new0(bool, count + 1);
    for (size_t i = 0; i < count; i++) {
        /* Unequal rows whose hashes collide move on to the next key. */
        const uint64_t *found;
        while ((found = g_hash_table_lookup(first_of, &hashes[i])) &&
               !are_equal(&rows->block, columns, picks[found - hashes], picks[i]))
            hashes[i]++;
        if (!found) {
            g_hash_table_add(first_of, &hashes[i]);
            continue;
        }
        dropped[i] = true;
        dropped[found - hashes] |= rows->classes[picks[found - hashes]] != rows->classes[picks[i]];
    }
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (!dropped[i])
            picks[kept++] = picks[i];
    return kept;
}
