#include <criterion/criterion.h>

#include "engine/learning/table/reservoir.h"

TestSuite(reservoir, .timeout = 60);

Test(reservoir, every_example_is_as_likely_as_another_to_be_in_any_place) {
    enum { OFFERED = 10, CAPACITY = 4, TRIALS = 5000 };
    double cells[OFFERED];
    rf_class classes[OFFERED];
    for (size_t r = 0; r < OFFERED; r++)
        cells[r] = classes[r] = r;
    rf_examples examples = {{cells, OFFERED, OFFERED}, classes, cells, NULL, .counts = NULL};
    size_t counts[CAPACITY][OFFERED] = {0}, torn = 0;
    for (uint64_t seed = 0; seed < TRIALS; seed++) {
        rf_reservoir reservoir = rf_reservoir_make(1, CAPACITY, (rf_random){seed, 0, 0});
        for (uint32_t r = 0; r < OFFERED; r++)
            rf_reservoir_offer(&reservoir, &examples, r);
        const rf_frame *kept = reservoir.kept;
        for (size_t place = 0; place < kept->rows; place++) {
            counts[place][kept->classes[place]]++;
            torn += kept->cells[place] != kept->classes[place] ||
                    kept->weights[place] != kept->classes[place];
        }
        rf_reservoir_clear(&reservoir);
    }
    cr_assert_eq(torn, 0);
    /* 500 are expected, with a standard deviation of 21. */
    for (size_t place = 0; place < CAPACITY; place++)
        for (size_t r = 0; r < OFFERED; r++)
            cr_assert_float_eq((double)counts[place][r], 500.0, 85);
}
