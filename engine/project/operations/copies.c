#include "engine/project/operations/copies.h"

#include "engine/learning/numeric/vector.h"
#include "engine/project/ledger/past.h"

enum {
    FEWEST_ROWS = 8,
    MOST_LESSONS = 20000, /* the deciding learners cannot learn many more rows than this by heart */
    MOST_COLUMNS = 64,
    COLUMNS_WORTH_HALVING = 8,
    FEWEST_ORIGINALS = 32, /* with fewer rows or columns, equal rows are to be expected */
    FEWEST_COLUMNS = 4,
};

/* How far the share of rows that were seen before must exceed that expected of new rows. */
static const double EXCESS = 0.5;

/* A put holds a table several times if this share of its distinct rows come equally often. */
static const double EVEN_SHARE = 0.8;

/* The hashes of a frame's rows, over every `step`th column from `first`. */
RF_VECTORISED static uint32_t *hash_rows(const rf_frame *frame, size_t first, size_t step) {
    uint32_t *hashes = g_new0(uint32_t, frame->rows + 1);
    for (size_t c = first; c < frame->columns; c += step) {
        const double *cells = rf_frame_column(frame, c);
        for (size_t r = 0; r < frame->rows; r++) {
            uint64_t bits;
            memcpy(&bits, &cells[r], sizeof bits);
            uint32_t mixed = (hashes[r] ^ (uint32_t)bits ^ (uint32_t)(bits >> 32)) * 0x9e3779b1U;
            hashes[r] = mixed ^ mixed >> 15;
        }
    }
    return hashes;
}

typedef struct {
    uint32_t hash, count;
} sighting;

/* Open addressing, as a GHashTable took a seventh of the time of a feed's first puts. */
static sighting *sighting_of(sighting *table, size_t mask, uint32_t hash) {
    size_t at = hash & mask;
    while (table[at].count && table[at].hash != hash)
        at = (at + 1) & mask;
    return &table[at];
}

/* By Good and Turing, a new row is unlike all earlier ones as often as one of those is unique. */
static void flag_by(const rf_frame *earlier, const rf_frame *given, size_t first, size_t step,
                    rf_label *labels) {
    g_autofree uint32_t *old_hashes = hash_rows(earlier, first, step);
    g_autofree uint32_t *hashes = hash_rows(given, first, step);
    size_t mask = ((size_t)1 << g_bit_storage(2 * earlier->rows)) - 1;
    g_autofree sighting *seen = g_new0(sighting, mask + 1);
    double unique = 0;
    for (size_t r = 0; r < earlier->rows; r++) {
        sighting *own = sighting_of(seen, mask, old_hashes[r]);
        *own = (sighting){old_hashes[r], own->count + 1};
        unique += (own->count == 1) - (own->count == 2);
    }
    size_t copies = 0;
    for (size_t r = 0; r < given->rows; r++)
        copies += sighting_of(seen, mask, hashes[r])->count > 0;
    double most_new = MIN(given->rows, earlier->rows);
    double expected = (1 - unique / earlier->rows) * given->rows;
    if (copies < FEWEST_ROWS || copies < expected + EXCESS * most_new)
        return;
    for (size_t r = 0; r < given->rows; r++)
        if (sighting_of(seen, mask, hashes[r])->count > 0)
            labels[r].flags |= RF_LABEL_COPY;
}

/* Rows that are equal by chance come once, twice or more often in no fixed proportion. */
static void flag_within(const rf_frame *given, rf_label *labels) {
    g_autofree uint32_t *hashes = hash_rows(given, 0, 1);
    size_t mask = ((size_t)1 << g_bit_storage(2 * given->rows)) - 1;
    g_autofree sighting *seen = g_new0(sighting, mask + 1);
    g_autofree bool *is_copy = g_new(bool, given->rows);
    size_t originals = 0;
    for (size_t r = 0; r < given->rows; r++) {
        uint32_t hash = hashes[r] + labels[r].class;
        sighting *own = sighting_of(seen, mask, hash);
        is_copy[r] = own->count > 0;
        originals += !is_copy[r];
        *own = (sighting){hash, own->count + 1};
    }
    size_t times = (given->rows + originals / 2) / originals, even = 0;
    for (size_t at = 0; at <= mask; at++)
        even += seen[at].count == times;
    if (originals < FEWEST_ORIGINALS || times < 2 || even < EVEN_SHARE * originals)
        return;
    for (size_t r = 0; r < given->rows; r++)
        labels[r].flags |= is_copy[r] ? RF_LABEL_COPY : 0;
}

/* The examples of one table that were new when they came. */
static void flag_against(const rf_ledger *ledger, bool is_reference, const rf_frame *given,
                         rf_label *labels) {
    g_autofree uint32_t *positions = g_new(uint32_t, ledger->timeline->lessons->len);
    size_t count = 0;
    for (uint32_t position = 0; position < ledger->timeline->lessons->len; position++) {
        const rf_lesson *lesson = rf_lesson_at(ledger->timeline, position);
        if (lesson->kind == RF_LESSON_EXAMPLE && lesson->is_reference == is_reference &&
            !lesson->repeated)
            positions[count++] = position;
    }
    if (count < FEWEST_ROWS)
        return;
    g_autoptr(rf_frame) earlier = rf_frame_new(given->columns);
    rf_ledger_gather_examples(ledger, positions, count, RF_NONE, earlier);
    /* One half of the columns still matches if a column in the other has changed. */
    size_t parts = given->columns < COLUMNS_WORTH_HALVING ? 1 : 2;
    for (size_t part = 0; part < parts; part++)
        flag_by(earlier, given, part, parts, labels);
}

void rf_flag_copies(const rf_ledger *ledger, rf_label *labels, size_t count) {
    if (count < FEWEST_ROWS || ledger->timeline->lessons->len > MIN(MOST_LESSONS, 100 * count))
        return;
    g_autofree uint32_t *versions = g_new(uint32_t, count);
    for (size_t i = 0; i < count; i++)
        versions[i] = labels[i].version;
    g_autoptr(rf_frame) given =
        rf_frame_new(MIN(ledger->schema->column_count, (size_t)MOST_COLUMNS));
    rf_sheet_gather(ledger->local->sheet, versions, count, given);
    if (given->columns >= FEWEST_COLUMNS)
        flag_within(given, labels);
    if (ledger->timeline->taught_until == 0)
        return;
    flag_against(ledger, false, given, labels);
    flag_against(ledger, true, given, labels);
}
