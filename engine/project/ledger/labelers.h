/* The labelers: what each has been shown, holds a lease on, has skipped and has done. */
#pragma once

#include "engine/learning/codecs/bytes.h"

/* A query that its labeler has not answered. It outlasts its expiry, as the answer may come late.
 */
typedef struct {
    uint32_t labeler, module, version;
    bool audit;
    int64_t expiry_ms;
    char *why;
    GList link; /* in `reserved`, while its data is not NULL */
} rf_lease;

typedef struct {
    uint32_t module;
    uint32_t label; /* RF_NONE for a skip */
} rf_deed;

/* Read the fields freely. Only facts change them. */
typedef struct {
    rf_names *names;
    GPtrArray *desks;         /* each labeler's own state */
    GQueue reserved;          /* leases, oldest first, that may still be open */
    GHashTable *reservations; /* module to its lease in `reserved` */
    uint64_t queries;         /* ever drawn */
    uint64_t draws;           /* the counter of the random stream */
} rf_labelers;

rf_labelers *rf_labelers_new(void);
void rf_labelers_free(rf_labelers *self);

/* In the questions, `labeler` may be RF_NONE: someone who has done nothing yet. */
const rf_lease *rf_labeler_shown(const rf_labelers *self, uint32_t labeler, uint32_t module);
bool rf_labeler_has_skipped(const rf_labelers *self, uint32_t labeler, uint32_t module);

/* Labels and skips, oldest first, undone ones too. */
const rf_deed *rf_labeler_deeds(const rf_labelers *self, uint32_t labeler, size_t *count);

/* The modules that it has skipped, in rising order. The caller frees the array. */
GArray *rf_labeler_skips(const rf_labelers *self, uint32_t labeler);

/* Copies the lease, and takes its `why`. Any other reservation of its module ends, so that an undo
 * cannot bring that back to life beside this one. */
void rf_labelers_grant(rf_labelers *self, rf_lease lease);

/* Ends the oldest reservations, as far as they have expired. What they showed is remembered. */
void rf_labelers_expire(rf_labelers *self, int64_t now_ms);
void rf_labeler_end_lease(rf_labelers *self, uint32_t labeler, uint32_t module);
void rf_labeler_did(rf_labelers *self, uint32_t labeler, rf_deed deed);
void rf_labeler_unskip(rf_labelers *self, uint32_t labeler, uint32_t module);

/* Sets to 1 the marks of the modules and versions that its leases and deeds speak of. */
void rf_labelers_mark(const rf_labelers *self, uint32_t *modules, uint32_t *versions);

/* The maps give the new numbers of those, and of the labels. `load` fills a new one. */
void rf_labelers_save(const rf_labelers *self, const uint32_t *modules, const uint32_t *versions,
                      const uint32_t *labels, rf_writer *out);
void rf_labelers_load(rf_labelers *self, rf_reader *in);
