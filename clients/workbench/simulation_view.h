/* The document of a simulation, for people and for other programs. */
#pragma once

#include "proto/document.h"

/* Tables and a plot, on stdout. */
void rf_print_simulation(const json_t *simulation);

/* The text of files, which the caller frees. */
GString *rf_simulation_csv(const json_t *simulation);
GString *rf_simulation_svg(const json_t *simulation);
