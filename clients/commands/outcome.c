/* riffle outcome */
#include "clients/cli/output.h"
#include "clients/commands/withdrawing.h"
#include "clients/connection/remote/batch_builder.h"
#include "clients/feed/destination.h"
#include "clients/formats/id_list.h"
#include "clients/formats/text/spelling.h"
#include "clients/views/forecasts_view.h"
#include "proto/wire/location.h"

/* Clean rows are sent only so that their ids are checked, and this many do for that. */
enum { MOST_CLEAN_ROWS_SENT = 100000 };
enum { FILES_LOOKED_UP = 10 };

static gboolean skip_unknown, withdraw;

static const GOptionEntry OPTIONS[] = {
    {"skip-unknown", 0, 0, G_OPTION_ARG_NONE, &skip_unknown,
     "Pass over modules that the forecast does not have, such as new ones", NULL},
    {"withdraw", 0, 0, G_OPTION_ARG_NONE, &withdraw,
     "Withdraw the outcome, and leave the forecast open", NULL},
    {0},
};

static bool read_list(rf_input *input, rf_batch_builder *rows, GError **error) {
    g_autoptr(rf_names) ids = rf_read_id_list(input, error);
    for (size_t i = 0; ids && i < rf_names_count(ids); i++)
        rf_batch_builder_add_row(rows, rf_names_text(ids, i));
    return ids;
}

typedef struct {
    size_t labelled, clean;
} tally;

/* The reader numbers the repeats of an id, as in "a.c#2". Unless the project has a module of that
 * name, such a row tells of more defects in the same module. */
static bool drop_repeat_number(rf_destination *project, const rf_source *source, rf_text *id,
                               GError **error) {
    rf_text first = *id;
    rf_text number = rf_take_last(&first, '#');
    if (!first.length || !number.length || !g_ascii_isdigit(*number.bytes) ||
        rf_names_find(rf_source_ids(source), first) == RF_NONE)
        return true;
    const rf_names *known = rf_destination_ids(project, error);
    if (known && rf_names_find(known, *id) == RF_NONE)
        *id = first;
    return known;
}

/* With no goal, every row is defective. */
static bool add_block(rf_destination *project, const rf_source *source, const rf_source_rows *block,
                      rf_batch_builder *rows, tally *seen, GError **error) {
    const rf_schema *schema = project->schema;
    for (size_t r = 0; r < block->batch.rows; r++) {
        rf_class class = block->classes ? block->classes[r] : schema->target;
        seen->labelled += class != RF_NO_CLASS;
        if (class != schema->target && ++seen->clean > MOST_CLEAN_ROWS_SENT)
            continue;
        rf_text id = block->batch.ids[r];
        if (!drop_repeat_number(project, source, &id, error))
            return false;
        rf_batch_builder_add_row(rows, id);
        rf_batch_builder_set_number(rows, RF_COUNTS,
                                    class != schema->target ? 0
                                    : block->counts         ? block->counts[r]
                                                            : 1);
        rf_batch_builder_set_word(rows, RF_LABELS,
                                  rf_names_get(schema->classes, class == schema->target
                                                                    ? schema->target
                                                                    : schema->target == 0));
    }
    return true;
}

static bool check_goal(const rf_call *call, const rf_schema *file, const rf_schema *project,
                       GError **error) {
    if (!file->goal)
        return g_strcmp0(call->source.goal, "none") == 0 ||
               rf_fail(
                   error, RF_ERROR_INVALID,
                   "%s is a table with no goal. Name its column of defects with --goal, or give "
                   "--goal none if each row is a defective module; --from list reads each line "
                   "as one id",
                   call->arguments[1]);
    return file->target == project->target ||
           rf_fail(error, RF_ERROR_CONFLICT, "the project's target is %s",
                   rf_names_get(project->classes, project->target));
}

/* Its ids are made as `riffle feed` would make them. */
static rf_source *open_table(const rf_call *call, rf_destination *project, rf_input *input,
                             GError **error) {
    g_autofree char *home = rf_directory_home(call->address.directory, call->given_directory);
    rf_source_options options = call->source;
    /* A column that is named stands for the project's goal, so its numbers are counts even with no
     * 0 among them. Under an empty name, the file's classes must fit the default ones. */
    if (options.goal || !project->schema->goal) {
        g_free(project->schema->goal);
        project->schema->goal = g_strdup(options.goal ? options.goal : "");
    }
    options.known = project->schema;
    options.home = home;
    options.needs_ids = options.rewinds = true;
    if (!options.id && !(options.known_ids = rf_destination_ids(project, error))) {
        rf_input_free(input);
        return NULL;
    }
    options.input = input;
    return rf_call_source(call->arguments[1], &options, error);
}

/* Takes the input. */
static bool read_table(const rf_call *call, rf_destination *project, rf_input *input,
                       rf_batch_builder *rows, GError **error) {
    g_autoptr(rf_source) source = open_table(call, project, input, error);
    if (!source || !check_goal(call, rf_source_schema(source), project->schema, error))
        return false;
    rf_source_rows block;
    tally seen = {0};
    do {
        if (!rf_source_read(source, &block, error) ||
            !add_block(project, source, &block, rows, &seen, error))
            return false;
    } while (block.block.rows > 0);
    if (seen.clean > 0 && seen.labelled == 0)
        return rf_fail(error, RF_ERROR_INVALID, "%s: its goal is empty in every row",
                       call->arguments[1]);
    const rf_schema *file = rf_source_schema(source);
    return file->class_count <= project->schema->class_count ||
           rf_fail(error, RF_ERROR_UNKNOWN, "%s has the class \"%s\", and the project does not",
                   call->arguments[1], rf_names_get(file->classes, project->schema->class_count));
}

