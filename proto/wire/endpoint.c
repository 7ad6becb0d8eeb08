#include "proto/wire/endpoint.h"

#include <arpa/inet.h>

static bool check_port(const char *endpoint, const char *address, GError **error) {
    const char *colon = strrchr(address, ':');
    const char *port = colon ? colon + 1 : "";
    return g_str_equal(port, "*") ||
           g_ascii_string_to_unsigned(port, 10, 0, G_MAXUINT16, NULL, NULL) ||
           rf_fail(error, RF_ERROR_USAGE,
                   "\"%s\" needs a port up to %d, or * for any free one: write tcp://HOST:PORT",
                   endpoint, G_MAXUINT16);
}

bool rf_endpoint_check(const char *endpoint, GError **error) {
    if (g_str_has_prefix(endpoint, RF_IPC) && !g_str_equal(endpoint, RF_IPC))
        return true;
    if (!g_str_has_prefix(endpoint, RF_TCP) || g_str_equal(endpoint, RF_TCP))
        return rf_fail(error, RF_ERROR_USAGE,
                       "\"%s\" is no endpoint: write tcp://HOST:PORT or ipc://PATH", endpoint);
    /* ZeroMQ lets a source address stand before the destination. */
    g_auto(GStrv) addresses = g_strsplit(endpoint + strlen(RF_TCP), ";", -1);
    for (char **address = addresses; *address; address++)
        if (!check_port(endpoint, *address, error))
            return false;
    return true;
}

static bool is_loopback(const char *host) {
    struct in_addr number;
    if (inet_pton(AF_INET, host, &number) == 1)
        return ntohl(number.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET;
    return g_strv_contains((const char *[]){"localhost", "lo", "[::1]", NULL}, host);
}

rf_reach rf_endpoint_reach(const char *endpoint) {
    if (rf_endpoint_file(endpoint))
        return RF_REACH_OWNER;
    const char *port = strrchr(endpoint, ':');
    if (!g_str_has_prefix(endpoint, RF_TCP) || port < endpoint + strlen(RF_TCP))
        return RF_REACH_FURTHER;
    g_autofree char *host = g_strndup(endpoint + strlen(RF_TCP), port - endpoint - strlen(RF_TCP));
    return is_loopback(host) ? RF_REACH_LOOPBACK : RF_REACH_FURTHER;
}

const char *rf_endpoint_file(const char *endpoint) {
    bool is_file = g_str_has_prefix(endpoint, RF_IPC) && endpoint[strlen(RF_IPC)] != '@';
    return is_file ? endpoint + strlen(RF_IPC) : NULL;
}
