/* Says an event in words. */
#pragma once

#include "proto/document.h"

/* One line, not yet made harmless, which the caller frees. */
char *rf_event_words(const json_t *event);
