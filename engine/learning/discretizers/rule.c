/* Labelling by rule: "0=good,1..3=fair,*=bad". The first clause that holds names a value's bin.
 * A clause tests with N, LOW..HIGH (both included), <N, <=N, >N, >=N or *. */
#include "engine/learning/discretizers/methods.h"
#include "engine/learning/numeric/sort.h"
#include "proto/limits.h"

/* It holds for the values above `low`, up to and including `high`. */
typedef struct {
    double low, high;
    uint32_t bin;
} clause;

static bool read_number(const char *text, double *value) {
    g_autofree char *bare = g_strstrip(g_strdup(text));
    char *end;
    *value = g_ascii_strtod(bare, &end);
    return end != bare && !*end && isfinite(*value);
}

static double just_below(double value) {
    return nextafter(value, -INFINITY);
}

static bool read_test(char *test, clause *self) {
    *self = (clause){-INFINITY, INFINITY, 0};
    if (g_str_equal(test, "*"))
        return true;
    if (*test == '<' || *test == '>') {
        bool less = *test == '<';
        bool or_equal = test[1] == '=';
        double *bound = less ? &self->high : &self->low;
        if (!read_number(test + 1 + or_equal, bound))
            return false;
        *bound = less == or_equal ? *bound : just_below(*bound);
        return true;
    }
    char *dots = strstr(test, "..");
    if (dots)
        *dots = 0;
    if (!read_number(test, &self->low) || !read_number(dots ? dots + 2 : test, &self->high))
        return false;
    self->low = just_below(self->low);
    return self->low < self->high;
}

static bool read_clause(const char *text, rf_names *names, clause *self) {
    g_autofree char *test = g_strdup(text);
    char *equals = strrchr(test, '=');
    if (!equals)
        return false;
    *equals = 0;
    const char *name = g_strstrip(equals + 1);
    if (!*name || strlen(name) > RF_MAX_NAME_BYTES || !g_utf8_validate(name, -1, NULL) ||
        !read_test(g_strstrip(test), self))
        return false;
    self->bin = rf_names_intern(names, rf_text_of(name));
    return true;
}

static rf_bins *bins_of(const clause *clauses, size_t count, const rf_names *names) {
    g_autofree double *cuts = g_new(double, 2 * count + 1);
    size_t cut_count = 0;
    for (size_t i = 0; i < count; i++) {
        if (isfinite(clauses[i].low))
            cuts[cut_count++] = clauses[i].low;
        if (isfinite(clauses[i].high))
            cuts[cut_count++] = clauses[i].high;
    }
    rf_sort(cuts, cut_count);
    rf_bins *bins = rf_bins_new(cuts, cut_count);
    bins->bin_of_span = g_new(double, bins->cut_count + 1);
    for (size_t span = 0; span <= bins->cut_count; span++) {
        double top = bins->cuts[span];
        bins->bin_of_span[span] = NAN;
        for (size_t i = count; i--;)
            if (clauses[i].low < top && top <= clauses[i].high)
                bins->bin_of_span[span] = clauses[i].bin;
    }
    bins->count = rf_names_count(names);
    bins->names = g_new0(char *, bins->count + 1);
    for (size_t i = 0; i < bins->count; i++)
        bins->names[i] = g_strdup(rf_names_get(names, i));
    return bins;
}

rf_bins *rf_rule_parse(const char *rule, GError **error) {
    g_auto(GStrv) texts = g_strsplit(rule, ",", -1);
    size_t count = g_strv_length(texts);
    if (count > RF_MAX_CLASSES) {
        g_set_error(error, RF_ERROR, RF_ERROR_LIMIT, "a rule has at most %d clauses",
                    RF_MAX_CLASSES);
        return NULL;
    }
    g_autoptr(rf_names) names = rf_names_new();
    g_autofree clause *clauses = g_new(clause, count);
    for (size_t i = 0; i < count; i++) {
        if (!read_clause(texts[i], names, &clauses[i])) {
            g_set_error(error, RF_ERROR, RF_ERROR_INVALID,
                        "\"%s\" is no clause of a rule: write TEST=NAME, where TEST is N, "
                        "LOW..HIGH, <N, <=N, >N, >=N or *",
                        texts[i]);
            return NULL;
        }
    }
    return bins_of(clauses, count, names);
}

rf_bins *rf_rule_bins(const rf_discretizer *self, G_GNUC_UNUSED const rf_observations *sorted) {
    return rf_rule_parse(self->rule, NULL);
}
