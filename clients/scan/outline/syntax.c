#include "clients/scan/outline/syntax.h"

#include "clients/scan/outline/naming.h"

enum {
    LEAST_LAMBDA_LINES = 4, /* a shorter one stays with the code around it */
    MOST_FUNCTION_DEPTH = 8,
};

/* A copy with spaces in place of the language's noise. */
static char *without_noise(const rf_language *language, rf_text content) {
    char *copy = g_strndup(content.bytes, content.length);
    g_autoptr(GMatchInfo) match = NULL;
    if (language->noise)
        g_regex_match_full(language->noise, content.bytes, (gssize)content.length, 0, 0, &match,
                           NULL);
    for (int start, end; match && g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_match_info_fetch_pos(match, 0, &start, &end);
        for (int i = start; i < end; i++)
            copy[i] = copy[i] == '\n' ? '\n' : ' ';
    }
    return copy;
}

/* A function's name within the named function that holds it. */
typedef struct {
    uint32_t definition;
    uint32_t holder; /* a definition, or RF_NONE */
    char *name, *full_name;
} local_name;

/* What the functions inside a function are named from. */
typedef struct {
    uint32_t holder;
    size_t first_ancestor;
} naming_start;

typedef struct {
    rf_syntax *found;
    const rf_language *language;
    const char *source;
    size_t line_count;
    GArray *ancestors; /* of rf_ancestor, down to the node at hand */
    GArray *local_names;
    size_t function_depth;
    naming_start starts[MOST_FUNCTION_DEPTH + 1]; /* by that depth */
    bool awaits_test;                             /* the next node that is no attribute is a test */
} walk;

static uint32_t first_line(const walk *self, TSNode node) {
    return MIN(ts_node_start_point(node).row, self->line_count - 1);
}

static uint32_t last_line(const walk *self, TSNode node) {
    TSPoint end = ts_node_end_point(node);
    uint32_t row = end.row - (end.row && !end.column);
    return CLAMP(row, first_line(self, node), self->line_count - 1);
}

static void count(walk *self, uint32_t line, rf_code_count kind, size_t amount) {
    uint16_t *counted = &self->found->lines[line].counts[kind];
    *counted = MIN(*counted + amount, UINT16_MAX);
}

static rf_ancestry ancestry_of(const walk *self) {
    return (rf_ancestry){self->language, self->source, (rf_ancestor *)self->ancestors->data,
                         self->ancestors->len};
}

static bool starts_with(const walk *self, TSNode node, const GRegex *mark) {
    uint32_t start = ts_node_start_byte(node);
    return mark && g_regex_match_full(mark, self->source + start, ts_node_end_byte(node) - start, 0,
                                      0, NULL, NULL);
}

static bool is_module(const walk *self, const rf_ancestor *function) {
    rf_ancestry ancestry = ancestry_of(self);
    bool is_stub = function[-1].role == RF_NODE_HEADING &&
                   starts_with(self, function[-1].node, self->language->stub_mark);
    if (is_stub || self->function_depth == MOST_FUNCTION_DEPTH)
        return false;
    if (function->role == RF_NODE_FUNCTION)
        return rf_ancestry_is_definition(&ancestry);
    bool is_long = last_line(self, function->node) + 1 - first_line(self, function->node) >=
                   LEAST_LAMBDA_LINES;
    bool is_named = rf_ancestry_is_named(&ancestry);
    return self->function_depth ? is_named && is_long : is_named || is_long;
}

static void add_function(walk *self, const rf_ancestor *function) {
    rf_ancestry ancestry = ancestry_of(self);
    const rf_ancestor *start = function;
    while (start > ancestry.nodes && start[-1].role == RF_NODE_HEADING)
        start--;
    naming_start from = self->starts[self->function_depth];
    local_name local = {self->found->definitions->len, from.holder,
                        rf_ancestry_name(&ancestry, from.first_ancestor, false),
                        rf_ancestry_name(&ancestry, from.first_ancestor, true)};
    g_array_append_val(self->local_names, local);
    rf_definition definition = {.first = first_line(self, start->node),
                                .last = last_line(self, function->node)};
    g_array_append_val(self->found->definitions, definition);
    self->starts[++self->function_depth] =
        *local.name ? (naming_start){local.definition, ancestry.count} : from;
}

/* Records the node if it is a test, or a part of one's heading. */
static bool take_test(walk *self, TSNode node, rf_node_role role) {
    const GRegex *mark = self->language->test_mark;
    bool is_guarded = role == RF_NODE_GUARD && starts_with(self, node, mark) &&
                      ts_node_is_null(ts_node_child_by_field_name(node, "alternative", 11));
    self->awaits_test |= role == RF_NODE_ATTRIBUTE && starts_with(self, node, mark);
    if (!is_guarded && !self->awaits_test)
        return false;
    self->awaits_test &= role == RF_NODE_ATTRIBUTE || role == RF_NODE_COMMENT;
    rf_definition test = {.first = first_line(self, node), .last = last_line(self, node)};
    g_array_append_val(self->found->definitions, test);
    return true;
}

/* Counts the last of the ancestors, and says whether its children are to be counted too. A function
 * that is no module keeps no role that `leave` would undo. */
