/* The head of a full-screen view: the mode, the way to management, and the counts. */
#pragma once

#include "clients/terminal/canvas.h"
#include "proto/document.h"

/* Draws a `status` reply: one row, and the evidence in words in at most `summary_rows` more. */
void rf_draw_standing(rf_canvas *canvas, const json_t *status, int summary_rows);
