#include "clients/scan/outline/naming.h"

enum { MOST_PART_BYTES = 120, MOST_ANCESTORS = 100 };

static TSNode field(TSNode node, const char *name) {
    return ts_node_child_by_field_name(node, name, strlen(name));
}

static bool exists(TSNode node) {
    return !ts_node_is_null(node);
}

/* The child in the first of those fields that it has. */
#define FIELD(node, ...) first_field(node, (const char *[]){__VA_ARGS__, NULL})

static TSNode first_field(TSNode node, const char *const *names) {
    TSNode found = {0};
    for (; exists(node) && !exists(found) && *names; names++)
        found = field(node, *names);
    return found;
}

static bool is_type(TSNode node, const char *types) {
    return exists(node) && rf_word_listed(types, ts_node_type(node));
}

static bool is_word_byte(char byte) {
    return g_ascii_isalnum(byte) || byte == '_' || byte & 0x80;
}

/* Keeps a space only between words, so that reformatting changes no name. */
static void append_span(GString *name, const char *source, uint32_t start, uint32_t end) {
    size_t limit = name->len + MOST_PART_BYTES;
    bool spaced = false;
    for (const char *at = source + start; at < source + end && name->len < limit; at++) {
        bool is_space = *at == ' ' || g_ascii_iscntrl(*at);
        if (spaced && name->len && is_word_byte(*at) && is_word_byte(name->str[name->len - 1]))
            g_string_append_c(name, ' ');
        if (!is_space)
            g_string_append_c(name, *at);
        spaced = is_space;
    }
}

static void append_node(GString *name, const char *source, TSNode node) {
    if (exists(node))
        append_span(name, source, ts_node_start_byte(node), ts_node_end_byte(node));
}

/* In C, a name stands at the bottom of a chain of declarators. */
static TSNode inner_declarator(TSNode node) {
    if (is_type(node, "reference_declarator parenthesized_declarator attributed_declarator"))
        return ts_node_named_child(node, 0);
    return FIELD(node, "declarator");
}

static TSNode declared_name(TSNode node) {
    TSNode name = inner_declarator(node);
    while (exists(inner_declarator(name)) && !is_type(name, "operator_cast"))
        name = inner_declarator(name);
    return name;
}

/* The node, the function itself or one of its declarators, that holds its own parameters. */
static TSNode parameter_holder(TSNode node) {
    TSNode holder = {0};
    for (; exists(node); node = inner_declarator(node))
        if (exists(field(node, "parameters")))
            holder = node;
    return holder;
}

/* A type without its pointers and arguments. */
static TSNode bare_type(TSNode type) {
    while (is_type(type, "parameter_list parameter_declaration pointer_type generic_type"))
        type = exists(field(type, "type")) ? field(type, "type") : ts_node_named_child(type, 0);
    return type;
}

static TSNode own_name(const rf_ancestor *ancestor) {
    TSNode node = ancestor->node, name = field(node, "name");
    if (exists(name) || ancestor->role == RF_NODE_LAMBDA)
        return name;
    if (exists(name = declared_name(node)))
        return name;
    if (ancestor->role != RF_NODE_BINDING)
        return bare_type(FIELD(node, "operator", "type", "value"));
    name = FIELD(node, "left", "key", "property", "pattern");
    return exists(name) ? name : ts_node_named_child(node, 0);
}

/* The index of the nearest ancestor of node `index` that is more than a wrapper. */
static size_t holder_of(const rf_ancestry *self, size_t index) {
    while (index > 0 && self->nodes[--index].role == RF_NODE_WRAPPER)
        continue;
    return index;
}

bool rf_ancestry_is_definition(const rf_ancestry *self) {
    const rf_ancestor *last = &self->nodes[self->count - 1];
    TSNode declarator = field(last->node, "declarator");
    if (!exists(field(last->node, "body")))
        return is_type(last->node, "macro_definition method singleton_method");
    if (!exists(declarator))
        return true;
    /* Macros make C's grammars take namespaces and stray statements for functions. */
    g_autoptr(GString) name = g_string_new(NULL);
    append_node(name, self->source, own_name(last));
    return memchr(self->source + ts_node_start_byte(declarator), '(',
                  ts_node_end_byte(declarator) - ts_node_start_byte(declarator)) &&
           !rf_word_listed("if for while switch catch", name->str);
}

bool rf_ancestry_is_named(const rf_ancestry *self) {
    return exists(own_name(&self->nodes[self->count - 1])) ||
           self->nodes[holder_of(self, self->count - 1)].role == RF_NODE_BINDING;
}

