/*
 * The bounded queue of records between their makers and the writer thread. Any thread may send,
 * also before the recording starts. Sending takes a short lock, so it is not for the draw path.
 */
#pragma once

#include "common/capture/codec.h"

/* False if the queue was full; the record is then counted as dropped. */
bool outbox_send(uint32_t kind, record_coder *coder, const void *record);

/* For a record that others refer to. It may use room that is kept back from the rest. */
bool outbox_send_definition(uint32_t kind, record_coder *coder, const void *record);

/* Writer only: takes all that was sent. The bytes hold until the next call. */
size_t outbox_take(const uint8_t **bytes);
