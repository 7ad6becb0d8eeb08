add_subdirectory(outline)
riffle_part(rf_scan FOLDERS . USES rf_outline rf_connection rf_formats)
