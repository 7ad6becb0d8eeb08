/* Who sent a request, and whether their role allows it. */
#pragma once

#include "proto/request.h"

typedef struct {
    rf_access role;
    const char *name; /* of their key, which is then their name as a labeler; or NULL */
} rf_caller;

/* Whoever comes by a way that needs no key. */
#define RF_OWNER ((rf_caller){RF_ACCESS_ADMIN, NULL})

/* The role of that name, or 0. */
rf_access rf_role_named(const char *name);

bool rf_access_check(rf_caller caller, const rf_request *request, GError **error);

/* Takes out of a reply what the role may not know. `request` is NULL if it was refused. */
void rf_access_withhold(rf_access role, const rf_request *request, json_t *reply);
