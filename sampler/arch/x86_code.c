/* The few instructions that the unwinder recognises, which x86-64 and i386 share. */
#include "sampler/arch.h"

#include <string.h>

enum {
    CALL_RELATIVE = 0xe8,
    CALL_RELATIVE_SIZE = 5,
    CALL_OPERAND = 0xff,
    SUBTRACT_32_BITS = 0x81,
    SUBTRACT_8_BITS = 0x83,
    FROM_STACK_POINTER = 0xec,
};

/* The size of the instruction `call *OPERAND` at `code`, or 0 if it is another. */
static size_t indirect_call_size(const uint8_t *code, size_t available)
{
    unsigned mode = code[1] >> 6, operation = code[1] >> 3 & 7, base = code[1] & 7;
    if (code[0] != CALL_OPERAND || operation != 2)
        return 0;
    if (mode == 3)
        return 2;

    bool indexed = base == 4;
    if (indexed && available > 2)
        base = code[2] & 7;
    size_t displacement = mode == 1 ? 1 : mode == 2 || base == 5 ? 4 : 0;
    return 2 + indexed + displacement;
}

enum call_kind arch_call_before(const uint8_t code[CALL_MAX_SIZE], int32_t *distance)
{
    const uint8_t *end = code + CALL_MAX_SIZE;
    memcpy(distance, end - sizeof *distance, sizeof *distance);

    /* Bytes read backwards are ambiguous. Hardly any direct call goes further than 256 MB. */
    bool direct = end[-CALL_RELATIVE_SIZE] == CALL_RELATIVE;
    if (direct && *distance > -(1 << 28) && *distance < 1 << 28)
        return CALL_DIRECT;
    for (size_t size = 2; size < CALL_MAX_SIZE; size++) {
        if (indirect_call_size(end - size, size) == size)
            return CALL_INDIRECT;
    }
    return direct ? CALL_DIRECT : CALL_NONE;
}

size_t arch_locals_size(const uint8_t prologue[PROLOGUE_SIZE])
{
    for (const uint8_t *code = prologue; code + 6 <= prologue + PROLOGUE_SIZE; code++) {
        int32_t size = code[0] == SUBTRACT_8_BITS && code[2] <= INT8_MAX ? code[2] : 0;
        if (code[0] == SUBTRACT_32_BITS)
            memcpy(&size, code + 2, sizeof size);
        if (code[1] == FROM_STACK_POINTER && size > 0)
            return (size_t)size;
    }
    return 0;
}
