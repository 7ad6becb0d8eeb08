/* A file whose rows are given to models. */
#pragma once

#include "clients/cli/command.h"
#include "engine/workbench/crossval.h"
#include "engine/workbench/predictor.h"

/* Opens it with the call's options. The columns, types and classes of `learned` come first. */
rf_source *rf_model_input_open(const rf_call *call, const char *path, const rf_schema *learned,
                               bool needs_ids, GError **error);

/* Says which of the columns learned are `absent`, and fails if that is all `count` of them. */
bool rf_tell_absent_columns(const rf_names *absent, size_t count, const char *owner,
                            GError **error);

/* The same for a predictor. */
bool rf_model_input_check(const rf_predictor *predictor, const rf_model *model, GError **error);

/* Trains each learner on all of the study's rows, and scores it on the file's labelled ones. The
 * report has the shape of a cross-validation's. */
json_t *rf_test_on_file(const rf_call *call, const char *path, const rf_study *study,
                        const rf_crossval *plan, GError **error);
