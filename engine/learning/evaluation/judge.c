#include "engine/learning/evaluation/judge.h"

#include <inttypes.h>

#include "engine/learning/evaluation/competence.h"
#include "engine/learning/evaluation/sample_risks.h"
#include "engine/learning/evaluation/track_record.h"
#include "engine/learning/evaluation/verdict.h"
#include "engine/learning/learners/size_alone.h"

enum {
    /* Beyond so many fair rows, ever fewer groups of them are weighed, which says as much. */
    ALL_WEIGHED_ROWS = 32768,
    LAPSE_DAYS = 730,
};

static const int64_t DAY_MS = G_TIME_SPAN_DAY / G_TIME_SPAN_MILLISECOND;
static const double SETTLED_MOVEMENT = 0.06; /* the share of pairs reordered, on a plateau */

typedef struct {
    uint64_t era;
    char *reason;
} mode_switch;

struct rf_judge {
    const rf_schema *schema;
    rf_sample_risks risks;
    rf_competence *competence;
    rf_track_record *track_record;
    rf_verdict *verdict;
    rf_learner *size_alone;
    struct {
        uint64_t labels, fair_rows; /* since the evidence last started afresh */
        uint64_t switches;
        int64_t modules_ms, evidence_ms; /* their dates, or 0 */
        uint64_t has_evidence, has_lapsed;
        int64_t furthest_ms; /* the latest date given since the last evidence, or 0 */
    } state;
    mode_switch switches[RF_SWITCHES_KEPT]; /* a ring, by the switch's number */
};

const char *rf_mode_name(rf_mode mode) {
    return mode == RF_MANAGEMENT ? "management" : "commissioning";
}

rf_judge *rf_judge_new(const rf_schema *schema) {
    rf_judge *self = g_new0(rf_judge, 1);
    self->schema = schema;
    self->risks = rf_sample_risks_make(schema);
    self->competence = rf_competence_new(schema);
    self->track_record = rf_track_record_new();
    self->verdict = rf_verdict_new(schema);
    self->size_alone = rf_size_alone_new(schema);
    return self;
}

void rf_judge_free(rf_judge *self) {
    if (!self)
        return;
    rf_sample_risks_clear(&self->risks);
    rf_competence_free(self->competence);
    rf_track_record_free(self->track_record);
    rf_verdict_free(self->verdict);
    rf_learner_free(self->size_alone);
    for (size_t s = 0; s < RF_SWITCHES_KEPT; s++)
        g_free(self->switches[s].reason);
    g_free(self);
}

rf_mode rf_judge_mode(const rf_judge *self) {
    return self->state.switches % 2 ? RF_MANAGEMENT : RF_COMMISSIONING;
}

static bool is_trusted(const rf_judge *self) {
    return rf_judge_mode(self) == RF_MANAGEMENT;
}

size_t rf_judge_switch_count(const rf_judge *self) {
    return self->state.switches;
}

const char *rf_judge_reason(const rf_judge *self, size_t switch_number) {
    return self->switches[switch_number % RF_SWITCHES_KEPT].reason;
}

/* Takes the reason. */
static void switch_mode(rf_judge *self, uint64_t era, char *reason) {
    mode_switch *slot = &self->switches[self->state.switches++ % RF_SWITCHES_KEPT];
    g_free(slot->reason);
    *slot = (mode_switch){era, reason};
    rf_competence_restart(self->competence);
}

static void start_afresh(rf_judge *self) {
    rf_competence_restart(self->competence);
    rf_verdict_restart(self->verdict);
    rf_sample_risks_reset(&self->risks);
    self->size_alone->kind->forget(self->size_alone->state);
    self->state.labels = self->state.fair_rows = 0;
}

static void revoke_trust(rf_judge *self, rf_learner *learner, uint64_t era, char *reason) {
    switch_mode(self, era, reason);
    start_afresh(self);
    if (learner->kind->forget)
        learner->kind->forget(learner->state);
}

