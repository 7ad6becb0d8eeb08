#include "clients/scan/outline/measures.h"

#include <math.h>

typedef enum {
    LINE_COUNT,
    BRANCHES,
    TOKEN_DENSITY,
    CALL_DENSITY,
    /* From the history. */
    COMMITS,
    FIXES,
    AUTHORS,
    NEW_LINES,
    RECENT_COMMITS,
    RECENT_FIXES,
    FILE_RECENT_COMMITS,
    FILE_YEAR_COMMITS,
    FILE_RECENT_FIXES,
    FILE_FIX_PERCENT,
    FOLDER_RECENT_FIXES,
    COLUMN_COUNT
} column_number;

static const char *const NAMES[COLUMN_COUNT] = {
    [LINE_COUNT] = "line_count",
    [BRANCHES] = "branches",
    [TOKEN_DENSITY] = "token_density",
    [CALL_DENSITY] = "call_density",
    [COMMITS] = "commits",
    [FIXES] = "fixes",
    [AUTHORS] = "authors",
    [NEW_LINES] = "new_lines",
    [RECENT_COMMITS] = "recent_commit_density",
    [RECENT_FIXES] = "recent_fix_density",
    [FILE_RECENT_COMMITS] = "file_recent_commit_density",
    [FILE_YEAR_COMMITS] = "file_commit_density",
    [FILE_RECENT_FIXES] = "file_recent_fix_density",
    [FILE_FIX_PERCENT] = "file_fix_percent",
    [FOLDER_RECENT_FIXES] = "folder_recent_fix_density",
};

/* The ages at which a commit or a fix counts half. */
enum { RECENT_COMMIT_DAYS = 15, RECENT_FIX_DAYS = 120, YEAR_DAYS = 365, DAY_SECONDS = 86400 };

/* Added to the lines that a density is taken over, so that one commit to a few lines does not
 * outweigh all else. */
enum { MODULE_SLACK = 10, FILE_SLACK = 200, FOLDER_SLACK = 500 };

const size_t RF_COLUMN_COUNT = COLUMN_COUNT;

const char *rf_measure_name(size_t column) {
    return NAMES[column];
}

bool rf_measure_is_from_history(size_t column) {
    return column >= COMMITS;
}

/* Sums over commits. But for `fixes`, one that changed k files counts 1/√k. */
typedef struct {
    double fixes, new_lines;
    double all_commits, all_fixes, recent_commits, year_commits, recent_fixes;
} activity;

static activity activity_of(rf_touches past, int64_t now) {
    activity sum = {0};
    for (const rf_touch *touch = past.touches; touch < past.touches + past.count; touch++) {
        double days = (double)MAX(now - touch->time, 0) / DAY_SECONDS;
        double share = 1 / sqrt(touch->files), recency = 1 / (1 + days / RECENT_COMMIT_DAYS);
        sum.fixes += touch->is_fix;
        sum.new_lines += touch->lines * recency;
        sum.all_commits += share;
        sum.all_fixes += touch->is_fix * share;
        sum.recent_commits += share * recency;
        sum.year_commits += share / (1 + days / YEAR_DAYS);
        sum.recent_fixes += touch->is_fix * share / (1 + days / RECENT_FIX_DAYS);
    }
    return sum;
}

static size_t count_authors(rf_touches past) {
    g_autoptr(GHashTable) authors = past.count > 1 ? g_hash_table_new(NULL, NULL) : NULL;
    for (size_t i = 0; authors && i < past.count; i++)
        g_hash_table_add(authors, GUINT_TO_POINTER(past.touches[i].author));
    return authors ? g_hash_table_size(authors) : past.count;
}

static double rounded(double value) {
    return round(value * 100) / 100;
}

static double density(double amount, double lines) {
    return rounded(10000 * amount / lines);
}

/* Until rf_measure_folders, the folder's column holds each module's part of its file's fixes. */
void rf_measure_file(const rf_file_past *past, double *cells, size_t stride) {
    activity file = activity_of(past->file, past->now);
    double file_lines = past->outline->lines - past->outline->test_lines;
    double parsed = past->outline->parse_result == RF_PARSED ? 1 : NAN;
    for (size_t m = 0; m < past->outline->module_count; m++) {
        const rf_outline_module *module = &past->outline->modules[m];
        activity own = activity_of(past->modules[m], past->now);
        double lines = MAX(module->lines, 1);
        double row[COLUMN_COUNT] = {
            [LINE_COUNT] = module->lines,
            [BRANCHES] = parsed * module->counts[RF_COUNT_BRANCHES],
            [TOKEN_DENSITY] = rounded(parsed * module->counts[RF_COUNT_TOKENS] / lines),
            [CALL_DENSITY] = rounded(parsed * 100 * module->counts[RF_COUNT_CALLS] / lines),
            [COMMITS] = (double)past->modules[m].count,
            [FIXES] = own.fixes,
            [AUTHORS] = (double)count_authors(past->modules[m]),
            [NEW_LINES] = rounded(100 * own.new_lines / lines),
            [RECENT_COMMITS] = density(own.recent_commits, lines + MODULE_SLACK),
            [RECENT_FIXES] = density(own.recent_fixes, lines + MODULE_SLACK),
            [FILE_RECENT_COMMITS] = density(file.recent_commits, file_lines + FILE_SLACK),
            [FILE_YEAR_COMMITS] = density(file.year_commits, file_lines + FILE_SLACK),
            [FILE_RECENT_FIXES] = density(file.recent_fixes, file_lines + FILE_SLACK),
            [FILE_FIX_PERCENT] = rounded(100 * (file.all_fixes + 0.5) / (file.all_commits + 3)),
            [FOLDER_RECENT_FIXES] = file.recent_fixes * module->lines / MAX(file_lines, 1),
        };
        for (size_t column = 0; column < COLUMN_COUNT; column++)
            cells[column * stride + m] = row[column];
    }
}

typedef struct {
    double fixes, lines;
} folder_sums;

/* The slack is lines of the whole repository's density. */
void rf_measure_folders(const char *const *paths, double *cells, size_t rows) {
    g_autoptr(rf_names) names = rf_names_new();
    g_autofree uint32_t *folders = g_new(uint32_t, rows);
    g_autofree folder_sums *sums = g_new0(folder_sums, rows);
    double *column = cells + FOLDER_RECENT_FIXES * rows;
    folder_sums all = {0};
    for (size_t r = 0; r < rows; r++) {
        const char *slash = strrchr(paths[r], '/');
        folders[r] = rf_names_intern(names, (rf_text){paths[r], slash ? slash - paths[r] : 0});
        sums[folders[r]].fixes += column[r];
        sums[folders[r]].lines += cells[r];
        all = (folder_sums){all.fixes + column[r], all.lines + cells[r]};
    }
    for (size_t r = 0; r < rows; r++)
        column[r] = density(sums[folders[r]].fixes + FOLDER_SLACK * all.fixes / all.lines,
                            sums[folders[r]].lines + FOLDER_SLACK);
}
