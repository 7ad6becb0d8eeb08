/* When learners are shown a sample of the modules at hand, which modules are in it, and when an era
 * closes. A project and `replay` both follow these rules, which do not depend on how rows are cut
 * into messages. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { RF_SAMPLE_ROWS = 1024 };

/* Whether enough modules have come or changed since `sampled` were at hand to call for another. */
static inline bool rf_sample_is_due(size_t sampled, size_t changed) {
    return changed * 4 > sampled;
}

/* While labelled rows stream in: how many more modules are let in before the next sample is drawn.
 * It is shown before the label of the last of them. The very first sample runs ahead, and is shown
 * before any label; it has fewer modules if no more have come. */
size_t rf_modules_until_sample(size_t sampled, size_t changed, size_t columns);

/* The place in the sample that the module with this number takes, counting from 0 among those at
 * hand. It puts out any module before it there. A place of RF_SAMPLE_ROWS or more is none. */
size_t rf_place_in_sample(uint64_t seed, size_t number);

/* Counts a labelled row into the open era, and says whether that closes it. */
static inline bool rf_era_takes_row(size_t *open_rows, size_t era_rows) {
    *open_rows = *open_rows + 1 < era_rows ? *open_rows + 1 : 0;
    return *open_rows == 0;
}
