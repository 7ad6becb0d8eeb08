#include "clients/scan/backtest.h"

#include "engine/engine.h"
#include "engine/numeric/sort.h"
#include "engine/numeric/statistics.h"

/* The share of all lines that can be read, for the score that counts effort. */
static const double LINE_BUDGET = 0.2;

typedef struct {
    rf_engine *engine;
    const char *role;
    json_int_t seq;
    double *next_risk;
} trial;

/* Takes the fields. */
static json_t *handle(trial *self, rf_op op, json_t *fields, const rf_batch *batch,
                      GError **error) {
    g_autoptr(json_t) taken = fields;
    rf_request request = {.op = op, .fields = taken, .batch = batch ? *batch : (rf_batch){0}};
    g_auto(rf_outcome) outcome = rf_engine_handle(self->engine, &request, 0);
    return rf_reply_check(outcome.reply, error) ? json_incref(outcome.reply) : NULL;
}

static bool put(void *context, const rf_batch *batch, GError **error) {
    trial *self = context;
    json_t *fields = json_pack("{ss sI ss}", "feed", "scan", "seq", ++self->seq, "as", self->role);
    g_autoptr(json_t) reply = handle(self, RF_OP_PUT, fields, batch, error);
    return reply;
}

static bool predict(void *context, const rf_batch *batch, GError **error) {
    trial *self = context;
    rf_batch ids = {.rows = batch->rows, .ids = batch->ids};
    g_autoptr(json_t) reply = handle(self, RF_OP_PREDICT, json_object(), &ids, error);
    for (size_t row = 0; reply && row < batch->rows; row++)
        *self->next_risk++ = json_number_value(json_array_get(json_object_get(reply, "risk"), row));
    return reply;
}

/* The requests of a first scan, in the same order. */
static bool find_risks(const rf_survey *survey, uint64_t seed, double *risks, GError **error) {
    g_autoptr(rf_engine) engine = rf_engine_new();
    g_autoptr(rf_row_form) form = rf_row_form_new(survey->parser, NULL, NULL);
    trial run = {engine, "bulk", 0, risks};
    json_t *settings = json_pack("{sI}", "seed", (json_int_t)seed);
    g_autoptr(json_t) configured = handle(&run, RF_OP_CONFIGURE, settings, NULL, error);
    g_autoptr(json_t) defined =
        configured ? handle(&run, RF_OP_DEFINE, json_incref(form->definition), NULL, error) : NULL;
    if (!defined || !rf_file_table_send(survey->files, form, false, put, &run, error))
        return false;
    run.role = "reference";
    for (size_t i = 0; i < survey->lessons->len; i++)
        if (!rf_file_table_send(survey->lessons->pdata[i], form, true, put, &run, error))
            return false;
    return rf_file_table_send(survey->files, form, false, predict, &run, error);
}

/* The fixed files found by reading from the highest merit down until the budget is spent. A file
 * costs 1 if there are no `costs`. Files that tie count in proportion, as if read in random order.
 */
static double count_found(const rf_file_table *files, const double *merits, const double *costs,
                          double budget) {
    g_autofree uint32_t *order = g_new(uint32_t, files->rows);
    rf_argsort(merits, files->rows, order);
    double found = 0;
    for (size_t left = files->rows; left && budget > 0;) {
        double merit = merits[order[left - 1]], cost = 0, fixed = 0;
        for (; left && merits[order[left - 1]] == merit; left--) {
            cost += costs ? costs[order[left - 1]] : 1;
            fixed += files->fixed_later[order[left - 1]];
        }
        found += cost > budget ? fixed * budget / cost : fixed;
        budget -= cost;
    }
    return found;
}

static double area_under_curve(const rf_file_table *files, const double *merits) {
    size_t fixed = files->fixed_count, others = files->rows - fixed, next[] = {fixed, 0};
    g_autofree double *parted = g_new(double, files->rows);
    for (size_t row = 0; row < files->rows; row++)
        parted[next[files->fixed_later[row] != 0]++] = merits[row];
    rf_sort(parted, fixed);
    rf_sort(parted + fixed, others);
    return rf_mann_whitney(parted, fixed, parted + fixed, others).u / (double)(fixed * others);
}

static json_t *score(const rf_file_table *files, const double *merits, size_t top) {
    const double *lines = files->measures[RF_FILE_LINES];
    return json_pack("{sf sf sf}", "auc", area_under_curve(files, merits), "found_in_top",
                     count_found(files, merits, NULL, (double)top), "found_in_fifth_of_lines",
                     count_found(files, merits, lines, LINE_BUDGET * rf_sum(lines, files->rows)));
}

static json_t *list_modules(const rf_file_table *files, const double *risks) {
    g_autofree uint32_t *order = g_new(uint32_t, files->rows);
    rf_argsort(risks, files->rows, order);
    json_t *modules = json_array();
    for (size_t left = files->rows; left--;) {
        uint32_t row = order[left];
        json_array_append_new(
            modules, json_pack("{ss sf sI sI sf sb}", "id", rf_names_get(files->ids, row), "risk",
                               risks[row], "size", (json_int_t)files->measures[RF_FILE_LINES][row],
                               "fixes", (json_int_t)files->measures[RF_FILE_FIXES][row], "bugspots",
                               files->bugspots[row], "fixed_later", files->fixed_later[row] != 0));
    }
    return modules;
}

json_t *rf_survey_backtest(const rf_survey *survey, size_t top, uint64_t seed, GError **error) {
    const rf_file_table *files = survey->files;
    g_autofree double *risks = g_new0(double, files->rows);
    if (!find_risks(survey, seed, risks, error))
        return NULL;
    g_autofree double *all_equal = g_new0(double, files->rows);
    const struct {
        const char *name;
        const double *merits;
    } rankings[] = {{"riffle", risks},
                    {"size", files->measures[RF_FILE_LINES]},
                    {"fixes", files->measures[RF_FILE_FIXES]},
                    {"bugspots", files->bugspots},
                    {"random", all_equal}};
    json_t *scores = json_object();
    for (size_t i = 0; i < G_N_ELEMENTS(rankings); i++)
        json_object_set_new(scores, rankings[i].name, score(files, rankings[i].merits, top));
    return json_pack("{so so}", "rankings", scores, "modules", list_modules(files, risks));
}
