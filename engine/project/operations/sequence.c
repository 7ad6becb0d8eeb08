#include "engine/project/operations/sequence.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

static uint64_t hash_text(rf_text text, uint64_t seed) {
    return XXH3_64bits_withSeed(text.bytes, text.length, seed);
}

static uint64_t hash_series(const rf_series *series, const char *name, size_t rows, uint64_t seed) {
    if (!series->values)
        return 0;
    uint64_t hash = hash_text(rf_text_of(name), seed ^ XXH3_64bits(series->values, rows * 8));
    for (size_t w = 0; series->words && w < rf_names_count(series->words); w++)
        hash = hash_text(rf_names_text(series->words, w), hash);
    return hash;
}

uint64_t rf_put_digest(const rf_batch *batch, rf_role role, const char *replacement) {
    uint64_t digest = MAX(role, RF_ROLE_BULK);
    for (size_t r = 0; batch->ids && r < batch->rows; r++)
        digest = hash_text(batch->ids[r], digest);
    for (size_t c = 0; c < batch->column_count; c++)
        digest += hash_series(&batch->columns[c], batch->columns[c].name, batch->rows, 0);
    for (rf_detail detail = 0; detail < RF_DETAIL_COUNT; detail++)
        digest += hash_series(&batch->details[detail], RF_DETAIL_NAMES[detail], batch->rows, 1);
    return replacement ? hash_text(rf_text_of(replacement), digest) : digest;
}

bool rf_check_sequence(rf_turn *turn, uint64_t digest, bool *is_duplicate, GError **error) {
    const rf_ledger *ledger = turn->ledger;
    const rf_request *request = turn->request;
    const char *name = rf_turn_text(turn, "feed", "");
    size_t seq = rf_turn_count(turn, "seq", 0);
    if (seq < 1 || seq == INT64_MAX)
        return rf_fail(error, RF_ERROR_INVALID, "seq: a feed counts its messages from 1");
    uint32_t number = rf_names_find(ledger->feed_names, rf_text_of(name));
    if (number == RF_NONE && ledger->feeds->len >= RF_MAX_FEEDS)
        return rf_fail(error, RF_ERROR_LIMIT, "more than the limit of %d feeds", RF_MAX_FEEDS);
    rf_feed feed = number == RF_NONE ? (rf_feed){.first_seq = 1, .next_seq = 1}
                                     : g_array_index(ledger->feeds, rf_feed, number);
    *is_duplicate = feed.digests && seq >= feed.first_seq && seq < feed.next_seq &&
                    g_array_index(feed.digests, uint64_t, seq - feed.first_seq) == digest;
    if (request->lossy) {
        /* A publisher does not resend, so an old number is a restart. Its rows may undo later
         * changes, and applying them again is harmless if they have ids. */
        *is_duplicate &= !request->batch.ids || seq + 1 == feed.next_seq;
        return true;
    }
    if (*is_duplicate || seq == feed.next_seq)
        return true;
    rf_turn_reply(turn, "{sI}", "expected", (json_int_t)feed.next_seq);
    if (seq > feed.next_seq)
        return rf_fail(error, RF_ERROR_SEQUENCE, "feed \"%s\" sent seq %zu, and %zu is expected",
                       name, seq, (size_t)feed.next_seq);
    return rf_fail(
        error, RF_ERROR_CONFLICT, "feed \"%s\" has used seq %zu %s; its next is %zu", name, seq,
        seq < feed.first_seq ? "too long ago to compare the content" : "for other content",
        (size_t)feed.next_seq);
}
