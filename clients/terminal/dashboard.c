#include "clients/terminal/dashboard.h"

#include "clients/cli/output.h"
#include "clients/terminal/event_words.h"
#include "clients/terminal/keyboard.h"
#include "clients/terminal/screen.h"
#include "clients/terminal/signals.h"
#include "clients/terminal/standing.h"

enum { TICK_MS = 300, KEPT_EVENTS = 200, MOST_FEEDS = 4, NAME_WIDTH = 10, FEED_WIDTH = 20 };

typedef struct {
    json_t *status, *report, *events;
    uint64_t after;
    bool away;
} board;

static bool read_into(json_t **slot, rf_connection *connection, const char *op, GError **error) {
    json_t *reply = rf_connection_call(connection, json_pack("{ss}", "op", op), NULL, error);
    if (!reply)
        return false;
    json_decref(*slot);
    *slot = reply;
    return true;
}

static bool update(board *self, rf_connection *connection, GError **error) {
    g_autoptr(json_t) before = self->away ? NULL : json_incref(self->status);
    if (!read_into(&self->status, connection, "status", error))
        return false;
    uint64_t last = rf_integer_at(self->status, "last_event");
    self->after = MIN(MAX(self->after, last - MIN(last, KEPT_EVENTS)), last);
    if (self->after < last) {
        g_autoptr(json_t) events = rf_connection_events(connection, self->after, 0, error);
        if (!events)
            return false;
        json_array_extend(self->events, events);
        while (json_array_size(self->events) > KEPT_EVENTS)
            json_array_remove(self->events, 0);
        if (json_array_size(events))
            self->after =
                rf_integer_at(json_array_get(events, json_array_size(events) - 1), "number");
    }
    return json_equal(before, self->status) ||
           read_into(&self->report, connection, "report", error);
}

static const json_t *target_scores(const json_t *learner, const json_t *report) {
    return rf_field_at(rf_field_at(learner, "classes"), rf_string_at(report, "target"));
}

static void draw_score(rf_canvas *canvas, rf_style style, double score) {
    if (isnan(score))
        rf_canvas_put(canvas, RF_FAINT, "%6s", "-");
    else
        rf_canvas_put(canvas, style, "%6.2f", score);
}

static void draw_scores(rf_canvas *canvas, const json_t *report) {
    static const char *const SCORES[] = {"pd", "pf", "g", "auc"};
    const json_t *fair = rf_field_at(report, "fair");
    bool has_fair = rf_integer_at(fair, "tested") > 0;
    const json_t *scored = has_fair ? fair : report;
    g_autofree char *caption = g_strdup_printf(
        "finding %s in %lld %s", rf_string_at(report, "target"), rf_integer_at(scored, "tested"),
        has_fair ? "fair rows" : "rows, none fair");
    rf_canvas_rule(canvas, caption);
    rf_canvas_cell(canvas, RF_FAINT, NAME_WIDTH, "learner");
    for (size_t s = 0; s < G_N_ELEMENTS(SCORES); s++)
        rf_canvas_put(canvas, RF_FAINT, "%6s", SCORES[s]);
    rf_canvas_end_row(canvas);
    const char *name;
    json_t *learner;
    json_object_foreach (rf_field_at(scored, "learners"), name, learner) {
        bool decides =
            g_strcmp0(name, rf_string_at(rf_field_at(report, "evidence"), "decides")) == 0;
        const json_t *scores = target_scores(learner, report);
        rf_canvas_cell(canvas, decides ? RF_STRONG : RF_PLAIN, NAME_WIDTH, name);
        for (size_t s = 0; s < G_N_ELEMENTS(SCORES); s++)
            draw_score(canvas, decides ? RF_STRONG : RF_PLAIN, rf_number_at(scores, SCORES[s]));
        rf_canvas_put(canvas, RF_PLAIN, " ");
        rf_canvas_bar(canvas, decides ? RF_ACCENT : RF_FAINT, 20, rf_number_at(scores, "auc"));
        rf_canvas_put(canvas, RF_ACCENT, "%s", decides ? " decides" : "");
        rf_canvas_end_row(canvas);
    }
    const char *verdict = rf_string_at(rf_field_at(report, "verdict"), "summary");
    if (verdict)
        rf_canvas_wrap(canvas, RF_PLAIN, 3, verdict);
    const char *past = rf_string_at(rf_field_at(report, "pooled_year"), "summary");
    if (past)
        rf_canvas_wrap(canvas, RF_STRONG, 2, past);
}

