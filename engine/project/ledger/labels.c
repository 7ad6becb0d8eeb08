#include "engine/project/ledger/labels.h"

static void free_waiting(void *held) {
    rf_waiting_label *self = held;
    g_free(self->id);
    g_free(self->note);
    g_free(self);
}

static int compare_waiting(const void *left, const void *right, G_GNUC_UNUSED void *data) {
    const rf_waiting_label *one = left;
    const rf_waiting_label *other = right;
    if (one->digest != other->digest)
        return one->digest < other->digest ? -1 : 1;
    if (one->label.author != other->label.author)
        return one->label.author < other->label.author ? -1 : 1;
    return strcmp(one->id, other->id);
}

rf_waiting_labels *rf_waiting_labels_new(void) {
    return g_tree_new_full(compare_waiting, NULL, free_waiting, NULL);
}

void rf_waiting_label_write(rf_writer *out, const rf_waiting_label *self) {
    RF_WRITE(out, self->digest);
    RF_WRITE(out, self->label);
    rf_write_text(out, rf_text_of(self->id));
    rf_write_text(out, rf_text_of(self->note));
}

void rf_waiting_labels_read(rf_waiting_labels *self, rf_reader *in) {
    rf_waiting_label *read = g_new(rf_waiting_label, 1);
    RF_READ(in, read->digest);
    RF_READ(in, read->label);
    read->id = rf_read_string(in);
    read->note = rf_read_string(in);
    g_tree_remove(self, read);
    if (read->label.class == RF_NO_CLASS)
        free_waiting(read);
    else
        g_tree_insert(self, read, read);
}
