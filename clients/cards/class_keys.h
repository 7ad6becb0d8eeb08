/* Which key gives which class. */
#pragma once

#include "proto/document.h"

/* [{name, key}] for an array of class names. A key is a letter or digit of the name if one is
 * free. Where single keys would run out, the rest are numbers of equal length, typed digit by
 * digit, so that no key is the start of another. */
json_t *rf_class_keys(const json_t *classes);
