#include "engine/learning/evaluation/history.h"

typedef struct {
    uint64_t tested;
    rf_scores **scores; /* one for each learner */
} span;

struct rf_history {
    const rf_schema *schema;
    const char *const *learners;
    size_t learner_count;
    uint64_t eras, span_eras;
    size_t span_count; /* the last one is open */
    span spans[RF_MOST_SPANS];
};

static void open_span(rf_history *self) {
    rf_scores **scores = g_new(rf_scores *, self->learner_count);
    for (size_t i = 0; i < self->learner_count; i++)
        scores[i] = rf_scores_new_coarse(self->schema);
    self->spans[self->span_count++] = (span){0, scores};
}

static void free_span(const rf_history *self, span *gone) {
    for (size_t i = 0; i < self->learner_count; i++)
        rf_scores_free(gone->scores[i]);
    g_free(gone->scores);
}

rf_history *rf_history_new(const rf_schema *schema, const char *const *learners) {
    rf_history *self = g_new(rf_history, 1);
    *self = (rf_history){schema, learners, g_strv_length((char **)learners), .span_eras = 1};
    open_span(self);
    return self;
}

void rf_history_free(rf_history *self) {
    if (!self)
        return;
    for (size_t s = 0; s < self->span_count; s++)
        free_span(self, &self->spans[s]);
    g_free(self);
}

size_t rf_history_room(const rf_history *self) {
    return self->span_count * self->span_eras - self->eras;
}

rf_scores *rf_history_scores(const rf_history *self, size_t learner) {
    return self->spans[self->span_count - 1].scores[learner];
}

static void merge_neighbours(rf_history *self) {
    for (size_t s = 0; s < self->span_count; s += 2) {
        span *pair = &self->spans[s];
        for (size_t i = 0; i < self->learner_count; i++)
            rf_scores_condense(pair[0].scores[i], pair[1].scores[i]);
        pair[0].tested += pair[1].tested;
        free_span(self, &pair[1]);
        self->spans[s / 2] = pair[0];
    }
    self->span_count /= 2;
    self->span_eras *= 2;
}

void rf_history_advance(rf_history *self, size_t eras, size_t tested) {
    g_assert(eras <= rf_history_room(self));
    self->eras += eras;
    self->spans[self->span_count - 1].tested += tested;
    if (rf_history_room(self))
        return;
    for (size_t i = 0; i < self->learner_count; i++)
        rf_scores_condense(rf_history_scores(self, i), NULL);
    if (self->span_count == RF_MOST_SPANS)
        merge_neighbours(self);
    open_span(self);
}

json_t *rf_history_document(const rf_history *self) {
    json_t *spans = json_array();
    for (size_t s = 0; s < self->span_count; s++) {
        const span *own = &self->spans[s];
        if (!own->tested)
            continue;
        json_t *learners = json_object();
        for (size_t i = 0; i < self->learner_count; i++)
            json_object_set_new(learners, self->learners[i], rf_scores_document(own->scores[i]));
        json_int_t first_era = s * self->span_eras + 1;
        json_int_t last_era = MIN((s + 1) * self->span_eras, self->eras);
        json_array_append_new(spans, json_pack("{sI sI sI so}", "first_era", first_era, "last_era",
                                               last_era, "tested", (json_int_t)own->tested,
                                               "learners", learners));
    }
    return spans;
}

void rf_history_save(const rf_history *self, rf_writer *out) {
    RF_WRITE(out, self->eras);
    RF_WRITE(out, self->span_eras);
    for (size_t s = 0; s < self->span_count; s++) {
        RF_WRITE(out, self->spans[s].tested);
        for (size_t i = 0; i < self->learner_count; i++)
            rf_scores_save(self->spans[s].scores[i], out);
    }
}

void rf_history_load(rf_history *self, rf_reader *in) {
    RF_READ(in, self->eras);
    RF_READ(in, self->span_eras);
    in->failed |= !self->span_eras || self->eras / self->span_eras >= RF_MOST_SPANS;
    for (size_t s = 0; !in->failed && s <= self->eras / self->span_eras; s++) {
        if (s)
            open_span(self);
        RF_READ(in, self->spans[s].tested);
        for (size_t i = 0; i < self->learner_count; i++)
            rf_scores_load(self->spans[s].scores[i], in);
    }
}
