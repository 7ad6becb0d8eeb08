add_subdirectory(outline)
riffle_part(rf_git FOLDERS git USES rf_learning)
riffle_part(rf_past FOLDERS fixes options past USES rf_git rf_outline rf_formats)
riffle_part(rf_scan FOLDERS stream backtest USES rf_past rf_connection)