static void draw_feeds(rf_canvas *canvas, json_t *feeds) {
    g_autofree char *caption =
        json_object_size(feeds) > MOST_FEEDS
            ? g_strdup_printf("%d of %zu feeds", MOST_FEEDS, json_object_size(feeds))
            : g_strdup("feeds");
    rf_canvas_rule(canvas, caption);
    if (json_object_size(feeds) == 0)
        rf_canvas_wrap(canvas, RF_FAINT, 2, "None yet. Try `riffle scan` or `riffle feed FILE`.");
    const char *name;
    json_t *feed;
    size_t earlier = json_object_size(feeds) - MIN(json_object_size(feeds), MOST_FEEDS), seen = 0;
    json_object_foreach (feeds, name, feed) {
        if (seen++ < earlier)
            continue;
        g_autofree char *time = rf_local_time(rf_integer_at(feed, "time"));
        rf_canvas_cell(canvas, RF_PLAIN, FEED_WIDTH, name);
        rf_canvas_put(canvas, RF_PLAIN, "%9lld rows  ", rf_integer_at(feed, "rows"));
        rf_canvas_put(canvas, RF_FAINT, "%s  ", rf_integer_at(feed, "time") ? time : "never");
        if (rf_integer_at(feed, "refusals"))
            rf_canvas_put(canvas, RF_BAD, "! refused %lld  ", rf_integer_at(feed, "refusals"));
        if (rf_integer_at(feed, "gaps"))
            rf_canvas_put(canvas, RF_BAD, "! gaps %lld, lost %lld", rf_integer_at(feed, "gaps"),
                          rf_integer_at(feed, "lost"));
        rf_canvas_end_row(canvas);
    }
}

static void draw_events(rf_canvas *canvas, const json_t *events) {
    rf_canvas_rule(canvas, "events");
    size_t count = json_array_size(events), room = MAX(canvas->height - 1 - canvas->row, 0);
    for (size_t e = count - MIN(count, room); e < count; e++) {
        const json_t *event = json_array_get(events, e);
        g_autofree char *time = rf_local_time(rf_integer_at(event, "time"));
        g_autofree char *words = rf_event_words(event);
        bool is_switch = g_strcmp0(rf_string_at(event, "topic"), "mode") == 0;
        rf_canvas_put(canvas, RF_FAINT, "%s  ", strchrnul(time, ' '));
        rf_canvas_put(canvas, is_switch ? RF_CAUTION : RF_PLAIN, "%s", words);
        rf_canvas_end_row(canvas);
    }
}

static void draw(const board *self) {
    rf_canvas *canvas = rf_screen_canvas();
    if (self->report) {
        rf_draw_standing(canvas, self->status, 2);
        if (rf_integer_at(self->report, "tested") > 0)
            draw_scores(canvas, self->report);
        draw_feeds(canvas, rf_field_at(self->status, "feeds"));
        draw_events(canvas, self->events);
    }
    rf_canvas_skip_to(canvas, canvas->height - 1);
    rf_canvas_put(canvas, RF_KEYCAP, "[q]");
    rf_canvas_put(canvas, RF_PLAIN, " quit");
    rf_canvas_right(canvas, self->away ? RF_BAD : RF_FAINT, "%s",
                    self->away ? "! The engine is away. Waiting for it." : "live");
    rf_screen_show(canvas);
}

bool rf_show_dashboard(rf_connection *connection, uint64_t after, GError **error) {
    board self = {.events = json_array(), .after = after};
    bool failed = false;
    rf_screen_enter();
    for (int key = RF_KEY_NONE;
         key != 'q' && key != 'Q' && key != RF_KEY_CLOSED && !rf_stop_wanted();) {
        g_autoptr(GError) cause = NULL;
        self.away = !update(&self, connection, &cause);
        failed = self.away && cause->code != RF_ERROR_AWAY;
        if (failed) {
            g_propagate_error(error, g_steal_pointer(&cause));
            break;
        }
        draw(&self);
        key = rf_screen_key(TICK_MS, NULL);
    }
    rf_screen_leave();
    json_decref(self.status);
    json_decref(self.report);
    json_decref(self.events);
    return !failed;
}
