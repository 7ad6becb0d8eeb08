#include "engine/learning/rankers/ranker.h"

#include "engine/learning/numeric/sort.h"

extern const rf_ranker rf_infogain_ranker, rf_chisquared_ranker, rf_oner_ranker, rf_cfs_ranker;

const rf_ranker *const RF_RANKERS[RF_RANKER_COUNT] = {&rf_infogain_ranker, &rf_chisquared_ranker,
                                                      &rf_oner_ranker, &rf_cfs_ranker};

const rf_ranker *rf_ranker_named(const char *name, GError **error) {
    g_autoptr(GString) known = g_string_new(NULL);
    for (size_t i = 0; i < RF_RANKER_COUNT; i++) {
        if (g_str_equal(name, RF_RANKERS[i]->name))
            return RF_RANKERS[i];
        g_string_append_printf(known, "%s%s", i ? ", " : "", RF_RANKERS[i]->name);
    }
    g_set_error(error, RF_ERROR, RF_ERROR_UNKNOWN, "there is no ranker \"%s\"; the rankers are %s",
                name, known->str);
    return NULL;
}

rf_measure_ranking *rf_rank_measures(const rf_ranker *ranker, rf_contingency *tables) {
    size_t count = tables->schema->column_count;
    rf_measure_ranking *self = g_new(rf_measure_ranking, 1);
    *self = (rf_measure_ranking){count, g_new(uint32_t, count), g_new0(double, count), 0, NAN};
    ranker->weigh(tables, self->merits);
    g_autofree double *keys = g_new(double, count);
    for (size_t c = 0; c < count; c++)
        keys[c] = -self->merits[c];
    rf_argsort(keys, count, self->order);
    if (ranker->select)
        ranker->select(tables, self);
    return self;
}

void rf_measure_ranking_free(rf_measure_ranking *self) {
    if (!self)
        return;
    g_free(self->order);
    g_free(self->merits);
    g_free(self);
}
