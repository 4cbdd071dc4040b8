#include "sampler/unwind/arch.h"

#include <elf.h>
#include <signal.h>
#include <string.h>

#include "sampler/unwind/safe_read.h"

enum {
    LINK_REGISTER = 30,
    STACK_POINTER = 31,
    PERF_PC = 32,
};

const struct arch arch = {
    .elf_machine = EM_AARCH64,
    .register_count = STACK_POINTER + 1,
    .stack_pointer = STACK_POINTER,
    .link_register = LINK_REGISTER,
    .code_address_mask = (UINT64_C(1) << 48) - 1, /* above are a pointer's tag and signature */
    .perf_register_mask = (UINT64_C(2) << PERF_PC) - 1,
};

void arch_registers_from_perf(struct registers *registers, const uint64_t *values)
{
    registers->known = 0;
    for (unsigned i = 0; i <= STACK_POINTER; i++)
        registers_set(registers, i, values[i]);
    registers->pc = values[PERF_PC];
}

void arch_registers_from_context(struct registers *registers, const ucontext_t *context)
{
    registers->known = 0;
    for (unsigned i = 0; i <= LINK_REGISTER; i++)
        registers_set(registers, i, context->uc_mcontext.regs[i]);
    registers_set(registers, STACK_POINTER, context->uc_mcontext.sp);
    registers->pc = context->uc_mcontext.pc;
}

long arch_system_call(long number, long first, long second, long third, long fourth, long fifth)
{
    register long x8 __asm__("x8") = number;
    register long x0 __asm__("x0") = first;
    register long x1 __asm__("x1") = second;
    register long x2 __asm__("x2") = third;
    register long x3 __asm__("x3") = fourth;
    register long x4 __asm__("x4") = fifth;
    register long x5 __asm__("x5") = 0;
    __asm__ volatile("svc 0"
                     : "+r"(x0)
                     : "r"(x8), "r"(x1), "r"(x2), "r"(x3), "r"(x4), "r"(x5)
                     : "memory");
    return x0;
}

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

uintptr_t arch_signal_context(const struct registers *registers)
{
    static const uint32_t signal_return[] = {0xd2801168, 0xd4000001}; /* mov x8, #139; svc 0 */
    uint32_t code[2];
    if (!memory_read_all(registers->pc, code, sizeof code) ||
        memcmp(code, signal_return, sizeof code) != 0)
        return 0;
    return registers->values[STACK_POINTER] + sizeof(siginfo_t);
}

bool arch_has_return(const uint8_t *code, size_t size)
{
    static const uint32_t ret = 0xd65f03c0;
    return memmem(code, size, &ret, sizeof ret) != NULL;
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
