#include "engine/project/models.h"

#include "engine/project/model_cache.h"

/* With fewer lessons to learn, starting threads would cost more than it saves. */
enum { LESSONS_WORTH_THREADS = 4096 };

enum { LESSONS_IN_A_STEP = 256 };

/* Raise the number whenever a learner computes or saves anything differently. */
static const char SNAPSHOT_KIND[] = "models 2 of riffle " RF_VERSION;

struct rf_models {
    const rf_ledger *ledger;
    uint64_t restarts; /* the timeline's, when the lineup was read */
    rf_lineup lineup;
    GPtrArray *caches; /* one for each learner; empty until the lineup is read */
};

GBytes *rf_settings_prior(const json_t *settings) {
    const char *encoded = json_string_value(json_object_get(settings, "prior"));
    if (!encoded || !*encoded)
        return NULL;
    size_t length;
    guchar *decoded = g_base64_decode(encoded, &length);
    return g_bytes_new_take(decoded, length);
}

static rf_lineup lineup_of(const json_t *settings) {
    const json_t *names = json_object_get(settings, "learners");
    char **learners = g_new0(char *, json_array_size(names) + 1);
    for (size_t i = 0; i < json_array_size(names); i++)
        learners[i] = g_strdup(json_string_value(json_array_get(names, i)));
    const char *discretize = rf_string_at(settings, "discretize");
    rf_learner_options options = {
        .seed = rf_integer_at(settings, "seed"),
        .window = rf_integer_at(settings, "window"),
        .discretize = g_strcmp0(discretize, "none") == 0 ? NULL : g_strdup(discretize),
    };
    return (rf_lineup){(const char *const *)learners, options, rf_settings_prior(settings)};
}

static void clear_lineup(rf_lineup *lineup) {
    g_strfreev((char **)lineup->learners);
    g_free((char *)lineup->options.discretize);
    g_bytes_unref(lineup->prior);
}

bool rf_models_can_run(const rf_schema *schema, const json_t *settings, GError **error) {
    rf_lineup lineup = lineup_of(settings);
    g_autoptr(GPtrArray) trainers = rf_lineup_trainers(&lineup, schema, error);
    clear_lineup(&lineup);
    return trainers != NULL;
}

rf_models *rf_models_new(const rf_ledger *ledger) {
    rf_models *self = g_new0(rf_models, 1);
    self->ledger = ledger;
    self->caches = g_ptr_array_new_with_free_func((GDestroyNotify)rf_model_cache_free);
    return self;
}

void rf_models_free(rf_models *self) {
    if (!self)
        return;
    g_ptr_array_unref(self->caches);
    clear_lineup(&self->lineup);
    g_free(self);
}

/* The caches for the settings as they now are. A change of learners restarts the timeline. */
static GPtrArray *caches_of(rf_models *self) {
    if (self->caches->len > 0 && self->restarts == self->ledger->timeline->restarts)
        return self->caches;
    g_ptr_array_set_size(self->caches, 0);
    clear_lineup(&self->lineup);
    self->lineup = lineup_of(self->ledger->settings);
    self->restarts = self->ledger->timeline->restarts;
    for (size_t place = 0; place < rf_lineup_count(&self->lineup); place++)
        g_ptr_array_add(self->caches, rf_model_cache_new(self->ledger, &self->lineup, place));
    return self->caches;
}

rf_trainer *rf_models_trainer(rf_models *self) {
    rf_trainer *trainer = rf_model_cache_trainer(caches_of(self)->pdata[0]);
    const char *order = rf_string_at(self->ledger->settings, "order");
    rf_trainer_set_per_line(trainer, g_strcmp0(order, "density") == 0);
    return trainer;
}

rf_learner *rf_models_learner(rf_models *self, const char *name) {
    GPtrArray *caches = caches_of(self);
    for (size_t place = 0; place < caches->len; place++)
        if (g_str_equal(name, rf_lineup_name(&self->lineup, place)))
            return rf_trainer_learner(rf_model_cache_trainer(caches->pdata[place]));
    return NULL;
}

