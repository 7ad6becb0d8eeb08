#include "engine/learning/evaluation/verdict.h"

#include <inttypes.h>
#include <math.h>

#include "engine/learning/evaluation/pairs.h"

enum {
    MOST_SPANS = 32,
    FEWEST_ROWS = 5, /* of each side, for any verdict */
    AMPLE_ROWS = 20, /* of each side, before older rows are left out */
};

static const double SORTED_Z = 2.5;
static const double LEAST_LOSS = 0.01; /* of AUC, for size to take over */

/* Groups are summed in spans, whose length doubles when there would be too many. */
typedef struct {
    uint64_t rows[2]; /* outside the target class, and in it */
    uint64_t groups, doublings, open_rows;
    uint64_t has_restarted;
    rf_pairs spans[MOST_SPANS];
    rf_ranked_row open_group[RF_GROUP_ROWS];
} record;

struct rf_verdict {
    const rf_schema *schema;
    bool is_per_line;
    record record;
};

rf_verdict *rf_verdict_new(const rf_schema *schema) {
    rf_verdict *self = g_new0(rf_verdict, 1);
    self->schema = schema;
    return self;
}

void rf_verdict_free(rf_verdict *self) {
    g_free(self);
}

void rf_verdict_set_per_line(rf_verdict *self, bool is_per_line) {
    self->is_per_line = is_per_line;
}

void rf_verdict_restart(rf_verdict *self) {
    memset(&self->record, 0, sizeof self->record);
    self->record.has_restarted = true;
}

void rf_verdict_count(rf_verdict *self, bool in_class) {
    self->record.rows[in_class]++;
}

static void add_group(record *self, rf_pairs group) {
    if (group.weight == 0)
        return;
    if (self->groups >> self->doublings == MOST_SPANS) {
        for (size_t s = 0; s < MOST_SPANS; s++) {
            rf_pairs span = self->spans[s];
            self->spans[s] = (rf_pairs){0};
            rf_pairs_add(&self->spans[s / 2], &span);
        }
        self->doublings++;
    }
    rf_pairs_add(&self->spans[self->groups++ >> self->doublings], &group);
}

/* Wald and Wolfowitz's test: whether the classes come in far fewer runs than chance would give.
 * Then even within the group, the model may have gained by following them. */
static bool comes_in_runs(const rf_ranked_row *rows, size_t count) {
    double runs = 1, in_class = 0, n = (double)count;
    for (size_t r = 0; r < count; r++) {
        runs += r > 0 && rows[r].in_class != rows[r - 1].in_class;
        in_class += rows[r].in_class;
    }
    double expected = 1 + 2 * in_class * (n - in_class) / n;
    return expected - runs > SORTED_Z * sqrt((expected - 1) * (expected - 2) / (n - 1));
}

static rf_pairs open_pairs(const record *self) {
    return comes_in_runs(self->open_group, self->open_rows)
               ? (rf_pairs){0}
               : rf_pairs_of(self->open_group, self->open_rows);
}

static rf_ranked_row ranked_row(const rf_schema *schema, const rf_examples *examples, size_t row,
                                double risk) {
    uint32_t size = schema->size_column;
    return (rf_ranked_row){
        risk, size == RF_NONE ? NAN : rf_block_column(&examples->block, size)[row],
        examples->weights ? examples->weights[row] : 1, examples->classes[row] == schema->target};
}

void rf_verdict_add(rf_verdict *self, const rf_examples *row, double risk) {
    record *own = &self->record;
    own->open_group[own->open_rows++] = ranked_row(self->schema, row, 0, risk);
    if (own->open_rows < RF_GROUP_ROWS)
        return;
    add_group(own, open_pairs(own));
    own->open_rows = 0;
}

void rf_verdict_add_outcome(rf_verdict *self, const rf_examples *examples, const double *risks) {
    g_autofree rf_ranked_row *rows = g_new(rf_ranked_row, examples->block.rows + 1);
    size_t count = 0;
    for (size_t r = 0; r < examples->block.rows; r++) {
        if (isnan(risks[r]))
            continue;
        rows[count] = ranked_row(self->schema, examples, r, risks[r]);
        rf_verdict_count(self, rows[count++].in_class > 0);
    }
    add_group(&self->record, rf_pairs_of(rows, count));
}

