pkg_check_modules(MICROHTTPD REQUIRED libmicrohttpd)
find_program(NPM npm REQUIRED)

# uPlot is the page's one package. It is installed in the build folder, and again only if the lock
# file changes.
set(packages ${CMAKE_CURRENT_BINARY_DIR}/packages)
foreach(manifest package.json package-lock.json .npmrc)
  configure_file(${manifest} ${packages}/${manifest} COPYONLY)
endforeach()
add_custom_command(
  OUTPUT ${packages}/uplot.js ${packages}/uplot.css
  COMMAND ${NPM} ci --omit=dev --prefer-offline --loglevel=error > npm.log
  COMMAND ${CMAKE_COMMAND} -E copy node_modules/uplot/dist/uPlot.esm.js uplot.js
  COMMAND ${CMAKE_COMMAND} -E copy node_modules/uplot/dist/uPlot.min.css uplot.css
  DEPENDS ${packages}/package-lock.json
  WORKING_DIRECTORY ${packages}
  COMMENT "Installing uPlot")

file(GLOB assets CONFIGURE_DEPENDS page/*.html page/*.css page/*.js page/*.svg)
list(APPEND assets ${packages}/uplot.js ${packages}/uplot.css)
add_custom_command(
  OUTPUT assets.c
  COMMAND ${CMAKE_COMMAND} "-DASSETS=${assets}" -P ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake
  DEPENDS ${assets} embed.cmake
  COMMENT "Embedding the page"
  VERBATIM)

riffle_part(rf_web FOLDERS . USES rf_cli ${CMAKE_DL_LIBS})
target_sources(rf_web PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/assets.c)
target_include_directories(rf_web PUBLIC ${MICROHTTPD_INCLUDE_DIRS})
target_link_libraries(rf_cli PUBLIC rf_web)