static void note_evidence(rf_judge *self, int64_t time_ms) {
    self->state.evidence_ms = MAX(self->state.evidence_ms, time_ms);
    self->state.has_evidence = true;
    self->state.has_lapsed = false;
    self->state.furthest_ms = 0;
}

void rf_judge_set_per_line(rf_judge *self, bool is_per_line) {
    rf_verdict_set_per_line(self->verdict, is_per_line);
}

void rf_judge_set_date(rf_judge *self, int64_t time_ms) {
    self->state.modules_ms = time_ms;
    self->state.furthest_ms = MAX(self->state.furthest_ms, time_ms);
    if (self->state.has_evidence && !self->state.evidence_ms)
        self->state.evidence_ms = time_ms;
}

static char *lapse_words(const rf_judge *self) {
    g_autoptr(GDateTime) date = g_date_time_new_from_unix_utc(self->state.evidence_ms / 1000);
    g_autofree char *day = date ? g_date_time_format(date, "%F") : g_strdup("long ago");
    return g_strdup_printf("the latest evidence is about the modules of %s, and more than two "
                           "years of change have brought none",
                           day);
}

/* A sample comes when many modules have changed, so a date alone lets nothing lapse. */
void rf_judge_see_sample(rf_judge *self, const rf_block *sample, uint64_t era) {
    rf_sample_risks_see(&self->risks, sample);
    if (!self->state.has_evidence ||
        self->state.furthest_ms - self->state.evidence_ms <= LAPSE_DAYS * DAY_MS)
        return;
    if (is_trusted(self))
        switch_mode(self, era, lapse_words(self));
    start_afresh(self);
    rf_track_record_restart(self->track_record);
    self->state.has_evidence = false;
    self->state.has_lapsed = true;
}

/* Counts a fair row, and says whether it is in a group that is weighed. */
static bool takes_fair_row(rf_judge *self) {
    uint64_t number = self->state.fair_rows++;
    uint64_t step = 1ULL << g_bit_storage(number / ALL_WEIGHED_ROWS * 2 + 1) >> 1;
    return (number / RF_GROUP_ROWS & (step - 1)) == 0;
}

/* Returns false if the label showed that the model has stopped holding. */
static bool weigh_label(rf_judge *self, rf_learner *learner, rf_foreseen label, uint64_t era) {
    if (!is_trusted(self)) {
        /* In a sorted feed, the proof would rest on the few labels at which the class turns. */
        if (rf_competence_proves(self->competence, label) &&
            (!label.may_drift || rf_verdict_has_figures(self->verdict)))
            switch_mode(self, era, rf_competence_reason(self->competence));
        return true;
    }
    /* What people find by reading does not overrule what the fixes have shown. */
    if (rf_track_record_is_proven(self->track_record) ||
        !rf_competence_alarms(self->competence, label))
        return true;
    revoke_trust(self, learner, era, rf_competence_reason(self->competence));
    return false;
}

void rf_judge_weigh(rf_judge *self, rf_learner *learner, const rf_examples *examples,
                    const rf_answers *answers, uint64_t era) {
    rf_class target = self->schema->target;
    uint64_t learned = self->state.labels;
    for (size_t r = 0; r < examples->block.rows; r++) {
        uint8_t marks = examples->marks ? examples->marks[r] : 0;
        bool only_teaches = marks & (RF_MARK_REFERENCE | RF_MARK_REPEATED);
        self->risks.unseen += only_teaches;
        if (only_teaches || (examples->weights && examples->weights[r] == 0))
            continue;
        self->state.labels++;
        bool is_fair = rf_is_fair(marks);
        rf_foreseen label = {examples->classes[r] == target, is_fair && !(marks & RF_MARK_AUDIT),
                             answers->chances[target * answers->stride + r], NAN};
        if (is_fair && !isnan(label.risk))
            rf_verdict_count(self->verdict, label.in_class);
        if (is_fair && !takes_fair_row(self))
            continue;
        note_evidence(self, self->state.modules_ms);
        if (is_fair && !isnan(label.risk)) {
            rf_examples row = rf_examples_slice(examples, r, 1);
            rf_verdict_add(self->verdict, &row, label.risk);
            rf_learner_learn(self->size_alone, &row);
        }
        rf_sample_risks_refresh(&self->risks, learner, learned, !label.may_drift);
        label.mean_risk = self->risks.mean_risk;
        if (!weigh_label(self, learner, label, era))
            return; /* the era's other answers are the discarded model's */
    }
}

