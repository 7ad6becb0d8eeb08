#include "engine/learning/training/stream.h"

#include "engine/learning/table/frame.h"

struct rf_stream {
    GPtrArray *trainers;
    uint64_t seed;
    rf_frame *sample, *labelled;
    size_t modules, sampled; /* how many have come, and how many had at the last sample */
    size_t era_rows, open_rows;
};

rf_stream *rf_stream_new(const rf_schema *schema, const rf_lineup *lineup, size_t era_rows,
                         GError **error) {
    GPtrArray *trainers = rf_lineup_trainers(lineup, schema, error);
    if (!trainers)
        return NULL;
    rf_stream *self = g_new(rf_stream, 1);
    *self = (rf_stream){trainers, lineup->options.seed, rf_frame_new(schema->column_count),
                        rf_frame_new(schema->column_count), .era_rows = era_rows};
    return self;
}

void rf_stream_free(rf_stream *self) {
    if (!self)
        return;
    g_ptr_array_unref(self->trainers);
    rf_frame_free(self->sample);
    rf_frame_free(self->labelled);
    g_free(self);
}

static void let_in(rf_stream *self, const rf_block *modules) {
    rf_frame *sample = self->sample;
    rf_frame_resize(sample, MIN(self->modules + modules->rows, (size_t)RF_SAMPLE_ROWS));
    for (size_t r = 0; r < modules->rows; r++) {
        size_t place = rf_place_in_sample(self->seed, self->modules++);
        for (size_t c = 0; place < RF_SAMPLE_ROWS && c < sample->columns; c++)
            rf_frame_column(sample, c)[place] = rf_block_column(modules, c)[r];
    }
}

static void show_sample(rf_stream *self) {
    rf_block sample = rf_frame_block(self->sample);
    for (size_t i = 0; i < self->trainers->len; i++)
        rf_trainer_see_sample(self->trainers->pdata[i], &sample);
    self->sampled = self->modules;
}

static void teach(rf_stream *self, const rf_examples *rows, size_t first, size_t end) {
    uint32_t picks[RF_BLOCK_ROWS];
    uint8_t marks[RF_BLOCK_ROWS];
    size_t count = 0;
    for (size_t r = first; r < end; r++) {
        if (rows->classes[r] == RF_NO_CLASS)
            continue;
        bool closes_era = rf_era_takes_row(&self->open_rows, self->era_rows);
        marks[count] =
            (rows->marks ? rows->marks[r] : RF_MARK_FAIR) | closes_era * RF_MARK_CLOSES_ERA;
        picks[count++] = r;
    }
    rf_examples examples = rf_examples_slice(rows, first, end - first);
    if (count < end - first) {
        rf_frame_resize(self->labelled, 0);
        rf_frame_append(self->labelled, rows, picks, count);
        examples = rf_frame_examples(self->labelled);
    }
    examples.marks = marks;
    for (size_t i = 0; i < self->trainers->len; i++)
        rf_trainer_add(self->trainers->pdata[i], &examples);
}

void rf_stream_add(rf_stream *self, const rf_examples *rows) {
    size_t count = rows->block.rows, taught = 0;
    g_assert(count <= RF_BLOCK_ROWS);
    for (size_t first = 0, step; first < count; first += step) {
        bool is_first = self->sampled == 0;
        size_t wanted = rf_modules_until_sample(self->sampled, self->modules - self->sampled,
                                                self->sample->columns);
        step = MIN(wanted, count - first);
        rf_block modules = rf_block_slice(&rows->block, first, step);
        let_in(self, &modules);
        if (step == wanted && !is_first) {
            teach(self, rows, taught, first + step - 1);
            taught = first + step - 1;
        }
        if (step == wanted || is_first)
            show_sample(self);
    }
    teach(self, rows, taught, count);
}

json_t *rf_stream_finish(rf_stream *self) {
    for (size_t i = 0; i < self->trainers->len && self->open_rows > 0; i++)
        rf_trainer_close_era(self->trainers->pdata[i]);
    self->open_rows = 0;
    return rf_lineup_report(self->trainers);
}
