include(GNUInstallDirs)

# The man page and the completion come from the table of commands, so they cannot drift from it.
add_executable(riffle_describe describe.c manual.c completion.c)
target_link_libraries(riffle_describe PRIVATE rf_commands)
add_custom_command(OUTPUT riffle.1.gz riffle.bash
                   COMMAND riffle_describe manual > riffle.1
                   COMMAND gzip -9nf riffle.1
                   COMMAND riffle_describe bash > riffle.bash
                   DEPENDS riffle_describe)
add_custom_target(riffle_manual ALL DEPENDS riffle.1.gz riffle.bash)

install(TARGETS riffle)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/riffle.1.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/riffle.bash RENAME riffle
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(FILES ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/CHANGELOG.md TYPE DOC OPTIONAL)
install(FILES ${PROJECT_SOURCE_DIR}/clients/monitoring/alerts.yml
        DESTINATION ${CMAKE_INSTALL_DATADIR}/riffle)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs TYPE DOC)

# The unit names the program by its whole path, which is known only when it is installed.
install(CODE "
  set(riffle_program \"\${CMAKE_INSTALL_PREFIX}/${CMAKE_INSTALL_BINDIR}\")
  get_filename_component(riffle_program \"\${riffle_program}/riffle\" ABSOLUTE)
  if(CMAKE_INSTALL_PREFIX MATCHES \"/_CPack_Packages/\")
    set(riffle_program /usr/${CMAKE_INSTALL_BINDIR}/riffle)
  endif()
  configure_file(\"${CMAKE_CURRENT_SOURCE_DIR}/riffle.service.in\"
                 \"${CMAKE_CURRENT_BINARY_DIR}/riffle.service\" @ONLY)")
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/riffle.service DESTINATION lib/systemd/system)
foreach(kind sysusers tmpfiles)
  install(FILES ${kind}.conf DESTINATION lib/${kind}.d RENAME riffle.conf)
endforeach()

# The notices of what is compiled into the program. Those of the headers are Debian's.
set(notices ${CMAKE_INSTALL_DOCDIR}/notices)
install(FILES ${PROJECT_BINARY_DIR}/clients/web/packages/node_modules/uplot/LICENSE
        DESTINATION ${notices} RENAME uplot)
foreach(name libfast-float librandom123 rapidjson)
  install(FILES /usr/share/doc/${name}-dev/copyright DESTINATION ${notices} RENAME ${name}
          OPTIONAL)
endforeach()

# Linked libraries are found by dpkg-shlibdeps. `riffle web` loads libmicrohttpd only when it runs,
# and `riffle scan` runs git.
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The riffle developers" CACHE STRING "The package's maintainer")
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR})
set(CPACK_PACKAGE_DESCRIPTION
    "It learns from a repository's history and from people's labels which modules
are likely to hold defects. This package has the riffle command and the C
client library.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "git (>= 1:2.30), libmicrohttpd12")
set(CPACK_OUTPUT_CONFIG_FILE ${PROJECT_BINARY_DIR}/CPackConfig.cmake)
include(CPack)
