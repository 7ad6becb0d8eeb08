riffle_part(rf_terminal FOLDERS . USES rf_cli)
target_link_libraries(rf_cli PUBLIC rf_terminal)
