/* A feed of rows that are given one at a time. */
#include "client.h"
#include "clients/connection/remote/feeder.h"

struct riffle_feed {
    rf_feeder *feeder;
    rf_names *names; /* of the numeric columns, then the discrete ones */
    size_t numeric_count;
    rf_batch_builder *builder;
    rf_names *ids; /* since the last sync */
};

static void forget_ids(riffle_feed *feed) {
    rf_names_free(feed->ids);
    feed->ids = rf_names_new();
}

static bool define(const riffle_feed *feed, rf_channel *channel, const riffle_layout *layout,
                   GError **error) {
    g_autoptr(json_t) columns = json_array();
    size_t count = rf_names_count(feed->names);
    for (size_t c = 0; c < count; c++)
        json_array_append_new(columns,
                              json_pack("{ss ss ss}", "name", rf_names_get(feed->names, c), "type",
                                        c < feed->numeric_count ? "numeric" : "discrete",
                                        "extractor", layout->name));
    if (!count || json_array_size(columns) < count)
        return rf_fail(error, RF_ERROR_INVALID, "a layout needs a name and columns, all in UTF-8");
    json_t *request =
        json_pack("{ss sO ss*}", "op", "define", "columns", columns, "size", layout->size);
    g_autoptr(json_t) reply = rf_channel_call(channel, request, NULL, error);
    return reply;
}

riffle_feed *riffle_feed_new(riffle_client *client, const riffle_layout *layout) {
    riffle_feed *feed = g_new0(riffle_feed, 1);
    feed->names = rf_names_new();
    for (const char *const *name = layout->numeric; name && *name; name++, feed->numeric_count++)
        rf_names_append(feed->names, rf_text_of(*name));
    for (const char *const *name = layout->discrete; name && *name; name++)
        rf_names_append(feed->names, rf_text_of(*name));
    feed->builder = rf_batch_builder_new(feed->names);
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
    rf_batch_builder_free(feed->builder);
    rf_names_free(feed->names);
    rf_names_free(feed->ids);
    g_free(feed);
}

static bool add(riffle_feed *feed, const riffle_row *row, GError **error) {
    rf_batch_builder *builder = feed->builder;
    size_t known = rf_names_count(feed->ids);
    if (!row->id)
        return rf_fail(error, RF_ERROR_INVALID, "a row needs an id");
    if (rf_names_intern(feed->ids, rf_text_of(row->id)) < known)
        return rf_fail(error, RF_ERROR_INVALID, "two rows have the id \"%s\"", row->id);
    rf_batch_builder_add_row(builder, rf_text_of(row->id));
    for (size_t c = 0; row->numbers && c < feed->numeric_count; c++)
        rf_batch_builder_set_number(builder, RF_FIRST_COLUMN + c, row->numbers[c]);
    for (size_t c = feed->numeric_count; row->words && c < rf_names_count(feed->names); c++)
        rf_batch_builder_set_word(builder, RF_FIRST_COLUMN + c,
                                  row->words[c - feed->numeric_count]);
    rf_batch_builder_set_word(builder, RF_LABELS, row->label);
    rf_batch_builder_set_word(builder, RF_PATHS, row->path);
    rf_batch_builder_set_number(builder, RF_LINES, row->line ? (double)row->line : NAN);
    if (!rf_batch_builder_is_full(builder) || rf_feeder_put_built(feed->feeder, builder, error))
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
    if (rf_feeder_put_built(feed->feeder, feed->builder, &error))
        rf_feeder_finish(feed->feeder, &error);
    forget_ids(feed);
    return rf_library_succeeded(error);
}
