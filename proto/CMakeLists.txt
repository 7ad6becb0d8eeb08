riffle_part(rf_proto FOLDERS . USES PkgConfig::GLIB PkgConfig::JANSSON PkgConfig::XXHASH m)
riffle_part(rf_wire FOLDERS wire USES rf_proto PkgConfig::MSGPACK PkgConfig::ZMQ PkgConfig::SODIUM)
