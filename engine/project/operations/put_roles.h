/* The roles that a put gives row by row, as an export has them. Its `as` overrides them. */
#pragma once

#include "engine/project/operations/put_state.h"

bool rf_put_check_roles(rf_put *self, GError **error);
void rf_put_roles(rf_put *self);