/* What the figures rest on, and what they are; NAN with too few rows. */
typedef struct {
    double compared;
    bool is_known, is_per_line;
    rf_pair_figures figures;
} assessment;

static double fewer_side(const rf_pairs *pairs) {
    return MIN(pairs->rows[0], pairs->rows[1]);
}

/* By the later half of the rows, so that the model's first steps are not held against it. */
static assessment assess(const rf_verdict *self) {
    const rf_pairs *spans = self->record.spans;
    rf_pairs latest = open_pairs(&self->record);
    double all = latest.weight;
    for (size_t s = 0; s < MOST_SPANS; s++)
        all += spans[s].weight;
    for (size_t s = MOST_SPANS;
         s > 0 && (latest.weight < all / 2 || fewer_side(&latest) < AMPLE_ROWS);)
        rf_pairs_add(&latest, &spans[--s]);
    rf_estimate none = {NAN, NAN, NAN};
    assessment found = {latest.rows[0] + latest.rows[1],
                        fewer_side(&latest) >= FEWEST_ROWS,
                        self->is_per_line,
                        {none, none, none}};
    if (found.is_known)
        found.figures = rf_pairs_figures(&latest);
    if (self->is_per_line)
        found.figures.size_auc = found.figures.gain = none;
    return found;
}

/* Unproven, the AUC must be half as far again from chance as its interval is wide on that side:
 * three standard errors. */
static bool beats_random(const assessment *found, bool is_proven) {
    rf_estimate auc = found->figures.auc;
    if (found->is_per_line)
        return is_proven;
    return is_proven ? !(auc.high < 0.5) : auc.value - 0.5 > 1.5 * (auc.value - auc.low);
}

static bool favours_size(const assessment *found) {
    rf_estimate gain = found->figures.gain;
    return gain.high < 0 && gain.value < -LEAST_LOSS && found->figures.size_auc.value > 0.5;
}

bool rf_verdict_beats_random(const rf_verdict *self, bool is_proven) {
    assessment found = assess(self);
    return beats_random(&found, is_proven);
}

bool rf_verdict_favours_size(const rf_verdict *self) {
    assessment found = assess(self);
    return favours_size(&found);
}

bool rf_verdict_has_figures(const rf_verdict *self) {
    return assess(self).is_known;
}

bool rf_verdict_is_sorted(const rf_verdict *self) {
    const uint64_t *rows = self->record.rows;
    return MIN(rows[0], rows[1]) >= FEWEST_ROWS && !rf_verdict_has_figures(self);
}

typedef enum { TOO_EARLY, NO_SIZES, PER_LINE, WORSE, LEVEL, BEATS } against_size;

static const struct {
    const char *name, *words;
} AGAINST_SIZE[] = {
    [TOO_EARLY] = {"too early", NULL},
    [NO_SIZES] = {"no sizes", "there are no sizes to compare it with"},
    [PER_LINE] = {"per line", NULL},
    [WORSE] = {"worse", "is worse than"},
    [LEVEL] = {"no proven lead", "is not yet shown to beat"},
    [BEATS] = {"beats", "beats"},
};

static against_size compare_with_size(const rf_verdict *self, const assessment *found,
                                      bool is_proven) {
    if (self->is_per_line)
        return PER_LINE;
    if (self->schema->size_column == RF_NONE ||
        (found->is_known && isnan(found->figures.gain.value)))
        return NO_SIZES;
    if (!found->is_known)
        return TOO_EARLY;
    if (favours_size(found))
        return WORSE;
    return found->figures.gain.low > 0 && beats_random(found, is_proven) ? BEATS : LEVEL;
}

static char *summary_without_figures(const rf_verdict *self, bool is_proven) {
    const rf_schema *schema = self->schema;
    const uint64_t *rows = self->record.rows;
    if (rf_verdict_is_sorted(self))
        return g_strdup_printf("The %" PRIu64
                               " fair rows came sorted by class, so they cannot show "
                               "how well the model ranks. Shuffle them to find out.",
                               rows[0] + rows[1]);
    return g_strdup_printf(
        "%s: %" PRIu64 " %s and %" PRIu64 " other, where it takes %d of each.",
        is_proven ? "The model beats random. More fair rows will show by how much, and whether it "
                    "beats size alone"
                  : "Too few fair rows to tell whether the model beats random and size alone",
        rows[1],
        schema->target == RF_NO_CLASS ? "in the target class"
                                      : rf_names_get(schema->classes, schema->target),
        rows[0], FEWEST_ROWS);
}

