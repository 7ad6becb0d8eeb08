/* Each local label is weighed by the risk q that the model gave its module, against the mean risk π
 * over all modules. P(q) below is q for the target and 1 − q otherwise. As these tests compare
 * likelihoods, they may use the rows that a strategy chose. */
#include "engine/learning/evaluation/competence.h"

#include <inttypes.h>

#include "engine/learning/evaluation/outlook.h"
#include "engine/learning/numeric/elementary.h"

enum { FEWEST_LABELS = 20, FRUITLESS_LABELS = 300 };

/* To reach management, the log odds on the model must reach PROOF against π, and LEAD against the
 * one risk that fits the labels best in hindsight. Without the second, labelling only the riskiest
 * modules would prove any model whose π is too low. */
static const double PROOF = 2.3, LEAD = 1.5;
static const double BOLDNESS = 0.8;
static const double SETTLED_MOVEMENT = 0.06; /* the share of pairs reordered, on a plateau */

/* The causes of a switch. The first two are the alarms of management. */
typedef enum { FLAGGED_CLEAN, REVERSED, ALARM_COUNT, PROVEN = ALARM_COUNT } cause;

static const double ALARM_LIMITS[ALARM_COUNT] = {[FLAGGED_CLEAN] = 4, [REVERSED] = 7};

/* A cumulative sum of log likelihood ratios, and the labels since it was last 0. */
typedef struct {
    double sum;
    uint64_t labels, in_class;
} tally;

typedef struct {
    uint64_t cause;
    tally tally;
} mode_switch;

/* All that a switch starts afresh. */
typedef struct {
    tally proof; /* counts every label of commissioning */
    double log_likelihood;
    tally alarms[ALARM_COUNT];
} trial;

struct rf_competence {
    const rf_schema *schema;
    rf_outlook outlook;
    uint64_t labels; /* local ones, since the learner last started again */
    uint64_t all_labels;
    trial trial;
    GArray *switches;
};

const char *rf_mode_name(rf_mode mode) {
    return mode == RF_MANAGEMENT ? "management" : "commissioning";
}

rf_competence *rf_competence_new(const rf_schema *schema) {
    rf_competence *self = g_new0(rf_competence, 1);
    self->schema = schema;
    self->outlook = rf_outlook_make(schema);
    self->switches = g_array_new(false, false, sizeof(mode_switch));
    return self;
}

void rf_competence_free(rf_competence *self) {
    if (!self)
        return;
    rf_outlook_clear(&self->outlook);
    g_array_unref(self->switches);
    g_free(self);
}

void rf_competence_survey(rf_competence *self, const rf_block *sample) {
    rf_outlook_survey(&self->outlook, sample);
}

rf_mode rf_competence_mode(const rf_competence *self) {
    return self->switches->len % 2 ? RF_MANAGEMENT : RF_COMMISSIONING;
}

size_t rf_competence_switch_count(const rf_competence *self) {
    return self->switches->len;
}

static void switch_mode(rf_competence *self, cause why, tally grounds) {
    mode_switch next = {why, grounds};
    g_array_append_val(self->switches, next);
    self->trial = (trial){0};
}

/* log[P(one) / P(other)] */
static double log_ratio(bool in_class, double one, double other) {
    return rf_log(in_class ? one / other : (1 - one) / (1 - other));
}

/* The risk that a model is held to, which spares it the last of its confidence. */
static double hedged(double risk, double mean_risk) {
    return mean_risk + BOLDNESS * (risk - mean_risk);
}

/* How much better the model's risks fit the labels than their own rate does. It is −∞ until both
 * sides have been seen. */
static double lead_of(const trial *self) {
    double n = (double)self->proof.labels, k = (double)self->proof.in_class;
    if (k == 0 || k == n)
        return -INFINITY;
    return self->log_likelihood - k * rf_log(k / n) - (n - k) * rf_log(1 - k / n);
}

/* The proof is a mixture of the bets that the model is good from label 1 on, from label 2 on, and
 * so on. Their stakes sum to 1, of which the first has 0.9. So a bad start is forgiven, while
 * chance alone reaches odds of K with a probability of 1/K at most, however long it goes on. */
