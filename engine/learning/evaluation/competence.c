/* Each local label is weighed by the risk q that the model gave its module, against the mean risk π
 * over all modules. P(q) below is q for the target and 1 − q otherwise. As these tests compare
 * likelihoods, they may use the rows that a strategy chose.
 *
 * Along a feed the share of the target may drift, as in a sorted file. For its rows π is the share
 * that the labels just before suggest, and q stands to π as the module's risk does to those of the
 * modules just before. Only the model's view of how neighbours differ is then on trial. */
#include "engine/learning/evaluation/competence.h"

#include <inttypes.h>

#include "engine/learning/evaluation/drift.h"
#include "engine/learning/numeric/elementary.h"

enum { FEWEST_LABELS = 20, FRUITLESS_LABELS = 300, RECENT_ROWS = 16 };

/* To reach management, the log odds on the model must reach PROOF against π, and LEAD against the
 * one risk that fits the labels best in hindsight. Without the second, labelling only the riskiest
 * modules would prove any model whose π is too low. */
static const double PROOF = 2.3, LEAD = 1.5;
static const double BOLDNESS = 0.8;

/* Where fed neighbours are alike, a model that leans toward the latest label seems a little
 * reversed. So much of each log ratio is forgiven. */
static const double FED_ALLOWANCE = 0.05;

typedef enum { FLAGGED_CLEAN, REVERSED, ALARM_COUNT } alarm_kind;

static const double ALARM_LIMITS[ALARM_COUNT] = {[FLAGGED_CLEAN] = 4, [REVERSED] = 7};

/* A cumulative sum of log likelihood ratios, and the labels since it was last 0. */
typedef struct {
    double sum;
    uint64_t labels, in_class;
} tally;

/* All that a switch starts afresh. */
typedef struct {
    tally proof; /* counts every label of commissioning */
    double log_likelihood;
    tally alarms[ALARM_COUNT];
} trial;

struct rf_competence {
    const rf_schema *schema;
    uint64_t all_labels;
    rf_drift drift;
    struct {
        double rows, mean;
    } recent; /* the risks of the latest fed rows */
    trial trial;
};

rf_competence *rf_competence_new(const rf_schema *schema) {
    rf_competence *self = g_new0(rf_competence, 1);
    self->schema = schema;
    return self;
}

void rf_competence_free(rf_competence *self) {
    g_free(self);
}

