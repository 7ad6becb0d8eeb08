#include "clients/cards/excerpt.h"

#include <fcntl.h>
#include <stdbool.h>
#include <sys/stat.h>
#include <unistd.h>

#include "clients/cards/highlight.h"

enum {
    MOST_FILE_BYTES = 8 << 20,
    MOST_LINES = 3000,
    MOST_LINES_BEFORE = 500,
    MOST_LINE_BYTES = 400,
    TAB_WIDTH = 4,
};

char *rf_file_inside(const char *root, const char *path) {
    g_autofree char *real_root = realpath(root, NULL);
    if (!real_root)
        return NULL;
    g_autofree char *joined =
        g_path_is_absolute(path) ? g_strdup(path) : g_build_filename(real_root, path, NULL);
    g_autofree char *real = realpath(joined, NULL);
    g_autofree char *prefix = g_build_filename(real_root, "/", NULL);
    if (!real || !g_str_has_prefix(real, prefix) || !g_file_test(real, G_FILE_TEST_IS_REGULAR))
        return NULL;
    const char *within = real + strlen(prefix) - 1;
    return strstr(within, "/.git/") || strstr(within, "/.riffle/") ? NULL : g_steal_pointer(&real);
}

static char *read_text(const char *file) {
    /* The flags hold even if a link or a pipe took the file's place since it was checked. */
    int descriptor = open(file, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
    if (descriptor < 0)
        return NULL;
    struct stat facts;
    size_t size = fstat(descriptor, &facts) == 0 ? MIN(facts.st_size, MOST_FILE_BYTES) : 0;
    g_autofree char *text = g_malloc(size + 1);
    ssize_t length = read(descriptor, text, size);
    close(descriptor);
    if (length <= 0 || memchr(text, '\0', length))
        return NULL;
    text[length] = '\0';
    return g_steal_pointer(&text);
}

static void append_line(GString *window, const char *start, const char *end) {
    size_t begun = window->len;
    if (end > start && end[-1] == '\r')
        end--;
    for (; start < end && window->len - begun < MOST_LINE_BYTES; start++) {
        if (*start == '\t')
            g_string_append_len(window, "    ", TAB_WIDTH - (window->len - begun) % TAB_WIDTH);
        else
            g_string_append_c(window, *start);
    }
    g_string_append(window, start < end ? "…\n" : "\n");
}

static const char *line_after(const char *start) {
    const char *end = strchrnul(start, '\n');
    return *end ? end + 1 : end;
}

json_t *rf_excerpt(const char *file, long long line) {
    g_autofree char *text = read_text(file);
    if (!text)
        return NULL;
    long long total = 0;
    for (const char *at = text; *at; at = line_after(at))
        total++;
    long long first = MAX(1, MIN(line - MOST_LINES_BEFORE, total - MOST_LINES + 1)), number = 1;
    g_autoptr(GString) window = g_string_new(NULL);
    for (const char *at = text; *at && number < first + MOST_LINES; at = line_after(at), number++)
        if (number >= first)
            append_line(window, at, strchrnul(at, '\n'));
    g_autofree char *valid = g_utf8_make_valid(window->str, window->len);
    return json_pack("{sI sI so}", "first", first, "total", total, "lines", rf_highlight(valid));
}
