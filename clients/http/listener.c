#include "clients/http/listener.h"

#include <errno.h>
#include <netinet/in.h>
#include <unistd.h>

int rf_listen_on_loopback(uint16_t *port, GError **error) {
    struct sockaddr_in address = {AF_INET, htons(*port), {htonl(INADDR_LOOPBACK)}, {0}};
    socklen_t length = sizeof address;
    int listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (listener < 0 || setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) ||
        bind(listener, (struct sockaddr *)&address, length) || listen(listener, SOMAXCONN) ||
        getsockname(listener, (struct sockaddr *)&address, &length)) {
        g_set_error(error, RF_ERROR, RF_ERROR_STORAGE, "cannot listen on port %u: %s", *port,
                    g_strerror(errno));
        close(listener);
        return -1;
    }
    *port = ntohs(address.sin_port);
    return listener;
}

bool rf_port_read(const char *option, const char *text, uint16_t *port, GError **error) {
    guint64 number = 0;
    if (!g_ascii_string_to_unsigned(text, 10, 0, UINT16_MAX, &number, NULL))
        return rf_fail(error, RF_ERROR_USAGE, "%s takes a number up to 65535, not \"%s\"", option,
                       text);
    *port = number;
    return true;
}
