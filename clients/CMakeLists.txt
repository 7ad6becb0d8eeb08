riffle_part(rf_remote FOLDERS remote USES rf_wire)
riffle_part(rf_connection FOLDERS connection USES rf_remote rf_server)
add_subdirectory(formats)

# The command, less its entry point. Folders with needs of their own add to this target.
riffle_part(rf_cli FOLDERS cli cards commands feeding workbench USES rf_connection rf_formats)
foreach(folder scan terminal web library packaging)
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${folder}/CMakeLists.txt)
    list(APPEND present ${folder})
  endif()
endforeach()

add_executable(riffle main.c)
target_link_libraries(riffle PRIVATE rf_cli)
foreach(folder IN LISTS present)
  add_subdirectory(${folder})
endforeach()
