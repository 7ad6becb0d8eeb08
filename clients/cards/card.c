#include "clients/cards/card.h"

#include "clients/cards/wording.h"

static void add_option(GString *options, const char *name, const char *value) {
    if (!value)
        return;
    g_autofree char *valid = g_utf8_make_valid(value, -1);
    g_autofree char *quoted = g_shell_quote(valid);
    bool is_plain = g_regex_match_simple("^[\\w/.:-]+\\z", valid, 0, 0);
    g_string_append_printf(options, " --%s %s", name, is_plain ? valid : quoted);
}

/* Paths are absolute, since the command may be run in any folder. */
static char *options_for(const rf_call *call) {
    const rf_address *address = &call->address;
    g_autofree char *key =
        address->key_file ? g_canonicalize_filename(address->key_file, NULL) : NULL;
    GString *options = g_string_new(NULL);
    add_option(options, "dir",
               call->given_directory && !address->endpoint ? address->directory : NULL);
    add_option(options, "connect", address->endpoint);
    add_option(options, "key", key);
    return g_string_free(options, false);
}

rf_cards *rf_cards_new(const rf_call *call, const char *nearby, GError **error) {
    rf_connection *connection = rf_connection_new(&call->address, error);
    if (!connection)
        return NULL;
    rf_cards *self = g_new(rf_cards, 1);
    *self = (rf_cards){connection, options_for(call), rf_sources_new(&call->address, nearby)};
    return self;
}

void rf_cards_free(rf_cards *self) {
    if (!self)
        return;
    rf_connection_free(self->connection);
    rf_sources_free(self->sources);
    g_free(self->options);
    g_free(self);
}

json_t *rf_cards_call(rf_cards *self, json_t *request, GError **error) {
    return rf_connection_call(self->connection, request, NULL, error);
}

static double magnitude(const json_t *measure, const char *key) {
    return fabs(json_number_value(rf_field_at(measure, key)));
}

/* What sways the risk most comes first, and among equals what is highest. What is missing
 * comes last. */
static int by_note(const void *left, const void *right) {
    const json_t *a = *(json_t *const *)left, *b = *(json_t *const *)right;
    int by_absence = json_is_null(rf_field_at(a, "value")) - json_is_null(rf_field_at(b, "value"));
    if (by_absence)
        return by_absence;
    const char *key = magnitude(a, "effect") != magnitude(b, "effect") ? "effect" : "percentile";
    return (magnitude(a, key) < magnitude(b, key)) - (magnitude(a, key) > magnitude(b, key));
}

static json_t *in_order_of_note(const json_t *measures) {
    g_autoptr(GPtrArray) order = g_ptr_array_new();
    for (size_t m = 0; m < json_array_size(measures); m++)
        g_ptr_array_add(order, json_array_get(measures, m));
    g_ptr_array_sort(order, by_note);
    json_t *sorted = json_array();
    for (size_t m = 0; m < order->len; m++)
        json_array_append(sorted, order->pdata[m]);
    return sorted;
}

static void tell_of_label(GString *news, const json_t *card, const json_t *given) {
    const char *labeler = rf_string_at(given, "labeler"), *note = rf_string_at(given, "note");
    const char *said = rf_string_at(rf_wording_class(card, rf_string_at(given, "label")), "said");
    if (labeler)
        g_string_append_printf(news, "%s has answered: %s", labeler, said);
    else
        g_string_append_printf(news, "The feed %s has labelled it: %s", rf_string_at(given, "feed"),
                               said);
    if (note)
        g_string_append_printf(news, " (%s)", note);
    g_string_append(news, ". ");
}

static void add_news(json_t *card, const char *labeler) {
    const json_t *labels = rf_field_at(card, "labels");
    const json_t *versions = rf_field_at(card, "versions");
    const json_t *current = json_array_get(versions, json_array_size(versions) - 1);
    long long version = rf_integer_at(card, "version");
    g_autoptr(GString) news = g_string_new(NULL);
    for (size_t i = 0; i < json_array_size(labels); i++) {
        json_t *given = json_array_get(labels, i);
        if (rf_integer_at(given, "version") != version ||
            !g_str_equal(rf_string_at(given, "state"), "holds"))
            continue;
        if (labeler && g_strcmp0(rf_string_at(given, "labeler"), labeler) == 0)
            json_object_set(card, "own", given);
        else
            tell_of_label(news, card, given);
    }
    if (json_is_true(rf_field_at(card, "removed")))
        g_string_append(news, "It has been removed from the project.");
    else if (rf_integer_at(current, "version") != version)
        g_string_append(news, "It has changed since this version was measured.");
    json_object_set_new(card, "news", json_string(g_strchomp(news->str)));
}

json_t *rf_card_facts(rf_cards *self, const json_t *query, const char *labeler, GError **error) {
    json_t *request = json_pack("{ss sO* sO*}", "op", "module", "id", rf_field_at(query, "id"),
                                "version", rf_optional_field(query, "version"));
    g_autoptr(json_t) card = rf_cards_call(self, request, error);
    g_autoptr(json_t) schema =
        card ? rf_cards_call(self, json_pack("{ss}", "op", "schema"), error) : NULL;
    if (!schema)
        return NULL;
    if (!json_is_integer(rf_optional_field(card, "version"))) {
        g_set_error(error, RF_ERROR, RF_ERROR_UNKNOWN,
                    "\"%s\" holds modules, and is not one itself", rf_string_at(query, "id"));
        return NULL;
    }
    json_object_update_new(card, rf_wording(schema, card));
    json_object_set(card, "settings", rf_field_at(schema, "settings"));
    json_object_set_new(card, "measures", in_order_of_note(rf_field_at(card, "measures")));
    add_news(card, labeler);
    return g_steal_pointer(&card);
}

json_t *rf_card(rf_cards *self, const json_t *query, const char *labeler, GError **error) {
    json_t *card = rf_card_facts(self, query, labeler, error);
    if (card)
        rf_sources_add(self->sources, card);
    return card;
}
