#include "proto/request.h"

enum {
    FEEDS = RF_ACCESS_FEED | RF_ACCESS_ADMIN,
    LABELS = RF_ACCESS_LABEL | RF_ACCESS_ADMIN,
    READS = RF_ACCESS_READ | LABELS,
    ANYONE = FEEDS | READS,
};

// clang-format off
#define FIELDS(...) ((const rf_field[]){__VA_ARGS__, {0}})
#define NO_FIELDS ((const rf_field[]){{0}})
#define MUST(name, type) {name, RF_FIELD_##type, true}
#define MAY(name, type) {name, RF_FIELD_##type, false}

const rf_operation RF_OPERATIONS[RF_OP_COUNT] = {
    [RF_OP_DEFINE] = {"define", FEEDS, true,
        FIELDS(MAY("columns", LIST), MAY("goal", MAP), MAY("size", NAME),
               MAY("id_columns", LIST))},
    [RF_OP_CONFIGURE] = {"configure", RF_ACCESS_ADMIN, true,
        FIELDS(MAY("era", COUNT), MAY("learners", LIST), MAY("strategy", NAME), MAY("seed", COUNT),
               MAY("lease_seconds", NUMBER), MAY("window", COUNT), MAY("audit_every", COUNT),
               MAY("order", NAME), MAY("opening_cost", NUMBER), MAY("period_days", NUMBER),
               MAY("discretize", NAME), MAY("prior", FILE), MAY("repository", TEXT),
               MAY("wait_seconds", NUMBER))},
    [RF_OP_PUT] = {"put", FEEDS, true,
        FIELDS(MUST("feed", NAME), MUST("seq", COUNT), MAY("columns", COLUMNS), MAY("ids", IDS),
               MAY("labels", DETAIL), MAY("as", NAME), MAY("labelers", DETAIL),
               MAY("labelled_at", DETAIL), MAY("fair", DETAIL), MAY("weights", DETAIL),
               MAY("paths", DETAIL), MAY("lines", DETAIL), MAY("digests", DETAIL), MAY("roles", DETAIL),
               MAY("end_lines", DETAIL), MAY("notes", DETAIL), MAY("reasons", DETAIL),
               MAY("fixed_at", DETAIL), MAY("time", COUNT), MAY("only_labels", FLAG),
               MAY("replacement", NAME))},
    [RF_OP_REPLACE] = {"replace", FEEDS, true,
        FIELDS(MUST("replacement", NAME), MAY("rows", COUNT), MAY("extractor", NAME),
               MAY("as", NAME), MAY("force", FLAG), MAY("discard", FLAG))},
    [RF_OP_RETIRE] = {"retire", RF_ACCESS_ADMIN, true,
        FIELDS(MAY("columns", LIST), MAY("extractor", NAME), MAY("undo", FLAG))},
    [RF_OP_RENAME] = {"rename", RF_ACCESS_ADMIN, true,
        FIELDS(MAY("column", NAME), MAY("extractor", NAME), MUST("to", NAME))},
    [RF_OP_REMOVE] = {"remove", FEEDS, true, FIELDS(MUST("ids", IDS), MAY("as", NAME))},
    [RF_OP_FLUSH] = {"flush", FEEDS, true, NO_FIELDS},
    [RF_OP_ASK] = {"ask", LABELS, true,
        FIELDS(MUST("labeler", NAME), MAY("n", COUNT), MAY("strategy", NAME))},
    [RF_OP_LABEL] = {"label", LABELS, true,
        FIELDS(MUST("labeler", NAME), MUST("ids", IDS), MUST("labels", DETAIL),
               MAY("versions", DETAIL), MAY("notes", DETAIL), MAY("first", FLAG))},
    [RF_OP_SKIP] = {"skip", LABELS, true, FIELDS(MUST("labeler", NAME), MUST("ids", IDS))},
    [RF_OP_UNDO] = {"undo", LABELS, true,
        FIELDS(MUST("labeler", NAME), MAY("ids", IDS), MAY("versions", DETAIL))},
    [RF_OP_RELEASE] = {"release", LABELS, true, FIELDS(MUST("labeler", NAME), MAY("ids", IDS))},
    [RF_OP_PREDICT] = {"predict", READS, false,
        FIELDS(MAY("ids", IDS), MAY("columns", COLUMNS), MAY("learner", NAME))},
    [RF_OP_NEXT] = {"next", READS, false,
        FIELDS(MAY("n", COUNT), MAY("by", NAME), MAY("search", TEXT), MAY("under", TEXT),
               MAY("budget", NUMBER), MAY("per", NAME), MAY("labelled", FLAG), MAY("ids", IDS),
               MAY("columns", COLUMNS), MAY("paths", DETAIL), MAY("lines", DETAIL),
               MAY("end_lines", DETAIL), MAY("reasons", DETAIL))},
    [RF_OP_FOLDERS] = {"folders", READS, false,
        FIELDS(MAY("under", TEXT), MAY("n", COUNT), MAY("depth", COUNT))},
    [RF_OP_MODULE] = {"module", READS, false, FIELDS(MUST("id", TEXT), MAY("version", COUNT))},
    [RF_OP_ROWS] = {"rows", ANYONE, false,
        FIELDS(MAY("as", NAME), MAY("extractor", NAME), MAY("after", COUNT), MAY("n", COUNT),
               MAY("cells", FLAG), MAY("examples", FLAG))},
    [RF_OP_LABELS] = {"labels", READS, false,
        FIELDS(MAY("by", NAME), MAY("before", COUNT), MAY("n", COUNT))},
    [RF_OP_COMPARE] = {"compare", READS, false, FIELDS(MAY("ids", IDS), MAY("n", COUNT))},
    [RF_OP_SCHEMA] = {"schema", ANYONE, false, NO_FIELDS},
    [RF_OP_STATUS] = {"status", ANYONE, false, FIELDS(MAY("gauges", FLAG))},
    [RF_OP_REPORT] = {"report", READS, false, NO_FIELDS},
    [RF_OP_EVENTS] = {"events", READS, false, FIELDS(MAY("after", COUNT), MAY("n", COUNT))},
    [RF_OP_FORECAST] = {"forecast", FEEDS, true,
        FIELDS(MUST("name", NAME), MAY("time", COUNT), MAY("days", NUMBER), MAY("note", TEXT),
               MAY("replace", FLAG), MAY("ids", IDS), MAY("columns", COLUMNS),
               MAY("weights", DETAIL))},
    [RF_OP_OUTCOME] = {"outcome", FEEDS, true,
        FIELDS(MUST("forecast", NAME), MUST("ids", IDS), MAY("counts", DETAIL), MAY("labels", DETAIL),
               MAY("time", COUNT), MAY("skip_unknown", FLAG))},
    [RF_OP_WITHDRAW] = {"withdraw", FEEDS, true,
        FIELDS(MUST("forecasts", LIST), MAY("outcomes_only", FLAG))},
    [RF_OP_FORECASTS] = {"forecasts", ANYONE, false, NO_FIELDS},
    [RF_OP_SCANNED] = {"scanned", FEEDS, true,
        FIELDS(MUST("scan", MAP), MAY("learners", LIST), MAY("prior", FILE), MAY("strategy", NAME),
               MAY("order", NAME), MAY("opening_cost", NUMBER), MAY("period_days", NUMBER))},
    [RF_OP_FINDINGS] = {"findings", READS, false, FIELDS(MAY("before", COUNT), MAY("n", COUNT))},
};
// clang-format on

