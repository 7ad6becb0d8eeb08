/* Runs numbered jobs on all cores, until they are done, one fails, or a signal asks to stop. */
#pragma once

#include "proto/error.h"

/* Told how many of some things are done, and what share that is. */
typedef void rf_progress_function(const char *what, size_t done, double share);

typedef struct {
    const char *what;      /* the things, for `progress` */
    size_t count;          /* of things */
    const size_t *costs;   /* of each thing, or NULL for 1; one of 0 stays with the one before */
    size_t least_job_cost; /* below which a job is not worth starting a program */
    size_t most_job_cost;  /* which bounds memory, and the time between reports of progress */
    rf_progress_function *progress; /* or NULL */
    /* Does the things from `first` up to `end`, beside other calls. */
    bool (*run)(void *context, size_t first, size_t end, GError **error);
    void *context;
} rf_jobs;

/* After SIGINT, SIGTERM or SIGHUP it fails once the running jobs have ended and cleaned up. */
bool rf_jobs_run(const rf_jobs *jobs, GError **error);
