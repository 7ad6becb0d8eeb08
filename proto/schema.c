#include "proto/schema.h"

#include "proto/limits.h"

static const char *const TYPE_NAMES[] = {[RF_NUMERIC] = "numeric", [RF_DISCRETE] = "discrete"};

rf_schema *rf_schema_new(void) {
    rf_schema *self = g_atomic_rc_box_new0(rf_schema);
    self->column_names = rf_names_new();
    self->extractors = rf_names_new();
    self->classes = rf_names_new();
    self->size_column = RF_NONE;
    self->target = RF_NO_CLASS;
    return self;
}

rf_schema *rf_schema_share(rf_schema *self) {
    return g_atomic_rc_box_acquire(self);
}

static void clear(void *schema) {
    rf_schema *self = schema;
    for (size_t c = 0; c < self->column_count; c++) {
        g_free(self->columns[c].name);
        rf_names_free(self->columns[c].values);
    }
    g_free(self->columns);
    rf_names_free(self->column_names);
    rf_names_free(self->extractors);
    rf_names_free(self->classes);
    g_free(self->goal);
    g_strfreev(self->id_columns);
}

void rf_schema_free(rf_schema *self) {
    if (self)
        g_atomic_rc_box_release_full(self, clear);
}

uint32_t rf_schema_add_column(rf_schema *self, const char *name, rf_column_type type,
                              const char *extractor) {
    uint32_t number = rf_names_intern(self->column_names, rf_text_of(name));
    g_assert(number == self->column_count);
    self->columns = g_renew(rf_column, self->columns, ++self->column_count);
    self->columns[number] = (rf_column){
        .name = g_strdup(name),
        .type = type,
        .extractor = rf_names_intern(self->extractors, rf_text_of(extractor)),
        .values = type == RF_DISCRETE ? rf_names_new() : NULL,
    };
    return number;
}

rf_class rf_schema_add_class(rf_schema *self, rf_text name) {
    rf_class number = rf_names_intern(self->classes, name);
    self->class_count = rf_names_count(self->classes);
    return number;
}

json_t *rf_schema_document(const rf_schema *self) {
    json_t *columns = json_array();
    for (size_t c = 0; c < self->column_count; c++) {
        const rf_column *column = &self->columns[c];
        json_array_append_new(
            columns, json_pack("{ss ss ss}", "name", column->name, "type", TYPE_NAMES[column->type],
                               "extractor", rf_names_get(self->extractors, column->extractor)));
    }
    json_t *document = json_pack("{so}", "columns", columns);
    if (self->target != RF_NO_CLASS) {
        json_t *classes = json_array();
        for (size_t k = 0; k < self->class_count; k++)
            json_array_append_new(classes, json_string(rf_names_get(self->classes, k)));
        json_object_set_new(document, "goal",
                            json_pack("{ss* so ss}", "name", self->goal, "classes", classes,
                                      "target", rf_names_get(self->classes, self->target)));
    }
    if (self->size_column != RF_NONE)
        json_object_set_new(document, "size", json_string(self->columns[self->size_column].name));
    if (self->id_columns) {
        json_t *names = json_array();
        for (char **name = self->id_columns; *name; name++)
            json_array_append_new(names, json_string(*name));
        json_object_set_new(document, "id_columns", names);
    }
    return document;
}

static bool check_name(const char *name, const char *what, GError **error) {
    if (!name || !*name)
        return rf_fail(error, RF_ERROR_INVALID, "%s must be a string, and not empty", what);
    if (strlen(name) > RF_MAX_NAME_BYTES)
        return rf_fail(error, RF_ERROR_LIMIT, "%s is longer than the limit of %d bytes", what,
                       RF_MAX_NAME_BYTES);
    return true;
}

static bool check_same_column(const rf_schema *self, const rf_column *column, rf_column_type type,
                              const char *extractor, GError **error) {
    const char *owner = rf_names_get(self->extractors, column->extractor);
    if (column->type != type)
        return rf_fail(error, RF_ERROR_CONFLICT, "\"%s\" is %s, and cannot become %s", column->name,
                       TYPE_NAMES[column->type], TYPE_NAMES[type]);
    if (extractor && strcmp(extractor, owner) != 0)
        return rf_fail(error, RF_ERROR_CONFLICT, "\"%s\" belongs to extractor \"%s\", not \"%s\"",
                       column->name, owner, extractor);
    return true;
}

static bool define_column(rf_schema *self, json_t *entry, GError **error) {
    const char *name = NULL;
    const char *type_name = NULL;
    const char *extractor = NULL;
    json_error_t cause;
    if (json_unpack_ex(entry, &cause, JSON_STRICT, "{ss ss s?s}", "name", &name, "type", &type_name,
                       "extractor", &extractor) != 0)
        return rf_fail(error, RF_ERROR_INVALID, "expected a name, a type and an extractor: %s",
                       cause.text);
    if (!check_name(name, "the name", error) ||
        (extractor && !check_name(extractor, "the extractor", error)))
        return false;
    rf_column_type type = g_str_equal(type_name, "discrete") ? RF_DISCRETE : RF_NUMERIC;
    if (!g_str_equal(type_name, TYPE_NAMES[type]))
        return rf_fail(error, RF_ERROR_INVALID,
                       "\"%s\" has the type \"%.40s\"; the types are numeric and discrete", name,
                       type_name);
    uint32_t known = rf_names_find(self->column_names, rf_text_of(name));
    if (known != RF_NONE)
        return check_same_column(self, &self->columns[known], type, extractor, error);
    rf_schema_add_column(self, name, type, extractor ? extractor : RF_DEFAULT_EXTRACTOR);
    if (self->column_count > RF_MAX_COLUMNS)
        return rf_fail(error, RF_ERROR_LIMIT, "more than the limit of %d columns", RF_MAX_COLUMNS);
    if (rf_names_count(self->extractors) > RF_MAX_EXTRACTORS)
        return rf_fail(error, RF_ERROR_LIMIT, "more than the limit of %d extractors",
                       RF_MAX_EXTRACTORS);
    return true;
}

