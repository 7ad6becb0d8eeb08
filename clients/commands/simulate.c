/* `riffle simulate`: learning curves, with a file's labels standing in for a person. */
#include "clients/cli/command.h"
#include "clients/cli/lists.h"
#include "clients/cli/output.h"
#include "clients/cli/output_file.h"
#include "clients/formats/writing/csv_writer.h"
#include "clients/workbench/simulation_view.h"
#include "clients/workbench/table.h"
#include "engine/learning/learners/learner.h"
#include "engine/learning/selection/strategy.h"
#include "engine/workbench/simulation/simulation.h"
#include "proto/limits.h"

enum { DEFAULT_BUDGET = 100, MOST_REPEATS = 1000, FEWEST_ROWS = 4 };

static gint64 budget = DEFAULT_BUDGET, repeats = 10, batch = 5, audit_every = 5, invert_after;
static double quality = NAN;
static gboolean shuffles;
static char *learner_list, *strategy_list, *csv_path, *svg_path, *risks_path;

static const GOptionEntry OPTIONS[] = {
    {"strategies", 0, 0, G_OPTION_ARG_FILENAME, &strategy_list,
     "The strategies to try (all); random is always among them", "A,B"},
    {"learners", 0, 0, G_OPTION_ARG_FILENAME, &learner_list, "The learners to try (probit)", "A,B"},
    {"budget", 0, 0, G_OPTION_ARG_INT64, &budget, "Labels in each run (100)", "N"},
    {"repeats", 0, 0, G_OPTION_ARG_INT64, &repeats, "Random splits to run on (10)", "N"},
    {"batch", 0, 0, G_OPTION_ARG_INT64, &batch, "Queries in one ask (5)", "N"},
    {"audit-every", 0, 0, G_OPTION_ARG_INT64, &audit_every,
     "Every so many queries, one is drawn at random (5); 0 for none", "N"},
    {"quality", 0, 0, G_OPTION_ARG_DOUBLE, &quality,
     "Count the labels needed for this AUC (the one that random ends with)", "AUC"},
    {"shuffle", 0, 0, G_OPTION_ARG_NONE, &shuffles,
     "Deal the labels out at random first, to see what chance alone gives", NULL},
    {"invert-after", 0, 0, G_OPTION_ARG_INT64, &invert_after,
     "Turn the truth over after so many labels, to see the recovery", "N"},
    {"csv", 0, 0, G_OPTION_ARG_FILENAME, &csv_path, "Write the curves as CSV", "FILE"},
    {"svg", 0, 0, G_OPTION_ARG_FILENAME, &svg_path, "Draw the curves as SVG", "FILE"},
    {"risks", 0, 0, G_OPTION_ARG_FILENAME, &risks_path,
     "Write each run's final risks for its held-out rows as CSV", "FILE"},
    {0},
};

static bool check_numbers(GError **error) {
    const struct {
        const char *name;
        gint64 value, least, most;
    } bounds[] = {
        {"budget", budget, 1, G_MAXINT32},
        {"repeats", repeats, 1, MOST_REPEATS},
        {"batch", batch, 1, RF_MAX_QUERIES},
        {"audit-every", audit_every, 0, G_MAXINT32},
        {"invert-after", invert_after, 0, G_MAXINT32},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(bounds); i++)
        if (bounds[i].value < bounds[i].least || bounds[i].value > bounds[i].most)
            return rf_fail(error, RF_ERROR_USAGE, "--%s must be from %lld to %lld", bounds[i].name,
                           (long long)bounds[i].least, (long long)bounds[i].most);
    if (quality < 0 || quality > 1)
        return rf_fail(error, RF_ERROR_USAGE, "--quality is an AUC, from 0 to 1");
    return true;
}

/* The different names in a list parted by commas. */
static char **names_in(const char *list) {
    g_auto(GStrv) parts = rf_split_list(list);
    GPtrArray *names = g_ptr_array_new();
    for (char **part = parts; *part; part++)
        if (!g_ptr_array_find_with_equal_func(names, *part, g_str_equal, NULL))
            g_ptr_array_add(names, g_strdup(*part));
    g_ptr_array_add(names, NULL);
    return (char **)g_ptr_array_free(names, false);
}

static char **chosen_strategies(void) {
    g_autoptr(GString) list = g_string_new(strategy_list);
    for (size_t i = 0; !strategy_list && RF_STRATEGIES[i]; i++)
        g_string_append_printf(list, "%s%s", i ? "," : "", RF_STRATEGIES[i]->name);
    g_string_append_printf(list, ",%s", rf_random_strategy.name);
    return names_in(list->str);
}

static bool check_names(char **learners, char **strategies, GError **error) {
    bool known = *learners || rf_fail(error, RF_ERROR_USAGE, "--learners must name a learner");
    for (; known && *learners; learners++)
        known = rf_learner_kind_named(*learners, error);
    for (; known && *strategies; strategies++)
        known = rf_strategy_named(*strategies, error);
    if (!known)
        (*error)->code = RF_ERROR_USAGE;
    return known;
}

