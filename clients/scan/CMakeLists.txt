riffle_part(rf_scan FOLDERS . USES rf_connection rf_formats)
