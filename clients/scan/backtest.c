#include "clients/scan/backtest.h"

#include "engine/learning/evaluation/payoff.h"
#include "engine/learning/numeric/sort.h"
#include "engine/learning/numeric/statistics.h"
#include "engine/project/call.h"

/* The share of all lines that can be read, for the score that counts effort. */
static const double LINE_BUDGET = 0.2;

typedef struct {
    rf_engine *engine;
    const char *role;
    json_int_t seq;
    double *next_risk;
} trial;

static bool put(void *context, const rf_batch *batch, GError **error) {
    trial *self = context;
    json_t *fields = json_pack("{ss sI ss}", "feed", "scan", "seq", ++self->seq, "as", self->role);
    g_autoptr(json_t) reply = rf_engine_call(self->engine, RF_OP_PUT, fields, batch, error);
    return reply;
}

static bool predict(void *context, const rf_batch *batch, GError **error) {
    trial *self = context;
    rf_batch ids = {.rows = batch->rows, .ids = batch->ids};
    g_autoptr(json_t) reply =
        rf_engine_call(self->engine, RF_OP_PREDICT, json_object(), &ids, error);
    for (size_t row = 0; reply && row < batch->rows; row++)
        *self->next_risk++ = json_number_value(json_array_get(json_object_get(reply, "risk"), row));
    return reply;
}

/* The requests of a first scan, in the same order. */
static bool find_risks(const rf_inspection *inspection, uint64_t seed, double *risks,
                       GError **error) {
    g_autoptr(rf_engine) engine = rf_engine_new();
    g_autoptr(rf_row_form) form = rf_row_form_new(inspection->parser, NULL, NULL);
    trial run = {engine, "bulk", 0, risks};
    json_t *settings = json_pack("{sI}", "seed", (json_int_t)seed);
    g_autoptr(json_t) configured = rf_engine_call(engine, RF_OP_CONFIGURE, settings, NULL, error);
    g_autoptr(json_t) defined =
        configured
            ? rf_engine_call(engine, RF_OP_DEFINE, json_incref(form->definition), NULL, error)
            : NULL;
    if (!defined || !rf_file_table_send(inspection->files, form, false, put, &run, error))
        return false;
    run.role = "reference";
    for (size_t i = 0; i < inspection->lessons->len; i++)
        if (!rf_file_table_send(inspection->lessons->pdata[i], form, true, put, &run, error))
            return false;
    return rf_file_table_send(inspection->files, form, false, predict, &run, error);
}

static json_t *score(const rf_file_table *files, const double *merits, size_t top) {
    const double *lines = files->measures[RF_FILE_LINES], *fixed = files->fixed_later;
    double budget = LINE_BUDGET * rf_sum(lines, files->rows);
    return json_pack("{sf sf sf}", "auc", rf_exact_auc(merits, fixed, files->rows), "found_in_top",
                     rf_gained_within(merits, fixed, NULL, files->rows, (double)top),
                     "found_in_fifth_of_lines",
                     rf_gained_within(merits, fixed, lines, files->rows, budget));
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

json_t *rf_inspection_backtest(const rf_inspection *inspection, size_t top, uint64_t seed,
                               GError **error) {
    const rf_file_table *files = inspection->files;
    g_autofree double *risks = g_new0(double, files->rows);
    if (!find_risks(inspection, seed, risks, error))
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
