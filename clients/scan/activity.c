#include "clients/scan/activity.h"

#include <math.h>

struct rf_activity {
    const rf_git_history *history;
    uint32_t *files;              /* by path */
    rf_file_activity *activities; /* by file */
};

/* What each change of one commit adds. */
typedef struct {
    double age_days, recency, freshness, fix, recent_fix, bugspots, focus;
} commit_weights;

static int64_t first_fix_time(const rf_git_history *history, size_t reach) {
    int64_t first = INT64_MAX;
    for (size_t i = 0; i < reach; i++)
        if (rf_git_history_is_fix(history, i))
            first = MIN(first, history->order->commits[i].time);
    return first;
}

/* Recency is counted in commits, not days: a project that sleeps for a year forgets nothing. Fixes
 * fade more slowly than other work, and a commit says less of each file the more it changes. */
static commit_weights weigh(const rf_git_history *history, size_t number, size_t reach,
                            size_t period, int64_t first_fix) {
    double now = (double)rf_git_history_commit_at(history, reach)->time;
    double age = MAX(0, now - (double)history->order->commits[number].time);
    double periods_ago = (double)(reach - 1 - number) / (double)period;
    commit_weights weights = {.age_days = floor(age / (24 * 60 * 60)),
                              .recency = exp2(-2 * periods_ago),
                              .freshness = 100 / (1 + 10 * periods_ago),
                              .fix = rf_git_history_is_fix(history, number),
                              .focus =
                                  1 / sqrt((double)MAX(history->commits[number].change_count, 1))};
    weights.recent_fix = weights.fix * weights.focus / (1 + periods_ago);
    /* 1 / (1 + e^(12 − 12t)), where t runs from 0 at the first fix to 1 now. */
    if (weights.fix)
        weights.bugspots = 1 / (1 + exp(12 * age / MAX(1, now - (double)first_fix)));
    return weights;
}

static void add_change(rf_file_activity *file, const rf_file_change *change, bool sweeping,
                       const commit_weights *weights) {
    double *measures = file->measures;
    measures[RF_FILE_AGE] = MAX(measures[RF_FILE_AGE], weights->age_days);
    if (change->kind == RF_CARRIED)
        return;
    measures[RF_FILE_COMMITS]++;
    measures[RF_FILE_CHURN] += change->churn;
    measures[RF_FILE_FRESHNESS] = weights->freshness;
    if (sweeping)
        return;
    measures[RF_FILE_RECENT_COMMITS] += weights->recency * weights->focus;
    measures[RF_FILE_RECENT_CHURN] += weights->recency * change->churn;
    if (change->kind == RF_CREATED)
        return;
    measures[RF_FILE_FIXES] += weights->fix;
    measures[RF_FILE_RECENT_FIXES] += weights->recent_fix;
    file->bugspots += weights->bugspots;
}

static void add_past(rf_activity *self, size_t reach, size_t period) {
    const rf_git_history *history = self->history;
    int64_t first_fix = first_fix_time(history, reach);
    g_autoptr(rf_names) authorships = rf_names_new();
    for (size_t number = 0; number < reach; number++) {
        const rf_commit *commit = &history->commits[number];
        commit_weights weights = weigh(history, number, reach, period, first_fix);
        for (size_t i = 0; i < commit->change_count; i++) {
            const rf_file_change *change = &history->changes[commit->first_change + i];
            rf_file_activity *file = &self->activities[change->file];
            self->files[change->path] = change->file;
            add_change(file, change, commit->sweeping, &weights);
            if (change->kind == RF_CARRIED)
                continue;
            char pair[24];
            size_t known = rf_names_count(authorships);
            g_snprintf(pair, sizeof pair, "%x %x", change->file, commit->author);
            file->measures[RF_FILE_AUTHORS] +=
                rf_names_intern(authorships, rf_text_of(pair)) == known;
        }
    }
}

rf_activity *rf_activity_new(const rf_git_history *history, size_t reach, size_t later_reach,
                             size_t period) {
    rf_activity *self = g_new(rf_activity, 1);
    *self = (rf_activity){
        history, g_memdup2(history->first_files, rf_names_count(history->paths) * sizeof(uint32_t)),
        g_new0(rf_file_activity, history->file_count)};
    add_past(self, reach, period);
    for (size_t number = reach; number < later_reach; number++) {
        const rf_commit *commit = &history->commits[number];
        for (size_t i = 0; i < commit->change_count && rf_git_history_is_fix(history, number);
             i++) {
            const rf_file_change *change = &history->changes[commit->first_change + i];
            self->activities[change->file].fixed_later |= change->kind == RF_EDITED;
        }
    }
    return self;
}

void rf_activity_free(rf_activity *self) {
    if (!self)
        return;
    g_free(self->activities);
    g_free(self->files);
    g_free(self);
}

rf_file_activity rf_activity_of(const rf_activity *self, const char *path) {
    uint32_t number = rf_names_find(self->history->paths, rf_text_of(path));
    uint32_t file = number == RF_NONE ? RF_NONE : self->files[number];
    return file == RF_NONE ? (rf_file_activity){0} : self->activities[file];
}
