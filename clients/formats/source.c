#include "clients/formats/source.h"

#include "clients/formats/details.h"
#include "clients/formats/discrete.h"
#include "clients/formats/guessing/goal.h"
#include "clients/formats/guessing/steps.h"
#include "clients/formats/ids.h"
#include "clients/formats/labels.h"
#include "clients/formats/measures.h"
#include "clients/formats/reading/cells.h"
#include "clients/formats/reading/exported.h"
#include "clients/formats/reading/opening.h"

struct rf_source {
    rf_file *reader;
    rf_schema *schema;
    rf_goal *goal; /* or NULL */
    rf_memo label_memo;
    size_t withheld_classes; /* of a goal whose labels are withheld */
    rf_ids *ids;             /* or NULL */
    rf_details *details;
    GPtrArray *discretes; /* for each measure; NULL for a numeric one */

    /* The current block. */
    rf_frame *measures, *aside;
    rf_series *series;
    rf_text id_texts[RF_BLOCK_ROWS];
    double labels[RF_BLOCK_ROWS];
    double counts[RF_BLOCK_ROWS + RF_NUMBERS_ROOM];
};

/* The labels stay behind, but a project that has no goal yet gets the names of their classes. If
 * those cannot be told, that is no reason to refuse the rows. */
static bool withhold_goal(rf_source *self, const rf_file_column *column,
                          const rf_source_options *options, GError **error) {
    if (!options->known || !options->known->goal) {
        g_autoptr(rf_goal) goal = rf_goal_new(self->reader, column, self->schema, options,
                                              options->target ? error : NULL);
        if (!goal && options->target)
            return false;
        size_t count = goal ? rf_goal_class_count(goal) : 0;
        self->withheld_classes = count > 1 ? count : 0;
    }
    g_string_append_printf(self->reader->remarks, "labels: those of %s are withheld\n",
                           column->name);
    return true;
}

static bool find_goal(rf_source *self, const rf_source_options *options, GError **error) {
    rf_file *reader = self->reader;
    const rf_file_column *column = rf_file_find(reader, RF_USE_GOAL);
    if (column && options->unlabelled)
        return withhold_goal(self, column, options, error);
    if (column) {
        self->goal = rf_goal_new(reader, column, self->schema, options, error);
        return self->goal != NULL;
    }
    if (options->goal_bins || (options->target && !options->aside))
        return rf_fail(error, RF_ERROR_USAGE, "%s has no goal; name one with --goal",
                       reader->input->name);
    if (!options->aside && !options->unlabelled && !reader->format->is_parser)
        g_string_append(reader->remarks,
                        "goal: none, so the rows are unlabelled; name one with --goal\n");
    return true;
}

static void make_room(rf_source *self) {
    const rf_file *reader = self->reader;
    size_t aside_count = 0;
    for (size_t c = 0; c < reader->width; c++)
        if (reader->columns[c].use == RF_USE_ASIDE)
            aside_count = MAX(aside_count, reader->columns[c].number + 1);
    self->measures = rf_frame_new(self->schema->column_count);
    self->aside = rf_frame_new(aside_count);
    rf_frame_resize(self->measures, RF_BLOCK_ROWS + RF_NUMBERS_ROOM - RF_RECORD_ROWS);
    rf_frame_resize(self->aside, self->measures->rows);
    self->series = g_new(rf_series, self->schema->column_count);
    for (const rf_file_column *from = reader->columns; from < reader->columns + reader->width;
         from++) {
        if (from->use != RF_USE_NUMERIC && from->use != RF_USE_DISCRETE)
            continue;
        const rf_column *column = &self->schema->columns[from->number];
        g_ptr_array_add(self->discretes,
                        column->values ? rf_discrete_new(reader, from, column->values) : NULL);
        self->series[from->number] = (rf_series){
            column->name, rf_frame_column(self->measures, from->number), column->values, 0};
    }
}

