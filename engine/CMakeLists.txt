# The three parts. None does I/O but the project's server, and each sees only the ones above it.
file(GLOB_RECURSE learning_folders LIST_DIRECTORIES true CONFIGURE_DEPENDS RELATIVE
     ${CMAKE_CURRENT_SOURCE_DIR} learning/*/)
list(FILTER learning_folders EXCLUDE REGEX "\\.")
riffle_part(rf_learning FOLDERS ${learning_folders} USES rf_proto OpenMP::OpenMP_C)

riffle_part(rf_ledger FOLDERS project/ledger USES rf_learning)
riffle_part(rf_engine FOLDERS project project/operations USES rf_ledger)
riffle_part(rf_server FOLDERS project/server USES rf_engine rf_wire rf_store)

riffle_part(rf_workbench FOLDERS workbench workbench/simulation USES rf_engine)
