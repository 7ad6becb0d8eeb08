/* The reply to `next`, in the forms that editors and code review tools read. */
#pragma once

#include "proto/document.h"

/* One "path:line: message" line a module, as a compiler writes them. The caller frees them. */
char **rf_location_lines(const json_t *next_reply);

/* A SARIF 2.1.0 log with one result a module. */
json_t *rf_sarif_document(const json_t *next_reply);
