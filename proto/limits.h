/* The limits past which input is refused. docs/limits.md states them for users. */
#pragma once

enum {
    RF_MAX_MESSAGE_BYTES = 64 << 20,
    RF_MAX_MESSAGE_CELLS = 8 << 20,
    RF_MAX_MESSAGE_ROWS = 1 << 20,
    RF_MAX_REPLACEMENT_BYTES = 1 << 30,
    RF_MAX_LINE_BYTES = 4 << 20,
    RF_MAX_ID_BYTES = 4096,  /* also a path, and a discrete value */
    RF_MAX_NAME_BYTES = 256, /* a column, class, extractor, feed or labeler */
    RF_MAX_COLUMNS = 4096,
    RF_MAX_ID_COLUMNS = 8, /* of a table, joined into one id */
    RF_MAX_CLASSES = 256,
    RF_MAX_DISTINCT_VALUES = 1000000, /* in one discrete column */
    RF_MAX_EXTRACTORS = 32,
    RF_MAX_FEEDS = 10000,
    RF_MAX_LABELERS = 10000,
    RF_MAX_LEASES = 100000, /* outstanding, over all labelers */
    RF_MAX_QUERIES = 10000, /* in one ask */
    RF_MAX_RANKED = 100000, /* in one next */
    RF_MAX_FORECASTS = 10000,
    RF_MAX_LEARNERS = 16,
    RF_MAX_VERSIONS = 1000000000, /* of all modules together */
};
