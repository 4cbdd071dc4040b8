#include "sampler/collect/fault_credit.h"

#include "common/util/macros.h"

enum {
    /* More would take the time of system calls nearby. The rest goes to the shared callers. */
    FAULT_US = 4,
};

void fault_credit_add(struct fault_credit *credit, uint64_t count, uint64_t time_ns,
                      uint64_t period_ns)
{
    /* Had they gone on for longer, another would be sampled. */
    uint64_t span_ns =
        subtract_or_zero(time_ns, credit->since_ns) + TICKS_PER_FAULT_SAMPLE * period_ns;
    credit->ns = MIN(credit->ns + count * FAULT_US * NS_PER_US, span_ns);
}

uint64_t fault_credit_take(struct fault_credit *credit, uint64_t kernel_ns, uint64_t time_ns)
{
    uint64_t ns = MIN(credit->ns, kernel_ns);
    *credit = (struct fault_credit){time_ns, credit->ns - ns};
    return ns;
}
