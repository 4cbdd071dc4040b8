/* Adds the layer's command buffers to the batches of a submit, in copies of the program's lists. */
#pragma once

#include "layer/dispatch/device.h"

struct queue;

/*
 * Returns the batches to submit, which are VkSubmitInfo2 with `second_form`, else VkSubmitInfo.
 * If it locks the queue, it sets `*held` for submit_finish.
 */
const void *submit_prepare(struct device *device, VkQueue handle, uint32_t count,
                           const void *batches, bool second_form, struct queue **held);

void submit_finish(struct queue *queue, VkResult result);
