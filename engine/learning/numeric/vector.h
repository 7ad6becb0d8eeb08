/* Vector code from one source, compiled for several CPUs and chosen at run time. */
#pragma once

#include <stdint.h>

/* Marks a static function that holds a hot loop; what it calls should be RF_INLINE. The order of
 * arithmetic is the source's on every CPU, so the results are too. Building with RF_PLAIN_CPU keeps
 * only the baseline, which lets a test show that. */
#if defined(__x86_64__) && !defined(__clang__) && !defined(RF_PLAIN_CPU)
#define RF_VECTORISED __attribute__((target_clones("default", "avx2", "arch=x86-64-v4")))
#else
#define RF_VECTORISED
#endif

#define RF_INLINE static inline __attribute__((always_inline))

/* These may be loaded from and stored to any array of their elements. */
typedef double rf_f64x2 __attribute__((vector_size(16), aligned(8), may_alias));
typedef double rf_f64x4 __attribute__((vector_size(32), aligned(8), may_alias));
typedef int64_t rf_i64x4 __attribute__((vector_size(32), aligned(8), may_alias));
typedef uint64_t rf_u64x4 __attribute__((vector_size(32), aligned(8), may_alias));
typedef float rf_f32x4 __attribute__((vector_size(16), aligned(4), may_alias));
typedef float rf_f32x8 __attribute__((vector_size(32), aligned(4), may_alias));
typedef int32_t rf_i32x8 __attribute__((vector_size(32), aligned(4), may_alias));

/* `yes` in the lanes where a comparison held, and `no` in the others. */
RF_INLINE rf_f64x4 rf_choose(rf_i64x4 holds, rf_f64x4 yes, rf_f64x4 no) {
    return (rf_f64x4)((holds & (rf_i64x4)yes) | (~holds & (rf_i64x4)no));
}

RF_INLINE rf_f64x4 rf_or_zero(rf_i64x4 holds, rf_f64x4 values) {
    return (rf_f64x4)(holds & (rf_i64x4)values);
}

RF_INLINE rf_f64x4 rf_magnitudes(rf_f64x4 values) {
    return (rf_f64x4)((rf_i64x4)values & INT64_MAX);
}

RF_INLINE double rf_sum_of_lanes(rf_f64x4 values) {
    return (values[0] + values[2]) + (values[1] + values[3]);
}

/* The same bits as rf_sum_of_lanes gives for each of four vectors. */
RF_INLINE rf_f64x4 rf_sums_of_lanes(const rf_f64x4 *four) {
    rf_f64x4 even = __builtin_shufflevector(four[0], four[2], 0, 1, 4, 5) +
                    __builtin_shufflevector(four[0], four[2], 2, 3, 6, 7);
    rf_f64x4 odd = __builtin_shufflevector(four[1], four[3], 0, 1, 4, 5) +
                   __builtin_shufflevector(four[1], four[3], 2, 3, 6, 7);
    return __builtin_shufflevector(even, odd, 0, 4, 2, 6) +
           __builtin_shufflevector(even, odd, 1, 5, 3, 7);
}

RF_INLINE int64_t rf_any_lane(rf_i64x4 holds) {
    return (holds[0] | holds[2]) | (holds[1] | holds[3]);
}

/* Holds in the lanes that are not NAN. */
RF_INLINE rf_i64x4 rf_numbers(rf_f64x4 values) {
    return values <= __builtin_inf();
}

RF_INLINE rf_f32x8 rf_all_eight(float value) {
    return (rf_f32x8){value, value, value, value, value, value, value, value};
}

/* One bit for each lane where a comparison held. */
RF_INLINE uint32_t rf_lane_bits(rf_i32x8 holds) {
    rf_i32x8 bits = holds & (rf_i32x8){1, 2, 4, 8, 16, 32, 64, 128};
    uint64_t pairs = rf_any_lane((rf_i64x4)bits);
    return (uint32_t)(pairs | pairs >> 32);
}

/* The lane with the least value, to within 1e-6 of it, among those whose bit is set. No value may
 * be negative or NAN: the bits of such floats are in the order of integers. */
RF_INLINE uint32_t rf_least_lane(rf_f32x8 values, uint32_t among) {
    rf_i32x8 lanes = {0, 1, 2, 3, 4, 5, 6, 7};
    rf_i32x8 left_out = ((rf_i32x8){1, 2, 4, 8, 16, 32, 64, 128} & (int32_t)among) == 0;
    int32_t keys[8];
    *(rf_i32x8 *)keys = (((rf_i32x8)values | left_out) & (INT32_MAX & ~7)) | lanes;
    int32_t least = INT32_MAX;
#pragma GCC unroll 1
    for (int lane = 0; lane < 8; lane++)
        least = keys[lane] < least ? keys[lane] : least;
    return least & 7;
}
