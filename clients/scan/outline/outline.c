#include "clients/scan/outline/outline.h"

#include <xxhash.h>

#include "clients/scan/outline/syntax.h"

/* An outline before it is packed into one block. */
typedef struct {
    GArray *modules; /* of rf_outline_module */
    GArray *runs;    /* of rf_outline_run */
    GString *names;
    rf_outline *head;
} draft;

static draft *draft_new(const rf_outline *head) {
    draft *self = g_new(draft, 1);
    *self = (draft){g_array_new(false, true, sizeof(rf_outline_module)),
                    g_array_new(false, false, sizeof(rf_outline_run)), g_string_new_len("", 1),
                    g_memdup2(head, sizeof *head)};
    rf_outline_module outside = {.line = 1, .end_line = MAX(head->lines, 1)};
    g_array_append_val(self->modules, outside);
    return self;
}

static void extend_runs(draft *self, uint32_t end_line, uint32_t module) {
    rf_outline_run run = {end_line, module};
    size_t count = self->runs->len;
    if (count && g_array_index(self->runs, rf_outline_run, count - 1).module == module)
        g_array_set_size(self->runs, count - 1);
    g_array_append_val(self->runs, run);
}

/* Frees the draft. */
static rf_outline *pack(draft *self) {
    self->head->module_count = self->modules->len;
    self->head->run_count = self->runs->len;
    GString *block = g_string_new_len((const char *)self->head, sizeof *self->head);
    g_string_append_len(block, self->modules->data, self->modules->len * sizeof(rf_outline_module));
    g_string_append_len(block, self->runs->data, self->runs->len * sizeof(rf_outline_run));
    g_string_append_len(block, self->names->str, self->names->len);
    ((rf_outline *)block->str)->bytes = block->len;
    rf_outline *packed = g_memdup2(block->str, block->len);
    g_string_free(block, true);
    g_array_unref(self->modules);
    g_array_unref(self->runs);
    g_string_free(self->names, true);
    g_free(self->head);
    g_free(self);
    return packed;
}

static const rf_definition *definition_at(const rf_syntax *syntax, size_t index) {
    return &g_array_index(syntax->definitions, rf_definition, index);
}

/* For each line, the innermost definition that holds it, or RF_NONE. A line that several functions
 * begin on goes to the first. */
static uint32_t *find_holders(const rf_syntax *syntax, size_t lines) {
    uint32_t *holders = g_new(uint32_t, lines + 1);
    memset(holders, 0xff, lines * sizeof *holders);
    for (size_t i = 0; i < syntax->definitions->len; i++) {
        const rf_definition *definition = definition_at(syntax, i);
        uint32_t first = definition->first, before = holders[first];
        first += before != RF_NONE && definition_at(syntax, before)->first == first;
        for (uint32_t line = first; line <= definition->last; line++)
            holders[line] = i;
    }
    return holders;
}

/* Blank lines, and white space at the end of a line, are no part of a digest. */
static void add_line(rf_outline_module *module, rf_text line, const rf_line_counts *counted) {
    module->lines++;
    while (line.length && g_ascii_isspace(line.bytes[line.length - 1]))
        line.length--;
    if (!line.length)
        return;
    module->digest = XXH3_64bits_withSeed(line.bytes, line.length, module->digest);
    for (size_t kind = 0; kind < RF_CODE_COUNT_KINDS; kind++)
        module->counts[kind] += counted->counts[kind];
}

static rf_text take_line(rf_text *rest) {
    const char *end = memchr(rest->bytes, '\n', rest->length);
    rf_text line = {rest->bytes, end ? (size_t)(end + 1 - rest->bytes) : rest->length};
    *rest = (rf_text){rest->bytes + line.length, rest->length - line.length};
    return line;
}

/* The module of a definition, which is added when it gets its first line. `numbers` has 0 for the
 * definitions that have none yet. */
static uint32_t module_of(draft *self, const rf_syntax *syntax, uint32_t *numbers, uint32_t index) {
    if (index == RF_NONE)
        return 0;
    const rf_definition *definition = definition_at(syntax, index);
    if (!definition->name)
        return RF_NONE;
    if (!numbers[index]) {
        numbers[index] = self->modules->len;
        rf_outline_module module = {.line = definition->first + 1,
                                    .end_line = definition->last + 1,
                                    .name = self->names->len};
        g_string_append_len(self->names, definition->name, (gssize)strlen(definition->name) + 1);
        g_array_append_val(self->modules, module);
    }
    return numbers[index];
}

rf_outline *rf_outline_parse(rf_parser *parser, const char *extension, rf_text content) {
    uint32_t lines = 0;
    for (rf_text rest = content; rest.length; take_line(&rest))
        lines++;
    g_autoptr(rf_syntax) syntax = rf_syntax_new(parser, extension, content, lines);
    g_autofree uint32_t *holders = find_holders(syntax, lines);
    g_autofree uint32_t *numbers = g_new0(uint32_t, syntax->definitions->len + 1);
    draft *self = draft_new(&(rf_outline){.parse_result = syntax->result, .lines = lines});
    for (uint32_t i = 0; i < lines; i++) {
        rf_text line = take_line(&content);
        uint32_t module = module_of(self, syntax, numbers, holders[i]);
        extend_runs(self, i + 1, module);
        if (module == RF_NONE)
            self->head->test_lines++;
        else
            add_line(&g_array_index(self->modules, rf_outline_module, module), line,
                     &syntax->lines[i]);
    }
    return pack(self);
}

rf_outline *rf_outline_as_one(const rf_outline *self) {
    draft *whole = draft_new(self);
    rf_outline_module *file = (rf_outline_module *)whole->modules->data;
    for (const rf_outline_module *part = self->modules; part < self->modules + self->module_count;
         part++) {
        file->digest = XXH3_64bits_withSeed(&part->digest, sizeof part->digest, file->digest);
        file->lines += part->lines;
        for (size_t kind = 0; kind < RF_CODE_COUNT_KINDS; kind++)
            file->counts[kind] += part->counts[kind];
    }
    const rf_outline_run *runs = rf_outline_runs(self);
    for (size_t i = 0; i < self->run_count; i++)
        extend_runs(whole, runs[i].end_line, runs[i].module == RF_NONE ? RF_NONE : 0);
    return pack(whole);
}

uint32_t rf_outline_module_at(const rf_outline *self, size_t line) {
    const rf_outline_run *runs = rf_outline_runs(self);
    size_t low = 0, high = self->run_count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (runs[middle].end_line < line)
            low = middle + 1;
        else
            high = middle;
    }
    return line && low < self->run_count ? runs[low].module : RF_NONE;
}
