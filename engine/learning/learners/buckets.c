#include "engine/learning/learners/buckets.h"

#include "engine/learning/codecs/packed_cells.h"
#include "engine/learning/numeric/elementary.h"
#include "engine/learning/numeric/sort.h"

/* Past the exact limit, neighbours merge down to at most half of MOST_MERGED each time. */
enum { LEAST_BUCKET_WEIGHT = 6, MOST_MERGED = 2048 };
enum { HINT_BITS = 13, SEARCHES_WORTH_HINTS = 8192 };

/* One value, or a run of merged ones. */
typedef struct {
    double low, high;
    rf_class class; /* that the rule says */
    bool full;      /* whether its bucket has reached the least weight by here */
    bool alone;     /* whether it is full without the bins before it */
    double weights[];
} bin;

struct rf_buckets {
    size_t class_count;
    uint64_t count, most;
    size_t room;
    /* In rising order. The bins stay where they are, so an insertion moves few bytes. */
    double *lows;
    uint16_t *slots;
    char *bins;
    double right;
    /* For a hash of a value's leading bits, a slot that has held such a value; or NULL. */
    uint16_t *hints;
    size_t searches;
};

static size_t bin_bytes(const rf_buckets *self) {
    return sizeof(bin) + self->class_count * sizeof(double);
}

static bin *bin_in(const rf_buckets *self, size_t slot) {
    return (bin *)(self->bins + slot * bin_bytes(self));
}

static bin *bin_at(const rf_buckets *self, size_t place) {
    return bin_in(self, self->slots[place]);
}

rf_buckets *rf_buckets_new(void) {
    rf_buckets *self = g_new0(rf_buckets, 1);
    self->most = RF_EXACT_VALUES;
    return self;
}

void rf_buckets_free(rf_buckets *self) {
    if (!self)
        return;
    g_free(self->lows);
    g_free(self->slots);
    g_free(self->bins);
    g_free(self->hints);
    g_free(self);
}

static void reserve(rf_buckets *self, size_t room, size_t class_count) {
    size_t old_bytes = bin_bytes(self);
    self->class_count = class_count;
    char *bins = g_malloc0_n(room, bin_bytes(self));
    for (size_t slot = 0; slot < self->count; slot++)
        memcpy(bins + slot * bin_bytes(self), self->bins + slot * old_bytes, old_bytes);
    g_free(self->bins);
    self->bins = bins;
    self->lows = g_renew(double, self->lows, room);
    self->slots = g_renew(uint16_t, self->slots, room);
    self->room = room;
}

static double weight_of_bin(const rf_buckets *self, const bin *own) {
    double weight = 0;
    for (size_t k = 0; k < self->class_count; k++)
        weight += own->weights[k];
    return weight;
}

static inline void assign(rf_buckets *self, bin *own, rf_class class, bool full) {
    self->right += own->weights[class] - own->weights[own->class];
    own->class = class;
    own->full = full;
    own->alone = false;
}

/* Starts a bucket at `first`, and finds the place at which it is full, or else the last. */
static size_t fill(const rf_buckets *self, size_t first, rf_class *class, bool *full) {
    double weights[RF_MAX_CLASSES];
    for (size_t place = first;; place++) {
        const bin *own = bin_at(self, place);
        *full = false;
        for (size_t k = 0; k < self->class_count; k++) {
            weights[k] = own->weights[k] + (place > first ? weights[k] : 0);
            *full |= weights[k] >= LEAST_BUCKET_WEIGHT;
        }
        if (*full || place + 1 == self->count) {
            *class = rf_heaviest_class(weights, self->class_count);
            return place;
        }
    }
}

/* Mends the rule after changes from `first` to `last`. What follows a full bucket depends on that
 * bucket's class alone, so the work ends at the first such place that is as it was. */
static void mend(rf_buckets *self, size_t first, size_t last) {
    while (first && !bin_at(self, first - 1)->full)
        first--;
    rf_class class = first ? bin_at(self, first - 1)->class : RF_NO_CLASS;
    while (first < self->count) {
        size_t end = first;
        bool full = true;
        if (rf_heaviest_class(bin_at(self, first)->weights, self->class_count) != class)
            end = fill(self, first, &class, &full);
        bin *closing = bin_at(self, end);
        bool alone = full && first == end;
        bool as_it_was = end >= last && closing->full && closing->class == class;
        for (; first <= end; first++)
            assign(self, bin_at(self, first), class, full && first == end);
        closing->alone = alone;
        if (as_it_was)
            return;
    }
}