static bool read_file(const rf_call *call, rf_destination *project, rf_batch_builder *rows,
                      GError **error) {
    const rf_source_options *given = &call->source;
    g_autoptr(rf_input) input = rf_input_new(call->arguments[1], error);
    bool is_list = g_strcmp0(given->format, "list") == 0;
    if (!input ||
        (!given->format && !given->goal && !given->id && !rf_is_id_list(input, &is_list, error)))
        return false;
    return is_list ? read_list(input, rows, error)
                   : read_table(call, project, g_steal_pointer(&input), rows, error);
}

/* A program that fails leaves an empty file, which must not wipe out what is known. */
static bool check_empty(const rf_call *call, rf_connection *connection, GError **error) {
    g_autoptr(json_t) reply =
        rf_connection_call(connection, json_pack("{ss}", "op", "forecasts"), NULL, error);
    const json_t *forecasts = rf_field_at(reply, "forecasts");
    for (size_t i = 0; i < json_array_size(forecasts); i++) {
        const json_t *forecast = json_array_get(forecasts, i);
        if (g_str_equal(rf_string_at(forecast, "name"), call->arguments[0]) &&
            rf_integer_at(forecast, "defective") > 0)
            return rf_fail(error, RF_ERROR_CONFLICT,
                           "%s names no module, and the outcome so far names %lld. If none was "
                           "defective, first give --withdraw",
                           call->arguments[1], rf_integer_at(forecast, "defective"));
    }
    return reply;
}

/* In a scanned project a path is the id of a file's lines outside its functions. A list of nothing
 * but paths would be accepted, and would call all the functions clean. */
static bool check_not_files(const rf_call *call, rf_connection *connection, const rf_batch *batch,
                            GError **error) {
    for (size_t r = 0; r < batch->rows; r++)
        if (memchr(batch->ids[r].bytes, ':', batch->ids[r].length))
            return true;
    for (size_t r = 0; r < MIN(batch->rows, (size_t)FILES_LOOKED_UP); r++) {
        rf_text id = batch->ids[r];
        g_autoptr(json_t) reply = rf_connection_call(
            connection, json_pack("{ss ss%}", "op", "module", "id", id.bytes, id.length), NULL,
            NULL);
        if (rf_field_at(reply, "whole"))
            return rf_fail(
                error, RF_ERROR_INVALID,
                "%s names files, and this project's modules are functions, such as "
                "\"%.*s:NAME\". If it means the lines outside their functions, give --from list",
                call->arguments[1], RF_TEXT_ARGS(id));
    }
    return true;
}

static bool run(const rf_call *call, GError **error) {
    if (call->argument_count != (withdraw ? 1 : 2))
        return rf_fail(error, RF_ERROR_USAGE, "give NAME and FILE, or NAME and --withdraw");
    if (withdraw)
        return rf_withdraw_forecast(call, true, error);
    g_autoptr(json_t) request = json_pack("{ss ss sb}", "op", "outcome", "forecast",
                                          call->arguments[0], "skip_unknown", skip_unknown);
    if (!request)
        return rf_fail(error, RF_ERROR_USAGE, "the name is not UTF-8 text");
    g_auto(rf_destination) project = {0};
    if (!rf_destination_find(&project, &call->address, "bulk", error))
        return false;
    rf_connection *connection = project.connection;
    if (!connection)
        return rf_fail(error, RF_ERROR_UNKNOWN, "there is no project here, and so no forecast");
    g_autoptr(rf_names) no_columns = rf_names_new();
    g_autoptr(rf_batch_builder) rows = rf_batch_builder_new(no_columns);
    if (!read_file(call, &project, rows, error))
        return false;
    const rf_batch *batch = rf_batch_builder_batch(rows);
    if (batch->rows == 0 && !check_empty(call, connection, error))
        return false;
    if (project.is_scanned && !call->source.format && batch->rows > 1 &&
        !check_not_files(call, connection, batch, error))
        return false;
    if (batch->rows == 0)
        json_object_set_new(request, "ids", json_array());
    g_autoptr(json_t) reply = rf_connection_call(connection, g_steal_pointer(&request),
                                                 batch->rows ? batch : NULL, error);
    if (reply)
        (call->json ? rf_print_json : rf_print_outcome)(reply);
    return reply;
}

const rf_command rf_outcome_command = {
    .name = "outcome",
    .arguments = "NAME FILE",
    .summary = "Say which modules of a forecast turned out defective",
    .details =
        "FILE has one id a line, as the ids were at the forecast, or is a table whose goal says\n"
        "which modules were defective, and how often. All others count as clean. A FILE of - is\n"
        "standard input. Sending another file corrects the outcome.\n\n"
        "  riffle outcome v2.1 bugs.csv\n"
        "  git log v2.1.. --grep '^Fix' --name-only --format= |\n"
        "      riffle outcome v2.1 - --skip-unknown",
    .least_arguments = 1,
    .most_arguments = 2,
    .takes = RF_TAKES_PROJECT | RF_TAKES_FILE,
    .options = OPTIONS,
    .run = run,
};
