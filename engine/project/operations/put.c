/* The operations `put`, `remove` and `flush`. */
#include "engine/project/operations/following.h"
#include "engine/project/operations/held_put.h"
#include "engine/project/operations/operations.h"
#include "engine/project/operations/put_batch.h"
#include "engine/project/operations/sample.h"
#include "engine/project/operations/sequence.h"

static bool check_replacement(const rf_turn *turn, const char *name, GError **error) {
    const rf_ledger *ledger = turn->ledger;
    const rf_replacement *replacement = g_tree_lookup(ledger->replacements, name);
    if (replacement && !rf_replacement_is_open(replacement, ledger->now_ms))
        return rf_fail(error, RF_ERROR_CONFLICT,
                       "the replacement \"%s\" has ended, or waited for over an hour; start one "
                       "with another name",
                       name);
    return !replacement || rf_replacement_bytes(replacement) < RF_MAX_REPLACEMENT_BYTES ||
           rf_fail(error, RF_ERROR_LIMIT, "a replacement holds at most %d MiB of rows",
                   RF_MAX_REPLACEMENT_BYTES >> 20);
}

static bool accept(rf_turn *turn, rf_put_terms terms, uint64_t digest, rf_put_counts *counts,
                   GError **error) {
    rf_ledger *ledger = turn->ledger;
    const rf_batch *batch = &turn->request->batch;
    const char *replacement = rf_turn_text(turn, "replacement", NULL);
    g_autoptr(rf_put) put = rf_put_new(ledger, batch, terms, counts, error);
    if (!put || (replacement && !check_replacement(turn, replacement, error)))
        return false;
    terms.feed = put->terms.feed =
        rf_record_word(ledger, RF_LIST_FEEDS, rf_text_of(rf_turn_text(turn, "feed", "")));
    rf_record_message(ledger, terms.feed, rf_turn_count(turn, "seq", 0), digest, batch->rows);
    g_autoptr(GBytes) held = replacement ? rf_held_put_bytes(terms, batch) : NULL;
    if (held)
        rf_record_held_put(ledger, rf_text_of(replacement), held);
    else
        rf_put_apply(put, false);
    return true;
}

bool rf_handle_put(rf_turn *turn, GError **error) {
    const rf_batch *batch = &turn->request->batch;
    rf_role role;
    if (!rf_turn_role(turn, &role, error))
        return false;
    rf_put_terms terms = {(int64_t)rf_turn_count(turn, "time", turn->ledger->now_ms), RF_NONE, role,
                          rf_turn_flag(turn, "only_labels")};
    uint64_t digest =
        rf_put_digest(batch, role, rf_turn_text(turn, "replacement", NULL)) + terms.only_labels;
    g_auto(rf_put_counts) counts = rf_put_counts_start();
    counts.accepted = batch->rows;
    bool is_duplicate;
    if (!rf_check_sequence(turn, digest, &is_duplicate, error) ||
        (!is_duplicate && !accept(turn, terms, digest, &counts, error)))
        return false;
    json_object_update_new(turn->reply, rf_put_counts_document(&counts, turn->ledger));
    rf_turn_reply(turn, "{sb}", "duplicate", is_duplicate);
    return true;
}

bool rf_handle_remove(rf_turn *turn, GError **error) {
    rf_ledger *ledger = turn->ledger;
    rf_role role;
    if (!rf_turn_role(turn, &role, error))
        return false;
    const rf_modules *table = rf_ledger_table(ledger, role == RF_ROLE_REFERENCE);
    g_autofree uint32_t *modules = rf_turn_modules(turn, table, error);
    if (!modules)
        return false;
    size_t removed = 0;
    for (size_t r = 0; r < turn->request->batch.rows; r++)
        if (!rf_module_at(table, modules[r])->removed)
            rf_record_removal(ledger, table->is_reference, modules[removed++] = modules[r]);
    size_t carried = table->is_reference ? 0 : rf_follow_removals(ledger, modules, removed);
    rf_sample_and_teach(ledger, table->is_reference);
    rf_turn_reply(turn, "{si si}", "removed", (int)removed, "carried", (int)carried);
    return true;
}

bool rf_handle_flush(rf_turn *turn, G_GNUC_UNUSED GError **error) {
    rf_ledger *ledger = turn->ledger;
    size_t incomplete = ledger->local->incomplete;
    rf_record_completion(ledger, INT64_MAX);
    rf_sample_and_teach(ledger, false);
    rf_record_teach(ledger, true);
    if (ledger->timeline->outdated > 0)
        rf_record_relearning(ledger);
    rf_turn_reply(turn, "{si si}", "completed", (int)incomplete, "eras",
                  (int)ledger->timeline->eras);
    return true;
}
