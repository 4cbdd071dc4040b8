/* Reads the input as a jitdump file, at once and as a file that grows. */
#include "common/symbols/generated/jitdump.h"
#include "tests/fuzz/fuzz.h"
#include "tests/fuzz/name_file_checks.h"

static void update(void *reader, const char *path, const struct name_file_look *look,
                   struct code_blocks *blocks)
{
    jitdump_update(reader, path, look, blocks);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    struct jitdump following = {0}, at_once = {0};
    check_name_file(bytes, size, update, &following, &at_once);
    REQUIRE(following.problem == at_once.problem);
    return 0;
}
