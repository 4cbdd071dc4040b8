#include "tests/support/unit.h"

#include "cli/export/trace/perfetto/huffman.h"

static void check_code(const uint32_t *counts, size_t symbols, unsigned max_length)
{
    struct huffman_code code;
    huffman_build(&code, counts, symbols, max_length);
    uint32_t filled = 0;
    for (size_t i = 0; i < symbols; i++) {
        assert_in_range(code.lengths[i], counts[i] > 0, max_length);
        filled += code.lengths[i] ? 1u << (max_length - code.lengths[i]) : 0;
    }
    assert_int_equal(filled, 1u << max_length);
}

/* Fibonacci numbers make the deepest tree. */
static void a_code_is_complete_and_within_its_limit(void **state)
{
    (void)state;
    uint32_t counts[30] = {0};
    for (size_t used = 0; used < 30; used++) {
        check_code(counts, 30, 15);
        check_code(counts, 19, 7);
        counts[used] = used < 2 ? 1 : counts[used - 1] + counts[used - 2];
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_code_is_complete_and_within_its_limit)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
