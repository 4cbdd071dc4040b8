#include "tests/fuzz/fuzz.h"

#include <fcntl.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <wchar.h>

static char folder[] = "/tmp/drawprof-fuzz-XXXXXX";
static char file_path[sizeof folder + 16];

void fuzz_fail(const char *file, int line, const char *condition)
{
    dprintf(STDERR_FILENO, "%s:%d: not true: %s\n", file, line, condition);
    abort();
}

static bool steers_terminal(wchar_t code)
{
    bool is_control = code < L' ' || (code >= 0x7f && code < 0xa0);
    bool changes_direction =
        (code >= 0x202a && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
    return is_control || changes_direction;
}

/* It decodes with libc, so that common/util/text.c does not judge itself. */
bool fuzz_is_printable(const char *bytes, size_t size, const char *allowed)
{
    static locale_t utf8;
    if (!utf8)
        REQUIRE((utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0)));
    locale_t before = uselocale(utf8);

    size_t done = 0;
    while (done < size) {
        wchar_t code = (unsigned char)bytes[done];
        size_t length =
            code < 0x80 ? 1 : mbrtowc(&code, bytes + done, size - done, &(mbstate_t){0});
        if (length > size - done || code == 0 ||
            (steers_terminal(code) && !(code < 0x80 && strchr(allowed, (int)code))))
            break;
        done += length;
    }
    uselocale(before);
    return done == size;
}

static void remove_file(void)
{
    unlink(file_path);
    rmdir(folder);
}

const char *fuzz_empty_file(void)
{
    if (!file_path[0]) {
        REQUIRE(mkdtemp(folder));
        snprintf(file_path, sizeof file_path, "%s/input.dprof", folder);
        atexit(remove_file);
    }
    /* Truncating would make some file systems write the old contents out first. */
    unlink(file_path);
    int fd = open(file_path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    REQUIRE(fd >= 0);
    close(fd);
    return file_path;
}

void fuzz_append(const char *path, const uint8_t *bytes, size_t size)
{
    int fd = open(path, O_WRONLY | O_APPEND | O_CLOEXEC);
    REQUIRE(fd >= 0 && write(fd, bytes, size) == (ssize_t)size);
    close(fd);
}
