#include "tests/support/paper.h"

#include "engine/learning/training/lineup.h"

const char *const RF_PAPER_CLASSES[3] = {NULL, "good", "bad"};

int rf_paper_class(const rf_paper *self, int version) {
    const rf_paper_version *held = &self->versions[version];
    int class = held->fed;
    for (int labeler = 0, latest = 0; labeler < RF_PAPER_LABELERS; labeler++) {
        if (held->said[labeler] && held->said_turn[labeler] > latest) {
            latest = held->said_turn[labeler];
            class = held->said[labeler];
        }
    }
    return class;
}

bool rf_paper_in_pool(const rf_paper *self, int module) {
    int version = self->modules[module].version;
    return !self->modules[module].removed && self->versions[version].complete &&
           !rf_paper_class(self, version);
}

int rf_paper_holder(const rf_paper *self, int module) {
    for (int labeler = 0; labeler < RF_PAPER_LABELERS; labeler++) {
        rf_paper_query query = self->modules[module].shown[labeler];
        if (query.expiry_ms > self->now_ms && rf_paper_in_pool(self, module) &&
            !rf_paper_class(self, query.version))
            return labeler;
    }
    return -1;
}

int rf_paper_last_answered(const rf_paper *self, int labeler, int module) {
    int last = 0;
    for (int v = 1; v <= self->version_count; v++)
        if (self->versions[v].module == module &&
            self->versions[v].said_turn[labeler] > self->versions[last].said_turn[labeler])
            last = v;
    return last;
}

static void close_era(rf_paper *self, int least_rows) {
    int rows = 0;
    for (int e = 1; e <= self->example_count; e++)
        rows += self->examples[e].version && self->examples[e].era == self->eras;
    self->eras += rows >= least_rows;
}

/* The module's latest version before this one that has a label, or NULL. */
static const rf_paper_version *labelled_before(const rf_paper *self, int version) {
    for (int v = version - 1; v > 0; v--)
        if (self->versions[v].module == self->versions[version].module && rf_paper_class(self, v))
            return &self->versions[v];
    return NULL;
}

/* Call it before a version is given a label. */
static void weigh(rf_paper *self, int version, int class, bool is_fair) {
    rf_paper_version *held = &self->versions[version];
    const rf_paper_version *before = labelled_before(self, version);
    if (rf_paper_class(self, version))
        return;
    held->repeated = before;
    held->repeats =
        before && rf_paper_class(self, before - self->versions) == class ? before->repeats + 1 : 0;
    held->fair = (held->fair || is_fair) && !before;
}

static bool is_echo(const rf_paper *self, int version) {
    const rf_paper_version *held = &self->versions[version];
    int known = 0, changed = 0;
    for (int x = 0; x < RF_PAPER_EXTRACTORS && held->repeats > 2; x++) {
        known += !isnan(held->cells[x]);
        changed +=
            !isnan(held->cells[x]) && held->cells[x] != labelled_before(self, version)->cells[x];
    }
    return held->repeats > 2 && changed * 2 <= known;
}

static bool teaches(const rf_paper *self, int version) {
    const rf_paper_version *held = &self->versions[version];
    bool is_said = false;
    for (int labeler = 0; labeler < RF_PAPER_LABELERS; labeler++)
        is_said |= held->said[labeler] != 0;
    return is_said || (held->fed && !held->echo);
}

static void update_example(rf_paper *self, int version) {
    rf_paper_version *held = &self->versions[version];
    if (held->complete && teaches(self, version) && !held->example) {
        held->example = ++self->example_count;
        self->examples[held->example].version = version;
        self->examples[held->example].era = self->eras;
        self->examples[held->example].fair = held->fair;
        self->examples[held->example].repeated = held->repeated;
        memcpy(self->examples[held->example].cells, held->cells, sizeof held->cells);
        close_era(self, self->era_rows);
    } else if (!teaches(self, version) && held->example) {
        self->examples[held->example].version = 0;
        held->example = 0;
    }
}

