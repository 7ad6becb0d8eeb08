#include "clients/terminal/keyboard.h"

#include <poll.h>
#include <unistd.h>

enum { SEQUENCE_WAIT_MS = 100, PASTE_WAIT_MS = 1000, MOST_SEQUENCE_BYTES = 32 };

static const struct {
    const char *ending;
    int key;
} SEQUENCES[] = {
    {"A", RF_KEY_UP},       {"B", RF_KEY_DOWN},       {"C", RF_KEY_RIGHT}, {"D", RF_KEY_LEFT},
    {"5~", RF_KEY_PAGE_UP}, {"6~", RF_KEY_PAGE_DOWN}, {"H", RF_KEY_HOME},  {"1~", RF_KEY_HOME},
    {"F", RF_KEY_END},      {"4~", RF_KEY_END},
};

bool rf_key_comes(int descriptor, int wait_ms) {
    return poll(&(struct pollfd){descriptor, POLLIN, 0}, 1, wait_ms) > 0;
}

static int read_byte(int descriptor, int wait_ms) {
    if (!rf_key_comes(descriptor, wait_ms))
        return RF_KEY_NONE;
    unsigned char byte;
    return read(descriptor, &byte, 1) == 1 ? byte : RF_KEY_CLOSED;
}

static void read_paste(int descriptor, GString *pasted) {
    static const char END[] = "\033[201~";
    for (size_t matched = 0; END[matched];) {
        int byte = read_byte(descriptor, PASTE_WAIT_MS);
        if (byte == RF_KEY_NONE || byte == RF_KEY_CLOSED)
            return;
        matched = byte == END[matched] ? matched + 1 : byte == END[0];
        if (pasted && !matched)
            g_string_append_c(pasted, byte < ' ' ? ' ' : (char)byte);
    }
}

/* Reads on after "ESC [" or "ESC O": parameters, then one final byte from '@' up. The Linux
 * console's function keys put a second bracket first. */
static int read_sequence(int descriptor, GString *pasted) {
    char ending[MOST_SEQUENCE_BYTES + 1] = {0};
    for (size_t length = 0; length < MOST_SEQUENCE_BYTES; length++) {
        int byte = read_byte(descriptor, SEQUENCE_WAIT_MS);
        ending[length] = (char)byte;
        if (byte < ' ' || (byte >= '@' && byte != '['))
            break;
    }
    if (g_str_equal(ending, "200~"))
        read_paste(descriptor, pasted);
    for (size_t s = 0; s < G_N_ELEMENTS(SEQUENCES); s++)
        if (g_str_equal(ending, SEQUENCES[s].ending))
            return SEQUENCES[s].key;
    return RF_KEY_NONE;
}

int rf_read_key(int descriptor, int wait_ms, GString *pasted) {
    int byte = read_byte(descriptor, wait_ms);
    if (byte != RF_KEY_ESCAPE)
        return byte;
    while (byte == RF_KEY_ESCAPE)
        byte = read_byte(descriptor, SEQUENCE_WAIT_MS);
    if (byte == '[' || byte == 'O')
        return read_sequence(descriptor, pasted);
    return byte == RF_KEY_NONE ? RF_KEY_ESCAPE : RF_KEY_NONE;
}
