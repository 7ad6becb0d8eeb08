/* Under ASan, each test's own process is checked for leaks. Criterion's runner is not, as it never
 * frees its time-outs. */
#include <criterion/criterion.h>
#include <criterion/hooks.h>

static bool is_runner;

ReportHook(PRE_ALL)(__attribute__((unused)) struct criterion_test_set *tests) {
    is_runner = true;
}

__attribute__((visibility("default"))) int __lsan_is_turned_off(void) {
    return is_runner;
}
