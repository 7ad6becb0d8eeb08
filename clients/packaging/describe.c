/* A tool of the build: `riffle_describe manual` or `riffle_describe bash`. */
#include "descriptions.h"

#include <stdio.h>

int main(int argc, char **argv) {
    if (argc == 2 && g_str_equal(argv[1], "manual"))
        rf_print_manual();
    else if (argc == 2 && g_str_equal(argv[1], "bash"))
        rf_print_bash_completion();
    else
        return EXIT_FAILURE;
    return fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
