#include "clients/scan/review/range.h"

enum { SHORT_ID_LENGTH = 9 };

/* In the order of trying, after the branch that a pull request in GitHub Actions is for. */
static const char *const DEFAULT_BRANCHES[] = {
    "origin/HEAD", "origin/main", "origin/master", "main", "master", "trunk", NULL};

static bool start_from(rf_range *self, const char *revision, GError **error) {
    g_autofree char *commit = rf_repository_resolve(self->repository, revision, error);
    if (!commit)
        return false;
    g_free(self->against);
    g_free(self->base);
    self->against = g_str_equal(revision, commit) ? g_strndup(commit, SHORT_ID_LENGTH)
                                                  : g_utf8_make_valid(revision, -1);
    self->base =
        rf_git_answer(self->repository, RF_GIT_ARGUMENTS("merge-base", commit, self->tip), NULL);
    return self->base || rf_fail(error, RF_ERROR_UNKNOWN, "%s and %.7s have no commit in common%s",
                                 revision, self->tip, rf_shallow_advice(self->repository));
}

static bool exists(const rf_range *self, const char *revision) {
    g_autofree char *commit = rf_repository_resolve(self->repository, revision, NULL);
    return commit;
}

/* A branch that has nothing more than its upstream is set against the default branch. */
static bool start_from_default(rf_range *self, GError **error) {
    const char *wanted = g_environ_getenv(self->repository->environment, "GITHUB_BASE_REF");
    g_autofree char *target = wanted && *wanted ? g_strconcat("origin/", wanted, NULL) : NULL;
    if (target && exists(self, target))
        return start_from(self, target, error);
    g_autofree char *upstream = rf_git_answer(
        self->repository, RF_GIT_ARGUMENTS("rev-parse", "--abbrev-ref", "@{upstream}"), NULL);
    if (upstream && !start_from(self, upstream, error))
        return false;
    if (upstream && !g_str_equal(self->base, self->tip))
        return true;
    const char *const *branch = DEFAULT_BRANCHES;
    while (*branch && !exists(self, *branch))
        branch++;
    if ((*branch || self->has_uncommitted) && !start_from(self, *branch ? *branch : "HEAD", error))
        return false;
    /* A shallow clone has one branch, so finding no change there tells nothing. */
    if (self->base && !(self->repository->shallow && g_str_equal(self->base, self->tip)))
        return true;
    return rf_fail(error, RF_ERROR_UNKNOWN,
                   "there is no upstream or default branch to compare with; name a range, as in "
                   "`riffle review BASE..HEAD`%s",
                   self->repository->shallow ? ", and check out with fetch-depth: 0" : "");
}

static bool end_at_work_tree(rf_range *self, GError **error) {
    const char *head = self->repository->head;
    if (!self->repository->bare) {
        if (!(self->work_tree = rf_work_tree_new(self->repository, error)))
            return false;
        self->repository = rf_work_tree_repository(self->work_tree);
    }
    self->tip = g_strdup(self->repository->head);
    self->has_uncommitted = !g_str_equal(head, self->tip);
    return true;
}

static bool end_at(rf_range *self, const char *revision, GError **error) {
    self->tip = rf_repository_resolve(self->repository, *revision ? revision : "HEAD", error);
    return self->tip;
}

/* A first commit starts from nothing, but the edge of a shallow clone is no first commit. */
static bool take_one_commit(rf_range *self, const char *revision, GError **error) {
    g_autofree char *parent = g_strconcat(revision, "^", NULL);
    return end_at(self, revision, error) &&
           ((!exists(self, parent) && !self->repository->shallow) ||
            start_from(self, parent, error));
}

static bool find_ends(rf_range *self, const char *written, GError **error) {
    const char *dots = written ? strstr(written, "..") : NULL;
    if (dots) {
        g_autofree char *start = g_strndup(written, dots - written);
        return end_at(self, dots + strspn(dots, "."), error) &&
               start_from(self, *start ? start : "HEAD", error);
    }
    if (written && g_str_has_suffix(written, "^!")) {
        g_autofree char *revision = g_strndup(written, strlen(written) - strlen("^!"));
        return take_one_commit(self, revision, error);
    }
    return end_at_work_tree(self, error) &&
           (written ? start_from(self, written, error) : start_from_default(self, error));
}

rf_range *rf_range_new(const rf_repository *repository, const char *written, GError **error) {
    g_autoptr(rf_range) self = g_new(rf_range, 1);
    *self = (rf_range){repository, .commits = rf_names_new()};
    if (!find_ends(self, written, error))
        return NULL;
    g_autofree char *older = self->base ? g_strconcat("^", self->base, NULL) : g_strdup(self->tip);
    g_autoptr(GBytes) printed =
        rf_git(self->repository, RF_GIT_ARGUMENTS("rev-list", self->tip, older, "--"), NULL, error);
    if (!printed)
        return NULL;
    rf_output ids = rf_output_of(printed);
    for (const char *id; (id = rf_output_take(&ids, '\n'));)
        rf_names_intern(self->commits, rf_text_of(id));
    return g_steal_pointer(&self);
}

void rf_range_free(rf_range *self) {
    if (!self)
        return;
    rf_work_tree_free(self->work_tree);
    rf_names_free(self->commits);
    g_free(self->against);
    g_free(self->tip);
    g_free(self->base);
    g_free(self);
}
