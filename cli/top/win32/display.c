/* A screen buffer of its own, which every console and Wine understand without escapes. */
#include "cli/top/display.h"

#include <stdlib.h>
#include <windows.h>

#include "common/util/checked_alloc.h"

enum {
    COLOURS = FOREGROUND_RED | FOREGROUND_GREEN | FOREGROUND_BLUE,
    FOREGROUND = COLOURS | FOREGROUND_INTENSITY,
    CONTROL_C = 3,
    NO_SUCH_CHARACTER = 0xfffd,
};

static HANDLE screen, keyboard;
static DWORD former_mode;
static WORD attributes[STYLE_COUNT];

static void choose_attributes(WORD plain, bool may_use_colours)
{
    static const WORD colours[STYLE_COUNT] = {
        [STYLE_DIM] = FOREGROUND_INTENSITY,
        [STYLE_CPU] = FOREGROUND_GREEN | FOREGROUND_BLUE,
        [STYLE_GPU] = FOREGROUND_RED | FOREGROUND_BLUE | FOREGROUND_INTENSITY,
        [STYLE_GOOD] = FOREGROUND_GREEN,
        [STYLE_ALERT] = FOREGROUND_RED | FOREGROUND_INTENSITY,
    };
    for (int style = 0; style < STYLE_COUNT; style++)
        attributes[style] =
            may_use_colours && colours[style] ? (plain & ~FOREGROUND) | colours[style] : plain;
    attributes[STYLE_BOLD] = plain | FOREGROUND_INTENSITY;
    attributes[STYLE_CHOSEN] = (WORD)((plain & FOREGROUND) << 4 | (plain >> 4 & FOREGROUND));
}

bool display_open(bool may_use_colours)
{
    CONSOLE_SCREEN_BUFFER_INFO before;
    keyboard = GetStdHandle(STD_INPUT_HANDLE);
    if (!GetConsoleScreenBufferInfo(GetStdHandle(STD_OUTPUT_HANDLE), &before) ||
        !GetConsoleMode(keyboard, &former_mode))
        return false;
    screen =
        CreateConsoleScreenBuffer(GENERIC_READ | GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_WRITE,
                                  NULL, CONSOLE_TEXTMODE_BUFFER, NULL);
    if (screen == INVALID_HANDLE_VALUE)
        return false;
    choose_attributes(before.wAttributes, may_use_colours);
    SetConsoleCursorInfo(screen, &(CONSOLE_CURSOR_INFO){1, FALSE});
    SetConsoleActiveScreenBuffer(screen);
    SetConsoleMode(keyboard, ENABLE_WINDOW_INPUT);
    return true;
}

void display_close(void)
{
    SetConsoleMode(keyboard, former_mode);
    SetConsoleActiveScreenBuffer(GetStdHandle(STD_OUTPUT_HANDLE));
    CloseHandle(screen);
}

static SMALL_RECT window_of_screen(void)
{
    CONSOLE_SCREEN_BUFFER_INFO console = {0};
    GetConsoleScreenBufferInfo(screen, &console);
    return console.srWindow;
}

struct display_size display_size(void)
{
    SMALL_RECT window = window_of_screen();
    return (struct display_size){window.Right - window.Left + 1, window.Bottom - window.Top + 1};
}

/* A cell holds 16 bits. A wide character stands in both of its cells. */
void display_show(const struct canvas *canvas)
{
    CHAR_INFO *cells = CHECK_ALLOC(calloc(canvas->cells.count + 1, sizeof *cells));
    for (size_t i = 0; i < canvas->cells.count; i++) {
        struct cell cell = canvas->cells.items[i];
        WCHAR unit = cell.character > UINT16_MAX ? NO_SUCH_CHARACTER : (WCHAR)cell.character;
        cells[i] = (CHAR_INFO){{unit ?: L' '}, attributes[cell.style]};
        if (!unit && i > 0 && cells[i - 1].Char.UnicodeChar != NO_SUCH_CHARACTER) {
            cells[i].Char = cells[i - 1].Char;
            cells[i - 1].Attributes |= COMMON_LVB_LEADING_BYTE;
            cells[i].Attributes |= COMMON_LVB_TRAILING_BYTE;
        }
    }
    SMALL_RECT window = window_of_screen();
    WriteConsoleOutputW(screen, cells, (COORD){(SHORT)canvas->width, (SHORT)canvas_height(canvas)},
                        (COORD){0}, &window);
    free(cells);
}

static int translate(const KEY_EVENT_RECORD *key)
{
    static const int keys[][2] = {
        {VK_LEFT, PRESS_LEFT},      {VK_RIGHT, PRESS_RIGHT},   {VK_UP, PRESS_UP},
        {VK_DOWN, PRESS_DOWN},      {VK_PRIOR, PRESS_PAGE_UP}, {VK_NEXT, PRESS_PAGE_DOWN},
        {VK_HOME, PRESS_HOME},      {VK_END, PRESS_END},       {VK_RETURN, PRESS_ENTER},
        {VK_BACK, PRESS_BACKSPACE},
    };
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        if (keys[i][0] == key->wVirtualKeyCode)
            return keys[i][1];
    }
    if (key->wVirtualKeyCode == VK_TAB && key->dwControlKeyState & SHIFT_PRESSED)
        return PRESS_BACK_TAB;
    return key->uChar.UnicodeChar == CONTROL_C ? 'q' : key->uChar.UnicodeChar ?: PRESS_NONE;
}

int display_next_key(int timeout_ms)
{
    INPUT_RECORD event;
    DWORD count = 0;
    if (WaitForSingleObject(keyboard, (DWORD)timeout_ms) != WAIT_OBJECT_0 ||
        !ReadConsoleInputW(keyboard, &event, 1, &count) || count == 0)
        return PRESS_NONE;
    if (event.EventType == KEY_EVENT && event.Event.KeyEvent.bKeyDown)
        return translate(&event.Event.KeyEvent);
    return event.EventType == WINDOW_BUFFER_SIZE_EVENT ? PRESS_OTHER : PRESS_NONE;
}
