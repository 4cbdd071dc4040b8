/* Emulates the console's graphics chip on a back end. It belongs to the GPU thread. */
#pragma once

#include "demo/backend.h"

void video_init(const struct backend *chosen, SDL_Window *window);
void video_run_frame(const struct display_list *list);
