#include "engine/project/operations/put_roles.h"

static rf_series given_roles(rf_put *self) {
    return self->terms.role == RF_ROLE_KEPT ? rf_put_words(self, RF_ROLES) : (rf_series){0};
}

static const char *role_at(const rf_series *roles, size_t row) {
    return isnan(roles->values[row]) ? NULL
                                     : rf_names_get(roles->words, (uint32_t)roles->values[row]);
}

bool rf_put_check_roles(rf_put *self, GError **error) {
    rf_series roles = given_roles(self);
    for (size_t r = 0; roles.values && r < self->batch.rows; r++) {
        const char *role = role_at(&roles, r);
        if (role && !g_str_equal(role, "bulk") && !g_str_equal(role, "test"))
            return rf_fail(error, RF_ERROR_INVALID,
                           "roles[%zu]: \"%.40s\" is neither bulk nor test; reference rows are "
                           "sent by themselves, `as` reference",
                           r, role);
    }
    return true;
}

void rf_put_roles(rf_put *self) {
    rf_series roles = given_roles(self);
    for (rf_role role = RF_ROLE_BULK; roles.values && role <= RF_ROLE_TEST; role++) {
        rf_row_changes moves = {role, .rows = self->changes.rows, .modules = self->changes.modules,
                                .effects = self->changes.effects};
        bool is_test = role == RF_ROLE_TEST;
        for (size_t r = 0; r < moves.rows; r++) {
            bool moved = g_strcmp0(role_at(&roles, r), is_test ? "test" : "bulk") == 0 &&
                         rf_module_at(self->table, moves.modules[r])->is_test != is_test;
            moves.effects[r] = moved ? RF_ROW_CONFIRMS : RF_ROW_REPEATS;
        }
        rf_record_rows(self->ledger, &moves);
    }
}
