/* Drives two engines with the same random requests. One is never disturbed. The other is read from,
 * restarted, loses commits and replies, and is sent things twice. They must answer alike, and as
 * the rules do on paper. RIFFLE_SEEDS=FIRST-LAST chooses the runs. */
#include "engine/learning/numeric/random.h"
#include "tests/support/paper.h"
#include "tests/support/rig.h"

enum { STEPS = 500, DEFAULT_RUNS = 12 };

typedef struct {
    rf_random random;
    rf_rig *calm, *troubled;
    rf_paper paper;
    int next_seq[RF_PAPER_EXTRACTORS];
    int last_labeler, last_module; /* of the latest label, which is the likeliest to be undone */
} simulation;

static int below(simulation *self, size_t bound) {
    return (int)rf_random_below(&self->random, bound);
}

/* Takes the request, and returns the reply that both engines gave. */
static json_t *send(simulation *self, json_t *taken) {
    g_autoptr(json_t) request = taken;
    rf_rig *troubled = self->troubled;
    if (below(self, 20) == 0) { /* it dies before the commit */
        rf_rig_send(troubled, request);
        g_ptr_array_set_size(troubled->records, (int)troubled->records->len - troubled->wrote);
        rf_rig_restart(troubled);
    }
    json_t *reply = rf_rig_send(self->calm, request);
    rf_assert_holds(rf_rig_send(troubled, request), reply);
    cr_assert(rf_reply_check(reply, NULL) || !troubled->wrote);
    if (below(self, 10) == 0)
        rf_rig_snapshot(troubled);
    if (below(self, 30) == 0)
        rf_rig_compact(troubled);
    if (below(self, 20) == 0)
        rf_rig_restart(troubled);
    /* The reply is lost. An undo steps back through a label and then a skip, so it is left out. */
    if (below(self, 5) == 0 && !g_str_equal(rf_string_at(request, "op"), "undo")) {
        cr_assert_eq(rf_reply_check(rf_rig_send(troubled, request), NULL),
                     rf_reply_check(reply, NULL));
        cr_assert_not(troubled->wrote, "a resent %s wrote", rf_string_at(request, "op"));
    }
    return reply;
}

static json_t *grant(simulation *self, json_t *request) {
    json_t *reply = send(self, request);
    cr_assert(rf_reply_check(reply, NULL), "%s", rf_string_at(reply, "message"));
    return reply;
}

/* A module that has been fed, or -1. */
static int known_module(simulation *self) {
    int module = below(self, RF_PAPER_MODULES);
    return self->paper.modules[module].version ? module : -1;
}

static void put(simulation *self) {
    int extractor = below(self, RF_PAPER_EXTRACTORS);
    int module = below(self, RF_PAPER_MODULES);
    double cell = module + below(self, 2) * 0.5;
    int class = below(self, 4) ? 0 : 1 + (below(self, RF_PAPER_MODULES) < module);
    json_t *request = rf_parse(
        "{'op': 'put', 'feed': 'e%d', 'seq': %d, 'ids': ['m%d'], 'columns': {'x%d': [%g]}}",
        extractor, self->next_seq[extractor]++, module, extractor, cell);
    json_object_set_new(request, "labels", json_pack("[s?]", RF_PAPER_CLASSES[class]));
    grant(self, request);
    rf_paper_report(&self->paper, extractor, module, cell, class);
}

static void put_wrongly(simulation *self) {
    int shift = below(self, 3) - 1;
    const json_t *reply = send(
        self, rf_parse("{'op': 'put', 'feed': 'e0', 'seq': %d, 'ids': ['m0', 'new'], 'columns': "
                       "{'x0': [-1, -2]}, 'labels': ['bad', '%s']}",
                       self->next_seq[0] + shift, shift ? "bad" : "bda"));
    cr_assert_not(rf_reply_check(reply, NULL));
}

static void remove_module(simulation *self) {
    int module = known_module(self);
    if (module < 0)
        return;
    grant(self, rf_parse("{'op': 'remove', 'ids': ['m%d']}", module));
    self->paper.modules[module].removed = true;
}

