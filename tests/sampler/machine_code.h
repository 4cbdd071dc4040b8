/* Templates for generated code, in machine_code_ARCH.S. They run wherever they are copied to. */
#pragma once

typedef void generated_function(void (*helper)(void), long rounds);

/* Loops with junk in the frame pointer, and then calls the helper. */
extern const unsigned char calling_code[], calling_code_end[];

/* Loops with junk in the stack pointer. */
extern const unsigned char wild_code[], wild_code_end[];

/* Loops with a thread pointer that leads nowhere, so that any use of thread-local data faults. */
extern const unsigned char homeless_code[], homeless_code_end[];
