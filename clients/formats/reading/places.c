#include "clients/formats/reading/places.h"

#include <stdlib.h>

/* A folder as it was reached, and with its links resolved. Either may be NULL. */
typedef struct {
    char *spelled, *real;
} folder;

struct rf_places {
    folder here, home;
    char *path, *name; /* the last answer, as a file's functions come together */
};

static folder folder_at(const char *path) {
    return path ? (folder){g_canonicalize_filename(path, NULL), realpath(path, NULL)} : (folder){0};
}

rf_places *rf_places_new(const char *home) {
    rf_places *self = g_new0(rf_places, 1);
    self->here = folder_at(".");
    self->home = folder_at(home);
    return self;
}

void rf_places_free(rf_places *self) {
    g_free(self->here.spelled);
    free(self->here.real);
    g_free(self->home.spelled);
    free(self->home.real);
    g_free(self->path);
    g_free(self->name);
    g_free(self);
}

/* What follows "root/" in the path, or NULL. */
static const char *below(const char *root, const char *path) {
    bool inside = root && path && g_str_has_prefix(path, root) && path[strlen(root)] == '/';
    return inside ? path + strlen(root) + 1 : NULL;
}

/* Links are followed only as far as the file's folder, since a linked file is a module too. */
static char *path_from(const folder *root, const char *absolute) {
    const char *rest = below(root->spelled, absolute);
    rest = rest ? rest : below(root->real, absolute);
    if (rest || !root->real)
        return g_strdup(rest);
    g_autofree char *parent = g_path_get_dirname(absolute);
    g_autofree char *real_parent = realpath(parent, NULL);
    g_autofree char *real =
        real_parent ? g_strconcat(real_parent, strrchr(absolute, '/'), NULL) : NULL;
    return g_strdup(below(root->real, real));
}

static char *name_of(const rf_places *self, const char *path) {
    g_autofree char *absolute = g_canonicalize_filename(path, self->here.spelled);
    char *name = path_from(&self->here, absolute);
    if (name)
        return name;
    name = path_from(&self->home, absolute);
    /* Seen from a folder within the home, the name may be another file's already. */
    if (name && below(self->home.real, self->here.real) && g_file_test(name, G_FILE_TEST_EXISTS))
        g_clear_pointer(&name, g_free);
    return name ? name : g_strdup(path);
}

rf_text rf_places_name(rf_places *self, rf_text path) {
    if (!path.length || memchr(path.bytes, 0, path.length))
        return path;
    if (!self->path || strlen(self->path) != path.length ||
        memcmp(self->path, path.bytes, path.length) != 0) {
        g_free(self->path);
        g_free(self->name);
        self->path = g_strndup(path.bytes, path.length);
        self->name = name_of(self, self->path);
    }
    return rf_text_of(self->name);
}
