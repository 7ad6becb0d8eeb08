/* A table of modules in the ledger's image. */
#pragma once

#include "engine/project/ledger/keeping.h"

void rf_table_save(const rf_modules *self, const rf_keeping *keeping, rf_writer *out);

/* Fills a new table that has been widened to the schema. */
void rf_table_load(rf_modules *self, rf_reader *in);