static void flush_or_resize_eras(simulation *self) {
    int rows = below(self, 6);
    grant(self,
          rows ? rf_parse("{'op': 'configure', 'era': %d}", rows) : rf_parse("{'op': 'flush'}"));
    if (rows)
        rf_paper_set_era(&self->paper, rows);
    else
        rf_paper_flush(&self->paper);
}

static void ask(simulation *self) {
    static const char *const STRATEGIES[] = {"informed", "random", "smallest", "uncertainty",
                                             "likeliest"};
    rf_paper *paper = &self->paper;
    int labeler = below(self, RF_PAPER_LABELERS);
    int wanted = 1 + below(self, 4);
    int held = 0, available = 0;
    for (int module = 0; module < RF_PAPER_MODULES; module++) {
        held += rf_paper_holder(paper, module) == labeler;
        available += rf_paper_in_pool(paper, module) && rf_paper_holder(paper, module) < 0 &&
                     !paper->modules[module].skipped[labeler];
    }
    const json_t *queries = json_object_get(
        grant(self, rf_parse("{'op': 'ask', 'labeler': 'l%d', 'n': %d, 'strategy': '%s'}", labeler,
                             wanted, STRATEGIES[below(self, G_N_ELEMENTS(STRATEGIES))])),
        "queries");
    cr_assert_eq((int)json_array_size(queries), MIN(wanted, held + available));
    for (int q = 0; q < (int)json_array_size(queries); q++) {
        const json_t *query = json_array_get(queries, q);
        int module = (int)strtol(rf_string_at(query, "id") + 1, NULL, 10);
        cr_assert_eq(rf_paper_holder(paper, module), q < held ? labeler : -1);
        cr_assert(rf_paper_in_pool(paper, module) && !paper->modules[module].skipped[labeler]);
        if (q >= held)
            rf_paper_lease(paper, labeler, module, json_is_true(json_object_get(query, "audit")));
        int shown = paper->modules[module].shown[labeler].version;
        cr_assert_eq(rf_integer_at(query, "version"), paper->versions[shown].ordinal);
    }
}

/* Answers a query without naming the version, or else labels or corrects the current version. */
static void label(simulation *self) {
    rf_paper *paper = &self->paper;
    int labeler = below(self, RF_PAPER_LABELERS);
    int module = known_module(self);
    for (int tries = 0; tries < 8 && module >= 0 && !paper->modules[module].shown[labeler].version;
         tries++)
        module = MAX(known_module(self), module);
    if (module < 0)
        return;
    int class = 1 + (below(self, RF_PAPER_MODULES) < module);
    int shown = paper->modules[module].shown[labeler].version;
    int version = shown ? shown : paper->modules[module].version;
    json_t *request =
        rf_parse("{'op': 'label', 'labeler': 'l%d', 'ids': ['m%d'], 'labels': ['%s']}", labeler,
                 module, RF_PAPER_CLASSES[class]);
    if (!shown)
        json_object_set_new(request, "versions",
                            json_pack("[i]", paper->versions[version].ordinal));
    grant(self, request);
    rf_paper_label(paper, labeler, version, class);
    self->last_labeler = labeler;
    self->last_module = module;
}

static void skip(simulation *self) {
    int labeler = below(self, RF_PAPER_LABELERS);
    int module = known_module(self);
    if (module < 0)
        return;
    grant(self, rf_parse("{'op': 'skip', 'labeler': 'l%d', 'ids': ['m%d']}", labeler, module));
    self->paper.modules[module].skipped[labeler] = true;
    self->paper.modules[module].shown[labeler] = (rf_paper_query){0};
}

static void undo(simulation *self) {
    rf_paper *paper = &self->paper;
    bool is_latest = below(self, 2);
    int labeler = is_latest ? self->last_labeler : below(self, RF_PAPER_LABELERS);
    int module = is_latest ? self->last_module : known_module(self);
    if (module < 0)
        return;
    bool is_anothers = rf_paper_class(paper, paper->modules[module].version) &&
                       !rf_paper_last_answered(paper, labeler, module) &&
                       !paper->modules[module].skipped[labeler];
    const json_t *reply =
        send(self, rf_parse("{'op': 'undo', 'labeler': 'l%d', 'ids': ['m%d']}", labeler, module));
    cr_assert_eq(rf_reply_check(reply, NULL), !is_anothers);
    rf_paper_undo(paper, labeler, module);
}

