/* The digest of a module's content, as a project keeps it: a hash of the text that was given. */
#pragma once

#include "proto/names.h"

enum { RF_DIGEST_TEXT_BYTES = sizeof "#0123456789abcdef" };

/* Never 0, which stands for no digest. What rf_digest_text wrote gives that digest back. */
uint64_t rf_digest_of(rf_text given);

/* The form that replies have. It lies in `text`. */
const char *rf_digest_text(uint64_t digest, char text[RF_DIGEST_TEXT_BYTES]);
