#include "clients/cards/excerpt.h"

#include <fcntl.h>
#include <stdbool.h>
#include <sys/stat.h>
#include <unistd.h>

#include "clients/cards/highlight.h"

enum { MOST_FILE_BYTES = 16 << 20, MOST_LINE_BYTES = 20000, TAB_WIDTH = 4 };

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

char *rf_read_source(const char *file) {
    /* The flags hold even if a link or a pipe took the file's place since it was checked. */
    int descriptor = open(file, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
    if (descriptor < 0)
        return NULL;
    struct stat facts;
    size_t size =
        fstat(descriptor, &facts) == 0 && facts.st_size <= MOST_FILE_BYTES ? facts.st_size : 0;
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

json_t *rf_excerpt(const char *text, const json_t *runs) {
    g_autoptr(GString) window = g_string_new(NULL);
    json_t *numbers = json_array();
    json_int_t number = 1;
    for (size_t r = 0; r < (runs ? json_array_size(runs) : 1); r++) {
        json_int_t first = 1, last = LLONG_MAX;
        json_unpack(json_array_get(runs, r), "[II]", &first, &last);
        for (; *text && number <= last; text = line_after(text), number++) {
            if (number < first)
                continue;
            append_line(window, text, strchrnul(text, '\n'));
            json_array_append_new(numbers, json_integer(number));
        }
    }
    g_autofree char *valid = g_utf8_make_valid(window->str, window->len);
    return json_pack("{so so}", "numbers", numbers, "lines", rf_highlight(valid));
}
