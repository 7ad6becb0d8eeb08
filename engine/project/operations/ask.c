/* The operation `ask`. */
#include "engine/learning/selection/strategy.h"
#include "engine/project/operations/listing.h"
#include "engine/project/operations/operations.h"

enum { MOST_AUDIT_DRAWS = 64, MOST_DEEDS_COUNTED = 40 };

/* The pool, with the modules that may not be drawn moved to its end for the length of a request.
 * That costs as much as there are of those, however large the pool is. */
typedef struct {
    rf_modules *table;
    size_t available;
    GArray *moved_from;
    GArray *awaited; /* versions that are leased, or about to be */
    size_t asked;    /* the queries that the labeler has had, and their lines */
    double asked_lines;
} drawing;

static void set_aside(drawing *self, uint32_t place) {
    if (place == RF_NONE || place >= self->available)
        return;
    rf_pool_swap(self->table, place, --self->available);
    g_array_append_val(self->moved_from, place);
}

static void count_asked(drawing *self, const rf_ledger *ledger, uint32_t version) {
    self->asked++;
    self->asked_lines += fmax(rf_version_size(ledger, version), 0);
}

static drawing start_drawing(const rf_ledger *ledger, uint32_t labeler) {
    rf_modules *table = ledger->local;
    drawing self = {table, table->pool->len, g_array_new(false, false, sizeof(uint32_t)),
                    .awaited = g_array_new(false, false, sizeof(uint32_t))};
    for (const GList *link = ledger->labelers->reserved.head; link; link = link->next) {
        const rf_lease *lease = link->data;
        if (rf_lease_is_open(ledger, lease)) {
            set_aside(&self, rf_module_at(table, lease->module)->pool_place);
            g_array_append_val(self.awaited, lease->version);
            if (lease->labeler == labeler)
                count_asked(&self, ledger, lease->version);
        }
    }
    size_t deed_count;
    const rf_deed *deeds = rf_labeler_deeds(ledger->labelers, labeler, &deed_count);
    for (size_t i = deed_count - MIN(deed_count, MOST_DEEDS_COUNTED); i < deed_count; i++)
        count_asked(&self, ledger, rf_module_at(table, deeds[i].module)->version);
    g_autoptr(GArray) skips = rf_labeler_skips(ledger->labelers, labeler);
    for (size_t i = 0; i < skips->len; i++)
        set_aside(&self, rf_module_at(table, g_array_index(skips, uint32_t, i))->pool_place);
    return self;
}

static void end_drawing(drawing *self) {
    for (size_t i = self->moved_from->len; i > 0; i--)
        rf_pool_swap(self->table, g_array_index(self->moved_from, uint32_t, i - 1),
                     self->available++);
    g_array_unref(self->moved_from);
    g_array_unref(self->awaited);
}

/* A place in the pool, at random among the modules that are short enough, if any can be found. */
static uint32_t draw_audit(const rf_ledger *ledger, const drawing *from, double longest,
                           rf_random *random) {
    for (int draws = 1;; draws++) {
        uint32_t place = rf_random_below(random, from->available);
        double size = rf_version_size(ledger, g_array_index(from->table->pool, uint32_t, place));
        if (longest == 0 || !(size > longest) || draws == MOST_AUDIT_DRAWS)
            return place;
    }
}

/* Audits are drawn first, so that the strategy's choices do not bias them. */
static void draw(rf_turn *turn, drawing *from, const rf_strategy *strategy, rf_random *random,
                 rf_lease *leases, size_t count) {
    const uint32_t *pool = (const uint32_t *)from->table->pool->data;
    uint64_t audit_every =
        strategy->fair ? 0 : rf_integer_at(turn->ledger->settings, "audit_every");
    size_t chosen = count;
    for (size_t i = 0; i < count && audit_every; i++) {
        if ((turn->ledger->labelers->queries + i + 1) % audit_every)
            continue;
        uint32_t place = draw_audit(turn->ledger, from, strategy->longest_audit, random);
        leases[i] = (rf_lease){.version = pool[place], .audit = true};
        leases[i].why = g_strdup("an audit: drawn at random, to measure the model fairly");
        g_array_append_val(from->awaited, leases[i].version);
        set_aside(from, place);
        chosen--;
    }
    rf_asking asking = {rf_turn_model_pool(turn, pool, from->available),
                        (const uint32_t *)from->awaited->data,
                        from->awaited->len,
                        random,
                        from->asked,
                        from->asked_lines};
    g_autofree rf_choice *choices = g_new0(rf_choice, count);
    if (chosen > 0)
        strategy->choose(&asking, chosen, choices);
    const rf_choice *choice = choices;
    for (size_t i = 0; i < count; i++) {
        if (leases[i].audit)
            continue;
        leases[i] = (rf_lease){.version = choice->row, .audit = strategy->fair, .why = choice->why};
        const char *fed = rf_fed_reason(turn->ledger, choice->row);
        if (fed && strategy->gives_reasons) {
            g_free(leases[i].why);
            leases[i].why = g_strdup(fed);
        }
        choice++;
    }
}

