# Writes assets.c, which holds the files in the list ASSETS as the table that assets.h declares.
set(table "")
foreach(path IN LISTS ASSETS)
  cmake_path(GET path FILENAME name)
  file(READ ${path} bytes HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
  string(APPEND table "    {\"${name}\", \"${bytes}\"},\n")
endforeach()
file(WRITE assets.c
     "#include \"clients/web/assets.h\"\n\nconst rf_asset RF_ASSETS[] = {\n${table}    {0},\n};\n")