static bool brings_news(const rf_hits *hits) {
    for (size_t i = 0; i < hits->count; i++)
        if (hits->items[i].is_repeat)
            return false;
    return hits->count > 0;
}

void rf_judge_weigh_outcome(rf_judge *self, rf_learner *learner, const rf_examples *examples,
                            const double *risks, const rf_hits *hits, int64_t time_ms,
                            uint64_t era) {
    self->risks.unseen += examples->block.rows;
    if (hits->count > 0)
        note_evidence(self, time_ms);
    if (risks && brings_news(hits)) {
        rf_verdict_add_outcome(self->verdict, examples, risks);
        rf_learner_learn(self->size_alone, examples);
    }
    rf_track_ruling ruling = rf_track_record_weigh(self->track_record, hits, is_trusted(self));
    if (ruling == RF_TRACK_PROVEN)
        switch_mode(self, era, rf_track_record_reason(self->track_record));
    if (ruling == RF_TRACK_TURNED)
        revoke_trust(self, learner, era, rf_track_record_reason(self->track_record));
}

rf_learner *rf_judge_decider(const rf_judge *self, rf_learner *learner) {
    return rf_verdict_favours_size(self->verdict) ? self->size_alone : learner;
}

static double doubt_of(const rf_judge *self) {
    return rf_track_record_is_proven(self->track_record) ? rf_track_record_doubt(self->track_record)
                                                         : rf_competence_doubt(self->competence);
}

static double progress_of(const rf_judge *self) {
    return MAX(rf_competence_progress(self->competence),
               rf_track_record_progress(self->track_record));
}

static char *standing_words(const rf_judge *self) {
    if (self->state.has_lapsed) {
        g_autofree char *why = lapse_words(self);
        return g_strconcat(self->state.switches ? "no longer proven: " : "not yet proven: ", why,
                           NULL);
    }
    g_autofree char *of_outcomes = rf_track_record_summary(self->track_record);
    if (rf_track_record_is_proven(self->track_record))
        return g_steal_pointer(&of_outcomes);
    if (is_trusted(self))
        return g_strdup_printf("proven, and %s after %" PRIu64 " labels",
                               doubt_of(self) < 0.5 ? "holding" : "lately in doubt",
                               self->state.labels);
    if (of_outcomes &&
        rf_track_record_progress(self->track_record) >= rf_competence_progress(self->competence))
        return g_steal_pointer(&of_outcomes);
    g_autofree char *why = rf_verdict_is_sorted(self->verdict)
                               ? g_strdup("the labels came sorted by class, so the model could "
                                          "have scored by following their order")
                               : rf_competence_summary(self->competence);
    return g_strconcat(self->state.switches ? "not yet proven again: " : "not yet proven: ", why,
                       NULL);
}

/* Says whether further labels have stopped paying, and if so adds why to the summary. */
static bool note_plateau(const rf_judge *self, GString *summary) {
    const rf_sample_risks *risks = &self->risks;
    size_t length = summary->len;
    if (is_trusted(self) && risks->movement <= SETTLED_MOVEMENT)
        g_string_append_printf(summary,
                               "; further labels have stopped paying, as the last %" PRIu64
                               " changed only %.1f%% of the ranking",
                               risks->span, 100 * risks->movement);
    if (rf_competence_is_fruitless(self->competence) && !rf_verdict_is_sorted(self->verdict) &&
        !rf_verdict_beats_random(self->verdict, false))
        g_string_append(summary, "; further labels have stopped paying, as these measures seem to "
                                 "say little about the goal");
    return summary->len > length;
}

