#include "engine/learning/numeric/matrix.h"

#include <glib.h>
#include <math.h>

#include "engine/learning/numeric/vector.h"

#define LANES(pointer) (*(rf_f64x4 *)(pointer))

RF_VECTORISED static double dot(const double *a, const double *b, size_t count) {
    rf_f64x4 even = {0}, odd = {0};
    size_t i = 0;
    for (; i + 8 <= count; i += 8) {
        even += LANES(a + i) * LANES(b + i);
        odd += LANES(a + i + 4) * LANES(b + i + 4);
    }
    even += odd;
    double sum = (even[0] + even[1]) + (even[2] + even[3]);
    for (; i < count; i++)
        sum += a[i] * b[i];
    return sum;
}

double rf_dot(const double *a, const double *b, size_t count) {
    return dot(a, b, count);
}

/* to += scale·from, for each of `rows` rows of `to` with its own scale. It goes from the last row
 * up, as a product that has just read the matrix has left those rows in the cache. */
RF_VECTORISED static void add_multiples(double *restrict to, const double *scales, double sign,
                                        size_t rows, const double *restrict from, size_t count) {
    for (size_t r = rows; r-- > 0;) {
        double scale = sign * scales[r];
        for (size_t i = 0; i < count; i++)
            to[r * count + i] += scale * from[i];
    }
}

void rf_add_scaled(double *to, double scale, const double *from, size_t count) {
    add_multiples(to, &scale, 1, 1, from, count);
}

void rf_matrix_add_outer(double *matrix, double scale, const double *v, size_t size) {
    /* With the root of the scale on both sides, cells ij and ji get the same product. */
    double *scaled = g_newa(double, size + 1), root = sqrt(fabs(scale));
    for (size_t i = 0; i < size; i++)
        scaled[i] = root * v[i];
    add_multiples(matrix, scaled, copysign(1, scale), size, scaled, size);
}

/* A tile of the product, `height` rows by `vectors` vectors, summed in registers. Every cell is
 * summed in the same order, whatever tile it falls in. */
RF_INLINE void multiply_tile(double *product, const double *a, const double *b, size_t inner,
                             size_t columns, size_t height, size_t vectors) {
    rf_f64x4 sums[8] = {0};
    for (size_t i = 0; i < inner; i++)
        for (size_t t = 0; t < height * vectors; t++)
            sums[t] += a[t / vectors * inner + i] * LANES(b + i * columns + t % vectors * 4);
    for (size_t t = 0; t < height * vectors; t++)
        LANES(product + t / vectors * columns + t % vectors * 4) = sums[t];
}

RF_INLINE void multiply_band(double *product, const double *a, const double *b, size_t inner,
                             size_t columns, size_t height) {
    size_t c = 0;
    for (; c + 32 / height <= columns; c += 32 / height)
        multiply_tile(product + c, a, b + c, inner, columns, height, 8 / height);
    for (; c + 8 <= columns; c += 8)
        multiply_tile(product + c, a, b + c, inner, columns, height, 2);
    for (; c < columns; c++)
        for (size_t r = 0; r < height; r++) {
            double sum = 0;
            for (size_t i = 0; i < inner; i++)
                sum += a[r * inner + i] * b[i * columns + c];
            product[r * columns + c] = sum;
        }
}

RF_VECTORISED static void multiply(double *product, const double *a, const double *b, size_t rows,
                                   size_t inner, size_t columns) {
    size_t r = 0;
    for (; r + 4 <= rows; r += 4)
        multiply_band(product + r * columns, a + r * inner, b, inner, columns, 4);
    for (; r < rows; r++)
        multiply_band(product + r * columns, a + r * inner, b, inner, columns, 1);
}

void rf_matrix_multiply(double *product, const double *a, const double *b, size_t rows,
                        size_t inner, size_t columns) {
    multiply(product, a, b, rows, inner, columns);
}

void rf_matrix_transpose(double *transposed, const double *matrix, size_t rows, size_t columns) {
    for (size_t r = 0; r < rows; r++)
        for (size_t c = 0; c < columns; c++)
            transposed[c * rows + r] = matrix[r * columns + c];
}

bool rf_cholesky(double *matrix, size_t size) {
    for (size_t i = 0; i < size; i++) {
        double *row = matrix + i * size;
        for (size_t j = 0; j < i; j++)
            row[j] = (row[j] - dot(row, matrix + j * size, j)) / matrix[j * size + j];
        double pivot = row[i] - dot(row, row, i);
        if (!(pivot > 0))
            return false;
        row[i] = sqrt(pivot);
        memset(row + i + 1, 0, (size - i - 1) * sizeof *row);
    }
    return true;
}

void rf_solve_lower(const double *factor, size_t size, double *b) {
    for (size_t i = 0; i < size; i++)
        b[i] = (b[i] - dot(factor + i * size, b, i)) / factor[i * size + i];
}

void rf_cholesky_solve(const double *factor, size_t size, double *b) {
    rf_solve_lower(factor, size, b);
    for (size_t i = size; i-- > 0;) {
        b[i] /= factor[i * size + i];
        rf_add_scaled(b, -b[i], factor + i * size, i);
    }
}

void rf_cholesky_invert(const double *factor, size_t size, double *inverse) {
    /* (L·Lᵀ)⁻¹ = L⁻ᵀ·L⁻¹, and row i of L⁻¹ follows from the rows above it. */
    g_autofree double *lower = g_new0(double, size *size + 1);
    g_autofree double *upper = g_new(double, size *size + 1);
    for (size_t i = 0; i < size; i++) {
        double *row = lower + i * size;
        rf_matrix_multiply(row, factor + i * size, lower, 1, i, size);
        row[i] = -1;
        for (size_t j = 0; j <= i; j++)
            row[j] /= -factor[i * size + i];
    }
    rf_matrix_transpose(upper, lower, size, size);
    rf_matrix_multiply(inverse, upper, lower, size, size, size);
}
