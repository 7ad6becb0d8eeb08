/* `riffle replay`: a labelled file through the loop of eras, in its own order, with no store. */
#include "clients/cli/command.h"
#include "clients/cli/output.h"
#include "clients/views/scores_view.h"
#include "engine/learning/table/reservoir.h"
#include "engine/learning/training/trainer.h"

enum { SURVEY_STREAM = 0x7265706c };

static gint64 era_rows = 1, window = RF_DEFAULT_WINDOW;
static char *learner_list, *discretizer;
static gboolean shows_models;

static const GOptionEntry OPTIONS[] = {
    {"era", 0, 0, G_OPTION_ARG_INT64, &era_rows, "Labelled rows in an era (1)", "E"},
    {"learners", 0, 0, G_OPTION_ARG_FILENAME, &learner_list,
     "The learners to run (" RF_DEFAULT_LEARNERS ")", "A,B"},
    {"window", 0, 0, G_OPTION_ARG_INT64, &window,
     "The latest rows that knn holds (10000); 0 for all", "N"},
    {"discretize", 0, 0, G_OPTION_ARG_FILENAME, &discretizer,
     "A discretizer to put before the learners", "METHOD"},
    {"models", 0, 0, G_OPTION_ARG_NONE, &shows_models, "Also print each model in words", NULL},
    {0},
};

typedef struct {
    rf_trainer *trainer;
    rf_reservoir sample;
    size_t surveyed; /* the rows that had been read at the last survey */
    rf_frame *labelled;
    size_t rows, labelled_rows;
} replay;

