/*
 * Starts and ends the recording. Its threads and the capture appear only with the first real
 * graphics work, and end with the process.
 */
#pragma once

/* Any thread. Only the first call does anything. */
void recorder_start(void);
