#include "engine/learning/evaluation/sketch.h"

#include "engine/learning/numeric/elementary.h"
#include "engine/learning/numeric/sort.h"

enum { MOST_LOOSE = 256, SEARCHES_AT_ONCE = 8 };

/* Merging takes only this share of what a gap has free, so that points can drop in unsorted. */
static const double MERGED_FILL = 0.75;

/* A value whose rank is tracked. In the gap below it, ranks are uncertain by `under + slack`. */
typedef struct {
    double value;
    double at;    /* the weight known to have just this value */
    double under; /* other weight known to be at most this value, but not at most the one before */
    double slack; /* weight counted further up that may yet be at most this value */
} knot;

static knot *knots_of(const GArray *array) {
    return (knot *)array->data;
}

static rf_point *points_of(const GArray *array) {
    return (rf_point *)array->data;
}

static void set_loose(rf_sketch *self, const void *points, size_t count) {
    g_free(self->loose);
    self->loose = g_memdup2(points, count * sizeof(rf_point));
    self->loose_count = self->loose_room = count;
}

rf_sketch *rf_sketch_new(double tolerance) {
    rf_sketch *self = g_new(rf_sketch, 1);
    *self = (rf_sketch){tolerance, .knots = g_array_new(false, false, sizeof(knot))};
    return self;
}

rf_sketch *rf_sketch_copy(const rf_sketch *self) {
    rf_sketch *copy = g_new(rf_sketch, 1);
    *copy = (rf_sketch){self->tolerance, self->total, .knots = g_array_copy(self->knots)};
    set_loose(copy, self->loose, self->loose_count);
    return copy;
}

void rf_sketch_free(rf_sketch *self) {
    if (!self)
        return;
    g_array_unref(self->knots);
    g_free(self->loose);
    g_free(self);
}

/* For each of a few points, the first knot that is not below it, or else the last. The searches
 * go in step, so that none waits for its own loads, and compare bits, whose order is the same. */
static void locate(const GArray *knots, const rf_point *points, size_t count, knot **found) {
    uint64_t values[SEARCHES_AT_ONCE];
    size_t places[SEARCHES_AT_ONCE] = {0};
    for (size_t i = 0; i < SEARCHES_AT_ONCE; i++)
        values[i] = rf_bits_of(points[MIN(i, count - 1)].value);
    for (size_t left = knots->len; left > 1; left -= left / 2) {
        const char *probe = (const char *)(knots_of(knots) + left / 2 - 1);
        size_t step = left / 2 * sizeof(knot);
#pragma GCC unroll 8
        for (size_t i = 0; i < SEARCHES_AT_ONCE; i++)
            places[i] += step & -(size_t)(rf_bits_of(((const knot *)(probe + places[i]))->value) <
                                          values[i]);
    }
    for (size_t i = 0; i < SEARCHES_AT_ONCE; i++)
        found[i] = (knot *)(knots->data + places[i]);
}

/* Drops loose points onto knots, and into gaps that have room. The rest stay loose. */
static void absorb(rf_sketch *self) {
    rf_point *points = self->loose;
    size_t count = self->loose_count;
    double room = self->tolerance * self->total;
    size_t kept = 0;
    for (size_t first = 0; first < count; first += SEARCHES_AT_ONCE) {
        knot *found[SEARCHES_AT_ONCE];
        size_t step = MIN(count - first, SEARCHES_AT_ONCE);
        locate(self->knots, points + first, step, found);
        for (size_t i = 0; i < step; i++) {
            rf_point point = points[first + i];
            knot *above = found[i];
            if (point.value == above->value)
                above->at += point.weight;
            else if (point.value < above->value && above != knots_of(self->knots) &&
                     above->under + above->slack + point.weight <= room)
                above->under += point.weight;
            else
                points[kept++] = point;
        }
    }
    self->loose_count = kept;
}

/* Appends a knot, in place of the last one if the joint gap has room. The least one stays. */
static inline size_t append_knot(knot *knots, size_t count, knot next, double room) {
    if (count && knots[count - 1].value == next.value) {
        knots[count - 1].at += next.at;
        return count;
    }
    if (count > 1) {
        double under = next.under + knots[count - 1].under + knots[count - 1].at;
        if (under <= MERGED_FILL * (room - next.slack)) {
            next.under = under;
            count--;
        }
    }
    knots[count] = next;
    return count + 1;
}

static uint32_t *rising_order(const rf_point *points, size_t count) {
    g_autofree double *values = g_new(double, count + 1);
    for (size_t i = 0; i < count; i++)
        values[i] = points[i].value;
    uint32_t *order = g_new(uint32_t, count + 1);
    rf_argsort(values, count, order);
    return order;
}

/* The knots with the loose points sorted in among them. */
static GArray *all_knots(const rf_sketch *self, double room) {
    g_autofree uint32_t *order = rising_order(self->loose, self->loose_count);
    const knot *old = knots_of(self->knots);
    size_t old_count = self->knots->len;
    GArray *merged = g_array_new(false, false, sizeof(knot));
    knot *knots = knots_of(g_array_set_size(merged, old_count + self->loose_count));
    size_t count = 0;
    size_t next = 0;
    for (size_t i = 0; i < self->loose_count; i++) {
        rf_point point = self->loose[order[i]];
        while (next < old_count && old[next].value <= point.value)
            count = append_knot(knots, count, old[next++], room);
        double slack = next < old_count ? old[next].under + old[next].slack : 0;
        count = append_knot(knots, count, (knot){point.value, point.weight, 0, slack}, room);
    }
    while (next < old_count)
        count = append_knot(knots, count, old[next++], room);
    return g_array_set_size(merged, count);
}

