/* `riffle rank`: which measures say most about the class. */
#include "clients/cli/output.h"
#include "clients/views/grid.h"
#include "clients/workbench/options.h"

static rf_study_options given;
static char *ranker_list;

static const GOptionEntry OPTIONS[] = {
    {"rankers", 0, 0, G_OPTION_ARG_FILENAME, &ranker_list,
     "The rankers; the first orders the table (" RF_RANKER_NAMES ")", "A,B"},
    RF_ROW_OPTIONS(given),
    {0},
};

static json_t *ranking_document(const rf_ranker *ranker, rf_contingency *tables) {
    g_autoptr(rf_measure_ranking) ranking = rf_rank_measures(ranker, tables);
    json_t *measures = json_array();
    json_t *document = json_pack("{so}", "measures", measures);
    if (ranker->select)
        json_object_update_new(
            document, json_pack("{s[] so}", "subset", "merit", rf_json_number(ranking->merit)));
    for (size_t i = 0; i < ranking->count; i++) {
        const char *name = tables->schema->columns[ranking->order[i]].name;
        json_array_append_new(measures,
                              json_pack("{ss so}", "name", name, "merit",
                                        rf_json_number(ranking->merits[ranking->order[i]])));
        if (i < ranking->selected)
            json_array_append_new(rf_field_at(document, "subset"), json_string(name));
    }
    return document;
}

/* Each measure's row: its name, and from each ranker its merit and place. */
static void print_table(json_t *rankings) {
    g_autoptr(GString) headings = g_string_new("measure");
    g_autoptr(json_t) rows = json_object();
    const char *name;
    json_t *ranking;
    json_object_foreach (rankings, name, ranking) {
        g_string_append_printf(headings, "|>%s|", name);
        size_t selected = json_array_size(rf_field_at(ranking, "subset"));
        size_t i;
        json_t *entry;
        json_array_foreach (rf_field_at(ranking, "measures"), i, entry) {
            const char *measure = rf_string_at(entry, "name");
            if (!rf_field_at(rows, measure))
                json_object_set_new(rows, measure, json_pack("[s]", measure));
            json_t *row = rf_field_at(rows, measure);
            json_array_append_new(row, json_sprintf("%.4f", rf_number_at(entry, "merit")));
            json_array_append_new(row, json_sprintf("(%zu)%s", i + 1, i < selected ? " *" : ""));
        }
    }
    g_autoptr(rf_grid) grid = rf_grid_new(headings->str);
    json_t *row;
    json_object_foreach (rows, name, row)
        for (size_t i = 0; i < json_array_size(row); i++)
            rf_grid_add(grid, "%s", json_string_value(json_array_get(row, i)));
    rf_grid_print(grid);
}

static void print_key(const rf_ranker *ranker, const json_t *ranking) {
    rf_print("%s: %s", ranker->name, ranker->summary);
    size_t selected = json_array_size(rf_field_at(ranking, "subset"));
    if (selected)
        rf_print("; * marks its subset of %zu, whose merit is %.3f", selected,
                 rf_number_at(ranking, "merit"));
    else if (ranker->select)
        rf_print("; it selects no measure");
    rf_print(".\n");
}

static bool run(const rf_call *call, GError **error) {
    const rf_ranker *rankers[RF_RANKER_COUNT];
    size_t count = rf_study_rankers(ranker_list, rankers, error);
    rf_study study;
    g_autoptr(rf_study_table) table =
        count ? rf_study_open(call, &given, (rf_table_request){0}, &study, error) : NULL;
    if (!table || !rf_study_check(&study, error))
        return false;
    g_autoptr(rf_frame) frame = rf_frame_new(study.schema->column_count);
    rf_examples rows = rf_study_training(&study, NULL, study.rows.block.rows, frame);
    g_autoptr(rf_contingency) tables = rf_contingency_new(study.schema, &rows, call->seed);
    json_t *rankings = json_object();
    g_autoptr(json_t) report = json_pack("{sb sI so}", "ok", true, "rows",
                                         (json_int_t)rows.block.rows, "rankers", rankings);
    for (size_t i = 0; i < count; i++)
        json_object_set_new(rankings, rankers[i]->name, ranking_document(rankers[i], tables));
    if (call->json) {
        rf_print_json(report);
        return true;
    }
    print_table(rankings);
    rf_print("\nMerits on %zu rows, with each measure's place in brackets.\n", rows.block.rows);
    for (size_t i = 0; i < count; i++)
        print_key(rankers[i], rf_field_at(rankings, rankers[i]->name));
    return true;
}

const rf_command rf_rank_command = {
    .name = "rank",
    .arguments = "[FILE]",
    .summary = "Rank the measures by what they say of the class",
    .details =
        "Information gain, chi-squared and OneR weigh each measure alone. CFS selects measures\n"
        "that go with the class and not with each other. With no FILE, the rows are the project's\n"
        "labelled ones. To learn how few measures are enough, use `riffle experiment`.\n\n"
        "  riffle rank modules.csv\n"
        "  riffle rank modules.csv --rankers cfs\n",
    .most_arguments = 1,
    .takes = RF_TAKES_FILE | RF_TAKES_PROJECT,
    .options = OPTIONS,
    .run = run,
};
