"""The C library, called from Python."""

import ctypes

from support.program import PROGRAM

LIBRARY = PROGRAM.parent / "clients" / "library" / "libriffle.so"


def structure(**fields):
    return type("Structure", (ctypes.Structure,), {"_fields_": list(fields.items())})


TEXT, TEXTS = ctypes.c_char_p, ctypes.POINTER(ctypes.c_char_p)
Layout = structure(name=TEXT, numeric=TEXTS, discrete=TEXTS, size=TEXT, role=TEXT)
NUMBERS = ctypes.POINTER(ctypes.c_double)
Row = structure(id=TEXT, numbers=NUMBERS, words=TEXTS, label=TEXT, path=TEXT, line=ctypes.c_ulong)


def load():
    c = ctypes.CDLL(LIBRARY)
    c.riffle_client_new.restype = c.riffle_feed_new.restype = type("Handle", (ctypes.c_void_p,), {})
    c.riffle_feed_add.restype = c.riffle_feed_sync.restype = ctypes.c_bool
    c.riffle_error.restype = c.riffle_call.restype = TEXT
    return c