static void wait_a_while(simulation *self) {
    self->paper.now_ms += below(self, RF_PAPER_LEASE_MS);
    self->calm->now_ms = self->troubled->now_ms = self->paper.now_ms;
}

static void hold_to_paper(simulation *self, const char *request, json_t *taken) {
    g_autoptr(json_t) expected = taken;
    rf_assert_holds(rf_rig_call(self->troubled, "%s", request), expected);
    cr_assert_not(self->troubled->wrote);
}

static void read_all(simulation *self) {
    hold_to_paper(self, "{'op': 'report'}", rf_paper_scores(&self->paper));
    hold_to_paper(self, "{'op': 'rows', 'cells': true, 'examples': true}",
                  rf_paper_examples(&self->paper));
    rf_rig_call(self->troubled, "{'op': 'predict', 'columns': {'x0': [3, null]}}");
    const json_t *modules =
        json_object_get(rf_rig_call(self->troubled, "{'op': 'next'}"), "modules");
    for (size_t i = 0; i < json_array_size(modules); i++)
        cr_assert(rf_paper_in_pool(
            &self->paper,
            (int)strtol(rf_string_at(json_array_get(modules, i), "id") + 1, NULL, 10)));
}

static void (*const ACTIONS[])(simulation *) = {
    put,  put,  put,      put,          put,         put,           ask,
    ask,  ask,  label,    label,        label,       skip,          undo,
    undo, undo, read_all, wait_a_while, put_wrongly, remove_module, flush_or_resize_eras,
};

static void simulate(uint64_t seed) {
    g_autoptr(rf_rig) calm = rf_rig_new();
    g_autoptr(rf_rig) troubled = rf_rig_new();
    g_autofree simulation *self = g_new0(simulation, 1);
    *self = (simulation){{seed, 0, 0}, calm, troubled, .next_seq = {1, 1}, .last_module = -1};
    self->paper.era_rows = 1;
    self->paper.now_ms = calm->now_ms;
    grant(self,
          rf_parse("{'op': 'define', 'columns': [{'name': 'x0', 'type': 'numeric', 'extractor':"
                   " 'e0'}, {'name': 'x1', 'type': 'numeric', 'extractor': 'e1'}]}"));
    grant(self, rf_parse("{'op': 'configure', 'lease_seconds': %d}", RF_PAPER_LEASE_MS / 1000));
    for (int step = 0; step < STEPS; step++) {
        ACTIONS[below(self, G_N_ELEMENTS(ACTIONS))](self);
        hold_to_paper(self, "{'op': 'status'}", rf_paper_status(&self->paper));
    }
    read_all(self);
    cr_assert(rf_engine_snapshot_matches(troubled->engine));
    const char *const reads[] = {"report", "status", "next", "events", "labels"};
    for (size_t i = 0; i < G_N_ELEMENTS(reads); i++)
        grant(self, rf_parse("{'op': '%s'}", reads[i]));
}

static uint64_t running_seed;

static void tell_failed_seed(void) {
    if (running_seed)
        fprintf(stderr, "The simulation failed. Run it again with RIFFLE_SEEDS=%lu-%lu\n",
                running_seed, running_seed);
}

TestSuite(simulation, .timeout = 3600, .fini = tell_failed_seed);

Test(simulation, keeps_the_rules_through_faults) {
    const char *seeds = g_getenv("RIFFLE_SEEDS");
    char *rest = NULL;
    uint64_t first = seeds ? strtoull(seeds, &rest, 10) : 1;
    uint64_t last = seeds ? strtoull(rest + (*rest == '-'), NULL, 10) : DEFAULT_RUNS;
    cr_assert(first > 0 && first <= last, "RIFFLE_SEEDS is FIRST-LAST, from 1");
    for (running_seed = first; running_seed <= last; running_seed++)
        simulate(running_seed);
    running_seed = 0;
}