static void grant(rf_turn *turn, uint64_t draws, rf_lease *leases, size_t count) {
    rf_ledger *ledger = turn->ledger;
    int64_t expiry_ms =
        ledger->now_ms + (int64_t)ceil(1000 * rf_number_at(ledger->settings, "lease_seconds"));
    rf_record_leases(ledger, rf_turn_enrol_labeler(turn), expiry_ms, draws, leases, count);
    json_t *ids = json_array();
    for (size_t i = 0; i < count; i++) {
        uint32_t module = rf_version_at(ledger->local, leases[i].version)->module;
        json_array_append_new(ids, json_string(rf_names_get(ledger->local->ids, module)));
        g_free(leases[i].why);
    }
    rf_turn_publish(turn, "query",
                    json_pack("{ss so}", "labeler", rf_turn_text(turn, "labeler", ""), "ids", ids));
}

static bool lease_more(rf_turn *turn, uint32_t labeler, const rf_strategy *strategy, size_t wanted,
                       GError **error) {
    const rf_ledger *ledger = turn->ledger;
    drawing from = start_drawing(ledger, labeler);
    size_t count = MIN(wanted, from.available);
    bool fits = from.awaited->len + count <= RF_MAX_LEASES;
    g_autofree rf_lease *leases = g_new0(rf_lease, count);
    rf_random random = {rf_integer_at(ledger->settings, "seed"), RF_STREAM_QUERIES,
                        ledger->labelers->draws};
    if (fits && count > 0)
        draw(turn, &from, strategy, &random, leases, count);
    end_drawing(&from);
    if (!fits)
        return rf_fail(error, RF_ERROR_LIMIT, "more than the limit of %d outstanding leases",
                       RF_MAX_LEASES);
    if (count > 0)
        grant(turn, random.counter, leases, count);
    return true;
}

/* Up to `most` of the labeler's open leases, oldest first. */
static json_t *open_queries(const rf_ledger *ledger, uint32_t labeler, size_t most) {
    json_t *queries = json_array();
    for (const GList *link = ledger->labelers->reserved.head;
         link && json_array_size(queries) < most; link = link->next) {
        const rf_lease *lease = link->data;
        if (lease->labeler != labeler || !rf_lease_is_open(ledger, lease))
            continue;
        json_t *query = rf_describe_version(ledger, ledger->local, lease->version);
        json_object_update_new(
            query, json_pack("{sb ss so sI}", "audit", lease->audit, "why", lease->why, "size",
                             rf_json_number(rf_version_size(ledger, lease->version)), "expires",
                             (json_int_t)lease->expiry_ms));
        json_array_append_new(queries, query);
    }
    return queries;
}

bool rf_handle_ask(rf_turn *turn, GError **error) {
    const rf_ledger *ledger = turn->ledger;
    size_t wanted = rf_turn_count(turn, "n", 1);
    const rf_strategy *strategy = rf_strategy_named(
        rf_turn_text(turn, "strategy", rf_string_at(ledger->settings, "strategy")), error);
    uint32_t labeler;
    if (!strategy || !rf_turn_labeler(turn, &labeler, error))
        return false;
    if (MIN(wanted, ledger->local->pool->len) > RF_MAX_QUERIES)
        return rf_fail(error, RF_ERROR_LIMIT, "n: more than the limit of %d queries at a time",
                       RF_MAX_QUERIES);
    g_autoptr(json_t) open = open_queries(ledger, labeler, wanted);
    if (json_array_size(open) < wanted &&
        !lease_more(turn, labeler, strategy, wanted - json_array_size(open), error))
        return false;
    rf_turn_labeler(turn, &labeler, NULL);
    rf_turn_reply(turn, "{so si si}", "queries", open_queries(ledger, labeler, wanted), "pool",
                  (int)ledger->local->pool->len, "leased", (int)rf_open_lease_count(ledger));
    return true;
}
