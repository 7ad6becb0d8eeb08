#include "clients/terminal/signals.h"

#include <signal.h>
#include <stddef.h>

static volatile sig_atomic_t interrupted, terminated;

static void note(int number) {
    if (number == SIGINT || number == SIGQUIT)
        interrupted = true;
    else
        terminated = true;
}

void rf_catch_stop_signals(void) {
    struct sigaction action = {.sa_handler = note}, before;
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGQUIT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    /* Under nohup, a hang-up stays ignored. */
    if (sigaction(SIGHUP, NULL, &before) == 0 && before.sa_handler != SIG_IGN)
        sigaction(SIGHUP, &action, NULL);
}

bool rf_stop_wanted(void) {
    return interrupted || terminated;
}

void rf_forget_interrupt(void) {
    interrupted = false;
}
