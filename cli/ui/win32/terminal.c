#include "cli/ui/terminal.h"

#include <fcntl.h>
#include <io.h>
#include <stdlib.h>
#include <windows.h>

#include "cli/ui/win32/console.h"

static UINT former_code_page;

void console_use_utf8(void)
{
    former_code_page = GetConsoleOutputCP();
    SetConsoleOutputCP(CP_UTF8);
}

void console_restore_code_page(void)
{
    fflush(NULL);
    SetConsoleOutputCP(former_code_page);
}

/* Files and pipes get the same bytes as on Linux. Unbuffered, each byte would be written alone. */
static void prepare(FILE *stream)
{
    if (!terminal_is_interactive(stream))
        _setmode(_fileno(stream), _O_BINARY);
    setvbuf(stream, NULL, _IOFBF, 1 << 16);
}

void terminal_init(void)
{
    prepare(stdout);
    prepare(stderr);
    console_use_utf8();
    atexit(console_restore_code_page);
}

/* Not _isatty, to which NUL is a terminal too. */
bool terminal_is_interactive(FILE *stream)
{
    DWORD mode;
    return GetConsoleMode((HANDLE)_get_osfhandle(_fileno(stream)), &mode);
}

bool terminal_is_utf8(void)
{
    return true;
}

int terminal_width(void)
{
    CONSOLE_SCREEN_BUFFER_INFO console;
    return GetConsoleScreenBufferInfo(GetStdHandle(STD_OUTPUT_HANDLE), &console)
               ? console.srWindow.Right - console.srWindow.Left + 1
               : 0;
}

bool terminal_take_keyboard(void)
{
    return freopen("CONIN$", "r+", stdin) &&
           SetStdHandle(STD_INPUT_HANDLE, (HANDLE)_get_osfhandle(_fileno(stdin)));
}
