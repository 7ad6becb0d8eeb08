include(GNUInstallDirs)

# Only what riffle.h declares is exported.
add_library(riffle_client SHARED client.c feed.c)
target_link_libraries(riffle_client PRIVATE rf_remote)
target_include_directories(riffle_client PUBLIC .)
target_link_options(riffle_client PRIVATE LINKER:--as-needed LINKER:--exclude-libs,ALL)
set_target_properties(riffle_client PROPERTIES OUTPUT_NAME riffle PUBLIC_HEADER riffle.h
                      VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})

# Its paths are relative to itself, so it holds under whatever prefix is chosen at install time.
file(RELATIVE_PATH prefix_from_pkgconfig ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig
     ${CMAKE_INSTALL_PREFIX})
configure_file(riffle.pc.in riffle.pc @ONLY)

install(TARGETS riffle_client)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/riffle.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

if(RIFFLE_DEVELOP)
  add_executable(count_lines examples/count_lines.c)
  target_link_libraries(count_lines PRIVATE riffle_client)
endif()
