pkg_check_modules(CRITERION REQUIRED IMPORTED_TARGET criterion)

riffle_part(rf_test_support FOLDERS support USES rf_commands PkgConfig::CRITERION)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *_test.c)
add_executable(riffle_tests runner.c ${sources})
target_link_libraries(riffle_tests PRIVATE rf_test_support)

add_subdirectory(fuzz)