static void seek_proof(rf_competence *self, bool in_class, double risk, double mean_risk) {
    tally *proof = &self->trial.proof;
    double n = (double)++proof->labels;
    proof->in_class += in_class;
    if (isnan(risk + mean_risk))
        risk = mean_risk = (proof->in_class - in_class + 0.5) / n;
    double q = CLAMP(risk, 0.01, 0.99), rate = CLAMP(mean_risk, 0.01, 0.99);
    double stake = (n == 1 ? 0.9 : rf_exp(MIN(proof->sum, 700))) + 4 / (39 + n) / (40 + n);
    proof->sum = rf_log(stake) + log_ratio(in_class, hedged(q, rate), rate);
    self->trial.log_likelihood += rf_log(in_class ? q : 1 - q);
    if (proof->sum >= PROOF && proof->labels >= FEWEST_LABELS && lead_of(&self->trial) >= LEAD)
        switch_mode(self, PROVEN, *proof);
}

/* The limits rise with the labels, or a long stream of them would trip the alarms by chance. */
static double alarm_limit(const rf_competence *self, cause alarm) {
    return ALARM_LIMITS[alarm] + 1.5 * rf_log(MAX(self->all_labels / 100.0, 1));
}

/* Says whether an alarm went off. */
static bool watch(rf_competence *self, bool in_class, double risk, double mean_risk) {
    double q = CLAMP(hedged(risk, mean_risk), 0.05, 0.9), rate = CLAMP(mean_risk, 0.05, 0.9);
    double steps[ALARM_COUNT] = {[FLAGGED_CLEAN] = q > rate ? log_ratio(in_class, rate, q) : NAN,
                                 [REVERSED] = log_ratio(in_class, 1 - q, q)};
    for (cause alarm = 0; alarm < ALARM_COUNT; alarm++) {
        tally *run = &self->trial.alarms[alarm];
        if (isnan(steps[alarm]))
            continue;
        *run = (tally){run->sum + steps[alarm], run->labels + 1, run->in_class + in_class};
        if (run->sum <= 0)
            *run = (tally){0};
        if (run->sum >= ALARM_LIMITS[alarm] && run->sum >= alarm_limit(self, alarm)) {
            switch_mode(self, alarm, *run);
            return true;
        }
    }
    return false;
}

static void start_again(rf_competence *self, rf_learner *learner) {
    if (learner->kind->forget)
        learner->kind->forget(learner->state);
    rf_outlook_reset(&self->outlook);
    self->labels = 0;
}

void rf_competence_weigh(rf_competence *self, rf_learner *learner, const rf_examples *era,
                         const rf_answers *answers) {
    rf_class target = self->schema->target;
    uint64_t learned = self->labels;
    for (size_t r = 0; r < era->block.rows; r++) {
        bool reference = era->marks && era->marks[r] & RF_MARK_REFERENCE;
        self->outlook.unseen += reference;
        if (reference || (era->weights && era->weights[r] == 0))
            continue;
        rf_outlook_refresh(&self->outlook, learner, learned);
        bool in_class = era->classes[r] == target;
        double risk = answers->chances[target * answers->stride + r];
        self->labels++;
        self->all_labels++;
        if (rf_competence_mode(self) == RF_COMMISSIONING)
            seek_proof(self, in_class, risk, self->outlook.mean_risk);
        else if (watch(self, in_class, risk, self->outlook.mean_risk)) {
            /* The era's other answers are the discarded model's. */
            start_again(self, learner);
            return;
        }
    }
}

char *rf_competence_reason(const rf_competence *self, size_t switch_number) {
    const mode_switch *change = &g_array_index(self->switches, mode_switch, switch_number);
    const tally *grounds = &change->tally;
    if (change->cause == PROVEN)
        return g_strdup_printf("the last %" PRIu64 " labels were %.3g times as likely under the "
                               "model's risks as under one risk for all modules",
                               grounds->labels, rf_exp(grounds->sum));
    if (change->cause == REVERSED)
        return g_strdup_printf("the last %" PRIu64 " labels went against the model's risks",
                               grounds->labels);
    return g_strdup_printf("%" PRIu64 " of the last %" PRIu64
                           " modules that the model flagged turned out not to be %s",
                           grounds->labels - grounds->in_class, grounds->labels,
                           rf_names_get(self->schema->classes, self->schema->target));
}

