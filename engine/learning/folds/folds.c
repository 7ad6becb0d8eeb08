#include "engine/learning/folds/folds.h"

#include "engine/learning/numeric/random.h"
#include "engine/learning/numeric/sort.h"
#include "engine/learning/table/schema_view.h"
#include "engine/learning/training/trainer.h"

/* Repeat r draws from the stream after this one by r + 1. */
static const uint64_t SHUFFLE_STREAM = 0x666f6c6473ULL << 24;

bool rf_folds_check(const rf_study *study, GError **error) {
    if (!rf_study_check(study, error))
        return false;
    if (study->folds > study->rows.block.rows)
        return rf_fail(error, RF_ERROR_INVALID,
                       "there are more folds (%zu) than labelled rows (%zu)", study->folds,
                       study->rows.block.rows);
    if (study->repeats > RF_MAX_FOLDS / study->folds)
        return rf_fail(error, RF_ERROR_LIMIT, "folds times repeats may be %d at most",
                       RF_MAX_FOLDS);
    return true;
}

json_t *rf_folds_document(const rf_study *study) {
    const rf_schema *schema = study->schema;
    return json_pack("{sb sI sI sI ss}", "ok", true, "rows", (json_int_t)study->rows.block.rows,
                     "folds", (json_int_t)study->folds, "repeats", (json_int_t)study->repeats,
                     "target", rf_names_get(schema->classes, schema->target));
}

/* What one thread keeps from fold to fold. */
typedef struct {
    const rf_study *study;    /* with its rows shuffled */
    const uint32_t *original; /* of each shuffled row */
    size_t repeat;            /* that `fold_of` is for */
    uint32_t *fold_of, *train_rows, *test_rows;
    rf_frame *train, *test;
} dealer;

static void deal(dealer *self, size_t repeat) {
    const rf_study *study = self->study;
    size_t rows = study->rows.block.rows;
    rf_random random = {study->options.seed, SHUFFLE_STREAM + repeat + 1, 0};
    g_autofree double *keys = g_new(double, rows);
    g_autofree uint32_t *order = g_new(uint32_t, rows);
    for (size_t r = 0; r < rows; r++)
        keys[r] = study->rows.classes[r] + rf_random_unit(&random) / 2;
    rf_argsort(keys, rows, order);
    for (size_t i = 0; i < rows; i++)
        self->fold_of[order[i]] = i % study->folds;
    self->repeat = repeat;
}

static rf_fold make_fold(dealer *self, size_t number) {
    const rf_study *study = self->study;
    if (self->repeat != number / study->folds)
        deal(self, number / study->folds);
    size_t part = number % study->folds;
    size_t tested = 0;
    size_t trained = 0;
    for (size_t r = 0; r < study->rows.block.rows; r++) {
        self->test_rows[tested] = self->train_rows[trained] = r;
        tested += self->fold_of[r] == part;
        trained += self->fold_of[r] != part;
    }
    rf_frame_resize(self->test, 0);
    rf_frame_append(self->test, &study->rows, self->test_rows, tested);
    for (size_t i = 0; i < tested; i++)
        self->test_rows[i] = self->original[self->test_rows[i]];
    return (rf_fold){study->schema,
                     &study->options,
                     rf_study_training(study, self->train_rows, trained, self->train),
                     rf_plain_examples(self->test),
                     self->test_rows,
                     number};
}

/* One thread's share. */
static void work_through(const rf_study *study, const uint32_t *original, const rf_fold_job *job) {
    size_t rows = study->rows.block.rows;
    size_t total = study->folds * study->repeats;
    g_autofree uint32_t *lists = g_new(uint32_t, 3 * rows);
    g_autoptr(rf_frame) train = rf_frame_new(study->schema->column_count);
    g_autoptr(rf_frame) test = rf_frame_new(study->schema->column_count);
    dealer self = {study, original, SIZE_MAX, lists, lists + rows, lists + 2 * rows, train, test};
#pragma omp for ordered schedule(dynamic)
    for (size_t number = 0; number < total; number++) {
        rf_fold fold = make_fold(&self, number);
        void *result = job->work(job->context, &fold);
#pragma omp ordered
        {
            if (job->collect)
                job->collect(job->context, &fold, result);
            if (study->progress)
                study->progress(number + 1, total);
        }
    }
}

uint32_t *rf_shuffled_rows(const rf_study *study) {
    size_t rows = study->rows.block.rows;
    uint32_t *order = g_new(uint32_t, rows);
    for (size_t r = 0; r < rows; r++)
        order[r] = r;
    rf_random_shuffle(&(rf_random){study->options.seed, SHUFFLE_STREAM, 0}, order, rows);
    return order;
}

void rf_folds_run(const rf_study *study, const rf_fold_job *job) {
    g_autofree uint32_t *original = rf_shuffled_rows(study);
    g_autoptr(rf_frame) frame = rf_frame_new(study->schema->column_count);
    rf_frame_append(frame, &study->rows, original, study->rows.block.rows);
    rf_study shuffled = *study;
    shuffled.rows = rf_plain_examples(frame);
#pragma omp parallel
    work_through(&shuffled, original, job);
}

rf_narrow_fold *rf_narrow_fold_new(const rf_fold *whole, const uint32_t *columns, size_t count) {
    g_autofree bool *chosen = g_new0(bool, whole->schema->column_count);
    for (size_t i = 0; i < count; i++)
        chosen[columns[i]] = true;
    g_autofree uint32_t *rising = g_new(uint32_t, count + 1);
    for (size_t c = 0, i = 0; i < count; c++)
        if (chosen[c])
            rising[i++] = c;

    const rf_block *train = &whole->train.block;
    const rf_block *test = &whole->test.block;
    size_t stride = train->stride + test->rows;
    rf_narrow_fold *self = g_new(rf_narrow_fold, 1);
    *self = (rf_narrow_fold){*whole, rf_schema_view_new(whole->schema, rising, count),
                             g_new(double, stride *count + 1)};
    for (size_t i = 0; i < count; i++) {
        double *column = self->cells + i * stride;
        memcpy(column, rf_block_column(train, rising[i]), train->rows * sizeof *column);
        if (test->rows)
            memcpy(column + train->rows, rf_block_column(test, rising[i]),
                   test->rows * sizeof *column);
    }
    self->fold.schema = self->view;
    self->fold.train.block = (rf_block){self->cells, stride, train->rows};
    self->fold.test.block = (rf_block){self->cells + train->rows, stride, test->rows};
    return self;
}

void rf_narrow_fold_free(rf_narrow_fold *self) {
    if (!self)
        return;
    rf_schema_view_free(self->view);
    g_free(self->cells);
    g_free(self);
}

rf_learner *rf_fold_train(const rf_fold *self, const char *learner) {
    rf_learner *trained = rf_learner_new(learner, self->schema, self->options, NULL);
    g_assert(trained);
    size_t rows = self->train.block.rows;
    if (rows) {
        rf_block sample = rf_block_slice(&self->train.block, 0, MIN(rows, RF_SAMPLE_ROWS));
        rf_learner_see_sample(trained, &sample);
        rf_learner_learn(trained, &self->train);
    }
    return trained;
}

rf_answers *rf_fold_test(const rf_fold *self, rf_learner *learner) {
    rf_answers *answers = rf_answers_new(self->schema->class_count, self->test.block.rows);
    rf_learner_predict(learner, &self->test.block, answers);
    return answers;
}
