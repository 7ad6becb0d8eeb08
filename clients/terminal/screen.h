/* The process's terminal, taken over for a full-screen view and given back as it was. */
#pragma once

#include "clients/terminal/canvas.h"

void rf_screen_enter(void);
void rf_screen_leave(void);

/* A blank canvas of the terminal's present size. */
rf_canvas *rf_screen_canvas(void);

/* Takes the canvas, and shows it unless the screen already looks so. */
void rf_screen_show(rf_canvas *canvas);

/* As rf_read_key. It also lets Ctrl-Z suspend the process, and a resize ends its wait. */
int rf_screen_key(int wait_ms, GString *pasted);
