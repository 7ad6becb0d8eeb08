/* The operation `compare`. */
#include "engine/learning/evaluation/comparison.h"
#include "engine/project/operations/operations.h"

enum { DEFAULT_DETAILS = 20, MOST_DETAILS = 1000 };

/* Fills `numbers` with the modules at hand, or with the test rows alone, and returns how many. */
static size_t list_at_hand(const rf_modules *table, bool tests_only, uint32_t *numbers) {
    size_t count = 0;
    for (uint32_t module = 0; module < table->modules->len; module++)
        if (rf_module_is_at_hand(table, module) &&
            (!tests_only || rf_module_at(table, module)->is_test))
            numbers[count++] = module;
    return count;
}

static uint32_t *current_versions(const rf_modules *table, const uint32_t *numbers, size_t count) {
    uint32_t *versions = g_new(uint32_t, count + 1);
    for (size_t i = 0; i < count; i++)
        versions[i] = rf_module_at(table, numbers[i])->version;
    return versions;
}

static uint32_t *choose_tests(const rf_turn *turn, size_t *count, GError **error) {
    const rf_modules *local = turn->ledger->local;
    *count = turn->request->batch.rows;
    if (turn->request->batch.ids)
        return rf_turn_modules(turn, local, error);
    uint32_t *numbers = g_new(uint32_t, local->modules->len + 1);
    *count = list_at_hand(local, true, numbers);
    if (*count == 0)
        *count = list_at_hand(local, false, numbers);
    return numbers;
}

bool rf_handle_compare(rf_turn *turn, GError **error) {
    const rf_ledger *ledger = turn->ledger;
    const rf_modules *reference = ledger->reference;
    size_t test_count;
    g_autofree uint32_t *tests = choose_tests(turn, &test_count, error);
    if (!tests)
        return false;
    size_t details = MIN(rf_turn_count(turn, "n", DEFAULT_DETAILS), test_count);
    if (details > MOST_DETAILS)
        return rf_fail(error, RF_ERROR_LIMIT, "n: more than the limit of %d modules", MOST_DETAILS);
    g_autofree uint32_t *known = g_new(uint32_t, reference->modules->len + 1);
    size_t known_count = list_at_hand(reference, false, known);
    g_autofree uint32_t *test_rows = current_versions(ledger->local, tests, test_count);
    g_autofree uint32_t *known_rows = current_versions(reference, known, known_count);
    g_autofree rf_class *classes = g_new(rf_class, known_count + 1);
    for (size_t i = 0; i < known_count; i++)
        classes[i] = rf_version_at(reference, known_rows[i])->class;
    rf_comparison comparison = {
        .schema = ledger->schema,
        .learner = rf_trainer_decider(rf_models_trainer(turn->models)),
        .test = {ledger->local->sheet, ledger->local->ids, test_rows, tests, test_count},
        .reference = {reference->sheet, reference->ids, known_rows, known, known_count},
        .class_names = ledger->reference_classes,
        .classes = classes,
        .detail_count = details,
    };
    json_object_update_new(turn->reply, rf_comparison_document(&comparison));
    return true;
}
