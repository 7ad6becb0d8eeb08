/* The operations `module` and `labels`. */
#include "engine/project/operations/listing.h"
#include "engine/project/operations/operations.h"

enum { DEFAULT_LABEL_COUNT = 100 };

static json_t *describe_label(const rf_ledger *ledger, uint32_t number) {
    const rf_label *label = rf_label_at(ledger, number);
    const rf_version *version = rf_version_at(ledger->local, label->version);
    bool is_fed = label->flags & RF_LABEL_FED;
    const char *author =
        rf_names_get(is_fed ? ledger->feed_names : ledger->labelers->names, label->author);
    const char *state = "holds";
    if (label->flags & RF_LABEL_WITHDRAWN)
        state = "withdrawn";
    else if (label->flags & RF_LABEL_REPLACED || label->class != version->class)
        state = "overridden";
    json_t *entry = rf_describe_version(ledger, ledger->local, label->version);
    json_object_update_new(
        entry, json_pack("{sI so ss? ss? sI sb ss ss?}", "number",
                         (json_int_t)rf_number_of(ledger->label_numbers, number) + 1, "label",
                         rf_describe_class(ledger, ledger->local, label->class), "labeler",
                         is_fed ? NULL : author, "feed", is_fed ? author : NULL, "time",
                         (json_int_t)label->time_ms, "audit", !is_fed && version->fair, "state",
                         state, "note", rf_label_note(ledger, number)));
    return entry;
}

/* The skips that the labeler stands by, newest first. */
static json_t *describe_skips(const rf_ledger *ledger, uint32_t labeler, size_t most) {
    json_t *skips = json_array();
    g_autoptr(GHashTable) told = g_hash_table_new(NULL, NULL);
    size_t count;
    const rf_deed *deeds = rf_labeler_deeds(ledger->labelers, labeler, &count);
    for (; count > 0 && json_array_size(skips) < most; count--) {
        uint32_t module = deeds[count - 1].module;
        if (deeds[count - 1].label == RF_NONE &&
            rf_module_at(ledger->local, module)->pool_place != RF_NONE &&
            rf_labeler_has_skipped(ledger->labelers, labeler, module) &&
            g_hash_table_add(told, GUINT_TO_POINTER(module)))
            json_array_append_new(
                skips, rf_describe_version(ledger, ledger->local,
                                           rf_module_at(ledger->local, module)->version));
    }
    return skips;
}

bool rf_handle_labels(rf_turn *turn, G_GNUC_UNUSED GError **error) {
    const rf_ledger *ledger = turn->ledger;
    const char *by = rf_turn_text(turn, "by", NULL);
    uint32_t labeler = by ? rf_names_find(ledger->labelers->names, rf_text_of(by)) : RF_NONE;
    size_t most = MIN(rf_turn_count(turn, "n", DEFAULT_LABEL_COUNT), (size_t)RF_MAX_RANKED);
    size_t before = MAX(rf_turn_count(turn, "before", SIZE_MAX), 1);
    size_t left = rf_index_from(ledger->label_numbers, before - 1, ledger->labels->len);
    json_t *labels = json_array();
    for (; left > 0 && json_array_size(labels) < most; left--) {
        const rf_label *label = rf_label_at(ledger, left - 1);
        if (!(label->flags & RF_LABEL_FED) && (!by || label->author == labeler))
            json_array_append_new(labels, describe_label(ledger, left - 1));
    }
    rf_turn_reply(turn, "{so}", "labels", labels);
    if (by)
        rf_turn_reply(turn, "{so}", "skips", describe_skips(ledger, labeler, most));
    return true;
}

static void reply_history(rf_turn *turn, uint32_t module) {
    const rf_ledger *ledger = turn->ledger;
    const rf_modules *table = ledger->local;
    json_t *versions = json_array();
    json_t *labels = json_array();
    uint32_t number = rf_module_at(table, module)->version;
    while (number != RF_NONE) {
        const rf_version *version = rf_version_at(table, number);
        json_array_insert_new(versions, 0,
                              json_pack("{si so so}", "version", (int)version->ordinal, "label",
                                        rf_describe_class(ledger, table, version->class), "size",
                                        rf_json_number(rf_version_size(ledger, number))));
        for (uint32_t label = version->label; label != RF_NONE;
             label = rf_label_before(ledger, label))
            json_array_append_new(labels, describe_label(ledger, label));
        number = version->previous;
    }
    rf_turn_reply(turn, "{so so}", "versions", versions, "labels", labels);
}

static void reply_assessment(rf_turn *turn, uint32_t version) {
    const rf_ledger *ledger = turn->ledger;
    const rf_schema *schema = ledger->schema;
    rf_pool pool = rf_turn_pool(turn, &version, 1);
    g_autoptr(rf_frame) frame = rf_frame_new(schema->column_count);
    g_autoptr(rf_answers) answers = rf_answers_new(schema->class_count, 1);
    rf_sheet_gather(pool.sheet, &version, 1, frame);
    rf_block row = rf_frame_block(frame);
    rf_learner_predict(pool.learner, &row, answers);
    g_autoptr(rf_reasons) reasons = rf_reasons_new(&pool);
    g_autofree char *why = g_strdup(rf_fed_reason(ledger, version));
    if (!why)
        why = rf_reasons_why(reasons, version);
    rf_turn_reply(turn, "{so so so ss so}", "predicted",
                  rf_describe_class(ledger, ledger->local, answers->classes[0]), "risk",
                  rf_json_number(answers->chances[schema->target]), "size",
                  rf_json_number(rf_version_size(ledger, version)), "why", why, "measures",
                  rf_reasons_measures(reasons, version));
}

bool rf_handle_module(rf_turn *turn, GError **error) {
    const rf_ledger *ledger = turn->ledger;
    const rf_modules *table = ledger->local;
    const char *id = rf_turn_text(turn, "id", "");
    uint32_t number = rf_names_find(table->ids, rf_text_of(id));
    if (number == RF_NONE)
        return (*id && rf_reply_whole(turn, id)) ||
               rf_fail(error, RF_ERROR_UNKNOWN, "there is no module, file or folder \"%s\"", id);
    const rf_module *module = rf_module_at(table, number);
    size_t ordinal = rf_turn_count(turn, "version", rf_version_ordinal(table, module->version));
    uint32_t version = rf_version_by_ordinal(table, number, (double)ordinal);
    if (version == RF_NONE)
        return rf_fail(error, RF_ERROR_UNKNOWN, "\"%s\" has no version %zu", id, ordinal);
    json_object_update_new(turn->reply, rf_describe_version(ledger, table, version));
    rf_turn_reply(turn, "{ss sb sb so}", "as", module->is_test ? "test" : "bulk", "removed",
                  module->removed, "complete", rf_version_at(table, version)->complete, "label",
                  rf_describe_class(ledger, table, rf_version_at(table, version)->class));
    uint32_t labelled = rf_last_labelled_version(table, number);
    rf_turn_reply(
        turn, "{so so?}", "digest", rf_describe_digest(table, version), "last_label",
        labelled == RF_NONE
            ? NULL
            : describe_label(ledger, rf_holding_label(ledger, rf_version_at(table, labelled))));
    reply_assessment(turn, version);
    reply_history(turn, number);
    rf_reply_order(turn, rf_turn_pool(turn, NULL, 0).order);
    if (rf_names_find(ledger->paths, rf_text_of(id)) != RF_NONE)
        rf_reply_whole(turn, id);
    return true;
}
