/* riffle forecast */
#include "clients/cli/command.h"
#include "clients/cli/output.h"
#include "clients/commands/withdrawing.h"
#include "clients/views/forecasts_view.h"

static gboolean replace, withdraw;
static gint days = G_MININT;
static char *note;

static const GOptionEntry OPTIONS[] = {
    {"days", 0, 0, G_OPTION_ARG_INT, &days, "The length of the period that it is for", "N"},
    {"note", 0, 0, G_OPTION_ARG_FILENAME, &note, "A text to keep with it", "TEXT"},
    {"replace", 0, 0, G_OPTION_ARG_NONE, &replace,
     "Replace a forecast of this name, and drop its outcome", NULL},
    {"withdraw", 0, 0, G_OPTION_ARG_NONE, &withdraw, "Withdraw the forecast and its outcome", NULL},
    {0},
};

static void print_made(const json_t *reply) {
    const char *name = rf_string_at(reply, "name");
    if (json_is_true(rf_field_at(reply, "duplicate"))) {
        rf_print("The forecast %s was made earlier, of these same modules. It stands.\n", name);
        return;
    }
    rf_print("Recorded the forecast %s, of %lld modules.\n", name, rf_integer_at(reply, "rows"));
    if (!json_is_true(rf_field_at(reply, "has_risks")))
        rf_tell(
            "The model has nothing to go on yet, so the forecast has no risks. Its outcome will "
            "teach the model, but cannot prove it.\n");
    rf_tell("Later, `riffle outcome` says which of them turned out defective.\n");
}

static bool run(const rf_call *call, GError **error) {
    const char *name = call->arguments[0];
    if ((replace || withdraw || note || days != G_MININT) && !name)
        return rf_fail(error, RF_ERROR_USAGE, "name the forecast");
    if (days < 1 && days != G_MININT)
        return rf_fail(error, RF_ERROR_USAGE, "--days must be 1 or more");
    if (!name)
        return rf_call_and_print(call, json_pack("{ss}", "op", "forecasts"), rf_print_forecasts,
                                 error);
    if (withdraw)
        return rf_withdraw_forecast(call, false, error);
    json_t *request = json_pack("{ss ss ss* so* sb}", "op", "forecast", "name", name, "note", note,
                                "days", days > 0 ? json_integer(days) : NULL, "replace", replace);
    return rf_call_and_print(call, request, print_made, error);
}

const rf_command rf_forecast_command = {
    .name = "forecast",
    .arguments = "[NAME]",
    .summary = "Record today's risks under a name, or list the forecasts",
    .details = "Make one at a release. When you know which modules needed a fix, `riffle outcome`\n"
               "scores the forecast and has the model learn from it.\n\n"
               "  riffle forecast v2.1\n"
               "  riffle outcome v2.1 bugs.csv",
    .most_arguments = 1,
    .takes = RF_TAKES_PROJECT,
    .options = OPTIONS,
    .run = run,
};