static bool is_wanted(const rf_models *self, size_t place, rf_others others) {
    return place == 0 || others.all ||
           g_strcmp0(others.name, rf_lineup_name(&self->lineup, place)) == 0;
}

size_t rf_models_left(rf_models *self, rf_others others) {
    GPtrArray *caches = caches_of(self);
    size_t most = 0;
    for (size_t place = 0; place < caches->len; place++)
        if (is_wanted(self, place, others))
            most = MAX(most, rf_model_cache_left(caches->pdata[place]));
    return most;
}

bool rf_models_can_go_on(rf_models *self) {
    return rf_model_cache_holds(caches_of(self)->pdata[0]);
}

/* On one thread: steps are too short for several, which would spend them waiting for each other. */
void rf_models_step(rf_models *self, rf_others others) {
    GPtrArray *caches = caches_of(self);
    for (size_t place = 0; place < caches->len; place++) {
        if (is_wanted(self, place, others) && rf_model_cache_left(caches->pdata[place]) > 0) {
            rf_model_cache_learn(caches->pdata[place], LESSONS_IN_A_STEP);
            return;
        }
    }
}

/* Every learner's trainer, in an array that does not own them. */
static GPtrArray *all_trainers(rf_models *self) {
    GPtrArray *caches = caches_of(self), *trainers = g_ptr_array_new();
    size_t left = 0;
    for (size_t place = 0; place < caches->len; place++) {
        rf_model_cache_rewind(caches->pdata[place]);
        left += rf_model_cache_left(caches->pdata[place]);
    }
    g_ptr_array_set_size(trainers, (int)caches->len);
#pragma omp parallel for schedule(dynamic) if (left >= LESSONS_WORTH_THREADS)
    for (size_t place = 0; place < caches->len; place++)
        trainers->pdata[place] = rf_model_cache_trainer(caches->pdata[place]);
    trainers->pdata[0] = rf_models_trainer(self);
    return trainers;
}

json_t *rf_models_report(rf_models *self) {
    g_autoptr(GPtrArray) trainers = all_trainers(self);
    return rf_lineup_report(trainers);
}

GBytes *rf_models_snapshot(rf_models *self) {
    GPtrArray *caches = caches_of(self);
    rf_model_cache_catch_up_for_saving(caches->pdata[0]);
    bool is_worth_it = false;
    for (size_t place = 0; place < caches->len; place++)
        is_worth_it |= rf_model_cache_is_worth_saving(caches->pdata[place]);
    if (!is_worth_it)
        return NULL;
    GString *out = g_string_new(NULL);
    RF_WRITE(out, SNAPSHOT_KIND);
    for (size_t place = 0; place < caches->len; place++)
        rf_model_cache_save(caches->pdata[place], out);
    return g_string_free_to_bytes(out);
}

void rf_models_restore(rf_models *self, GBytes *snapshot) {
    rf_reader in = {0};
    in.next = g_bytes_get_data(snapshot, &in.left);
    const char *kind = rf_read_view(&in, sizeof SNAPSHOT_KIND);
    if (!kind || memcmp(kind, SNAPSHOT_KIND, sizeof SNAPSHOT_KIND) != 0)
        return;
    g_ptr_array_set_size(self->caches, 0);
    GPtrArray *caches = caches_of(self);
    for (size_t place = 0; place < caches->len; place++)
        rf_model_cache_load(caches->pdata[place], snapshot, &in);
}

static GString *saved(rf_models *self) {
    g_autoptr(GPtrArray) trainers = all_trainers(self);
    GString *out = g_string_new(NULL);
    for (size_t place = 0; place < trainers->len; place++)
        rf_trainer_save(trainers->pdata[place], out);
    return out;
}

bool rf_models_equal(rf_models *self, rf_models *other) {
    g_autoptr(GString) own = saved(self);
    g_autoptr(GString) others = saved(other);
    return g_string_equal(own, others);
}
