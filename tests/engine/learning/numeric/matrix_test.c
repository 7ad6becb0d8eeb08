#include <criterion/criterion.h>
#include <glib.h>
#include <math.h>

#include "engine/learning/numeric/matrix.h"
#include "engine/learning/numeric/random.h"

TestSuite(matrix, .timeout = 60);

static double *drawn(size_t count, uint64_t seed) {
    rf_random random = {seed, 0, 0};
    double *values = g_new(double, count);
    for (size_t i = 0; i < count; i++)
        values[i] = rf_random_unit(&random) - 0.5;
    return values;
}

Test(matrix, products_of_every_shape_equal_the_plain_sums_to_the_bit) {
    enum { INNER = 13 };
    for (size_t rows = 1; rows < 10; rows++)
        for (size_t columns = 1; columns < 76; columns++) {
            g_autofree double *a = drawn(rows * INNER, 1), *b = drawn(INNER * columns, 2);
            g_autofree double *product = g_new(double, rows *columns);
            rf_matrix_multiply(product, a, b, rows, INNER, columns);
            size_t wrong = 0;
            for (size_t cell = 0; cell < rows * columns; cell++) {
                double sum = 0;
                for (size_t i = 0; i < INNER; i++)
                    sum += a[cell / columns * INNER + i] * b[i * columns + cell % columns];
                wrong += product[cell] != sum;
            }
            cr_assert_eq(wrong, 0, "%zu by %zu", rows, columns);
        }
}

Test(matrix, cholesky_factors_and_solves_a_known_system) {
    double matrix[] = {4, 2, -2, 2, 10, 5, -2, 5, 21}, factor[] = {2, 0, 0, 1, 3, 0, -1, 2, 4};
    cr_assert(rf_cholesky(matrix, 3));
    cr_assert_arr_eq(matrix, factor, sizeof factor);
    double b[] = {2, 37, 71};
    rf_cholesky_solve(matrix, 3, b);
    for (size_t i = 0; i < 3; i++)
        cr_assert_float_eq(b[i], i + 1.0, 1e-14);
}

Test(matrix, cholesky_refuses_what_is_not_positive_definite) {
    cr_assert_not(rf_cholesky((double[]){1, 2, 2, 1}, 2));
    cr_assert_not(rf_cholesky((double[]){1, 1, 1, 1}, 2));
    cr_assert_not(rf_cholesky((double[]){NAN}, 1));
}

Test(matrix, a_matrix_times_its_inverse_is_the_identity) {
    enum { SIZE = 21 };
    double matrix[SIZE * SIZE] = {0}, inverse[SIZE * SIZE], product[SIZE * SIZE];
    for (size_t n = 0; n < 40; n++) {
        g_autofree double *v = drawn(SIZE, n);
        rf_matrix_add_outer(matrix, 0.3, v, SIZE);
    }
    g_autofree double *factor = g_memdup2(matrix, sizeof matrix);
    cr_assert(rf_cholesky(factor, SIZE));
    rf_cholesky_invert(factor, SIZE, inverse);
    rf_matrix_multiply(product, matrix, inverse, SIZE, SIZE, SIZE);
    for (size_t i = 0; i < SIZE; i++)
        for (size_t j = 0; j < SIZE; j++) {
            cr_assert_float_eq(product[i * SIZE + j], i == j, 1e-12);
            cr_assert_eq(matrix[i * SIZE + j], matrix[j * SIZE + i]);
            cr_assert_eq(inverse[i * SIZE + j], inverse[j * SIZE + i]);
        }
}
