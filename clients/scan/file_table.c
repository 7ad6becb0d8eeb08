#include "clients/scan/file_table.h"

#include <xxhash.h>

enum { BATCH_ROWS = 4096, COMMIT_DIGITS = 12 };

/* History's labels are not independent: one fix marks several files, a file recurs from lesson to
 * lesson, and each period has concerns of its own. At full weight a model learns those accidents,
 * and ranks the next period worse than with no labels at all. */
static const double LESSON_WEIGHT = 0.2;

static rf_file_table *allocate(size_t most_rows) {
    rf_file_table *self = g_new0(rf_file_table, 1);
    self->ids = rf_names_new();
    self->paths = rf_names_new();
    self->blobs = rf_names_new();
    for (size_t measure = 0; measure < RF_MEASURE_COUNT; measure++)
        self->measures[measure] = g_new(double, most_rows);
    self->blob_numbers = g_new(double, most_rows);
    self->bugspots = g_new(double, most_rows);
    self->fixed_later = g_new(double, most_rows);
    return self;
}

/* Under its old id, a row that another pattern or parser has changed would teach beside its old
 * version. With a hash of its values in the id, the old row is stale, and is withdrawn. */
static char *lesson_id(const rf_file_table *self, size_t row, const char *commit) {
    double values[RF_MEASURE_COUNT + 1] = {[RF_MEASURE_COUNT] = self->fixed_later[row]};
    for (size_t measure = 0; measure < RF_MEASURE_COUNT; measure++)
        values[measure] = self->measures[measure][row];
    return g_strdup_printf("%s@%.*s:%08x", rf_names_get(self->paths, row), COMMIT_DIGITS, commit,
                           (uint32_t)XXH3_64bits(values, sizeof values));
}

static void add_row(rf_file_table *self, const rf_listed_file *file, const rf_content *content,
                    const rf_file_activity *activity, const char *commit) {
    /* Bytes that are not UTF-8 are written in octal, as git writes them. */
    g_autofree char *path = g_utf8_validate(file->path, -1, NULL) ? g_strdup(file->path)
                                                                  : g_strescape(file->path, NULL);
    if (rf_names_intern(self->paths, rf_text_of(path)) < self->rows)
        return;
    size_t row = self->rows++;
    for (size_t measure = 0; measure < RF_MEASURE_COUNT; measure++)
        self->measures[measure][row] = measure < RF_CONTENT_MEASURE_COUNT
                                           ? content->measures[measure]
                                           : round(activity->measures[measure] * 100) / 100;
    self->blob_numbers[row] = rf_names_intern(self->blobs, rf_text_of(file->blob));
    self->bugspots[row] = activity->bugspots;
    self->fixed_later[row] = activity->fixed_later;
    self->fixed_count += activity->fixed_later;
    g_autofree char *id = commit ? lesson_id(self, row, commit) : g_strdup(path);
    rf_names_intern(self->ids, rf_text_of(id));
}

/* An online learner should not meet one folder after another, so rows go in a scattered order. */
static int compare_scattered(const void *first, const void *second) {
    const char *paths[] = {(*(rf_listed_file *const *)first)->path,
                           (*(rf_listed_file *const *)second)->path};
    uint64_t hashes[] = {XXH3_64bits(paths[0], strlen(paths[0])),
                         XXH3_64bits(paths[1], strlen(paths[1]))};
    return (hashes[0] > hashes[1]) - (hashes[0] < hashes[1]);
}

rf_file_table *rf_file_table_new(const rf_listing *tree, rf_cache *contents,
                                 const rf_activity *activity, const char *commit) {
    rf_file_table *self = allocate(tree->count);
    g_autoptr(GPtrArray) files = g_ptr_array_sized_new(tree->count);
    for (size_t i = 0; i < tree->count; i++)
        g_ptr_array_add(files, &tree->files[i]);
    if (commit)
        g_ptr_array_sort(files, compare_scattered);
    for (size_t i = 0; i < files->len; i++) {
        const rf_listed_file *file = files->pdata[i];
        rf_content content = file->kind == RF_CODE ? rf_contents_find(contents, file)
                                                   : (rf_content){.kind = file->kind};
        self->kind_counts[content.kind]++;
        if (content.kind != RF_CODE)
            continue;
        rf_file_activity happened = rf_activity_of(activity, file->path);
        add_row(self, file, &content, &happened, commit);
    }
    return self;
}

void rf_file_table_free(rf_file_table *self) {
    if (!self)
        return;
    g_free(self->fixed_later);
    g_free(self->bugspots);
    g_free(self->blob_numbers);
    for (size_t measure = 0; measure < RF_MEASURE_COUNT; measure++)
        g_free(self->measures[measure]);
    rf_names_free(self->blobs);
    rf_names_free(self->paths);
    rf_names_free(self->ids);
    g_free(self);
}

bool rf_file_table_send(const rf_file_table *self, const rf_row_form *form, bool labelled,
                        rf_batch_taker *take, void *context, GError **error) {
    g_autofree rf_text *ids = g_new(rf_text, BATCH_ROWS);
    g_autofree double *path_numbers = g_new(double, BATCH_ROWS);
    g_autofree double *weights = g_new(double, BATCH_ROWS);
    for (size_t first = 0; first < self->rows; first += BATCH_ROWS) {
        rf_series columns[RF_MEASURE_COUNT];
        rf_batch batch = {
            .rows = MIN(BATCH_ROWS, self->rows - first), .ids = ids, .columns = columns};
        for (size_t row = 0; row < batch.rows; row++) {
            ids[row] = rf_names_text(self->ids, first + row);
            weights[row] = LESSON_WEIGHT;
            path_numbers[row] = (double)(first + row);
        }
        for (size_t measure = 0; measure < RF_MEASURE_COUNT; measure++)
            if (form->used[measure])
                columns[batch.column_count++] = (rf_series){
                    .name = RF_MEASURE_NAMES[measure], .values = self->measures[measure] + first};
        if (labelled) {
            batch.notes[RF_WEIGHTS] = (rf_series){.values = weights};
            batch.notes[RF_LABELS] =
                (rf_series){.values = self->fixed_later + first, .words = form->classes};
        } else {
            batch.notes[RF_PATHS] = (rf_series){.values = path_numbers, .words = self->paths};
            batch.notes[RF_DIGESTS] =
                (rf_series){.values = self->blob_numbers + first, .words = self->blobs};
        }
        if (!take(context, &batch, error))
            return false;
    }
    return true;
}
