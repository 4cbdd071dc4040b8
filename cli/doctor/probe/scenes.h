/*
 * The planted costs of `doctor --verify`. A scene times itself by fences and the CPU's clock, and
 * lasts a set time, however slow the machine is. Each says its `frames` and `draws`.
 *
 * calibrate        Says the `rounds` of a heavy pass, whether its cost `grows` with them, and
 *                  the `pixels`, unless they are blank.
 * passes           Waits for each pass. Says `empty_ms`, and for `light` and `heavy` the `_count`,
 *                  `_quickest_ms` and `_mean_ms` from before its commands to after its fence.
 *                  Says the `pixels`.
 * gpu, cpu, paced  Keep passes in flight. Say the median `frame_ms`, `work_ms` and `submit_ms`,
 *                  and the `planted_share` of the time, which the scene's limit took.
 *
 * All but the first say the `preempted_share` of the time, in which the thread lacked a core.
 */
#pragma once

#include "cli/doctor/probe/renderer.h"

void probe_scene(const struct renderer *renderer, const char *which, const char *scene,
                 uint32_t heavy_rounds);
