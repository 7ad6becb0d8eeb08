#include "clients/formats/text/vocabulary.h"

#include "clients/formats/text/spelling.h"

/* The likeliest come first. */
static const char *const KEYS[] = {
    [RF_NAMES_DEFECTS] = " bug bugs buggy isbuggy defective isdefective defect defects faulty "
                         "isfaulty fault faults bugcount defectcount faultcount numbugs numdefects "
                         "numfaults numberofbugs numberofdefects nbugs hasbug hasbugs hasdefect "
                         "hasdefects isbug realbug realbugcount containsbug problems ",
    [RF_NAMES_GOAL] = " label goal target class outcome ",
    [RF_NAMES_ID] = " id moduleid fileid ",
    [RF_NAMES_PATH] = " path filepath file filename pathname sourcefile ",
    [RF_NAMES_MODULE] = " module modulename longname qualifiedname name classname class entity ",
    [RF_NAMES_FUNCTION] = " function functionname method methodname ",
    [RF_NAMES_LINE] = " line startline firstline linenumber lineno ",
    [RF_NAMES_SIZE] = " loc loctotal sloc nloc ncloc linesofcode numberoflinesofcode countlinecode "
                      "codelines totalloc tloc kloc code lines linecount numberoflines numlines "
                      "countline locexecutable size ",
    [RF_NAMES_ORIGIN] = " version release revision project repository repo commit sha hash date "
                        "timestamp endline lastline row rownumber index unnamed0 ",
    [RF_NAMES_TRAIT] = " language lang author owner team extension ext package folder directory "
                       "component comment comments note notes description ",
};

static const char *const SIDES[][2] = {
    {"good", "bad"},
    {"n", "y"},
    {"no", "yes"},
    {"false", "true"},
    {"f", "t"},
    {"clean", "buggy"},
    {"0", "1"},
    {"0.0", "1.0"},
    {"-1", "1"},
    {"clean", "defective"},
    {"clean", "faulty"},
    {"clean", "bug"},
    {"clean", "defect"},
    {"ok", "buggy"},
    {"nonbuggy", "buggy"},
    {"non-buggy", "buggy"},
    {"not buggy", "buggy"},
    {"nondefective", "defective"},
    {"pass", "fail"},
    {"non-defective", "defective"},
    {"negative", "positive"},
    {"not defective", "defective"},
};

char *rf_key_of(const char *name) {
    char *key = g_ascii_strdown(name, -1);
    char *kept = key;
    for (const char *at = key; *at; at++)
        if (g_ascii_isalnum(*at) || (uint8_t)*at >= 0x80)
            *kept++ = *at;
    *kept = '\0';
    return key;
}

int rf_suggests(const char *key, rf_meaning meaning) {
    size_t length = strlen(key);
    for (const char *at = KEYS[meaning]; length && (at = strstr(at, key)); at++)
        if (at[-1] == ' ' && at[length] == ' ')
            return (int)strlen(at);
    return 0;
}

/* The pair that holds the name, or NULL. */
static const char *const *pair_of(rf_text name, rf_side *side) {
    for (size_t i = 0; i < G_N_ELEMENTS(SIDES); i++)
        for (*side = RF_SIDE_CLEAN; *side < RF_SIDE_NEITHER; ++*side)
            if (rf_same_word(name, SIDES[i][*side]))
                return SIDES[i];
    return NULL;
}

rf_side rf_side_of(rf_text name) {
    rf_side side;
    return pair_of(name, &side) ? side : RF_SIDE_NEITHER;
}

char *rf_opposite_of(const char *name) {
    rf_side side;
    const char *const *pair = pair_of(rf_text_of(name), &side);
    g_assert(pair);
    char *opposite = g_strdup(pair[!side]);
    for (size_t i = 0; opposite[i]; i++)
        if (g_ascii_isupper(name[i ? strlen(name) - 1 : 0]))
            opposite[i] = g_ascii_toupper(opposite[i]);
    return opposite;
}
