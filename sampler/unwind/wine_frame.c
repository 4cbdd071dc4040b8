#include "sampler/unwind/wine_frame.h"

enum {
    CODE_SELECTOR = 0x33,
    STACK_SELECTOR = 0x2b,
};

bool wine_frame_read(struct wine_frame *frame, uintptr_t address, struct stack_memory *memory)
{
    uintptr_t words[sizeof *frame / sizeof(uintptr_t)];
    for (size_t i = 0; i < sizeof words / sizeof *words; i++) {
        if (!stack_memory_read(memory, address + i * sizeof *words, &words[i]))
            return false;
    }
    memcpy(frame, words, sizeof *frame);
    return arch.is_x86_64;
}

struct registers wine_frame_registers(const struct wine_frame *frame)
{
    const uint64_t values[] = {[3] = frame->rbx,  frame->rsi, frame->rdi, frame->rbp, frame->rsp,
                               [12] = frame->r12, frame->r13, frame->r14, frame->r15};
    struct registers registers = {.pc = (uintptr_t)frame->rip, .known = 0xf0f8};
    for (size_t i = 0; i < sizeof values / sizeof *values; i++)
        registers.values[i] = (uintptr_t)values[i];
    return registers;
}

bool wine_frame_is_latest(const struct wine_frame *copy, uintptr_t address)
{
    struct wine_frame now;
    return safe_read_all(address, &now, sizeof now) && memcmp(&now, copy, sizeof now) == 0;
}

void wine_frame_copy_windows_stack(struct stack_memory *copy, uint8_t *room, size_t room_size)
{
    if (!arch.is_x86_64 || copy->size < sizeof(struct wine_frame))
        return;
    /* From the top, since frames of callbacks that are over may lie about further down. */
    uintptr_t last = copy->base + copy->size - sizeof(struct wine_frame);
    for (size_t offset = last - last % WINE_FRAME_ALIGNMENT - copy->base; offset < copy->size;
         offset -= WINE_FRAME_ALIGNMENT) {
        /* Not by libc's memcpy, which a sanitizer or a preloaded library may have replaced. */
        const struct __attribute__((packed, may_alias)) {
            struct wine_frame frame;
        } *found = (const void *)(room + offset);
        if ((uint16_t)found->frame.cs != CODE_SELECTOR ||
            (uint16_t)found->frame.ss != STACK_SELECTOR || found->frame.outer_frame)
            continue;
        size_t kept = offset + sizeof *found;
        copy->size = kept;
        copy->windows_base = (uintptr_t)found->frame.rsp;
        copy->windows_size = safe_read(copy->windows_base, room + kept, room_size - kept);
        return;
    }
}