static bool check_table(const rf_schema *schema, const rf_frame *table, GError **error) {
    if (table->rows < FEWEST_ROWS)
        return rf_fail(error, RF_ERROR_INVALID,
                       "%zu labelled rows are too few to split; it takes %d", table->rows,
                       FEWEST_ROWS);
    size_t hits = 0;
    for (size_t r = 0; r < table->rows; r++)
        hits += table->classes[r] == schema->target;
    if (!hits || hits == table->rows)
        return rf_fail(error, RF_ERROR_INVALID, "%s row is %s, so there is nothing to learn",
                       hits ? "every" : "no", rf_names_get(schema->classes, schema->target));
    return true;
}

typedef struct {
    const rf_schema *schema;
    size_t done, total;
    GString *risks; /* or NULL */
} progress;

static void observe(void *context, const char *learner, const char *strategy, size_t repeat,
                    const rf_part *held_out, const rf_run *run) {
    progress *self = context;
    self->done++;
    rf_progress("Runs finished", self->done, (double)self->done / self->total);
    for (size_t r = 0; self->risks && r < held_out->rows->rows; r++) {
        rf_csv_add_text(self->risks, learner);
        rf_csv_add_text(self->risks, strategy);
        rf_csv_add_number(self->risks, repeat + 1.0);
        rf_csv_add_number(self->risks, held_out->numbers[r] + 1.0);
        rf_csv_add_text(self->risks,
                        rf_names_get(self->schema->classes, held_out->rows->classes[r]));
        rf_csv_add_number(self->risks, run->risks[r]);
        rf_csv_end_row(self->risks);
    }
}

static bool save(const char *path, const GString *text, GError **error) {
    return !path || rf_output_file_write(path, text, error);
}

static bool simulate(const rf_call *call, rf_simulation *plan, GError **error) {
    size_t pool = rf_pool_rows_of(plan->table->rows);
    if (plan->regime.budget > pool) {
        rf_tell("The budget is cut to the pool's %zu rows.\n", pool);
        plan->regime.budget = pool;
    }
    g_autoptr(GString) risks = g_string_new("learner,strategy,repeat,row,class,risk");
    rf_csv_end_row(g_string_append_c(risks, ','));
    progress seen = {plan->schema, 0,
                     plan->repeats * g_strv_length((char **)plan->learners) *
                         g_strv_length((char **)plan->strategies),
                     risks_path ? risks : NULL};
    plan->observe = observe;
    plan->context = &seen;
    g_autoptr(json_t) simulation = rf_simulation_perform(plan, error);
    rf_progress_end();
    if (!simulation)
        return false;
    if (call->json)
        rf_print_json(simulation);
    else
        rf_print_simulation(simulation);
    g_autoptr(GString) csv = rf_simulation_csv(simulation);
    g_autoptr(GString) svg = rf_simulation_svg(simulation);
    return save(csv_path, csv, error) && save(svg_path, svg, error) &&
           save(risks_path, risks, error);
}

static bool run(const rf_call *call, GError **error) {
    g_auto(GStrv) learners = names_in(learner_list ? learner_list : RF_LEARNER_KINDS[0]->name);
    g_auto(GStrv) strategies = chosen_strategies();
    if (!check_numbers(error) || !check_names(learners, strategies, error) ||
        !rf_output_file_check(csv_path, error) || !rf_output_file_check(svg_path, error) ||
        !rf_output_file_check(risks_path, error))
        return false;
    g_autoptr(rf_source) source = rf_call_source(call->arguments[0], &call->source, error);
    g_autoptr(rf_frame) table = source ? rf_source_read_labelled(source, NULL, error) : NULL;
    if (!table || !check_table(rf_source_schema(source), table, error))
        return false;
    rf_simulation plan = {.schema = rf_source_schema(source),
                          .table = table,
                          .learners = (const char *const *)learners,
                          .strategies = (const char *const *)strategies,
                          .regime = {budget, batch, audit_every, invert_after},
                          .repeats = repeats,
                          .seed = call->seed,
                          .shuffles = shuffles,
                          .quality = quality};
    return simulate(call, &plan, error);
}

const rf_command rf_simulate_command = {
    .name = "simulate",
    .arguments = "FILE",
    .summary = "Draw learning curves from a labelled file",
    .details =
        "Half of the rows, drawn at random, become the pool of a new project. Its queries are\n"
        "answered from the file's labels, and its model is scored on the other half. Every\n"
        "learner and strategy gets the same splits. Nothing is stored.\n\n"
        "  riffle simulate modules.csv\n"
        "  riffle simulate modules.csv --strategies informed --learners probit,nb --svg "
        "curves.svg\n",
    .least_arguments = 1,
    .most_arguments = 1,
    .takes = RF_TAKES_FILE,
    .options = OPTIONS,
    .run = run,
};
