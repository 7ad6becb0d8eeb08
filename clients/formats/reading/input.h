/* The bytes of a file or a pipe, seen through a window that can go back to an earlier place. */
#pragma once

#include "proto/error.h"
#include "proto/names.h"

/* This many bytes before the window may be read, and as many after: line feeds, then NUL. */
enum { RF_INPUT_MARGIN = 128 };

typedef struct {
    uint64_t offset;
    size_t line;
} rf_place;

/* Readers take bytes from text[at..end), may write over them, and advance `at` and `line`. */
typedef struct {
    char *name; /* for messages */
    char *text;
    size_t at, end;
    size_t line;
    bool ended; /* the window holds all that is left, and that ends a line */
    struct rf_input_origin *origin;
} rf_input;

/* Opens `path`, or standard input for "-". What comes from a pipe is kept in a temporary file. */
rf_input *rf_input_new(const char *path, GError **error);

/* An empty temporary file, to be filled by rf_input_append and then read. */
rf_input *rf_input_new_temporary(const char *name, GError **error);
bool rf_input_append(rf_input *self, const void *bytes, size_t length, GError **error);

void rf_input_free(rf_input *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rf_input, rf_input_free)

/* Drops what was taken and reads more. Fails if what was not taken is past the limit of a line. */
bool rf_input_refill(rf_input *self, GError **error);

/* Whether `length` bytes are within the limit of a line. */
bool rf_input_check_length(const rf_input *self, size_t length, GError **error);

/* Takes the next line, less its ending. At the end of the input its `bytes` are NULL. */
bool rf_input_take_line(rf_input *self, rf_text *line, GError **error);

/* Whether the window holds the whole of the next line, so that taking it moves nothing. */
bool rf_input_has_line(const rf_input *self);

rf_place rf_input_place(const rf_input *self);
bool rf_input_seek(rf_input *self, rf_place place, GError **error);

/* Stops keeping what comes from a pipe, after which there is no seeking. */
void rf_input_stop_keeping(rf_input *self);

/* The share that has been taken, or NAN if the length is unknown. */
double rf_input_progress(const rf_input *self);

/* Puts the name and the line before the error's message. Its value is false. */
bool rf_input_blame(const rf_input *self, size_t line, GError **error);

#define rf_input_fail(self, line, error, ...) \
    (g_set_error(error, RF_ERROR, __VA_ARGS__), rf_input_blame(self, line, error), false)

/* The offset after the line ending that starts at `at`, or 0 if only more input can tell. */
static inline size_t rf_input_after_ending(const rf_input *self, size_t at) {
    if (at + (self->text[at] == '\r' && !self->ended) >= self->end)
        return 0;
    return at + 1 + (self->text[at] == '\r' && self->text[at + 1] == '\n' && at + 1 < self->end);
}
