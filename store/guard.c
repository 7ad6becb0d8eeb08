#include "store/guard.h"

#include <glib.h>
#include <setjmp.h>
#include <signal.h>

/* A read past the end of a truncated file is a SIGBUS. A wrong flag in a node has LMDB follow a
 * null pointer, which is a SIGSEGV. */
static const int FAULTS[] = {SIGBUS, SIGSEGV};
static struct sigaction former_actions[NSIG];
static _Thread_local sigjmp_buf *volatile way_out;

static void on_fault(int number) {
    if (way_out)
        siglongjmp(*way_out, 1);
    sigaction(number, &former_actions[number], NULL);
    raise(number);
}

/* The handler is in place only while some thread is inside a guard. */
static void count_guards(int change) {
    static GMutex mutex;
    static int count;
    g_mutex_lock(&mutex);
    /* With SA_NODEFER no signal mask needs restoring after the jump. */
    struct sigaction action = {.sa_handler = on_fault, .sa_flags = SA_NODEFER};
    for (size_t i = 0; i < G_N_ELEMENTS(FAULTS); i++) {
        if (count == 0)
            sigaction(FAULTS[i], &action, &former_actions[FAULTS[i]]);
        else if (count + change == 0)
            sigaction(FAULTS[i], &former_actions[FAULTS[i]], NULL);
    }
    count += change;
    g_mutex_unlock(&mutex);
}

int rf_guard_run(int (*work)(void *data), void *data) {
    count_guards(+1);
    sigjmp_buf here;
    sigjmp_buf *outer = way_out;
    volatile int code = MDB_CORRUPTED;
    if (sigsetjmp(here, false) == 0) {
        way_out = &here;
        code = work(data);
    }
    way_out = outer;
    count_guards(-1);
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
