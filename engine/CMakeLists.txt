# The core is every folder here but the server's. It sees proto's plain structs and nothing else.
file(GLOB_RECURSE core_folders LIST_DIRECTORIES true CONFIGURE_DEPENDS RELATIVE
     ${CMAKE_CURRENT_SOURCE_DIR} */)
list(FILTER core_folders EXCLUDE REGEX "^server|\\.")
riffle_part(rf_engine FOLDERS . ${core_folders} USES rf_proto OpenMP::OpenMP_C)

riffle_part(rf_server FOLDERS server USES rf_engine rf_wire rf_store)
