riffle_part(rf_formats FOLDERS . text reading guessing writing USES rf_learning)
