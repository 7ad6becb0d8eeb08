/* Gathers rows into blocks of columns for a feeder. */
#include "client.h"
#include "clients/connection/remote/feeder.h"

enum { BLOCK_ROWS = 4096, BLOCK_CELLS = 1 << 18, BLOCK_TEXT_BYTES = 4 << 20 };

/* The series that follow the columns. */
enum { LABELS, PATHS, LINES, NOTE_COUNT };

struct riffle_feed {
    rf_feeder *feeder;
    char **names; /* of the numeric columns, then the discrete ones */
    size_t numeric_count, column_count;
    size_t capacity, rows, text_bytes; /* of the block */
    double *cells;                     /* by series, then row */
    rf_names **words;                  /* by series; NULL for numbers */
    rf_names *ids;                     /* since the last sync; the block's are the last */
};

static bool holds_words(const riffle_feed *feed, size_t series) {
    return series >= feed->numeric_count && series != feed->column_count + LINES;
}

static void empty_block(riffle_feed *feed) {
    feed->rows = feed->text_bytes = 0;
    for (size_t series = 0; series < feed->column_count + NOTE_COUNT; series++) {
        rf_names_free(feed->words[series]);
        feed->words[series] = holds_words(feed, series) ? rf_names_new() : NULL;
    }
}

static void forget_ids(riffle_feed *feed) {
    rf_names_free(feed->ids);
    feed->ids = rf_names_new();
}

static bool define(const riffle_feed *feed, rf_channel *channel, const riffle_layout *layout,
                   GError **error) {
    g_autoptr(json_t) columns = json_array();
    for (size_t i = 0; i < feed->column_count; i++)
        json_array_append_new(columns, json_pack("{ss ss ss}", "name", feed->names[i], "type",
                                                 holds_words(feed, i) ? "discrete" : "numeric",
                                                 "extractor", layout->name));
    if (!feed->column_count || json_array_size(columns) < feed->column_count)
        return rf_fail(error, RF_ERROR_INVALID, "a layout needs a name and columns, all in UTF-8");
    json_t *request =
        json_pack("{ss sO ss*}", "op", "define", "columns", columns, "size", layout->size);
    g_autoptr(json_t) reply = rf_channel_call(channel, request, NULL, error);
    return reply;
}

riffle_feed *riffle_feed_new(riffle_client *client, const riffle_layout *layout) {
    riffle_feed *feed = g_new0(riffle_feed, 1);
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    for (const char *const *name = layout->numeric; name && *name; name++, feed->numeric_count++)
        g_strv_builder_add(names, *name);
    for (const char *const *name = layout->discrete; name && *name; name++)
        g_strv_builder_add(names, *name);
    feed->names = g_strv_builder_end(names);
    feed->column_count = g_strv_length(feed->names);
    size_t series_count = feed->column_count + NOTE_COUNT;
    feed->capacity = CLAMP(BLOCK_CELLS / series_count, 1, BLOCK_ROWS);
    feed->cells = g_new(double, series_count * feed->capacity);
    feed->words = g_new0(rf_names *, series_count);
    empty_block(feed);
    forget_ids(feed);
    GError *error = NULL;
    if (define(feed, client->channel, layout, &error))
        feed->feeder = rf_feeder_on(client->channel, layout->name, layout->role, &error);
    if (rf_library_succeeded(error))
        return feed;
    riffle_feed_free(feed);
    return NULL;
}

void riffle_feed_free(riffle_feed *feed) {
    if (!feed)
        return;
    rf_feeder_free(feed->feeder);
    for (size_t series = 0; series < feed->column_count + NOTE_COUNT; series++)
        rf_names_free(feed->words[series]);
    rf_names_free(feed->ids);
    g_free(feed->words);
    g_free(feed->cells);
    g_strfreev(feed->names);
    g_free(feed);
}

static rf_series series_of(const riffle_feed *feed, size_t series) {
    return (rf_series){.name = series < feed->column_count ? feed->names[series] : NULL,
                       .values = feed->cells + series * feed->capacity,
                       .words = feed->words[series]};
}

static bool send_block(riffle_feed *feed, GError **error) {
    if (!feed->rows)
        return true;
    g_autofree rf_text *ids = g_new(rf_text, feed->rows);
    g_autofree rf_series *columns = g_new(rf_series, feed->column_count);
    for (size_t row = 0; row < feed->rows; row++)
        ids[row] = rf_names_text(feed->ids, rf_names_count(feed->ids) - feed->rows + row);
    for (size_t column = 0; column < feed->column_count; column++)
        columns[column] = series_of(feed, column);
    rf_batch batch = {
        .rows = feed->rows, .ids = ids, .columns = columns, .column_count = feed->column_count};
    if (rf_names_count(feed->words[feed->column_count + LABELS]))
        batch.notes[RF_LABELS] = series_of(feed, feed->column_count + LABELS);
    if (rf_names_count(feed->words[feed->column_count + PATHS])) {
        batch.notes[RF_PATHS] = series_of(feed, feed->column_count + PATHS);
        batch.notes[RF_LINES] = series_of(feed, feed->column_count + LINES);
    }
    bool sent = rf_feeder_put(feed->feeder, &batch, error);
    empty_block(feed);
    return sent;
}

static void set_cell(riffle_feed *feed, size_t series, double value) {
    feed->cells[series * feed->capacity + feed->rows] = value;
}

static void set_word(riffle_feed *feed, size_t series, const char *word) {
    rf_text text = rf_text_of(word ? word : "");
    feed->text_bytes += text.length;
    set_cell(feed, series, word ? (double)rf_names_intern(feed->words[series], text) : NAN);
}

static bool add(riffle_feed *feed, const riffle_row *row, GError **error) {
    size_t known = rf_names_count(feed->ids);
    if (!row->id)
        return rf_fail(error, RF_ERROR_INVALID, "a row needs an id");
    if (rf_names_intern(feed->ids, rf_text_of(row->id)) < known)
        return rf_fail(error, RF_ERROR_INVALID, "two rows have the id \"%s\"", row->id);
    feed->text_bytes += strlen(row->id);
    for (size_t column = 0; column < feed->numeric_count; column++)
        set_cell(feed, column, row->numbers ? row->numbers[column] : NAN);
    for (size_t column = feed->numeric_count; column < feed->column_count; column++)
        set_word(feed, column, row->words ? row->words[column - feed->numeric_count] : NULL);
    set_word(feed, feed->column_count + LABELS, row->label);
    set_word(feed, feed->column_count + PATHS, row->path);
    set_cell(feed, feed->column_count + LINES, row->line ? (double)row->line : NAN);
    bool full = ++feed->rows == feed->capacity || feed->text_bytes > BLOCK_TEXT_BYTES;
    if (!full || send_block(feed, error))
        return true;
    forget_ids(feed);
    return false;
}

bool riffle_feed_add(riffle_feed *feed, const riffle_row *row) {
    GError *error = NULL;
    add(feed, row, &error);
    return rf_library_succeeded(error);
}

bool riffle_feed_sync(riffle_feed *feed) {
    GError *error = NULL;
    if (send_block(feed, &error))
        rf_feeder_finish(feed->feeder, &error);
    forget_ids(feed);
    return rf_library_succeeded(error);
}