/* To predict for no rows is no error. */
static bool check_rows(const rf_file *reader, const rf_source_options *options, GError **error) {
    return reader->rows_read || (options->needs_ids && !options->rewinds) ||
           rf_fail(error, RF_ERROR_INVALID, "%s has no rows%s", reader->input->name,
                   reader->format->is_parser ? "" : ", only a header");
}

/* Rows with ids may bring labels alone. */
static bool check_measures(const rf_source *self, const rf_source_options *options,
                           GError **error) {
    return self->schema->column_count || options->needs_ids || options->aside ||
           rf_fail(error, RF_ERROR_INVALID, "%s has no measures\n%s", self->reader->input->name,
                   g_strchomp(self->reader->remarks->str));
}

rf_source *rf_source_new(const char *path, const rf_source_options *given, GError **error) {
    g_autoptr(rf_source) self = g_new0(rf_source, 1);
    self->schema = rf_schema_new();
    self->discretes = g_ptr_array_new_with_free_func((GDestroyNotify)rf_discrete_free);
    rf_file *reader = self->reader = rf_file_new(path, given, error);
    g_autoptr(rf_schema) stated = NULL;
    if (!reader || !rf_recognise_export(reader, &stated, error))
        return NULL;
    rf_source_options filled = *given;
    const rf_source_options *options = &filled;
    filled.known_from = given->known_from ? given->known_from : "project";
    if (stated && !(given->known && (given->known->column_count || given->known->goal))) {
        filled.known = stated;
        filled.known_from = "export";
    }
    if (!rf_profile_columns(reader, options->decimal, error) ||
        !check_rows(reader, options, error) || !rf_decide_layout(reader, options, error) ||
        !(self->ids = rf_ids_new(reader, path, options, error)) ||
        !rf_define_measures(reader, self->schema, options, error) ||
        !check_measures(self, options, error) || !find_goal(self, options, error) ||
        !rf_file_rewind(reader, error))
        return NULL;
    if (!options->needs_ids)
        g_clear_pointer(&self->ids, rf_ids_free);
    if (!options->rewinds)
        rf_input_stop_keeping(reader->input);
    self->details = rf_details_new(reader, options->needs_ids);
    make_room(self);
    return g_steal_pointer(&self);
}

void rf_source_free(rf_source *self) {
    if (!self)
        return;
    g_free(self->series);
    rf_frame_free(self->aside);
    rf_frame_free(self->measures);
    g_ptr_array_unref(self->discretes);
    rf_details_free(self->details);
    rf_ids_free(self->ids);
    rf_goal_free(self->goal);
    rf_schema_free(self->schema);
    rf_file_free(self->reader);
    g_free(self);
}

const rf_schema *rf_source_schema(const rf_source *self) {
    return self->schema;
}

bool rf_source_measures_files(const rf_source *self) {
    size_t parts = 0;
    for (size_t c = 0; c < self->reader->width; c++)
        parts += self->reader->columns[c].id_place && !self->reader->columns[c].names_files;
    const rf_file_column *path = rf_file_find_detail(self->reader, RF_PATHS);
    return !self->goal && path && path->id_place && parts == !path->names_files;
}

size_t rf_source_goal_class_count(const rf_source *self) {
    return self->goal ? rf_goal_class_count(self->goal) : self->withheld_classes;
}

const rf_names *rf_source_ids(const rf_source *self) {
    return rf_ids_names(self->ids);
}

char **rf_source_id_columns(const rf_source *self) {
    return self->reader->laid_out || self->reader->is_export ? NULL : rf_ids_columns(self->ids);
}

bool rf_source_is_export(const rf_source *self) {
    return self->reader->is_export;
}

const char *rf_source_guesses(const rf_source *self) {
    return self->reader->remarks->str;
}