/* For bins that have only their weights. */
static void make_rule(rf_buckets *self) {
    self->right = 0;
    for (size_t place = 0; place < self->count; place++)
        self->right += bin_at(self, place)->weights[0];
    mend(self, 0, self->count);
}

/* Merges light neighbours. Any two bins in a row then outweigh `room`, which bounds their count. */
static void merge_neighbours(rf_buckets *self) {
    double total = 0;
    for (size_t place = 0; place < self->count; place++)
        total += weight_of_bin(self, bin_at(self, place));
    double room = 4 * total / MOST_MERGED;
    char *bins = g_malloc0_n(self->room, bin_bytes(self));
    bin *open = NULL;
    size_t kept = 0;
    for (size_t place = 0; place < self->count; place++) {
        const bin *own = bin_at(self, place);
        if (!open || weight_of_bin(self, open) + weight_of_bin(self, own) > room) {
            open = (bin *)(bins + kept * bin_bytes(self));
            self->lows[kept] = open->low = own->low;
            self->slots[kept] = kept;
            kept++;
        }
        open->high = own->high;
        for (size_t k = 0; k < self->class_count; k++)
            open->weights[k] += own->weights[k];
    }
    g_free(self->bins);
    self->bins = bins;
    self->count = kept;
    self->most = MOST_MERGED;
    make_rule(self);
}

/* The last place whose bin starts at or below the value, or else 0. */
static inline size_t place_of(const rf_buckets *self, double value) {
    if (self->count && self->lows[self->count - 1] <= value)
        return self->count - 1;
    const double *from = self->lows;
    for (size_t left = self->count; left > 1; left -= left / 2)
        from = from[left / 2] <= value ? from + left / 2 : from;
    return from - self->lows;
}

static size_t place_for(rf_buckets *self, double value) {
    size_t place = place_of(self, value);
    if (self->count && value >= self->lows[place]) {
        if (value <= bin_at(self, place)->high)
            return place;
        place++;
    }
    if (self->count == self->room)
        reserve(self, CLAMP(2 * self->room, 16, self->most + 1), self->class_count);
    size_t after = self->count - place;
    memmove(self->lows + place + 1, self->lows + place, after * sizeof *self->lows);
    memmove(self->slots + place + 1, self->slots + place, after * sizeof *self->slots);
    self->lows[place] = value;
    self->slots[place] = self->count++;
    bin_at(self, place)->low = bin_at(self, place)->high = value;
    return place;
}

static inline uint16_t *hint_for(const rf_buckets *self, double value) {
    return &self->hints[(rf_bits_of(value) >> 42) * 0x9e3779b97f4a7c15U >> (64 - HINT_BITS)];
}

/* The bin that a hint leads to, if the value is in it. */
static inline bin *hinted_bin(const rf_buckets *self, double value) {
    size_t slot = self->hints ? *hint_for(self, value) : SIZE_MAX;
    bin *own = slot < self->count ? bin_in(self, slot) : NULL;
    return own && (value >= own->low) & (value <= own->high) ? own : NULL;
}

static bin *bin_for(rf_buckets *self, double value) {
    size_t place = place_for(self, value);
    if (!self->hints && ++self->searches > SEARCHES_WORTH_HINTS)
        self->hints = g_new0(uint16_t, 1 << HINT_BITS);
    if (self->hints)
        *hint_for(self, value) = self->slots[place];
    return bin_at(self, place);
}

/* Adds a row, and says whether the rule surely stands. Most do, once there are many. */
static inline bool add_to(rf_buckets *self, bin *own, rf_class class, double weight) {
    own->weights[class] += weight;
    self->right += weight * (own->class == class);
    return own->alone & ((own->class == class) | (own->weights[class] < own->weights[own->class]));
}

static inline void learn_cell(rf_buckets *self, double value, rf_class class, double weight,
                              bool mends) {
    bin *own = hinted_bin(self, value);
    if (add_to(self, own ? own : bin_for(self, value), class, weight))
        return;
    if (self->count > self->most) {
        merge_neighbours(self);
    } else if (mends) {
        size_t place = place_of(self, value);
        mend(self, place, place);
    }
}

/* The first rows go in by rising value, so that each lands at the end. */
static void learn_first(rf_buckets *self, const double *cells, const rf_examples *examples) {
    g_autofree uint32_t *order = g_new(uint32_t, examples->block.rows + 1);
    rf_argsort(cells, examples->block.rows, order);
    for (const uint32_t *r = order; r < order + examples->block.rows; r++)
        if (!isnan(cells[*r]) && rf_weight_of_row(examples, *r) > 0)
            learn_cell(self, cells[*r], examples->classes[*r], rf_weight_of_row(examples, *r),
                       false);
}

