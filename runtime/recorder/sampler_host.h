/* The runtime's side of the sampler, which lives in a library of its own. */
#pragma once

/* Writer thread, once the capture is open: loads and starts the sampler if the settings want it. */
void sampler_host_start(void);

/* Writer thread, at exit and before the last records are written. Must not take long. */
void sampler_host_stop(void);

/* A thread of the program, inside a hook, when the sampler has asked for it. */
void sampler_host_set_up_thread(void);
