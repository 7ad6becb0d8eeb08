/* riffle feed */
#include "clients/cli/command.h"
#include "clients/cli/output.h"
#include "clients/connection/feeder.h"
#include "clients/connection/functions.h"
#include "clients/connection/project_schema.h"
#include "clients/connection/stale.h"
#include "clients/formats/text/spelling.h"
#include "engine/project/server/directory.h"
#include "proto/limits.h"

static char *extractor, *role;
static gboolean unlabelled, replace;

static const GOptionEntry OPTIONS[] = {
    {"extractor", 0, 0, G_OPTION_ARG_FILENAME, &extractor, "Whose measures these are", "NAME"},
    {"as", 0, 0, G_OPTION_ARG_FILENAME, &role, "The rows' role: bulk, test or reference", "ROLE"},
    {"unlabelled", 0, 0, G_OPTION_ARG_NONE, &unlabelled, "Withhold the goal", NULL},
    {"replace", 0, 0, G_OPTION_ARG_NONE, &replace,
     "Remove the modules of this extractor and role that the input no longer has", NULL},
    {0},
};

typedef struct {
    rf_connection *connection;
    rf_source *source;
    rf_functions *functions; /* if the rows are files, and the project's modules functions */
    const char *role;
    size_t rows, labelled;
    json_t *result;
} feeding;

