/* Carries out what `drawprof control` asks for. Writer thread only. */
#pragma once

/* Before the queue is drained, so that a mark is written in the same round. */
void control_channel_take_request(void);

/* After it. A request is answered once the capture shows it. */
void control_channel_answer(void);

void control_channel_close(void);