static bool read_column(rf_source *self, const rf_file_column *column, size_t first,
                        GError **error) {
    switch (column->use) {
    case RF_USE_NUMERIC:
    case RF_USE_ASIDE: {
        const rf_frame *frame = column->use == RF_USE_ASIDE ? self->aside : self->measures;
        return rf_column_numbers(self->reader, column,
                                 rf_frame_column(frame, column->number) + first, error);
    }
    case RF_USE_DISCRETE:
        return rf_discrete_read(self->discretes->pdata[column->number],
                                rf_frame_column(self->measures, column->number) + first, error);
    case RF_USE_GOAL:
        return !self->goal ||
               rf_read_labels(self->goal, &self->label_memo, self->measures->classes + first,
                              self->counts + first, error);
    default:
        return true;
    }
}

static bool read_records(rf_source *self, size_t first, GError **error) {
    const rf_file *reader = self->reader;
    for (size_t c = 0; c < reader->width; c++)
        if (!read_column(self, &reader->columns[c], first, error))
            return false;
    return rf_details_read(self->details, first, error) &&
           (!self->ids || rf_ids_read(self->ids, error));
}

static rf_batch batch_of(rf_source *self, size_t count) {
    rf_batch batch = {count, self->id_texts, self->series, self->schema->column_count, {{0}}};
    for (size_t row = 0; row < count; row++) {
        rf_class class = self->measures->classes[row];
        self->id_texts[row] =
            rf_names_text(rf_source_ids(self), self->reader->rows_read - count + row);
        self->labels[row] = class == RF_NO_CLASS ? NAN : (double)class;
    }
    for (rf_detail detail = 0; detail < RF_DETAIL_COUNT; detail++)
        if (self->goal || (detail > RF_FAIR && detail != RF_LABEL_NOTES))
            batch.details[detail] = rf_details_series(self->details, detail);
    if (self->goal)
        batch.details[RF_LABELS] =
            (rf_series){.values = self->labels, .words = self->schema->classes};
    return batch;
}

bool rf_source_read(rf_source *self, rf_source_rows *rows, GError **error) {
    const rf_records *records = &self->reader->records;
    size_t count = 0;
    do {
        if (!rf_file_read(self->reader, RF_BLOCK_ROWS - count, error) ||
            !read_records(self, count, error))
            return false;
        count += records->rows;
    } while (records->rows && count < RF_BLOCK_ROWS);
    *rows = (rf_source_rows){
        .block = {self->measures->cells, self->measures->stride, count},
        .classes = self->goal ? self->measures->classes : NULL,
        .counts = self->goal && self->goal->counts ? self->counts : NULL,
        .weights = rf_details_series(self->details, RF_WEIGHTS).values,
        .aside = {self->aside->cells, self->aside->stride, count},
    };
    if (self->ids)
        rows->batch = batch_of(self, count);
    return true;
}

bool rf_source_rewind(rf_source *self, GError **error) {
    return rf_file_rewind(self->reader, error);
}

double rf_source_progress(const rf_source *self) {
    return rf_input_progress(self->reader->input);
}

rf_frame *rf_source_read_labelled(rf_source *self, rf_frame **aside, GError **error) {
    g_autoptr(rf_frame) labelled = rf_frame_new(self->measures->columns);
    g_autoptr(rf_frame) beside = rf_frame_new(self->aside->columns);
    rf_source_rows rows;
    do {
        if (!rf_source_read(self, &rows, error))
            return NULL;
        uint32_t picks[RF_BLOCK_ROWS];
        size_t count = 0;
        for (size_t row = 0; row < rows.block.rows; row++)
            if (rows.classes ? rows.classes[row] != RF_NO_CLASS : self->aside->columns > 0)
                picks[count++] = row;
        const uint32_t *some = count < rows.block.rows ? picks : NULL;
        rf_frame_append(labelled, &(rf_examples){rows.block, rows.classes, .weights = rows.weights},
                        some, count);
        rf_frame_append(beside, &(rf_examples){.block = rows.aside}, some, count);
    } while (rows.block.rows);
    if (aside)
        *aside = g_steal_pointer(&beside);
    return g_steal_pointer(&labelled);
}
