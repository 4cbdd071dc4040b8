#include "sampler/unwind/linux/kernel_abi.h"

enum {
    PERF_PC = 32
};

const struct kernel_abi kernel_abi = {
    .perf_register_mask = (UINT64_C(2) << PERF_PC) - 1,
    .signal_return_code = UINT64_C(0xd4000001d2801168), /* mov x8, #139; svc 0 */
};

void registers_from_perf(struct registers *registers, const uint64_t *values)
{
    registers->known = 0;
    for (unsigned i = 0; i <= arch.stack_pointer; i++)
        registers_set(registers, i, values[i]);
    registers->pc = values[PERF_PC];
}

void registers_from_context(struct registers *registers, const ucontext_t *context)
{
    registers->known = 0;
    for (unsigned i = 0; i <= arch.link_register; i++)
        registers_set(registers, i, context->uc_mcontext.regs[i]);
    registers_set(registers, arch.stack_pointer, context->uc_mcontext.sp);
    registers->pc = context->uc_mcontext.pc;
}

long raw_system_call(long number, long first, long second, long third, long fourth, long fifth)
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