static const char *standing_name(const rf_judge *self) {
    if (is_trusted(self))
        return doubt_of(self) < 0.5 ? "proven" : "doubtful";
    return self->state.has_lapsed ? "lapsed" : "unproven";
}

json_t *rf_judge_evidence(const rf_judge *self, rf_learner *learner) {
    bool trusted = is_trusted(self);
    g_autofree char *standing = standing_words(self);
    g_autoptr(GString) summary = g_string_new(standing);
    if (!trusted && rf_verdict_beats_random(self->verdict, false))
        g_string_append(summary,
                        "; its order beats random, though its risks are not to be trusted");
    const rf_learner *decider = rf_judge_decider(self, learner);
    if (decider != learner)
        g_string_append_printf(summary, "; %s now ranks worse than size alone, so size decides",
                               learner->name);
    bool plateau = note_plateau(self, summary);
    json_t *evidence =
        json_pack("{ss ss ss so? sf sI sb}", "summary", summary->str, "standing",
                  standing_name(self), "decides", decider->name, "date",
                  self->state.evidence_ms ? json_integer(self->state.evidence_ms) : NULL,
                  "progress", trusted ? 1 : progress_of(self), "labels",
                  (json_int_t)self->state.labels, "plateau", plateau);
    json_object_update_new(
        evidence,
        json_pack("{so so so so}", "odds",
                  rf_json_number(trusted ? NAN : rf_competence_odds(self->competence)), "doubt",
                  rf_json_number(trusted ? doubt_of(self) : NAN), "movement",
                  rf_json_number(self->risks.movement), "mean_risk",
                  rf_json_number(rf_sample_risks_mean(&self->risks, learner, self->state.labels))));
    return evidence;
}

static size_t first_switch_kept(const rf_judge *self) {
    return self->state.switches - MIN(self->state.switches, (uint64_t)RF_SWITCHES_KEPT);
}

void rf_judge_report(const rf_judge *self, rf_learner *learner, json_t *report) {
    json_t *switches = json_array();
    for (size_t s = first_switch_kept(self); s < self->state.switches; s++) {
        const mode_switch *change = &self->switches[s % RF_SWITCHES_KEPT];
        json_array_append_new(switches,
                              json_pack("{sI ss ss?}", "era", (json_int_t)change->era, "mode",
                                        rf_mode_name(s % 2 ? RF_COMMISSIONING : RF_MANAGEMENT),
                                        "reason", change->reason));
    }
    json_object_update_new(report,
                           json_pack("{ss so so so}", "mode", rf_mode_name(rf_judge_mode(self)),
                                     "evidence", rf_judge_evidence(self, learner), "verdict",
                                     rf_verdict_document(self->verdict, is_trusted(self)),
                                     "switches", switches));
}

void rf_judge_save(const rf_judge *self, rf_writer *out) {
    RF_WRITE(out, self->state);
    for (size_t s = first_switch_kept(self); s < self->state.switches; s++) {
        rf_write_count(out, self->switches[s % RF_SWITCHES_KEPT].era);
        rf_write_text(out, rf_text_of(rf_judge_reason(self, s)));
    }
    rf_sample_risks_save(&self->risks, out);
    rf_competence_save(self->competence, out);
    rf_track_record_save(self->track_record, out);
    rf_verdict_save(self->verdict, out);
    self->size_alone->kind->save(self->size_alone->state, out);
}

void rf_judge_load(rf_judge *self, rf_reader *in) {
    RF_READ(in, self->state);
    for (size_t s = first_switch_kept(self); s < self->state.switches; s++) {
        uint64_t era = rf_read_count(in, 0);
        rf_text reason = rf_read_text(in);
        self->switches[s % RF_SWITCHES_KEPT] =
            (mode_switch){era, g_strndup(reason.bytes, reason.length)};
    }
    rf_sample_risks_load(&self->risks, in);
    rf_competence_load(self->competence, in);
    rf_track_record_load(self->track_record, in);
    rf_verdict_load(self->verdict, in);
    self->size_alone->kind->load(self->size_alone->state, in);
}
