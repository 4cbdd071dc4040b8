/* Makes the Vulkan loader find this installation's layer, and prefer it to any other's. */
#pragma once

void layer_search_enable(const char *datadir);
