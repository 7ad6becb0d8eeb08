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

static void update_example(rf_paper *self, int version) {
    rf_paper_version *held = &self->versions[version];
    bool teaches = held->complete && rf_paper_class(self, version);
    if (teaches && !held->example) {
        held->example = ++self->example_count;
        self->examples[held->example].version = version;
        self->examples[held->example].era = self->eras;
        close_era(self, self->era_rows);
    } else if (!teaches && held->example) {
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
    if (class && !rf_paper_class(self, held->version))
        version->fair |= with_its_row && !version->asked;
    if (class)
        version->fed = class;
    update_example(self, held->version);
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

void rf_paper_start_drawing(rf_paper *self) {
    for (int module = 0; module < RF_PAPER_MODULES; module++)
        for (int labeler = 0; labeler < RF_PAPER_LABELERS; labeler++)
            if (rf_paper_holder(self, module) != labeler)
                self->modules[module].shown[labeler].expiry_ms = 0;
}

void rf_paper_lease(rf_paper *self, int labeler, int module, bool audit) {
    int version = self->modules[module].version;
    self->versions[version].asked = true;
    self->modules[module].shown[labeler] =
        (rf_paper_query){version, self->now_ms + RF_PAPER_LEASE_MS, audit};
}

void rf_paper_label(rf_paper *self, int labeler, int version, int class) {
    rf_paper_version *held = &self->versions[version];
    rf_paper_query *shown = &self->modules[held->module].shown[labeler];
    bool repeats = held->said[labeler] == class && rf_paper_class(self, version) == class;
    held->fair |= !rf_paper_class(self, version) && shown->version == version && shown->audit;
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
    }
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
        if (!rf_paper_class(self, v))
            continue;
        json_array_append_new(x, rf_json_number(self->versions[v].cells[0]));
        json_array_append_new(y, rf_json_number(self->versions[v].cells[1]));
        json_array_append_new(labels, json_string(RF_PAPER_CLASSES[rf_paper_class(self, v)]));
        json_array_append_new(fair, json_integer(self->versions[v].fair));
    }
    return json_pack("{s{so so} so so}", "columns", "x0", x, "x1", y, "labels", labels, "fair",
                     fair);
}

static void teach(const rf_paper *self, rf_trainer *trainer) {
    int era = 0;
    for (int e = 1; e <= self->example_count; e++) {
        for (; era < self->examples[e].era; era++)
            rf_trainer_close_era(trainer);
        int version = self->examples[e].version;
        rf_class class = rf_paper_class(self, version) - 1;
        uint8_t mark = self->versions[version].fair ? RF_MARK_FAIR : 0;
        rf_examples example = {
            {self->versions[version].cells, 1, 1}, &class, NULL, &mark, .counts = NULL};
        if (version)
            rf_trainer_add(trainer, &example);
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
