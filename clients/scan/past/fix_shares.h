/* Shares each fix equally among its hunks, and each hunk among the rows of its lines. */
#pragma once

#include "proto/names.h"

typedef struct rf_fix_shares rf_fix_shares;

rf_fix_shares *rf_fix_shares_new(size_t commit_count);
void rf_fix_shares_free(rf_fix_shares *self);

/* A line of RF_NONE does not count, nor does a hunk that has no other. */
void rf_fix_shares_add_line(rf_fix_shares *self, uint32_t row);
void rf_fix_shares_end_hunk(rf_fix_shares *self, uint32_t commit);

/* Adds to each row its shares of all the fixes. */
void rf_fix_shares_pay(const rf_fix_shares *self, double *fixes);
