#include "clients/scan/fixes/fix_list.h"

#include "clients/formats/reading/tokenizer.h"
#include "clients/formats/text/spelling.h"
#include "proto/document.h"

enum { LEAST_COMMIT_DIGITS = 7, MOST_TITLE_LINES = 10 };

#define ISSUE_KEY "[a-z][a-z0-9_]+-\\d+"
#define KEY_HEADING "(?:issue[ _]?)?key"
#define TYPE_HEADING "(?:issue[ _]?)?type"
#define SEPARATOR "[,;\\t|]"

static const char ENTRY[] = "^(?|(?:#|gh-)?(\\d+)|([0-9a-f]{7,64})|(" ISSUE_KEY ")|"
                            "https?://\\S+/(?:issues|pull|commit|browse)/([\\w-]+)/?)$";
/* "other/repository#12" is not one of this repository's issues. */
static const char MENTION[] =
    "(?|(?:(?<![\\w&])#|\\bgh-|/issues/)(\\d+)|(?<![a-z0-9])(" ISSUE_KEY "))(?![a-z0-9])";
static const char BUG[] = "(?<!not a )(?<![a-z])(bugs?|defects?|regression|crash)\\b";

struct rf_fix_list {
    rf_names *all, *bugs; /* in lower case */
    GRegex *entry, *mention, *bug;
    GPtrArray *common_kinds; /* the types and labels that all issues have; NULL before the first */
    bool has_kinds;
};

static GRegex *compile(const char *pattern) {
    return g_regex_new(pattern, G_REGEX_CASELESS | G_REGEX_RAW | G_REGEX_OPTIMIZE, 0, NULL);
}

static const rf_names *taken(const rf_fix_list *self) {
    return rf_names_count(self->bugs) ? self->bugs : self->all;
}

/* Takes an issue's types and labels, one a line, and says whether it is a bug. */
static bool note_kinds(rf_fix_list *self, const char *lines) {
    g_autofree char *valid = g_utf8_make_valid(lines, -1);
    g_autofree char *plain = g_utf8_normalize(valid, -1, G_NORMALIZE_NFKC);
    g_auto(GStrv) kinds = g_strsplit(plain, "\n", -1);
    GPtrArray *common = g_ptr_array_new_with_free_func(g_free);
    for (char **kind = kinds; *kind; kind++) {
        self->has_kinds |= **kind != '\0';
        if (**kind && (!self->common_kinds || g_ptr_array_find_with_equal_func(
                                                  self->common_kinds, *kind, g_str_equal, NULL)))
            g_ptr_array_add(common, g_strdup(*kind));
    }
    g_clear_pointer(&self->common_kinds, g_ptr_array_unref);
    self->common_kinds = common;
    return g_regex_match(self->bug, plain, 0, NULL);
}

/* Fails unless the word is a commit or an issue. */
static bool add(rf_fix_list *self, const char *word, const char *type, GError **error) {
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(self->entry, word, 0, &match)) {
        g_autofree char *shown = rf_snippet(rf_text_of(word));
        return rf_fail(error, RF_ERROR_MALFORMED,
                       "\"%s\" is neither a commit (7 digits or more) nor an issue (#12, ABC-12)",
                       shown);
    }
    g_autofree char *name = g_match_info_fetch(match, 1), *lower = g_ascii_strdown(name, -1);
    rf_names_intern(self->all, rf_text_of(lower));
    if (note_kinds(self, type))
        rf_names_intern(self->bugs, rf_text_of(lower));
    return true;
}

/* Words after the first are more entries if they all are, and else a title or a comment. */
static bool read_entries(rf_fix_list *self, const char *line, GError **error) {
    g_auto(GStrv) words = g_strsplit_set(line, " \t,;\"", -1);
    g_autoptr(GPtrArray) entries = g_ptr_array_new();
    bool all_fit = true;
    for (char **word = words; *word; word++)
        if (**word) {
            g_ptr_array_add(entries, *word);
            all_fit &= g_regex_match(self->entry, *word, 0, NULL);
        }
    for (size_t i = 0; i < (all_fit ? entries->len : 1); i++)
        if (!add(self, entries->pdata[i], "", error))
            return false;
    return true;
}

static bool is_comment(const char *line) {
    return line[0] == '#' && !g_ascii_isdigit(line[1]);
}

