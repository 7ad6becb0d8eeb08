/* A project's status in Prometheus's text format. docs/monitoring.md lists the metrics. */
#pragma once

#include "proto/document.h"

/* The request whose reply has all that the metrics need. */
json_t *rf_prometheus_request(void);

/* The caller frees it. It holds numbers and the names of feeds, and no other text of users'. */
char *rf_prometheus_text(const json_t *status);
