#include "clients/scan/outline/languages.h"

typedef const TSLanguage *grammar_function(void);
extern grammar_function tree_sitter_c, tree_sitter_cpp, tree_sitter_c_sharp, tree_sitter_go,
    tree_sitter_java, tree_sitter_javascript, tree_sitter_typescript, tree_sitter_tsx,
    tree_sitter_python, tree_sitter_ruby, tree_sitter_rust, tree_sitter_php;

/* For each role, the types of named nodes that have it. */
typedef const char *node_types[RF_NODE_ROLE_COUNT];

typedef struct {
    const char *separator;
    node_types types;
    const char *test_mark;
    const char *stub_mark;
    const char *noise;
} dialect;

static const dialect C_FAMILY = {
    .separator = "::",
    .types = {[RF_NODE_FUNCTION] = "function_definition",
              [RF_NODE_LAMBDA] = "lambda_expression",
              [RF_NODE_SCOPE] = "class_specifier struct_specifier union_specifier",
              [RF_NODE_NAMESPACE] = "namespace_definition",
              [RF_NODE_BINDING] = "init_declarator",
              [RF_NODE_HEADING] = "template_declaration",
              [RF_NODE_GUARD] = "preproc_ifdef"},
    .test_mark = "#\\s*ifdef\\s+(\\w+_)?(UNIT|SELF)?_?TESTS?\\b",
};

static const dialect C_SHARP = {
    .separator = ".",
    .types = {[RF_NODE_FUNCTION] = "method_declaration constructor_declaration "
                                   "destructor_declaration operator_declaration "
                                   "conversion_operator_declaration local_function_statement "
                                   "accessor_declaration",
              [RF_NODE_LAMBDA] = "lambda_expression anonymous_method_expression",
              [RF_NODE_SCOPE] = "class_declaration struct_declaration record_declaration "
                                "interface_declaration property_declaration event_declaration",
              [RF_NODE_BINDING] = "variable_declarator assignment_expression"},
};

static const dialect GO = {
    .separator = ".",
    .types = {[RF_NODE_FUNCTION] = "function_declaration method_declaration",
              [RF_NODE_LAMBDA] = "func_literal",
              [RF_NODE_BINDING] =
                  "var_spec short_var_declaration assignment_statement keyed_element"},
};

static const dialect JAVA = {
    .separator = ".",
    .types = {[RF_NODE_FUNCTION] =
                  "method_declaration constructor_declaration compact_constructor_declaration",
              [RF_NODE_LAMBDA] = "lambda_expression",
              [RF_NODE_SCOPE] = "class_declaration interface_declaration enum_declaration "
                                "record_declaration enum_constant",
              [RF_NODE_BINDING] = "variable_declarator assignment_expression"},
};

static const dialect JAVASCRIPT_FAMILY = {
    .separator = ".",
    .types = {[RF_NODE_FUNCTION] =
                  "function_declaration generator_function_declaration method_definition",
              [RF_NODE_LAMBDA] = "arrow_function function_expression generator_function",
              [RF_NODE_SCOPE] = "class class_declaration abstract_class_declaration",
              [RF_NODE_NAMESPACE] = "internal_module",
              [RF_NODE_BINDING] = "variable_declarator assignment_expression pair "
                                  "field_definition public_field_definition"},
};

static const dialect PYTHON = {
    .separator = ".",
    .types = {[RF_NODE_FUNCTION] = "function_definition",
              [RF_NODE_LAMBDA] = "lambda",
              [RF_NODE_SCOPE] = "class_definition",
              [RF_NODE_BINDING] = "assignment",
              [RF_NODE_HEADING] = "decorated_definition"},
    .stub_mark = "@(\\w+\\.)?overload\\b",
};

static const dialect RUBY = {
    .separator = ".",
    .types = {[RF_NODE_FUNCTION] = "method singleton_method",
              [RF_NODE_LAMBDA] = "lambda do_block",
              [RF_NODE_SCOPE] = "class",
              [RF_NODE_NAMESPACE] = "module singleton_class",
              [RF_NODE_BINDING] = "assignment"},
};

static const dialect RUST = {
    .separator = "::",
    .types = {[RF_NODE_FUNCTION] = "function_item macro_definition",
              [RF_NODE_LAMBDA] = "closure_expression",
              [RF_NODE_SCOPE] = "impl_item trait_item",
              [RF_NODE_NAMESPACE] = "mod_item",
              [RF_NODE_BINDING] = "let_declaration const_item static_item",
              [RF_NODE_ATTRIBUTE] = "attribute_item"},
    .test_mark = "#\\[(cfg\\((all\\()?test\\b|(\\w+::)*(test|bench)\\b)",
    /* The name of a macro that wraps whole items, which are then read as a block. */
    .noise = "(?m)^[ ]*\\w+! (?=\\{$)",
};