static bool read_list(rf_fix_list *self, const rf_input *input, char **lines, GError **error) {
    const char *heading = "^\"?(commits?|sha|hash|id|issues?|number|fix(es)?)\"?([,;\t]|$)";
    for (size_t i = 0; lines[i]; i++) {
        bool is_heading =
            !rf_names_count(self->all) &&
            g_regex_match_simple(heading, lines[i], G_REGEX_CASELESS | G_REGEX_RAW, 0);
        if (!is_heading && !is_comment(lines[i]) && !read_entries(self, lines[i], error))
            return rf_input_blame(input, i + 1, error);
    }
    return true;
}

/* The words for what kind of issue it is: Jira's type, or GitHub's type and labels. */
static char *type_of(const json_t *issue) {
    g_autoptr(json_t) kinds = json_array();
    json_array_append(kinds, rf_optional_field(rf_optional_field(issue, "fields"), "issuetype"));
    json_array_append(kinds, rf_optional_field(issue, "issueType"));
    json_array_extend(kinds, rf_optional_field(issue, "labels"));
    GString *words = g_string_new(NULL);
    size_t i;
    const json_t *kind;
    json_array_foreach (kinds, i, kind) {
        const char *name =
            json_is_string(kind) ? json_string_value(kind) : rf_optional_string(kind, "name");
        g_string_append_printf(words, "%s\n", name ? name : "");
    }
    return g_string_free(words, false);
}

static bool read_issue(rf_fix_list *self, const json_t *issue, const char *type, GError **error) {
    const json_t *name = json_is_object(issue) ? NULL : issue;
    const char *fields[] = {"key", "number", "url"};
    for (size_t i = 0; i < G_N_ELEMENTS(fields) && !name; i++)
        name = rf_optional_field(issue, fields[i]);
    if (!json_is_string(name) && !json_is_integer(name))
        return rf_fail(error, RF_ERROR_MALFORMED,
                       "it has no `number` or `key`; try gh issue list --json number,labels");
    g_autofree char *digits = g_strdup_printf("%lld", json_integer_value(name));
    size_t i;
    const json_t *request;
    json_array_foreach (rf_optional_field(issue, "closedByPullRequestsReferences"), i, request) {
        g_autofree char *number = g_strdup_printf("%lld", rf_optional_integer(request, "number"));
        add(self, number, type, NULL);
    }
    return add(self, json_is_string(name) ? json_string_value(name) : digits, type, error);
}

/* Several documents may follow each other, as pages do. */
static bool read_json(rf_fix_list *self, const rf_input *input, const char *text, GError **error) {
    size_t number = 0;
    for (const char *at = text; at[strspn(at, "\n")];) {
        json_error_t fault;
        g_autoptr(json_t) document = json_loads(at, JSON_DISABLE_EOF_CHECK, &fault);
        for (const char *before = text; !document && before < at; before++)
            fault.line += *before == '\n';
        if (!document)
            return rf_input_fail(input, fault.line, error, RF_ERROR_MALFORMED, "%s", fault.text);
        at += fault.position;
        json_t *listed = json_is_array(document) ? document : rf_optional_field(document, "issues");
        g_autoptr(json_t) issues = listed ? json_incref(listed) : json_pack("[O]", document);
        size_t i;
        const json_t *issue;
        json_array_foreach (issues, i, issue) {
            g_autofree char *type = type_of(issue);
            number++;
            if (!read_issue(self, issue, type, error)) {
                g_prefix_error(error, "%s: issue %zu: ", input->name, number);
                return false;
            }
        }
    }
    return true;
}

static char *cell_text(const rf_input *input, const rf_cell *cells, size_t count, size_t column) {
    rf_text text =
        column < count ? rf_trimmed(rf_cell_text(cells[column], input->text)) : rf_text_of("");
    return g_strndup(text.bytes, text.length);
}

static size_t find_column(const rf_input *input, const rf_cell *cells, size_t count,
                          const char *heading) {
    g_autofree char *whole = g_strdup_printf("^%s$", heading);
    for (size_t column = 0; column < count; column++) {
        g_autofree char *name = cell_text(input, cells, count, column);
        if (g_regex_match_simple(whole, name, G_REGEX_CASELESS | G_REGEX_RAW, 0))
            return column;
    }
    return SIZE_MAX;
}