void rf_sketch_settle(rf_sketch *self) {
    if (self->loose_room < MOST_LOOSE) {
        self->loose_room = CLAMP(4 * self->loose_room, 4, MOST_LOOSE);
        self->loose = g_renew(rf_point, self->loose, self->loose_room);
        return;
    }
    if (self->knots->len)
        absorb(self);
    if (self->loose_count <= MOST_LOOSE / 2)
        return;
    GArray *knots = all_knots(self, self->tolerance * self->total);
    g_array_unref(self->knots);
    self->knots = knots;
    self->loose_count = 0;
}

/* Rising points whose cumulative weight runs midway between the bounds on the true one. */
static GArray *estimate(const rf_sketch *self) {
    g_autoptr(GArray) all = all_knots(self, -1);
    const knot *knots = knots_of(all);
    GArray *points = g_array_set_size(g_array_new(false, false, sizeof(rf_point)), all->len);
    for (size_t i = 0; i < all->len; i++) {
        double doubt_above = i + 1 < all->len ? knots[i + 1].under + knots[i + 1].slack : 0;
        double weight = knots[i].at + (knots[i].under - knots[i].slack + doubt_above) / 2;
        points_of(points)[i] = (rf_point){knots[i].value, weight};
    }
    return points;
}

void rf_sketch_mirror(rf_sketch *self) {
    g_autoptr(GArray) old = all_knots(self, -1);
    self->loose_count = 0;
    g_array_set_size(self->knots, old->len);
    /* Each gap keeps its doubt, and now lies below the knot at its other end. */
    for (size_t i = 0; i < old->len; i++) {
        const knot *from = &knots_of(old)[i];
        double doubt = i + 1 < old->len ? from[1].under + from[1].slack : 0;
        knots_of(self->knots)[old->len - 1 - i] =
            (knot){MAX(1 - from->value, 0), from->at, doubt - from->slack, from->slack};
    }
}

/* Replaces each light run of rising points by the one at its middle. */
static void thin(GArray *array, double room) {
    rf_point *points = points_of(array);
    size_t kept = 0;
    for (size_t first = 0, end; first < array->len; first = end) {
        double weight = points[first].weight;
        for (end = first + 1; end < array->len && weight + points[end].weight <= room; end++)
            weight += points[end].weight;
        size_t middle = first;
        double below = points[first].weight;
        /* Medians of even runs lean low and high in turn, so that the errors cancel. */
        while (middle + 1 < end && (kept % 2 ? 2 * below <= weight : 2 * below < weight))
            below += points[++middle].weight;
        points[kept++] = (rf_point){points[middle].value, weight};
    }
    g_array_set_size(array, kept);
}

void rf_sketch_condense(rf_sketch *self, const rf_sketch *other) {
    g_autoptr(GArray) points = estimate(self);
    g_array_set_size(self->knots, 0);
    if (other) {
        g_autoptr(GArray) theirs = estimate(other);
        g_array_append_vals(points, theirs->data, theirs->len);
        set_loose(self, points->data, points->len);
        self->total += other->total;
        g_array_unref(points);
        points = estimate(self);
    }
    thin(points, self->tolerance * self->total);
    set_loose(self, points->data, points->len);
}

double rf_sketch_chance_above(const rf_sketch *self, const rf_sketch *other) {
    if (self->total == 0 || other->total == 0)
        return NAN;
    g_autoptr(GArray) ours = estimate(self);
    g_autoptr(GArray) theirs = estimate(other);
    const rf_point *rivals = points_of(theirs);
    double below = 0;
    double wins = 0;
    size_t next = 0;
    for (size_t i = 0; i < ours->len; i++) {
        rf_point point = points_of(ours)[i];
        while (next < theirs->len && rivals[next].value < point.value)
            below += rivals[next++].weight;
        double tied = 0;
        for (size_t j = next; j < theirs->len && rivals[j].value == point.value; j++)
            tied += rivals[j].weight;
        wins += point.weight * ((below + tied / 2) / other->total);
    }
    return CLAMP(wins / self->total, 0, 1);
}

void rf_sketch_save(const rf_sketch *self, rf_writer *out) {
    RF_WRITE(out, self->total);
    rf_write_count(out, self->knots->len);
    RF_WRITE_ARRAY(out, knots_of(self->knots), self->knots->len);
    rf_write_count(out, self->loose_count);
    RF_WRITE_ARRAY(out, self->loose, self->loose_count);
}

void rf_sketch_load(rf_sketch *self, rf_reader *in) {
    RF_READ(in, self->total);
    g_array_set_size(self->knots, rf_read_count(in, sizeof(knot)));
    RF_READ_ARRAY(in, knots_of(self->knots), self->knots->len);
    size_t count = rf_read_count(in, sizeof(rf_point));
    set_loose(self, rf_read_view(in, count * sizeof(rf_point)), count);
}
