#include "sampler/unwind/unwind_step.h"

#include "sampler/unwind/eh_frame.h"

static enum step_result step_simple(const struct unwind_rule *rule, const struct registers *callee,
                                    struct registers *caller, struct stack_memory *memory)
{
    if (!registers_has(callee, rule->cfa_register))
        return STEP_NEEDS_REGISTER;
    uintptr_t cfa = callee->values[rule->cfa_register] + (uintptr_t)rule->cfa_offset;
    registers_set(caller, arch.stack_pointer, cfa);
    for (size_t i = 0; i < rule->save_count; i++)
        stack_memory_restore(caller, rule->saves[i].number, cfa + (uintptr_t)rule->saves[i].offset,
                             callee->values[arch.stack_pointer], memory);
    return STEP_DONE;
}

enum step_result unwind_step(const struct unwind_rule *rule, struct registers *registers,
                             struct stack_memory *memory)
{
    struct registers caller = *registers;
    /* Where calls push their return address, its column is no register that could still hold it. */
    if (arch.link_register == NO_REGISTER)
        registers_forget(&caller, rule->return_column);
    enum step_result result = rule->general
                                  ? eh_frame_step(rule->general, registers, &caller, memory)
                                  : step_simple(rule, registers, &caller, memory);
    if (result != STEP_DONE)
        return result;
    bool lacks_link =
        rule->return_column == arch.link_register && !registers_has(registers, arch.link_register);
    if (!registers_has(&caller, rule->return_column) || !registers_has(&caller, arch.stack_pointer))
        return lacks_link ? STEP_NEEDS_REGISTER : STEP_NEEDS_MEMORY;

    /* A general rule may lead to another stack, as for signals and Wine's calls into Linux code. */
    uintptr_t before = registers->values[arch.stack_pointer];
    uintptr_t after = caller.values[arch.stack_pointer];
    caller.pc = caller.values[rule->return_column] & arch.code_address_mask;
    if ((after < before && !rule->general) || (after == before && caller.pc == registers->pc))
        return STEP_BAD_RULE;
    *registers = caller;
    return STEP_DONE;
}
