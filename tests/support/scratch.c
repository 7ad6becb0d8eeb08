#include "tests/support/scratch.h"

#include <criterion/criterion.h>
#include <ftw.h>
#include <stdio.h>

enum { OPEN_FOLDERS = 8 };

rf_scratch *rf_scratch_new(void) {
    char *path = g_dir_make_tmp("riffle-XXXXXX", NULL);
    cr_assert_not_null(path);
    return path;
}

static int remove_entry(const char *path, G_GNUC_UNUSED const struct stat *file,
                        G_GNUC_UNUSED int type, G_GNUC_UNUSED struct FTW *place) {
    return remove(path);
}

void rf_scratch_free(rf_scratch *self) {
    nftw(self, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
    g_free(self);
}