static void replay_clear(replay *self) {
    rf_trainer_free(self->trainer);
    rf_reservoir_clear(&self->sample);
    rf_frame_free(self->labelled);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(replay, replay_clear)

static rf_trainer *new_trainer(const rf_call *call, const rf_schema *schema, GError **error) {
    g_auto(GStrv) names = g_strsplit(learner_list ? learner_list : RF_DEFAULT_LEARNERS, ",", -1);
    for (char **name = names; *name; name++)
        g_strstrip(*name);
    const char *discretize = g_strcmp0(discretizer, "none") == 0 ? NULL : discretizer;
    rf_trainer_options options = {(const char *const *)names,
                                  {.seed = call->seed, .window = window, .discretize = discretize},
                                  .judges = false};
    rf_trainer *trainer = rf_trainer_new(schema, &options, error);
    if (!trainer)
        (*error)->code = RF_ERROR_USAGE;
    return trainer;
}

/* A survey shows measures and no labels, so it may run a block ahead of the eras. */
static void survey(replay *self, const rf_examples *read) {
    for (uint32_t r = 0; r < read->block.rows; r++)
        rf_reservoir_offer(&self->sample, read, r);
    if (!rf_survey_is_due(self->surveyed, self->rows - self->surveyed))
        return;
    /* The first block is shown whole and in order, as a project's first rows are. */
    rf_block sample = self->surveyed ? rf_frame_block(self->sample.kept) : read->block;
    rf_trainer_survey(self->trainer, &sample);
    self->surveyed = self->rows;
}

static rf_examples labelled_among(replay *self, const rf_examples *read) {
    uint32_t picks[RF_BLOCK_ROWS];
    size_t count = 0;
    for (uint32_t r = 0; r < read->block.rows; r++) {
        picks[count] = r;
        count += read->classes[r] != RF_NO_CLASS;
    }
    if (count == read->block.rows)
        return *read;
    rf_frame_resize(self->labelled, 0);
    rf_frame_append(self->labelled, read, picks, count);
    return rf_frame_examples(self->labelled);
}

static void take(replay *self, const rf_source_rows *rows) {
    g_assert(rows->block.rows <= RF_BLOCK_ROWS);
    rf_examples read = {rows->block, rows->classes, rows->weights, NULL, .counts = NULL};
    self->rows += read.block.rows;
    if (rf_trainer_takes_surveys(self->trainer))
        survey(self, &read);
    rf_examples examples = labelled_among(self, &read);
    uint8_t marks[RF_BLOCK_ROWS] = {0};
    for (size_t end = era_rows - self->labelled_rows % era_rows; end <= examples.block.rows;
         end += era_rows)
        marks[end - 1] = RF_MARK_CLOSES_ERA;
    examples.marks = marks;
    rf_trainer_add(self->trainer, &examples);
    self->labelled_rows += examples.block.rows;
}

static bool take_all(replay *self, rf_source *source, const char *path, GError **error) {
    for (rf_source_rows rows;;) {
        if (!rf_source_read(source, &rows, error))
            return false;
        if (!rows.block.rows)
            break;
        if (!rows.classes)
            return rf_fail(error, RF_ERROR_INVALID,
                           "%s has no goal, so there is nothing to score; name it with --goal",
                           path);
        take(self, &rows);
        rf_progress("Rows replayed", self->rows, rf_source_progress(source));
    }
    if (!self->labelled_rows)
        return rf_fail(error, RF_ERROR_INVALID, "%s has no labelled row", path);
    if (self->labelled_rows % era_rows)
        rf_trainer_close_era(self->trainer);
    if (self->rows > self->labelled_rows)
        rf_tell("Rows with no label, which were not scored: %zu\n",
                self->rows - self->labelled_rows);
    return true;
}

static void print_report(json_t *report) {
    json_t *learners = json_object_get(report, "learners");
    long long rows = rf_integer_at(report, "rows");
    if (rf_integer_at(report, "tested")) {
        rf_print("%lld rows in %lld eras of %lld; %lld were tested before they were learned.\n\n",
                 rows, rf_integer_at(report, "eras"), (long long)era_rows,
                 rf_integer_at(report, "tested"));
        rf_print_scores(learners, rf_string_at(report, "target"));
    } else {
        rf_print("No row was tested: the first era, which is only learned, held all %lld.\n", rows);
    }
    if (shows_models)
        rf_print_models(learners);
}

static bool run(const rf_call *call, GError **error) {
    if (era_rows < 1)
        return rf_fail(error, RF_ERROR_USAGE, "--era must be at least 1");
    if (window < 0)
        return rf_fail(error, RF_ERROR_USAGE, "--window must not be negative");
    if (learner_list && !*learner_list)
        return rf_fail(error, RF_ERROR_USAGE, "--learners must name a learner");
    const char *path = call->arguments[0];
    g_autoptr(rf_source) source = rf_call_source(path, &call->source, error);
    if (!source)
        return false;
    const rf_schema *schema = rf_source_schema(source);
    g_auto(replay) self = {
        .trainer = new_trainer(call, schema, error),
        .sample = rf_reservoir_make(schema->column_count, RF_SURVEY_ROWS,
                                    (rf_random){call->seed, SURVEY_STREAM, 0}),
        .labelled = rf_frame_new(schema->column_count),
    };
    if (!self.trainer ||
        !take_all(&self, source, g_str_equal(path, "-") ? "the input" : path, error))
        return false;
    g_autoptr(json_t) report = rf_trainer_report(self.trainer);
    if (call->json)
        rf_print_json(report);
    else
        print_report(report);
    return true;
}

const rf_command rf_replay_command = {
    .name = "replay",
    .arguments = "FILE",
    .summary = "Score learners on a labelled file, era by era",
    .details =
        "Each era is tested on the models of the eras before it, and then learned. The first\n"
        "is only learned, and a short last one counts. Nothing is stored. FILE may be - for\n"
        "standard input.\n\n"
        "  riffle replay modules.csv\n"
        "  riffle replay modules.arff --era 50 --learners nb,oner --models\n",
    .least_arguments = 1,
    .most_arguments = 1,
    .takes = RF_TAKES_FILE,
    .options = OPTIONS,
    .run = run,
};
