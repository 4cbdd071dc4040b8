#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

#include "common/util/plain_format.h"
#include "common/util/text.h"
#include "tests/support/unit.h"

PRINTF_LIKE(2, 3) static void check(bool is_plain, const char *format, ...)
{
    assert_int_equal(plain_format_takes(format), is_plain);
    for (size_t size = 1; size < 100; size++) {
        char expected[100], found[100];
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(expected, size, format, arguments);
        va_end(arguments);
        struct text text = text_in(found, size);
        TEXT_APPEND_ARGUMENTS(&text, format);
        assert_string_equal(found, expected);
        assert_int_equal(text.length, strlen(expected));
    }
}

static void it_writes_what_the_c_library_does(void **state)
{
    (void)state;
    check(true, "100%% %c%s|%.*s|%.*s|%.*s", 'a', "bc", 2, "def", 9, "g", -1, "hi");
    check(true, "%d %d %d %u %x", 0, INT_MIN, INT_MAX, UINT_MAX, 0xbeefu);
    check(true, "%ld %lu %zu %zx", LONG_MIN, ULONG_MAX, SIZE_MAX, (size_t)255);
    check(true, "%lld %llu %" PRIx64, LLONG_MIN, ULLONG_MAX, UINT64_MAX);
    check(true, "%02u %02u %04d %09x %016llx %020d", 5u, 123u, -7, 0u, 1ull, -1);
}

static void the_rest_is_left_to_the_c_library(void **state)
{
    (void)state;
    check(false, "%s %.1f", "a", 2.5);
    check(false, "%5d", 3);
    check(false, "%-4s|", "a");
    check(false, "%021llx", 1ull);
    check(false, "%.2s", "abc");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_writes_what_the_c_library_does),
        cmocka_unit_test(the_rest_is_left_to_the_c_library),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
