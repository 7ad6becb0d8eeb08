/* Draws the samples from which learners know the modules at hand. */
#include "engine/project/operations/sample.h"

#include <xxhash.h>

#include "engine/learning/numeric/random.h"
#include "engine/learning/numeric/sort.h"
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

/* The modules whose ids have the least hashes. That depends on the table alone, so a scanned
 * project gives a commit the same risks whatever it held before, and they do not jump from scan to
 * scan. */
static void draw_by_id(const rf_modules *table, uint64_t seed, size_t count, uint32_t *versions) {
    size_t modules = table->modules->len;
    g_autofree double *hashes = g_new(double, modules);
    g_autofree uint32_t *order = g_new(uint32_t, modules);
    for (uint32_t module = 0; module < modules; module++) {
        rf_text id = rf_names_text(table->ids, module);
        hashes[module] = rf_module_is_at_hand(table, module)
                             ? (double)XXH3_64bits_withSeed(id.bytes, id.length, seed)
                             : NAN;
    }
    rf_argsort(hashes, modules, order);
    for (size_t i = 0; i < count; i++)
        versions[i] = rf_module_at(table, order[i])->version;
}

static void sample_if_due(rf_ledger *ledger) {
    const rf_timeline *timeline = ledger->timeline;
    size_t local = at_hand(ledger->local);
    const rf_modules *table =
        rf_ledger_table(ledger, local < FEW_MODULES && local < at_hand(ledger->reference));
    bool same_table =
        timeline->last_sample != RF_NONE &&
        rf_lesson_at(timeline, timeline->last_sample)->is_reference == table->is_reference;
    bool is_scanned = json_is_object(json_object_get(ledger->settings, "scan"));
    bool is_due =
        is_scanned ? table->changed > 0 : rf_sample_is_due(table->sampled, table->changed);
    if (at_hand(table) == 0 || (same_table && !is_due))
        return;
    uint32_t versions[RF_SAMPLE_ROWS];
    size_t count = MIN(at_hand(table), G_N_ELEMENTS(versions));
    rf_random random = {rf_integer_at(ledger->settings, "seed"), RF_STREAM_SAMPLES,
                        (uint64_t)timeline->samples->len << 32};
    if (is_scanned)
        draw_by_id(table, rf_integer_at(ledger->settings, "seed"), count, versions);
    else
        draw(table, &random, count, versions);
    rf_record_sample(ledger, table->is_reference, versions, count);
}

void rf_sample_and_teach(rf_ledger *ledger, bool relearns) {
    sample_if_due(ledger);
    rf_record_teach(ledger, false);
    if (relearns ? ledger->timeline->outdated > 0 : rf_timeline_is_outdated(ledger->timeline))
        rf_record_relearning(ledger);
}
