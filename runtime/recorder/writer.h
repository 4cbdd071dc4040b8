/* The thread that does what may wait for a disk: it writes the capture and the log. */
#pragma once

/* Before the next two, on a thread of the program. */
void writer_init(void);

/* The thread's body. It also starts and stops the sampler, and at last ends the recording. */
void writer_run(void);

/* Once the ticker has sent its last slice. */
void writer_ask_to_stop(void);
