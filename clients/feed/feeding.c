#include "clients/feed/feeding.h"

#include "clients/cli/output.h"
#include "clients/connection/feeder.h"
#include "clients/feed/delivery.h"
#include "clients/feed/destination.h"
#include "engine/project/server/directory.h"

typedef struct {
    const rf_feed_options *options;
    rf_destination project;
    rf_source *source;
    rf_functions *functions; /* if the rows are files, and the project's modules functions */
    size_t rows, labelled;
    size_t matched; /* the rows that have a module, where that matters */
    bool only_labels;
} feeding;

static void feeding_clear(feeding *self) {
    rf_functions_free(self->functions);
    rf_source_free(self->source);
    rf_destination_clear(&self->project);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(feeding, feeding_clear)

static bool open_source(feeding *self, const rf_call *call, GError **error) {
    rf_destination *project = &self->project;
    const char *unit = NULL;
    if (project->has_modules &&
        !rf_project_unit(project->connection, project->role, project->is_scanned, &unit, error))
        return false;
    g_autofree char *home = rf_directory_home(call->address.directory, call->given_directory);
    rf_source_options options = call->source;
    options.per = options.per ? options.per : (char *)unit;
    options.known = project->schema;
    options.extractor = self->options->extractor;
    options.home = home;
    options.reference = g_str_equal(project->role, "reference");
    options.unlabelled = self->options->unlabelled;
    options.needs_ids = options.rewinds = true;
    bool matches = project->has_modules && !project->is_scanned && !options.id &&
                   (options.reference || !project->schema->id_columns);
    if (matches && !(options.known_ids = rf_destination_ids(project, error)))
        return false;
    self->source = rf_call_source(call->argument_count ? call->arguments[0] : "-", &options, error);
    if (!self->source || g_strcmp0(unit, "function") != 0 ||
        !rf_source_measures_files(self->source))
        return self->source;
    self->functions = rf_functions_new(project->connection, project->role, error);
    return self->functions;
}

/* An export says what role each row had. */
static bool check_roles(const feeding *self, const rf_names *roles, GError **error) {
    for (size_t i = 0; roles && !self->options->role && i < rf_names_count(roles); i++)
        if (!g_strv_contains((const char *[]){"bulk", "test", NULL}, rf_names_get(roles, i)))
            return rf_fail(error, RF_ERROR_INVALID,
                           "the role \"%.40s\" is neither bulk nor test; reference rows are fed "
                           "with --as reference",
                           rf_names_get(roles, i));
    return true;
}

static bool check_input(feeding *self, GError **error) {
    rf_source_rows rows;
    do {
        if (!rf_source_read(self->source, &rows, error) ||
            !check_roles(self, rows.batch.details[RF_ROLES].words, error))
            return false;
        self->rows += rows.block.rows;
        for (size_t row = 0; rows.classes && row < rows.block.rows; row++)
            self->labelled += rows.classes[row] != RF_NO_CLASS;
        rf_progress("Checking", self->rows, rf_source_progress(self->source));
    } while (rows.block.rows);
    if (!rf_source_schema(self->source)->column_count && !self->labelled)
        return rf_fail(error, RF_ERROR_INVALID, "the input has no measures and no labels");
    if (rf_source_goal_class_count(self->source) == 1)
        return rf_fail(error, RF_ERROR_INVALID,
                       "every label is \"%s\", and a goal needs two classes; --unlabelled leaves "
                       "the labels out",
                       rf_names_get(rf_source_schema(self->source)->classes, 0));
    return rf_source_rewind(self->source, error);
}

static size_t count_shared(const rf_names *ids, const rf_names *others) {
    size_t count = 0;
    for (size_t i = 0; i < rf_names_count(ids); i++)
        count += rf_names_find(others, rf_names_text(ids, i)) != RF_NONE;
    return count;
}

/* Labels alone, a teammate's export and all that goes to a scanned project add no module. */
static bool match_modules(feeding *self, GError **error) {
    const rf_feed_options *options = self->options;
    rf_destination *project = &self->project;
    const rf_names *ids = rf_source_ids(self->source);
    bool bare = !rf_source_schema(self->source)->column_count;
    bool shared = rf_source_is_export(self->source) && !options->replace && !options->role &&
                  !options->extractor && !options->unlabelled;
    if (!bare && !shared && !project->is_scanned)
        return true;
    if (!rf_destination_ids(project, error))
        return false;
    self->matched = self->functions ? rf_functions_count_files(self->functions, ids)
                                    : count_shared(ids, project->ids);
    shared = shared && (self->matched || project->is_scanned);
    self->only_labels = bare || shared;
    if (self->matched || shared || (!bare && !project->is_scanned))
        return true;
    if (!project->has_modules)
        return rf_fail(error, RF_ERROR_INVALID,
                       "the input has no measures, and the project has no modules for its labels");
    return rf_fail(error, RF_ERROR_UNKNOWN,
                   "%sno id matches a module of this %sproject: the input has \"%.80s\", and the "
                   "project \"%.80s\". --id names the columns that hold the ids%s",
                   bare ? "the input has no measures, and " : "",
                   project->is_scanned ? "scanned " : "", rf_names_get(ids, 0),
                   rf_names_get(project->ids, 0),
                   project->is_scanned ? ", `riffle scan --fixes-from` reads an issue tracker's "
                                         "export, and --dir makes another project"
                                       : "");
}

/* An issue tracker's last column may look like a goal, and then its classes are refused before its
 * ids are read. That none of those matches says more. */
static void blame_ids_first(const feeding *refused, const rf_call *call, GError **error) {
    const char *path = call->argument_count ? call->arguments[0] : "-";
    if (!refused->project.is_scanned || !g_error_matches(*error, RF_ERROR, RF_ERROR_CONFLICT) ||
        !g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return;
    rf_feed_options options = *refused->options;
    options.unlabelled = true;
    g_auto(feeding) self = {.options = &options};
    g_autoptr(GError) cause = NULL;
    if (rf_destination_find(&self.project, &call->address, refused->project.role, NULL) &&
        open_source(&self, call, NULL) && check_input(&self, &cause) &&
        !match_modules(&self, &cause)) {
        g_clear_error(error);
        g_propagate_error(error, g_steal_pointer(&cause));
    }
}

static bool check_owners(const feeding *self, GError **error) {
    const rf_schema *own = rf_source_schema(self->source);
    bool guarded =
        self->project.is_scanned && !self->options->extractor && !rf_source_is_export(self->source);
    for (size_t c = 0; guarded && c < own->column_count; c++)
        if (g_str_equal(rf_names_get(own->extractors, own->columns[c].extractor),
                        RF_SCAN_EXTRACTOR))
            return rf_fail(
                error, RF_ERROR_CONFLICT,
                "`scan` measures \"%s\" itself; rename that column, or leave it out with "
                "--ignore",
                own->columns[c].name);
    return true;
}

static const char *extractor_name(const feeding *self) {
    const rf_names *extractors = rf_source_schema(self->source)->extractors;
    return rf_names_count(extractors) && !self->only_labels ? rf_names_get(extractors, 0)
                                                            : RF_DEFAULT_EXTRACTOR;
}

static bool brings_columns(const feeding *self) {
    const rf_schema *own = rf_source_schema(self->source);
    return count_shared(own->column_names, self->project.schema->column_names) < own->column_count;
}

/* The engine refuses such a replacement, but only after its new columns have been defined. */
static bool check_replacement(const feeding *self, GError **error) {
    const rf_schema *known = self->project.schema;
    if (!self->options->replace || self->options->force || !known || self->functions ||
        !brings_columns(self) ||
        rf_names_find(known->extractors, rf_text_of(extractor_name(self))) == RF_NONE)
        return true;
    g_autoptr(rf_names) held = rf_destination_ids_of(&self->project, extractor_name(self), error);
    if (!held)
        return false;
    size_t absent = rf_names_count(held) - count_shared(held, rf_source_ids(self->source));
    return absent * 2 <= rf_names_count(held) ||
           rf_fail(error, RF_ERROR_CONFLICT,
                   "this would remove %zu of %zu modules, which is over half; --force allows it",
                   absent, rf_names_count(held));
}

/* An empty goal that has only the default classes would needlessly rule out any other. */
static bool brings_goal(const feeding *self) {
    const rf_schema *schema = rf_source_schema(self->source);
    size_t count = rf_source_goal_class_count(self->source);
    if (self->only_labels)
        return count && count_shared(schema->classes, self->project.schema->classes) < count;
    return count && (self->labelled || count != 2 ||
                     !g_str_equal(rf_names_get(schema->classes, 0), "good") ||
                     !g_str_equal(rf_names_get(schema->classes, schema->target), "bad"));
}

static bool define(const feeding *self, const rf_call *call, GError **error) {
    json_t *request = rf_schema_document(rf_source_schema(self->source));
    json_object_set_new(request, "op", json_string("define"));
    if (!brings_goal(self))
        json_object_del(request, "goal");
    if (self->only_labels) {
        json_object_del(request, "columns");
        json_object_del(request, "size");
    }
    json_t *classes = rf_field_at(rf_optional_field(request, "goal"), "classes");
    while (json_array_size(classes) > rf_source_goal_class_count(self->source))
        json_array_remove(classes, json_array_size(classes) - 1);
    bool chooses_ids = !g_str_equal(self->project.role, "reference") &&
                       (!self->project.has_modules || (call->source.id && self->options->replace));
    g_auto(GStrv) parts = chooses_ids ? rf_source_id_columns(self->source) : NULL;
    if (parts)
        json_object_set_new(request, "id_columns", json_array());
    for (char **part = parts; part && *part; part++)
        json_array_append_new(rf_field_at(request, "id_columns"), json_string(*part));
    return rf_connection_send(self->project.connection, request, NULL, error);
}

static json_t *add_remark(GError **error, const char *remark) {
    char *message = g_strconcat((*error)->message, "\n", remark, NULL);
    g_free((*error)->message);
    (*error)->message = message;
    return NULL;
}

/* Applies all the puts of a replacement in one step, or drops them if not all were `sent`. */
static json_t *conclude_replacement(const feeding *self, const char *name, const json_t *totals,
                                    bool sent, GError **error) {
    json_t *request = json_pack("{ss ss}", "op", "replace", "replacement", name);
    json_object_update_new(request, sent ? json_pack("{sI ss ss sb}", "rows",
                                                     rf_integer_at(totals, "accepted"), "extractor",
                                                     extractor_name(self), "as", self->project.role,
                                                     "force", self->options->force)
                                         : json_pack("{sb}", "discard", true));
    json_t *reply =
        rf_connection_call(self->project.connection, request, NULL, sent ? error : NULL);
    if (reply && sent)
        return reply;
    json_decref(reply);
    if (!sent)
        return add_remark(error, "No row was stored.");
    /* The engine names its field, and people type an option. */
    GString *message = g_string_new((*error)->message);
    g_string_replace(message, "`force`", "--force", 1);
    g_free((*error)->message);
    (*error)->message = g_string_free(message, false);
    return NULL;
}

static json_t *send_rows(feeding *self, GError **error) {
    const rf_destination *project = &self->project;
    g_autoptr(rf_feeder) feeder =
        rf_feeder_new(project->connection, extractor_name(self), self->options->role, error);
    if (!feeder)
        return NULL;
    bool replaces = self->options->replace && !self->only_labels;
    g_autofree char *replacement = replaces ? g_uuid_string_random() : NULL;
    if (replaces)
        rf_feeder_set_field(feeder, "replacement", json_string(replacement));
    if (self->only_labels)
        rf_feeder_set_field(feeder, "only_labels", json_true());
    /* With labels alone, the measures say which version a label without a digest is about. */
    rf_delivery delivery = {self->source,
                            self->rows,
                            self->functions,
                            .only_ids =
                                project->is_scanned && !self->only_labels ? project->ids : NULL,
                            .only_labelled = self->only_labels,
                            .without_measures = self->only_labels && brings_columns(self)};
    bool sent = rf_deliver(&delivery, feeder, error);
    if (replaces)
        return conclude_replacement(self, replacement, rf_feeder_totals(feeder), sent, error);
    if (sent)
        return json_deep_copy(rf_feeder_totals(feeder));
    g_autofree char *remark =
        g_strdup_printf("%lld of %zu rows are known to be stored. Feeding again doubles none.",
                        rf_integer_at(rf_feeder_totals(feeder), "accepted"), self->rows);
    return add_remark(error, remark);
}

json_t *rf_feed(const rf_call *call, const rf_feed_options *options, GError **error) {
    g_auto(feeding) self = {.options = options};
    rf_destination *project = &self.project;
    if (!rf_destination_find(project, &call->address, options->role ? options->role : "bulk",
                             error) ||
        !open_source(&self, call, error) || !check_input(&self, error) ||
        !match_modules(&self, error) || !check_owners(&self, error) ||
        !check_replacement(&self, error)) {
        if (!self.source)
            blame_ids_first(&self, call, error);
        return add_remark(error, "Nothing was stored.");
    }
    rf_address address = call->address;
    address.creates = true;
    if (!project->connection && !(project->connection = rf_connection_new(&address, error)))
        return NULL;
    g_autoptr(json_t) result = rf_call_apply_seed(call, error) && define(&self, call, error)
                                   ? send_rows(&self, error)
                                   : NULL;
    json_t *status = result ? rf_connection_call(project->connection,
                                                 json_pack("{ss}", "op", "status"), NULL, error)
                            : NULL;
    if (!status)
        return NULL;
    size_t left_out =
        self.functions
            ? self.rows - rf_functions_count_files(self.functions, rf_source_ids(self.source))
        : project->is_scanned && !self.only_labels ? self.rows - self.matched
                                                   : 0;
    json_object_update_missing_new(result, json_pack("{sb si sI sb sb so}", "ok", true, "removed",
                                                     0, "left_out", (json_int_t)left_out,
                                                     "only_labels", self.only_labels, "spread",
                                                     self.functions != NULL, "status", status));
    return g_steal_pointer(&result);
}
