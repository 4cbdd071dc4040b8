#include "cli/top/screen.h"

#include <string.h>

#include "cli/top/callers_view.h"
#include "cli/top/header.h"
#include "common/util/search.h"

enum {
    ROWS_IN_TEXT = 20,
    ROWS_ON_SCREEN = 300,
    FUNCTIONS_OF_THREAD = 8, /* in a small terminal, so that one thread does not hide the others */
    TALL_SCREEN = 36,
    LONG_STEP = 10,
    LINES_ABOVE_CHOICE = 3, /* so that the headings above the first one show */
};

static size_t row_shown(const struct screen *screen, const struct capture_tail *tail,
                        const second_rows *rows)
{
    if (screen->choice == PERIOD_WINDOW)
        return MAX(SEARCH_COUNT_UP_TO(rows, screen->time_ns), 1) - 1;
    bool wants_whole = screen->choice == PERIOD_WHOLE || capture_tail_has_ended(tail);
    return wants_whole && tail->window_ends.count > 0 ? WHOLE_RUN : rows->count - 1;
}

static bool has_figures(const struct capture_tail *tail)
{
    return tail->state > PROGRAM_BEING_READ &&
           (tail->window_ends.count > 0 || tail->profile.outline.gaps.all.count > 0);
}

/* From the whole run, a step forwards leads to its first window and one backwards to its last. */
static void step(struct screen *screen, const struct capture_tail *tail, long windows)
{
    if (!has_figures(tail))
        return;
    second_rows rows = tail_rows_of(tail);
    size_t shown = row_shown(screen, tail, &rows);
    long last = (long)rows.count - 1;
    long wanted = shown != WHOLE_RUN ? (long)shown + windows : windows > 0 ? 0 : last;
    const struct second_row *row = &rows.items[MAX(MIN(wanted, last), 0)];
    screen->time_ns = time_span_middle_ns((struct time_span){row->start_ns, row->end_ns});
    screen->choice = PERIOD_WINDOW;
    ARRAY_FINISH(&rows);
}

/* To the mark before the row that is shown, and from the first to the last. */
static void step_to_mark(struct screen *screen, const struct capture_tail *tail)
{
    const struct marks *marks = &tail->profile.outline.marks;
    if (!has_figures(tail) || marks->all.count == 0)
        return;
    size_t earlier = screen->choice == PERIOD_WINDOW
                         ? SEARCH_COUNT_UP_TO(&marks->all, subtract_or_zero(screen->time_ns, 1))
                         : 0;
    screen->time_ns = marks->all.items[(earlier ? earlier : marks->all.count) - 1].time_ns;
    screen->choice = PERIOD_WINDOW;
}

static bool shows_functions(const struct screen *screen)
{
    return screen->view == VIEW_FUNCTIONS && !screen->in_columns;
}

static void choose_view(struct screen *screen, int view)
{
    /* Its key leads back to the list; the other views leave the function open. */
    if (view == VIEW_FUNCTIONS && shows_functions(screen))
        screen->cursor = (struct function_cursor){0};
    screen->view = (view + VIEW_COUNT) % VIEW_COUNT;
    screen->in_columns = false;
    screen->scroll = 0;
}

static void move_in_time(struct screen *screen, const struct capture_tail *tail, int key)
{
    switch (key) {
    case PRESS_LEFT:
    case 'h':
    case '[':
        step(screen, tail, key == '[' ? -LONG_STEP : -1);
        break;
    case PRESS_RIGHT:
    case 'l':
    case ']':
        step(screen, tail, key == ']' ? LONG_STEP : 1);
        break;
    case PRESS_HOME:
        screen->choice = PERIOD_WINDOW;
        screen->time_ns = 0;
        break;
    case PRESS_END:
        screen->choice = PERIOD_LATEST;
        break;
    case ' ':
    case 'p':
        if (screen->choice == PERIOD_WINDOW)
            screen->choice = PERIOD_LATEST;
        else
            step(screen, tail, 0);
        break;
    case 'm':
        step_to_mark(screen, tail);
        break;
    case 'w':
        screen->choice = screen->choice == PERIOD_WHOLE ? PERIOD_LATEST : PERIOD_WHOLE;
        break;
    default:
        break;
    }
}

