#include "clients/cli/lists.h"

char **rf_split_list(const char *list) {
    char **items = g_strsplit(list, ",", -1);
    for (char **item = items; *item; item++)
        g_strstrip(*item);
    return items;
}
