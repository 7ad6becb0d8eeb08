#include "clients/scan/git/log.h"

/* The end of the year 9000, up to which dates can be reckoned with. */
static const int64_t LATEST_TIME = 221877000000;

/* A commit that is later than each of this many that follow it had a wrong clock. */
enum { WITNESSES = 10 };

typedef struct {
    const char *id;
    int64_t time;
} main_commit;

static int64_t read_time(const char *text) {
    int64_t time = g_ascii_strtoll(text, NULL, 10);
    return CLAMP(time, 0, LATEST_TIME);
}

/* The commits are newest first. */
static void steady_times(main_commit *commits, size_t count) {
    int64_t earlier = 0;
    for (size_t i = count; i--;) {
        int64_t witnessed = i ? 0 : commits[i].time;
        for (size_t later = i - MIN(i, WITNESSES); later < i; later++)
            witnessed = MAX(witnessed, commits[later].time);
        earlier = commits[i].time = MAX(earlier, MIN(commits[i].time, witnessed));
    }
}

/* Newest first, down to the first commit that is old enough. */
static GArray *read_main_line(GBytes *printed, int64_t days, bool *is_old_enough) {
    GArray *line = g_array_new(false, false, sizeof(main_commit));
    rf_output in = rf_output_of(printed);
    for (const char *time; (time = rf_output_take(&in, ' '));) {
        main_commit commit = {rf_output_take(&in, '\n'), read_time(time)};
        g_array_append_val(line, commit);
    }
    main_commit *commits = (main_commit *)(void *)line->data;
    steady_times(commits, line->len);
    *is_old_enough = false;
    for (size_t i = 0; i < line->len && !*is_old_enough; i++) {
        *is_old_enough = commits[i].time < commits[0].time - days * RF_DAY_SECONDS;
        if (*is_old_enough)
            g_array_set_size(line, i + 1);
    }
    return line;
}

typedef struct {
    rf_commit commit;
    rf_output parents; /* each ends with a space; those that were not yet visited */
    size_t first_brought;
    bool seen;
} node;

static const char FORMAT[] = "--format=%x00%H%x00%P %x00%ct%x00%aE%x00%B%x00";

static bool read_node(rf_log *self, rf_output *in, node *read) {
    enum { HEADING, ID, PARENTS, TIME, AUTHOR, MESSAGE, FIELD_COUNT };
    char *fields[FIELD_COUNT];
    for (size_t i = 0; i < FIELD_COUNT; i++)
        if (!(fields[i] = rf_output_take(in, '\0')))
            return false;
    size_t first_length = strcspn(fields[PARENTS], " "), length = strlen(fields[PARENTS]);
    g_autofree char *author = g_ascii_strdown(fields[AUTHOR], -1);
    g_autofree char *message = g_utf8_make_valid(fields[MESSAGE], -1);
    *read = (node){.parents = {fields[PARENTS], fields[PARENTS] + length}};
    read->commit = (rf_commit){.id = g_string_chunk_insert(self->strings, fields[ID]),
                               .message = g_string_chunk_insert(self->strings, message),
                               .time = read_time(fields[TIME]),
                               .author = rf_names_intern(self->authors, rf_text_of(author)),
                               .merge = length > first_length + 1};
    if (first_length)
        read->commit.parent =
            g_string_chunk_insert_len(self->strings, fields[PARENTS], (gssize)first_length);
    return true;
}

/* Adds a commit after all its ancestors, those of its first parent first. */
static void add_with_ancestors(rf_log *self, GHashTable *nodes, node *tip) {
    g_autoptr(GPtrArray) path = g_ptr_array_new();
    for (g_ptr_array_add(path, tip); path->len;) {
        node *top = path->pdata[path->len - 1];
        const char *id = rf_output_take(&top->parents, ' ');
        if (!top->first_brought && g_strcmp0(id, top->commit.parent))
            top->first_brought = self->count + 1;
        node *parent = id ? g_hash_table_lookup(nodes, id) : NULL;
        if (parent && !parent->seen) {
            parent->seen = true;
            g_ptr_array_add(path, parent);
        } else if (!id) {
            top->commit.brought = top->commit.merge ? self->count + 1 - top->first_brought : 0;
            self->commits[self->count++] = top->commit;
            g_ptr_array_set_size(path, (gint)path->len - 1);
        }
    }
}

