#include "engine/learning/training/lineup.h"

#include "proto/limits.h"

static const char FLOOR_LEARNER[] = "zeror";

static size_t named_count(const rf_lineup *self) {
    return g_strv_length((char **)self->learners);
}

size_t rf_lineup_count(const rf_lineup *self) {
    return named_count(self) + !g_strv_contains(self->learners, FLOOR_LEARNER);
}

const char *rf_lineup_name(const rf_lineup *self, size_t place) {
    return place < named_count(self) ? self->learners[place] : FLOOR_LEARNER;
}

static bool check_place(const rf_lineup *self, size_t place, GError **error) {
    if (named_count(self) > RF_MAX_LEARNERS)
        return rf_fail(error, RF_ERROR_LIMIT, "more than the limit of %d learners",
                       RF_MAX_LEARNERS);
    const char *name = rf_lineup_name(self, place);
    for (size_t before = 0; before < place; before++)
        if (g_str_equal(name, self->learners[before]))
            return rf_fail(error, RF_ERROR_INVALID, "the learner %s is named twice", name);
    return true;
}

rf_trainer *rf_lineup_trainer(const rf_lineup *self, size_t place, const rf_schema *schema,
                              GError **error) {
    if (!check_place(self, place, error))
        return NULL;
    rf_trainer_options options = {rf_lineup_name(self, place), .decides = place == 0};
    if (place < named_count(self))
        options.options = self->options;
    if (options.decides)
        options.prior = self->prior;
    return rf_trainer_new(schema, &options, error);
}

GPtrArray *rf_lineup_trainers(const rf_lineup *self, const rf_schema *schema, GError **error) {
    g_autoptr(GPtrArray) trainers = g_ptr_array_new_with_free_func((GDestroyNotify)rf_trainer_free);
    for (size_t place = 0; place < rf_lineup_count(self); place++) {
        rf_trainer *trainer = rf_lineup_trainer(self, place, schema, error);
        if (!trainer)
            return NULL;
        g_ptr_array_add(trainers, trainer);
    }
    return g_steal_pointer(&trainers);
}

/* Where the floor seems to rank well, the order of the rows flatters every learner. */
static json_t *caution_of(const json_t *report) {
    enum { FEWEST_ROWS = 100 };
    const char *target = rf_string_at(report, "target");
    const json_t *fair = json_object_get(report, "fair");
    const json_t *floor = json_object_get(json_object_get(fair, "learners"), FLOOR_LEARNER);
    double auc = rf_number_at(json_object_get(json_object_get(floor, "classes"), target), "auc");
    if (rf_integer_at(fair, "tested") < FEWEST_ROWS || !(auc > 0.6))
        return json_null();
    return json_sprintf(
        "The share of %s drifts along these rows, so the scores of the learners are "
        "no sign of skill: zeror, which reads no measure, has an AUC of %.2f.",
        target, auc);
}

json_t *rf_lineup_report(const GPtrArray *trainers) {
    json_t *report = json_object();
    for (size_t i = 0; i < trainers->len; i++)
        rf_trainer_report(trainers->pdata[i], report);
    json_object_set_new(report, "caution", caution_of(report));
    return report;
}
