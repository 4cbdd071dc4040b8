#include <string.h>

#include "cli/captures/captures.h"
#include "cli/commands.h"
#include "cli/options/options.h"
#include "cli/top/event_loop.h"
#include "cli/top/screen.h"
#include "cli/ui/messages.h"
#include "cli/ui/printer.h"
#include "cli/ui/progress.h"
#include "cli/ui/terminal.h"
#include "common/os/thread.h"

static const char usage[] =
    "usage: drawprof top [FILE | - | PID] [OPTIONS]\n\n"
    "Follows the capture of a running program, or steps through a finished one. Without\n"
    "FILE or PID it takes the newest capture. It waits for one that is not there yet.\n\n";

static const char keys[] =
    "Keys: 1-8, Tab     choose a view           s          sort, or keep rows in place\n"
    "      space        pause or go on          c          all counters, in columns\n"
    "      Left, Right  step by one window      w          the whole run\n"
    "      [ ]          step by ten             Home, End  the first window, the latest\n"
    "      Up, Down     scroll or choose        m          the mark before\n"
    "      Enter        callers and callees     Backspace  back from those\n"
    "      q            quit\n";

/* A number is a pid, unless a file has that name. */
static struct capture_source source_of(const char *command, const char *operand)
{
    capture_check_operand(command, operand);
    if (capture_is_standard_input(operand) ||
        (operand && os_file_kind_of(operand) == OS_FILE_OTHER))
        return (struct capture_source){operand, .is_pipe = true};
    if (!operand || !*operand || operand[strspn(operand, "0123456789")] ||
        os_file_kind_of(operand) != OS_FILE_MISSING)
        return (struct capture_source){operand};
    long long pid = strtoll(operand, NULL, 10);
    if (pid < 1 || pid > INT_MAX)
        usage_error(command, "%s is neither a file nor a process id", operand);
    return (struct capture_source){.pid = (uint32_t)pid};
}

/* A file that was written to a moment ago is known to be live only once it grows again. */
static void read_until_sure(struct capture_tail *tail)
{
    struct progress progress;
    progress_init(&progress, "reading", tail->status.size);
    while (tail->state == PROGRAM_BEING_READ ||
           (tail->state != PROGRAM_AWAITED && tail->state <= PROGRAM_PAUSED &&
            (tail->reader.offset == tail->opened_offset ||
             (tail->window_ends.count == 0 && tail->state != PROGRAM_PAUSED)))) {
        if (tail->state == PROGRAM_BEING_READ)
            progress_update(&progress, tail->reader.offset);
        else
            os_sleep_ms(100);
        capture_tail_poll(tail);
    }
    progress_finish(&progress);
}

static void print_once(struct capture_tail *tail)
{
    int width = terminal_width();
    struct canvas canvas = {width ? width : PRINTER_COLUMNS};
    screen_draw_all(tail, &canvas);
    canvas_print(&canvas, stdout);
    canvas_finish(&canvas);
}

int command_top(int argc, char **argv)
{
    struct profile_options options = WHOLE_CAPTURE;
    bool once = !terminal_is_interactive(stdout);
    const struct option_row rows[] = {
        {"once", NULL, "print every view as plain text and exit, as into a pipe", OPTION_FLAG,
         &once},
        STAGES_OPTION(&options.stage_rules),
        DEBUG_DIR_OPTION(&options.debug_dir),
    };
    struct command_syntax syntax = {usage, rows, COUNT_OF(rows), keys};
    char **operands = options_parse(&syntax, argc, argv);
    if (!operands)
        return options_print_help(&syntax);

    struct capture_tail tail;
    capture_tail_init(&tail, source_of(argv[0], optional_operand(argv[0], operands)), &options);
    capture_tail_poll(&tail);
    if (!once && !terminal_is_interactive(stdin))
        once = !tail.source.is_pipe || !terminal_take_keyboard();
    if (!once)
        once = tail.is_hopeless || !event_loop_run(&tail);
    if (once)
        read_until_sure(&tail);
    if (tail.state == PROGRAM_AWAITED && (once || tail.is_hopeless))
        fail("%s", tail.problem);
    if (once)
        print_once(&tail);
    capture_tail_finish(&tail);
    return EXIT_SUCCESS;
}