static bool enter(walk *self, rf_ancestor *last) {
    TSNode node = last->node;
    uint32_t line = first_line(self, node);
    if (take_test(self, node, last->role)) {
        last->role = RF_NODE_OTHER;
        return false;
    }
    if (last->role == RF_NODE_COMMENT)
        return false;
    if (last->role == RF_NODE_FUNCTION || last->role == RF_NODE_LAMBDA) {
        if (is_module(self, last))
            add_function(self, last);
        else
            last->role = RF_NODE_OTHER;
    }
    bool is_token = last->role == RF_NODE_LITERAL || !ts_node_child_count(node);
    count(self, line, RF_COUNT_TOKENS, is_token);
    count(self, line, RF_COUNT_BRANCHES, last->role == RF_NODE_BRANCH);
    count(self, line, RF_COUNT_CALLS, last->role == RF_NODE_CALL);
    return !is_token;
}

static void leave(walk *self) {
    rf_node_role role = g_array_index(self->ancestors, rf_ancestor, --self->ancestors->len).role;
    self->function_depth -= role == RF_NODE_FUNCTION || role == RF_NODE_LAMBDA;
}

/* Without recursion, since a tree may be as deep as its file is long. */
static void visit_all(walk *self, TSNode root) {
    TSTreeCursor cursor = ts_tree_cursor_new(root);
    do {
        TSNode node = ts_tree_cursor_current_node(&cursor);
        rf_ancestor visited = {node, rf_language_role(self->language, node)};
        g_array_append_val(self->ancestors, visited);
        rf_ancestor *last = &g_array_index(self->ancestors, rf_ancestor, self->ancestors->len - 1);
        if (enter(self, last) && ts_tree_cursor_goto_first_child(&cursor))
            continue;
        do
            leave(self);
        while (!ts_tree_cursor_goto_next_sibling(&cursor) && ts_tree_cursor_goto_parent(&cursor));
    } while (self->ancestors->len);
    ts_tree_cursor_delete(&cursor);
}

static char *sibling_key(const local_name *local) {
    return g_strdup_printf("%u %s", local->holder, local->name);
}

/* Takes the key, and returns how often it has now been used. */
static unsigned count_use(GHashTable *uses, char *key) {
    unsigned count = GPOINTER_TO_UINT(g_hash_table_lookup(uses, key)) + 1;
    g_hash_table_insert(uses, key, GUINT_TO_POINTER(count));
    return count;
}

/* Functions side by side that share a name get their full names. Only true twins are numbered. */
static void name_definitions(const walk *self) {
    g_autoptr(GHashTable) siblings = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) uses = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    rf_definition *definitions = (rf_definition *)self->found->definitions->data;
    const local_name *locals = (local_name *)self->local_names->data;
    for (size_t i = 0; i < self->local_names->len; i++)
        count_use(siblings, sibling_key(&locals[i]));
    for (size_t i = 0; i < self->local_names->len; i++) {
        const local_name *local = &locals[i];
        g_autofree char *key = sibling_key(local);
        bool is_shared = GPOINTER_TO_UINT(g_hash_table_lookup(siblings, key)) > 1;
        const char *own = !*local->name ? "(anonymous)"
                          : is_shared   ? local->full_name
                                        : local->name;
        g_autofree char *joined = local->holder == RF_NONE
                                      ? g_strdup(own)
                                      : g_strconcat(definitions[local->holder].name,
                                                    self->language->separator, own, NULL);
        g_autofree char *name = g_utf8_make_valid(joined, MIN(strlen(joined), RF_MOST_NAME_BYTES));
        unsigned use = count_use(uses, g_strdup(name));
        definitions[local->definition].name =
            use > 1 ? g_strdup_printf("%s#%u", name, use) : g_steal_pointer(&name);
    }
}

static void clear_local_name(void *local) {
    g_free(((local_name *)local)->name);
    g_free(((local_name *)local)->full_name);
}

static void clear_definition(void *definition) {
    g_free(((rf_definition *)definition)->name);
}

rf_syntax *rf_syntax_new(rf_parser *parser, const char *extension, rf_text content, size_t lines) {
    rf_syntax *self = g_new(rf_syntax, 1);
    const rf_language *language = rf_language_of(extension);
    *self = (rf_syntax){language ? RF_PARSED : RF_NO_GRAMMAR,
                        g_array_new(false, false, sizeof(rf_definition)),
                        g_new0(rf_line_counts, lines)};
    g_array_set_clear_func(self->definitions, clear_definition);
    if (!language || !lines)
        return self;
    g_autofree char *source = without_noise(language, content);
    const TSTree *tree =
        rf_parser_parse(parser, language->grammar, (rf_text){source, content.length});
    if (!tree) {
        self->result = RF_PARSE_TOO_SLOW;
        return self;
    }
    g_autoptr(GArray) ancestors = g_array_new(false, false, sizeof(rf_ancestor));
    g_autoptr(GArray) local_names = g_array_new(false, false, sizeof(local_name));
    g_array_set_clear_func(local_names, clear_local_name);
    walk walking = {.found = self,
                    .language = language,
                    .source = source,
                    .line_count = lines,
                    .ancestors = ancestors,
                    .local_names = local_names,
                    .starts = {{RF_NONE, 0}}};
    visit_all(&walking, ts_tree_root_node(tree));
    name_definitions(&walking);
    return self;
}

void rf_syntax_free(rf_syntax *self) {
    if (!self)
        return;
    g_array_unref(self->definitions);
    g_free(self->lines);
    g_free(self);
}
