#include "clients/scan/outline/outline.h"

#include <criterion/criterion.h>

TestSuite(outline, .timeout = 60);

static rf_outline *parsed(const char *extension, const char *source) {
    g_autoptr(rf_parser) parser = rf_parser_new();
    return rf_outline_parse(parser, extension, rf_text_of(source));
}

/* `expected` has "name first-last" for each function, parted by " | ". */
static void expect_functions(const char *extension, const char *source, const char *expected) {
    g_autofree rf_outline *outline = parsed(extension, source);
    g_autoptr(GString) found = g_string_new(NULL);
    for (size_t m = 1; m < outline->module_count; m++)
        g_string_append_printf(found, "%s%s %u-%u", m > 1 ? " | " : "", rf_outline_name(outline, m),
                               outline->modules[m].line, outline->modules[m].end_line);
    cr_expect_str_eq(found->str, expected, "%s: %s", extension, found->str);
}

Test(outline, finds_functions_in_c_also_inside_guards_and_between_macros) {
    const char *source = "#ifdef __cplusplus\nextern \"C\" {\n#endif\n"
                         "static char **split(char *s)\n{\n  return 0;\n}\n"
                         "int declared(void);\n"
                         "void (*handler(int n))(int) { return 0; }\n"
                         "#ifdef __cplusplus\n}\n#endif\n";
    expect_functions("c", source, "split 4-7 | handler 9-9");
    expect_functions("h", source, "split 4-7 | handler 9-9");
    expect_functions("c",
                     "#if A\nint f(int a) { return 1; }\n#else\nint f(int b) { return 2; }\n#endif",
                     "f(int) 2-2 | f(int)#2 4-4");
}

Test(outline, finds_functions_in_modern_cpp) {
    expect_functions("cpp",
                     "namespace a::b {\n"
                     "class Box final {\n"
                     "  Box() = default;\n"
                     "  ~Box() {}\n"
                     "  int &get() { return n; }\n"
                     "  const int &get() const { return n; }\n"
                     "  bool operator==(const Box &o) { return n == 1'000; }\n"
                     "};\n"
                     "template <class T>\n"
                     "auto Box::put(T t) -> int { return 1; }\n"
                     "auto twice = [](int x) { return 2 * x; };\n"
                     "}\n",
                     "Box::~Box 4-4 | a::b::Box::get() 5-5 | a::b::Box::get()const 6-6 | "
                     "Box::operator== 7-7 | Box::put 9-10 | twice 11-11");
}

Test(outline, finds_methods_and_overloads_in_java_and_c_sharp) {
    expect_functions("java",
                     "class A {\n A() {}\n @Override\n int max(int a, final int b) { return a; }\n"
                     " long max(List<Long> all) { return 0; }\n abstract void none();\n"
                     " enum E { X { void f() {} } }\n}\n",
                     "A.A 2-2 | A.max(int,int) 3-4 | A.max(List<Long>) 5-5 | A.E.X.f 7-7");
    expect_functions("cs",
                     "namespace N;\nclass A {\n int Plain { get; set; }\n"
                     " int Size {\n  get { return 1; }\n }\n int Twice(int x) => 2 * x;\n"
                     " public static A operator +(A a, A b) { return a; }\n"
                     " int Area => 4;\n}\n",
                     "A.Size.get 5-5 | A.Twice 7-7 | A.operator+ 8-8");
}

Test(outline, finds_functions_that_are_assigned_to_names) {
    const char *source = "export const add = (a, b) => a + b;\n"
                         "Reply.prototype.send = function () {};\n"
                         "const api = { get() {},\n  put: async () => {} };\n"
                         "class A {\n  onClick = () => {};\n}\n"
                         "app.get('/users', (request) => {\n  a();\n  b();\n});\n"
                         "function quote(text = `two\nlines`) {\n  return list.map(x => x);\n}\n";
    const char *const extensions[] = {"js", "ts", "tsx"};
    for (size_t i = 0; i < G_N_ELEMENTS(extensions); i++)
        expect_functions(extensions[i], source,
                         "add 1-1 | Reply.prototype.send 2-2 | api.get 3-3 | api.put 4-4 | "
                         "A.onClick 6-6 | app.get('/users') 8-11 | quote 12-15");
    expect_functions("tsx", "const Row = memo((p: Props) => {\n  a();\n  return <b>{p.x}</b>;\n});",
                     "Row 1-4");
    expect_functions("go",
                     "package a\nfunc (s *Set[T]) Add(x T) {}\nfunc main() {}\n"
                     "var command = &Command{\n\tRun: func() {},\n}\n",
                     "Set.Add 2-2 | main 3-3 | command.Run 5-5");
}

Test(outline, finds_functions_in_python_ruby_and_php) {
    expect_functions("py",
                     "class A:\n    @property\n    def x(self):\n        def inner():\n"
                     "            pass\n        return 1\n    @x.setter\n    def x(self, v): pass\n"
                     "@overload\ndef f(a: int): ...\nasync def f(a): pass\nkey = lambda x: x\n",
                     "A.x(self) 2-6 | A.x(self).inner 4-5 | A.x(self,v) 7-8 | f 11-11 | key 12-12");
    expect_functions("rb",
                     "module M\n class A\n  def ok?\n  end\n  def self.make(x) = new\n end\nend\n",
                     "A.ok? 3-4 | A.make 5-5");
    expect_functions("php",
                     "<b>\n<?php\nclass A {\n public function f($x) {}\n}\n"
                     "interface I { function g(); }\n$h = fn($x) => $x;\n",
                     "A::f 4-4 | $h 7-7");
}

