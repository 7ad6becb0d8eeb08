/* Draws the samples from which learners know the modules at hand. */
#include "engine/project/operations/sample.h"

#include "engine/learning/numeric/random.h"
#include "engine/project/operations/turn.h"

/* With fewer local modules than this, reference rows say more about the measures' scales. */
enum { FEW_MODULES = 16 };

static size_t at_hand(const rf_modules *table) {
    return table->current - table->incomplete;
}

/* One module from each of `count` equal stretches of the table. */
static void draw(const rf_modules *table, rf_random *random, size_t count, uint32_t *versions) {
    size_t population = at_hand(table);
    bool all_at_hand = population == table->modules->len;
    uint32_t module = 0;
    size_t passed = 0; /* the modules at hand before `module` */
    for (size_t i = 0; i < count; i++) {
        size_t first = i * population / count;
        size_t wanted = first + rf_random_below(random, (i + 1) * population / count - first);
        if (all_at_hand)
            passed = module = wanted;
        for (; passed < wanted || !rf_module_is_at_hand(table, module); module++)
            passed += rf_module_is_at_hand(table, module);
        versions[i] = rf_module_at(table, module)->version;
    }
}

static void sample_if_due(rf_ledger *ledger) {
    const rf_timeline *timeline = ledger->timeline;
    size_t local = at_hand(ledger->local);
    const rf_modules *table =
        rf_ledger_table(ledger, local < FEW_MODULES && local < at_hand(ledger->reference));
    bool same_table =
        timeline->last_sample != RF_NONE &&
        rf_lesson_at(timeline, timeline->last_sample)->is_reference == table->is_reference;
    if (at_hand(table) == 0 || (same_table && !rf_sample_is_due(table->sampled, table->changed)))
        return;
    uint32_t versions[RF_SAMPLE_ROWS];
    size_t count = MIN(at_hand(table), G_N_ELEMENTS(versions));
    rf_random random = {rf_integer_at(ledger->settings, "seed"), RF_STREAM_SAMPLES,
                        (uint64_t)timeline->samples->len << 32};
    draw(table, &random, count, versions);
    rf_record_sample(ledger, table->is_reference, versions, count);
}

void rf_sample_and_teach(rf_ledger *ledger, bool relearns) {
    sample_if_due(ledger);
    rf_record_teach(ledger, false);
    if (relearns ? ledger->timeline->outdated > 0 : rf_timeline_is_outdated(ledger->timeline))
        rf_record_relearning(ledger);
}
