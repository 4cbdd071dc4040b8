#include "tests/support/unit.h"

#include "sampler/symbols/sampled_code.h"

static void no_sampled_address_is_forgotten_in_bounded_memory(void **state)
{
    (void)state;
    struct sampled_code code = {0};
    for (uint64_t i = 1; i <= 100000; i++)
        sampled_code_add(&code, 40 * i, i, i == 7);
    assert_in_range(code.uses.count, 1, 40000);
    for (uint64_t i = 1; i <= 100000; i++)
        assert_true(sampled_code_find(&code, &(struct code_block){40 * i, 1}).last_ns >= i);
    assert_true(sampled_code_find(&code, &(struct code_block){0, UINT32_MAX}).lacks_name);
    assert_false(sampled_code_find(&code, &(struct code_block){4000, 1000}).lacks_name);
    assert_false(sampled_code_find(&code, &(struct code_block){5000000, 1000}).is_sampled);
    sampled_code_finish(&code);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_sampled_address_is_forgotten_in_bounded_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
