#include "cli/top/event_loop.h"

#include <stdlib.h>

#define NCURSES_WIDECHAR 1
#define NCURSES_NOMACROS
#include <curses.h>

#include "cli/top/screen.h"
#include "cli/ui/terminal.h"

enum {
    POLL_MS = 250
};

/* What the screen depends on, short of keys. */
struct shown_state {
    enum program_state state;
    unsigned readings;
    size_t windows, marks;
    uint64_t gaps_end_ns;
    long idle_s;
};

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

static bool start_colours(void)
{
    const char *no_color = getenv("NO_COLOR");
    if ((no_color && *no_color) || !has_colors() || start_color() == ERR ||
        use_default_colors() == ERR)
        return false;
    for (int style = 0; style < STYLE_COUNT; style++) {
        if (curses_styles[style].colour)
            init_pair((short)style, curses_styles[style].colour, -1);
    }
    return true;
}

static void show(struct screen *screen, struct capture_tail *tail, bool coloured)
{
    struct canvas canvas = {MAX(COLS, 1)};
    screen_draw(screen, tail, MAX(LINES, 1), &canvas);
    erase();
    for (size_t i = 0; i < canvas.cells.count; i++) {
        struct cell cell = canvas.cells.items[i];
        if (!cell.character || (cell.character == L' ' && cell.style != STYLE_CHOSEN))
            continue;
        attr_set(curses_styles[cell.style].attributes,
                 coloured && curses_styles[cell.style].colour ? (short)cell.style : 0, NULL);
        mvaddnwstr((int)i / canvas.width, (int)i % canvas.width, &cell.character, 1);
    }
    refresh();
    canvas_finish(&canvas);
}

static int translate(int key)
{
    static const int keys[][2] = {
        {KEY_LEFT, PRESS_LEFT}, {KEY_RIGHT, PRESS_RIGHT},   {KEY_UP, PRESS_UP},
        {KEY_DOWN, PRESS_DOWN}, {KEY_PPAGE, PRESS_PAGE_UP}, {KEY_NPAGE, PRESS_PAGE_DOWN},
        {KEY_HOME, PRESS_HOME}, {KEY_END, PRESS_END},       {KEY_BTAB, PRESS_BACK_TAB},
    };
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        if (keys[i][0] == key)
            return keys[i][1];
    }
    return key;
}

static bool has_changed(const struct capture_tail *tail, struct shown_state *last)
{
    bool is_idle = tail->state == PROGRAM_HANGS || tail->state == PROGRAM_STOPPED;
    struct shown_state now = {tail->state,
                              tail->readings,
                              tail->window_ends.count,
                              tail->profile.outline.marks.all.count,
                              gaps_end_ns(&tail->profile.outline.gaps),
                              is_idle ? (long)(tail->idle_s + 0.5) : 0};
    bool differs = now.state != last->state || now.readings != last->readings ||
                   now.windows != last->windows || now.marks != last->marks ||
                   now.gaps_end_ns != last->gaps_end_ns || now.idle_s != last->idle_s;
    *last = now;
    return differs || now.state == PROGRAM_BEING_READ;
}

/* Once the terminal has gone, getch no longer waits. */
static void run(struct capture_tail *tail, bool coloured)
{
    struct screen screen = {0};
    struct shown_state shown = {0};
    for (int key = KEY_RESIZE; key != 'q' && key != 'Q' && terminal_is_interactive(stdin);
         key = getch()) {
        if (key != ERR)
            screen_press(&screen, tail, translate(key), LINES);
        capture_tail_poll(tail);
        if (tail->state == PROGRAM_AWAITED && tail->is_hopeless)
            return;
        if (has_changed(tail, &shown) || key != ERR)
            show(&screen, tail, coloured);
        timeout(tail->state == PROGRAM_BEING_READ ? 0 : POLL_MS);
    }
}

bool event_loop_run(struct capture_tail *tail)
{
    SCREEN *terminal = newterm(NULL, stdout, stdin);
    if (!terminal)
        return false;
    bool can_move_cursor = tigetstr("cup") != NULL;
    if (can_move_cursor) {
        cbreak();
        noecho();
        keypad(stdscr, true);
        curs_set(0);
        run(tail, start_colours());
    }
    endwin();
    delscreen(terminal);
    return can_move_cursor;
}
