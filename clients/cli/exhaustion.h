/* Running out of memory ends the command with a message and status 1, as any other failure does. */
#pragma once

/* Call it first of all. Whatever had been acknowledged is on disk, so nothing needs cleaning up. */
void rf_exhaustion_prepare(void);
