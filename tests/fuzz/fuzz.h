/* What the fuzz targets share. Each is run by libFuzzer (scripts/fuzz) or by replay.c. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

/* libFuzzer's own change to some bytes. Returns their new size. */
size_t LLVMFuzzerMutate(uint8_t *bytes, size_t size, size_t room);

/* Aborts, which is how a target reports a finding. */
#define REQUIRE(condition) ((condition) ? (void)0 : fuzz_fail(__FILE__, __LINE__, #condition))
_Noreturn void fuzz_fail(const char *file, int line, const char *condition);

/* Valid UTF-8 without a character that a terminal obeys, apart from those in `allowed`. */
bool fuzz_is_printable(const char *bytes, size_t size, const char *allowed);

/* An empty file in a folder of its own. Both are removed at exit. */
const char *fuzz_empty_file(void);

void fuzz_append(const char *path, const uint8_t *bytes, size_t size);