static void start_version(rf_paper *self, int module) {
    const rf_paper_version *old = &self->versions[self->modules[module].version];
    rf_paper_version added = {module, old->ordinal + 1, {NAN, NAN}, .complete = old->complete};
    if (old->ordinal)
        memcpy(added.cells, old->cells, sizeof added.cells);
    self->modules[module].version = ++self->version_count;
    self->versions[self->version_count] = added;
}

void rf_paper_report(rf_paper *self, int extractor, int module, double cell, int class) {
    rf_paper_module *held = &self->modules[module];
    const rf_paper_version *old = &self->versions[held->version];
    if (!held->version || (old->reported[extractor] && old->cells[extractor] != cell))
        start_version(self, module);
    rf_paper_version *version = &self->versions[held->version];
    bool with_its_row = !version->complete || !version->reported[extractor];
    bool is_news = !held->reported[extractor];
    int late = isnan(version->cells[extractor]) ? version->example : 0;
    held->removed = false;
    held->reported[extractor] = true;
    /* The current version, and then on an extractor's first report the incomplete earlier ones. */
    for (int v = held->version; v > 0; v--) {
        rf_paper_version *amended = &self->versions[v];
        if (amended->module != module || (amended != version && (!is_news || amended->complete)))
            continue;
        amended->cells[extractor] = cell;
        amended->reported[extractor] = true;
        amended->complete |= held->reported[0] && held->reported[1];
        update_example(self, v);
    }
    if (class && class != version->fed) {
        weigh(self, held->version, class, with_its_row && !version->asked);
        version->echo = !rf_paper_class(self, held->version) && is_echo(self, held->version);
        version->fed = class;
    }
    update_example(self, held->version);
    if (late) {
        self->examples[late].late_from[extractor] = ++self->example_count;
        self->examples[self->example_count].relearns = true;
        self->examples[self->example_count].era = self->eras;
    }
}

void rf_paper_flush(rf_paper *self) {
    for (int v = 1; v <= self->version_count; v++) {
        self->versions[v].complete = true;
        update_example(self, v);
    }
    close_era(self, 1);
}

void rf_paper_set_era(rf_paper *self, int rows) {
    close_era(self, self->era_rows = rows);
}

void rf_paper_lease(rf_paper *self, int labeler, int module, bool audit) {
    int version = self->modules[module].version;
    self->versions[version].asked = true;
    for (int other = 0; other < RF_PAPER_LABELERS; other++)
        self->modules[module].shown[other].expiry_ms = 0;
    self->modules[module].shown[labeler] =
        (rf_paper_query){version, self->now_ms + RF_PAPER_LEASE_MS, audit};
}

void rf_paper_label(rf_paper *self, int labeler, int version, int class) {
    rf_paper_version *held = &self->versions[version];
    rf_paper_query *shown = &self->modules[held->module].shown[labeler];
    bool repeats = held->said[labeler] == class && rf_paper_class(self, version) == class;
    weigh(self, version, class, shown->version == version && shown->audit);
    if (!repeats || shown->version == version)
        *shown = (rf_paper_query){0};
    if (repeats)
        return;
    held->said[labeler] = class;
    held->said_turn[labeler] = ++self->turn;
    update_example(self, version);
}

void rf_paper_undo(rf_paper *self, int labeler, int module) {
    int version = rf_paper_last_answered(self, labeler, module);
    if (self->versions[version].said[labeler]) {
        self->versions[version].said[labeler] = 0;
        update_example(self, version);
    } else if (self->modules[module].skipped[labeler]) {
        self->modules[module].skipped[labeler] = false;
        self->modules[module].shown[labeler] = (rf_paper_query){0};
        version = self->modules[module].version;
    } else {
        return;
    }
    if (version == self->modules[module].version && self->versions[version].asked &&
        rf_paper_in_pool(self, module) && rf_paper_holder(self, module) < 0 &&
        !self->modules[module].skipped[labeler])
        rf_paper_lease(self, labeler, module, self->versions[version].fair);
}

