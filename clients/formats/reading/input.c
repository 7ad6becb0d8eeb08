#include "clients/formats/reading/input.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <sys/stat.h>
#include <unistd.h>

#include "proto/limits.h"

enum { WINDOW_BYTES = 128 << 10 };

/* The first `stored` bytes of the input are in `file`, and the rest is still in `pipe`. */
struct rf_input_origin {
    int file, pipe; /* or -1 */
    off_t first;    /* where the input starts in the file */
    uint64_t stored;
    uint64_t offset; /* of the window */
    size_t capacity;
    size_t longest_line;
    bool keeps;
};

static void resize(rf_input *self, size_t capacity) {
    char *memory = g_realloc(self->text ? self->text - RF_INPUT_MARGIN : NULL,
                             capacity + 2 * RF_INPUT_MARGIN + 1);
    memset(memory, 0, RF_INPUT_MARGIN);
    self->text = memory + RF_INPUT_MARGIN;
    self->origin->capacity = capacity;
}

static void mark_end(rf_input *self) {
    memset(self->text + self->end, '\n', RF_INPUT_MARGIN - 1);
    self->text[self->end + RF_INPUT_MARGIN - 1] = '\0';
}

static rf_input *new_input(const char *name) {
    rf_input *self = g_new0(rf_input, 1);
    self->name = g_utf8_make_valid(name, -1);
    self->line = 1;
    self->origin = g_new(struct rf_input_origin, 1);
    *self->origin = (struct rf_input_origin){
        .file = -1, .pipe = -1, .longest_line = RF_MAX_LINE_BYTES, .keeps = true};
    resize(self, WINDOW_BYTES);
    mark_end(self);
    return self;
}

static bool fail_to(const char *action, const rf_input *self, GError **error) {
    return rf_fail(error, RF_ERROR_STORAGE, "cannot %s %s: %s", action, self->name,
                   g_strerror(errno));
}

static bool open_temporary(rf_input *self, GError **error) {
    g_autofree char *path = NULL;
    self->origin->file = g_file_open_tmp("riffle-XXXXXX", &path, error);
    if (path)
        unlink(path);
    return path != NULL;
}

static bool open_path(rf_input *self, const char *path, GError **error) {
    struct rf_input_origin *origin = self->origin;
    struct stat status;
    origin->pipe = path ? open(path, O_RDONLY | O_CLOEXEC) : dup(STDIN_FILENO);
    if (origin->pipe < 0 || fstat(origin->pipe, &status) != 0)
        return fail_to("open", self, error);
    if (isatty(origin->pipe))
        return rf_fail(error, RF_ERROR_USAGE, "name a file, or pipe a table in");
    if (!S_ISREG(status.st_mode))
        return open_temporary(self, error);
    origin->file = origin->pipe;
    origin->pipe = -1;
    origin->first = MIN(lseek(origin->file, 0, SEEK_CUR), status.st_size);
    origin->stored = status.st_size - origin->first;
    return true;
}

rf_input *rf_input_new(const char *path, GError **error) {
    bool standard = g_str_equal(path, "-");
    g_autoptr(rf_input) self = new_input(standard ? "stdin" : path);
    return open_path(self, standard ? NULL : path, error) ? g_steal_pointer(&self) : NULL;
}

rf_input *rf_input_new_temporary(const char *name, GError **error) {
    g_autoptr(rf_input) self = new_input(name);
    self->origin->longest_line = SIZE_MAX;
    return open_temporary(self, error) ? g_steal_pointer(&self) : NULL;
}

bool rf_input_append(rf_input *self, const void *bytes, size_t length, GError **error) {
    for (size_t done = 0; done < length;) {
        ssize_t count = write(self->origin->file, (const char *)bytes + done, length - done);
        if (count < 0 && errno != EINTR)
            return fail_to("keep a temporary copy of", self, error);
        done += MAX(count, 0);
    }
    self->origin->stored += length;
    return true;
}

