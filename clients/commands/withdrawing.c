#include "clients/commands/withdrawing.h"

#include "clients/cli/output.h"

bool rf_withdraw_forecast(const rf_call *call, bool outcome_only, GError **error) {
    const char *name = call->arguments[0];
    const char *what = outcome_only ? "outcome of" : "forecast";
    json_t *request = json_pack("{ss s[s] sb}", "op", "withdraw", "forecasts", name,
                                "outcomes_only", outcome_only);
    g_autoptr(json_t) reply = rf_call_engine(call, request, error);
    if (!reply)
        return false;
    if (json_array_size(rf_field_at(reply, "withdrawn")) == 0)
        return rf_fail(error, RF_ERROR_UNKNOWN,
                       "there is no %s \"%s\"; `riffle forecast` lists them", what, name);
    if (call->json)
        rf_print_json(reply);
    else
        rf_print("Withdrew the %s %s.\n", what, name);
    return true;
}
