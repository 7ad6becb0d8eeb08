/* Draws a labeler's desk. */
#pragma once

#include "clients/cards/desk.h"
#include "clients/terminal/canvas.h"

/* What fills the scrolling part of the screen. */
typedef enum { RF_PANE_SOURCE, RF_PANE_DETAILS } rf_pane;

typedef struct {
    rf_pane pane;
    int scrolled;  /* rows down from where the pane opens; drawing keeps it within bounds */
    int shifted;   /* characters of each source line that lie left of the screen */
    int page;      /* the pane's height when it was last drawn */
    char typed[8]; /* the start of a class's key */
    GString *note; /* the one being typed for an answer of the target class, or NULL */
} rf_desk_view;

void rf_draw_desk(rf_canvas *canvas, const rf_desk *desk, rf_desk_view *view);
