#include "engine/learning/table/reservoir.h"

rf_reservoir rf_reservoir_make(size_t columns, size_t capacity, rf_random random) {
    return (rf_reservoir){rf_frame_new(columns), capacity, 0, random};
}

void rf_reservoir_clear(rf_reservoir *self) {
    rf_frame_free(self->kept);
}

/* A new example takes a random place, and its holder moves to the end if there is room. So the
 * examples are always in random order, which a one-pass fit needs when a file is sorted. */
size_t rf_reservoir_offer(rf_reservoir *self, const rf_examples *examples, uint32_t row) {
    rf_frame *kept = self->kept;
    size_t place = rf_random_below(&self->random, ++self->offered);
    if (kept->rows < self->capacity) {
        size_t last = kept->rows;
        rf_frame_resize(kept, last + 1);
        for (size_t c = 0; c < kept->columns && place < last; c++)
            rf_frame_column(kept, c)[last] = rf_frame_column(kept, c)[place];
        kept->classes[last] = kept->classes[place];
        kept->weights[last] = kept->weights[place];
    }
    if (place >= kept->rows)
        return place;
    for (size_t c = 0; c < kept->columns; c++)
        rf_frame_column(kept, c)[place] = rf_block_column(&examples->block, c)[row];
    kept->classes[place] = examples->classes[row];
    kept->weights[place] = examples->weights ? examples->weights[row] : 1;
    return place;
}

void rf_reservoir_empty(rf_reservoir *self) {
    rf_frame_resize(self->kept, 0);
    self->offered = 0;
}

void rf_reservoir_save(const rf_reservoir *self, rf_writer *out) {
    rf_frame_save(self->kept, out);
    RF_WRITE(out, self->offered);
    RF_WRITE(out, self->random.counter);
}

void rf_reservoir_load(rf_reservoir *self, rf_reader *in) {
    rf_frame_load(self->kept, in);
    RF_READ(in, self->offered);
    RF_READ(in, self->random.counter);
    in->failed |= self->kept->rows != MIN(self->offered, self->capacity);
}
