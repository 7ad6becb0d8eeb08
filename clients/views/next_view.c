#include "clients/views/next_view.h"

#include "clients/cli/output.h"
#include "clients/views/grid.h"

void rf_print_next(const json_t *reply) {
    const json_t *modules = json_object_get(reply, "modules");
    if (json_array_size(modules) == 0) {
        rf_tell("No module to show: the pool holds none that is complete, unlabelled and "
                "asked for.\n");
        return;
    }
    g_autoptr(rf_grid) grid = rf_grid_new(">risk|>size|module|why");
    for (size_t i = 0; i < json_array_size(modules); i++) {
        const json_t *module = json_array_get(modules, i);
        rf_grid_add_number(grid, "%.0f%%", 100 * rf_number_at(module, "risk"));
        rf_grid_add_number(grid, "%.10g", rf_number_at(module, "size"));
        rf_grid_add(grid, "%s", rf_string_at(module, "id"));
        rf_grid_add(grid, "%s", rf_string_at(module, "why"));
    }
    rf_grid_print(grid);
    if (g_strcmp0(rf_string_at(reply, "mode"), "commissioning") == 0)
        rf_tell("Commissioning: this order is not yet proven on your labels. "
                "`riffle label` gives it some.\n");
}
