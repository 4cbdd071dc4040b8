/* The few instructions that the unwinder recognises, which x86-64 and i386 share. */
#include "sampler/unwind/arch.h"

#include <string.h>

#include "common/util/macros.h"

enum {
    CALL_RELATIVE = 0xe8,
    CALL_RELATIVE_SIZE = 5,
    CALL_OPERAND = 0xff,
    SUBTRACT_32_BITS = 0x81,
    SUBTRACT_8_BITS = 0x83,
    FROM_STACK_POINTER = 0xec,
    RETURN = 0xc3,
    LEAVE = 0xc9,
    POP = 0x58,
    POP_MASK = 0xf8,
    HIGH_REGISTER = 0x41,
    EPILOGUE_MAX_SIZE = 40,
    IS_64_BIT = sizeof(uintptr_t) == 8,
    FRAME_POINTER = IS_64_BIT ? 6 : 5,
};

const struct arch arch = {
    .is_x86_64 = IS_64_BIT,
    .register_count = IS_64_BIT ? 17 : 9,
    .stack_pointer = IS_64_BIT ? 7 : 4,
    .link_register = NO_REGISTER,
    .code_address_mask = UINTPTR_MAX,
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
    if (mode == 1)
        return 2 + indexed + 1;
    return 2 + indexed + (mode == 2 || base == 5 ? 4 : 0);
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

bool arch_has_return(const uint8_t *code, size_t size)
{
    return memchr(code, RETURN, size) != NULL;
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

/* Whether the bytes before `end` are these two and then an operand of this size. */
static bool ends_with(const uint8_t *end, const char *start, size_t operand_size, int32_t *operand)
{
    if (memcmp(end - operand_size - 2, start, 2) != 0)
        return false;
    *operand = operand_size == 1 ? (end[-1] ^ 0x80) - 0x80 : 0;
    if (operand_size == sizeof *operand)
        memcpy(operand, end - operand_size, operand_size);
    return true;
}

/* `end` is at a return, and has EPILOGUE_MAX_SIZE bytes before it. */
static bool read_epilogue(const uint8_t *end, const struct registers *registers, uintptr_t *slot)
{
    static const char vzeroupper[] = "\xc5\xf8\x77";
    if (memcmp(end - strlen(vzeroupper), vzeroupper, strlen(vzeroupper)) == 0)
        end -= strlen(vzeroupper);

    size_t pops = 0;
    for (; pops < 12 && (end[-1] & POP_MASK) == POP; pops++) {
        int32_t unused;
        if (ends_with(end, "\x83\xc4", 1, &unused))
            break;
        end -= end[-2] == HIGH_REGISTER ? 2 : 1;
    }

    int32_t offset = 0;
    unsigned base = arch.stack_pointer;
    if (ends_with(end, "\x8d\x65", 1, &offset) || /* lea offset(fp), sp */
        ends_with(end, "\x89\xec", 0, &offset)) { /* mov fp, sp */
        base = FRAME_POINTER;
    } else if (pops == 0 && end[-1] == LEAVE) {
        base = FRAME_POINTER;
        pops = 1;
    } else if (!ends_with(end, "\x83\xc4", 1, &offset) && /* add offset, sp */
               !ends_with(end, "\x81\xc4", 4, &offset) && pops == 0) {
        return false;
    }
    *slot = registers->values[base] + (uintptr_t)offset + pops * sizeof *slot;
    return registers_has(registers, base);
}

size_t arch_find_epilogue(const uint8_t *code, size_t size, const struct registers *registers,
                          uintptr_t *stack_pointer, uintptr_t *return_slot)
{
    for (const uint8_t *next = code; (next = memchr(next, RETURN, (size_t)(code + size - next)));
         next++) {
        /* What lies before `code` has already run, and must not count. */
        uint8_t before[EPILOGUE_MAX_SIZE] = {0};
        size_t length = MIN((size_t)(next - code), sizeof before);
        memcpy(before + sizeof before - length, next - length, length);
        if (read_epilogue(before + sizeof before, registers, return_slot)) {
            *stack_pointer = *return_slot + sizeof *return_slot;
            return (size_t)(next + 1 - code);
        }
    }
    return 0;
}
