/* Turns a terminal's bytes into keys. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Other keys are their byte. */
enum {
    RF_KEY_NONE = -1,
    RF_KEY_CLOSED = 4, /* Ctrl-D, or the terminal has gone */
    RF_KEY_ESCAPE = 27,
    RF_KEY_BACKSPACE = 127,
    RF_KEY_UP = 256,
    RF_KEY_DOWN,
    RF_KEY_LEFT,
    RF_KEY_RIGHT,
    RF_KEY_PAGE_UP,
    RF_KEY_PAGE_DOWN,
    RF_KEY_HOME,
    RF_KEY_END,
};

/* Waits for one key. Pasted text and unknown sequences are RF_KEY_NONE, so that the letters in
 * them never count as answers. Pasted text is added to `pasted`, unless that is NULL. */
int rf_read_key(int descriptor, int wait_ms, GString *pasted);

/* Whether there is a key to read, now or within the wait. */
bool rf_key_comes(int descriptor, int wait_ms);
