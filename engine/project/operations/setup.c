/* The operations `define`, `configure`, `scanned` and `schema`. */
#include "engine/learning/selection/strategy.h"
#include "engine/project/operations/operations.h"

enum { LONGEST_LEASE_SECONDS = 366 * 24 * 3600 };

/* The schema as a `define` that would make it, which has no goal while that is the default. */
static json_t *definition_of(const rf_schema *schema) {
    json_t *definition = rf_schema_document(schema);
    if (!schema->goal)
        json_object_del(definition, "goal");
    return definition;
}

/* A copy of the schema, to try a definition on. */
static rf_schema *trial_schema(const rf_ledger *ledger, const json_t *fields) {
    g_autoptr(json_t) definition = definition_of(ledger->schema);
    rf_schema *trial = rf_schema_new();
    bool copied = rf_schema_define(trial, definition, NULL);
    g_assert(copied);
    bool defaults_in_use = ledger->has_local_label || ledger->timeline->examples > 0;
    if (!trial->goal && defaults_in_use && json_object_get(fields, "goal")) {
        for (size_t k = 0; k < ledger->schema->class_count; k++)
            rf_schema_add_class(trial, rf_names_text(ledger->schema->classes, k));
        trial->target = ledger->schema->target;
    }
    return trial;
}

bool rf_handle_define(rf_turn *turn, GError **error) {
    rf_ledger *ledger = turn->ledger;
    g_autoptr(rf_schema) trial = trial_schema(ledger, turn->request->fields);
    if (!rf_schema_define(trial, turn->request->fields, error))
        return false;
    g_autoptr(json_t) before = definition_of(ledger->schema);
    g_autoptr(json_t) after = definition_of(trial);
    if (!json_equal(before, after)) {
        rf_record_schema(ledger, after);
        rf_record_teach(ledger, false);
    }
    return rf_handle_schema(turn, error);
}

/* A prior is shown by its SHA-256, as `sha256sum` gives it for the model's file. */
static json_t *settings_document(const json_t *settings) {
    json_t *document = json_deep_copy(settings);
    g_autoptr(GBytes) prior = rf_settings_prior(settings);
    g_autofree char *digest = prior ? g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, prior) : NULL;
    json_object_set_new(document, "prior", json_pack("s?", digest));
    return document;
}

bool rf_handle_schema(rf_turn *turn, G_GNUC_UNUSED GError **error) {
    const rf_schema *schema = turn->ledger->schema;
    json_t *document = rf_schema_document(schema);
    if (!schema->goal) {
        g_autoptr(GString) name = g_string_new("defective");
        while (rf_names_find(schema->column_names, rf_text_of(name->str)) != RF_NONE)
            g_string_append_c(name, '_');
        json_object_set_new(json_object_get(document, "goal"), "name", json_string(name->str));
    }
    json_object_update_new(turn->reply, document);
    rf_turn_reply(turn, "{sb so}", "goal_given", schema->goal != NULL, "settings",
                  settings_document(turn->ledger->settings));
    return true;
}

static bool check_learners(const rf_schema *schema, const json_t *settings, GError **error) {
    const json_t *learners = json_object_get(settings, "learners");
    if (json_array_size(learners) == 0 || json_array_size(learners) > RF_MAX_LEARNERS)
        return rf_fail(error, RF_ERROR_INVALID, "learners: name from 1 to %d", RF_MAX_LEARNERS);
    for (size_t i = 0; i < json_array_size(learners); i++)
        if (!json_is_string(json_array_get(learners, i)))
            return rf_fail(error, RF_ERROR_INVALID, "learners[%zu]: expected a string", i);
    return rf_models_can_run(schema, settings, error);
}

static bool check_settings(const rf_schema *schema, const json_t *settings, GError **error) {
    if (rf_integer_at(settings, "era") < 1)
        return rf_fail(error, RF_ERROR_INVALID, "era: must be 1 or more");
    double lease_seconds = rf_number_at(settings, "lease_seconds");
    if (!(lease_seconds > 0 && lease_seconds <= LONGEST_LEASE_SECONDS))
        return rf_fail(error, RF_ERROR_INVALID, "lease_seconds: must be above 0, and at most %d",
                       LONGEST_LEASE_SECONDS);
    if (rf_number_at(settings, "opening_cost") < 0 || rf_number_at(settings, "period_days") < 0)
        return rf_fail(error, RF_ERROR_INVALID, "opening_cost and period_days must be 0 or more");
    return rf_order_named(rf_string_at(settings, "order"), &(rf_order){0}, error) &&
           rf_strategy_named(rf_string_at(settings, "strategy"), error) &&
           check_learners(schema, settings, error);
}

static bool change_settings(rf_turn *turn, json_t *changes, GError **error) {
    rf_ledger *ledger = turn->ledger;
    g_autoptr(json_t) settings = json_deep_copy(ledger->settings);
    json_object_update(settings, changes);
    if (!json_equal(settings, ledger->settings)) {
        if (!check_settings(ledger->schema, settings, error))
            return false;
        rf_record_settings(ledger, settings);
    }
    json_object_update_new(turn->reply, settings_document(settings));
    return true;
}

bool rf_handle_configure(rf_turn *turn, GError **error) {
    return change_settings(turn, turn->request->fields, error);
}

/* A suggestion is taken only while the setting is its default or the last suggestion, so what an
 * admin chose stands. */
bool rf_handle_scanned(rf_turn *turn, GError **error) {
    g_autoptr(json_t) changes = json_deep_copy(turn->request->fields);
    g_autoptr(json_t) suggested = settings_document(changes);
    g_autoptr(json_t) current = settings_document(turn->ledger->settings);
    g_autoptr(json_t) unchosen = rf_default_settings();
    json_object_update(unchosen, json_object_get(json_object_get(current, "scan"), "suggested"));
    json_object_del(suggested, "scan");
    const char *name;
    const json_t *value;
    json_object_foreach (suggested, name, value) {
        const json_t *now = json_object_get(current, name);
        if (now && !json_is_null(now) && !json_equal(now, json_object_get(unchosen, name)))
            json_object_del(changes, name);
    }
    json_object_set(json_object_get(changes, "scan"), "suggested", suggested);
    return change_settings(turn, changes, error);
}
