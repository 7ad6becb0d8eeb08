/* Decides what each row of a put does to its module. */
#pragma once

#include "engine/project/operations/put_state.h"

/* Records that, with the rows' origins, and fills in the changes' `modules`. */
void rf_put_rows(rf_put *self);