void rf_input_free(rf_input *self) {
    if (!self)
        return;
    if (self->origin->file >= 0)
        close(self->origin->file);
    if (self->origin->pipe >= 0)
        close(self->origin->pipe);
    g_free(self->origin);
    g_free(self->text - RF_INPUT_MARGIN);
    g_free(self->name);
    g_free(self);
}

static bool read_some(rf_input *self, GError **error) {
    struct rf_input_origin *origin = self->origin;
    uint64_t offset = origin->offset + self->end;
    char *room = self->text + self->end;
    size_t wanted = origin->capacity - self->end;
    bool piped = offset >= origin->stored && origin->pipe >= 0;
    ssize_t count = 0;
    if (piped)
        count = read(origin->pipe, room, wanted);
    else if (offset < origin->stored)
        count = pread(origin->file, room, MIN(wanted, origin->stored - offset),
                      origin->first + (off_t)offset);
    if (count < 0)
        return errno == EINTR || fail_to("read", self, error);
    self->end += count;
    self->ended = count == 0;
    if (piped && self->ended) {
        close(origin->pipe);
        origin->pipe = -1;
    }
    return !piped || !origin->keeps || rf_input_append(self, room, count, error);
}

bool rf_input_check_length(const rf_input *self, size_t length, GError **error) {
    return length <= self->origin->longest_line ||
           rf_input_fail(self, self->line, error, RF_ERROR_LIMIT,
                         "the line is longer than the limit of %d bytes, or a quote is not closed",
                         RF_MAX_LINE_BYTES);
}

bool rf_input_refill(rf_input *self, GError **error) {
    struct rf_input_origin *origin = self->origin;
    size_t left = self->end - self->at;
    if (!rf_input_check_length(self, left - (left > 0), error))
        return false;
    memmove(self->text, self->text + self->at, left);
    origin->offset += self->at;
    self->at = 0;
    self->end = left;
    if (left > origin->capacity / 2)
        resize(self, origin->capacity * 2);
    while (!self->ended && self->end < origin->capacity)
        if (!read_some(self, error))
            return false;
    if (self->ended && self->end && self->text[self->end - 1] != '\n')
        self->text[self->end++] = '\n';
    mark_end(self);
    return true;
}

static size_t next_ending(const rf_input *self) {
    size_t stop = self->at + strcspn(self->text + self->at, "\r\n");
    while (!self->text[stop])
        stop += 1 + strcspn(self->text + stop + 1, "\r\n");
    return stop;
}

bool rf_input_has_line(const rf_input *self) {
    return rf_input_after_ending(self, next_ending(self)) != 0;
}

bool rf_input_take_line(rf_input *self, rf_text *line, GError **error) {
    *line = (rf_text){NULL, 0};
    while (self->at < self->end || !self->ended) {
        size_t stop = next_ending(self);
        size_t next = rf_input_after_ending(self, stop);
        if (next) {
            *line = (rf_text){self->text + self->at, stop - self->at};
            bool fits = rf_input_check_length(self, line->length, error);
            self->at = next;
            self->line++;
            return fits;
        }
        if (!rf_input_refill(self, error))
            return false;
    }
    return true;
}

rf_place rf_input_place(const rf_input *self) {
    return (rf_place){self->origin->offset + self->at, self->line};
}

bool rf_input_seek(rf_input *self, rf_place place, GError **error) {
    g_assert(self->origin->keeps);
    self->origin->offset = place.offset;
    self->line = place.line;
    self->at = self->end = 0;
    self->ended = false;
    return rf_input_refill(self, error);
}

void rf_input_stop_keeping(rf_input *self) {
    self->origin->keeps = self->origin->pipe < 0;
}

double rf_input_progress(const rf_input *self) {
    const struct rf_input_origin *origin = self->origin;
    if (origin->pipe >= 0 || !origin->keeps || !origin->stored)
        return NAN;
    return MIN((double)rf_input_place(self).offset / origin->stored, 1);
}

bool rf_input_blame(const rf_input *self, size_t line, GError **error) {
    g_prefix_error(error, "%s, line %zu: ", self->name, line);
    return false;
}