static void feeding_clear(feeding *self) {
    json_decref(self->result);
    rf_functions_free(self->functions);
    rf_source_free(self->source);
    rf_connection_free(self->connection);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(feeding, feeding_clear)

static json_t *ask_status(const feeding *self, GError **error) {
    return rf_connection_call(self->connection, json_pack("{ss}", "op", "status"), NULL, error);
}

/* No project is made until the input has proved good. */
static bool find_project(feeding *self, const rf_call *call, rf_schema **project, const char **unit,
                         GError **error) {
    g_autoptr(GError) cause = NULL;
    self->connection = rf_connection_new(&call->address, &cause);
    if (g_error_matches(cause, RF_ERROR, RF_ERROR_UNKNOWN) && !call->address.endpoint)
        return true;
    if (cause) {
        g_propagate_error(error, g_steal_pointer(&cause));
        return false;
    }
    *project = rf_project_schema(self->connection, error);
    g_autoptr(json_t) status = *project ? ask_status(self, error) : NULL;
    if (!status)
        return false;
    /* Once the default classes are in use, a file's classes must be matched to them. */
    if (!(*project)->goal && (rf_integer_at(status, "eras") || rf_integer_at(status, "open_era") ||
                              rf_integer_at(status, "labelled")))
        (*project)->goal = g_strdup("");
    return rf_project_unit(self->connection, self->role, unit, error);
}

static bool open_source(feeding *self, const rf_call *call, GError **error) {
    g_autoptr(rf_schema) project = NULL;
    const char *unit = NULL;
    if (!find_project(self, call, &project, &unit, error))
        return false;
    g_autofree char *home = rf_directory_home(call->address.directory, call->given_directory);
    rf_source_options options = call->source;
    options.per = options.per ? options.per : (char *)unit;
    options.known = project;
    options.extractor = extractor;
    options.home = home;
    options.reference = g_str_equal(self->role, "reference");
    options.unlabelled = unlabelled;
    options.needs_ids = options.rewinds = true;
    self->source = rf_call_source(call->argument_count ? call->arguments[0] : "-", &options, error);
    if (!self->source)
        return false;
    if (g_strcmp0(unit, "function") != 0 || !rf_source_has_parsed_files(self->source))
        return true;
    self->functions = rf_functions_new(self->connection, self->role, error);
    return self->functions != NULL;
}

static bool check_input(feeding *self, GError **error) {
    rf_source_rows rows;
    do {
        if (!rf_source_read(self->source, &rows, error))
            return false;
        self->rows += rows.block.rows;
        for (size_t row = 0; rows.classes && row < rows.block.rows; row++)
            self->labelled += rows.classes[row] != RF_NO_CLASS;
        rf_progress("Checking", self->rows, rf_source_progress(self->source));
    } while (rows.block.rows);
    if (!self->rows)
        return rf_fail(error, RF_ERROR_INVALID, "the input has no rows");
    if (!rf_source_schema(self->source)->column_count && !self->labelled)
        return rf_fail(error, RF_ERROR_INVALID, "the input has no measures and no labels");
    if (rf_source_goal_class_count(self->source) == 1)
        return rf_fail(error, RF_ERROR_INVALID,
                       "every label is \"%s\", and a goal needs two classes; --unlabelled leaves "
                       "the labels out",
                       rf_names_get(rf_source_schema(self->source)->classes, 0));
    return rf_source_rewind(self->source, error);
}

static bool define(feeding *self, GError **error) {
    const rf_schema *schema = rf_source_schema(self->source);
    json_t *request = rf_schema_document(schema);
    json_object_set_new(request, "op", json_string("define"));
    size_t class_count = rf_source_goal_class_count(self->source);
    /* An empty goal that has only the default classes would needlessly rule out any other. */
    bool is_default = class_count == 2 && g_str_equal(rf_names_get(schema->classes, 0), "good") &&
                      g_str_equal(rf_names_get(schema->classes, schema->target), "bad");
    if (!class_count || (is_default && !self->labelled))
        json_object_del(request, "goal");
    json_t *classes = json_object_get(json_object_get(request, "goal"), "classes");
    while (json_array_size(classes) > class_count)
        json_array_remove(classes, json_array_size(classes) - 1);
    return rf_connection_send(self->connection, request, NULL, error);
}

static const char *extractor_name(const feeding *self) {
    const rf_names *extractors = rf_source_schema(self->source)->extractors;
    return rf_names_count(extractors) ? rf_names_get(extractors, 0) : RF_DEFAULT_EXTRACTOR;
}

static bool put_rows(feeding *self, rf_feeder *feeder, GError **error) {
    g_autoptr(rf_batch_builder) builder =
        rf_batch_builder_new(rf_source_schema(self->source)->column_names);
    rf_source_rows rows;
    for (size_t done = 0; rf_source_read(self->source, &rows, error); done += rows.block.rows) {
        if (!rows.block.rows)
            return rf_feeder_put_built(feeder, builder, error) && rf_feeder_finish(feeder, error);
        for (size_t row = 0; row < rows.block.rows;) {
            if (self->functions)
                rf_functions_spread(self->functions, &rows.batch, row++, builder);
            else
                row += rf_batch_builder_add_rows(builder, &rows.batch, row);
            if (rf_batch_builder_is_full(builder) && !rf_feeder_put_built(feeder, builder, error))
                return false;
        }
        rf_progress("Feeding", done, (double)done / self->rows);
    }
    return false;
}

static bool add_note(GError **error, const char *note) {
    char *message = g_strconcat((*error)->message, "\n", note, NULL);
    g_free((*error)->message);
    (*error)->message = message;
    return false;
}

static bool feed_rows(feeding *self, GError **error) {
    g_autoptr(rf_feeder) feeder =
        rf_feeder_new(self->connection, extractor_name(self), role, error);
    if (!feeder)
        return false;
    if (!put_rows(self, feeder, error)) {
        g_autofree char *note =
            g_strdup_printf("%lld of %zu rows are known to be stored. Feeding again doubles none.",
                            rf_integer_at(rf_feeder_totals(feeder), "accepted"), self->rows);
        return add_note(error, note);
    }
    self->result = json_pack("{sb si}", "ok", true, "removed", 0);
    json_object_update(self->result, (json_t *)rf_feeder_totals(feeder));
    return true;
}

static bool remove_the_rest(feeding *self, GError **error) {
    if (!rf_source_schema(self->source)->column_count || !rf_integer_at(self->result, "accepted"))
        return true;
    const rf_names *present =
        self->functions ? rf_functions_reached(self->functions) : rf_source_ids(self->source);
    size_t held;
    g_autoptr(rf_names) stale = rf_find_stale_ids(self->connection, self->role,
                                                  extractor_name(self), present, &held, error);
    if (stale)
        json_integer_set(json_object_get(self->result, "removed"),
                         (json_int_t)rf_names_count(stale));
    return stale && rf_remove_ids(self->connection, self->role, stale, error);
}

static void print_summary(const feeding *self, const json_t *status) {
    const json_t *result = self->result;
    long long fed = rf_integer_at(result, "accepted");
    rf_print("Fed %lld %s%s: %lld new, %lld changed, %lld newly labelled", fed,
             self->functions ? "function" : "row", fed == 1 ? "" : "s",
             rf_integer_at(result, "added"), rf_integer_at(result, "changed"),
             rf_integer_at(result, "labelled"));
    rf_print(replace ? "; removed %lld.\n" : ".\n", rf_integer_at(result, "removed"));
    if (self->functions)
        rf_print("Each got the measures of its file. Files with no function here, left out: %zu.\n",
                 rf_functions_files_unmatched(self->functions));
    long long pool = rf_integer_at(status, "pool");
    long long incomplete = rf_integer_at(status, "incomplete");
    rf_print("Modules in the project: %lld (%lld labelled, %lld unlabelled)",
             rf_integer_at(status, "rows"), rf_integer_at(status, "labelled"), pool);
    rf_print(rf_integer_at(status, "reference") ? "; reference rows: %lld.\n" : ".\n",
             rf_integer_at(status, "reference"));
    if (incomplete)
        rf_print("Incomplete, as an extractor has not reported on them: %lld. Feed its measures,\n"
                 "or `riffle flush` to go on with missing cells.\n",
                 incomplete);
    if (g_str_equal(self->role, "test"))
        rf_print("Next: `riffle compare` shows where they stand among the reference rows.\n");
    else if (pool)
        rf_print("Next: `riffle next` lists what to look at, and `riffle label` teaches it.\n");
    else if (!incomplete)
        rf_print("Next: `riffle report` gives the scores. Feed unlabelled modules to rank them.\n");
}

static bool report(const feeding *self, const rf_call *call, GError **error) {
    g_autoptr(json_t) status = ask_status(self, error);
    if (!status)
        return false;
    json_object_set(self->result, "incomplete", json_object_get(status, "incomplete"));
    if (call->json)
        rf_print_json(self->result);
    else
        print_summary(self, status);
    return true;
}

static bool run(const rf_call *call, GError **error) {
    if (role && !g_strv_contains((const char *[]){"bulk", "test", "reference", NULL}, role))
        return rf_fail(error, RF_ERROR_USAGE, "--as takes bulk, test or reference, not \"%s\"",
                       role);
    if (extractor &&
        (!*extractor || !rf_check_text(rf_text_of(extractor), RF_MAX_NAME_BYTES, NULL)))
        return rf_fail(error, RF_ERROR_USAGE, "--extractor takes a name of 1 to %d bytes of UTF-8",
                       RF_MAX_NAME_BYTES);
    g_auto(feeding) self = {.role = role ? role : "bulk"};
    if (!open_source(&self, call, error) || !check_input(&self, error))
        return add_note(error, "Nothing was stored.");
    rf_address address = call->address;
    address.creates = true;
    if (!self.connection && !(self.connection = rf_connection_new(&address, error)))
        return false;
    return rf_call_apply_seed(call, error) && define(&self, error) && feed_rows(&self, error) &&
           (!replace || remove_the_rest(&self, error)) && report(&self, call, error);
}

const rf_command rf_feed_command = {
    .name = "feed",
    .arguments = "[FILE]",
    .summary = "Bring in modules from a table, or from a parser's output",
    .details =
        "Reads CSV, TSV, ARFF, JSON Lines, and the output of lizard, pmccabe and cloc, from\n"
        "FILE or standard input, and prints what it guessed. The whole input is checked\n"
        "before any of it is stored. Feeding again updates modules and doubles none.\n\n"
        "  riffle feed metrics.csv\n"
        "  lizard --csv . | riffle feed --replace\n"
        "  cloc --by-file --csv . | riffle feed",
    .most_arguments = 1,
    .takes = RF_TAKES_PROJECT | RF_TAKES_FILE,
    .options = OPTIONS,
    .run = run,
};
