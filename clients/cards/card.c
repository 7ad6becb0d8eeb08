#include "clients/cards/card.h"

#include "clients/cards/class_keys.h"
#include "clients/cards/excerpt.h"

static double magnitude(const json_t *measure, const char *key) {
    return fabs(json_number_value(json_object_get(measure, key)));
}

/* What sways the risk most comes first, and among equals what is highest. What is missing
 * comes last. */
static int by_note(const void *left, const void *right) {
    const json_t *a = *(json_t *const *)left, *b = *(json_t *const *)right;
    int by_absence =
        json_is_null(json_object_get(a, "value")) - json_is_null(json_object_get(b, "value"));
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

static void add_source(json_t *card, const char *repository, const char *nearby) {
    const char *path = rf_string_at(card, "path");
    if (!path)
        path = rf_string_at(card, "id");
    g_autofree char *file = repository ? rf_file_inside(repository, path) : NULL;
    if (!file && nearby)
        file = rf_file_inside(nearby, path);
    if (!file)
        return;
    json_object_set_new(card, "file", json_string(file));
    json_object_set_new(card, "source", rf_excerpt(file, rf_integer_at(card, "line")));
}

json_t *rf_card(rf_connection *connection, const json_t *query, const char *nearby,
                GError **error) {
    json_t *request = json_pack("{ss sO* sO*}", "op", "module", "id", json_object_get(query, "id"),
                                "version", json_object_get(query, "version"));
    g_autoptr(json_t) card = rf_connection_call(connection, request, NULL, error);
    if (!card)
        return NULL;
    g_autoptr(json_t) schema =
        rf_connection_call(connection, json_pack("{ss}", "op", "schema"), NULL, error);
    if (!schema)
        return NULL;
    const json_t *goal = json_object_get(schema, "goal");
    json_object_set_new(card, "classes", rf_class_keys(json_object_get(goal, "classes")));
    json_object_set(card, "target", json_object_get(goal, "target"));
    json_object_set_new(card, "measures", in_order_of_note(json_object_get(card, "measures")));
    add_source(card, rf_string_at(json_object_get(schema, "settings"), "repository"), nearby);
    return g_steal_pointer(&card);
}
