/* A list of distinct strings, numbered from 0 in the order of their arrival. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* Borrowed UTF-8 with no NUL inside, and not necessarily one after. */
typedef struct {
    const char *bytes;
    size_t length;
} rf_text;

static inline rf_text rf_text_of(const char *string) {
    return (rf_text){string, strlen(string)};
}

static inline bool rf_text_equal(rf_text first, rf_text second) {
    return first.length == second.length && memcmp(first.bytes, second.bytes, first.length) == 0;
}

/* Whether the bytes are UTF-8 with no NUL. Most text is ASCII, which is quicker to tell. */
static inline bool rf_text_is_valid(rf_text text) {
    uint8_t unusual = 0;
    for (size_t i = 0; i < text.length; i++)
        unusual |= (uint8_t)text.bytes[i] | (uint8_t)(text.bytes[i] - 1);
    return unusual < 0x80 || g_utf8_validate_len(text.bytes, text.length, NULL);
}

/* The arguments for "%.*s". */
#define RF_TEXT_ARGS(text) (int)(text).length, (text).bytes

#define RF_NONE UINT32_MAX

typedef struct rf_names rf_names;

rf_names *rf_names_new(void);
void rf_names_free(rf_names *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rf_names, rf_names_free)

size_t rf_names_count(const rf_names *self);

/* The name, which ends in a NUL, is valid until the next addition. */
const char *rf_names_get(const rf_names *self, uint32_t number);
rf_text rf_names_text(const rf_names *self, uint32_t number);

/* The name's number, or RF_NONE. */
uint32_t rf_names_find(const rf_names *self, rf_text name);

/* The same for many names, with their cache misses overlapped. */
void rf_names_find_all(const rf_names *self, const rf_text *names, size_t count, uint32_t *numbers);

/* The name's number, after adding it if it is new. */
uint32_t rf_names_intern(rf_names *self, rf_text name);

/* Adds a name that is known to be new. It is hashed only at the next look-up, so threads may share
 * a list for look-ups only if it was filled by rf_names_intern. */
uint32_t rf_names_append(rf_names *self, rf_text name);

/* "a, b, c", cut short if there are many. The caller frees it. */
char *rf_names_join(const rf_names *self);

/* The index of the first text that equals an earlier one, or `count` if they all differ. */
size_t rf_first_repeat(const rf_text *texts, size_t count);
