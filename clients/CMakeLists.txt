riffle_part(rf_remote FOLDERS remote USES rf_wire)
riffle_part(rf_connection FOLDERS connection USES rf_remote rf_server)
add_subdirectory(formats)

# The command, less its entry point. Folders with needs of their own add to this target.
riffle_part(rf_cli FOLDERS cli cards commands feeding workbench USES rf_connection rf_formats)
add_executable(riffle main.c)
target_link_libraries(riffle PRIVATE rf_cli)
foreach(folder scan terminal web library packaging)
  add_subdirectory(${folder})
endforeach()
