# Each C file here is a program that a benchmark job drives, built as build/bench_NAME.
file(GLOB sources CONFIGURE_DEPENDS drivers/*.c)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  add_executable(bench_${name} ${source})
  target_link_libraries(bench_${name} PRIVATE rf_connection rf_formats)
endforeach()
