/* Prints the reply to `findings`. */
#pragma once

#include "proto/document.h"

void rf_print_findings(const json_t *reply);
void rf_print_findings_as_markdown(const json_t *reply);

/* Only those that are open, so that a code scanner closes the alerts of the others. */
void rf_print_findings_as_sarif(const json_t *reply);

/* How a user's text joins a sentence: as it is, or guarded for Markdown. */
typedef void rf_text_appender(GString *out, const char *text);
void rf_append_plain_text(GString *out, const char *text);

/* Appends "found by NAME on DATE: NOTE". */
void rf_append_finding(GString *out, const json_t *finding, rf_text_appender *append);

/* Appends a time in milliseconds as "2024-03-31", in UTC. */
void rf_append_date(GString *out, long long time_ms);
