#include "clients/commands/commands.h"

extern const rf_command rf_scan_command, rf_backtest_command, rf_feed_command, rf_ask_command,
    rf_label_command, rf_skip_command, rf_undo_command, rf_next_command, rf_show_command,
    rf_predict_command, rf_compare_command, rf_export_command, rf_status_command, rf_report_command,
    rf_watch_command, rf_web_command, rf_serve_command, rf_configure_command, rf_flush_command,
    rf_remove_command, rf_key_command, rf_where_command, rf_backup_command, rf_check_command,
    rf_replay_command, rf_simulate_command, rf_crossval_command, rf_discretize_command,
    rf_rank_command, rf_experiment_command, rf_train_command, rf_pipe_command;

extern const rf_command rf_retire_command, rf_rename_command, rf_forecast_command,
    rf_outcome_command, rf_review_command, rf_findings_command;

#define COMMANDS(...) ((const rf_command *const[]){__VA_ARGS__, NULL})

const rf_command_group RF_COMMAND_GROUPS[] = {
    {"Bring modules in", COMMANDS(&rf_scan_command, &rf_feed_command, &rf_remove_command,
                                  &rf_retire_command, &rf_rename_command)},
    {"Label them",
     COMMANDS(&rf_label_command, &rf_ask_command, &rf_skip_command, &rf_undo_command)},
    {"Get results",
     COMMANDS(&rf_next_command, &rf_review_command, &rf_findings_command, &rf_show_command,
              &rf_predict_command, &rf_compare_command, &rf_export_command)},
    {"Test them against what happens", COMMANDS(&rf_forecast_command, &rf_outcome_command)},
    {"Monitor",
     COMMANDS(&rf_status_command, &rf_report_command, &rf_watch_command, &rf_web_command)},
    {"Administer",
     COMMANDS(&rf_serve_command, &rf_pipe_command, &rf_configure_command, &rf_flush_command,
              &rf_key_command, &rf_where_command, &rf_backup_command, &rf_check_command)},
    {"Study learners and measures",
     COMMANDS(&rf_backtest_command, &rf_replay_command, &rf_simulate_command, &rf_crossval_command,
              &rf_discretize_command, &rf_rank_command, &rf_experiment_command, &rf_train_command)},
    {0},
};
