#include "clients/scan/inspection.h"

#include <glib/gstdio.h>

enum { MOST_LESSONS = 4, FREE_BYTES = 100000 };

/* Lesson i is the commit at reaches[i + 1], labelled by the commits up to reaches[i]. */
typedef struct {
    size_t reaches[MOST_LESSONS + 1];
    size_t count;
    size_t period; /* in commits */
} plan;

static plan plan_from(const rf_git_history *history, rf_period wanted, size_t end) {
    plan made = {.reaches = {end}, .period = MAX(end / 3, 1)};
    rf_period period = rf_period_settle(wanted, history, end);
    while (made.count < MOST_LESSONS) {
        size_t later = made.reaches[made.count], start = rf_period_start(period, history, later);
        /* Files with hardly a past would teach that the past does not matter. */
        if (!start || (made.count && 2 * start < later - start))
            break;
        made.reaches[++made.count] = start;
    }
    if (made.count)
        made.period = end - made.reaches[1];
    return made;
}

/* Lessons that moved with every commit would have to be parsed and learned anew by every scan. So
 * the cache remembers the commit from which they were planned. */
static plan make_plan(const rf_git_history *history, const rf_inspection_options *options) {
    if (!options->keeps_lessons)
        return plan_from(history, options->period, options->present);
    g_autoptr(rf_cache) cache = rf_cache_new(options->cache_directory, "plan");
    rf_text remembered = rf_cache_find(cache, "end");
    g_autofree char *id = g_strndup(remembered.bytes, remembered.length);
    size_t end = id ? rf_commit_order_reach(history->order, id) : 0;
    plan kept = plan_from(history, options->period, end);
    if (kept.count && 4 * (options->present - end) <= kept.period)
        return kept;
    const char *present = rf_git_history_commit_at(history, options->present)->id;
    rf_cache_add(cache, "end", present, strlen(present));
    return plan_from(history, options->period, options->present);
}

static size_t count_unseen_bytes(const rf_listing *tree, rf_names *seen) {
    size_t bytes = 0;
    for (size_t i = 0; i < tree->count; i++) {
        size_t known = rf_names_count(seen);
        if (tree->files[i].kind == RF_CODE &&
            rf_names_intern(seen, rf_text_of(tree->files[i].blob)) == known)
            bytes += tree->files[i].bytes;
    }
    return bytes;
}

/* Adds the lessons' trees, newest first. Parsing takes most of a scan's time, so older lessons are
 * taken only while all of them together bring no more code to parse than the plan's end has. */
static bool add_lesson_trees(GPtrArray *trees, const rf_repository *repository,
                             const rf_git_history *history, const plan *planned,
                             const rf_file_selection *selection, GError **error) {
    g_autoptr(rf_names) seen = rf_names_new();
    size_t allowed = 0, spent = 0;
    for (size_t i = 0; planned->count && i <= planned->count; i++) {
        const char *commit = rf_git_history_commit_at(history, planned->reaches[i])->id;
        bool is_present = g_str_equal(commit, selection->attributes_commit);
        g_autoptr(rf_listing) tree =
            is_present ? NULL : rf_listing_new(repository, commit, selection, error);
        if (!tree && !is_present)
            return false;
        size_t bytes = count_unseen_bytes(is_present ? trees->pdata[0] : tree, seen);
        if (i == 0) {
            allowed = MAX(bytes, FREE_BYTES);
            continue;
        }
        spent += bytes;
        /* A partial clone lacks the very files that changed later, which would bias the lesson. */
        bool gapped =
            20 * rf_listing_count_of(tree, RF_ABSENT) > rf_listing_count_of(tree, RF_CODE);
        if (gapped || (i > 1 && spent > allowed))
            break;
        g_ptr_array_add(trees, g_steal_pointer(&tree));
    }
    return true;
}

/* An upgraded parser may count differently, so its cache is named for its program's date. */
static rf_cache *open_contents(const char *directory, const rf_code_parser *parser) {
    g_autofree char *program = g_find_program_in_path(parser->name);
    GStatBuf status = {0};
    if (program)
        g_stat(program, &status);
    g_autofree char *name = g_strdup_printf("%s-%llx", parser->name, (long long)status.st_mtime);
    return rf_cache_new(directory, name);
}

static rf_file_table *tabulate(const rf_git_history *history, const rf_listing *tree,
                               rf_cache *contents, size_t reach, size_t later_reach, size_t period,
                               bool is_lesson) {
    g_autoptr(rf_activity) activity = rf_activity_new(history, reach, later_reach, period);
    const char *commit = is_lesson ? rf_git_history_commit_at(history, reach)->id : NULL;
    rf_file_table *table = rf_file_table_new(tree, contents, activity, commit);
    table->reach = reach;
    table->later_reach = later_reach;
    return table;
}

static void free_table(void *table) {
    rf_file_table_free(table);
}

static void free_tree(void *tree) {
    rf_listing_free(tree);
}

rf_inspection *rf_inspection_new(const rf_repository *repository, const rf_git_history *history,
                                 const rf_inspection_options *options, GError **error) {
    g_autoptr(rf_inspection) self = g_new0(rf_inspection, 1);
    self->lessons = g_ptr_array_new_with_free_func(free_table);
    const char *present = rf_git_history_commit_at(history, options->present)->id;
    rf_file_selection selection = {options->include, options->exclude, present};
    g_autoptr(GPtrArray) trees = g_ptr_array_new_with_free_func(free_tree);
    g_ptr_array_add(trees, rf_listing_new(repository, present, &selection, error));
    self->parser =
        trees->pdata[0] ? rf_code_parser_choose(options->parser, trees->pdata[0], error) : NULL;
    if (!self->parser)
        return NULL;
    plan planned = make_plan(history, options);
    self->periods = planned.count;
    g_autoptr(rf_cache) contents = open_contents(options->cache_directory, self->parser);
    if (!add_lesson_trees(trees, repository, history, &planned, &selection, error) ||
        !rf_contents_measure(repository, self->parser, trees, contents, options->progress,
                             &self->measured, error))
        return NULL;
    self->files = tabulate(history, trees->pdata[0], contents, options->present,
                           options->later_reach, planned.period, false);
    for (size_t i = trees->len - 1; i; i--) {
        g_autoptr(rf_file_table) lesson =
            tabulate(history, trees->pdata[i], contents, planned.reaches[i], planned.reaches[i - 1],
                     planned.period, true);
        if (lesson->fixed_count && lesson->fixed_count < lesson->rows)
            g_ptr_array_add(self->lessons, g_steal_pointer(&lesson));
    }
    return g_steal_pointer(&self);
}

void rf_inspection_free(rf_inspection *self) {
    if (!self)
        return;
    g_ptr_array_unref(self->lessons);
    rf_file_table_free(self->files);
    g_free(self);
}
