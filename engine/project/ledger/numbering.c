#include "engine/project/ledger/numbering.h"

#include "engine/project/ledger/codecs.h"

/* This is also its stored form. */
typedef struct {
    uint64_t index, number;
} jump;

rf_numbering *rf_numbering_new(void) {
    return g_array_new(false, false, sizeof(jump));
}

uint64_t rf_number_of(const rf_numbering *self, size_t index) {
    const jump *jumps = (const jump *)self->data;
    size_t passed = 0;
    for (size_t end = self->len; passed < end;) {
        size_t middle = (passed + end) / 2;
        if (jumps[middle].index <= index)
            passed = middle + 1;
        else
            end = middle;
    }
    return passed ? jumps[passed - 1].number + index - jumps[passed - 1].index : index;
}

size_t rf_index_from(const rf_numbering *self, uint64_t number, size_t count) {
    size_t first = 0;
    while (first < count) {
        size_t middle = (first + count) / 2;
        if (rf_number_of(self, middle) < number)
            first = middle + 1;
        else
            count = middle;
    }
    return first;
}

void rf_numbering_save(const rf_numbering *self, const uint32_t *map, size_t count,
                       rf_writer *out) {
    g_autoptr(GArray) after = rf_numbering_new();
    jump next = {0, 0};
    for (size_t index = 0; index <= count; index++) {
        if (index < count && map[index] == RF_NONE)
            continue;
        uint64_t number = rf_number_of(self, index);
        if (number != next.number)
            g_array_append_vals(after, &(jump){next.index, number}, 1);
        next = (jump){next.index + 1, number + 1};
    }
    rf_write_items(out, after);
}
