/* Drives twin engines through all that changes a project's shape: contents that move and come back,
 * replacements, reference rows, late and retired columns, forecasts and outcomes. None of it but a
 * label or an outcome may change a past score, and no label may be lost or doubled. */
#include "tests/support/twins.h"

enum { STEPS = 250, DEFAULT_RUNS = 8, MODULES = 24, CONTENTS = 40, COLUMNS = 5, FORECASTS = 4 };

typedef struct {
    rf_twins twins;
    int seq, replacements, columns, renamings;
    int names[COLUMNS];    /* each column is called c and its number here */
    int ranked[FORECASTS]; /* a module that the forecast holds, plus one; else 0 */
} simulation;

static int below(simulation *self, size_t bound) {
    return (int)rf_random_below(&self->twins.random, bound);
}

static json_t *grant(simulation *self, json_t *request) {
    return rf_twins_grant(&self->twins, request);
}

static void append(json_t *map, const char *key, json_t *value) {
    if (!json_object_get(map, key))
        json_object_set_new(map, key, json_array());
    json_array_append_new(json_object_get(map, key), value);
}

/* Even columns belong to the extractor that knows the digests. Its measures tick. */
static json_t *put_of(simulation *self, int first, int count, int extractor) {
    json_t *request = rf_parse("{'op': 'put', 'feed': 'f', 'seq': %d, 'columns': {}}", ++self->seq);
    for (int module = first; module < first + count; module++) {
        int content = below(self, 4) ? module : below(self, CONTENTS);
        append(request, "ids", json_sprintf("m%d", module % MODULES));
        if (extractor == 0) {
            append(request, "digests", json_sprintf("d%d", content));
            append(request, "paths", json_sprintf("p%d", content));
        }
        for (int c = extractor; c < self->columns; c += 2) {
            g_autofree char *name = g_strdup_printf("c%d", self->names[c]);
            append(json_object_get(request, "columns"), name,
                   json_integer(content * (c + 1) + below(self, 2)));
        }
    }
    return request;
}

static json_t *with_labels(simulation *self, json_t *request) {
    for (size_t r = 0; r < json_array_size(json_object_get(request, "ids")); r++)
        append(request, "labels", json_string(below(self, 4) ? "good" : "bad"));
    return request;
}

static void put(simulation *self) {
    int first = below(self, MODULES);
    int count = 1 + below(self, 8);
    grant(self, put_of(self, first, count, below(self, 3) == 0));
}

static void put_labelled(simulation *self) {
    grant(self, with_labels(self, put_of(self, below(self, 4), 2, 0)));
}

static void put_reference(simulation *self) {
    json_t *request = with_labels(self, put_of(self, below(self, 6), 2, 0));
    json_object_set_new(request, "as", json_string("reference"));
    grant(self, request);
}

static void import_label(simulation *self) {
    int module = below(self, MODULES);
    grant(
        self,
        rf_parse("{'op': 'put', 'feed': 'f', 'seq': %d, 'only_labels': true, 'ids': ['m%d'], "
                 "'digests': ['d%d'], 'labels': ['bad'], 'labelers': ['afar'], 'notes': ['seen']}",
                 ++self->seq, module, below(self, 2) ? module : below(self, CONTENTS)));
}

static void replace(simulation *self) {
    int first = below(self, MODULES);
    self->replacements++;
    for (int part = 0; part < 2; part++) {
        json_t *request = put_of(self, first + 10 * part, 10, 0);
        json_object_set_new(request, "replacement", json_sprintf("r%d", self->replacements));
        grant(self, request);
    }
    grant(self,
          rf_parse(
              "{'op': 'replace', 'replacement': 'r%d', 'rows': 20, 'force': true, 'discard': %s}",
              self->replacements, below(self, 5) ? "false" : "true"));
}

static void remove_row(simulation *self) {
    const char *role = below(self, 2) ? "bulk" : "reference";
    rf_twins_send(&self->twins,
                  rf_parse("{'op': 'remove', 'as': '%s', 'ids': ['m%d']}", role, below(self, 8)));
}

static void add_column(simulation *self) {
    if (self->columns == COLUMNS)
        return;
    self->names[self->columns] = self->columns;
    grant(self, rf_parse("{'op': 'define', 'columns': [{'name': 'c%d', 'type': 'numeric', "
                         "'extractor': 'e%d'}], 'size': 'c%d'}",
                         self->columns, self->columns % 2, self->names[0]));
    self->columns++;
}

static void rename_column(simulation *self) {
    int *name = &self->names[below(self, self->columns)];
    grant(self, rf_parse("{'op': 'rename', 'column': 'c%d', 'to': 'c%d'}", *name,
                         COLUMNS + ++self->renamings));
    *name = COLUMNS + self->renamings;
}

