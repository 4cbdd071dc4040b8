#include "layer/objects/pipeline_statistics.h"

#include <stdlib.h>
#include <string.h>

#include "common/capture/records_gpu.h"
#include "runtime/process/record_queue.h"

enum {
    MAX_EXECUTABLES = 8
};

/* Too large for the program's stack. */
struct answers {
    VkPipelineExecutablePropertiesKHR executables[MAX_EXECUTABLES];
    VkPipelineExecutableStatisticKHR statistics[PIPELINE_STATISTICS_MAX];
    uint32_t statistic_count;
    struct pipeline_statistics_record record;
};

static double value_of(const VkPipelineExecutableStatisticKHR *statistic)
{
    switch (statistic->format) {
    case VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_BOOL32_KHR:
        return statistic->value.b32;
    case VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_INT64_KHR:
        return (double)statistic->value.i64;
    case VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_UINT64_KHR:
        return (double)statistic->value.u64;
    default:
        return statistic->value.f64;
    }
}

static void add_executable(struct answers *answers, const struct device *device, VkPipeline handle,
                           uint32_t index)
{
    VkPipelineExecutableInfoKHR which = {VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INFO_KHR, NULL,
                                         handle, index};
    VkPipelineExecutableStatisticKHR *statistics = answers->statistics + answers->statistic_count;
    uint32_t count = PIPELINE_STATISTICS_MAX - answers->statistic_count;
    if (count == 0 || device->next.vkGetPipelineExecutableStatisticsKHR(device->handle, &which,
                                                                        &count, statistics) < 0)
        return;
    answers->statistic_count += count;

    const char *executable = answers->executables[index].name;
    for (uint32_t i = 0; i < count; i++) {
        /* A driver's own hash is no figure, and has more digits than one can hold. */
        if (strstr(statistics[i].name, "hash") || strstr(statistics[i].name, "Hash") ||
            !real_is_storable(value_of(&statistics[i])))
            continue;
        answers->record.items[answers->record.count++] =
            (struct pipeline_statistic){executable, statistics[i].name, value_of(&statistics[i])};
        executable = "";
    }
}

void pipeline_statistics_record(const struct device *device, VkPipeline handle, uint32_t id)
{
    struct answers *answers = calloc(1, sizeof *answers);
    if (!answers)
        return;
    for (size_t i = 0; i < MAX_EXECUTABLES; i++)
        answers->executables[i].sType = VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_PROPERTIES_KHR;
    for (size_t i = 0; i < PIPELINE_STATISTICS_MAX; i++)
        answers->statistics[i].sType = VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_STATISTIC_KHR;

    VkPipelineInfoKHR which = {VK_STRUCTURE_TYPE_PIPELINE_INFO_KHR, NULL, handle};
    uint32_t count = MAX_EXECUTABLES;
    if (device->next.vkGetPipelineExecutablePropertiesKHR(device->handle, &which, &count,
                                                          answers->executables) < 0)
        count = 0;
    for (uint32_t i = 0; i < count; i++)
        add_executable(answers, device, handle, i);
    answers->record.pipeline = id;
    if (answers->record.count)
        record_queue_send(RECORD_PIPELINE_STATISTICS, pipeline_statistics_record_code,
                          &answers->record);
    free(answers);
}
