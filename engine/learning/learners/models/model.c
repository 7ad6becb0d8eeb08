#include "engine/learning/learners/models/model.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "proto/limits.h"

#define MAGIC "riffle model"

typedef struct {
    char magic[sizeof MAGIC - 1];
    uint32_t format;
    uint64_t length, checksum; /* of all that follows the header */
} header;

G_STATIC_ASSERT(sizeof(header) == RF_MODEL_HEADER_BYTES);

static json_t *describe(const rf_learner *learner, const rf_schema *schema,
                        const rf_learner_options *options, size_t rows) {
    json_t *description = json_pack(
        "{ss sI sI ss* sI sI}", "learner", learner->name, "seed", (json_int_t)options->seed,
        "window", (json_int_t)options->window, "discretize", options->discretize, "rows",
        (json_int_t)rows, "rows_held", (json_int_t)rf_learner_rows_held(learner));
    json_object_update_new(description, rf_schema_document(schema));
    for (size_t c = 0; c < schema->column_count; c++)
        json_object_del(json_array_get(json_object_get(description, "columns"), c), "extractor");
    return description;
}

static void write_values(const rf_schema *schema, rf_writer *out) {
    for (size_t c = 0; c < schema->column_count; c++) {
        const rf_names *values = schema->columns[c].values;
        if (!values)
            continue;
        rf_write_count(out, rf_names_count(values));
        for (size_t v = 0; v < rf_names_count(values); v++)
            rf_write_text(out, rf_names_text(values, v));
    }
}

static bool check_length(uint64_t length, GError **error) {
    return length <= RF_MAX_MODEL_BYTES ||
           rf_fail(error, RF_ERROR_LIMIT, "a model may have %d MiB at most",
                   RF_MAX_MODEL_BYTES >> 20);
}

GBytes *rf_model_bytes(const rf_learner *learner, const rf_schema *schema,
                       const rf_learner_options *options, size_t rows, GError **error) {
    header head = {.format = RF_MODEL_FORMAT};
    memcpy(head.magic, MAGIC, sizeof head.magic);
    g_autoptr(json_t) description = describe(learner, schema, options, rows);
    g_autofree char *text = json_dumps(description, JSON_COMPACT);
    g_autoptr(GString) out = g_string_new(NULL);
    RF_WRITE(out, head);
    rf_write_text(out, rf_text_of(text));
    write_values(schema, out);
    rf_learner_freeze(learner, out);
    if (!check_length(out->len, error))
        return NULL;
    head.length = out->len - sizeof head;
    head.checksum = XXH3_64bits(out->str + sizeof head, head.length);
    memcpy(out->str, &head, sizeof head);
    return g_string_free_to_bytes(g_steal_pointer(&out));
}

static bool refuse_damage(GError **error, const char *cause) {
    return rf_fail(error, RF_ERROR_MALFORMED, "the model is damaged: %s", cause);
}

bool rf_model_check_header(const void *start, uint64_t length, GError **error) {
    header head = {0};
    rf_read(&(rf_reader){start, length, false}, &head, MIN(length, sizeof head));
    if (memcmp(head.magic, MAGIC, sizeof head.magic) != 0)
        return rf_fail(error, RF_ERROR_MALFORMED, "this is not a model from `riffle train`");
    if (head.format > RF_MODEL_FORMAT)
        return rf_fail(error, RF_ERROR_INVALID,
                       "the model has format %u, which needs a newer riffle than " RF_VERSION,
                       head.format);
    if (!check_length(length, error))
        return false;
    if (length < sizeof head || head.length > length - sizeof head)
        return refuse_damage(error, "it is cut short");
    return (head.format > 0 && head.length == length - sizeof head) ||
           refuse_damage(error, "its header does not fit it");
}

static void read_values(rf_schema *schema, rf_reader *in) {
    for (size_t c = 0; c < schema->column_count; c++) {
        rf_names *values = schema->columns[c].values;
        size_t count = values ? rf_read_count(in, sizeof(uint32_t)) : 0;
        for (size_t v = 0; v < count && !in->failed; v++) {
            rf_text value = rf_read_text(in);
            in->failed |= !rf_text_is_valid(value) || rf_names_intern(values, value) != v;
        }
    }
}

static bool read_body(rf_model *self, rf_reader *in, GError **error) {
    rf_text text = rf_read_text(in);
    if (text.length <= RF_MAX_LINE_BYTES)
        self->description = json_loadb(text.bytes, text.length, 0, NULL);
    const char *name = NULL;
    json_int_t seed, window, rows;
    rf_learner_options options = {0};
    if (json_unpack(self->description, "{ss sI sI s?s sI sI s[] s{}}", "learner", &name, "seed",
                    &seed, "window", &window, "discretize", &options.discretize, "rows", &rows,
                    "rows_held", &rows, "columns", "goal") != 0 ||
        window < 0 || !rf_schema_define(self->schema, self->description, NULL))
        return refuse_damage(error, "its description cannot be read");
    options.seed = seed;
    options.window = window;
    read_values(self->schema, in);
    self->learner = rf_learner_new(name, self->schema, &options, error);
    if (!self->learner)
        return false;
    rf_learner_thaw(self->learner, in);
    return (!in->failed && !in->left) || refuse_damage(error, "what it learned cannot be read");
}

rf_model *rf_model_new(GBytes *bytes, GError **error) {
    rf_reader in = {0};
    in.next = g_bytes_get_data(bytes, &in.left);
    if (!rf_model_check_header(in.next, in.left, error))
        return NULL;
    header head;
    RF_READ(&in, head);
    g_autoptr(rf_model) self = g_new0(rf_model, 1);
    self->schema = rf_schema_new();
    bool sound = head.checksum == XXH3_64bits(in.next, in.left)
                     ? read_body(self, &in, error)
                     : refuse_damage(error, "its checksum is wrong");
    return sound ? g_steal_pointer(&self) : NULL;
}

void rf_model_free(rf_model *self) {
    if (!self)
        return;
    rf_learner_free(self->learner);
    rf_schema_free(self->schema);
    json_decref(self->description);
    g_free(self);
}
