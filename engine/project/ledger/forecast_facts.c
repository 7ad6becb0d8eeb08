/* Facts of forecasts, their outcomes, and the withdrawal of either. */
#include "engine/project/ledger/appliers.h"

rf_writer *rf_begin_forecast(rf_ledger *self) {
    return rf_fact_begin(self, RF_FACT_FORECAST);
}

void rf_end_forecast(rf_ledger *self) {
    rf_fact_end(self, rf_apply_forecast);
}

bool rf_apply_forecast(rf_ledger *self, rf_reader *in) {
    rf_forecast *forecast = rf_forecast_read(in);
    g_ptr_array_add(self->forecasts, forecast);
    return forecast && forecast->heading.columns <= self->schema->column_count;
}

void rf_record_outcome(rf_ledger *self, uint32_t forecast, const rf_outcome_heading *heading,
                       rf_hits hits) {
    rf_writer *out = rf_fact_begin(self, RF_FACT_OUTCOME);
    rf_write_count(out, forecast);
    rf_write_outcome(out, heading, hits);
    rf_fact_end(self, rf_apply_outcome);
}

bool rf_apply_outcome(rf_ledger *self, rf_reader *in) {
    uint64_t number = rf_read_number(in);
    rf_forecast *forecast = rf_forecast_at(self->forecasts, number);
    if (!forecast)
        return false;
    rf_forecast_read_outcome(forecast, in);
    if (rf_forecast_is_resolved(forecast))
        rf_timeline_revise(self->timeline, forecast->lesson);
    else
        forecast->lesson = rf_timeline_add_outcome(self->timeline, number);
    return true;
}

void rf_record_forecast_withdrawal(rf_ledger *self, uint32_t forecast, bool outcome_only) {
    RF_RECORD_NUMBERS(self, RF_FACT_FORECAST_WITHDRAWAL, rf_apply_forecast_withdrawal, forecast,
                      outcome_only);
}

bool rf_apply_forecast_withdrawal(rf_ledger *self, rf_reader *in) {
    uint64_t number = rf_read_number(in);
    rf_forecast *forecast = rf_forecast_at(self->forecasts, number);
    if (!forecast)
        return false;
    if (rf_forecast_is_resolved(forecast))
        rf_timeline_withdraw_outcome(self->timeline, forecast->lesson);
    forecast->lesson = RF_NONE;
    g_array_set_size(forecast->hits, 0);
    if (!rf_read_number(in))
        rf_forecast_free(g_steal_pointer(&self->forecasts->pdata[number]));
    return true;
}
