/* Brings a project into line with a survey. */
#pragma once

#include "clients/connection/connection.h"
#include "clients/scan/survey.h"

/* Puts the files and the lessons, and removes those of earlier scans that are no more. Returns how
 * many files were `added`, `changed` and `removed`. It refuses, changing nothing, a project that
 * holds another repository. */
json_t *rf_survey_publish(const rf_survey *survey, const rf_repository *repository,
                          rf_connection *connection, GError **error);
