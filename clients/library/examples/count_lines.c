/* Feeds the lines and semicolons of files to a served project, and prints the riskiest as JSON.
 *
 *   cc count_lines.c $(pkg-config --cflags --libs riffle) -o count_lines
 *   ./count_lines .riffle a.c b.c
 */
#include <riffle.h>
#include <stdio.h>
#include <stdlib.h>

static bool add_file(riffle_feed *feed, const char *path) {
    double counts[2] = {0, 0};
    FILE *file = fopen(path, "r");
    if (!file) {
        perror(path);
        return true;
    }
    for (int character; (character = getc(file)) != EOF;) {
        counts[0] += character == '\n';
        counts[1] += character == ';';
    }
    fclose(file);
    return riffle_feed_add(feed, &(riffle_row){.id = path, .path = path, .numbers = counts});
}

int main(int argc, char **argv) {
    riffle_layout layout = {.name = "count_lines",
                            .numeric = (const char *[]){"lines", "semicolons", NULL},
                            .size = "lines"};
    riffle_client *client = riffle_client_new(argc > 1 ? argv[1] : NULL, getenv("RIFFLE_KEY"));
    riffle_feed *feed = client ? riffle_feed_new(client, &layout) : NULL;
    bool fed = feed;
    for (int i = 2; fed && i < argc; i++)
        fed = add_file(feed, argv[i]);
    fed = fed && riffle_feed_sync(feed);
    const char *top = fed ? riffle_call(client, "{\"op\": \"next\", \"n\": 3}") : NULL;
    if (top)
        puts(top);
    else
        fprintf(stderr, "%s: %s\n", riffle_error_code(), riffle_error());
    riffle_feed_free(feed);
    riffle_client_free(client);
    return top ? EXIT_SUCCESS : EXIT_FAILURE;
}
