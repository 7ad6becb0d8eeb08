#include "clients/commands/dispatch.h"

#include <errno.h>
#include <locale.h>

#include "clients/cli/common_options.h"
#include "clients/cli/exhaustion.h"
#include "clients/cli/output.h"
#include "clients/cli/short_options.h"
#include "clients/commands/commands.h"

enum { EXIT_USAGE = 2 };

static void print_overview(FILE *stream) {
    fputs("riffle tells a team which modules of its code to look at next.\n\n"
          "Usage: riffle COMMAND [OPTION...]\n",
          stream);
    for (const rf_command_group *group = RF_COMMAND_GROUPS; group->title; group++) {
        fprintf(stream, "\n%s:\n", group->title);
        for (const rf_command *const *command = group->commands; *command; command++)
            fprintf(stream, "  %-12s%s\n", (*command)->name, (*command)->summary);
    }
    fputs("\n`riffle COMMAND --help` says more.\n", stream);
}

static const rf_command *find_command(const char *name) {
    for (const rf_command_group *group = RF_COMMAND_GROUPS; group->title; group++)
        for (const rf_command *const *command = group->commands; *command; command++)
            if (g_str_equal(name, (*command)->name))
                return *command;
    return NULL;
}

/* The command's lists of options, and then NULL. */
static GPtrArray *options_of(const rf_command *command) {
    GPtrArray *lists = g_ptr_array_new();
    if (command->options)
        g_ptr_array_add(lists, (void *)command->options);
    for (unsigned takes = 1; takes <= command->takes; takes <<= 1)
        if (command->takes & takes)
            g_ptr_array_add(lists, (void *)rf_common_options(takes));
    g_ptr_array_add(lists, (void *)rf_common_options(0));
    if (!(command->takes & RF_TAKES_PROJECT))
        g_ptr_array_add(lists, (void *)RF_UNUSED_OPTIONS);
    g_ptr_array_add(lists, NULL);
    return lists;
}

/* Leaves in `left`, which the caller frees, the command's name and the words that are no options.
 */
static bool parse_options(const rf_command *command, char **words, char ***left, GError **error) {
    g_autofree char *program = g_strconcat("riffle ", command->name, NULL);
    g_set_prgname(program);
    g_autoptr(GOptionContext) parser = g_option_context_new(command->arguments);
    g_option_context_set_summary(parser, command->summary);
    g_option_context_set_description(parser, command->details);
    g_autoptr(GPtrArray) lists = options_of(command);
    for (size_t i = 0; lists->pdata[i]; i++)
        g_option_context_add_main_entries(parser, lists->pdata[i], NULL);
    *left = rf_part_short_options(words, (const GOptionEntry *const *)lists->pdata);
    g_autoptr(GError) cause = NULL;
    return g_option_context_parse_strv(parser, left, &cause) ||
           rf_fail(error, RF_ERROR_USAGE, "%s", cause->message);
}

static bool read_call(const rf_command *command, char **words, rf_call *call, GError **error) {
    if (!rf_common_options_read(command, call, error))
        return false;
    /* GLib leaves the "--" in place when an argument after it starts with a dash. */
    call->arguments = g_new0(char *, g_strv_length(words));
    bool ended = false;
    for (char **word = words + 1; *word; word++) {
        if (!ended && g_str_equal(*word, "--"))
            ended = true;
        else
            call->arguments[call->argument_count++] = *word;
    }
    if (call->argument_count < command->least_arguments)
        return rf_fail(error, RF_ERROR_USAGE, "expected %s", command->arguments);
    if (call->argument_count > command->most_arguments)
        return rf_fail(error, RF_ERROR_USAGE, "unexpected argument \"%s\"",
                       call->arguments[command->most_arguments]);
    return true;
}

static bool flush_output(GError **error) {
    return (fflush(stdout) == 0 && !ferror(stdout)) ||
           rf_fail(error, RF_ERROR_STORAGE, "cannot write the output: %s", g_strerror(errno));
}

static int run(const rf_command *command, char **argv) {
    rf_call call = {0};
    g_autoptr(GError) error = NULL;
    g_auto(GStrv) words = NULL;
    bool done = parse_options(command, argv, &words, &error) &&
                read_call(command, words, &call, &error) && command->run(&call, &error) &&
                flush_output(&error);
    g_free(call.arguments);
    rf_progress_end();
    if (done)
        return EXIT_SUCCESS;
    if (call.json) {
        g_autoptr(json_t) refusal = rf_refusal(error);
        rf_print_json(refusal);
    }
    g_autofree char *message = g_strdup_printf("riffle %s: %s", command->name, error->message);
    rf_print_lines(stderr, "", message);
    if (!g_error_matches(error, RF_ERROR, RF_ERROR_USAGE))
        return EXIT_FAILURE;
    rf_tell("See `riffle %s --help`.\n", command->name);
    return EXIT_USAGE;
}

int rf_dispatch(int argc, char **argv) {
    rf_exhaustion_prepare();
    /* Only the character set follows the locale: numbers are always written with a point. */
    setlocale(LC_CTYPE, "");
    const char *name = argc > 1 ? argv[1] : "";
    if (g_str_equal(name, "--version")) {
        puts("riffle " RF_VERSION);
        return EXIT_SUCCESS;
    }
    if (g_strv_contains((const char *[]){"--help", "-h", "help", NULL}, name)) {
        const rf_command *topic = argc > 2 ? find_command(argv[2]) : NULL;
        if (topic)
            return run(topic, (char *[]){argv[2], "--help", NULL});
        print_overview(stdout);
        return EXIT_SUCCESS;
    }
    const rf_command *command = find_command(name);
    if (command)
        return run(command, argv + 1);
    if (*name)
        rf_tell("riffle: there is no command \"%s\"\n\n", name);
    print_overview(stderr);
    return EXIT_USAGE;
}
