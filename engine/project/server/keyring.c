#include "engine/project/server/keyring.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

#include "engine/project/server/directory.h"
#include "proto/limits.h"
#include "store/database.h"

struct rf_keyring {
    char *path;
    struct stat file; /* as it was when last read */
    rf_key own;       /* empty if there is none */
    json_t *admitted; /* {public key: {name, role}} */
    unsigned revocations;
};

rf_keyring *rf_keyring_new(const char *directory) {
    rf_keyring *self = g_new0(rf_keyring, 1);
    self->path = g_build_filename(directory, RF_KEYS_FILE, NULL);
    self->admitted = json_object();
    return self;
}

void rf_keyring_free(rf_keyring *self) {
    if (!self)
        return;
    json_decref(self->admitted);
    g_free(self->path);
    g_free(self);
}

static void adopt(rf_keyring *self, json_t *admitted) {
    const char *public_key;
    json_t *holder;
    json_object_foreach (self->admitted, public_key, holder)
        self->revocations += !json_equal(holder, json_object_get(admitted, public_key));
    json_decref(self->admitted);
    self->admitted = admitted ? json_incref(admitted) : json_object();
}

static bool is_list_of_holders(json_t *admitted) {
    const char *public_key;
    json_t *holder;
    json_object_foreach (admitted, public_key, holder)
        if (!rf_optional_string(holder, "name") ||
            !rf_role_named(rf_optional_string(holder, "role")))
            return false;
    return json_is_object(admitted);
}

bool rf_keyring_refresh(rf_keyring *self, GError **error) {
    struct stat file = {0};
    bool absent = stat(self->path, &file) != 0 && errno == ENOENT;
    if (file.st_ino && file.st_ino == self->file.st_ino && file.st_size == self->file.st_size &&
        memcmp(&file.st_ctim, &self->file.st_ctim, sizeof file.st_ctim) == 0)
        return true;
    g_autoptr(json_t) document = absent ? NULL : json_load_file(self->path, 0, NULL);
    json_t *admitted = json_object_get(document, "admitted");
    rf_key own;
    bool sound = rf_key_from_document(&own, json_object_get(document, "server")) &&
                 is_list_of_holders(admitted);
    adopt(self, sound ? admitted : NULL);
    self->file = sound ? file : (struct stat){0};
    if (sound)
        self->own = own;
    return sound || absent ||
           rf_fail(error, RF_ERROR_DAMAGED, "%s is damaged, or cannot be read", self->path);
}

unsigned rf_keyring_revocations(const rf_keyring *self) {
    return self->revocations;
}

const rf_key *rf_keyring_own(const rf_keyring *self) {
    return *self->own.secret ? &self->own : NULL;
}

rf_caller rf_keyring_identify(const rf_keyring *self, const char *public_key) {
    const json_t *holder = json_object_get(self->admitted, public_key);
    return (rf_caller){rf_role_named(rf_string_at(holder, "role")), rf_string_at(holder, "name")};
}

json_t *rf_keyring_list(const rf_keyring *self) {
    json_t *list = json_array(), *holder;
    const char *public_key;
    json_object_foreach (self->admitted, public_key, holder)
        json_array_append_new(list,
                              json_pack("{ss ss ss}", "name", rf_string_at(holder, "name"), "role",
                                        rf_string_at(holder, "role"), "public", public_key));
    return list;
}

static const char *key_named(const rf_keyring *self, const char *name) {
    const char *public_key;
    json_t *holder;
    json_object_foreach (self->admitted, public_key, holder)
        if (g_str_equal(rf_string_at(holder, "name"), name))
            return public_key;
    return NULL;
}

static bool save(const rf_keyring *self, GError **error) {
    g_autoptr(json_t) document =
        json_pack("{so sO}", "server", rf_key_document(&self->own), "admitted", self->admitted);
    return rf_secret_save(document, self->path, error) &&
           rf_give_to_folder_owner(self->path, error);
}

bool rf_keyring_admit(rf_keyring *self, const char *name, const char *role, const char *path,
                      GError **error) {
    if (!*name || strlen(name) > RF_MAX_NAME_BYTES || !g_utf8_validate(name, -1, NULL))
        return rf_fail(error, RF_ERROR_USAGE, "a name is 1 to %d bytes of UTF-8",
                       RF_MAX_NAME_BYTES);
    if (key_named(self, name))
        return rf_fail(error, RF_ERROR_CONFLICT, "\"%s\" has a key already: revoke it first", name);
    if (lstat(path, &(struct stat){0}) == 0)
        return rf_fail(error, RF_ERROR_CONFLICT, "%s exists already", path);
    rf_key key;
    if (!rf_key_generate(&key, error) ||
        (!rf_keyring_own(self) && !rf_key_generate(&self->own, error)))
        return false;
    memcpy(key.server, self->own.public, sizeof key.server);
    json_t *holder = json_pack("{ss ss}", "name", name, "role", role);
    g_autoptr(json_t) document = rf_key_document(&key);
    json_object_update(document, holder);
    json_object_set_new(self->admitted, key.public, holder);
    if (rf_secret_save(document, path, error) && save(self, error))
        return true;
    unlink(path);
    return false;
}

bool rf_keyring_revoke(rf_keyring *self, const char *name, GError **error) {
    g_autofree char *public_key = g_strdup(key_named(self, name));
    if (!public_key)
        return rf_fail(error, RF_ERROR_UNKNOWN, "no key is admitted under the name \"%s\"", name);
    json_object_del(self->admitted, public_key);
    return save(self, error);
}
