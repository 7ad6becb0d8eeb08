#include "engine/learning/evaluation/scores.h"

#include "engine/learning/evaluation/sketch.h"

enum { PAIR = 2 };

static const double FINE_TOLERANCE = 0.0049;
static const double COARSE_TOLERANCE = 0.01;

typedef struct {
    /* Weights of the rows that had this class, and of those said to; first wrongly, then rightly.
     */
    double had[2], said[2];
    rf_sketch *chances[2]; /* of this class, on rows out of it and in it */
} tally;

/* A class comes into play with the first row that has it or gives it a chance, whatever the schema
 * lists. While only a pair is in play, the chances of one of them say all. */
struct rf_scores {
    const rf_schema *schema;
    double tolerance;
    size_t in_play;
    tally *tallies;
};

static void add_tallies(rf_scores *self, size_t count) {
    self->tallies = g_renew(tally, self->tallies, count);
    for (; self->in_play < count; self->in_play++)
        self->tallies[self->in_play] =
            (tally){.chances = {rf_sketch_new(self->tolerance), rf_sketch_new(self->tolerance)}};
}

static rf_scores *new_scores(const rf_schema *schema, double tolerance) {
    rf_scores *self = g_new(rf_scores, 1);
    *self = (rf_scores){.schema = schema, .tolerance = tolerance};
    add_tallies(self, PAIR);
    return self;
}

rf_scores *rf_scores_new(const rf_schema *schema) {
    return new_scores(schema, FINE_TOLERANCE);
}

rf_scores *rf_scores_new_coarse(const rf_schema *schema) {
    return new_scores(schema, COARSE_TOLERANCE);
}

rf_scores *rf_scores_copy(const rf_scores *self) {
    rf_scores *copy = g_memdup2(self, sizeof *self);
    copy->tallies = g_memdup2(self->tallies, self->in_play * sizeof(tally));
    for (size_t k = 0; k < self->in_play; k++)
        for (size_t side = 0; side < 2; side++)
            copy->tallies[k].chances[side] = rf_sketch_copy(self->tallies[k].chances[side]);
    return copy;
}

void rf_scores_free(rf_scores *self) {
    if (!self)
        return;
    for (size_t k = 0; k < self->in_play; k++)
        for (size_t side = 0; side < 2; side++)
            rf_sketch_free(self->tallies[k].chances[side]);
    g_free(self->tallies);
    g_free(self);
}

/* The class whose chances rank the rows for `class`. */
static size_t ranking_class(const rf_scores *self, size_t class) {
    return self->in_play == PAIR && class < PAIR ? self->schema->target == 1 : class;
}

static void bring_into_play(rf_scores *self, size_t count) {
    if (count <= self->in_play)
        return;
    if (self->in_play == PAIR) {
        size_t ranking = ranking_class(self, 0);
        for (size_t side = 0; side < 2; side++) {
            rf_sketch **mirrored = &self->tallies[1 - ranking].chances[side];
            rf_sketch_free(*mirrored);
            *mirrored = rf_sketch_copy(self->tallies[ranking].chances[1 - side]);
            rf_sketch_mirror(*mirrored);
        }
    }
    double answered = 0;
    for (size_t k = 0; k < self->in_play; k++)
        answered += self->tallies[k].said[false] + self->tallies[k].said[true];
    size_t first_new = self->in_play;
    add_tallies(self, count);
    for (size_t k = first_new; k < count && answered > 0; k++)
        rf_sketch_add(self->tallies[k].chances[0], 0, answered);
}

/* The number of classes that must be in play for a row. */
static size_t classes_of_row(const rf_scores *self, const rf_class *actual,
                             const rf_answers *answers, size_t row) {
    size_t count = self->schema->class_count;
    while (count > self->in_play && actual[row] != count - 1 &&
           answers->classes[row] != count - 1 &&
           !(answers->chances[(count - 1) * answers->stride + row] > 0))
        count--;
    return count;
}

static inline void rank_row(tally *own, bool inside, double chance, double weight) {
    if (!isnan(chance))
        rf_sketch_add(own->chances[inside], chance, weight);
}