json_t *rf_paper_status(const rf_paper *self) {
    int rows = 0, pool = 0, leased = 0, classes[3] = {0};
    for (int module = 0; module < RF_PAPER_MODULES; module++) {
        int version = self->modules[module].version;
        if (!version || self->modules[module].removed)
            continue;
        rows++;
        pool += rf_paper_in_pool(self, module);
        leased += rf_paper_holder(self, module) >= 0;
        classes[rf_paper_class(self, version)] += self->versions[version].complete;
    }
    return json_pack("{si si si si s{si si} si}", "rows", rows, "pool", pool, "leased", leased,
                     "labelled", classes[1] + classes[2], "classes", "good", classes[1], "bad",
                     classes[2], "eras", self->eras);
}

json_t *rf_paper_examples(const rf_paper *self) {
    json_t *x = json_array(), *y = json_array(), *labels = json_array(), *fair = json_array();
    for (int v = 1; v <= self->version_count; v++) {
        if (!teaches(self, v))
            continue;
        const double *taught = self->examples[self->versions[v].example].cells;
        for (int c = 0; c < RF_PAPER_EXTRACTORS; c++)
            json_array_append_new(c ? y : x,
                                  rf_json_number(self->versions[v].example && !isnan(taught[c])
                                                     ? taught[c]
                                                     : self->versions[v].cells[c]));
        json_array_append_new(labels, json_string(RF_PAPER_CLASSES[rf_paper_class(self, v)]));
        json_array_append_new(fair, json_integer(self->versions[v].fair));
    }
    return json_pack("{s{so so} so so}", "columns", "x0", x, "x1", y, "labels", labels, "fair",
                     fair);
}

/* `relearning` is 0 for the first time. */
static void teach_example(const rf_paper *self, rf_trainer *trainer, int e, int relearning) {
    int version = self->examples[e].version;
    if (!version)
        return;
    double cells[RF_PAPER_EXTRACTORS];
    for (int x = 0; x < RF_PAPER_EXTRACTORS; x++) {
        int late_from = self->examples[e].late_from[x];
        cells[x] = late_from && late_from <= relearning ? self->versions[version].cells[x]
                                                        : self->examples[e].cells[x];
    }
    rf_class class = rf_paper_class(self, version) - 1;
    uint8_t mark = (self->examples[e].fair ? RF_MARK_FAIR : 0) |
                   (self->examples[e].repeated ? RF_MARK_REPEATED : 0);
    rf_examples example = {{cells, 1, 1}, &class, NULL, &mark, .counts = NULL};
    (relearning ? rf_trainer_relearn : rf_trainer_add)(trainer, &example);
}

static void teach(const rf_paper *self, rf_trainer *trainer) {
    int era = 0;
    for (int e = 1; e <= self->example_count; e++) {
        for (; era < self->examples[e].era; era++)
            rf_trainer_close_era(trainer);
        teach_example(self, trainer, e, 0);
        if (self->examples[e].relearns)
            rf_trainer_unlearn(trainer);
        for (int old = 1; self->examples[e].relearns && self->examples[old].era < era; old++)
            teach_example(self, trainer, old, e);
    }
    for (; era < self->eras; era++)
        rf_trainer_close_era(trainer);
}

json_t *rf_paper_scores(const rf_paper *self) {
    g_autoptr(rf_schema) schema = rf_schema_new();
    rf_schema_add_column(schema, "x0", RF_NUMERIC, "e0");
    rf_schema_add_column(schema, "x1", RF_NUMERIC, "e1");
    rf_schema_add_class(schema, rf_text_of("good"));
    schema->target = rf_schema_add_class(schema, rf_text_of("bad"));
    rf_lineup lineup = {(const char *const[]){"nb", "knn", "oner", NULL},
                        .options = {.seed = 1, .window = RF_DEFAULT_WINDOW}};
    g_autoptr(GPtrArray) trainers = rf_lineup_trainers(&lineup, schema, NULL);
    for (size_t i = 0; i < trainers->len; i++)
        teach(self, trainers->pdata[i]);
    g_autoptr(json_t) report = rf_lineup_report(trainers);
    json_t *scores = json_object();
    for (const char *const *key =
             (const char *const[]){"rows", "eras", "tested", "learners", "fair", NULL};
         *key; key++)
        json_object_set(scores, *key, json_object_get(report, *key));
    return scores;
}