/* Up to the parameter's name if its type comes first, else its type, else all of it. */
static void append_parameter(GString *name, const char *source, TSNode parameter) {
    TSNode type = field(parameter, "type"), called = field(parameter, "name");
    TSNode start = exists(called) ? type : parameter; /* in C, qualifiers are part of the type */
    if (!exists(called))
        called = declared_name(parameter);
    if (exists(type) && is_type(called, "identifier variable_name") &&
        ts_node_start_byte(type) < ts_node_start_byte(called))
        append_span(name, source, ts_node_start_byte(start), ts_node_start_byte(called));
    else
        append_node(name, source, exists(type) && !exists(called) ? type : parameter);
}

static void append_signature(GString *name, const rf_ancestry *self, TSNode function) {
    TSNode holder = parameter_holder(function), parameters = FIELD(holder, "parameters");
    size_t count = exists(parameters) ? ts_node_named_child_count(parameters) : 0;
    g_string_append_c(name, '(');
    for (size_t i = 0, start = name->len; i < count && name->len < RF_MOST_NAME_BYTES; i++) {
        TSNode parameter = ts_node_named_child(parameters, i);
        if (rf_language_role(self->language, parameter) == RF_NODE_COMMENT)
            continue;
        if (name->len > start)
            g_string_append_c(name, ',');
        append_parameter(name, self->source, parameter);
    }
    g_string_append_c(name, ')');
    if (is_type(holder, "function_declarator")) /* "const" and the like */
        append_span(name, self->source, ts_node_end_byte(parameters), ts_node_end_byte(holder));
}

/* A callback is called after the call that takes it: "app.get('/users')". */
static void append_call(GString *name, const rf_ancestry *self, TSNode call) {
    TSNode arguments = field(call, "arguments");
    TSNode callee = FIELD(call, "function", "method", "name");
    if (is_type(callee, "parenthesized_expression"))
        return;
    append_node(name, self->source, callee);
    TSNode first = exists(arguments) ? ts_node_named_child(arguments, 0) : arguments;
    if (is_type(first, "argument"))
        first = ts_node_named_child(first, 0);
    g_string_append_c(name, '(');
    if (is_type(first, "string encapsed_string simple_symbol interpreted_string_literal"))
        append_node(name, self->source, first);
    g_string_append_c(name, ')');
}

static void append_function(GString *name, const rf_ancestry *self, size_t index, bool full) {
    TSNode function = self->nodes[index].node;
    TSNode owner =
        bare_type(full ? FIELD(function, "receiver", "object") : field(function, "receiver"));
    append_node(name, self->source, owner);
    if (exists(owner))
        g_string_append(name, self->language->separator);
    if (is_type(function, "operator_declaration conversion_operator_declaration"))
        g_string_append(name, "operator");
    append_node(name, self->source, own_name(&self->nodes[index]));
    if (full)
        append_signature(name, self, function);
}

/* Whether node `index` gives a name to a function or class that has one of its own. */
static bool binds_a_named_value(const rf_ancestry *self, size_t index) {
    const rf_ancestor *value = &self->nodes[index + 1];
    return (value->role == RF_NODE_LAMBDA || value->role == RF_NODE_SCOPE) &&
           exists(own_name(value));
}

/* What node `index` adds to the name, which may be nothing. */
static void append_part(GString *name, const rf_ancestry *self, size_t index, bool full) {
    const rf_ancestor *ancestor = &self->nodes[index];
    rf_node_role role = ancestor->role;
    if (role == RF_NODE_FUNCTION) {
        append_function(name, self, index, full);
    } else if (role == RF_NODE_LAMBDA && !exists(own_name(ancestor))) {
        size_t holder = holder_of(self, index);
        if (index + 1 == self->count && self->nodes[holder].role == RF_NODE_CALL &&
            self->nodes[holder_of(self, holder)].role != RF_NODE_BINDING)
            append_call(name, self, self->nodes[holder].node);
    } else if (role == RF_NODE_LAMBDA || role == RF_NODE_SCOPE ||
               (role == RF_NODE_NAMESPACE && full) ||
               (role == RF_NODE_BINDING && !binds_a_named_value(self, index))) {
        append_node(name, self->source, own_name(ancestor));
        if (full && exists(field(ancestor->node, "trait"))) {
            g_string_append(name, " as ");
            append_node(name, self->source, field(ancestor->node, "trait"));
        }
    }
}

char *rf_ancestry_name(const rf_ancestry *self, size_t first, bool full) {
    g_autoptr(GString) name = g_string_new(NULL);
    g_autoptr(GString) part = g_string_new(NULL);
    for (size_t i = self->count - MIN(self->count - first, MOST_ANCESTORS); i < self->count; i++) {
        append_part(g_string_truncate(part, 0), self, i, full);
        if (name->len && part->len)
            g_string_append(name, self->language->separator);
        g_string_append(name, part->str);
    }
    return g_strndup(name->str, MIN(name->len, RF_MOST_NAME_BYTES));
}
