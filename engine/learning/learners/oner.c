/* Holte's OneR: the rule on the one column that makes the fewest errors. A rule gives a class
 * and no more, so its chances are 1 and 0. */
#include "engine/learning/learners/buckets.h"
#include "engine/learning/learners/value_counts.h"

enum { FEW_VALUES = 16, BRANCHES_DESCRIBED = 100 };

/* One column's rule. */
typedef struct {
    rf_buckets *buckets;     /* NULL for a discrete column */
    rf_value_counts values;  /* of a discrete column */
    rf_value_counts missing; /* the rows with no cell, as value 0 */
    double right_by_counts;  /* the weight that those two get right */
} rule;

typedef struct {
    const rf_schema *schema;
    rf_class_weights classes;
    size_t rule_count;
    rule *rules;
    size_t best; /* a column, or RF_NONE */
} oner;

static void *create(const rf_schema *schema, G_GNUC_UNUSED const rf_learner_options *options,
                    G_GNUC_UNUSED GError **error) {
    oner *self = g_new0(oner, 1);
    self->schema = schema;
    self->best = RF_NONE;
    self->rules = g_new0(rule, schema->column_count);
    for (size_t c = 0; c < schema->column_count; c++)
        self->rules[c].buckets = schema->columns[c].type == RF_NUMERIC ? rf_buckets_new() : NULL;
    self->rule_count = schema->column_count;
    return self;
}

static void destroy(void *state) {
    oner *self = state;
    for (rule *own = self->rules; own < self->rules + self->rule_count; own++) {
        rf_buckets_free(own->buckets);
        rf_value_counts_clear(&own->values);
        rf_value_counts_clear(&own->missing);
    }
    g_free(self->rules);
    g_free(self);
}

/* A column of names, such as paths, would be right on every row learned and of no use on others. */
static bool is_candidate(const rule *own) {
    size_t distinct = own->buckets ? rf_buckets_value_count(own->buckets) : own->values.distinct;
    size_t least_rows_a_value = distinct > FEW_VALUES ? 6 : 2;
    return distinct + own->missing.distinct > 1 &&
           (own->buckets || own->values.rows >= least_rows_a_value * distinct);
}

static inline double weight_right(const rule *own) {
    return own->right_by_counts + (own->buckets ? rf_buckets_right(own->buckets) : 0);
}

static void choose_column(oner *self) {
    double most = -1;
    self->best = RF_NONE;
    for (size_t c = 0; c < self->rule_count; c++) {
        double right = weight_right(&self->rules[c]);
        if (right > most && is_candidate(&self->rules[c])) {
            self->best = c;
            most = right;
        }
    }
}

static void count_values(rule *own, const double *cells, const rf_examples *examples,
                         size_t class_count) {
    for (size_t r = 0; r < examples->block.rows; r++) {
        bool missing = isnan(cells[r]);
        double weight = rf_weight_of_row(examples, r);
        if ((own->buckets && !missing) || weight == 0)
            continue;
        rf_value_counts *counts = missing ? &own->missing : &own->values;
        double value = missing ? 0 : cells[r];
        const double *line = rf_value_counts_of(counts, value);
        double before = line ? line[rf_heaviest_class(line, class_count)] : 0;
        line = rf_value_counts_add(counts, (uint32_t)value, examples->classes[r], weight);
        own->right_by_counts += MAX(line[examples->classes[r]] - before, 0);
    }
}

static void learn(void *state, const rf_examples *examples) {
    oner *self = state;
    size_t known = self->classes.count;
    rf_class_weights_add(&self->classes, examples);
    size_t class_count = self->classes.count;
    for (size_t c = 0; c < self->rule_count; c++) {
        rule *own = &self->rules[c];
        const double *cells = rf_block_column(&examples->block, c);
        if (class_count > known) {
            rf_value_counts_grow(&own->values, class_count, 0);
            rf_value_counts_grow(&own->missing, class_count, 0);
        }
        if (!own->buckets || !rf_buckets_learn(own->buckets, cells, examples, class_count))
            count_values(own, cells, examples, class_count);
    }
    choose_column(self);
}

/* What a rule says for a cell. For one of a kind that it has not seen, or with no rule, that is the
 * most frequent class. */
static rf_class apply(const oner *self, const rule *own, double cell) {
    if (own && own->buckets && !isnan(cell))
        return rf_buckets_class(own->buckets, cell);
    const double *line = NULL;
    if (own)
        line = isnan(cell) ? rf_value_counts_of(&own->missing, 0)
                           : rf_value_counts_of(&own->values, cell);
    return rf_heaviest_class(line ? line : self->classes.of, self->classes.count);
}

