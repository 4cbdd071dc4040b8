/* Adds the layer's command buffers to the batches of a submit, in copies of the program's lists. */
#pragma once

#include "layer/dispatch/device.h"

struct queue;

/* May point `batches` at copies. Returns the queue, locked, for submit_finish, or NULL. */
struct queue *submit_prepare(struct device *device, VkQueue handle, uint32_t count,
                             const VkSubmitInfo **batches);
struct queue *submit_prepare2(struct device *device, VkQueue handle, uint32_t count,
                              const VkSubmitInfo2 **batches);

void submit_finish(struct queue *queue, VkResult result);