void rf_scores_add(rf_scores *self, const rf_class *actual, const double *weights,
                   const rf_answers *answers, size_t count) {
    const rf_answers given = *answers;
    const size_t class_count = self->schema->class_count;
    const size_t ranking = ranking_class(self, 0);
    for (size_t r = 0; r < count; r++) {
        double weight = weights ? weights[r] : 1;
        if (weight == 0)
            continue;
        if (self->in_play < class_count)
            bring_into_play(self, classes_of_row(self, actual, &given, r));
        tally *tallies = self->tallies;
        rf_class predicted = given.classes[r];
        if (predicted == RF_NO_CLASS) {
            tallies[actual[r]].had[false] += weight;
            continue;
        }
        bool hit = predicted == actual[r];
        tallies[actual[r]].had[hit] += weight;
        tallies[predicted].said[hit] += weight;
        if (self->in_play == PAIR)
            rank_row(&tallies[ranking], actual[r] == ranking,
                     given.chances[ranking * given.stride + r], weight);
        for (size_t k = 0; self->in_play > PAIR && k < self->in_play; k++)
            rank_row(&tallies[k], actual[r] == k, given.chances[k * given.stride + r], weight);
    }
}

void rf_scores_condense(rf_scores *self, rf_scores *other) {
    if (other) {
        bring_into_play(self, other->in_play);
        bring_into_play(other, self->in_play);
    }
    for (size_t k = 0; k < self->in_play; k++) {
        tally *ours = &self->tallies[k];
        tally theirs = other ? other->tallies[k] : (tally){0};
        for (size_t side = 0; side < 2; side++) {
            ours->had[side] += theirs.had[side];
            ours->said[side] += theirs.said[side];
            rf_sketch_condense(ours->chances[side], theirs.chances[side]);
        }
    }
}

static double ratio(double numerator, double denominator) {
    return denominator == 0 ? NAN : numerator / denominator;
}

rf_class_scores rf_scores_of(const rf_scores *self, rf_class class) {
    tally own = class < self->in_play ? self->tallies[class] : (tally) { 0 };
    double others = 0;
    for (size_t k = 0; k < self->in_play; k++)
        others += k == class ? 0 : self->tallies[k].had[false] + self->tallies[k].had[true];
    double a = MAX(others - own.said[false], 0);
    double b = own.had[false];
    double c = own.said[false];
    double d = own.had[true];
    double pd = ratio(d, b + d);
    double pf = ratio(c, a + c);
    double prec = ratio(d, c + d);
    return (rf_class_scores){
        .a = a,
        .b = b,
        .c = c,
        .d = d,
        .acc = ratio(a + d, a + b + c + d),
        .pd = pd,
        .pf = pf,
        .prec = prec,
        .f = ratio(2 * prec * pd, prec + pd),
        .g = ratio(2 * pd * (1 - pf), pd + (1 - pf)),
    };
}

double rf_scores_auc(const rf_scores *self, rf_class class) {
    if (class >= self->in_play)
        return NAN;
    const tally *ranking = &self->tallies[ranking_class(self, class)];
    return rf_sketch_chance_above(ranking->chances[1], ranking->chances[0]);
}

static json_t *count_document(double count) {
    return count == floor(count) && count < 0x1p53 ? json_integer((json_int_t)count)
                                                   : rf_json_number(count);
}

json_t *rf_scores_document(const rf_scores *self) {
    json_t *classes = json_object();
    for (size_t k = 0; k < self->schema->class_count; k++) {
        rf_class_scores of = rf_scores_of(self, k);
        json_t *document =
            json_pack("{so so so so}", "a", count_document(of.a), "b", count_document(of.b), "c",
                      count_document(of.c), "d", count_document(of.d));
        const struct {
            const char *name;
            double value;
        } ratios[] = {{"acc", of.acc},
                      {"pd", of.pd},
                      {"pf", of.pf},
                      {"prec", of.prec},
                      {"f", of.f},
                      {"g", of.g},
                      {"auc", rf_scores_auc(self, k)}};
        for (size_t i = 0; i < G_N_ELEMENTS(ratios); i++)
            json_object_set_new(document, ratios[i].name, rf_json_number(ratios[i].value));
        json_object_set_new(classes, rf_names_get(self->schema->classes, k), document);
    }
    return json_pack("{so}", "classes", classes);
}

void rf_scores_save(const rf_scores *self, rf_writer *out) {
    rf_write_count(out, self->in_play);
    for (const tally *own = self->tallies; own < self->tallies + self->in_play; own++) {
        RF_WRITE(out, own->had);
        RF_WRITE(out, own->said);
        for (size_t side = 0; side < 2; side++)
            rf_sketch_save(own->chances[side], out);
    }
}

void rf_scores_load(rf_scores *self, rf_reader *in) {
    size_t count = rf_read_count(in, sizeof(tally));
    add_tallies(self, MAX(count, PAIR));
    for (tally *own = self->tallies; own < self->tallies + self->in_play; own++) {
        RF_READ(in, own->had);
        RF_READ(in, own->said);
        for (size_t side = 0; side < 2; side++)
            rf_sketch_load(own->chances[side], in);
    }
}
