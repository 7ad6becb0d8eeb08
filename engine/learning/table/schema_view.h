/* Some columns of a schema, as a schema that borrows their names, their values and the classes. */
#pragma once

#include "proto/schema.h"

typedef rf_schema rf_schema_view;

/* The `count` columns listed, or the first `count` if `columns` is NULL. A view's fields may be
 * pointed at other borrowed things. */
rf_schema_view *rf_schema_view_new(const rf_schema *schema, const uint32_t *columns, size_t count);
void rf_schema_view_free(rf_schema_view *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rf_schema_view, rf_schema_view_free)
