#include "clients/views/forecasts_view.h"

#include "clients/cli/output.h"
#include "clients/views/grid.h"

enum { DATE_LETTERS = 10, SHARE_COUNT = 3 };

static void add_share(rf_grid *grid, const json_t *share) {
    double found = rf_number_at(share, "found"), size = rf_number_at(share, "size");
    if (isnan(found) || isnan(size))
        rf_grid_add_number(grid, "%.0f%%", 100 * found);
    else
        rf_grid_add(grid, "%.0f%% (%2.0f%%)", 100 * found, 100 * size);
}

static void add_scores(rf_grid *grid, const json_t *scored) {
    rf_grid_add_number(grid, "%.10g", round(10 * rf_number_at(scored, "defects")) / 10);
    rf_grid_add_number(grid, "%.2f", rf_number_at(scored, "auc"));
    for (size_t s = 0; s < SHARE_COUNT; s++)
        add_share(grid, json_array_get(rf_field_at(scored, "shares"), s));
}

static const char *remark_on(const json_t *forecast) {
    if (!json_is_true(rf_field_at(forecast, "resolved")))
        return "awaits its outcome";
    const char *cause = rf_string_at(forecast, "left_out");
    return cause ? cause : "";
}

static void print_table(const json_t *forecasts, const json_t *pooled) {
    g_autoptr(rf_grid) grid = rf_grid_new("forecast|made|>defects|>auc|>in 5%|>in 10%|>in 20%|");
    for (size_t i = 0; i < json_array_size(forecasts); i++) {
        const json_t *forecast = json_array_get(forecasts, i);
        g_autofree char *made = rf_local_time(rf_integer_at(forecast, "time"));
        rf_grid_add(grid, "%s", rf_string_at(forecast, "name"));
        rf_grid_add(grid, "%.*s", DATE_LETTERS, made);
        add_scores(grid, forecast);
        rf_grid_add(grid, "%s%s", rf_string_at(forecast, "left_out") ? "not pooled: " : "",
                    remark_on(forecast));
    }
    if (rf_integer_at(pooled, "forecasts") > 1) {
        rf_grid_add(grid, "pooled");
        rf_grid_add(grid, "%s", "");
        add_scores(grid, pooled);
        rf_grid_add(grid, "%s", "");
    }
    rf_grid_print(grid);
}

void rf_print_forecasts(const json_t *reply) {
    const json_t *forecasts = rf_field_at(reply, "forecasts");
    if (json_array_size(forecasts) == 0) {
        rf_tell("There are no forecasts. `riffle forecast NAME` records one.\n");
        return;
    }
    print_table(forecasts, rf_field_at(reply, "pooled"));
    const char *summary = rf_string_at(rf_field_at(reply, "pooled_year"), "summary");
    if (summary)
        rf_print(
            "The shares are of the defects in the first 5%%, 10%% and 20%% of the lines, where "
            "chance finds\n5%%, 10%% and 20%%. Brackets give those of the largest modules "
            "first.\n\n%s.\n",
            summary);
}

static void print_shares(const json_t *shares) {
    g_autoptr(rf_grid) grid = rf_grid_new(">lines read|>defects found|>largest first|>chance");
    for (size_t s = 0; s < json_array_size(shares); s++) {
        static const char *const FIELDS[] = {"lines", "found", "size", "chance"};
        for (size_t f = 0; f < G_N_ELEMENTS(FIELDS); f++)
            rf_grid_add_number(grid, "%.0f%%",
                               100 * rf_number_at(json_array_get(shares, s), FIELDS[f]));
    }
    rf_grid_print(grid);
}

void rf_print_outcome(const json_t *reply) {
    double auc = rf_number_at(reply, "auc"), size_auc = rf_number_at(reply, "size_auc");
    const char *news = json_is_true(rf_field_at(reply, "duplicate")) ? " Nothing has changed."
                       : json_is_true(rf_field_at(reply, "corrected"))
                           ? " This corrects its earlier outcome."
                           : "";
    rf_print("%lld of the %lld modules of %s turned out defective.%s\n",
             rf_integer_at(reply, "defective"), rf_integer_at(reply, "rows"),
             rf_string_at(reply, "name"), news);
    if (rf_integer_at(reply, "skipped") > 0)
        rf_print("Skipped %lld more that the forecast does not have.\n",
                 rf_integer_at(reply, "skipped"));
    if (!isnan(auc)) {
        rf_print("The AUC of its risks is %.2f", auc);
        if (!isnan(size_auc))
            rf_print(", and that of size alone is %.2f", size_auc);
        rf_print(".\n\n");
        print_shares(rf_field_at(reply, "shares"));
        rf_print("\n");
    }
    if (rf_string_at(reply, "left_out"))
        rf_print("The model learns from it, but it is left out of the pooled figures: %s.\n",
                 rf_string_at(reply, "left_out"));
    rf_print("The mode is %s.\n", rf_string_at(reply, "mode"));
}