Test(outline, twins_inside_a_function_leave_its_parameters_out_of_their_names) {
    expect_functions("py", "def f(a):\n  if a:\n    def g(): pass\n  else:\n    def g(): pass\n",
                     "f 1-5 | f.g() 3-3 | f.g()#2 5-5");
    expect_functions("js", "(function () {\n  function f() {}\n  f();\n})();\n",
                     "(anonymous) 1-4 | f 2-2");
}

Test(outline, finds_functions_in_rust_by_trait_and_inside_macros) {
    expect_functions("rs",
                     "impl<T> Display for Id<T> {\n fn fmt(&self) {}\n}\n"
                     "impl<T> Debug for Id<T> {\n fn fmt(&self) {}\n}\n"
                     "cfg_unix! {\n pub fn open() {}\n}\n",
                     "Id as Display::fmt(&self) 2-2 | Id as Debug::fmt(&self) 5-5 | open 8-8");
}

Test(outline, leaves_out_the_tests_among_the_code) {
    g_autofree rf_outline *rust =
        parsed("rs", "fn f() {}\n#[cfg(test)]\nmod tests {\n fn g() {}\n}\n"
                     "#[tokio::test]\n#[ignore]\nasync fn h() {}\n"
                     "#[cfg(not(test))]\nfn i() {}\n");
    cr_expect_eq(rust->test_lines, 7);
    cr_expect_eq(rust->module_count, 3);
    cr_expect_eq(rf_outline_module_at(rust, 4), RF_NONE);
    g_autofree rf_outline *file = rf_outline_as_one(rust);
    cr_expect(file->module_count == 1 && file->modules[0].lines == 3);
    expect_functions("c", "int f() {}\n#ifdef UNIT_TEST\nint main() {}\n#endif\n", "f 1-1");
}

Test(outline, counts_each_line_once_for_the_innermost_function) {
    g_autofree rf_outline *outline = parsed("py", "import a\n"
                                                  "def f(x):\n"
                                                  "    \"\"\"Words.\"\"\"\n"
                                                  "    def g(): return a.b(x)\n"
                                                  "\n"
                                                  "    for y in x:\n"
                                                  "        if y and g():  # why\n"
                                                  "            return 'a b'\n");
    const rf_outline_module *f = &outline->modules[1];
    cr_expect(outline->modules[0].lines == 1 && f->lines == 6 && outline->modules[2].lines == 1);
    cr_expect_eq(f->counts[RF_COUNT_TOKENS], 6 + 1 + 5 + 7 + 2);
    cr_expect_eq(f->counts[RF_COUNT_BRANCHES], 3);
    cr_expect_eq(f->counts[RF_COUNT_CALLS], 1);
    const uint32_t owners[] = {RF_NONE, 0, 1, 1, 2, 1, 1, 1, 1, RF_NONE};
    for (size_t line = 0; line < G_N_ELEMENTS(owners); line++)
        cr_expect_eq(rf_outline_module_at(outline, line), owners[line], "line %zu", line);
}

Test(outline, a_move_keeps_names_and_digests_and_an_edit_changes_one_digest) {
    g_autofree rf_outline *before =
        parsed("cc", "int f(int a) { return 1; }\nint f(char *s) { return 2; }\n");
    g_autofree rf_outline *after =
        parsed("cc", "\r\nint f(char* text) { return 3; }\r\nint f(int a) { return 1; }\r\n");
    cr_expect_str_eq(rf_outline_name(before, 1), rf_outline_name(after, 2));
    cr_expect_str_eq(rf_outline_name(before, 2), rf_outline_name(after, 1));
    cr_expect_eq(before->modules[1].digest, after->modules[2].digest);
    cr_expect_neq(before->modules[2].digest, after->modules[1].digest);
}

Test(outline, a_file_in_another_language_is_one_module) {
    g_autofree rf_outline *outline = parsed("kt", "fun f() {\n}");
    cr_expect(outline->parse_result == RF_NO_GRAMMAR && outline->module_count == 1);
    cr_expect(outline->modules[0].lines == 2 && outline->modules[0].end_line == 2);
}

static void expect_sound(const char *extension, const char *source) {
    g_autofree rf_outline *outline = parsed(extension, source);
    g_autoptr(rf_names) names = rf_names_new();
    size_t lines = outline->test_lines;
    for (size_t m = 0; m < outline->module_count; m++) {
        const char *name = rf_outline_name(outline, m);
        cr_assert(g_utf8_validate(name, -1, NULL) && strlen(name) < 1300, "%s", source);
        cr_assert_eq(rf_names_intern(names, rf_text_of(name)), m, "%s", source);
        lines += outline->modules[m].lines;
    }
    cr_assert_eq(lines, outline->lines, "%s", source);
}

Test(outline, any_text_gives_distinct_names_that_share_out_its_lines) {
    const char *const extensions[] = {"c",  "cc", "cs", "go",  "java", "js",
                                      "ts", "py", "rb", "php", "rs",   "tsx"};
    g_auto(GStrv) words =
        g_strsplit("f ( ) { } f(){ } \n \n \n def fn func function class = => , : "
                   "end int #[test] <?php \xff ; ' impl # @ operator",
                   " ", -1);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (size_t trial = 0; trial < 600; trial++) {
        g_autoptr(GString) source = g_string_new(NULL);
        for (size_t i = 0; i < trial % 61; i++)
            g_string_append_printf(source, "%s ",
                                   words[g_rand_int_range(random, 0, (int)g_strv_length(words))]);
        expect_sound(extensions[trial % G_N_ELEMENTS(extensions)], source->str);
    }
}

Test(outline, very_deep_nesting_is_bounded) {
    g_autoptr(GString) source = g_string_new(NULL);
    for (size_t i = 0; i < 10000; i++)
        g_string_append(source, i < 5000 ? "function f() {\n" : "}\n");
    expect_sound("js", source->str);
}