bool rf_buckets_learn(rf_buckets *self, const double *cells, const rf_examples *examples,
                      size_t class_count) {
    if (class_count > self->class_count)
        reserve(self, MAX(self->room, 1), class_count);
    size_t rows = examples->block.rows;
    bool is_first = self->count == 0, mends_once = is_first || rows > 1 + self->count / 4,
         is_whole = true;
    if (is_first)
        learn_first(self, cells, examples);
    for (size_t r = 0; r < rows; r++) {
        double weight = rf_weight_of_row(examples, r);
        if (isnan(cells[r]))
            is_whole = false;
        else if (weight > 0 && !is_first)
            learn_cell(self, cells[r], examples->classes[r], weight, !mends_once);
    }
    if (mends_once)
        mend(self, 0, self->count);
    return is_whole;
}

double rf_buckets_right(const rf_buckets *self) {
    return self->right;
}

size_t rf_buckets_value_count(const rf_buckets *self) {
    return self->count;
}

/* Midway to the next bin, but above this one even if no number lies between them. */
static double cut_after(const rf_buckets *self, size_t place) {
    double high = bin_at(self, place)->high;
    double middle = high / 2 + self->lows[place + 1] / 2;
    return middle > high ? middle : self->lows[place + 1];
}

static size_t nearest_place(const rf_buckets *self, double value) {
    size_t place = place_of(self, value);
    return place + (place + 1 < self->count && value >= cut_after(self, place));
}

rf_class rf_buckets_class(const rf_buckets *self, double value) {
    return bin_at(self, nearest_place(self, value))->class;
}

double rf_buckets_next_cut(const rf_buckets *self, double value) {
    for (size_t place = nearest_place(self, value); place + 1 < self->count; place++)
        if (bin_at(self, place)->class != bin_at(self, place + 1)->class)
            return cut_after(self, place);
    return INFINITY;
}

/* The rule follows from the weights. A high differs from its low only once bins have merged. */
void rf_buckets_save(const rf_buckets *self, rf_writer *out) {
    bool has_merged = self->most == MOST_MERGED;
    rf_write_count(out, has_merged);
    rf_write_count(out, self->count);
    if (self->count == 0)
        return;
    rf_write_packed(out, self->lows, self->count);
    g_autofree double *values = g_new(double, self->count);
    for (size_t place = 0; place < self->count; place++)
        values[place] = bin_at(self, place)->high;
    if (has_merged)
        rf_write_packed(out, values, self->count);
    for (size_t k = 0; k < self->class_count; k++) {
        for (size_t place = 0; place < self->count; place++)
            values[place] = bin_at(self, place)->weights[k];
        rf_write_packed(out, values, self->count);
    }
    RF_WRITE(out, self->right);
}

static void load_ranges(rf_buckets *self, rf_reader *in, double *highs) {
    rf_read_packed(in, self->lows, self->count);
    if (self->most == MOST_MERGED)
        rf_read_packed(in, highs, self->count);
    else
        memcpy(highs, self->lows, self->count * sizeof *highs);
    for (size_t place = 0; place < self->count; place++) {
        double low = self->lows[place], high = highs[place];
        in->failed |=
            !(isfinite(low) && isfinite(high) && low <= high) || (place && low <= highs[place - 1]);
        self->slots[place] = place;
        bin_at(self, place)->low = low;
        bin_at(self, place)->high = high;
    }
}

void rf_buckets_load(rf_buckets *self, size_t class_count, rf_reader *in) {
    self->most = rf_read_below(in, 2) ? MOST_MERGED : RF_EXACT_VALUES;
    size_t count = rf_read_count(in, 1 + class_count);
    in->failed |= count > self->most || (count && !class_count);
    if (in->failed || count == 0)
        return;
    reserve(self, count, class_count);
    self->count = count;
    g_autofree double *values = g_new0(double, count);
    load_ranges(self, in, values);
    for (size_t k = 0; k < class_count; k++) {
        rf_read_packed(in, values, count);
        for (size_t place = 0; place < count; place++) {
            in->failed |= !(values[place] >= 0 && isfinite(values[place]));
            bin_at(self, place)->weights[k] = values[place];
        }
    }
    make_rule(self);
    rf_read_finite(in, &self->right, 1);
}
