#include "engine/project/server/access.h"

/* In the order of rf_access's bits. */
static const char *const ROLES[] = {"feed", "label", "read", "admin"};

rf_access rf_role_named(const char *name) {
    for (size_t bit = 0; bit < G_N_ELEMENTS(ROLES); bit++)
        if (g_strcmp0(name, ROLES[bit]) == 0)
            return 1U << bit;
    return 0;
}

/* What the request does beyond feeding, though its operation is open to feeds; or NULL. */
static const char *beyond_feeding(const rf_request *request) {
    if (json_is_true(json_object_get(request->fields, "cells")) ||
        json_is_true(json_object_get(request->fields, "examples")))
        return "read cells or labels";
    const rf_series *labelers = &request->batch.details[RF_LABELERS];
    for (size_t row = 0; labelers->values && row < request->batch.rows; row++)
        if (!isnan(labelers->values[row]))
            return "give labels in people's names";
    return NULL;
}

bool rf_access_check(rf_caller caller, const rf_request *request, GError **error) {
    const rf_operation *operation = &RF_OPERATIONS[request->op];
    if (request->lossy && request->op != RF_OP_PUT && request->op != RF_OP_DEFINE)
        return rf_fail(error, RF_ERROR_FORBIDDEN,
                       "only `put` and `define` may be published, not `%s`", operation->name);
    if (!(operation->access & caller.role))
        return rf_fail(error, RF_ERROR_FORBIDDEN, "a key with the role `%s` may not send `%s`",
                       ROLES[g_bit_nth_lsf(caller.role, -1)], operation->name);
    const char *excess = caller.role == RF_ACCESS_FEED ? beyond_feeding(request) : NULL;
    return !excess ||
           rf_fail(error, RF_ERROR_FORBIDDEN, "a key with the role `feed` may not %s", excess);
}

/* Each of these would give a label away. A feed could send a guess and see it overruled, remove one
 * module and see which class has one fewer, or read another's put where a refusal quotes it. */
void rf_access_withhold(rf_access role, const rf_request *request, json_t *reply) {
    if (role != RF_ACCESS_FEED || !request)
        return;
    json_object_del(reply, "overruled");
    if (request->op != RF_OP_STATUS)
        return;
    json_object_del(reply, "classes");
    const char *name;
    json_t *feed;
    json_object_foreach (json_object_get(reply, "feeds"), name, feed)
        json_object_del(json_object_get(feed, "last_refusal"), "message");
}
