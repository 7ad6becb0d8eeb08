/* By chance, a hit's place u in the forecast's order is uniform from 0 to 1. A forecast of strength
 * a < 1 holds a share u^a of the hits before u, so a = 0.5 has 32% in the first tenth. Each hit
 * multiplies the odds on a strength by the ratio of these two likelihoods. Only places count, so a
 * drift in the share of defects is neither skill nor its loss.
 *
 * The ratio is raised to the hit's count, where that is below 1. So one fix that is shared among
 * many neighbours weighs as one, however closely their places agree. */
#include "engine/learning/evaluation/track_record.h"

#include <inttypes.h>

#include "engine/learning/numeric/elementary.h"

enum { STRENGTH_COUNT = 4, FEWEST_DEFECTS = 10 };

static const double STRENGTHS[STRENGTH_COUNT] = {0.35, 0.5, 0.65, 0.8};

/* Chance reaches odds of K with a probability of 1/K at most, however many outcomes come. */
static const double PROOF_ODDS = 50, ALARM_ODDS = 100;

/* A trusted forecast is held to this share of the lead over chance that it has shown. */
static const double HELD_LEAD = 0.6;

static const double FIRST_PART = 0.1;

/* Some outcomes in a row. */
typedef struct {
    uint64_t outcomes;
    double defects, early; /* `early` are those in the first part of the order */
} tally;

struct rf_track_record {
    uint64_t is_proven, turns;
    double log_odds[STRENGTH_COUNT]; /* while there is no proof */
    tally all;                       /* since the last turn */
    double surprise;                 /* their sum of −ln u, whose mean is 1 / strength */
    double doubt;                    /* the log odds that the latest outcomes were chance's */
    tally doubted;
    tally grounds; /* of the latest ruling */
};

rf_track_record *rf_track_record_new(void) {
    return g_new0(rf_track_record, 1);
}

void rf_track_record_free(rf_track_record *self) {
    g_free(self);
}

static double evidence_in(const rf_hit *hit) {
    return hit->is_repeat ? 0 : MIN(hit->count, 1);
}

static double power(double base, double exponent) {
    return base > 0 ? rf_exp(exponent * rf_log(base)) : 0;
}

static double log_ratio(const rf_hits *hits, double strength) {
    double sum = 0;
    for (const rf_hit *hit = hits->items; hit < hits->items + hits->count; hit++) {
        rf_stretch place = hit->places[RF_IN_CHANCE];
        double held = power(place.to, strength) - power(place.from, strength);
        if (evidence_in(hit) > 0 && held > 0)
            sum += evidence_in(hit) * rf_log(held / (place.to - place.from));
    }
    return sum;
}

/* Adds an outcome to the tally, and returns its sum of −ln u. */
static double count_in(tally *self, const rf_hits *hits) {
    double surprise = 0;
    for (const rf_hit *hit = hits->items; hit < hits->items + hits->count; hit++) {
        if (hit->is_repeat)
            continue;
        rf_hit unit = *hit;
        unit.count = evidence_in(hit);
        unit.weight = 1;
        rf_stretch place = hit->places[RF_IN_CHANCE];
        self->defects += unit.count;
        self->early += rf_hits_within((rf_hits){&unit, 1}, RF_IN_CHANCE, FIRST_PART);
        surprise -= unit.count * rf_log(MAX((place.from + place.to) / 2, 1e-9));
    }
    self->outcomes++;
    return surprise;
}

static double odds_of(const rf_track_record *self) {
    double odds = 0;
    for (size_t s = 0; s < STRENGTH_COUNT; s++)
        odds += rf_exp(MIN(self->log_odds[s], 100)) / STRENGTH_COUNT;
    return odds;
}

/* Outcome n adds a stake of 1/(n(n + 1)) on the forecasts being good from there on. The stakes sum
 * to 1, and a bad start is forgiven. */
static bool seek_proof(rf_track_record *self, const rf_hits *hits) {
    double n = (double)self->all.outcomes;
    for (size_t s = 0; s < STRENGTH_COUNT; s++) {
        double held = n > 1 ? rf_exp(MIN(self->log_odds[s], 100)) : 0;
        self->log_odds[s] = rf_log(held + 1 / n / (n + 1)) + log_ratio(hits, STRENGTHS[s]);
    }
    return odds_of(self) >= PROOF_ODDS && self->all.defects >= FEWEST_DEFECTS;
}

