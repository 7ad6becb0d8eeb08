riffle_part(rf_store FOLDERS . USES PkgConfig::GLIB PkgConfig::LMDB PkgConfig::XXHASH)
