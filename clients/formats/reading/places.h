/* Gives a source file one name, whether a parser spelled its path as absolute or as relative. */
#pragma once

#include "clients/formats/reading/file.h"

typedef struct rf_places rf_places;

/* `home` is the folder that holds the project's directory, or NULL. */
rf_places *rf_places_new(const char *home);
void rf_places_free(rf_places *self);

/* The path from the working directory if the file is under that, else from the home if it is under
 * that, else as given. It is valid until the next call. */
rf_text rf_places_name(rf_places *self, rf_text path);
