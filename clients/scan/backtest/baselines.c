#include "clients/scan/backtest/baselines.h"

enum { OPENING_LINES = 10, YEAR_SECONDS = 365 * RF_DAY_SECONDS };

typedef struct {
    rf_file_past past;
    size_t module;
    int64_t first_fix; /* in the whole repository */
} subject;

static double file_size(const subject *of) {
    return of->past.outline->lines;
}

/* Each fix counts 1 / (1 + e^(12 − 12t)), where t runs from 0 at the first fix to 1 now. */
static double bugspots(const subject *of) {
    double sum = 0, span = (double)MAX(of->past.now - of->first_fix, 1);
    for (size_t i = 0; i < of->past.file.count; i++)
        if (of->past.file.touches[i].is_fix)
            sum +=
                1 / (1 + exp(12 * (double)(of->past.now - of->past.file.touches[i].time) / span));
    return sum;
}

static double commits(const subject *of) {
    return (double)of->past.modules[of->module].count;
}

static double complexity_and_commits(const subject *of) {
    return (1 + of->past.outline->modules[of->module].counts[RF_COUNT_BRANCHES]) * commits(of);
}

/* A commit that is a years old and changed k files counts 4^−a / √k. */
static double recent_commits(const subject *of) {
    double sum = 0;
    rf_touches own = of->past.modules[of->module];
    for (size_t i = 0; i < own.count; i++)
        sum += pow(4, (double)(own.touches[i].time - of->past.now) / YEAR_SECONDS) /
               sqrt(own.touches[i].files);
    return sum / (of->past.outline->modules[of->module].lines + OPENING_LINES);
}

static double nothing(G_GNUC_UNUSED const subject *of) {
    return 0;
}

static const struct {
    const char *name, *meaning;
    double (*merit)(const subject *of);
    bool of_file;
} BASELINES[RF_BASELINE_COUNT] = {
    {"recent", "recent commits per line", recent_commits, false},
    {"bugspots", "files, by their latest fixes", bugspots, true},
    {"commits", "the count of commits", commits, false},
    {"complexity", "complexity times commits", complexity_and_commits, false},
    {"size", "the largest files first", file_size, true},
    {"random", "what chance would find", nothing, true},
};

const char *rf_baseline_name(size_t baseline) {
    return BASELINES[baseline].name;
}

const char *rf_baseline_meaning(size_t baseline) {
    return BASELINES[baseline].meaning;
}

static int64_t first_fix_time(const rf_code_history *history, size_t stand) {
    int64_t first = history->log->commits[stand].time;
    int64_t horizon = first - (int64_t)RF_HISTORY_DAYS * RF_DAY_SECONDS;
    for (size_t i = history->first; i < stand; i++)
        if (rf_code_history_is_fix(history, i) && history->log->commits[i].time >= horizon)
            first = MIN(first, history->log->commits[i].time);
    return first;
}

double *rf_baseline_merits(rf_replay *replay, const rf_module_table *table) {
    double *merits = g_new(double, RF_BASELINE_COUNT * table->rows);
    subject of = {.first_fix = first_fix_time(table->history, table->commit)};
    for (size_t row = 0; row < table->rows; row++) {
        bool starts_file = rf_table_starts_file(table, row);
        if (starts_file)
            of.past = rf_replay_past(replay, table, row);
        of.module = table->places[row].module;
        for (size_t b = 0; b < RF_BASELINE_COUNT; b++) {
            double *merit = &merits[b * table->rows + row];
            *merit = starts_file || !BASELINES[b].of_file ? BASELINES[b].merit(&of) : merit[-1];
        }
    }
    return merits;
}
