/* Apart from output.c, so that only a library that asks for it gets the constructor. */
#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/os/file.h"

static os_output standard_error;

/*
 * If the program closes its standard error, descriptor 2 may become one of its data files or its
 * connection to the display. That may have happened already: nothing inherited closes on exec.
 */
__attribute__((constructor)) static void remember_standard_error(void)
{
    int saved_errno = errno;
    struct stat status;
    if (fcntl(STDERR_FILENO, F_GETFD) == 0 && fstat(STDERR_FILENO, &status) == 0)
        standard_error = (os_output){true, STDERR_FILENO, status.st_dev, status.st_ino};
    errno = saved_errno;
}

const os_output *os_standard_error(void)
{
    return &standard_error;
}
