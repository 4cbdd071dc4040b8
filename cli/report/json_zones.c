/* The `zones` member of the JSON report. */
#include <stdlib.h>

#include "cli/report/json.h"

json_t *report_json_zones(const struct profile *profile)
{
    json_t *array = json_array();
    ARRAY_FOR_EACH (index, &profile->zones.order) {
        const struct zone_node *node = &profile->zones.nodes.items[*index];
        const char *thread =
            node->thread == SEVERAL_THREADS ? NULL : profile->cpu.threads.items[node->thread].name;
        char *path = zones_path(&profile->zones, *index);
        json_push(array, json_pack("{ss ss si ss? so so so so sb so}", "path", path, "name",
                                   node->name, "depth", (int)node->depth, "thread", thread, "count",
                                   json_count(node->count), "self_ms", json_ms(node->self_ns),
                                   "total_ms", json_ms(node->total_ns), "api_ms",
                                   json_ms(node->innermost_ns - node->self_ns), "sampled",
                                   node->sampled_api_ns > 0, "frame_self_ms",
                                   json_spread(&node->frame_self_ms)));
        free(path);
    }
    return array;
}
