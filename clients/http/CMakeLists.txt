pkg_check_modules(MICROHTTPD REQUIRED libmicrohttpd)
riffle_part(rf_http FOLDERS . USES rf_proto ${CMAKE_DL_LIBS})
target_include_directories(rf_http PUBLIC ${MICROHTTPD_INCLUDE_DIRS})
