find_program(NPM npm REQUIRED)

# uPlot and the bundler are installed in the build folder, and again only if the lock file changes.
set(packages ${CMAKE_CURRENT_BINARY_DIR}/packages)
foreach(manifest package.json package-lock.json .npmrc)
  configure_file(${manifest} ${packages}/${manifest} COPYONLY)
endforeach()
add_custom_command(
  OUTPUT ${packages}/installed
  COMMAND ${NPM} ci --omit=dev --prefer-offline --loglevel=error > npm.log
  COMMAND ${CMAKE_COMMAND} -E touch installed
  DEPENDS ${packages}/package-lock.json
  WORKING_DIRECTORY ${packages}
  COMMENT "Installing the page's packages")

set(page ${CMAKE_CURRENT_SOURCE_DIR}/page)
set(bundles ${packages}/main.js ${packages}/main.css)
file(GLOB scripts_and_styles CONFIGURE_DEPENDS page/*.js page/*.css)
add_custom_command(
  OUTPUT ${bundles}
  COMMAND ${CMAKE_COMMAND} -E env NODE_PATH=${packages}/node_modules node_modules/.bin/esbuild
          ${page}/main.js ${page}/main.css --bundle --minify --format=esm --outdir=.
          --log-level=warning "--banner:js=/* Includes uPlot, (c) Leon Sorokin, MIT licence. */"
  DEPENDS ${packages}/installed ${scripts_and_styles}
  WORKING_DIRECTORY ${packages}
  COMMENT "Bundling the page"
  VERBATIM)

set(assets ${page}/index.html ${page}/icon.svg ${bundles})
add_custom_command(
  OUTPUT assets.c
  COMMAND ${CMAKE_COMMAND} "-DASSETS=${assets}" -P ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake
  DEPENDS ${assets} embed.cmake
  COMMENT "Embedding the page"
  VERBATIM)

riffle_part(rf_web FOLDERS . USES rf_cards rf_http)
target_sources(rf_web PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/assets.c)
