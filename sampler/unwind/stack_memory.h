/* A thread's stack: a copy from its stack pointer up, or the stack itself while it stands still. */
#pragma once

#include <string.h>

#include "sampler/unwind/arch.h"
#include "sampler/unwind/safe_read.h"

enum {
    STACK_BUFFER_SIZE = 8192
};

struct stack_memory {
    uintptr_t base;
    size_t size;
    const uint8_t *bytes;
    uint8_t *buffer; /* STACK_BUFFER_SIZE bytes that are refilled as needed; NULL for a copy */
    bool is_fresh;   /* a copy so recent that the outer frames are probably still there */
    /* Under Wine, a copy of the thread's other stack may follow these bytes. */
    uintptr_t windows_base;
    size_t windows_size;
};

static inline bool stack_memory_holds(const struct stack_memory *memory, uintptr_t address)
{
    return memory->size >= sizeof(uintptr_t) && address >= memory->base &&
           address - memory->base <= memory->size - sizeof(uintptr_t);
}

static inline bool stack_memory_read(struct stack_memory *memory, uintptr_t address,
                                     uintptr_t *word)
{
    if (!stack_memory_holds(memory, address) && memory->buffer) {
        memory->base = address;
        memory->bytes = memory->buffer;
        memory->size = safe_read(address, memory->buffer, STACK_BUFFER_SIZE);
    }
    if (!stack_memory_holds(memory, address))
        return false;
    memcpy(word, memory->bytes + (address - memory->base), sizeof *word);
    return true;
}

/* Gives the caller the value that its callee saved at this address. */
static inline void stack_memory_restore(struct registers *caller, unsigned number,
                                        uintptr_t address, uintptr_t callee_stack_pointer,
                                        struct stack_memory *memory)
{
    /* In an epilogue the rules still name slots that have been popped into their registers. */
    if (address < callee_stack_pointer)
        return;
    uintptr_t value;
    if (stack_memory_read(memory, address, &value))
        registers_set(caller, number, value);
    else
        registers_forget(caller, number);
}
