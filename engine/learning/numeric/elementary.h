/* exp and log with no branch and no table, so that a loop that calls them vectorises.
 *
 * They use only the basic operations of IEEE 754, and so give the same bits on every CPU, which
 * libm does not. They are within a few units in the last place, and NAN gives NAN. */
#pragma once

#include <float.h>
#include <math.h>

#include "engine/learning/numeric/vector.h"

RF_INLINE uint64_t rf_bits_of(double value) {
    return (union {
               double value;
               uint64_t bits;
           }){value}
        .bits;
}

RF_INLINE double rf_double_of(uint64_t bits) {
    return (union {
               uint64_t bits;
               double value;
           }){bits}
        .value;
}

RF_INLINE uint32_t rf_float_bits_of(float value) {
    return (union {
               float value;
               uint32_t bits;
           }){value}
        .bits;
}

RF_INLINE float rf_float_of(uint32_t bits) {
    return (union {
               uint32_t bits;
               float value;
           }){bits}
        .value;
}

/* ln 2 in two parts. The first is short, so that its product with an exponent is exact. */
#define RF_LN2_HIGH 0x1.62e42fee00000p-1
#define RF_LN2_LOW 0x1.a39ef35793c76p-33

/* It is 0 below -708 and infinite above 709, so never subnormal.
 * e^x = 2^k * e^r, where k = round(x / ln 2), with Taylor's series for e^r. */
RF_INLINE double rf_exp(double x) {
    /* Adding 1.5 * 2^52 rounds to a whole number, and leaves that in the low bits. */
    double rounded = x * M_LOG2E + 0x1.8p52;
    double k = rounded - 0x1.8p52;
    double r = x - k * RF_LN2_HIGH - k * RF_LN2_LOW;
    double r2 = r * r;
    double r4 = r2 * r2;
    double low = (1. / 2 + r * (1. / 6)) + r2 * (1. / 24 + r * (1. / 120));
    double middle = (1. / 720 + r * (1. / 5040)) + r2 * (1. / 40320 + r * (1. / 362880));
    double high = (1. / 3628800 + r * (1. / 39916800)) + r2 * (1. / 479001600);
    double series = 1 + (r + r2 * (low + r4 * (middle + r4 * high)));
    double result = series * rf_double_of((rf_bits_of(rounded) + 1023) << 52);
    result = x < -708 ? 0 : result;
    return x > 709 ? INFINITY : result;
}

/* It is 0 below -87 and infinite above 88. */
RF_INLINE float rf_expf(float x) {
    float rounded = x * (float)M_LOG2E + 0x1.8p23F;
    float k = rounded - 0x1.8p23F;
    float r = x - k * 0x1.62e4p-1F - k * 0x1.7f7d1cp-20F;
    float r2 = r * r;
    float high = (1.F / 24 + r * (1.F / 120)) + r2 * (1.F / 720);
    float series = 1 + (r + r2 * ((1.F / 2 + r * (1.F / 6)) + r2 * high));
    float result = series * rf_float_of((rf_float_bits_of(rounded) + 127) << 23);
    result = x < -87 ? 0 : result;
    return x > 88 ? INFINITY : result;
}

/* For an x that is known to be positive, finite and not subnormal.
 * x = 2^k * m with m within a factor of sqrt 2 of 1, and ln m = 2 atanh((m - 1) / (m + 1)). */
RF_INLINE double rf_log_of_normal(double x) {
    uint64_t biased = (rf_bits_of(x) + (rf_bits_of(1) - rf_bits_of(M_SQRT1_2))) >> 52;
    double m = rf_double_of(rf_bits_of(x) - ((biased - 1023) << 52));
    double k = rf_double_of(biased | rf_bits_of(0x1p52)) - (0x1p52 + 1023);
    double s = (m - 1) / (m + 1);
    double s2 = s * s;
    double s4 = s2 * s2;
    double s8 = s4 * s4;
    double low = (2. / 3 + s2 * (2. / 5)) + s4 * (2. / 7 + s2 * (2. / 9));
    double high = (2. / 11 + s2 * (2. / 13)) + s4 * (2. / 15 + s2 * (2. / 17));
    double rest = s * s2 * (low + s8 * (high + s8 * (2. / 19)));
    return k * RF_LN2_HIGH + (2 * s + (rest + k * RF_LN2_LOW));
}

RF_INLINE double rf_log(double x) {
    double result = rf_log_of_normal(x < 0x1p-1022 ? x * 0x1p54 : x);
    result -= x < 0x1p-1022 ? 54 * M_LN2 : 0;
    result = x < INFINITY ? result : x;
    result = x == 0 ? -INFINITY : result;
    return x < 0 ? NAN : result;
}

RF_INLINE float rf_logf(float x) {
    uint32_t bits = rf_float_bits_of(x < 0x1p-126F ? x * 0x1p25F : x);
    uint32_t biased = (bits + (rf_float_bits_of(1) - rf_float_bits_of((float)M_SQRT1_2))) >> 23;
    float m = rf_float_of(bits - ((biased - 127) << 23));
    float k = (float)(int32_t)biased - (x < 0x1p-126F ? 127.F + 25 : 127.F);
    float s = (m - 1) / (m + 1);
    float s2 = s * s;
    float rest = s * s2 * ((2.F / 3 + s2 * (2.F / 5)) + s2 * s2 * (2.F / 7 + s2 * (2.F / 9)));
    float result = k * 0x1.62e4p-1F + (2 * s + (rest + k * 0x1.7f7d1cp-20F));
    result = x < INFINITY ? result : x;
    result = x == 0 ? -INFINITY : result;
    return x < 0 ? NAN : result;
}

/* ln(1 + x) for a finite x >= 0. The second term gives back what rounding 1 + x lost. */
RF_INLINE double rf_log1p(double x) {
    double sum = 1 + x;
    return rf_log_of_normal(sum) + (x - (sum - 1)) / sum;
}

/* A logarithm that copes with zeros and negatives. Measures of code are heavy-tailed, and this
 * makes them nearly normal. */
RF_INLINE double rf_signed_log(double x) {
    double magnitude = fabs(x) < DBL_MAX ? fabs(x) : DBL_MAX;
    return isnan(x) ? x : copysign(rf_log1p(magnitude), x);
}
