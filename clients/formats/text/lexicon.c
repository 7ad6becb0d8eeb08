#include "clients/formats/text/lexicon.h"

struct rf_lexicon {
    bool exact;
    rf_names *words;
    GArray *numbers;
    GString *folded;
};

rf_lexicon *rf_lexicon_new(bool exact) {
    rf_lexicon *self = g_new(rf_lexicon, 1);
    *self = (rf_lexicon){exact, rf_names_new(), g_array_new(false, false, sizeof(uint32_t)),
                         g_string_new(NULL)};
    return self;
}

void rf_lexicon_free(rf_lexicon *self) {
    if (!self)
        return;
    rf_names_free(self->words);
    g_array_unref(self->numbers);
    g_string_free(self->folded, true);
    g_free(self);
}

static rf_text key_of(rf_lexicon *self, rf_text word) {
    if (self->exact)
        return word;
    char *key = g_string_set_size(self->folded, word.length)->str;
    for (size_t i = 0; i < word.length; i++)
        key[i] = (char)(word.bytes[i] | (word.bytes[i] >= 'A' && word.bytes[i] <= 'Z') << 5);
    return (rf_text){key, word.length};
}

uint32_t rf_lexicon_find(rf_lexicon *self, rf_text word) {
    uint32_t index = rf_names_find(self->words, key_of(self, word));
    return index == RF_NONE ? RF_NONE : g_array_index(self->numbers, uint32_t, index);
}

void rf_lexicon_add(rf_lexicon *self, rf_text word, uint32_t number) {
    if (rf_names_intern(self->words, key_of(self, word)) == self->numbers->len)
        g_array_append_val(self->numbers, number);
}