static bool define_target(rf_schema *self, const char *name, GError **error) {
    if (!name)
        return self->target != RF_NO_CLASS ||
               rf_fail(error, RF_ERROR_INVALID, "name the target: the class to find");
    uint32_t target = rf_names_find(self->classes, rf_text_of(name));
    g_autofree char *classes = rf_names_join(self->classes);
    if (target == RF_NONE)
        return rf_fail(error, RF_ERROR_UNKNOWN, "the target \"%.80s\" is not among the classes: %s",
                       name, classes);
    if (self->target != RF_NO_CLASS && self->target != target)
        return rf_fail(error, RF_ERROR_CONFLICT, "the target is \"%s\", and cannot become \"%s\"",
                       rf_names_get(self->classes, self->target), name);
    self->target = target;
    return true;
}

static bool define_goal(rf_schema *self, json_t *goal, GError **error) {
    const char *name = NULL;
    const char *target = NULL;
    json_t *classes = NULL;
    json_error_t cause;
    if (json_unpack_ex(goal, &cause, JSON_STRICT, "{ss so s?s}", "name", &name, "classes", &classes,
                       "target", &target) != 0)
        return rf_fail(error, RF_ERROR_INVALID, "expected a name, classes and a target: %s",
                       cause.text);
    if (!check_name(name, "the name", error))
        return false;
    if (self->goal && !g_str_equal(self->goal, name))
        return rf_fail(error, RF_ERROR_CONFLICT, "the goal is \"%s\", and cannot become \"%s\"",
                       self->goal, name);
    if (!self->goal)
        self->goal = g_strdup(name);
    for (size_t k = 0; k < json_array_size(classes); k++) {
        const char *class_name = json_string_value(json_array_get(classes, k));
        if (!check_name(class_name, "a class", error))
            return false;
        if (rf_schema_add_class(self, rf_text_of(class_name)) >= RF_MAX_CLASSES)
            return rf_fail(error, RF_ERROR_LIMIT, "more than the limit of %d classes",
                           RF_MAX_CLASSES);
    }
    if (!json_is_array(classes) || self->class_count < 2)
        return rf_fail(error, RF_ERROR_INVALID, "classes must be a list of two or more names");
    return define_target(self, target, error);
}

static bool define_size(rf_schema *self, const char *name, GError **error) {
    uint32_t column = rf_names_find(self->column_names, rf_text_of(name));
    if (column == RF_NONE || self->columns[column].type != RF_NUMERIC)
        return rf_fail(error, column == RF_NONE ? RF_ERROR_UNKNOWN : RF_ERROR_INVALID,
                       "size: there is no numeric column \"%.80s\"", name);
    self->size_column = column;
    return true;
}

static bool define_id_columns(rf_schema *self, const json_t *names, GError **error) {
    size_t count = json_array_size(names);
    if (count > RF_MAX_ID_COLUMNS)
        return rf_fail(error, RF_ERROR_LIMIT, "id_columns: more than the limit of %d",
                       RF_MAX_ID_COLUMNS);
    g_strfreev(self->id_columns);
    self->id_columns = count ? g_new0(char *, count + 1) : NULL;
    for (size_t i = 0; i < count; i++) {
        self->id_columns[i] = g_strdup(json_string_value(json_array_get(names, i)));
        if (!check_name(self->id_columns[i], "each of id_columns", error))
            return false;
    }
    return true;
}

bool rf_schema_define(rf_schema *self, const json_t *definition, GError **error) {
    json_t *columns = json_object_get(definition, "columns");
    for (size_t c = 0; c < json_array_size(columns); c++) {
        if (!define_column(self, json_array_get(columns, c), error)) {
            g_prefix_error(error, "columns[%zu]: ", c);
            return false;
        }
    }
    json_t *goal = json_object_get(definition, "goal");
    if (goal && !define_goal(self, goal, error)) {
        g_prefix_error(error, "goal: ");
        return false;
    }
    if (self->goal && rf_names_find(self->column_names, rf_text_of(self->goal)) != RF_NONE)
        return rf_fail(error, RF_ERROR_CONFLICT, "\"%s\" cannot be both the goal and a column",
                       self->goal);
    const json_t *id_columns = json_object_get(definition, "id_columns");
    if (id_columns && !define_id_columns(self, id_columns, error))
        return false;
    const char *size = rf_optional_string(definition, "size");
    return !size || define_size(self, size, error);
}
