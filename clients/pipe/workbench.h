/* Training, predicting and cross-validating for another program, on standard input and output. */
#pragma once

#include "proto/error.h"

/* Until the input ends. The Python package's workbench.py sends the requests. */
bool rf_serve_workbench(GError **error);
