#include "engine/learning/evaluation/history.h"

typedef struct {
    uint64_t tested;
    rf_scores *scores;
} span;

struct rf_history {
    const rf_schema *schema;
    uint64_t eras, span_eras;
    size_t span_count; /* the last one is open */
    span spans[RF_MOST_SPANS];
};

static void open_span(rf_history *self) {
    self->spans[self->span_count++] = (span){0, rf_scores_new_coarse(self->schema)};
}

rf_history *rf_history_new(const rf_schema *schema) {
    rf_history *self = g_new(rf_history, 1);
    *self = (rf_history){schema, .span_eras = 1};
    open_span(self);
    return self;
}

void rf_history_free(rf_history *self) {
    for (size_t s = 0; self && s < self->span_count; s++)
        rf_scores_free(self->spans[s].scores);
    g_free(self);
}

size_t rf_history_room(const rf_history *self) {
    return self->span_count * self->span_eras - self->eras;
}

rf_scores *rf_history_scores(const rf_history *self) {
    return self->spans[self->span_count - 1].scores;
}

static void merge_neighbours(rf_history *self) {
    for (size_t s = 0; s < self->span_count; s += 2) {
        span *pair = &self->spans[s];
        rf_scores_condense(pair[0].scores, pair[1].scores);
        pair[0].tested += pair[1].tested;
        rf_scores_free(pair[1].scores);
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
    rf_scores_condense(rf_history_scores(self), NULL);
    if (self->span_count == RF_MOST_SPANS)
        merge_neighbours(self);
    open_span(self);
}

static json_t *span_document(const rf_history *self, size_t s) {
    json_int_t first_era = s * self->span_eras + 1;
    json_int_t last_era = MIN((s + 1) * self->span_eras, self->eras);
    return json_pack("{sI sI sI s{}}", "first_era", first_era, "last_era", last_era, "tested",
                     (json_int_t)self->spans[s].tested, "learners");
}

void rf_history_report(const rf_history *self, const char *learner, json_t *spans) {
    for (size_t s = 0, place = 0; s < self->span_count; s++) {
        if (!self->spans[s].tested)
            continue;
        if (place == json_array_size(spans))
            json_array_append_new(spans, span_document(self, s));
        json_object_set_new(json_object_get(json_array_get(spans, place++), "learners"), learner,
                            rf_scores_document(self->spans[s].scores));
    }
}

void rf_history_save(const rf_history *self, rf_writer *out) {
    RF_WRITE(out, self->eras);
    RF_WRITE(out, self->span_eras);
    for (size_t s = 0; s < self->span_count; s++) {
        RF_WRITE(out, self->spans[s].tested);
        rf_scores_save(self->spans[s].scores, out);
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
        rf_scores_load(self->spans[s].scores, in);
    }
}
