/* The usual names of columns and classes, from which their meanings are guessed. */
#pragma once

#include "proto/names.h"

typedef enum {
    RF_NAMES_DEFECTS,  /* a goal that counts or flags defects */
    RF_NAMES_GOAL,     /* a goal of any kind */
    RF_NAMES_ID,       /* an id, even if it holds numbers */
    RF_NAMES_PATH,     /* a file */
    RF_NAMES_MODULE,   /* any other id, if it holds text that mostly differs */
    RF_NAMES_FUNCTION, /* a part of a file */
    RF_NAMES_LINE,     /* where a module starts */
    RF_NAMES_SIZE,
    RF_NAMES_ORIGIN, /* where or when rows were measured, which says nothing of a module */
    RF_NAMES_TRAIT,  /* a measure in words, which is no goal even as the last column */
} rf_meaning;

/* A name in lower case without its punctuation: "Bug_Count" is "bugcount". The caller frees it. */
char *rf_key_of(const char *name);

/* How strongly a key suggests the meaning: 0 for not at all, and more for a likelier name. */
int rf_suggests(const char *key, rf_meaning meaning);

typedef enum { RF_SIDE_CLEAN, RF_SIDE_DEFECTIVE, RF_SIDE_NEITHER } rf_side;

/* The side that a class's name stands for, in any letter case: "no" is clean. */
rf_side rf_side_of(rf_text name);

/* The usual name of the other side, in the same letter case. The caller frees it. */
char *rf_opposite_of(const char *name);
