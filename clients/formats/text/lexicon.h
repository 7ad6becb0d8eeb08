/* The numbers of words as a file spells them, so that each spelling is worked out only once. */
#pragma once

#include "proto/names.h"

typedef struct rf_lexicon rf_lexicon;

/* Unless it is `exact`, words that differ only in letter case are the same word. */
rf_lexicon *rf_lexicon_new(bool exact);
void rf_lexicon_free(rf_lexicon *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rf_lexicon, rf_lexicon_free)

/* The word's number, or RF_NONE. */
uint32_t rf_lexicon_find(rf_lexicon *self, rf_text word);

/* Gives a number to a word, unless it has one. */
void rf_lexicon_add(rf_lexicon *self, rf_text word, uint32_t number);
