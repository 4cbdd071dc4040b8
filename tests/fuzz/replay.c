/* Runs a fuzz target once on each file named, in builds without libFuzzer. */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tests/fuzz/fuzz.h"

size_t LLVMFuzzerMutate(uint8_t *bytes, size_t size, size_t room)
{
    (void)bytes, (void)room;
    return size;
}

int main(int argc, char **argv)
{
    REQUIRE(argc > 1);
    for (int i = 1; i < argc; i++) {
        fprintf(stderr, "%s\n", argv[i]);
        struct stat status;
        int fd = open(argv[i], O_RDONLY | O_CLOEXEC);
        REQUIRE(fd >= 0 && fstat(fd, &status) == 0);
        size_t size = (size_t)status.st_size;
        uint8_t *bytes = malloc(size);
        REQUIRE(bytes && read(fd, bytes, size) == status.st_size);
        LLVMFuzzerTestOneInput(bytes, size);
        free(bytes);
        close(fd);
    }
    return 0;
}
