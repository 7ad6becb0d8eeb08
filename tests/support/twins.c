#include "tests/support/twins.h"

static const char *const READS[] = {
    "{'op': 'status'}",
    "{'op': 'report'}",
    "{'op': 'next', 'n': 50}",
    "{'op': 'events'}",
    "{'op': 'labels', 'n': 1000}",
    "{'op': 'schema'}",
    "{'op': 'findings'}",
    "{'op': 'rows', 'cells': true}",
    "{'op': 'rows', 'cells': true, 'examples': true}",
    "{'op': 'rows', 'cells': true, 'as': 'reference'}",
};

rf_twins rf_twins_start(uint64_t seed) {
    return (rf_twins){{seed, 0, 0}, rf_rig_new(), rf_rig_new(), false};
}

void rf_twins_clear(rf_twins *self) {
    rf_rig_free(self->calm);
    rf_rig_free(self->troubled);
}

static bool happens(rf_twins *self, size_t one_in) {
    return rf_random_below(&self->random, one_in) == 0;
}

static void compact(rf_twins *self) {
    rf_rig_compact(self->troubled);
    g_autoptr(json_t) status = json_incref(rf_rig_call(self->troubled, "%s", READS[0]));
    rf_assert_holds(rf_rig_call(self->calm, "%s", READS[0]), status);
    if (self->both_compact)
        rf_rig_compact(self->calm);
}

json_t *rf_twins_send(rf_twins *self, json_t *request) {
    g_autoptr(json_t) taken = request;
    rf_rig *troubled = self->troubled;
    const char *op = rf_string_at(taken, "op");
    if (happens(self, 30))
        compact(self);
    if (happens(self, 20)) { /* it dies before the commit */
        rf_rig_send(troubled, taken);
        g_ptr_array_set_size(troubled->records, (int)troubled->records->len - troubled->wrote);
        rf_rig_restart(troubled);
    }
    json_t *reply = rf_rig_send(self->calm, taken);
    rf_assert_holds(rf_rig_send(troubled, taken), reply);
    cr_assert(rf_reply_check(reply, NULL) || !troubled->wrote);
    if (happens(self, 10))
        rf_rig_snapshot(troubled);
    if (happens(self, 20))
        rf_rig_restart(troubled);
    /* The reply is lost. An undo steps back through a label and then a skip, so it is left out. */
    if (happens(self, 5) && !g_str_equal(op, "undo")) {
        bool is_granted = rf_reply_check(rf_rig_send(troubled, taken), NULL);
        cr_assert(is_granted == rf_reply_check(reply, NULL) || g_str_equal(op, "rename"), "%s", op);
        cr_assert_not(troubled->wrote, "a resent %s wrote", op);
    }
    return reply;
}

json_t *rf_twins_grant(rf_twins *self, json_t *request) {
    json_t *reply = rf_twins_send(self, request);
    cr_assert(rf_reply_check(reply, NULL), "%s", rf_string_at(reply, "message"));
    return reply;
}

void rf_twins_compare(rf_twins *self) {
    for (size_t i = 0; i < G_N_ELEMENTS(READS); i++)
        rf_twins_grant(self, rf_parse("%s", READS[i]));
    cr_assert(rf_engine_snapshot_matches(self->troubled->engine));
}

static uint64_t running_seed;

void rf_tell_failed_seed(void) {
    if (running_seed)
        fprintf(stderr, "The simulation failed. Run it again with RIFFLE_SEEDS=%lu-%lu\n",
                running_seed, running_seed);
}

void rf_run_seeds(void (*run)(uint64_t seed), uint64_t runs) {
#ifdef __SANITIZE_ADDRESS__
    runs = MIN(runs, 2); /* The release build runs the rest. */
#endif
    const char *seeds = g_getenv("RIFFLE_SEEDS");
    char *rest = NULL;
    uint64_t first = seeds ? strtoull(seeds, &rest, 10) : 1;
    uint64_t last = seeds ? strtoull(rest + (*rest == '-'), NULL, 10) : runs;
    cr_assert(first > 0 && first <= last, "RIFFLE_SEEDS is FIRST-LAST, from 1");
    for (running_seed = first; running_seed <= last; running_seed++)
        run(running_seed);
    running_seed = 0;
}
