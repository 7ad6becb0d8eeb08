#include "clients/scan/outline/measures.h"

#include <math.h>

typedef enum {
    LINES,
    IS_FUNCTION,
    COMPLEXITY,
    TOKEN_DENSITY,
    BRANCH_DENSITY,
    /* From the history. */
    NEW_LINES,
    COMMIT_DENSITY,
    FIX_DENSITY,
    FILE_COMMIT_DENSITY,
    FILE_FIX_DENSITY,
    COLUMN_COUNT
} column_number;

static const char *const NAMES[COLUMN_COUNT] = {
    [LINES] = "lines",
    [IS_FUNCTION] = "is_function",
    [COMPLEXITY] = "complexity",
    [TOKEN_DENSITY] = "token_density",
    [BRANCH_DENSITY] = "branch_density",
    [NEW_LINES] = "new_lines",
    [COMMIT_DENSITY] = "commit_density",
    [FIX_DENSITY] = "fix_density",
    [FILE_COMMIT_DENSITY] = "file_commit_density",
    [FILE_FIX_DENSITY] = "file_fix_density",
};

const size_t RF_COLUMN_COUNT = COLUMN_COUNT;

const char *rf_measure_name(size_t column) {
    return NAMES[column];
}

bool rf_measure_is_from_history(size_t column) {
    return column >= NEW_LINES;
}

typedef struct {
    double commits, fixes, new_lines;
} activity;

static activity activity_of(rf_touches past, int64_t now) {
    activity sum = {0};
    for (const rf_touch *touch = past.touches; touch < past.touches + past.count; touch++) {
        double years = (double)MAX(now - touch->time, 0) / (365 * 86400);
        double share = 1 / sqrt(MAX(touch->files, 1));
        sum.commits += share * pow(4, -years);
        sum.fixes += touch->is_fix * share / (1 + years);
        sum.new_lines += touch->lines * exp(-8 * years);
    }
    return sum;
}

void rf_measure_file(const rf_file_past *past, double *cells, size_t stride) {
    activity file = activity_of(past->file, past->now);
    double file_lines = past->outline->lines + 10;
    for (size_t m = 0; m < past->outline->module_count; m++) {
        const rf_outline_module *module = &past->outline->modules[m];
        activity own = activity_of(past->modules[m], past->now);
        double lines = MAX(module->lines, 1);
        double parsed = past->outline->parse_result == RF_PARSED ? 1 : NAN;
        double row[COLUMN_COUNT] = {
            [LINES] = module->lines,
            [IS_FUNCTION] = m > 0,
            [COMPLEXITY] = parsed * (1 + module->counts[RF_COUNT_BRANCHES]),
            [TOKEN_DENSITY] = parsed * module->counts[RF_COUNT_TOKENS] / lines,
            [BRANCH_DENSITY] = parsed * 100 * module->counts[RF_COUNT_BRANCHES] / lines,
            [NEW_LINES] = 100 * own.new_lines / lines,
            [COMMIT_DENSITY] = 100 * own.commits / (lines + 10),
            [FIX_DENSITY] = 100 * own.fixes / (lines + 10),
            [FILE_COMMIT_DENSITY] = 1000 * file.commits / file_lines,
            [FILE_FIX_DENSITY] = 1000 * file.fixes / file_lines,
        };
        for (size_t column = 0; column < COLUMN_COUNT; column++)
            cells[column * stride + m] = round(row[column] * 100) / 100;
    }
}
