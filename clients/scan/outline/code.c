#include "clients/scan/outline/code.h"

#include "clients/scan/outline/words.h"

enum {
    UTF16_START_BYTES = 8,
    HEADING_BYTES = 2048,
    MINIFIED_LINE_BYTES = 250,
    LEAST_MINIFIED_BYTES = 2000
};

const char *const RF_FILE_KIND_NAMES[RF_FILE_KIND_COUNT] = {
    [RF_CODE] = "code",           [RF_NOT_CODE] = "not code", [RF_VENDORED] = "vendored",
    [RF_GENERATED] = "generated", [RF_EXCLUDED] = "excluded", [RF_TOO_LARGE] = "too large",
    [RF_ABSENT] = "not fetched",  [RF_TEST] = "tests",        [RF_EXAMPLE] = "examples",
    [RF_UTF16] = "in UTF-16",
};

static const char EXTENSIONS[] =
    "ada adb ads asm astro awk bas bash bat c c++ cbl cc cjs cl clj cljc cljs cob coffee cpp cr cs"
    " cts cu cuh cxx dart el elm erl escript ex exs f f03 f08 f77 f90 f95 fish for fpp fs fsx ftn"
    " gd gleam glsl go groovy h h++ hh hlsl hpp hrl hs hx hxx inl ino ipp java jl js jsx ksh kt kts"
    " l lisp lua m mjs ml mli mm mts nim nix odin pas php pkb pks pl pm pp ps1 psm1 purs pxd py pyx"
    " r rake rb rkt rs s scala scm sh sml sol sql sv svelte svh swift tcl tf ts tsx v vala vb vhd"
    " vhdl vim vue y yy zig zsh";

const char *rf_code_extension(const char *path) {
    const char *dot = strrchr(path, '.');
    if (!dot || strchr(dot, '/'))
        return NULL;
    g_autofree char *extension = g_ascii_strdown(dot + 1, -1);
    return rf_word_listed(EXTENSIONS, extension) ? g_intern_string(extension) : NULL;
}

/* Compiles the pattern at its first use. Text need not be UTF-8. */
static bool matches(GRegex **compiled, const char *pattern, rf_text text) {
    if (g_once_init_enter(compiled))
        g_once_init_leave(
            compiled,
            g_regex_new(pattern, G_REGEX_RAW | G_REGEX_CASELESS | G_REGEX_OPTIMIZE, 0, NULL));
    return g_regex_match_full(*compiled, text.bytes, (gssize)text.length, 0, 0, NULL, NULL);
}

/* Names such as "external" count only at the top: deeper down, they are often a team's own. */
static bool looks_vendored(const char *path) {
    static GRegex *compiled;
    return matches(&compiled,
                   "(^|/)(_?vendor(s|ed)?|(third|3rd)[-_]?party|node_modules|bower_components|"
                   "site-packages|godeps|\\.yarn|\\.?venv)/|(^|/)(?-i:Pods|Carthage)/|"
                   "^(deps|extern(als?)?)/[^/]+/|(^|/)(jquery|bootstrap)([-.][0-9.]+)?\\.js$|"
                   "(^|/)(gradlew|mvnw)(\\.bat)?$|"
                   "(^|/)(config\\.(guess|sub)|ltmain\\.sh|install-sh|depcomp)$",
                   rf_text_of(path));
}

static bool looks_generated(const char *path) {
    static GRegex *compiled;
    return matches(&compiled,
                   "(^|/)(_*generated_*|autogen|gen-[a-z]+)/|^dist/|[-.]min\\.js$|\\.bundle\\.js$|"
                   "\\.pb(\\.gw)?\\.(go|cc|c|h|swift|dart)$|_pb2(_grpc)?\\.py$|_pb\\.(js|rb)$|"
                   "[._](generated|gen)\\.[a-z]+$|\\.(designer|g|freezed)\\.(cs|vb|dart)$|"
                   "\\.tab\\.[ch]$|(^|/)lex\\.yy\\.c$",
                   rf_text_of(path));
}

