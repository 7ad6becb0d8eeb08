#include "engine/learning/discretizers/discretizer.h"

#include "engine/learning/discretizers/methods.h"
#include "engine/learning/numeric/sort.h"

const rf_discretizer_kind RF_DISCRETIZER_KINDS[] = {
    {"frequency", rf_equal_frequency_bins, .takes_bins = true},
    {"width", rf_equal_width_bins, .takes_bins = true},
    {"log-frequency", rf_equal_frequency_bins, .takes_bins = true, .logarithmic = true},
    {"log-width", rf_equal_width_bins, .takes_bins = true, .logarithmic = true},
    {"entropy", rf_entropy_bins, .supervised = true},
    {"entropy-distinct", rf_distinct_entropy_bins, .supervised = true},
    {0},
};

static const rf_discretizer_kind RULE = {"rule", rf_rule_bins, .fixed = true};

static const rf_discretizer_kind *find_kind(const char *spec, GError **error) {
    g_autofree char *name = g_strndup(spec, strcspn(spec, ":"));
    g_autoptr(GString) known = g_string_new(NULL);
    for (const rf_discretizer_kind *kind = RF_DISCRETIZER_KINDS; kind->name; kind++) {
        if (g_str_equal(name, kind->name))
            return kind;
        g_string_append_printf(known, "%s%s, ", kind->name, kind->takes_bins ? "[:BINS]" : "");
    }
    g_set_error(error, RF_ERROR, RF_ERROR_UNKNOWN,
                "there is no discretizer \"%s\"; there are %sand rules such as 0=good,*=bad", spec,
                known->str);
    return NULL;
}

bool rf_discretizer_parse(const char *spec, rf_discretizer *self, GError **error) {
    if (strchr(spec, '=')) {
        g_autoptr(rf_bins) bins = rf_rule_parse(spec, error);
        *self = (rf_discretizer){&RULE, 0, spec};
        return bins != NULL;
    }
    const rf_discretizer_kind *kind = find_kind(spec, error);
    if (!kind)
        return false;
    const char *colon = strchr(spec, ':');
    guint64 bins = 0;
    if (colon && !kind->takes_bins)
        return rf_fail(error, RF_ERROR_INVALID, "\"%s\": %s finds its own number of bins", spec,
                       kind->name);
    if (colon && !g_ascii_string_to_unsigned(colon + 1, 10, 1, RF_MAX_BINS, &bins, NULL))
        return rf_fail(error, RF_ERROR_INVALID, "\"%s\": the number of bins must be from 1 to %d",
                       spec, RF_MAX_BINS);
    *self = (rf_discretizer){kind, bins, NULL};
    return true;
}

static rf_bins *fit_sorted(const rf_discretizer *self, double *values, rf_observations *sorted) {
    if (!self->kind->logarithmic)
        return self->kind->fit(self, sorted);
    for (size_t i = 0; i < sorted->count; i++)
        values[i] = rf_signed_log(values[i]);
    g_autoptr(rf_bins) logs = self->kind->fit(self, sorted);
    for (size_t i = 0; i < logs->cut_count; i++)
        logs->cuts[i] = rf_signed_exp(logs->cuts[i]);
    return rf_bins_new(logs->cuts, logs->cut_count);
}

rf_bins *rf_discretizer_fit(const rf_discretizer *self, const rf_observations *column) {
    if (self->kind->fixed)
        return self->kind->fit(self, NULL);
    g_autofree uint32_t *order = g_new(uint32_t, column->count + 1);
    g_autofree double *values = g_new0(double, column->count + 1);
    g_autofree double *weights = g_new(double, column->count + 1);
    g_autofree rf_class *classes = g_new0(rf_class, column->count + 1);
    rf_argsort(column->values, column->count, order);
    size_t kept = 0;
    for (size_t i = 0; i < column->count; i++) {
        values[kept] = column->values[order[i]];
        weights[kept] = column->weights ? column->weights[order[i]] : 1;
        if (self->kind->supervised)
            classes[kept] = column->classes[order[i]];
        kept += !isnan(values[kept]) && weights[kept] > 0;
    }
    if (!kept)
        return rf_bins_new(NULL, 0);
    rf_discretizer settled = *self;
    if (!settled.bins)
        settled.bins = (size_t)round(sqrt((double)column->count));
    return fit_sorted(&settled, values,
                      &(rf_observations){values, kept, weights, classes, column->class_count});
}

rf_bins *rf_discretize(const char *spec, const rf_observations *column) {
    rf_discretizer discretizer;
    if (!rf_discretizer_parse(spec, &discretizer, NULL))
        g_assert_not_reached();
    return rf_discretizer_fit(&discretizer, column);
}
