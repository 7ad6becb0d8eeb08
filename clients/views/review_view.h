/* Prints the review of a change. docs/review.md describes its fields and these forms. */
#pragma once

#include "proto/document.h"

void rf_print_review(const json_t *review);
void rf_print_review_as_markdown(const json_t *review);
void rf_print_review_as_sarif(const json_t *review);

/* As the workflow commands from which GitHub Actions makes annotations. */
void rf_print_review_as_annotations(const json_t *review);
