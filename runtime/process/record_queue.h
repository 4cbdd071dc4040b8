/*
 * The bounded queue of records between their makers and the writer thread. Any thread may send,
 * also before the recording starts. Sending takes a short lock, so it is not for the draw path.
 */
#pragma once

#include "common/capture/codec.h"

/* False if the queue was full; the record is then counted as dropped. */
bool record_queue_send(uint32_t kind, record_coder *coder, const void *record);

/* Likewise for a record that others refer to. It may use room that is kept back from the rest. */
bool record_queue_send_definition(uint32_t kind, record_coder *coder, const void *record);

/* For a definition that its maker will not send again. If the queue is full, it waits on the heap.
 */
void record_queue_send_once(uint32_t kind, record_coder *coder, const void *record);

/* Writer only: hands all that was sent to `write`, in whole records. */
void record_queue_drain(void (*write)(const uint8_t *bytes, size_t size));

/* The writer asks the sampler to number its stacks from 1 again, so that old definitions can go. */
void record_queue_ask_renumbering(void);
bool record_queue_take_renumbering(void);

/* How many records were dropped since the last call. */
uint64_t record_queue_take_dropped(void);
