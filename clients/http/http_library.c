#include "clients/http/http_library.h"

#include <dlfcn.h>

bool rf_http_library_load(rf_http_library *self, GError **error) {
    void *library = dlopen("libmicrohttpd.so.12", RTLD_NOW);
    bool found = library != NULL;
#define FIND(name) found = found && (self->name = dlsym(library, "MHD_" #name));
    RF_HTTP_FUNCTIONS(FIND)
    return found || rf_fail(error, RF_ERROR_STORAGE, "it needs libmicrohttpd: %s", dlerror());
}
