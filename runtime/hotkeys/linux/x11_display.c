#include "runtime/hotkeys/linux/x11_display.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "common/os/file.h"

#define SOCKET_PREFIX "/tmp/.X11-unix/X"

enum {
    FAMILY_LOCAL = 256,
    FAMILY_ANY = 65535,
    MAX_AUTHORITY_SIZE = 256 * 1024,
    DESCRIPTORS_SEARCHED = 1024, /* a program connects early */
};

const char *x11_display_find(struct x11_display *display)
{
    const char *name = getenv("DISPLAY");
    if (!name || !name[0])
        return "they need X11 or XWayland, and DISPLAY is not set";
    if (sscanf(name, ":%10[0-9]", display->number) != 1 &&
        sscanf(name, "unix:%10[0-9]", display->number) != 1)
        return "DISPLAY does not name an X server on this machine";

    const char *file = getenv("XAUTHORITY");
    if (file && file[0])
        snprintf(display->authority_file, PATH_MAX, "%s", file);
    else
        snprintf(display->authority_file, PATH_MAX, "%s/.Xauthority", getenv("HOME") ?: "");
    return NULL;
}

bool x11_is_connected(void)
{
    for (int fd = 0; fd < DESCRIPTORS_SEARCHED; fd++) {
        struct sockaddr_un peer = {0};
        socklen_t size = sizeof peer;
        if (getpeername(fd, (struct sockaddr *)&peer, &size) == 0 && peer.sun_family == AF_UNIX &&
            memmem(peer.sun_path, sizeof peer.sun_path, SOCKET_PREFIX, strlen(SOCKET_PREFIX)))
            return true;
    }
    return false;
}

static int connect_to(const char *number, bool is_abstract)
{
    struct sockaddr_un address = {AF_UNIX};
    int length = snprintf(address.sun_path + is_abstract, sizeof address.sun_path - 1,
                          SOCKET_PREFIX "%s", number);
    socklen_t size = (socklen_t)(offsetof(struct sockaddr_un, sun_path) + 1 + (size_t)length);
    int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (fd < 0 || (connect(fd, (struct sockaddr *)&address, size) == 0 && !fcntl(fd, F_SETFL, 0)))
        return fd;
    close(fd);
    return -1;
}

/* A container may show only the file, and a private /tmp leaves only the abstract name. */
int x11_display_connect(const struct x11_display *display)
{
    int fd = connect_to(display->number, false);
    return fd >= 0 ? fd : connect_to(display->number, true);
}

struct bytes {
    const uint8_t *start;
    size_t size;
};

static bool take_number(struct bytes *rest, size_t *number)
{
    if (rest->size < 2)
        return false;
    *number = (size_t)rest->start[0] << 8 | rest->start[1];
    *rest = (struct bytes){rest->start + 2, rest->size - 2};
    return true;
}

static bool take_field(struct bytes *rest, struct bytes *field)
{
    if (!take_number(rest, &field->size) || field->size > rest->size)
        return false;
    field->start = rest->start;
    *rest = (struct bytes){rest->start + field->size, rest->size - field->size};
    return true;
}

static bool equals(struct bytes field, const char *text)
{
    return field.size == strlen(text) && memcmp(field.start, text, field.size) == 0;
}

static bool find_cookie(struct bytes rest, const char *number, uint8_t cookie[X11_COOKIE_SIZE])
{
    struct utsname machine = {0};
    uname(&machine);
    size_t family;
    struct bytes host, display, name, secret;
    while (take_number(&rest, &family) && take_field(&rest, &host) && take_field(&rest, &display) &&
           take_field(&rest, &name) && take_field(&rest, &secret)) {
        if ((family == FAMILY_ANY || (family == FAMILY_LOCAL && equals(host, machine.nodename))) &&
            (display.size == 0 || equals(display, number)) && equals(name, X11_COOKIE_NAME) &&
            secret.size == X11_COOKIE_SIZE) {
            memcpy(cookie, secret.start, X11_COOKIE_SIZE);
            return true;
        }
    }
    return false;
}

bool x11_display_read_cookie(const struct x11_display *display, uint8_t cookie[X11_COOKIE_SIZE])
{
    int input = os_input_open(display->authority_file, false);
    if (input < 0)
        return false;
    uint8_t *file = malloc(MAX_AUTHORITY_SIZE);
    ptrdiff_t size = file ? os_input_read_at(input, file, MAX_AUTHORITY_SIZE, 0) : -1;
    os_input_close(input);
    bool found =
        size > 0 && find_cookie((struct bytes){file, (size_t)size}, display->number, cookie);
    free(file);
    return found;
}
