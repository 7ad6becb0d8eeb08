#include "clients/cards/wording.h"

#include <stdbool.h>

#include "clients/cards/class_keys.h"

static void word_class(json_t *class, bool is_about_defects, const char *target) {
    const char *name = rf_string_at(class, "name");
    json_t *words;
    if (!is_about_defects)
        words = json_pack("{ss ss sb}", "answer", name, "said", name, "takes_note", false);
    else if (g_str_equal(name, target))
        words = json_pack("{ss ss ss sb}", "key", "y", "answer", "Yes, a defect", "said", "defect",
                          "takes_note", true);
    else
        words = json_pack("{ss ss ss sb}", "key", "n", "answer", "No, found nothing", "said",
                          "found nothing", "takes_note", false);
    json_object_update_new(class, words);
}

static const char *question_about(const char *per, const json_t *module) {
    if (g_str_equal(per, "file"))
        return "Did you find a defect in this file?";
    bool is_function = g_strcmp0(rf_string_at(module, "id"), rf_string_at(module, "path")) != 0;
    return is_function ? "Did you find a defect in this function?"
                       : "Did you find a defect in these lines?";
}

json_t *rf_wording(const json_t *schema, const json_t *module) {
    const json_t *goal = rf_field_at(schema, "goal");
    const json_t *scan = rf_optional_field(rf_field_at(schema, "settings"), "scan");
    const char *per = rf_string_at(scan, "per"), *target = rf_string_at(goal, "target");
    json_t *classes = rf_class_keys(rf_field_at(goal, "classes"));
    bool is_about_defects = per && json_array_size(classes) == 2;
    for (size_t c = 0; c < json_array_size(classes); c++)
        word_class(json_array_get(classes, c), is_about_defects, target);
    const char *question = is_about_defects ? question_about(per, module) : "Which class is it?";
    return json_pack("{ss ss ss so}", "noun", per ? per : "module", "question", question, "target",
                     target, "classes", classes);
}

const json_t *rf_wording_class(const json_t *wording, const char *name) {
    const json_t *classes = rf_field_at(wording, "classes");
    for (size_t c = 0; c < json_array_size(classes); c++)
        if (g_strcmp0(rf_string_at(json_array_get(classes, c), "name"), name) == 0)
            return json_array_get(classes, c);
    return NULL;
}