static char *summary_of(const rf_verdict *self, const assessment *found, bool is_proven) {
    const rf_pair_figures *of = &found->figures;
    double rows = (double)(self->record.rows[0] + self->record.rows[1]);
    bool beats = beats_random(found, is_proven);
    GString *line = g_string_new("On ");
    if (found->compared < rows)
        g_string_append_printf(line, "a recent %.0f of ", found->compared);
    const char *otherwise = of->auc.high < 0.5 ? "is worse than" : "is not yet shown to beat";
    g_string_append_printf(line, "%.0f fair rows%s the model ", rows,
                           self->record.has_restarted ? " since the evidence started afresh," : "");
    if (found->is_per_line) {
        g_string_append_printf(
            line,
            "has an AUC of %.2f (95%% interval %.2f to %.2f). An AUC rewards big modules, so an "
            "order per line is judged by the outcomes of its forecasts.",
            of->auc.value, of->auc.low, of->auc.high);
        return g_string_free(line, false);
    }
    if (beats && of->auc.low <= 0.5)
        g_string_append(line, "is measured only roughly; all the evidence says that it ");
    g_string_append_printf(line, "%s random (AUC %.2f, 95%% interval %.2f to %.2f)",
                           beats ? "beats" : otherwise, of->auc.value, of->auc.low, of->auc.high);
    against_size result = compare_with_size(self, found, is_proven);
    if (result == NO_SIZES)
        g_string_append_printf(line, "; %s.", AGAINST_SIZE[result].words);
    else
        g_string_append_printf(line, " %s %s size alone (AUC %.2f; difference %+.2f to %+.2f)%s.",
                               beats == (result == BEATS) ? "and" : "but",
                               AGAINST_SIZE[result].words, of->size_auc.value, of->gain.low,
                               of->gain.high, result == WORSE ? ", so size decides" : "");
    return g_string_free(line, false);
}

static void set_estimate(json_t *map, const char *name, const rf_estimate *figure) {
    g_autofree char *key = g_strconcat(name, "_interval", NULL);
    json_object_set_new(map, name, rf_json_number(figure->value));
    json_object_set_new(
        map, key, isnan(figure->low) ? json_null() : json_pack("[ff]", figure->low, figure->high));
}

json_t *rf_verdict_document(const rf_verdict *self, bool is_proven) {
    const uint64_t *rows = self->record.rows;
    assessment found = assess(self);
    against_size result = compare_with_size(self, &found, is_proven);
    g_autofree char *summary = found.is_known ? summary_of(self, &found, is_proven)
                                              : summary_without_figures(self, is_proven);
    json_t *map = json_pack(
        "{ss sI sI sI so so ss}", "summary", summary, "rows",
        (json_int_t)rows[0] + (json_int_t)rows[1], "target_rows", (json_int_t)rows[1],
        "compared_rows", (json_int_t)found.compared, "beats_random",
        found.is_known || is_proven ? json_boolean(beats_random(&found, is_proven)) : json_null(),
        "beats_size", result >= WORSE ? json_boolean(result == BEATS) : json_null(), "against_size",
        AGAINST_SIZE[result].name);
    set_estimate(map, "auc", &found.figures.auc);
    set_estimate(map, "size_auc", &found.figures.size_auc);
    set_estimate(map, "gain", &found.figures.gain);
    return map;
}

void rf_verdict_save(const rf_verdict *self, rf_writer *out) {
    RF_WRITE(out, self->record);
}

void rf_verdict_load(rf_verdict *self, rf_reader *in) {
    record *own = &self->record;
    RF_READ(in, *own);
    in->failed |= own->open_rows >= RF_GROUP_ROWS || own->doublings >= 64 ||
                  own->groups >> own->doublings > MOST_SPANS;
}
