/* Drops rows that repeat or contradict one another. */
#pragma once

#include "engine/learning/table/block.h"

/* Of the listed rows that have equal measures, keeps the first, or none if their classes differ.
 * Shortens the list in place, and returns its length. */
size_t rf_cleanse(const rf_examples *rows, size_t columns, uint32_t *picks, size_t count);