void rf_competence_restart(rf_competence *self) {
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

static double odds_of(double risk) {
    double held = CLAMP(risk, 1e-9, 1 - 1e-9);
    return held / (1 - held);
}

static double risk_of(double odds) {
    return odds / (1 + odds);
}

static rf_foreseen without_drift(rf_competence *self, rf_foreseen label) {
    if (!label.may_drift || isnan(label.risk))
        return label;
    double usual = self->recent.rows > 0 ? self->recent.mean : label.risk;
    self->recent.rows = MIN(self->recent.rows + 1, RECENT_ROWS);
    self->recent.mean += (label.risk - self->recent.mean) / self->recent.rows;
    double share = rf_drift_follow(&self->drift, usual, label.in_class);
    label.risk = risk_of(odds_of(label.risk) / odds_of(usual) * odds_of(share));
    label.mean_risk = share;
    return label;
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
bool rf_competence_proves(rf_competence *self, rf_foreseen label) {
    tally *proof = &self->trial.proof;
    double n = (double)++proof->labels;
    self->all_labels++;
    double own = label.risk;
    label = without_drift(self, label);
    if (isnan(label.risk + label.mean_risk))
        own = label.risk = label.mean_risk = ((double)proof->in_class + 0.5) / n;
    proof->in_class += label.in_class;
    own = CLAMP(own, 0.01, 0.99);
    self->trial.log_likelihood += rf_log(label.in_class ? own : 1 - own);
    double q = CLAMP(label.risk, 0.01, 0.99), rate = CLAMP(label.mean_risk, 0.01, 0.99);
    double stake = (n == 1 ? 0.9 : rf_exp(MIN(proof->sum, 700))) + 4 / (39 + n) / (40 + n);
    proof->sum = rf_log(stake) + log_ratio(label.in_class, hedged(q, rate), rate);
    return proof->sum >= PROOF && proof->labels >= FEWEST_LABELS && lead_of(&self->trial) >= LEAD;
}

/* The limits rise with the labels, or a long stream of them would trip the alarms by chance. */
static double alarm_limit(const rf_competence *self, alarm_kind alarm) {
    return ALARM_LIMITS[alarm] + 1.5 * rf_log(MAX(self->all_labels / 100.0, 1));
}

static bool is_sounding(const rf_competence *self, alarm_kind alarm) {
    double sum = self->trial.alarms[alarm].sum;
    return sum >= ALARM_LIMITS[alarm] && sum >= alarm_limit(self, alarm);
}

bool rf_competence_alarms(rf_competence *self, rf_foreseen label) {
    self->all_labels++;
    label = without_drift(self, label);
    if (isnan(label.risk + label.mean_risk))
        return false;
    double highest = label.may_drift ? 0.95 : 0.9;
    double q = CLAMP(hedged(label.risk, label.mean_risk), 0.05, highest);
    double rate = CLAMP(label.mean_risk, 0.05, highest);
    /* Along a feed the order is reversed about the share, so that a drift alone sounds nothing.
     */
    double reversed = label.may_drift ? risk_of(odds_of(rate) * odds_of(rate) / odds_of(q)) : 1 - q;
    double steps[ALARM_COUNT] = {
        [FLAGGED_CLEAN] = q > rate ? log_ratio(label.in_class, rate, q) : NAN,
        [REVERSED] = log_ratio(label.in_class, reversed, q) - label.may_drift * FED_ALLOWANCE,
    };
    for (alarm_kind alarm = 0; alarm < ALARM_COUNT; alarm++) {
        tally *run = &self->trial.alarms[alarm];
        if (isnan(steps[alarm]))
            continue;
        *run = (tally){run->sum + steps[alarm], run->labels + 1, run->in_class + label.in_class};
        if (run->sum <= 0)
            *run = (tally){0};
    }
    return is_sounding(self, FLAGGED_CLEAN) || is_sounding(self, REVERSED);
}

static const char *target_name(const rf_competence *self) {
    return rf_names_get(self->schema->classes, self->schema->target);
}

char *rf_competence_reason(const rf_competence *self) {
    const tally *proof = &self->trial.proof, *flagged = &self->trial.alarms[FLAGGED_CLEAN];
    if (is_sounding(self, FLAGGED_CLEAN))
        return g_strdup_printf("%" PRIu64 " of the last %" PRIu64
                               " modules that the model flagged turned out not to be %s",
                               flagged->labels - flagged->in_class, flagged->labels,
                               target_name(self));
    if (is_sounding(self, REVERSED))
        return g_strdup_printf("the last %" PRIu64 " labels went against the model's risks",
                               self->trial.alarms[REVERSED].labels);
    return g_strdup_printf("the last %" PRIu64 " labels were %.3g times as likely under the "
                           "model's risks as under one risk for all modules",
                           proof->labels, rf_competence_odds(self));
}

char *rf_competence_summary(const rf_competence *self) {
    const tally *proof = &self->trial.proof;
    if (!proof->labels)
        return g_strdup_printf("it takes at least %d labels", FEWEST_LABELS);
    if (proof->labels < FEWEST_LABELS)
        return g_strdup_printf("%" PRIu64 " label%s of the %d that it takes at least",
                               proof->labels, proof->labels == 1 ? "" : "s", FEWEST_LABELS);
    if (!proof->in_class || proof->in_class == proof->labels)
        return g_strdup_printf("%s of the %" PRIu64 " labels is %s",
                               proof->in_class ? "each" : "none", proof->labels, target_name(self));
    if (proof->sum >= PROOF && lead_of(&self->trial) >= LEAD)
        return g_strdup_printf("the %" PRIu64
                               " labels favour the model, but it takes more of each class",
                               proof->labels);
    if (proof->sum >= PROOF)
        return g_strdup_printf("the %" PRIu64 " labels favour the model, but one risk for all of "
                               "them would fit as well; label modules of lower risk too",
                               proof->labels);
    return g_strdup_printf("after %" PRIu64 " labels the odds on the model are %.1f to 1, and it "
                           "takes %.0f to 1",
                           proof->labels, rf_competence_odds(self), rf_exp(PROOF));
}

double rf_competence_odds(const rf_competence *self) {
    return rf_exp(MIN(self->trial.proof.sum, 700));
}

/* That of the condition which is furthest from being met. */
double rf_competence_progress(const rf_competence *self) {
    const tally *proof = &self->trial.proof;
    double odds = proof->sum / PROOF, labels = (double)proof->labels / FEWEST_LABELS;
    double lead = (MAX(lead_of(&self->trial), -2) + 3) / (LEAD + 3);
    return CLAMP(MIN(MIN(odds, labels), lead), 0, 0.99);
}

double rf_competence_doubt(const rf_competence *self) {
    double doubt = 0;
    for (alarm_kind alarm = 0; alarm < ALARM_COUNT; alarm++)
        doubt = MAX(doubt, self->trial.alarms[alarm].sum / alarm_limit(self, alarm));
    return doubt;
}

bool rf_competence_is_fruitless(const rf_competence *self) {
    return self->trial.proof.labels >= FRUITLESS_LABELS && self->trial.proof.sum < 0;
}

void rf_competence_save(const rf_competence *self, rf_writer *out) {
    RF_WRITE(out, self->all_labels);
    RF_WRITE(out, self->drift);
    RF_WRITE(out, self->recent);
    RF_WRITE(out, self->trial);
}

void rf_competence_load(rf_competence *self, rf_reader *in) {
    RF_READ(in, self->all_labels);
    RF_READ(in, self->drift);
    RF_READ(in, self->recent);
    RF_READ(in, self->trial);
}
