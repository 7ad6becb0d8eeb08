riffle_part(rf_priors FOLDERS . USES rf_proto)

# Each model becomes a list of numbers that shipped.c includes.
foreach(per function file)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${per}.model)
  file(READ ${per}.model bytes HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
  file(CONFIGURE OUTPUT ${per}.model.inc CONTENT "${bytes}\n")
endforeach()
target_include_directories(rf_priors PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
