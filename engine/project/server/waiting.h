/* The requests that wait for the models, and those that their senders sent after them. So each
 * client's requests are handled and answered in order, while other clients go on. */
#pragma once

#include "engine/project/server/delivery.h"

typedef struct rf_waiting rf_waiting;

rf_waiting *rf_waiting_new(void);
void rf_waiting_free(rf_waiting *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rf_waiting, rf_waiting_free)

/* Takes the delivery, which came by a ROUTER. */
void rf_waiting_add(rf_waiting *self, rf_delivery *delivery);

/* Whether an earlier request of this delivery's sender waits. */
bool rf_waiting_has_sender(const rf_waiting *self, const rf_delivery *delivery);

/* Whether so much waits that no more should be received. */
bool rf_waiting_is_full(const rf_waiting *self);

/* The one that has waited longest, or NULL. `take` hands it over, and leaves the two questions
 * above to speak of all that were ever added. */
const rf_delivery *rf_waiting_first(const rf_waiting *self);
rf_delivery *rf_waiting_take(rf_waiting *self);
