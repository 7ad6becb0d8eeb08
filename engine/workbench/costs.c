#include "engine/workbench/costs.h"

#include "engine/learning/numeric/statistics.h"

/* The cheapest alternative for a `sign` of 1, and the dearest for -1. */
static rf_class extreme(const rf_frame *costs, size_t row, double sign) {
    size_t best = 0;
    for (size_t k = 1; k < costs->columns; k++)
        if (sign * rf_frame_column(costs, k)[row] < sign * rf_frame_column(costs, best)[row])
            best = k;
    return best;
}

void rf_costs_label(const rf_frame *costs, rf_class *classes, double *weights) {
    for (size_t r = 0; r < costs->rows; r++) {
        classes[r] = extreme(costs, r, 1);
        double excess = 0;
        for (size_t k = 0; k < costs->columns; k++)
            excess += rf_frame_column(costs, k)[r] - rf_frame_column(costs, classes[r])[r];
        weights[r] = excess / (double)(costs->columns - 1);
    }
}

double rf_costs_of_choices(const rf_frame *costs, const uint32_t *rows, const rf_class *choices,
                           size_t count) {
    double total = 0;
    for (size_t i = 0; i < count; i++) {
        rf_class choice = choices[i] == RF_NO_CLASS ? extreme(costs, rows[i], -1) : choices[i];
        total += rf_frame_column(costs, choice)[rows[i]];
    }
    return total;
}

json_t *rf_costs_document(const rf_frame *costs, const rf_names *classes) {
    json_t *fixed = json_object();
    for (size_t k = 0; k < costs->columns; k++)
        json_object_set_new(fixed, rf_names_get(classes, k),
                            rf_json_number(rf_sum(rf_frame_column(costs, k), costs->rows)));
    double perfect = 0;
    for (size_t r = 0; r < costs->rows; r++)
        perfect += rf_frame_column(costs, extreme(costs, r, 1))[r];
    return json_pack("{so so}", "fixed", fixed, "perfect", rf_json_number(perfect));
}