static const dialect PHP = {
    .separator = "::",
    .types = {[RF_NODE_FUNCTION] = "function_definition method_declaration",
              [RF_NODE_LAMBDA] = "anonymous_function arrow_function",
              [RF_NODE_SCOPE] = "class_declaration trait_declaration enum_declaration",
              [RF_NODE_BINDING] = "assignment_expression"},
};

static const struct {
    const char *extensions;
    grammar_function *grammar;
    const dialect *dialect;
} LANGUAGES[] = {
    {"c", tree_sitter_c, &C_FAMILY},
    {"h cc cpp cxx c++ hh hpp hxx h++ inl ipp ino cu cuh", tree_sitter_cpp, &C_FAMILY},
    {"cs", tree_sitter_c_sharp, &C_SHARP},
    {"go", tree_sitter_go, &GO},
    {"java", tree_sitter_java, &JAVA},
    {"js jsx mjs cjs", tree_sitter_javascript, &JAVASCRIPT_FAMILY},
    {"ts mts cts", tree_sitter_typescript, &JAVASCRIPT_FAMILY},
    {"tsx", tree_sitter_tsx, &JAVASCRIPT_FAMILY},
    {"py", tree_sitter_python, &PYTHON},
    {"rb rake", tree_sitter_ruby, &RUBY},
    {"rs", tree_sitter_rust, &RUST},
    {"php", tree_sitter_php, &PHP},
};

static const node_types SHARED_NODES = {
    [RF_NODE_WRAPPER] = "parenthesized_expression as_expression satisfies_expression "
                        "expression_list literal_element argument argument_list arguments",
    [RF_NODE_COMMENT] = "comment line_comment block_comment",
    [RF_NODE_LITERAL] = "string string_literal raw_string_literal interpreted_string_literal "
                        "char_literal encapsed_string regex",
    [RF_NODE_CALL] = "call call_expression invocation_expression method_invocation "
                     "macro_invocation function_call_expression member_call_expression "
                     "scoped_call_expression",
    [RF_NODE_BRANCH] = "match_arm switch_expression_arm match_conditional_expression",
};

/* The same for keywords and operators. */
static const node_types SHARED_TOKENS = {
    [RF_NODE_BRANCH] = "if elif elsif elseif unless for foreach while until case when catch except "
                       "rescue && || and or ? ??",
};

static rf_node_role role_among(const node_types types, const char *type) {
    for (rf_node_role role = 0; role < RF_NODE_ROLE_COUNT; role++)
        if (types[role] && rf_word_listed(types[role], type))
            return role;
    return RF_NODE_OTHER;
}

static GRegex *compile(const char *pattern, GRegexCompileFlags flags) {
    return pattern ? g_regex_new(pattern, G_REGEX_RAW | flags, 0, NULL) : NULL;
}

static rf_language *prepare(const TSLanguage *grammar, const dialect *spoken) {
    size_t symbol_count = ts_language_symbol_count(grammar);
    uint8_t *roles = g_new(uint8_t, symbol_count);
    for (size_t symbol = 0; symbol < symbol_count; symbol++) {
        const char *type = ts_language_symbol_name(grammar, symbol);
        bool is_token = ts_language_symbol_type(grammar, symbol) == TSSymbolTypeAnonymous;
        roles[symbol] = role_among(is_token ? SHARED_TOKENS : spoken->types, type);
        if (!is_token && roles[symbol] == RF_NODE_OTHER)
            roles[symbol] = role_among(SHARED_NODES, type);
    }
    rf_language language = {.grammar = grammar,
                            .separator = spoken->separator,
                            .roles = roles,
                            .symbol_count = symbol_count,
                            .test_mark = compile(spoken->test_mark, G_REGEX_ANCHORED),
                            .stub_mark = compile(spoken->stub_mark, G_REGEX_ANCHORED),
                            .noise = compile(spoken->noise, 0)};
    return g_memdup2(&language, sizeof language);
}

const rf_language *rf_language_of(const char *extension) {
    static rf_language *prepared[G_N_ELEMENTS(LANGUAGES)];
    for (size_t i = 0; extension && i < G_N_ELEMENTS(LANGUAGES); i++) {
        if (!rf_word_listed(LANGUAGES[i].extensions, extension))
            continue;
        if (g_once_init_enter(&prepared[i]))
            g_once_init_leave(&prepared[i], prepare(LANGUAGES[i].grammar(), LANGUAGES[i].dialect));
        return prepared[i];
    }
    return NULL;
}
