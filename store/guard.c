#include "store/guard.h"

#include <glib.h>
#include <setjmp.h>
#include <signal.h>

static const int FAULTS[] = {SIGBUS, SIGSEGV, SIGFPE};
static struct sigaction former_actions[NSIG];
static _Thread_local sigjmp_buf *volatile way_out;

static void on_fault(int number) {
    if (way_out)
        siglongjmp(*way_out, 1);
    sigaction(number, &former_actions[number], NULL);
    raise(number);
}

static void *install(G_GNUC_UNUSED void *unused) {
    /* With SA_NODEFER no signal mask needs saving, so that a guard costs no system call. */
    struct sigaction action = {.sa_handler = on_fault, .sa_flags = SA_NODEFER};
    for (size_t i = 0; i < G_N_ELEMENTS(FAULTS); i++)
        sigaction(FAULTS[i], &action, &former_actions[FAULTS[i]]);
    /* A write past the limit on file size should fail, not kill. */
    signal(SIGXFSZ, SIG_IGN);
    return NULL;
}

int rf_guard_run(int (*work)(void *data), void *data) {
    static GOnce once = G_ONCE_INIT;
    g_once(&once, install, NULL);
    sigjmp_buf here;
    sigjmp_buf *outer = way_out;
    volatile int code = MDB_CORRUPTED;
    if (sigsetjmp(here, false) == 0) {
        way_out = &here;
        code = work(data);
    }
    way_out = outer;
    return code;
}

bool rf_guard_suspend(bool (*work)(void *data), void *data) {
    sigjmp_buf *outer = way_out;
    way_out = NULL;
    bool done = work(data);
    way_out = outer;
    return done;
}

void rf_guard_assertion(G_GNUC_UNUSED MDB_env *environment, G_GNUC_UNUSED const char *message) {
    if (way_out)
        siglongjmp(*way_out, 1);
}
