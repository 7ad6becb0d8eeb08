/* The man page, riffle(1). */
#include <stdio.h>

#include "descriptions.h"

static const char OPENING[] =
    ".TH RIFFLE 1 \"\" \"riffle " RF_VERSION "\" \"User Commands\"\n"
    ".nh\n.ad l\n"
    ".SH NAME\nriffle \\- tell a team which modules of its code to look at next\n"
    ".SH SYNOPSIS\n.B riffle\n.I COMMAND\n[\\fIOPTION\\fR...]\n"
    ".SH DESCRIPTION\n"
    "riffle learns which modules are likely to hold defects, from a repository's history and from\n"
    "people's labels, and ranks the rest. To start, run\n.B riffle scan\nin a git repository.\n"
    ".PP\nResults go to standard output; progress, guesses and errors go to standard error.\n";

static const char CLOSING[] =
    ".SH EXIT STATUS\n0 if the command was done, 1 if it failed, and 2 for wrong usage.\n"
    ".SH ENVIRONMENT\n.TP\n.B RIFFLE_WAIT\n"
    "The seconds to wait for a server's reply, or for another command; 60 by default.\n"
    ".SH FILES\n.TP\n.IR .git/riffle \", \" .riffle\n"
    "The projects inside a git repository, and elsewhere. See \\fBriffle where\\fR.\n"
    ".SH SEE ALSO\nThe guides in\n.IR share/doc/riffle .\n";

static void print_text(const char *text) {
    for (const char *at = text; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        if (character == '-')
            fputs("\\-", stdout);
        else if (character > 127)
            printf("\\[u%04X]", character);
        else if (strchr("\\'`^~", (int)character))
            printf("\\[char%u]", character);
        else
            putchar((int)character);
    }
}

/* "\&" keeps a line that starts with a dot from being a request. */
static void print_line(const char *text) {
    fputs("\\&", stdout);
    print_text(text);
    putchar('\n');
}

static void print_options(const GOptionEntry *options) {
    for (const GOptionEntry *option = options; option && option->long_name; option++) {
        if (option->flags & G_OPTION_FLAG_HIDDEN)
            continue;
        fputs(".TP\n\\fB", stdout);
        if (option->short_name)
            printf("\\-%c\\fR, \\fB", option->short_name);
        fputs("\\-\\-", stdout);
        print_text(option->long_name);
        fputs("\\fI ", stdout);
        print_text(option->arg_description ? option->arg_description : "");
        puts("\\fR");
        print_line(option->description);
    }
}

/* Prose is filled anew. Indented lines are examples and tables, which keep their shape. */
static void print_details(const char *details) {
    g_auto(GStrv) lines = g_strsplit(details, "\n", -1);
    bool parted = true;
    for (char **line = lines; *line; line++) {
        if (**line && parted)
            puts(".PP");
        parted = !**line;
        if (**line == ' ')
            puts(".nf");
        if (**line)
            print_line(*line);
        if (**line == ' ')
            puts(".fi");
    }
}

static void print_command(const rf_command *command) {
    printf(".SS riffle %s ", command->name);
    print_text(command->arguments ? command->arguments : "");
    putchar('\n');
    g_autofree char *sentence = g_strconcat(command->summary, ".", NULL);
    print_line(sentence);
    if (command->details)
        print_details(command->details);
    print_options(command->options);
}

static void print_takers(unsigned takes) {
    const char *before = ".SS For ";
    for (const rf_command_group *group = RF_COMMAND_GROUPS; group->title; group++)
        for (const rf_command *const *command = group->commands; *command; command++)
            if ((*command)->takes & takes) {
                printf("%s%s", before, (*command)->name);
                before = ", ";
            }
    putchar('\n');
}

void rf_print_manual(void) {
    fputs(OPENING, stdout);
    unsigned taken = 0;
    for (const rf_command_group *group = RF_COMMAND_GROUPS; group->title; group++) {
        g_autofree char *title = g_ascii_strup(group->title, -1);
        printf(".SH COMMANDS: %s\n", title);
        for (const rf_command *const *command = group->commands; *command; command++) {
            print_command(*command);
            taken |= (*command)->takes;
        }
    }
    puts(".SH COMMON OPTIONS\n.SS For every command");
    print_options(rf_common_options(0));
    for (unsigned takes = 1; takes <= taken; takes <<= 1)
        if (taken & takes) {
            print_takers(takes);
            print_options(rf_common_options(takes));
        }
    fputs(CLOSING, stdout);
}
