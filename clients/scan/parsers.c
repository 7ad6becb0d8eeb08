#include "clients/scan/parsers.h"

#include "clients/scan/outline/words.h"

#include "clients/formats/source.h"
#include "clients/scan/jobs.h"

/* A parser that is ten times slower than the slowest, lizard, is stuck. */
enum { LEAST_CPU_SECONDS = 10, LEAST_BYTES_A_SECOND = 30000 };

#define ARGUMENTS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* The best first. */
static const rf_code_parser PARSERS[] = {
    {"lizard",
     ARGUMENTS("--csv"),
     " c cc cjs cpp cs cxx erl escript f f03 f08 f90 f95 for fpp ftn gd go h hpp hrl java js jsx kt"
     " kts lua m mjs mm php pl pm py r rb rs scala sol swift ts tsx vue zig"
     " c++ cu cuh h++ hh hxx inl ino ipp ",
     {[RF_FILE_FUNCTIONS] = "functions",
      [RF_FILE_COMPLEXITY] = "ccn",
      [RF_FILE_MAX_COMPLEXITY] = "max_ccn"}},
    {"pmccabe",
     (const char *const[]){NULL},
     " c c++ cc cpp cu cuh cxx h h++ hh hpp hxx inl ino ipp ",
     {[RF_FILE_FUNCTIONS] = "function_count",
      [RF_FILE_COMPLEXITY] = "complexity",
      [RF_FILE_MAX_COMPLEXITY] = "max_complexity"}},
    {"cloc",
     ARGUMENTS("--by-file", "--csv", "--quiet", "--skip-uniqueness", "--config=/dev/null"),
     NULL,
     {[RF_FILE_CODE_LINES] = "code", [RF_FILE_COMMENT_LINES] = "comment"}},
};

const rf_code_parser RF_NO_PARSER = {.name = "none", .extensions = " "};

#define HOW_TO_INSTALL                                                    \
    "  pipx install lizard    complexity, in most languages (the best)\n" \
    "  apt install pmccabe    complexity, in C and C++\n"                 \
    "  apt install cloc       lines of code, in any language"

bool rf_code_parser_knows(const rf_code_parser *self, const char *extension) {
    return extension && (!self->extensions || rf_word_listed(self->extensions, extension));
}

static bool is_installed(const rf_code_parser *parser) {
    g_autofree char *program = g_find_program_in_path(parser->name);
    return program;
}

static const rf_code_parser *find_named(const char *name, GError **error) {
    if (g_str_equal(name, RF_NO_PARSER.name))
        return &RF_NO_PARSER;
    for (const rf_code_parser *parser = PARSERS; parser < PARSERS + G_N_ELEMENTS(PARSERS);
         parser++) {
        if (!g_str_equal(name, parser->name))
            continue;
        if (is_installed(parser))
            return parser;
        g_set_error(error, RF_ERROR, RF_ERROR_UNKNOWN, "%s is not installed:\n" HOW_TO_INSTALL,
                    name);
        return NULL;
    }
    g_set_error(error, RF_ERROR, RF_ERROR_USAGE,
                "--parser takes lizard, pmccabe, cloc or none, not \"%s\"", name);
    return NULL;
}

/* The first that knows half of the files, or else the one that knows the most. */
const rf_code_parser *rf_code_parser_choose(const char *name, const rf_listing *tree,
                                            GError **error) {
    if (name)
        return find_named(name, error);
    const rf_code_parser *best = NULL;
    size_t most_known = 0, code_count = rf_listing_count_of(tree, RF_CODE);
    for (const rf_code_parser *parser = PARSERS; parser < PARSERS + G_N_ELEMENTS(PARSERS);
         parser++) {
        if (!is_installed(parser))
            continue;
        size_t known = 0;
        for (size_t i = 0; i < tree->count; i++)
            known += tree->files[i].kind == RF_CODE &&
                     rf_code_parser_knows(parser, tree->files[i].extension);
        if (2 * known >= code_count)
            return parser;
        if (!best || known > most_known) {
            best = parser;
            most_known = known;
        }
    }
    if (!best)
        g_set_error(error, RF_ERROR, RF_ERROR_UNKNOWN,
                    "no parser is installed. Install one of these:\n" HOW_TO_INSTALL
                    "\nor rank by lines and history alone, with --parser none.");
    return best;
}

