/* Turns the faults that LMDB meets in a damaged file into a return value. Outside a guard
 * the process's own handling of signals is untouched. */
#pragma once

#include <lmdb.h>
#include <stdbool.h>

/* Returns what `work` returns, or MDB_CORRUPTED if it faults. A fault leaves it at once, so it
 * must own nothing that needs freeing. */
int rf_guard_run(int (*work)(void *data), void *data);

/* Within guarded work, runs code whose faults are its own, not the file's. */
bool rf_guard_suspend(bool (*work)(void *data), void *data);

/* For mdb_env_set_assert. */
void rf_guard_assertion(MDB_env *environment, const char *message);
