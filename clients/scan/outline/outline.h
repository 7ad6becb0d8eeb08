/* A source file parted into its modules: each function, and the lines outside them. */
#pragma once

#include "clients/scan/outline/parser.h"

/* What is counted in a module's own lines, if its file was parsed. */
typedef enum {
    RF_COUNT_TOKENS,
    RF_COUNT_BRANCHES,
    RF_COUNT_CALLS,
    RF_CODE_COUNT_KINDS
} rf_code_count;

typedef struct {
    uint64_t digest;         /* of its own lines, wherever they stand */
    uint32_t line, end_line; /* from 1, and inclusive */
    uint32_t lines;          /* those of that span that are its own */
    uint32_t name;           /* for rf_outline_name */
    uint32_t counts[RF_CODE_COUNT_KINDS];
} rf_outline_module;

/* The lines up to `end_line`, from the end of the run before, belong to `module`. */
typedef struct {
    uint32_t end_line;
    uint32_t module; /* RF_NONE for tests that stand among the code */
} rf_outline_run;

typedef enum { RF_PARSED, RF_NO_GRAMMAR, RF_PARSE_TOO_SLOW } rf_parse_result;

/* One block without pointers: its first `bytes` bytes can be stored, and copied back. Module 0 is
 * the lines outside functions, and may have none. The functions follow in the file's order. */
typedef struct {
    uint32_t bytes;
    uint32_t parse_result;
    uint32_t lines;
    uint32_t test_lines;
    uint32_t run_count;
    uint32_t module_count;
    rf_outline_module modules[];
} rf_outline;

/* Changes whenever the same content would get another outline, so it belongs in a cache's name. */
enum { RF_OUTLINE_VERSION = 4 };

/* `extension` is in lower case, or NULL. Each thread needs a parser of its own. Free with g_free.
 */
rf_outline *rf_outline_parse(rf_parser *parser, const char *extension, rf_text content);

/* The same file as one module, without the tests among its code. Free with g_free. */
rf_outline *rf_outline_as_one(const rf_outline *self);

/* The runs cover the file's lines, in order. */
static inline const rf_outline_run *rf_outline_runs(const rf_outline *self) {
    return (const rf_outline_run *)(self->modules + self->module_count);
}

/* UTF-8 that is unique in the file, such as "Parser.read" or "max(int,int)"; "" for module 0. */
static inline const char *rf_outline_name(const rf_outline *self, size_t module) {
    return (const char *)(rf_outline_runs(self) + self->run_count) + self->modules[module].name;
}

/* The module that owns a line, which counts from 1; RF_NONE in a test or outside the file. */
uint32_t rf_outline_module_at(const rf_outline *self, size_t line);
