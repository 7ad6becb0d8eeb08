/* From a command line to a run of one command. */
#pragma once

/* Returns the exit status: 0 done, 1 failed, 2 wrong usage. */
int rf_dispatch(int argc, char **argv);
