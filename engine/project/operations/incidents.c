#include "engine/project/operations/incidents.h"

#include "engine/project/operations/sample.h"

/* So that a sender gone wrong can neither fill the store nor drown the other events, each feed may
 * have a burst of refusals recorded, and then one a minute. */
enum { RECORDED_BURST = 20, RECORD_EVERY_MS = 60000, MOST_MESSAGE_BYTES = 500 };

/* Of feeds that have had nothing accepted. Later ones are counted under NO_NAME. */
enum { MOST_STRANGERS = 100 };
#define NO_NAME "(unnamed)"

static const rf_feed *feed_named(const rf_ledger *ledger, const char *name) {
    uint32_t number = rf_names_find(ledger->feed_names, rf_text_of(name));
    return number == RF_NONE ? NULL : &g_array_index(ledger->feeds, rf_feed, number);
}

static const char *name_to_count_under(const rf_ledger *ledger, const char *feed) {
    if (!feed)
        return NO_NAME;
    if (feed_named(ledger, feed) || json_object_get(ledger->refusals, feed))
        return feed;
    size_t strangers = 0;
    const char *name;
    json_t *entry;
    json_object_foreach (ledger->refusals, name, entry)
        strangers += !feed_named(ledger, name);
    return strangers < MOST_STRANGERS ? feed : NO_NAME;
}

static json_t *describe_refusal(const rf_ledger *ledger, const json_t *refusal) {
    const char *whole = rf_string_at(refusal, "message");
    g_autofree char *message = g_utf8_make_valid(whole, MIN(strlen(whole), MOST_MESSAGE_BYTES));
    return json_pack("{sI ss ss}", "time", (json_int_t)ledger->now_ms, "error",
                     rf_string_at(refusal, "error"), "message", message);
}

/* An entry has the `count`, the `last` refusal, the `next_seq` of its feed at that one, and
 * `paid_until`: the time by which one record a minute would have made up for those so far. */
void rf_note_refusal(rf_turn *turn, const char *feed, const json_t *refusal) {
    rf_ledger *ledger = turn->ledger;
    const char *name = name_to_count_under(ledger, feed);
    const json_t *before = json_object_get(ledger->refusals, name);
    const rf_feed *known = feed_named(ledger, name);
    json_int_t next_seq = known ? (json_int_t)known->next_seq : 1;
    json_int_t count = rf_integer_at(before, "count") + 1;
    json_int_t paid_until = MAX(rf_integer_at(before, "paid_until"), ledger->now_ms);
    bool recorded = paid_until - ledger->now_ms < (json_int_t)RECORDED_BURST * RECORD_EVERY_MS;
    /* The puts in flight behind a refused one skip its number. They must not hide the cause. */
    json_t *last = json_object_get(before, "last");
    bool follows = rf_integer_at(before, "next_seq") == next_seq &&
                   ledger->now_ms - rf_integer_at(last, "time") < RECORD_EVERY_MS &&
                   rf_error_code_named(rf_string_at(refusal, "error")) == RF_ERROR_SEQUENCE;
    last = follows ? json_incref(last) : describe_refusal(ledger, refusal);
    g_autoptr(json_t) change =
        json_pack("{s{sI so sI sI}}", name, "count", count, "last", last, "next_seq", next_seq,
                  "paid_until", paid_until + (recorded ? RECORD_EVERY_MS : 0));
    if (!recorded) {
        json_object_update(ledger->refusals, change);
        return;
    }
    rf_record_refusals(ledger, change);
    json_t *event = json_pack("{ss sI}", "feed", name, "refusals", count);
    json_object_update_new(event, describe_refusal(ledger, refusal));
    rf_turn_publish(turn, "refusal", event);
}

rf_feed rf_turn_feed(const rf_turn *turn) {
    const rf_feed *feed = feed_named(turn->ledger, rf_turn_text(turn, "feed", ""));
    return feed ? *feed : (rf_feed){0};
}

void rf_note_gap(rf_turn *turn, const rf_feed *before) {
    rf_feed after = rf_turn_feed(turn);
    if (after.gaps > before->gaps)
        rf_turn_publish(turn, "gap",
                        json_pack("{ss sI sI}", "feed", rf_turn_text(turn, "feed", ""), "seq",
                                  (json_int_t)after.next_seq - 1, "lost",
                                  (json_int_t)(after.lost - before->lost)));
}

static int64_t longest_wait_ms(const rf_ledger *ledger) {
    double seconds = rf_number_at(ledger->settings, "wait_seconds");
    return seconds > 0 ? (int64_t)ceil(1000 * seconds) : 0;
}

bool rf_wait_is_overdue(const rf_ledger *ledger, int64_t now_ms) {
    return longest_wait_ms(ledger) && rf_oldest_wait_ms(ledger) <= now_ms - longest_wait_ms(ledger);
}

void rf_end_overdue_waits(rf_turn *turn) {
    rf_ledger *ledger = turn->ledger;
    if (!rf_wait_is_overdue(ledger, ledger->now_ms))
        return;
    size_t waiting = ledger->local->incomplete;
    rf_record_completion(ledger, ledger->now_ms - longest_wait_ms(ledger));
    rf_sample_and_teach(ledger, false);
    if (waiting > ledger->local->incomplete)
        rf_turn_publish(
            turn, "timeout",
            json_pack("{sI}", "completed", (json_int_t)(waiting - ledger->local->incomplete)));
}

static json_t *describe_feed(const rf_ledger *ledger, const char *name, bool with_age) {
    const rf_feed *known = feed_named(ledger, name);
    rf_feed feed = known ? *known : (rf_feed){.next_seq = 1};
    const json_t *refusals = json_object_get(ledger->refusals, name);
    json_t *document = json_pack(
        "{sI sI sI sI so? sI so?}", "next_seq", (json_int_t)feed.next_seq, "gaps",
        (json_int_t)feed.gaps, "lost", (json_int_t)feed.lost, "rows", (json_int_t)feed.rows, "time",
        known ? json_integer(feed.time_ms) : NULL, "refusals", rf_integer_at(refusals, "count"),
        "last_refusal", json_copy(json_object_get(refusals, "last")));
    if (with_age && known)
        json_object_set_new(document, "age",
                            json_real((double)MAX(0, ledger->now_ms - feed.time_ms) / 1000));
    return document;
}

json_t *rf_describe_feeds(const rf_ledger *ledger, bool with_ages) {
    json_t *feeds = json_object(), *entry;
    for (size_t i = 0; i < ledger->feeds->len; i++) {
        const char *name = rf_names_get(ledger->feed_names, i);
        json_object_set_new(feeds, name, describe_feed(ledger, name, with_ages));
    }
    const char *name;
    json_object_foreach (ledger->refusals, name, entry)
        if (!json_object_get(feeds, name))
            json_object_set_new(feeds, name, describe_feed(ledger, name, with_ages));
    return feeds;
}
