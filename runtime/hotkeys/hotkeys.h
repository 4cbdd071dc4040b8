/* Keys that set a mark, pause the recording and show the panel. The program gets them too. */
#pragma once

/* First, on a thread of the program. */
void hotkeys_init(void);

/* Both on one thread with drawprof's own descriptors. Neither waits. */
void hotkeys_start(void);
void hotkeys_stop(void);
