/*
 * Wine runs Linux code on a stack of its own. Its dispatchers, for system calls and for calls into
 * Linux libraries, leave the Windows registers at the top of that stack. x86-64 only.
 */
#pragma once

#include "sampler/unwind/stack_memory.h"

/* The start of Wine's `struct syscall_frame`, which is the same in Wine 8 to 10. */
struct wine_frame {
    uint64_t rax, rbx, rcx, rdx, rsi, rdi, r8, r9, r10, r11, r12, r13, r14, r15;
    uint64_t rip, cs, flags, rsp, ss, rbp;
    uint64_t outer_frame; /* if Linux code has called back into Windows code */
};

enum {
    WINE_FRAME_ALIGNMENT = 64,
    WINE_FRAME_MAX_DISTANCE = 256, /* from the dispatcher's stack pointer: room for arguments */
    WINE_SYSTEM_CALL_REWIND = 11,  /* by which that dispatcher moves its return address back */
};

bool wine_frame_read(struct wine_frame *frame, uintptr_t address, struct stack_memory *memory);

/* Those that a Windows function keeps for its caller. */
struct registers wine_frame_registers(const struct wine_frame *frame);

/* Whether the thread has made no other call through the frame at this address since the copy. */
bool wine_frame_is_latest(const struct wine_frame *copy, uintptr_t address);

/*
 * If `copy` holds a frame, ends it there and fills the rest of `room` with the Windows stack.
 * `room` is where the copy's bytes lie. For the thread's own signal handler.
 */
void wine_frame_copy_windows_stack(struct stack_memory *copy, uint8_t *room, size_t room_size);
