#include "clients/scan/git/jobs.h"

#include <omp.h>
#include <signal.h>
#include <stdatomic.h>

static const int SIGNALS[] = {SIGINT, SIGTERM, SIGHUP};
static atomic_bool interrupted;

static void note_signal(int number G_GNUC_UNUSED) {
    interrupted = true;
}

static size_t cost_of(const rf_jobs *jobs, size_t thing) {
    return jobs->costs ? jobs->costs[thing] : 1;
}

/* Where each job starts, and where the last ends. Jobs get smaller as the work runs out, so that
 * the cores finish together. */
static GArray *divide(const rf_jobs *jobs, size_t cores) {
    size_t left = 0, thing = 0;
    for (size_t i = 0; i < jobs->count; i++)
        left += cost_of(jobs, i);
    GArray *bounds = g_array_new(false, false, sizeof(size_t));
    g_array_append_val(bounds, thing);
    while (thing < jobs->count) {
        size_t wanted = CLAMP(left / (2 * cores), jobs->least_job_cost, jobs->most_job_cost),
               cost = 0;
        while (thing < jobs->count && (cost < wanted || !cost_of(jobs, thing)))
            cost += cost_of(jobs, thing++);
        left -= cost;
        g_array_append_val(bounds, thing);
    }
    return bounds;
}

static GError *run_all(const rf_jobs *jobs) {
    size_t cores = omp_get_max_threads(), done = 0;
    g_autoptr(GArray) divided = divide(jobs, cores);
    const size_t *bounds = (const size_t *)(void *)divided->data;
    size_t job_count = divided->len - 1;
    GError *first_failure = NULL;
    atomic_bool failed = false;
#pragma omp parallel for schedule(dynamic) num_threads(CLAMP(job_count, 1, cores))
    for (size_t job = 0; job < job_count; job++) {
        if (failed || interrupted)
            continue;
        GError *failure = NULL;
        if (!jobs->run(jobs->context, bounds[job], bounds[job + 1], &failure)) {
            if (atomic_exchange(&failed, true))
                g_error_free(failure);
            else
                first_failure = failure;
        }
#pragma omp critical(rf_jobs_progress)
        if (jobs->progress) {
            done += bounds[job + 1] - bounds[job];
            jobs->progress(jobs->what, done, (double)done / (double)jobs->count);
        }
    }
    return first_failure;
}

bool rf_jobs_run(const rf_jobs *jobs, GError **error) {
    if (!jobs->count)
        return true;
    struct sigaction noting = {.sa_handler = note_signal, .sa_flags = SA_RESTART | SA_RESETHAND};
    struct sigaction before[G_N_ELEMENTS(SIGNALS)];
    for (size_t i = 0; i < G_N_ELEMENTS(SIGNALS); i++)
        if (sigaction(SIGNALS[i], NULL, &before[i]) == 0 && before[i].sa_handler != SIG_IGN)
            sigaction(SIGNALS[i], &noting, NULL);
    g_autoptr(GError) failure = run_all(jobs);
    for (size_t i = 0; i < G_N_ELEMENTS(SIGNALS); i++)
        sigaction(SIGNALS[i], &before[i], NULL);
    if (interrupted)
        return rf_fail(error, RF_ERROR_AWAY, "interrupted");
    if (!failure)
        return true;
    g_propagate_error(error, g_steal_pointer(&failure));
    return false;
}
