/* Completion for bash: commands, then each one's options, and otherwise file names. */
#include <stdio.h>

#include "descriptions.h"

static void print_names(const GOptionEntry *options) {
    for (const GOptionEntry *option = options; option && option->long_name; option++)
        if (!(option->flags & G_OPTION_FLAG_HIDDEN))
            printf(" --%s", option->long_name);
}

static void print_case(const rf_command *command) {
    printf("    %s) words='--help", command->name);
    print_names(command->options);
    for (unsigned takes = 1; takes <= command->takes; takes <<= 1)
        if (command->takes & takes)
            print_names(rf_common_options(takes));
    print_names(rf_common_options(0));
    puts("' ;;");
}

void rf_print_bash_completion(void) {
    puts("# shellcheck shell=bash disable=SC2207\n"
         "_riffle() {\n"
         "    local word=${COMP_WORDS[COMP_CWORD]} words=''\n"
         "    case ${COMP_WORDS[1]} in");
    g_autoptr(GString) names = g_string_new(NULL);
    for (const rf_command_group *group = RF_COMMAND_GROUPS; group->title; group++)
        for (const rf_command *const *command = group->commands; *command; command++) {
            g_string_append_printf(names, " %s", (*command)->name);
            print_case(*command);
        }
    printf("    esac\n"
           "    if [[ $COMP_CWORD == 1 || ${COMP_WORDS[1]} == help ]]; then\n"
           "        words='--help --version help%s'\n"
           "    elif [[ $word != -* ]]; then\n"
           "        words=''\n"
           "    fi\n"
           "    COMPREPLY=($(compgen -W \"$words\" -- \"$word\"))\n"
           "}\n"
           "complete -o default -F _riffle riffle\n",
           names->str);
}