static void retire(simulation *self) {
    const char *undo = below(self, 2) ? "true" : "false";
    int name = self->names[1 + below(self, self->columns - 1)];
    grant(self, below(self, 3)
                    ? rf_parse("{'op': 'retire', 'columns': ['c%d'], 'undo': %s}", name, undo)
                    : rf_parse("{'op': 'retire', 'extractor': 'e1', 'undo': %s}", undo));
}

static void answer(simulation *self) {
    int labeler = below(self, 2);
    const json_t *query = json_array_get(
        json_object_get(grant(self, rf_parse("{'op': 'ask', 'labeler': 'l%d', 'n': 2}", labeler)),
                        "queries"),
        0);
    if (query)
        grant(self, rf_parse("{'op': 'label', 'labeler': 'l%d', 'ids': ['%s'], 'labels': ['%s'], "
                             "'notes': ['n%d']}",
                             labeler, rf_string_at(query, "id"), below(self, 3) ? "good" : "bad",
                             self->seq));
}

static void undo(simulation *self) {
    grant(self, rf_parse("{'op': 'undo', 'labeler': 'l%d'}", below(self, 2)));
}

static void forecast(simulation *self) {
    int number = below(self, FORECASTS);
    const json_t *first = json_array_get(
        json_object_get(grant(self, rf_parse("{'op': 'next', 'n': 1}")), "modules"), 0);
    if (!first || self->ranked[number])
        return;
    self->ranked[number] = 1 + (int)strtol(rf_string_at(first, "id") + 1, NULL, 10);
    grant(self, rf_parse("{'op': 'forecast', 'name': 'f%d'}", number));
}

static void outcome(simulation *self) {
    int number = below(self, FORECASTS);
    if (self->ranked[number])
        grant(self, rf_parse("{'op': 'outcome', 'forecast': 'f%d', 'ids': ['m%d'], 'counts': [%d]}",
                             number, self->ranked[number] - 1, 1 + below(self, 2)));
}

static void wait_a_while(simulation *self) {
    self->twins.troubled->now_ms = self->twins.calm->now_ms +=
        (int64_t)below(self, 100) * 24 * 3600 * 1000;
}

static void compare(simulation *self) {
    rf_twins_compare(&self->twins);
}

static const struct {
    void (*act)(simulation *);
    bool may_score;
} ACTIONS[] = {
    {put, false},          {put, false},          {put, false},           {replace, false},
    {remove_row, false},   {add_column, false},   {rename_column, false}, {retire, false},
    {forecast, false},     {wait_a_while, false}, {compare, false},       {put_labelled, true},
    {put_reference, true}, {import_label, true},  {answer, true},         {answer, true},
    {undo, true},          {outcome, true},
};

static json_t *past_of(rf_rig *rig) {
    const json_t *report = rf_rig_call(rig, "{'op': 'report'}");
    json_t *past =
        json_pack("{sO sO sO}", "rows", json_object_get(report, "rows"), "fair",
                  json_object_get(report, "fair"), "history", json_object_get(report, "history"));
    const json_t *labels =
        json_object_get(rf_rig_call(rig, "{'op': 'labels', 'n': 9999}"), "labels");
    json_object_set_new(past, "labels", json_integer((json_int_t)json_array_size(labels)));
    return past;
}

static void simulate(uint64_t seed) {
    simulation self = {rf_twins_start(seed), .columns = 0};
    self.twins.both_compact = seed % 2;
    add_column(&self);
    add_column(&self);
    json_t *all = put_of(&self, 0, MODULES, 0);
    json_t *skip = json_pack("{ss ss sO}", "op", "skip", "labeler", "keeper", "ids",
                             json_object_get(all, "ids"));
    grant(&self, all);
    grant(&self, put_of(&self, 0, MODULES, 1));
    if (!self.twins.both_compact)
        grant(&self, json_incref(skip));
    json_decref(skip);
    for (int step = 0; step < STEPS; step++) {
        size_t action = below(&self, G_N_ELEMENTS(ACTIONS));
        g_autoptr(json_t) before = past_of(self.twins.calm);
        ACTIONS[action].act(&self);
        g_autoptr(json_t) after = past_of(self.twins.calm);
        /* A row may complete, or bring the content that a label waits for. */
        bool has_taught = rf_integer_at(after, "rows") > rf_integer_at(before, "rows") ||
                          rf_integer_at(after, "labels") > rf_integer_at(before, "labels");
        if (!ACTIONS[action].may_score && !has_taught && !json_equal(after, before))
            cr_assert_fail("action %zu changed the past from %s\nto %s", action,
                           json_dumps(before, 0), json_dumps(after, 0));
    }
    compare(&self);
    rf_twins_clear(&self.twins);
}

Test(simulation, keeps_the_past_through_changes_of_shape) {
    rf_run_seeds(simulate, DEFAULT_RUNS);
}
