/* How long riffle waits for another process: for a server's reply, or for a project's lock. */
#pragma once

#include <glib.h>

/* A minute, unless the environment's RIFFLE_WAIT gives other seconds. */
static inline gint64 rf_patience_us(void) {
    const char *text = g_getenv("RIFFLE_WAIT");
    double seconds = text ? g_ascii_strtod(text, NULL) : 0;
    return seconds > 0 ? MIN(seconds, G_MAXINT) * G_TIME_SPAN_SECOND : G_TIME_SPAN_MINUTE;
}