static GBytes *run_program(const rf_code_parser *self, const rf_workspace *workspace,
                           const rf_parsed_file *files, size_t count, GError **error) {
    g_autofree char *found = g_find_program_in_path(self->name);
    g_autofree char *program = g_canonicalize_filename(found ? found : self->name, NULL);
    g_autoptr(GPtrArray) arguments = g_ptr_array_new();
    g_ptr_array_add(arguments, program);
    for (const char *const *argument = self->arguments; *argument; argument++)
        g_ptr_array_add(arguments, (char *)*argument);
    size_t bytes = 0;
    for (size_t i = 0; i < count; i++) {
        g_ptr_array_add(arguments, (char *)files[i].name);
        bytes += files[i].bytes;
    }
    g_ptr_array_add(arguments, NULL);
    rf_process process = {(const char *const *)arguments->pdata, workspace->path,
                          .cpu_seconds = LEAST_CPU_SECONDS + bytes / LEAST_BYTES_A_SECOND};
    return rf_process_run(&process, error);
}

static void copy_rows(const rf_code_parser *self, const rf_batch *batch, const rf_names *names,
                      const rf_parsed_file *files) {
    g_autofree uint32_t *numbers = g_new(uint32_t, batch->rows);
    rf_names_find_all(names, batch->ids, batch->rows, numbers);
    for (size_t measure = 0; measure < RF_CONTENT_MEASURE_COUNT; measure++)
        for (size_t column = 0; column < batch->column_count; column++) {
            if (g_strcmp0(self->columns[measure], batch->columns[column].name) != 0)
                continue;
            for (size_t row = 0; row < batch->rows; row++)
                if (numbers[row] != RF_NONE)
                    files[numbers[row]].measures[measure] = batch->columns[column].values[row];
        }
}

static bool read_output(const rf_code_parser *self, const rf_workspace *workspace, GBytes *output,
                        const rf_parsed_file *files, size_t count, GError **error) {
    const char *text = g_bytes_get_data(output, NULL);
    if (!text[strspn(text, " \r\n")])
        return true;
    if (!rf_workspace_write(workspace, "output", text, g_bytes_get_size(output), error))
        return false;
    g_autofree char *path = g_build_filename(workspace->path, "output", NULL);
    rf_source_options options = {.format = (char *)self->name, .per = "file", .needs_ids = true};
    g_autoptr(rf_source) source = rf_source_new(path, &options, error);
    g_autoptr(rf_names) names = rf_names_new();
    for (size_t i = 0; i < count; i++)
        rf_names_intern(names, rf_text_of(files[i].name));
    for (rf_source_rows rows; source && rf_source_read(source, &rows, error);) {
        if (!rows.batch.rows)
            return true;
        copy_rows(self, &rows.batch, names, files);
    }
    return false;
}

static bool attempt(const rf_code_parser *self, const rf_workspace *workspace,
                    const rf_parsed_file *files, size_t count, GError **error) {
    g_autoptr(GBytes) output = run_program(self, workspace, files, count, error);
    if (!output)
        return false;
    /* A file with no function gets no line of output. */
    for (size_t i = 0; i < count; i++)
        for (size_t measure = RF_FILE_FUNCTIONS; measure <= RF_FILE_MAX_COMPLEXITY; measure++)
            if (self->columns[measure])
                files[i].measures[measure] = 0;
    return read_output(self, workspace, output, files, count, error);
}

static bool check_working(const rf_code_parser *self, const rf_workspace *workspace,
                          GError **error) {
    const char *code = "int one(void) { return 1; }\n";
    rf_parsed_file file = {"trial.c", strlen(code), (double[RF_CONTENT_MEASURE_COUNT]){0}};
    if (rf_workspace_write(workspace, file.name, code, file.bytes, error) &&
        attempt(self, workspace, &file, 1, error))
        return true;
    g_prefix_error(error, "the parser does not work (--parser names another): ");
    return false;
}

/* Halves a list that failed, to find the files to blame. */
static void salvage(const rf_code_parser *self, const rf_workspace *workspace,
                    const rf_parsed_file *files, size_t count) {
    size_t bounds[] = {0, count / 2, count};
    for (size_t half = 0; half < 2 && count > 1 && !rf_jobs_interrupted(); half++) {
        size_t length = bounds[half + 1] - bounds[half];
        if (!attempt(self, workspace, files + bounds[half], length, NULL))
            salvage(self, workspace, files + bounds[half], length);
    }
}

bool rf_code_parser_run(const rf_code_parser *self, const rf_workspace *workspace,
                        const rf_parsed_file *files, size_t count, GError **error) {
    if (!count || attempt(self, workspace, files, count, NULL))
        return true;
    if (!rf_jobs_interrupted() && !check_working(self, workspace, error))
        return false;
    salvage(self, workspace, files, count);
    return !rf_jobs_interrupted() || rf_fail(error, RF_ERROR_AWAY, "interrupted");
}
