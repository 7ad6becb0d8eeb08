/* `riffle web`: the page, as one more client of the project. */
#include <poll.h>
#include <signal.h>

#include "clients/cli/command.h"
#include "clients/cli/output.h"
#include "clients/http/listener.h"
#include "clients/terminal/signals.h"
#include "clients/web/site.h"

enum { TICK_MS = 250 };

static char *port_text;

static const GOptionEntry OPTIONS[] = {
    {"port", 0, 0, G_OPTION_ARG_FILENAME, &port_text, "The port on 127.0.0.1 (any free one)", "N"},
    {0},
};

static void announce(const rf_site *site, bool as_json) {
    g_autofree char *address = rf_site_address(site);
    g_autoptr(json_t) document = json_pack("{sb ss}", "ok", true, "address", address);
    if (as_json)
        rf_print_json(document);
    else
        rf_print("%s\n", address);
    fflush(stdout);
    rf_tell("Open that address in a browser. Whoever has it can read source and label here.\n"
            "Ctrl-C stops the page.\n");
}

static bool run(const rf_call *call, GError **error) {
    uint16_t port = 0;
    if (port_text && !rf_port_read("--port", port_text, &port, error))
        return false;
    rf_call creating = *call;
    creating.address.creates = true;
    g_autoptr(rf_cards) cards = rf_cards_new(&creating, NULL, error);
    if (!cards)
        return false;
    signal(SIGPIPE, SIG_IGN);
    rf_catch_stop_signals();
    g_autoptr(rf_api) api = rf_api_new(cards, call);
    g_autoptr(rf_site) site = rf_site_new(api, port, error);
    if (!site)
        return false;
    announce(site, call->json);
    /* The project loads while the browser starts. A failure here will show on the page. */
    g_autoptr(json_t) fields = json_object();
    free(rf_api_call(api, "status", fields, NULL));
    while (!rf_stop_wanted())
        poll(NULL, 0, TICK_MS);
    return true;
}

const rf_command rf_web_command = {
    .name = "web",
    .arguments = "",
    .summary = "Serve a page for monitoring, browsing and labelling",
    .details = "It prints the address to open as its first line, and listens on loopback only.\n"
               "Colleagues reach it through a tunnel:\n\n"
               "  riffle web --port 8700\n"
               "  ssh -L 8700:127.0.0.1:8700 HOST\n",
    .takes = RF_TAKES_PROJECT | RF_TAKES_LABELER,
    .options = OPTIONS,
    .run = run,
};
