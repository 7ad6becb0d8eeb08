/* Dense linear algebra on arrays of doubles. A matrix is stored row by row, without gaps. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

double rf_dot(const double *a, const double *b, size_t count);

/* to += scale·from */
void rf_add_scaled(double *to, double scale, const double *from, size_t count);

/* product (rows × columns) = a (rows × inner) · b (inner × columns). It overlaps neither. Widths
 * that are multiples of 8 are the quickest. */
void rf_matrix_multiply(double *product, const double *a, const double *b, size_t rows,
                        size_t inner, size_t columns);

/* transposed (columns × rows) = matrixᵀ */
void rf_matrix_transpose(double *transposed, const double *matrix, size_t rows, size_t columns);

/* matrix (size × size) += scale·v·vᵀ. A symmetric matrix stays exactly so. */
void rf_matrix_add_outer(double *matrix, double scale, const double *v, size_t size);

/* Replaces a symmetric matrix, of which it reads the lower triangle, with the lower triangular L
 * for which L·Lᵀ is that matrix. False, leaving rubbish, if it is not positive definite. */
bool rf_cholesky(double *matrix, size_t size);

/* Replaces b with the x for which L·x = b. */
void rf_solve_lower(const double *factor, size_t size, double *b);

/* Replaces b with the x for which L·Lᵀ·x = b. */
void rf_cholesky_solve(const double *factor, size_t size, double *b);

/* inverse = (L·Lᵀ)⁻¹, exactly symmetric. */
void rf_cholesky_invert(const double *factor, size_t size, double *inverse);
