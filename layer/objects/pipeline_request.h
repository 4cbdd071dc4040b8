/* What the layer adds to a request for pipelines, and what the driver then says of each. */
#pragma once

#include "common/capture/records_gpu.h"
#include "layer/dispatch/device.h"

struct pipeline_request;

/*
 * These may replace `*infos` by copies, which ask for feedback and statistics. They return NULL if
 * there is nothing to ask for, which the functions below take too.
 */
struct pipeline_request *pipeline_request_graphics(const struct device *device,
                                                   VkPipelineCache cache, uint32_t count,
                                                   const VkGraphicsPipelineCreateInfo **infos);
struct pipeline_request *pipeline_request_compute(const struct device *device,
                                                  VkPipelineCache cache, uint32_t count,
                                                  const VkComputePipelineCreateInfo **infos);

/* For one that was created. */
void pipeline_request_read_feedback(const struct pipeline_request *request, uint32_t index,
                                    struct pipeline_record *record);
bool pipeline_request_has_statistics(const struct pipeline_request *request, uint32_t index);

void pipeline_request_destroy(struct pipeline_request *request);

bool pipeline_is_library(VkPipelineCreateFlags flags, const void *chain);

/* pStages is ignored, and may point anywhere, unless the pipeline itself holds shader state. */
uint32_t pipeline_own_stage_count(const VkGraphicsPipelineCreateInfo *info);