static bool read_table(rf_fix_list *self, rf_input *input, char separator, GError **error) {
    g_autofree rf_cell *cells = g_new(rf_cell, 2 * RF_WIDEST_ROW);
    for (size_t key_column = SIZE_MAX, type_column = SIZE_MAX;;) {
        size_t count, line = input->line;
        if (!rf_take_row(input, separator, true, cells, &count, error))
            return false;
        if (!count)
            return true;
        if (key_column == SIZE_MAX) {
            key_column = find_column(input, cells, count, KEY_HEADING);
            type_column = find_column(input, cells, count, TYPE_HEADING);
            continue;
        }
        g_autofree char *key = cell_text(input, cells, count, key_column);
        g_autofree char *type = cell_text(input, cells, count, type_column);
        if (*key && !add(self, key, type, error))
            return rf_input_blame(input, line, error);
    }
}

/* That of a table with a column of issue keys; else 0. */
static char find_separator(char **lines) {
    g_autoptr(GRegex) heading =
        compile("(?|(" SEPARATOR ") *\"?" KEY_HEADING "\"? *(?:" SEPARATOR "|$)|"
                "^\"?" KEY_HEADING "\"? *(" SEPARATOR "|$))");
    for (size_t i = 0; i < MOST_TITLE_LINES && lines[i]; i++) {
        g_autoptr(GMatchInfo) match = NULL;
        if (g_regex_match(heading, lines[i], 0, &match)) {
            g_autofree char *separator = g_match_info_fetch(match, 1);
            return *separator ? *separator : ',';
        }
    }
    return 0;
}

/* Without the spaces at their ends. */
static char **read_lines(rf_input *input, GError **error) {
    g_autoptr(GStrvBuilder) lines = g_strv_builder_new();
    for (rf_text line; rf_input_take_line(input, &line, error);) {
        if (!line.bytes)
            return g_strv_builder_end(lines);
        line = rf_trimmed(line);
        g_autofree char *copy = g_utf8_make_valid(line.bytes, (gssize)line.length);
        g_strv_builder_add(lines, copy);
    }
    return NULL;
}

static bool read_any(rf_fix_list *self, rf_input *input, GError **error) {
    rf_place start = rf_input_place(input);
    g_auto(GStrv) lines = read_lines(input, error);
    if (!lines)
        return false;
    g_autofree char *text = g_strjoinv("\n", lines);
    char first = text[strspn(text, "\n")], separator = find_separator(lines);
    if (first == '[' || first == '{')
        return read_json(self, input, text, error);
    if (first == '<')
        return rf_fail(error, RF_ERROR_MALFORMED, "%s is XML or HTML; export the issues as CSV",
                       input->name);
    return separator
               ? rf_input_seek(input, start, error) && read_table(self, input, separator, error)
               : read_list(self, input, lines, error);
}

static bool check_taken(const rf_fix_list *self, const char *name, GError **error) {
    if (!rf_names_count(self->all))
        return rf_fail(error, RF_ERROR_INVALID, "%s lists no commit or issue", name);
    return rf_names_count(self->bugs) || !self->has_kinds || self->common_kinds->len ||
           rf_fail(error, RF_ERROR_INVALID,
                   "the issues in %s have different types or labels, and none says \"bug\"; export "
                   "only the bugs, or leave the types and labels out",
                   name);
}

rf_fix_list *rf_fix_list_new(rf_input *input, GError **error) {
    g_autoptr(rf_fix_list) self = g_new(rf_fix_list, 1);
    *self = (rf_fix_list){rf_names_new(), rf_names_new(), compile(ENTRY), compile(MENTION),
                          .bug = compile(BUG)};
    return read_any(self, input, error) && check_taken(self, input->name, error)
               ? g_steal_pointer(&self)
               : NULL;
}

void rf_fix_list_free(rf_fix_list *self) {
    if (!self)
        return;
    g_clear_pointer(&self->common_kinds, g_ptr_array_unref);
    g_regex_unref(self->bug);
    g_regex_unref(self->mention);
    g_regex_unref(self->entry);
    rf_names_free(self->bugs);
    rf_names_free(self->all);
    g_free(self);
}

bool rf_fix_list_holds(const rf_fix_list *self, const char *commit, const char *message) {
    for (size_t length = strlen(commit); length >= LEAST_COMMIT_DIGITS; length--)
        if (rf_names_find(taken(self), (rf_text){commit, length}) != RF_NONE)
            return true;
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(self->mention, message, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *issue = g_match_info_fetch(match, 1), *lower = g_ascii_strdown(issue, -1);
        if (rf_names_find(taken(self), rf_text_of(lower)) != RF_NONE)
            return true;
    }
    return false;
}
