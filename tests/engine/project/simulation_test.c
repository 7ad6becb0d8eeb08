/* Drives twin engines with random feeding and labelling, and holds them to the rules on paper. */
#include "tests/support/paper.h"
#include "tests/support/twins.h"

enum { STEPS = 500, DEFAULT_RUNS = 12 };

typedef struct {
    rf_twins twins;
    rf_paper paper;
    int next_seq[RF_PAPER_EXTRACTORS];
    int last_labeler, last_module; /* of the latest label, which is the likeliest to be undone */
} simulation;

static int below(simulation *self, size_t bound) {
    return (int)rf_random_below(&self->twins.random, bound);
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
    rf_twins_grant(&self->twins, request);
    rf_paper_report(&self->paper, extractor, module, cell, class);
}

static void put_wrongly(simulation *self) {
    int shift = below(self, 3) - 1;
    const json_t *reply = rf_twins_send(
        &self->twins,
        rf_parse("{'op': 'put', 'feed': 'e0', 'seq': %d, 'ids': ['m0', 'new'], 'columns': "
                 "{'x0': [-1, -2]}, 'labels': ['bad', '%s']}",
                 self->next_seq[0] + shift, shift ? "bad" : "bda"));
    cr_assert_not(rf_reply_check(reply, NULL));
}

static void remove_module(simulation *self) {
    int module = known_module(self);
    if (module < 0)
        return;
    /* A skip keeps compaction from forgetting the module, which the paper never does. */
    rf_twins_grant(&self->twins,
                   rf_parse("{'op': 'skip', 'labeler': 'keeper', 'ids': ['m%d']}", module));
    rf_twins_grant(&self->twins, rf_parse("{'op': 'remove', 'ids': ['m%d']}", module));
    self->paper.modules[module].removed = true;
}

static void flush_or_resize_eras(simulation *self) {
    int rows = below(self, 6);
    rf_twins_grant(&self->twins, rows ? rf_parse("{'op': 'configure', 'era': %d}", rows)
                                      : rf_parse("{'op': 'flush'}"));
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
        rf_twins_grant(&self->twins,
                       rf_parse("{'op': 'ask', 'labeler': 'l%d', 'n': %d, 'strategy': '%s'}",
                                labeler, wanted,
                                STRATEGIES[below(self, G_N_ELEMENTS(STRATEGIES))])),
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
    rf_twins_grant(&self->twins, request);
    rf_paper_label(paper, labeler, version, class);
    self->last_labeler = labeler;
    self->last_module = module;
}

static void skip(simulation *self) {
    int labeler = below(self, RF_PAPER_LABELERS);
    int module = known_module(self);
    if (module < 0)
        return;
    rf_twins_grant(&self->twins,
                   rf_parse("{'op': 'skip', 'labeler': 'l%d', 'ids': ['m%d']}", labeler, module));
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
        rf_twins_send(&self->twins, rf_parse("{'op': 'undo', 'labeler': 'l%d', 'ids': ['m%d']}",
                                             labeler, module));
    cr_assert_eq(rf_reply_check(reply, NULL), !is_anothers);
    rf_paper_undo(paper, labeler, module);
}

static void wait_a_while(simulation *self) {
    self->paper.now_ms += below(self, RF_PAPER_LEASE_MS);
    self->twins.calm->now_ms = self->twins.troubled->now_ms = self->paper.now_ms;
}

static void hold_to_paper(simulation *self, const char *request, json_t *taken) {
    g_autoptr(json_t) expected = taken;
    rf_assert_holds(rf_rig_call(self->twins.troubled, "%s", request), expected);
    cr_assert_not(self->twins.troubled->wrote);
}

static void read_all(simulation *self) {
    hold_to_paper(self, "{'op': 'report'}", rf_paper_scores(&self->paper));
    hold_to_paper(self, "{'op': 'rows', 'cells': true, 'examples': true}",
                  rf_paper_examples(&self->paper));
    rf_rig_call(self->twins.troubled, "{'op': 'predict', 'columns': {'x0': [3, null]}}");
    const json_t *modules =
        json_object_get(rf_rig_call(self->twins.troubled, "{'op': 'next'}"), "modules");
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
    g_autofree simulation *self = g_new0(simulation, 1);
    *self = (simulation){rf_twins_start(seed), .next_seq = {1, 1}, .last_module = -1};
    self->paper.era_rows = 1;
    self->paper.now_ms = self->twins.calm->now_ms;
    rf_twins_grant(
        &self->twins,
        rf_parse("{'op': 'define', 'columns': [{'name': 'x0', 'type': 'numeric', 'extractor':"
                 " 'e0'}, {'name': 'x1', 'type': 'numeric', 'extractor': 'e1'}]}"));
    rf_twins_grant(&self->twins,
                   rf_parse("{'op': 'configure', 'lease_seconds': %d}", RF_PAPER_LEASE_MS / 1000));
    for (int step = 0; step < STEPS; step++) {
        ACTIONS[below(self, G_N_ELEMENTS(ACTIONS))](self);
        hold_to_paper(self, "{'op': 'status'}", rf_paper_status(&self->paper));
    }
    read_all(self);
    rf_twins_compare(&self->twins);
    rf_twins_clear(&self->twins);
}

TestSuite(simulation, .timeout = 3600, .fini = rf_tell_failed_seed);

Test(simulation, keeps_the_rules_through_faults) {
    rf_run_seeds(simulate, DEFAULT_RUNS);
}
