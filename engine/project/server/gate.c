#include "engine/project/server/gate.h"

#include <errno.h>
#include <zmq.h>

#include "engine/project/server/keyring.h"

/* The frames of a request, from ZeroMQ's RFC 27. */
enum { VERSION, REQUEST_ID, DOMAIN, ADDRESS, IDENTITY, MECHANISM, CLIENT_KEY, FRAME_COUNT };
enum { MOST_FRAME_BYTES = 255 };

typedef struct {
    void *socket;
    rf_keyring *keyring;
    char frames[FRAME_COUNT][MOST_FRAME_BYTES + 1];
    int lengths[FRAME_COUNT];
} gate;

static bool receive(gate *self) {
    memset(self->frames, 0, sizeof self->frames);
    memset(self->lengths, 0, sizeof self->lengths);
    for (int more = true, count = 0; more; count++) {
        int at = MIN(count, FRAME_COUNT - 1);
        do
            self->lengths[at] = zmq_recv(self->socket, self->frames[at], MOST_FRAME_BYTES, 0);
        while (self->lengths[at] < 0 && errno == EINTR);
        if (self->lengths[at] < 0 ||
            zmq_getsockopt(self->socket, ZMQ_RCVMORE, &more, &(size_t){sizeof more}) != 0)
            return false;
    }
    return true;
}

static unsigned roles_of_domain(const char *domain) {
    if (g_str_equal(domain, RF_DOMAIN_EVENTS))
        return RF_OPERATIONS[RF_OP_EVENTS].access;
    if (g_str_equal(domain, RF_DOMAIN_PUTS))
        return RF_OPERATIONS[RF_OP_PUT].access;
    return G_MAXUINT;
}

static void answer(gate *self) {
    char key[RF_KEY_CHARACTERS + 1] = "";
    if (g_str_equal(self->frames[MECHANISM], "CURVE") && self->lengths[CLIENT_KEY] == RF_KEY_BYTES)
        zmq_z85_encode(key, (const uint8_t *)self->frames[CLIENT_KEY], RF_KEY_BYTES);
    rf_keyring_refresh(self->keyring, NULL);
    bool admitted =
        rf_keyring_identify(self->keyring, key).role & roles_of_domain(self->frames[DOMAIN]);
    const char *reply[] = {"1.0", self->frames[REQUEST_ID], admitted ? "200" : "400", "", key, ""};
    for (size_t i = 0; i < G_N_ELEMENTS(reply); i++)
        zmq_send(self->socket, reply[i], strlen(reply[i]),
                 i + 1 < G_N_ELEMENTS(reply) ? ZMQ_SNDMORE : 0);
}

static void *keep(void *data) {
    g_autofree gate *self = data;
    while (receive(self))
        answer(self);
    zmq_close(self->socket);
    rf_keyring_free(self->keyring);
    return NULL;
}

GThread *rf_gate_start(void *context, const char *directory, GError **error) {
    void *socket = zmq_socket(context, ZMQ_REP);
    if (!socket || zmq_bind(socket, "inproc://zeromq.zap.01") != 0) {
        g_set_error(error, RF_ERROR, RF_ERROR_AWAY, "cannot check keys: %s", zmq_strerror(errno));
        g_clear_pointer(&socket, zmq_close);
        return NULL;
    }
    gate *self = g_new(gate, 1);
    *self = (gate){.socket = socket, .keyring = rf_keyring_new(directory)};
    return g_thread_new("gate", keep, self);
}