static void predict(void *state, const rf_block *block, const rf_answers *answers) {
    const oner *self = state;
    if (!self->classes.count) {
        rf_answers_abstain(answers, self->schema->class_count, block->rows);
        return;
    }
    const rule *own = self->best == RF_NONE ? NULL : &self->rules[self->best];
    for (size_t r = 0; r < block->rows; r++) {
        answers->classes[r] = apply(self, own, own ? rf_block_column(block, self->best)[r] : NAN);
        for (size_t k = 0; k < self->schema->class_count; k++)
            answers->chances[k * answers->stride + r] = k == answers->classes[r];
    }
}

static const char *class_name_for(const oner *self, const rule *own, double cell) {
    return rf_names_get(self->schema->classes, apply(self, own, cell));
}

/* Each of these two returns the number of branches, of which it writes only the first. */
static size_t describe_cuts(const oner *self, const rule *own, GString *words) {
    size_t branches = 0;
    double to = -INFINITY;
    while (to < INFINITY) {
        double from = to;
        to = rf_buckets_next_cut(own->buckets, from);
        if (branches++ >= BRANCHES_DESCRIBED)
            continue;
        if (to < INFINITY)
            g_string_append_printf(words, "  < %.10g", to);
        else if (from > -INFINITY)
            g_string_append_printf(words, "  >= %.10g", from);
        else
            g_string_append(words, "  any value");
        g_string_append_printf(words, " -> %s\n", class_name_for(self, own, from));
    }
    return branches;
}

static size_t describe_values(const oner *self, const rule *own, GString *words) {
    const rf_names *names = self->schema->columns[self->best].values;
    size_t branches = 0;
    for (uint32_t value = 0; value < own->values.value_count; value++)
        if (rf_value_counts_of(&own->values, value) && branches++ < BRANCHES_DESCRIBED)
            g_string_append_printf(words, "  %s -> %s\n", rf_names_get(names, value),
                                   class_name_for(self, own, value));
    return branches;
}

static void describe(void *state, GString *words) {
    const oner *self = state;
    if (!self->classes.count) {
        g_string_append(words, RF_NOTHING_LEARNED);
        return;
    }
    if (self->best == RF_NONE) {
        g_string_append_printf(words, "Always %s, as no column parts the rows.\n",
                               class_name_for(self, NULL, NAN));
        return;
    }
    const rule *own = &self->rules[self->best];
    g_string_append_printf(words, "%s:\n", self->schema->columns[self->best].name);
    size_t branches = (own->buckets ? describe_cuts : describe_values)(self, own, words);
    if (branches > BRANCHES_DESCRIBED)
        g_string_append_printf(words, "  and %zu more\n", branches - BRANCHES_DESCRIBED);
    if (own->missing.rows)
        g_string_append_printf(words, "  missing -> %s\n", class_name_for(self, own, NAN));
    g_string_append_printf(words, "Right on %.10g of the %.10g rows learned.\n", weight_right(own),
                           self->classes.total);
}

static void save(const void *state, rf_writer *out) {
    const oner *self = state;
    rf_class_weights_save(&self->classes, out);
    for (const rule *own = self->rules; own < self->rules + self->rule_count; own++) {
        RF_WRITE(out, own->right_by_counts);
        rf_value_counts_save(&own->values, out);
        rf_value_counts_save(&own->missing, out);
        if (own->buckets)
            rf_buckets_save(own->buckets, out);
    }
}

static void load(void *state, rf_reader *in) {
    oner *self = state;
    rf_class_weights_load(&self->classes, self->schema, in);
    for (size_t c = 0; c < self->rule_count && !in->failed; c++) {
        rule *own = &self->rules[c];
        const rf_names *values = self->schema->columns[c].values;
        rf_read_finite(in, &own->right_by_counts, 1);
        rf_value_counts_load(&own->values, self->classes.count, values ? rf_names_count(values) : 0,
                             in);
        rf_value_counts_load(&own->missing, self->classes.count, 1, in);
        if (own->buckets)
            rf_buckets_load(own->buckets, self->classes.count, in);
    }
    choose_column(self);
}

const rf_learner_kind rf_oner_kind = {
    .name = "oner",
    .summary = "Holte's rule on the one column with the fewest errors",
    .incremental = true,
    .create = create,
    .destroy = destroy,
    .learn = learn,
    .predict = predict,
    .describe = describe,
    .save = save,
    .load = load,
};
