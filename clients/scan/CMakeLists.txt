riffle_part(rf_scan FOLDERS . USES rf_connection rf_formats)
target_link_libraries(rf_cli PUBLIC rf_scan)