static void mark_main_line(rf_log *self, const GArray *line) {
    int64_t merged = LATEST_TIME;
    for (size_t i = self->count, place = 0; i--;) {
        rf_commit *commit = &self->commits[i];
        const main_commit *next = &g_array_index(line, main_commit, MIN(place, line->len - 1));
        commit->main_line = !g_strcmp0(commit->id, next->id);
        if (commit->main_line) {
            merged = commit->time = next->time;
            place++;
        }
        commit->time = MIN(commit->time, merged);
    }
}

/* `edge` is the commit at which to stop, or NULL. */
static bool read_commits(rf_log *self, const rf_repository *repository, const char *tip,
                         const main_commit *edge, GError **error) {
    g_autofree char *mailmap = g_strdup_printf("mailmap.blob=%s:.mailmap", tip);
    g_autofree char *older = edge ? g_strconcat("^", edge->id, NULL) : g_strdup(tip);
    g_autoptr(GBytes) printed = rf_git(
        repository,
        RF_GIT_ARGUMENTS("-c", mailmap, "rev-list", "--encoding=UTF-8", FORMAT, tip, older, "--"),
        NULL, error);
    if (!printed)
        return false;
    g_autoptr(GHashTable) nodes = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    rf_output in = rf_output_of(printed);
    for (node read; read_node(self, &in, &read);)
        g_hash_table_replace(nodes, (char *)read.commit.id, g_memdup2(&read, sizeof read));
    self->commits = g_new0(rf_commit, g_hash_table_size(nodes) + 1);
    if (edge)
        self->commits[self->count++] =
            (rf_commit){.id = g_string_chunk_insert(self->strings, edge->id),
                        .message = "",
                        .author = rf_names_intern(self->authors, rf_text_of("")),
                        .is_edge = true};
    if (g_hash_table_contains(nodes, tip))
        add_with_ancestors(self, nodes, g_hash_table_lookup(nodes, tip));
    return self->count || rf_fail(error, RF_ERROR_MALFORMED, "git rev-list left out %s", tip);
}

rf_log *rf_log_new(const rf_repository *repository, const char *tip, int64_t days, GError **error) {
    g_autoptr(GBytes) printed = rf_git(
        repository,
        RF_GIT_ARGUMENTS("rev-list", "--first-parent", "--timestamp",
                         repository->treeless ? "--max-count=1" : "--max-count=-1", tip, "--"),
        NULL, error);
    if (!printed)
        return NULL;
    bool is_old_enough;
    g_autoptr(GArray) line = read_main_line(printed, days, &is_old_enough);
    g_autoptr(rf_log) self = g_new0(rf_log, 1);
    self->strings = g_string_chunk_new(1 << 16);
    self->authors = rf_names_new();
    self->is_cut = !is_old_enough && (repository->shallow || repository->treeless);
    bool has_edge = line->len && (is_old_enough || self->is_cut);
    const main_commit *edge = has_edge ? &g_array_index(line, main_commit, line->len - 1) : NULL;
    if (!read_commits(self, repository, tip, edge, error))
        return NULL;
    mark_main_line(self, line);
    for (size_t i = 0; i < self->count && repository->shallow; i++)
        self->commits[i].is_edge |= !self->commits[i].parent;
    return g_steal_pointer(&self);
}

void rf_log_free(rf_log *self) {
    if (!self)
        return;
    g_string_chunk_free(self->strings);
    rf_names_free(self->authors);
    g_free(self->commits);
    g_free(self);
}

uint32_t rf_log_last_before(const rf_log *self, int64_t time) {
    for (size_t i = self->count; i--;)
        if (self->commits[i].main_line && self->commits[i].time < time)
            return i;
    return RF_NONE;
}

uint32_t rf_log_find(const rf_log *self, const char *id) {
    for (size_t i = self->count; i--;)
        if (self->commits[i].main_line && g_str_equal(self->commits[i].id, id))
            return i;
    return RF_NONE;
}

char *rf_date_text(int64_t time, const char *format) {
    g_autoptr(GDateTime) date = g_date_time_new_from_unix_utc(time);
    return g_date_time_format(date, format);
}
