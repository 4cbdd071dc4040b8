#include "cli/top/display.h"

#define NCURSES_WIDECHAR 1
#define NCURSES_NOMACROS
#include <curses.h>

struct curses_style {
    attr_t attributes;
    short colour; /* 0 for the terminal's own */
};

static const struct curses_style curses_styles[STYLE_COUNT] = {
    [STYLE_BOLD] = {A_BOLD},
    [STYLE_DIM] = {A_DIM},
    [STYLE_CHOSEN] = {A_REVERSE | A_BOLD},
    [STYLE_CPU] = {A_NORMAL, COLOR_CYAN},
    [STYLE_GPU] = {A_NORMAL, COLOR_MAGENTA},
    [STYLE_GOOD] = {A_NORMAL, COLOR_GREEN},
    [STYLE_ALERT] = {A_BOLD, COLOR_RED},
};

static SCREEN *terminal;
static bool is_coloured;

static bool start_colours(void)
{
    if (!has_colors() || start_color() == ERR || use_default_colors() == ERR)
        return false;
    for (int style = 0; style < STYLE_COUNT; style++) {
        if (curses_styles[style].colour)
            init_pair((short)style, curses_styles[style].colour, -1);
    }
    return true;
}

bool display_open(bool may_use_colours)
{
    terminal = newterm(NULL, stdout, stdin);
    if (!terminal)
        return false;
    if (!tigetstr("cup")) {
        display_close();
        return false;
    }
    cbreak();
    noecho();
    keypad(stdscr, true);
    curs_set(0);
    is_coloured = may_use_colours && start_colours();
    return true;
}

void display_close(void)
{
    endwin();
    delscreen(terminal);
}

struct display_size display_size(void)
{
    return (struct display_size){COLS, LINES};
}

void display_show(const struct canvas *canvas)
{
    erase();
    for (size_t i = 0; i < canvas->cells.count; i++) {
        struct cell cell = canvas->cells.items[i];
        if (!cell.character || (cell.character == ' ' && cell.style != STYLE_CHOSEN))
            continue;
        attr_set(curses_styles[cell.style].attributes,
                 is_coloured && curses_styles[cell.style].colour ? (short)cell.style : 0, NULL);
        mvaddnwstr((int)i / canvas->width, (int)i % canvas->width,
                   &(wchar_t){(wchar_t)cell.character}, 1);
    }
    refresh();
}

int display_next_key(int timeout_ms)
{
    static const int keys[][2] = {
        {KEY_LEFT, PRESS_LEFT},
        {KEY_RIGHT, PRESS_RIGHT},
        {KEY_UP, PRESS_UP},
        {KEY_DOWN, PRESS_DOWN},
        {KEY_PPAGE, PRESS_PAGE_UP},
        {KEY_NPAGE, PRESS_PAGE_DOWN},
        {KEY_HOME, PRESS_HOME},
        {KEY_END, PRESS_END},
        {KEY_BTAB, PRESS_BACK_TAB},
        {KEY_ENTER, PRESS_ENTER},
        {'\n', PRESS_ENTER},
        {'\r', PRESS_ENTER},
        {KEY_BACKSPACE, PRESS_BACKSPACE},
        {'\b', PRESS_BACKSPACE},
        {'\177', PRESS_BACKSPACE},
        {ERR, PRESS_NONE},
    };
    timeout(timeout_ms);
    int key = getch();
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        if (keys[i][0] == key)
            return keys[i][1];
    }
    return key;
}
