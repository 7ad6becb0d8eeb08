pkg_check_modules(TREE_SITTER REQUIRED IMPORTED_TARGET tree-sitter)
find_program(NPM npm REQUIRED)

# A grammar is a folder of an npm package. Those of the second list also have a scanner.
set(plain_grammars c go java)
set(scanning_grammars c-sharp cpp javascript php/php python ruby rust typescript/tsx
                      typescript/typescript)

set(packages ${CMAKE_CURRENT_BINARY_DIR}/packages)
foreach(grammar IN LISTS plain_grammars scanning_grammars)
  set(folder ${packages}/node_modules/tree-sitter-${grammar}/src)
  list(APPEND grammar_sources ${folder}/parser.c)
  if(grammar IN_LIST scanning_grammars)
    list(APPEND grammar_sources ${folder}/scanner.c)
    set_source_files_properties(${folder}/scanner.c PROPERTIES INCLUDE_DIRECTORIES ${folder})
  endif()
  string(REGEX REPLACE "/.*" "" package tree-sitter-${grammar})
  install(FILES ${packages}/node_modules/${package}/LICENSE DESTINATION share/doc/riffle/notices
          RENAME ${package})
endforeach()

foreach(manifest package.json package-lock.json .npmrc)
  configure_file(${manifest} ${packages}/${manifest} COPYONLY)
endforeach()
add_custom_command(
  OUTPUT ${grammar_sources}
  COMMAND ${NPM} ci --prefer-offline --loglevel=error > npm.log
  COMMAND ${CMAKE_COMMAND} -E touch ${grammar_sources}
  DEPENDS ${packages}/package-lock.json
  WORKING_DIRECTORY ${packages}
  COMMENT "Installing the grammars")

# The grammars are huge generated tables: warnings, sanitizers and debug data would only slow the
# build.
add_library(rf_grammars STATIC ${grammar_sources})
set_target_properties(rf_grammars PROPERTIES COMPILE_OPTIONS "-w;-O1;-g0" EXPORT_COMPILE_COMMANDS OFF)

riffle_part(rf_outline FOLDERS . USES rf_proto rf_grammars PkgConfig::TREE_SITTER)
