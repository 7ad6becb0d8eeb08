#include "engine/project/model_cache.h"

#include "engine/project/teaching.h"

/* Work is counted in examples learned. */
enum {
    WORK_WORTH_A_CHECKPOINT = 256, /* before a few answers, which may soon be undone */
    FED_WORK_WORTH_A_CHECKPOINT = 8192,
    FEW_ANSWERS = 32,
    BYTES_SAVED_IN_ONE_WORK = 1024,
    MOST_CHECKPOINTS = 4,
    MOST_BYTES = 16 << 20, /* in all checkpoints, unless the latest alone has more */
};

typedef struct {
    rf_bookmark bookmark;
    GBytes *bytes;
} checkpoint;

struct rf_model_cache {
    const rf_ledger *ledger;
    const rf_lineup *lineup;
    size_t place;
    rf_schema *schema; /* the trainer's */
    rf_trainer *trainer;
    rf_bookmark bookmark; /* how far the trainer has come */
    GArray *checkpoints;  /* by position */
    size_t work_since_checkpoint, work_since_saving;
};

static void clear_checkpoint(void *held) {
    g_bytes_unref(((checkpoint *)held)->bytes);
}

rf_model_cache *rf_model_cache_new(const rf_ledger *ledger, const rf_lineup *lineup, size_t place) {
    rf_model_cache *self = g_new0(rf_model_cache, 1);
    self->ledger = ledger;
    self->lineup = lineup;
    self->place = place;
    self->checkpoints = g_array_new(false, false, sizeof(checkpoint));
    g_array_set_clear_func(self->checkpoints, clear_checkpoint);
    return self;
}

static void drop_trainer(rf_model_cache *self) {
    g_clear_pointer(&self->trainer, rf_trainer_free);
    g_clear_pointer(&self->schema, rf_schema_free);
}

void rf_model_cache_free(rf_model_cache *self) {
    if (!self)
        return;
    drop_trainer(self);
    g_array_unref(self->checkpoints);
    g_free(self);
}

static checkpoint *checkpoint_at(const rf_model_cache *self, size_t index) {
    return &g_array_index(self->checkpoints, checkpoint, index);
}

static void start_afresh(rf_model_cache *self) {
    drop_trainer(self);
    self->schema = rf_schema_share(self->ledger->schema);
    self->trainer = rf_lineup_trainer(self->lineup, self->place, self->schema, NULL);
    g_assert(self->trainer); /* `configure` has tried the settings */
    self->bookmark = rf_timeline_bookmark(self->ledger->timeline, 0);
    self->work_since_checkpoint = 0;
}

static bool load(rf_model_cache *self, const checkpoint *from) {
    rf_reader in = {0};
    in.next = g_bytes_get_data(from->bytes, &in.left);
    rf_trainer_load(self->trainer, &in);
    self->bookmark = from->bookmark;
    return !in.failed && in.left == 0;
}

/* Starts from the latest checkpoint that still holds. */
static void resume(rf_model_cache *self) {
    start_afresh(self);
    while (self->checkpoints->len > 0) {
        const checkpoint *last = checkpoint_at(self, self->checkpoints->len - 1);
        if (rf_timeline_holds(self->ledger->timeline, last->bookmark)) {
            if (load(self, last))
                return;
            start_afresh(self);
        }
        g_array_remove_index(self->checkpoints, self->checkpoints->len - 1);
    }
}

static GBytes *save(const rf_model_cache *self) {
    GString *out = g_string_new(NULL);
    rf_trainer_save(self->trainer, out);
    return g_string_free_to_bytes(out);
}

/* Drops the checkpoint whose loss would add least, in proportion, to the cost of a correction. The
 * rest lie ever further apart toward the past. */
static void thin_out(rf_model_cache *self) {
    size_t dropped = 0;
    double least_loss = INFINITY;
    for (size_t i = 0; i + 2 < self->checkpoints->len; i++) {
        uint64_t before = i ? checkpoint_at(self, i - 1)->bookmark.position : 0;
        double loss =
            (double)(self->bookmark.position - before) /
            (double)(self->bookmark.position - checkpoint_at(self, i + 1)->bookmark.position);
        if (loss < least_loss) {
            least_loss = loss;
            dropped = i;
        }
    }
    g_array_remove_index(self->checkpoints, dropped);
}

static size_t bytes_held(const rf_model_cache *self) {
    size_t bytes = 0;
    for (size_t i = 0; i < self->checkpoints->len; i++)
        bytes += g_bytes_get_size(checkpoint_at(self, i)->bytes);
    return bytes;
}

