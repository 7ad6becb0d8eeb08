/* The `riffle` command. */
#include "clients/commands/dispatch.h"

int main(int argc, char **argv) {
    return rf_dispatch(argc, argv);
}