/* The strength that the outcomes so far fit best, hedged toward chance. */
static double held_strength(const rf_track_record *self) {
    double shown = self->is_proven ? self->all.defects / self->surprise : STRENGTHS[1];
    return 1 - HELD_LEAD * (1 - CLAMP(shown, STRENGTHS[0], STRENGTHS[STRENGTH_COUNT - 1]));
}

/* Page's cumulative sum, of chance against the held strength. */
static bool sounds_alarm(rf_track_record *self, const rf_hits *hits) {
    self->doubt -= log_ratio(hits, held_strength(self));
    count_in(&self->doubted, hits);
    if (self->doubt <= 0) {
        self->doubt = 0;
        self->doubted = (tally){0};
    }
    return self->doubt >= rf_log(ALARM_ODDS);
}

void rf_track_record_restart(rf_track_record *self) {
    *self = (rf_track_record){.turns = self->turns + 1};
}

rf_track_ruling rf_track_record_weigh(rf_track_record *self, const rf_hits *hits, bool is_trusted) {
    tally news = {0};
    count_in(&news, hits);
    if (news.defects == 0)
        return RF_TRACK_UNDECIDED;
    if (is_trusted && sounds_alarm(self, hits)) {
        tally grounds = self->doubted;
        rf_track_record_restart(self);
        self->grounds = grounds;
        return RF_TRACK_TURNED;
    }
    self->surprise += count_in(&self->all, hits);
    self->is_proven = self->is_proven || seek_proof(self, hits);
    if (is_trusted || !self->is_proven)
        return RF_TRACK_UNDECIDED;
    self->grounds = self->all;
    return RF_TRACK_PROVEN;
}

bool rf_track_record_is_proven(const rf_track_record *self) {
    return self->is_proven;
}

double rf_track_record_progress(const rf_track_record *self) {
    double odds = rf_log(odds_of(self)) / rf_log(PROOF_ODDS);
    return self->is_proven ? 1 : CLAMP(MIN(odds, self->all.defects / FEWEST_DEFECTS), 0, 0.99);
}

double rf_track_record_doubt(const rf_track_record *self) {
    return self->doubt / rf_log(ALARM_ODDS);
}

static char *outcomes_in(const tally *self) {
    return g_strdup_printf("%" PRIu64 " outcome%s", self->outcomes, self->outcomes == 1 ? "" : "s");
}

char *rf_track_record_reason(const rf_track_record *self) {
    g_autofree char *outcomes =
        self->grounds.outcomes == 1 ? g_strdup("outcome") : outcomes_in(&self->grounds);
    return g_strdup_printf("in the last %s, the part of the list in which chance puts %.0f%% of "
                           "the defective modules held %s%.0f%%",
                           outcomes, 100 * FIRST_PART, self->is_proven ? "" : "only ",
                           100 * self->grounds.early / self->grounds.defects);
}

char *rf_track_record_summary(const rf_track_record *self) {
    const char *lead = self->turns ? "not yet proven again" : "not yet proven";
    if (self->all.outcomes == 0 && self->grounds.outcomes == 0)
        return NULL;
    if (self->all.outcomes == 0) {
        g_autofree char *reason = rf_track_record_reason(self);
        return g_strdup_printf("%s: %s", lead, reason);
    }
    g_autofree char *outcomes = outcomes_in(&self->all);
    if (self->is_proven)
        return g_strdup_printf("proven by %s, and %s", outcomes,
                               self->doubt < rf_log(ALARM_ODDS) / 2 ? "holding"
                                                                    : "lately in doubt");
    if (self->all.defects < FEWEST_DEFECTS)
        return g_strdup_printf("%s: %s with %.2g of the %d defects that it takes at least", lead,
                               outcomes, self->all.defects, FEWEST_DEFECTS);
    return g_strdup_printf("%s: after %s the odds on the forecasts are %.1f to 1, and it takes "
                           "%.0f to 1",
                           lead, outcomes, odds_of(self), PROOF_ODDS);
}

void rf_track_record_save(const rf_track_record *self, rf_writer *out) {
    RF_WRITE(out, *self);
}

void rf_track_record_load(rf_track_record *self, rf_reader *in) {
    RF_READ(in, *self);
}
