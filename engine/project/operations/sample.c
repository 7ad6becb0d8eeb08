/* Draws the samples from which learners know the modules at hand. */
#include "engine/project/operations/sample.h"

#include <xxhash.h>

#include "engine/learning/numeric/sort.h"
#include "engine/learning/training/sampling.h"
#include "engine/project/ledger/facts.h"

/* With fewer local modules than this, reference rows say more about the measures' scales. */
enum { FEW_MODULES = 16 };

static size_t at_hand(const rf_modules *table) {
    return table->current - table->incomplete;
}

/* Copies the last sample, and returns how many modules it was drawn from: 0 if not the first ones.
 */
static size_t resume_sample(const rf_ledger *ledger, uint32_t *versions) {
    const rf_timeline *timeline = ledger->timeline;
    const GArray *last =
        timeline->samples->pdata[rf_lesson_at(timeline, timeline->last_sample)->subject];
    if (last->len != MIN(ledger->local->sampled, (size_t)RF_SAMPLE_ROWS))
        return 0;
    for (size_t place = 0; place < last->len; place++) {
        versions[place] = g_array_index(last, uint32_t, place);
        if (rf_version_at(ledger->local, versions[place])->module >= ledger->local->sampled)
            return 0;
    }
    return ledger->local->sampled;
}

/* Of the first `population` modules at hand. It `resumes` the last sample's draws if modules have
 * only been added since. */
static void record_sample(rf_ledger *ledger, const rf_modules *table, size_t population,
                          bool resumes) {
    uint64_t seed = rf_integer_at(ledger->settings, "seed");
    bool all_at_hand = at_hand(table) == table->modules->len;
    uint32_t versions[RF_SAMPLE_ROWS];
    size_t first = resumes ? resume_sample(ledger, versions) : 0;
    for (size_t module = first, number = first; number < population; module++) {
        if (!all_at_hand && !rf_module_is_at_hand(table, module))
            continue;
        size_t place = rf_place_in_sample(seed, number++);
        if (place < RF_SAMPLE_ROWS)
            versions[place] = rf_module_at(table, module)->version;
    }
    rf_record_sample(ledger, table->is_reference, versions, MIN(population, (size_t)RF_SAMPLE_ROWS),
                     at_hand(table) - population);
}

/* Whether labelled modules are only being added, as by a first feed. */
static bool is_streaming(const rf_ledger *ledger) {
    const rf_modules *local = ledger->local;
    return ledger->touched->len > 0 && at_hand(local) == local->modules->len &&
           local->sampled + local->changed == at_hand(local);
}

static void teach_modules_before(rf_ledger *ledger, size_t module) {
    size_t count = 0;
    for (; count < ledger->touched->len; count++) {
        rf_touched next = g_array_index(ledger->touched, rf_touched, count);
        if (next.is_reference || rf_version_at(ledger->local, next.version)->module >= module)
            break;
    }
    rf_record_teach_first(ledger, count);
}

/* Puts each sample among the labels where it would stand had the rows come one by one. */
static void sample_along(rf_ledger *ledger) {
    const rf_modules *local = ledger->local;
    size_t columns = ledger->schema->column_count;
    if (local->sampled == 0)
        record_sample(ledger, local, MIN(rf_modules_until_sample(0, 0, columns), at_hand(local)),
                      false);
    while (rf_sample_is_due(local->sampled, local->changed)) {
        size_t population = local->sampled + rf_modules_until_sample(local->sampled, 0, columns);
        teach_modules_before(ledger, population - 1);
        record_sample(ledger, local, population, true);
    }
}

/* The modules whose ids have the least hashes. That depends on the table alone, so a scanned
 * project gives a commit the same risks whatever it held before, and they do not jump from scan to
 * scan. */
static void record_sample_by_id(rf_ledger *ledger, const rf_modules *table) {
    uint64_t seed = rf_integer_at(ledger->settings, "seed");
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
    uint32_t versions[RF_SAMPLE_ROWS];
    size_t count = MIN(at_hand(table), G_N_ELEMENTS(versions));
    for (size_t i = 0; i < count; i++)
        versions[i] = rf_module_at(table, order[i])->version;
    rf_record_sample(ledger, table->is_reference, versions, count, 0);
}

static void sample_if_due(rf_ledger *ledger) {
    const rf_timeline *timeline = ledger->timeline;
    size_t local = at_hand(ledger->local);
    const rf_modules *table =
        rf_ledger_table(ledger, local < FEW_MODULES && local < at_hand(ledger->reference));
    bool is_first = timeline->last_sample == RF_NONE;
    bool same_table = !is_first && rf_lesson_at(timeline, timeline->last_sample)->is_reference ==
                                       table->is_reference;
    bool is_scanned = json_is_object(json_object_get(ledger->settings, "scan"));
    bool is_due =
        is_scanned ? table->changed > 0 : rf_sample_is_due(table->sampled, table->changed);
    if (at_hand(table) == 0 || (same_table && !is_due))
        return;
    if (is_scanned)
        record_sample_by_id(ledger, table);
    else if (!table->is_reference && (is_first || same_table) && is_streaming(ledger))
        sample_along(ledger);
    else
        record_sample(ledger, table, at_hand(table), false);
}

void rf_sample_and_teach(rf_ledger *ledger, bool relearns) {
    sample_if_due(ledger);
    rf_record_teach(ledger, false);
    if (relearns && ledger->timeline->outdated > 0)
        rf_record_relearning(ledger);
}