const char *const RF_DETAIL_NAMES[RF_DETAIL_COUNT] = {
    [RF_LABELS] = "labels",   [RF_LABELERS] = "labelers",   [RF_LABELLED_AT] = "labelled_at",
    [RF_FAIR] = "fair",       [RF_WEIGHTS] = "weights",     [RF_PATHS] = "paths",
    [RF_LINES] = "lines",     [RF_DIGESTS] = "digests",     [RF_VERSIONS] = "versions",
    [RF_ROLES] = "roles",     [RF_END_LINES] = "end_lines", [RF_LABEL_NOTES] = "notes",
    [RF_REASONS] = "reasons", [RF_FIXED_AT] = "fixed_at",   [RF_COUNTS] = "counts",
};

json_t *rf_refusal(const GError *error) {
    /* A message may quote input that was cut in the middle of a character. */
    g_autofree char *message = g_utf8_make_valid(error->message, -1);
    return json_pack("{sb ss ss}", "ok", false, "error", rf_error_name(error), "message", message);
}

bool rf_reply_check(const json_t *reply, GError **error) {
    if (json_is_true(json_object_get(reply, "ok")))
        return true;
    const char *message = rf_string_at(reply, "message");
    return rf_fail(error, rf_error_code_named(rf_string_at(reply, "error")), "%s",
                   message ? message : "the reply is not one of riffle's");
}