static char *commissioning_summary(const rf_competence *self) {
    const tally *proof = &self->trial.proof;
    const char *lead = self->switches->len ? "not yet proven again" : "not yet proven";
    if (!proof->labels)
        return g_strdup_printf("%s: it takes at least %d labels", lead, FEWEST_LABELS);
    const char *plural = proof->labels == 1 ? "" : "s";
    if (proof->labels < FEWEST_LABELS)
        return g_strdup_printf("%s: %" PRIu64 " label%s of the %d that it takes at least", lead,
                               proof->labels, plural, FEWEST_LABELS);
    if (!proof->in_class || proof->in_class == proof->labels)
        return g_strdup_printf("%s: %s of the %" PRIu64 " labels is %s", lead,
                               proof->in_class ? "each" : "none", proof->labels,
                               rf_names_get(self->schema->classes, self->schema->target));
    if (proof->sum >= PROOF)
        return g_strdup_printf("%s: the %" PRIu64
                               " labels favour the model, but one risk for all of them would fit "
                               "as well; label modules of lower risk too",
                               lead, proof->labels);
    return g_strdup_printf("%s: after %" PRIu64 " labels the odds on the model are %.1f to 1, and "
                           "it takes %.0f to 1",
                           lead, proof->labels, rf_exp(proof->sum), rf_exp(PROOF));
}

/* From 0 to 1: how near the nearest alarm is to going off. */
static double doubt_of(const rf_competence *self) {
    double doubt = 0;
    for (cause alarm = 0; alarm < ALARM_COUNT; alarm++)
        doubt = MAX(doubt, self->trial.alarms[alarm].sum / alarm_limit(self, alarm));
    return doubt;
}

/* That of the condition which is furthest from being met. */
static double progress_of(const trial *self) {
    double odds = self->proof.sum / PROOF, labels = (double)self->proof.labels / FEWEST_LABELS;
    double lead = (MAX(lead_of(self), -2) + 3) / (LEAD + 3);
    return CLAMP(MIN(MIN(odds, labels), lead), 0, 0.99);
}

/* Says whether further labels have stopped paying, and if so adds why to the summary. */
static bool note_plateau(const rf_competence *self, GString *summary) {
    const rf_outlook *outlook = &self->outlook;
    const tally *proof = &self->trial.proof;
    size_t length = summary->len;
    if (rf_competence_mode(self) == RF_MANAGEMENT && outlook->movement <= SETTLED_MOVEMENT)
        g_string_append_printf(summary,
                               "; further labels have stopped paying, as the last %" PRIu64
                               " changed only %.1f%% of the ranking",
                               outlook->span, 100 * outlook->movement);
    if (proof->labels >= FRUITLESS_LABELS && proof->sum < 0)
        g_string_append(summary, "; further labels have stopped paying, as these measures seem to "
                                 "say little about the goal");
    return summary->len > length;
}

json_t *rf_competence_document(const rf_competence *self) {
    bool proven = rf_competence_mode(self) == RF_MANAGEMENT;
    const tally *proof = &self->trial.proof;
    const rf_outlook *outlook = &self->outlook;
    double progress = proven ? 1 : progress_of(&self->trial);
    g_autofree char *standing =
        proven ? g_strdup_printf("proven, and %s after %" PRIu64 " labels",
                                 doubt_of(self) < 0.5 ? "holding" : "lately in doubt", self->labels)
               : commissioning_summary(self);
    g_autoptr(GString) summary = g_string_new(standing);
    bool plateau = note_plateau(self, summary);
    return json_pack("{ss,sf,sI,sb,so,so,so,so}", "summary", summary->str, "progress", progress,
                     "labels", (json_int_t)self->labels, "plateau", plateau, "odds",
                     rf_json_number(proven ? NAN : rf_exp(proof->sum)), "doubt",
                     rf_json_number(proven ? doubt_of(self) : NAN), "movement",
                     rf_json_number(outlook->movement), "mean_risk",
                     rf_json_number(outlook->mean_risk));
}

void rf_competence_save(const rf_competence *self, rf_writer *out) {
    rf_outlook_save(&self->outlook, out);
    RF_WRITE(out, self->labels);
    RF_WRITE(out, self->all_labels);
    RF_WRITE(out, self->trial);
    rf_write_count(out, self->switches->len);
    rf_write(out, self->switches->data, self->switches->len * sizeof(mode_switch));
}

void rf_competence_load(rf_competence *self, rf_reader *in) {
    rf_outlook_load(&self->outlook, in);
    RF_READ(in, self->labels);
    RF_READ(in, self->all_labels);
    RF_READ(in, self->trial);
    g_array_set_size(self->switches, rf_read_count(in, sizeof(mode_switch)));
    rf_read(in, self->switches->data, self->switches->len * sizeof(mode_switch));
}