/* Makes a checkpoint after at least this much work, and after enough to pay for the saving. */
static void checkpoint_if_worth_it(rf_model_cache *self, size_t least_work) {
    size_t count = self->checkpoints->len;
    size_t bytes = count ? g_bytes_get_size(checkpoint_at(self, count - 1)->bytes) : 0;
    size_t cost = bytes / BYTES_SAVED_IN_ONE_WORK * MIN(least_work, FED_WORK_WORTH_A_CHECKPOINT) /
                  FED_WORK_WORTH_A_CHECKPOINT;
    if (self->work_since_checkpoint < MAX(least_work, cost))
        return;
    checkpoint made = {self->bookmark, save(self)};
    g_array_append_val(self->checkpoints, made);
    self->work_since_checkpoint = 0;
    while (self->checkpoints->len > MOST_CHECKPOINTS ||
           (self->checkpoints->len > 1 && bytes_held(self) > MOST_BYTES))
        thin_out(self);
}

bool rf_model_cache_holds(const rf_model_cache *self) {
    return self->trainer && rf_timeline_holds(self->ledger->timeline, self->bookmark);
}

void rf_model_cache_rewind(rf_model_cache *self) {
    if (!rf_model_cache_holds(self))
        resume(self);
    self->bookmark = rf_timeline_bookmark(self->ledger->timeline, self->bookmark.position);
}

void rf_model_cache_learn(rf_model_cache *self, size_t lessons) {
    rf_model_cache_rewind(self);
    size_t left = rf_model_cache_left(self), end = self->bookmark.position + MIN(left, lessons);
    if (left == 0)
        return;
    if (left <= FEW_ANSWERS)
        checkpoint_if_worth_it(self, WORK_WORTH_A_CHECKPOINT);
    g_autoptr(rf_frame) frame = rf_frame_new(self->schema->column_count);
    while (self->bookmark.position < end) {
        checkpoint_if_worth_it(self, MAX(FED_WORK_WORTH_A_CHECKPOINT, self->bookmark.position / 8));
        rf_taught taught =
            rf_teach(self->ledger, self->bookmark.position, end, self->trainer, frame);
        self->work_since_checkpoint += taught.work;
        self->work_since_saving += taught.work;
        self->bookmark.position += taught.lessons;
    }
}

rf_trainer *rf_model_cache_trainer(rf_model_cache *self) {
    rf_model_cache_learn(self, SIZE_MAX);
    return self->trainer;
}

/* The lessons that follow the latest checkpoint that holds. */
static size_t lessons_unsaved(const rf_model_cache *self) {
    const rf_timeline *timeline = self->ledger->timeline;
    for (size_t i = self->checkpoints->len; i > 0; i--)
        if (rf_timeline_holds(timeline, checkpoint_at(self, i - 1)->bookmark))
            return timeline->lessons->len - checkpoint_at(self, i - 1)->bookmark.position;
    return timeline->lessons->len;
}

size_t rf_model_cache_left(const rf_model_cache *self) {
    return rf_model_cache_holds(self)
               ? self->ledger->timeline->lessons->len - self->bookmark.position
               : lessons_unsaved(self);
}

bool rf_model_cache_is_worth_saving(const rf_model_cache *self) {
    return self->work_since_saving >= WORK_WORTH_A_CHECKPOINT;
}

void rf_model_cache_catch_up_for_saving(rf_model_cache *self) {
    if (self->trainer || lessons_unsaved(self) >= WORK_WORTH_A_CHECKPOINT)
        rf_model_cache_trainer(self);
}

void rf_model_cache_save(rf_model_cache *self, rf_writer *out) {
    if (rf_model_cache_holds(self))
        checkpoint_if_worth_it(self, 1);
    self->work_since_saving = 0;
    rf_write_count(out, self->checkpoints->len);
    for (size_t i = 0; i < self->checkpoints->len; i++) {
        size_t length;
        const void *bytes = g_bytes_get_data(checkpoint_at(self, i)->bytes, &length);
        RF_WRITE(out, checkpoint_at(self, i)->bookmark);
        rf_write_count(out, length);
        rf_write(out, bytes, length);
    }
}

void rf_model_cache_load(rf_model_cache *self, GBytes *snapshot, rf_reader *in) {
    const char *start = g_bytes_get_data(snapshot, NULL);
    for (size_t left = rf_read_count(in, sizeof(rf_bookmark)); left > 0; left--) {
        checkpoint read;
        RF_READ(in, read.bookmark);
        size_t length = rf_read_count(in, 1);
        const char *bytes = rf_read_view(in, length);
        if (!bytes || !rf_timeline_holds(self->ledger->timeline, read.bookmark))
            continue;
        read.bytes = g_bytes_new_from_bytes(snapshot, bytes - start, length);
        g_array_append_val(self->checkpoints, read);
    }
}
