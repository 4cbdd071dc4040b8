#include "cli/ui/terminal.h"

#include <fcntl.h>
#include <langinfo.h>
#include <locale.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

/* For the widths of characters alone: numbers are printed the same everywhere. */
void terminal_init(void)
{
    setlocale(LC_CTYPE, "");
}

bool terminal_is_interactive(FILE *stream)
{
    return isatty(fileno(stream));
}

bool terminal_is_utf8(void)
{
    return strcmp(nl_langinfo(CODESET), "UTF-8") == 0;
}

int terminal_width(void)
{
    struct winsize size;
    return ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 ? size.ws_col : 0;
}

bool terminal_take_keyboard(void)
{
    int keyboard = open("/dev/tty", O_RDWR | O_CLOEXEC);
    if (keyboard < 0)
        return false;
    bool is_taken = dup2(keyboard, STDIN_FILENO) >= 0;
    close(keyboard);
    return is_taken;
}
