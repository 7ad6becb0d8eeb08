/* The CPU time of the calling thread, which other work on the machine does not lengthen. */
#pragma once

#include <time.h>

static inline double rf_thread_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}
