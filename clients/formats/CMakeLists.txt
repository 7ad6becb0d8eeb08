riffle_part(rf_formats FOLDERS . USES rf_learning)
