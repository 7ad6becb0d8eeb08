#include "clients/pipe/workbench.h"

#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

#include "clients/formats/source.h"
#include "clients/pipe/frames.h"
#include "clients/pipe/sent_table.h"
#include "clients/workbench/options.h"
#include "engine/workbench/crossval.h"
#include "engine/workbench/predictor.h"
#include "proto/request.h"
#include "proto/wire/codec.h"

/* The frames of a request, and of its reply. Any but the first may be empty. */
enum { FIELDS, CELLS, CLASSES, WEIGHTS, FILE_BYTES, FRAME_COUNT };

typedef struct {
    GBytes *in[FRAME_COUNT], *out[FRAME_COUNT];
    json_t *fields;
} exchange;

static void exchange_clear(exchange *self) {
    for (size_t f = 0; f < FRAME_COUNT; f++) {
        g_bytes_unref(self->in[f]);
        g_bytes_unref(self->out[f]);
    }
    json_decref(self->fields);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(exchange, exchange_clear)

/* What `train` and `crossval` are asked for. */
typedef struct {
    rf_sent_table table;
    rf_study study;
    rf_measure_choice choice;
    char **learners;
} order;

static void order_clear(order *self) {
    rf_sent_table_clear(&self->table);
    g_strfreev(self->learners);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(order, order_clear)

static bool read_order(order *self, const exchange *asked, GError **error) {
    rf_study_options given = RF_STUDY_DEFAULTS(2, 1);
    json_int_t seed, folds = given.folds, repeats = given.repeats, window = 0, top = given.top;
    json_error_t cause;
    if (json_unpack_ex(asked->fields, &cause, 0, "{ss sI s?I s?I s?I s?I s?s s?s s?b}", "learners",
                       &given.learners, "seed", &seed, "folds", &folds, "repeats", &repeats,
                       "window", &window, "top", &top, "discretize", &given.discretize, "ranker",
                       &given.ranker, "cleanse", &given.cleanses) != 0)
        return rf_fail(error, RF_ERROR_INVALID, "an option is wrong: %s", cause.text);
    given.folds = folds, given.repeats = repeats, given.window = window, given.top = top;
    self->learners = rf_study_learners(&given, NULL, error);
    if (!self->learners || !rf_study_choice(&given, &self->choice, error) ||
        !rf_sent_table_read(&self->table, asked->fields, asked->in + CELLS, error))
        return false;
    const rf_examples *rows = &self->table.rows;
    self->study = rf_study_of(&given, self->table.schema, *rows, seed);
    self->study.rescales = rows->weights != NULL;
    return rows->classes || rf_fail(error, RF_ERROR_INVALID, "there are no labelled rows");
}

static json_t *train(exchange *self, GError **error) {
    g_auto(order) asked = {0};
    if (read_order(&asked, self, error))
        self->out[FILE_BYTES] = rf_train_model(&asked.study, asked.choice, *asked.learners, error);
    return self->out[FILE_BYTES] ? json_object() : NULL;
}

static json_t *crossval(exchange *self, GError **error) {
    g_auto(order) asked = {0};
    if (!read_order(&asked, self, error))
        return NULL;
    rf_crossval plan = {.learners = (const char *const *)asked.learners, .choice = asked.choice};
    return rf_crossval_run(&plan, &asked.study, error);
}

static json_t *describe(exchange *self, GError **error) {
    g_autoptr(rf_model) model = rf_model_new(self->in[FILE_BYTES], error);
    if (!model)
        return NULL;
    g_autoptr(GString) words = g_string_new(NULL);
    model->learner->kind->describe(model->learner->state, words);
    json_object_set_new(model->description, "model", json_string(words->str));
    return json_incref(model->description);
}

static json_t *predict(exchange *self, GError **error) {
    g_auto(rf_sent_table) table = {0};
    g_autoptr(rf_model) model = rf_model_new(self->in[FILE_BYTES], error);
    if (!model || !rf_sent_table_read(&table, self->fields, self->in + CELLS, error))
        return NULL;
    size_t rows = table.rows.block.rows, class_count = model->schema->class_count;
    g_autoptr(rf_predictor) predictor = rf_predictor_new(model, table.schema);
    const rf_answers *answers = rf_predictor_answer(predictor, &table.rows);
    self->out[CELLS] = g_bytes_new(answers->chances, rows * class_count * sizeof(double));
    self->out[CLASSES] = g_bytes_new(answers->classes, rows * sizeof(rf_class));
    return table.rows.classes ? rf_predictor_scores(predictor) : json_object();
}

/* The request's file, which is CSV. */
static rf_source *open_file(const exchange *self, rf_source_options options, GError **error) {
    options.format = "csv";
    options.decimal = "point";
    size_t length;
    const char *text = g_bytes_get_data(self->in[FILE_BYTES], &length);
    int file = memfd_create("table", MFD_CLOEXEC);
    g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", file);
    bool written = write(file, text, length) == (ssize_t)length ||
                   rf_fail(error, RF_ERROR_STORAGE, "cannot hold the table: %s", g_strerror(errno));
    options.input = written ? rf_input_new(path, error) : NULL;
    if (options.input) {
        g_free(options.input->name);
        options.input->name = g_strdup("the table");
    }
    rf_source *source = options.input ? rf_source_new(path, &options, error) : NULL;
    close(file);
    return source;
}

/* The schema that the command would guess for the file. */
static json_t *guess(exchange *self, GError **error) {
    rf_source_options options = {0};
    json_unpack(self->fields, "{s?s s?s s?s}", "goal", &options.goal, "target", &options.target,
                "size", &options.size);
    g_autoptr(rf_source) source = open_file(self, options, error);
    if (!source)
        return NULL;
    json_t *schema = rf_schema_document(rf_source_schema(source));
    json_object_set_new(schema, "guesses", json_string(rf_source_guesses(source)));
    return schema;
}

/* The class that the command would read in each row of the file, given the `goal` of a `define`.
 * The file's other column is `place`. */
static json_t *read_labels(exchange *self, GError **error) {
    g_autoptr(rf_schema) known = rf_schema_new();
    if (!rf_schema_define(known, self->fields, error))
        return NULL;
    char *aside[] = {"place", NULL};
    rf_source_options options = {
        .goal = known->goal, .aside = aside, .known = known, .known_from = "model"};
    g_autoptr(rf_source) source = open_file(self, options, error);
    g_autoptr(GByteArray) classes = g_byte_array_new();
    rf_source_rows rows;
    do {
        if (!source || !rf_source_read(source, &rows, error))
            return NULL;
        if (rows.classes)
            g_byte_array_append(classes, (const guint8 *)rows.classes,
                                rows.block.rows * sizeof(rf_class));
    } while (rows.block.rows > 0);
    self->out[CLASSES] = g_byte_array_free_to_bytes(g_steal_pointer(&classes));
    return rf_schema_document(rf_source_schema(source));
}

static const struct {
    const char *name;
    json_t *(*answer)(exchange *self, GError **error);
} OPERATIONS[] = {{"guess", guess},       {"labels", read_labels}, {"train", train},
                  {"describe", describe}, {"predict", predict},    {"crossval", crossval}};

static json_t *answer(exchange *self, GError **error) {
    GBytes *fields = self->in[FIELDS];
    self->fields = rf_unpack(g_bytes_get_data(fields, NULL), g_bytes_get_size(fields), error);
    if (!self->fields)
        return NULL;
    const char *name = json_string_value(rf_field_at(self->fields, "op"));
    for (size_t i = 0; i < G_N_ELEMENTS(OPERATIONS); i++)
        if (g_strcmp0(name, OPERATIONS[i].name) == 0)
            return OPERATIONS[i].answer(self, error);
    g_set_error(error, RF_ERROR, RF_ERROR_UNKNOWN, "the workbench has no such `op`");
    return NULL;
}

bool rf_serve_workbench(GError **error) {
    rf_keep_freed_memory();
    while (true) {
        g_auto(exchange) current = {0};
        for (size_t f = 0; f < FRAME_COUNT; f++)
            if (!(current.in[f] = rf_pipe_receive(G_MAXSSIZE - 1, error)))
                return !*error;
        g_autoptr(GError) cause = NULL;
        g_autoptr(json_t) reply = answer(&current, &cause);
        if (reply)
            json_object_set(reply, "ok", json_true());
        else
            reply = rf_refusal(cause);
        current.out[FIELDS] = rf_pack(reply, NULL);
        for (size_t f = 0; f < FRAME_COUNT; f++)
            rf_pipe_send(current.out[f]);
        fflush(stdout);
    }
}
