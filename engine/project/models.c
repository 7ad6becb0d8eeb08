#include "engine/project/models.h"

/* Work is counted in examples learned. A survey can make a learner refit. */
enum {
    SURVEY_WORK = 2048,
    WORK_WORTH_A_CHECKPOINT = 256, /* before a few answers, which may soon be undone */
    BULK_WORK_WORTH_A_CHECKPOINT = 8192,
    FEW_ANSWERS = 32,
    BYTES_SAVED_IN_ONE_WORK = 1024,
    MOST_CHECKPOINTS = 4,
};

/* Raise the number whenever a learner computes or saves anything differently. */
static const char SNAPSHOT_KIND[] = "models 1 of riffle " RF_VERSION;

typedef struct {
    rf_bookmark bookmark;
    GBytes *bytes;
} checkpoint;

struct rf_models {
    const rf_ledger *ledger;
    rf_schema *schema; /* the trainer's */
    rf_trainer *trainer;
    rf_frame *frame;
    rf_bookmark bookmark; /* how far the trainer has come */
    GArray *checkpoints;  /* by position */
    size_t work_since_checkpoint, work_since_snapshot;
};

static void clear_checkpoint(void *held) {
    g_bytes_unref(((checkpoint *)held)->bytes);
}

rf_models *rf_models_new(const rf_ledger *ledger) {
    rf_models *self = g_new0(rf_models, 1);
    self->ledger = ledger;
    self->checkpoints = g_array_new(false, false, sizeof(checkpoint));
    g_array_set_clear_func(self->checkpoints, clear_checkpoint);
    return self;
}

static void drop_trainer(rf_models *self) {
    g_clear_pointer(&self->trainer, rf_trainer_free);
    g_clear_pointer(&self->frame, rf_frame_free);
    g_clear_pointer(&self->schema, rf_schema_free);
}

void rf_models_free(rf_models *self) {
    if (!self)
        return;
    drop_trainer(self);
    g_array_unref(self->checkpoints);
    g_free(self);
}

GBytes *rf_settings_prior(const json_t *settings) {
    const char *encoded = json_string_value(json_object_get(settings, "prior"));
    if (!encoded || !*encoded)
        return NULL;
    size_t length;
    guchar *decoded = g_base64_decode(encoded, &length);
    return g_bytes_new_take(decoded, length);
}

rf_trainer *rf_trainer_for(const rf_schema *schema, const json_t *settings, GError **error) {
    const json_t *names = json_object_get(settings, "learners");
    g_autofree const char **learners = g_new0(const char *, json_array_size(names) + 1);
    for (size_t i = 0; i < json_array_size(names); i++)
        learners[i] = json_string_value(json_array_get(names, i));
    const char *discretize = rf_string_at(settings, "discretize");
    rf_trainer_options options = {.learners = learners, .judges = true};
    options.options.seed = rf_integer_at(settings, "seed");
    options.options.window = rf_integer_at(settings, "window");
    options.options.discretize = g_strcmp0(discretize, "none") == 0 ? NULL : discretize;
    g_autoptr(GBytes) prior = rf_settings_prior(settings);
    options.prior = prior;
    return rf_trainer_new(schema, &options, error);
}

static checkpoint *checkpoint_at(const rf_models *self, size_t index) {
    return &g_array_index(self->checkpoints, checkpoint, index);
}

static void start_afresh(rf_models *self) {
    drop_trainer(self);
    self->schema = rf_schema_share(self->ledger->schema);
    self->trainer = rf_trainer_for(self->schema, self->ledger->settings, NULL);
    g_assert(self->trainer); /* `configure` has tried the settings */
    self->frame = rf_frame_new(self->schema->column_count);
    self->bookmark = rf_timeline_bookmark(self->ledger->timeline, 0);
    self->work_since_checkpoint = 0;
}

static bool load(rf_models *self, const checkpoint *from) {
    rf_reader in = {0};
    in.next = g_bytes_get_data(from->bytes, &in.left);
    rf_trainer_load(self->trainer, &in);
    self->bookmark = from->bookmark;
    return !in.failed && in.left == 0;
}