void screen_press(struct screen *screen, const struct capture_tail *tail, int key, int height)
{
    if (shows_functions(screen) && function_cursor_press(&screen->cursor, key, height / 2))
        return;
    if (key >= '1' && key < '1' + VIEW_COUNT) {
        choose_view(screen, key - '1');
    } else if (key == '\t' || key == PRESS_BACK_TAB) {
        choose_view(screen, (int)screen->view + (key == '\t' ? 1 : -1));
    } else if (key == 's') {
        screen->in_fixed_order = !screen->in_fixed_order;
    } else if (key == 'c') {
        screen->in_columns = !screen->in_columns;
        screen->scroll = 0;
    } else if (key == PRESS_UP || key == 'k' || key == PRESS_PAGE_UP) {
        screen->scroll -= key == PRESS_PAGE_UP ? height / 2 : 1;
    } else if (key == PRESS_DOWN || key == 'j' || key == PRESS_PAGE_DOWN) {
        screen->scroll += key == PRESS_PAGE_DOWN ? height / 2 : 1;
    } else {
        move_in_time(screen, tail, key);
    }
}

static void draw_tabs(const struct screen *screen, struct canvas *canvas)
{
    struct canvas_line line = canvas_new_line(canvas);
    for (int view = 0; view < VIEW_COUNT; view++) {
        bool is_chosen = view == (int)screen->view && !screen->in_columns;
        line_put(&line, is_chosen ? STYLE_CHOSEN : STYLE_DIM, " %d ", view + 1);
        if (is_chosen || canvas->width >= 80)
            line_put(&line, is_chosen ? STYLE_CHOSEN : STYLE_PLAIN, "%s ", view_name(view));
    }
}

static void draw_keys(const struct screen *screen, int hidden_lines, struct canvas_line line)
{
    const char *const keys[][2] = {
        {"q", "quit"},
        {"enter", shows_functions(screen) && screen->cursor.key ? "callers" : NULL},
        {"bksp", shows_functions(screen) && screen->cursor.depth ? "back" : NULL},
        {"space", screen->choice == PERIOD_WINDOW ? "go on" : "pause"},
        {"<- ->", "step"},
        {"w", "whole"},
        {"s", screen->in_fixed_order ? "sort" : "unsort"},
        {"c", screen->in_columns ? "table" : "columns"},
    };
    struct formatted more = format_text("j k %d more", hidden_lines);
    if (hidden_lines > 0 || screen->scroll > 0)
        line_put_right(&line, 0, STYLE_DIM, hidden_lines > 0 ? more.text : "j k scroll");
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        if (!keys[i][1])
            continue;
        if (line.x + (int)(strlen(keys[i][0]) + strlen(keys[i][1])) + 3 > line.end)
            break;
        line_put(&line, STYLE_BOLD, "%s", keys[i][0]);
        line_put(&line, STYLE_DIM, " %s  ", keys[i][1]);
    }
}

/* Returns the line of the chosen row, or -1. */
static int draw_body(struct screen *screen, const struct tail_period *shown,
                     const struct capture_tail *tail, size_t row_limit, struct canvas *canvas)
{
    const struct period *period = &shown->period;
    bool in_columns = screen->in_columns && !period->gap;
    uint64_t opened = shows_functions(screen) ? function_cursor_opened(&screen->cursor) : 0;
    struct listing listing = {0};
    if (in_columns)
        view_fill_all_counters(period, &listing);
    else if (opened && !period->gap)
        callers_view_fill(shown, tail, opened, &listing);
    else
        view_fill(screen->view, period, &listing);
    if (!screen->in_fixed_order || opened)
        listing_sort(&listing);
    if (shows_functions(screen))
        function_cursor_place(&screen->cursor, &listing, row_limit);
    int chosen = -1;
    if (in_columns)
        listing_draw_columns(&listing, canvas);
    else
        chosen = listing_draw(&listing, canvas, row_limit);
    listing_finish(&listing);
    return chosen;
}

