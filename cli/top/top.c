#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "cli/commands.h"
#include "cli/options/options.h"
#include "cli/top/event_loop.h"
#include "cli/top/screen.h"
#include "cli/ui/messages.h"
#include "cli/ui/printer.h"
#include "cli/ui/progress.h"

enum {
    POLL_US = 100000
};

static const char help[] =
    "usage: drawprof top [FILE | PID] [OPTIONS]\n\n"
    "Follows the capture of a running program, or steps through a finished one. Without\n"
    "FILE or PID it takes the newest capture. It waits for one that is not there yet.\n\n"
    "  --once           print every view as plain text and exit, as into a pipe\n" STAGES_HELP
        DEBUG_DIR_HELP "\n"
    "Keys: 1-7, Tab     choose a view           s          sort, or keep rows in place\n"
    "      space        pause or go on          c          all counters, in columns\n"
    "      Left, Right  step by one window      w          the whole run\n"
    "      [ ]          step by ten             Home, End  the first window, the latest\n"
    "      Up, Down     scroll                  q          quit\n";

/* A number is a pid, unless a file has that name. */
static struct capture_source target_of(const char *command, const char *operand)
{
    if (!operand || !*operand || operand[strspn(operand, "0123456789")] ||
        access(operand, F_OK) == 0)
        return (struct capture_source){operand};
    long long pid = strtoll(operand, NULL, 10);
    if (pid < 1 || pid > INT_MAX)
        usage_error(command, "%s is neither a file nor a process id", operand);
    return (struct capture_source){.pid = (pid_t)pid};
}

/* A file that was written to a moment ago is known to be live only once it grows again. */
static void read_until_sure(struct capture_tail *tail)
{
    off_t size = tail->file.st_size;
    struct progress progress;
    progress_init(&progress, "reading", (uint64_t)size);
    while (tail->state == PROGRAM_BEING_READ ||
           (tail->state != PROGRAM_AWAITED && tail->state <= PROGRAM_HANGS &&
            (tail->file.st_size == size || tail->window_ends.count == 0))) {
        if (tail->state == PROGRAM_BEING_READ)
            progress_update(&progress, tail->reader.offset);
        else
            usleep(POLL_US);
        capture_tail_poll(tail);
    }
    progress_finish(&progress);
}

static void print_once(struct capture_tail *tail)
{
    struct winsize size;
    bool has_width = ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0;
    struct canvas canvas = {has_width ? size.ws_col : PRINTER_COLUMNS};
    screen_draw_all(tail, &canvas);
    canvas_print(&canvas, stdout);
    canvas_finish(&canvas);
}

int command_top(int argc, char **argv)
{
    static const struct option options[] = {
        {"once", no_argument, NULL, '1'},
        {"stages", required_argument, NULL, 's'},
        {"debug-dir", required_argument, NULL, 'd'},
        {"help", no_argument, NULL, 'h'},
        {0},
    };
    struct profile_options analysis = WHOLE_CAPTURE;
    bool once = !isatty(STDOUT_FILENO) || !isatty(STDIN_FILENO);
    for (int option; (option = next_option(argc, argv, ":h", options)) != -1;) {
        once |= option == '1';
        if (option == 's')
            analysis.stage_rules = option_stage_rules(argv[0], optarg);
        if (option == 'd')
            analysis.debug_dir = option_debug_dir(argv[0]);
        if (option == 'h') {
            fputs(help, stdout);
            return EXIT_SUCCESS;
        }
    }

    struct capture_tail tail;
    capture_tail_init(&tail, target_of(argv[0], optional_operand(argc, argv)), &analysis);
    capture_tail_poll(&tail);
    once = once || (tail.is_hopeless || !terminal_run(&tail));
    if (once)
        read_until_sure(&tail);
    if (tail.state == PROGRAM_AWAITED && (once || tail.is_hopeless))
        fail("%s", tail.problem);
    if (once)
        print_once(&tail);
    capture_tail_finish(&tail);
    return EXIT_SUCCESS;
}