/* Starts from the latest checkpoint that still holds. */
static void resume(rf_models *self) {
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

static GBytes *save(const rf_models *self) {
    GString *out = g_string_new(NULL);
    rf_trainer_save(self->trainer, out);
    return g_string_free_to_bytes(out);
}

/* Drops the checkpoint whose loss would add least, in proportion, to the cost of a correction. The
 * rest lie ever further apart toward the past. */
static void thin_out(rf_models *self) {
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

/* Makes a checkpoint after at least this much work, and after enough to pay for the saving. */
static void checkpoint_if_worth_it(rf_models *self, size_t least_work) {
    size_t count = self->checkpoints->len;
    size_t bytes = count ? g_bytes_get_size(checkpoint_at(self, count - 1)->bytes) : 0;
    size_t cost = bytes / BYTES_SAVED_IN_ONE_WORK * MIN(least_work, BULK_WORK_WORTH_A_CHECKPOINT) /
                  BULK_WORK_WORTH_A_CHECKPOINT;
    if (self->work_since_checkpoint < MAX(least_work, cost))
        return;
    checkpoint made = {self->bookmark, save(self)};
    g_array_append_val(self->checkpoints, made);
    self->work_since_checkpoint = 0;
    if (self->checkpoints->len > MOST_CHECKPOINTS)
        thin_out(self);
}

static void count_work(rf_models *self, size_t work) {
    self->work_since_checkpoint += work;
    self->work_since_snapshot += work;
}

/* Teaches a block of the examples that come next, and returns how many. */
static size_t teach_examples(rf_models *self, const rf_lesson *lessons, size_t most) {
    const rf_ledger *ledger = self->ledger;
    const rf_modules *table = rf_ledger_table(ledger, lessons->is_reference);
    uint32_t rows[RF_BLOCK_ROWS];
    rows[0] = lessons->subject;
    size_t count = 1;
    for (; count < MIN(most, G_N_ELEMENTS(rows)) && lessons[count].kind == RF_LESSON_EXAMPLE &&
           lessons[count].is_reference == table->is_reference;
         count++)
        rows[count] = lessons[count].subject;
    rf_sheet_gather(table->sheet, rows, count, self->frame);
    bool weighted = false;
    for (size_t r = 0; r < count; r++) {
        const rf_version *version = rf_version_at(table, rows[r]);
        self->frame->classes[r] = rf_goal_class(ledger, table, version);
        self->frame->weights[r] = rf_label_at(ledger, rf_holding_label(ledger, version))->weight;
        self->frame->marks[r] = (version->fair ? RF_MARK_FAIR : 0) |
                                (table->is_reference ? RF_MARK_REFERENCE : 0) |
                                (lessons[r].closes_era ? RF_MARK_CLOSES_ERA : 0);
        weighted |= self->frame->weights[r] != 1;
    }
    rf_examples examples = rf_frame_examples(self->frame);
    if (!weighted)
        examples.weights = NULL;
    rf_trainer_add(self->trainer, &examples);
    count_work(self, count);
    return count;
}

/* Teaches some of the `left` lessons that come next, and returns how many. */
static size_t teach(rf_models *self, const rf_lesson *lessons, size_t left) {
    if (lessons->kind == RF_LESSON_EXAMPLE)
        return teach_examples(self, lessons, left);
    /* Of two surveys in a row, the first leaves no trace. */
    if (lessons->kind == RF_LESSON_SURVEY && (left == 1 || lessons[1].kind != RF_LESSON_SURVEY)) {
        rf_ledger_gather_survey(self->ledger, lessons, self->frame);
        rf_block sample = rf_frame_block(self->frame);
        rf_trainer_survey(self->trainer, &sample);
        count_work(self, SURVEY_WORK);
    }
    if (lessons->closes_era)
        rf_trainer_close_era(self->trainer);
    return 1;
}

rf_trainer *rf_models_trainer(rf_models *self) {
    const rf_timeline *timeline = self->ledger->timeline;
    if (!self->trainer || !rf_timeline_holds(timeline, self->bookmark))
        resume(self);
    size_t position = self->bookmark.position;
    self->bookmark = rf_timeline_bookmark(timeline, position);
    size_t left = timeline->lessons->len - position;
    if (left > 0 && left <= FEW_ANSWERS)
        checkpoint_if_worth_it(self, WORK_WORTH_A_CHECKPOINT);
    while (left > 0) {
        checkpoint_if_worth_it(self,
                               MAX(BULK_WORK_WORTH_A_CHECKPOINT, self->bookmark.position / 8));
        size_t taught = teach(self, rf_lesson_at(timeline, self->bookmark.position), left);
        self->bookmark.position += taught;
        left -= taught;
    }
    return self->trainer;
}

/* The lessons that follow the latest checkpoint that holds. */
static size_t lessons_unsaved(const rf_models *self) {
    const rf_timeline *timeline = self->ledger->timeline;
    for (size_t i = self->checkpoints->len; i > 0; i--)
        if (rf_timeline_holds(timeline, checkpoint_at(self, i - 1)->bookmark))
            return timeline->lessons->len - checkpoint_at(self, i - 1)->bookmark.position;
    return timeline->lessons->len;
}

GBytes *rf_models_snapshot(rf_models *self) {
    if (!self->trainer && lessons_unsaved(self) < WORK_WORTH_A_CHECKPOINT)
        return NULL;
    rf_models_trainer(self);
    if (self->work_since_snapshot < WORK_WORTH_A_CHECKPOINT)
        return NULL;
    checkpoint_if_worth_it(self, 1);
    self->work_since_snapshot = 0;
    GString *out = g_string_new(NULL);
    RF_WRITE(out, SNAPSHOT_KIND);
    for (size_t i = 0; i < self->checkpoints->len; i++) {
        size_t length;
        const void *bytes = g_bytes_get_data(checkpoint_at(self, i)->bytes, &length);
        RF_WRITE(out, checkpoint_at(self, i)->bookmark);
        rf_write_count(out, length);
        rf_write(out, bytes, length);
    }
    return g_string_free_to_bytes(out);
}

void rf_models_restore(rf_models *self, GBytes *snapshot) {
    rf_reader in = {0};
    const char *start = in.next = g_bytes_get_data(snapshot, &in.left);
    const char *kind = rf_read_view(&in, sizeof SNAPSHOT_KIND);
    if (!kind || memcmp(kind, SNAPSHOT_KIND, sizeof SNAPSHOT_KIND) != 0)
        return;
    drop_trainer(self);
    g_array_set_size(self->checkpoints, 0);
    while (in.left > 0) {
        checkpoint read;
        RF_READ(&in, read.bookmark);
        size_t length = rf_read_count(&in, 1);
        const char *bytes = rf_read_view(&in, length);
        if (!bytes || !rf_timeline_holds(self->ledger->timeline, read.bookmark))
            return;
        read.bytes = g_bytes_new_from_bytes(snapshot, bytes - start, length);
        g_array_append_val(self->checkpoints, read);
    }
}

bool rf_models_equal(rf_models *self, rf_models *other) {
    rf_models_trainer(self);
    rf_models_trainer(other);
    g_autoptr(GBytes) own = save(self);
    g_autoptr(GBytes) others = save(other);
    return g_bytes_equal(own, others);
}