/* Appends the part of the body that is scrolled to. Returns how many lines lie below. */
static int draw_scrolled(struct screen *screen, const struct tail_period *shown,
                         const struct capture_tail *tail, int room, struct canvas *canvas)
{
    struct canvas body = {canvas->width};
    bool lists_threads = screen->view == VIEW_FUNCTIONS && screen->cursor.depth == 0;
    int chosen = draw_body(
        screen, shown, tail,
        lists_threads ? (size_t)MAX(room / 2, FUNCTIONS_OF_THREAD) : ROWS_ON_SCREEN, &body);
    int hidden = MAX(canvas_height(&body) - room, 0);
    if (chosen >= 0)
        screen->scroll = MAX(MIN(screen->scroll, chosen - LINES_ABOVE_CHOICE), chosen + 2 - room);
    screen->scroll = MAX(MIN(screen->scroll, hidden), 0);
    size_t width = (size_t)canvas->width;
    for (int y = 0; y < MIN(room, canvas_height(&body)); y++) {
        size_t row = (size_t)canvas_new_line(canvas).y;
        memcpy(canvas->cells.items + row * width,
               body.cells.items + (size_t)(screen->scroll + y) * width,
               width * sizeof(struct cell));
    }
    canvas_finish(&body);
    return hidden - screen->scroll;
}

static void draw_without_figures(const struct capture_tail *tail, struct canvas *canvas)
{
    header_draw_title(tail, NULL, false, canvas);
    struct canvas_line line = canvas_new_line(canvas);
    if (tail->state > PROGRAM_BEING_READ)
        line_put(&line, STYLE_DIM, "%s",
                 capture_tail_has_ended(tail) ? "Nothing was recorded."
                                              : "Waiting for the first figures.");
}

void screen_draw(struct screen *screen, struct capture_tail *tail, int height,
                 struct canvas *canvas)
{
    if (screen->captures_seen != tail->captures_opened)
        *screen = (struct screen){screen->view, .in_fixed_order = screen->in_fixed_order,
                                  .in_columns = screen->in_columns};
    screen->captures_seen = tail->captures_opened;

    int hidden_lines = 0;
    if (has_figures(tail)) {
        if (screen->choice == PERIOD_WHOLE || capture_tail_has_ended(tail) ||
            screen->view == VIEW_NOTES)
            capture_tail_update_whole(tail);
        second_rows rows = tail_rows_of(tail);
        struct tail_period shown;
        tail_period_init(&shown, tail, rows, row_shown(screen, tail, &rows));
        header_draw_title(tail, &shown.period,
                          screen->choice == PERIOD_WINDOW && !capture_tail_has_ended(tail), canvas);

        /* The verdict keeps its lines, or the rows below would jump with its length. */
        int verdict_lines = height >= TALL_SCREEN ? 3 : 2;
        header_draw_figures(&shown, verdict_lines, canvas);
        if (header_has_frames(&tail->profile))
            canvas_line_at(canvas, HEADER_LINES_ABOVE_VERDICT + verdict_lines - 1);
        draw_tabs(screen, canvas);
        hidden_lines =
            draw_scrolled(screen, &shown, tail, MAX(height - canvas_height(canvas) - 1, 0), canvas);
        tail_period_finish(&shown);
    } else {
        draw_without_figures(tail, canvas);
    }
    canvas_line_at(canvas, height - 1);
    canvas->cells.count = (size_t)(height - 1) * (size_t)canvas->width;
    draw_keys(screen, hidden_lines, canvas_new_line(canvas));
}

void screen_draw_all(struct capture_tail *tail, struct canvas *canvas)
{
    if (!has_figures(tail)) {
        draw_without_figures(tail, canvas);
        return;
    }
    capture_tail_update_whole(tail);
    struct screen screen = {0};
    struct tail_period shown;
    second_rows rows = tail_rows_of(tail);
    tail_period_init(&shown, tail, rows, row_shown(&screen, tail, &rows));
    header_draw_title(tail, &shown.period, false, canvas);
    header_draw_figures(&shown, ROWS_IN_TEXT, canvas);
    for (; screen.view < VIEW_COUNT; screen.view++) {
        canvas_new_line(canvas);
        draw_body(&screen, &shown, tail,
                  screen.view == VIEW_FUNCTIONS ? FUNCTIONS_OF_THREAD
                  : screen.view == VIEW_STAGES  ? ROWS_ON_SCREEN
                                                : ROWS_IN_TEXT,
                  canvas);
    }
    tail_period_finish(&shown);
}
