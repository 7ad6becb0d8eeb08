#include "clients/cards/sources.h"

#include "clients/cards/excerpt.h"
#include "clients/scan/stream/story.h"
#include "proto/digest.h"

struct rf_sources {
    const rf_address *address;
    const char *nearby;
    json_t *settings;    /* those for which `stories` was read */
    rf_stories *stories; /* NULL if that failed, */
    GError *failure;     /* for this reason */
};

rf_sources *rf_sources_new(const rf_address *address, const char *nearby) {
    rf_sources *self = g_new(rf_sources, 1);
    *self = (rf_sources){.address = address, .nearby = nearby};
    return self;
}

static void forget_scan(rf_sources *self) {
    json_decref(g_steal_pointer(&self->settings));
    g_clear_pointer(&self->stories, rf_stories_free);
    g_clear_error(&self->failure);
}

void rf_sources_free(rf_sources *self) {
    if (self)
        forget_scan(self);
    g_free(self);
}

static bool read_scan(rf_sources *self, json_t *settings) {
    if (!self->stories || !json_equal(settings, self->settings)) {
        forget_scan(self);
        self->settings = json_incref(settings);
        self->stories = rf_stories_new(self->address, settings, &self->failure);
    }
    return self->stories != NULL;
}

static bool have_same_content(const json_t *story, const json_t *card) {
    const char *one = rf_string_at(story, "digest"), *other = rf_string_at(card, "digest");
    return one && other && rf_digest_of(rf_text_of(one)) == rf_digest_of(rf_text_of(other));
}

/* A function is shown with any that are nested in it, and a file without its functions. */
static json_t *measured_source(const json_t *story, bool is_function) {
    g_autoptr(json_t) whole =
        json_pack("[[OO]]", rf_field_at(story, "line"), rf_field_at(story, "end_line"));
    json_t *source =
        rf_excerpt(rf_string_at(story, "source"), is_function ? whole : rf_field_at(story, "own"));
    const json_t *changes = rf_field_at(story, "changed");
    json_t *changed = json_object();
    for (size_t c = 0; c < json_array_size(changes); c++) {
        const json_t *change = json_array_get(changes, c);
        g_autofree char *line = g_strdup_printf("%lld", rf_integer_at(change, "line"));
        json_object_set(changed, line, rf_field_at(change, "time"));
    }
    json_object_set_new(source, "changed", changed);
    return source;
}

static void add_story(json_t *card, const json_t *story) {
    bool is_function = g_strcmp0(rf_string_at(card, "id"), rf_string_at(story, "path")) != 0;
    json_object_set(card, "fixes", rf_field_at(story, "fixes"));
    if (have_same_content(story, card) && rf_string_at(story, "source"))
        json_object_set_new(card, "source", measured_source(story, is_function));
    else
        json_object_set_new(card, "source_note",
                            json_string("The last scanned commit does not have this version."));
}

static char *find_file(const rf_sources *self, const json_t *card) {
    const char *repository = rf_string_at(rf_field_at(card, "settings"), "repository");
    const char *path = rf_string_at(card, rf_string_at(card, "path") ? "path" : "id");
    char *file = repository ? rf_file_inside(repository, path) : NULL;
    return file || !self->nearby ? file : rf_file_inside(self->nearby, path);
}

void rf_sources_add(rf_sources *self, json_t *card) {
    json_t *settings = rf_field_at(card, "settings");
    g_autofree char *file = find_file(self, card);
    json_object_set_new(card, "file", json_string(file));
    if (json_is_object(rf_optional_field(settings, "scan")) && read_scan(self, settings)) {
        g_autoptr(json_t) story = rf_story_of(self->stories, rf_string_at(card, "id"));
        add_story(card, story);
        return;
    }
    g_autofree char *text = file ? rf_read_source(file) : NULL;
    if (text)
        json_object_set_new(card, "source", rf_excerpt(text, NULL));
    const char *shown = text ? "This is the file as it is now." : "";
    if (self->failure)
        json_object_set_new(card, "source_note",
                            json_sprintf("The measured version cannot be read: %s. %s",
                                         self->failure->message, shown));
    else if (text)
        json_object_set_new(card, "source_note", json_string(shown));
}
