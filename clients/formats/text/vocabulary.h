/* The usual names of goals and classes, and how a column's name is matched. */
#pragma once

#include "proto/names.h"

/* Lists of keys, the likeliest first. A * stands for any letters. */
#define RF_DEFECT_KEYS                                                                           \
    "bug bugs buggy isbuggy defective isdefective defect defects faulty isfaulty fault faults "  \
    "bugcount defectcount faultcount numbugs numdefects numfaults numberofbugs numberofdefects " \
    "nbugs hasbug hasbugs hasdefect hasdefects isbug realbug realbugcount containsbug problems " \
    "post"
#define RF_GOAL_KEYS "label goal target class outcome"
#define RF_FILE_KEYS "file filename sourcefile"
#define RF_FUNCTION_KEYS "function functionname func method methodname signature"

/* A name in lower case without its punctuation: "Bug_Count" is "bugcount". The caller frees it. */
char *rf_key_of(const char *name);

/* 0 if the key is not in the list, and else the more the earlier it comes. */
size_t rf_key_among(const char *key, const char *keys);

typedef enum { RF_SIDE_CLEAN, RF_SIDE_DEFECTIVE, RF_SIDE_NEITHER } rf_side;

/* The side that a class's name stands for, in any letter case: "no" is clean. */
rf_side rf_side_of(rf_text name);

/* For a name that has a side, the other's in the same letter case. The caller frees it. */
char *rf_opposite_of(const char *name);
