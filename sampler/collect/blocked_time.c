#include "sampler/collect/blocked_time.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

enum {
    SLACK_PERIODS = 3,
    MAX_DEBT_PERIODS = 12,
};

/* "NUMBER ARGUMENTS... SP PC" in a system call, "-1 SP PC" in a fault, or else "running". */
static bool parse_registers(const char *line, struct registers *registers)
{
    const char *pc = strrchr(line, ' ');
    const char *stack_pointer = pc ? memrchr(line, ' ', (size_t)(pc - line)) : NULL;
    if (!stack_pointer)
        return false;
    *registers = (struct registers){.pc = strtoumax(pc, NULL, 16)};
    registers_set(registers, arch.stack_pointer, strtoumax(stack_pointer, NULL, 16));
    return registers->pc != 0;
}

enum blocked_result blocked_unwind(pid_t tid, struct task_files *files, struct module_map *map,
                                   struct stack *stack)
{
    char line[256];
    if (task_files_read(files, tid, TASK_SYSTEM_CALL, line, sizeof line) < 0)
        return errno == EACCES || errno == EPERM ? BLOCKED_UNREADABLE : BLOCKED_NO;
    struct registers registers;
    if (!parse_registers(line, &registers))
        return BLOCKED_NO;

    uint8_t window[STACK_WINDOW_SIZE];
    unwind(map, &registers, &(struct stack_memory){.window = window}, stack);
    return BLOCKED_YES;
}

uint64_t blocked_ledger_settle(struct blocked_ledger *ledger, uint64_t total_ns, uint64_t weight_ns,
                               uint64_t period_ns)
{
    if (!ledger->is_open)
        *ledger = (struct blocked_ledger){true, total_ns - weight_ns};

    /* A large debt is time that a hypervisor stole, or waits too short to catch: not this wait. */
    int64_t slack_ns = SLACK_PERIODS * (int64_t)period_ns, weight = (int64_t)weight_ns;
    int64_t owed_ns = MIN((int64_t)(total_ns - ledger->counted_ns),
                          weight + MAX_DEBT_PERIODS * (int64_t)period_ns);
    owed_ns = MAX(owed_ns, -MAX_DEBT_PERIODS * (int64_t)period_ns);
    if (owed_ns - weight > slack_ns)
        weight = MIN(owed_ns - slack_ns, 3 * weight);
    else if (owed_ns - weight < -slack_ns)
        weight = MAX(owed_ns + slack_ns, 0);
    ledger->counted_ns = total_ns - (uint64_t)(owed_ns - weight);
    return (uint64_t)weight;
}