static bool looks_like_a_test(rf_text path) {
    static GRegex *compiled;
    return matches(&compiled,
                   "(^|/)(([^/]*[-_.])?(unit|integration|functional|e2e)?tests?|tests?[-_][^/]*|"
                   "test(data|suite|cases)|__(tests?|mocks|fixtures|benchmarks)__|e2e|cypress|"
                   "regress|bench(es|marks|marking)|(oss-)?fuzz(ers)?|(?-i:[a-z]+Test))/|"
                   "^(t|specs?|fixtures|bench(mark)?)/|"
                   "(^|/)(tests?|conftest|test[-_][^/]*|[^/]*[-_](unit)?tests?)\\.\\w+$|"
                   "\\.(tests?|spec|test-d|tst|cy|bench)\\.\\w+$|_spec\\.(rb|lua|js)$|"
                   "(?-i:[a-z0-9](Tests?|IT))\\.(java|kt|scala|groovy|cs|php|swift|cpp)$",
                   path);
}

/* "com/example" is a package's name. */
static bool looks_like_an_example(rf_text path) {
    static GRegex *compiled;
    return matches(&compiled,
                   "(^|/)(_?examples|samples|demos|(?<!com/|org/)example|[^/]*[-.]examples?)/|"
                   "^(sample|demo|docs?|documentation|tutorials?|playgrounds?)/|\\.stories\\.\\w+$",
                   path);
}

rf_file_kind rf_path_kind(const char *path) {
    if (looks_vendored(path))
        return RF_VENDORED;
    if (looks_generated(path))
        return RF_GENERATED;
    /* In Maven's and Gradle's layout, all that is below src/main is the product. */
    const char *main_folder = strstr(path, "src/main/");
    rf_text judged = {path, main_folder ? (size_t)(main_folder - path) : strlen(path)};
    if (looks_like_a_test(judged))
        return RF_TEST;
    return looks_like_an_example(judged) ? RF_EXAMPLE : RF_CODE;
}

static bool is_minified(rf_text content) {
    size_t lines = 1;
    for (size_t i = 0; i < content.length; i++)
        lines += content.bytes[i] == '\n';
    return content.length > LEAST_MINIFIED_BYTES && content.length > lines * MINIFIED_LINE_BYTES;
}

/* Only a comment's line counts, and only words about the file itself. */
static bool says_it_is_generated(rf_text content) {
    static GRegex *compiled;
    return matches(
        &compiled,
        "(?m)^[ \\t]*(//|/?\\*|#|--|;|%|!|\\(\\*|\"\"\")[^\\w\\n]*("
        "((?-i:G)|(auto-?|automatically |machine[- ])g)enerated (by|from|with|file|code)|"
        ".*(@generated|<auto-generated|generated\\b.*\\bdo(n't| not) (edit|modify)|"
        "do(n't| not) (edit|modify)\\b.*generated|(?-i:DO NOT EDIT)|"
        "this (file|code|source) (is|was|has been) (auto\\w*[- ]?|machine[- ])?generated|"
        "a bison parser, made by|a lexical scanner generated by))",
        (rf_text){content.bytes, MIN(content.length, HEADING_BYTES)});
}

/* By its byte order mark, or by a start in which every other byte is zero. */
static bool is_utf16(rf_text content) {
    if (content.length < UTF16_START_BYTES)
        return false;
    size_t zeros[2] = {0};
    for (size_t i = 0; i < UTF16_START_BYTES; i++)
        zeros[i % 2] += !content.bytes[i];
    return memcmp(content.bytes, "\xff\xfe", 2) == 0 || memcmp(content.bytes, "\xfe\xff", 2) == 0 ||
           (zeros[0] + zeros[1] == UTF16_START_BYTES / 2 && !(zeros[0] && zeros[1]));
}

rf_file_kind rf_content_kind(rf_text content) {
    if (is_utf16(content))
        return RF_UTF16;
    /* Qt's translations are XML with TypeScript's extension. */
    bool is_translation = content.length > 5 && memcmp(content.bytes, "<?xml", 5) == 0 &&
                          g_strstr_len(content.bytes, MIN(content.length, HEADING_BYTES), "<TS");
    if (is_translation || (content.length && memchr(content.bytes, 0, content.length)))
        return RF_NOT_CODE;
    return is_minified(content) || says_it_is_generated(content) ? RF_GENERATED : RF_CODE;
}
