/* riffle configure */
#include "clients/cli/command.h"
#include "clients/cli/lists.h"
#include "clients/cli/model_file.h"
#include "clients/cli/output.h"
#include "clients/views/grid.h"

enum {
    PRIOR,
    ERA,
    LEARNERS,
    STRATEGY,
    LEASE_SECONDS,
    WAIT_SECONDS,
    AUDIT_EVERY,
    WINDOW,
    DISCRETIZE,
    REPOSITORY,
    ORDER,
    OPENING_COST,
    PERIOD_DAYS,
    COUNT
};

static char *given[COUNT];
static char *size;

/* Each is the setting of the same name. One whose value is called N takes a number. */
static const GOptionEntry OPTIONS[] = {
    {"prior", 0, 0, G_OPTION_ARG_FILENAME, &given[PRIOR],
     "A model from `riffle train` for the deciding learner to start from, or none", "MODEL"},
    {"era", 0, 0, G_OPTION_ARG_FILENAME, &given[ERA], "Labelled rows in an era", "N"},
    {"learners", 0, 0, G_OPTION_ARG_FILENAME, &given[LEARNERS],
     "The learners to run; the first decides", "A,B"},
    {"strategy", 0, 0, G_OPTION_ARG_FILENAME, &given[STRATEGY], "How `ask` chooses", "NAME"},
    {"lease-seconds", 0, 0, G_OPTION_ARG_FILENAME, &given[LEASE_SECONDS],
     "How long a query is reserved", "N"},
    {"wait-seconds", 0, 0, G_OPTION_ARG_FILENAME, &given[WAIT_SECONDS],
     "How long a module waits for a silent extractor; 0 for ever", "N"},
    {"audit-every", 0, 0, G_OPTION_ARG_FILENAME, &given[AUDIT_EVERY],
     "Draw one query in so many at random; 0 for none", "N"},
    {"window", 0, 0, G_OPTION_ARG_FILENAME, &given[WINDOW],
     "The latest rows that knn holds; 0 for all", "N"},
    {"discretize", 0, 0, G_OPTION_ARG_FILENAME, &given[DISCRETIZE],
     "A discretizer to put before the learners, or none", "NAME"},
    {"repository", 0, 0, G_OPTION_ARG_FILENAME, &given[REPOSITORY],
     "The directory in which modules' paths lie", "DIR"},
    {"order", 0, 0, G_OPTION_ARG_FILENAME, &given[ORDER],
     "The order of `next` and of forecasts: risk, or density", "NAME"},
    {"opening-cost", 0, 0, G_OPTION_ARG_FILENAME, &given[OPENING_COST],
     "The lines that it costs to open a module, in the order by density", "N"},
    {"period-days", 0, 0, G_OPTION_ARG_FILENAME, &given[PERIOD_DAYS],
     "The days that a risk is for; 0 if unknown", "N"},
    {"size", 0, 0, G_OPTION_ARG_FILENAME, &size, "The column that says how much there is to read",
     "COLUMN"},
    {0},
};

static json_t *read_prior(const char *path, GError **error) {
    if (g_str_equal(path, "none"))
        return json_string("");
    g_autoptr(GBytes) model = rf_model_file_read(path, error);
    if (!model)
        return NULL;
    g_autofree char *text = g_base64_encode(g_bytes_get_data(model, NULL), g_bytes_get_size(model));
    return json_string(text);
}

/* NULL for a value that the setting cannot have, with an error if there is more to say. */
static json_t *parse_value(size_t setting, GError **error) {
    if (setting == PRIOR)
        return read_prior(given[setting], error);
    if (g_str_equal(OPTIONS[setting].arg_description, "N")) {
        g_autoptr(json_t) number = json_loads(given[setting], JSON_DECODE_ANY, NULL);
        return json_is_number(number) && json_number_value(number) >= 0 ? json_incref(number)
                                                                        : NULL;
    }
    if (setting == REPOSITORY) {
        g_autofree char *absolute = g_canonicalize_filename(given[setting], NULL);
        return json_string(absolute);
    }
    if (setting != LEARNERS)
        return json_string(given[setting]);
    g_auto(GStrv) names = rf_split_list(given[setting]);
    json_t *list = json_array();
    for (char **name = names; *name; name++)
        json_array_append_new(list, json_string(*name));
    return list;
}

static void print(const json_t *reply) {
    g_autoptr(rf_grid) grid = rf_grid_new("|");
    const char *name;
    json_t *value;
    json_object_foreach ((json_t *)reply, name, value) {
        g_autoptr(GString) text = g_string_new(json_string_value(value));
        for (size_t i = 0; i < json_array_size(value); i++)
            g_string_append_printf(text, "%s%s", i ? "," : "",
                                   json_string_value(json_array_get(value, i)));
        if (json_is_integer(value))
            g_string_printf(text, "%lld", json_integer_value(value));
        if (json_is_real(value))
            g_string_printf(text, "%g", json_real_value(value));
        if (text->len > 0) {
            rf_grid_add(grid, "%s", name);
            rf_grid_add(grid, "%s", text->str);
        }
    }
    rf_grid_print(grid);
}

static bool run(const rf_call *call, GError **error) {
    g_autoptr(json_t) request = json_pack("{ss}", "op", "configure");
    for (size_t setting = 0; setting < COUNT; setting++) {
        const char *option = OPTIONS[setting].long_name;
        g_autofree char *field = g_strdelimit(g_strdup(option), "-", '_');
        if (given[setting] && json_object_set_new(request, field, parse_value(setting, error)) != 0)
            return !*error &&
                   rf_fail(error, RF_ERROR_USAGE, "--%s cannot be \"%s\"", option, given[setting]);
    }
    if (call->has_seed)
        json_object_set_new(request, "seed", json_integer((json_int_t)call->seed));
    rf_call own = *call;
    own.address.creates = json_object_size(request) > 1;
    if (size && json_object_size(request) > 1)
        return rf_fail(error, RF_ERROR_USAGE, "--size changes the schema, so give it by itself");
    g_autoptr(json_t) schema =
        size ? rf_call_engine(call, json_pack("{ss ss}", "op", "define", "size", size), error)
             : NULL;
    if (size && !schema)
        return false;
    return rf_call_and_print(&own, g_steal_pointer(&request), print, error);
}

const rf_command rf_configure_command = {
    .name = "configure",
    .arguments = "",
    .summary = "Change the project's settings, and show them all",
    .details = "A change of learners, seed, window, discretizer or prior relearns every label.\n\n"
               "  riffle configure --learners nb,probit --era 50",
    .takes = RF_TAKES_PROJECT,
    .options = OPTIONS,
    .run = run,
};
