#include "clients/cli/model_file.h"

#include <errno.h>
#include <sys/stat.h>

#include "clients/cli/output.h"
#include "clients/cli/output_file.h"

static GBytes *read_checked(FILE *stream, GError **error) {
    struct stat file;
    char header[RF_MODEL_HEADER_BYTES] = {0};
    if (!stream || fstat(fileno(stream), &file) != 0 || !S_ISREG(file.st_mode)) {
        g_set_error_literal(error, RF_ERROR, RF_ERROR_STORAGE,
                            stream ? "a model must be a file" : g_strerror(errno));
        return NULL;
    }
    size_t length = fread(header, 1, sizeof header, stream) < sizeof header
                        ? MIN((size_t)file.st_size, sizeof header - 1)
                        : (size_t)file.st_size;
    if (!rf_model_check_header(header, length, error))
        return NULL;
    char *bytes = g_malloc(length);
    rewind(stream);
    return g_bytes_new_take(bytes, fread(bytes, 1, length, stream));
}

GBytes *rf_model_file_read(const char *path, GError **error) {
    FILE *stream = fopen(path, "re");
    GBytes *bytes = read_checked(stream, error);
    if (stream)
        fclose(stream);
    if (!bytes)
        g_prefix_error(error, "%s: ", path);
    return bytes;
}

rf_model *rf_model_file_open(const char *path, GError **error) {
    g_autoptr(GBytes) bytes = rf_model_file_read(path, error);
    rf_model *model = bytes ? rf_model_new(bytes, error) : NULL;
    if (bytes && !model)
        g_prefix_error(error, "%s: ", path);
    return model;
}

static void tell_contents(const char *path, const rf_model *model, size_t length) {
    g_autofree char *size = g_format_size(length);
    rf_tell("Wrote %s (%s): %s, from %lld rows of %zu measures.\n", path, size,
            model->learner->name, rf_integer_at(model->description, "rows"),
            model->schema->column_count);
    long long held = rf_integer_at(model->description, "rows_held");
    if (held)
        rf_tell("This learner is made of training rows, so the file holds the measures of %lld of "
                "them, without their ids.\n",
                held);
}

json_t *rf_model_file_write(const char *path, GBytes *bytes, GError **error) {
    g_autoptr(rf_model) model = rf_model_new(bytes, error);
    GString content = {0};
    content.str = (char *)g_bytes_get_data(bytes, &content.len);
    if (!model || !rf_output_file_write(path, &content, error))
        return NULL;
    tell_contents(path, model, content.len);
    json_t *document = json_pack("{sb sI}", "ok", true, "bytes", (json_int_t)content.len);
    json_object_update(document, model->description);
    return document;
}
