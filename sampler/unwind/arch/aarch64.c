#include "sampler/unwind/arch.h"

#include <string.h>

enum {
    LINK_REGISTER = 30,
    STACK_POINTER = 31,
};

const struct arch arch = {
    .register_count = STACK_POINTER + 1,
    .stack_pointer = STACK_POINTER,
    .link_register = LINK_REGISTER,
    .code_address_mask = (UINT64_C(1) << 48) - 1, /* above are a pointer's tag and signature */
};

enum call_kind arch_call_before(const uint8_t code[CALL_MAX_SIZE], int32_t *distance)
{
    uint32_t instruction;
    memcpy(&instruction, code + CALL_MAX_SIZE - sizeof instruction, sizeof instruction);

    /* bl counts 26 bits of instructions from itself. */
    *distance = (int32_t)(instruction << 6) / 16 - (int32_t)sizeof instruction;
    if ((instruction & 0xfc000000) == 0x94000000)
        return CALL_DIRECT;
    /* blr, with or without authentication */
    return (instruction & 0xfefff000) == 0xd63f0000 ? CALL_INDIRECT : CALL_NONE;
}

bool arch_has_return(const uint8_t *code, size_t size)
{
    static const uint32_t ret = 0xd65f03c0;
    for (size_t offset = 0; offset + sizeof ret <= size; offset += sizeof ret) {
        if (memcmp(code + offset, &ret, sizeof ret) == 0)
            return true;
    }
    return false;
}

size_t arch_locals_size(const uint8_t prologue[PROLOGUE_SIZE])
{
    /* Only a subtraction after `add x29, sp, #N` lies below the saved registers. */
    bool has_frame = false;
    for (size_t offset = 0; offset < PROLOGUE_SIZE; offset += sizeof(uint32_t)) {
        uint32_t instruction;
        memcpy(&instruction, prologue + offset, sizeof instruction);
        if (has_frame && (instruction & 0xff8003ff) == 0xd10003ff)
            return (size_t)(instruction >> 10 & 0xfff) << (instruction >> 22 & 1 ? 12 : 0);
        has_frame |= (instruction & 0xffc003ff) == 0x910003fd;
    }
    return 0;
}

size_t arch_find_epilogue(const uint8_t *code, size_t size, const struct registers *registers,
                          uintptr_t *stack_pointer, uintptr_t *return_slot)
{
    /* An optional `add sp, sp, #N`, then `ldp x29, x30, [sp], #N`. */
    uint32_t previous = 0, instruction;
    for (size_t offset = 0; offset + sizeof instruction <= size; previous = instruction) {
        memcpy(&instruction, code + offset, sizeof instruction);
        offset += sizeof instruction;
        if ((instruction & 0xffe07fff) != 0xa8c07bfd)
            continue;
        uintptr_t frame = registers->values[STACK_POINTER] +
                          ((previous & 0xffc003ff) == 0x910003ff ? previous >> 10 & 0xfff : 0);
        *return_slot = frame + sizeof frame;
        *stack_pointer = frame + (instruction >> 15 & 0x3f) * sizeof frame;
        return offset;
    }
    return 0;
}
