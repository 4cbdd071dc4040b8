#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "cli/commands.h"
#include "cli/ui/messages.h"
#include "cli/ui/terminal.h"

static const struct {
    const char *name;
    int (*run)(int argc, char **argv);
    const char *summary;
} commands[] = {
    {"run", command_run, "run a program, record it and print the report"},
    {"report", command_report, "say where a capture's time went"},
    {"top", command_top, "watch a running program, or step through a capture"},
    {"export", command_export, "write a capture for other tools"},
    {"diff", command_diff, "say what changed between two captures"},
    {"control", command_control, "mark, pause or save a running capture"},
    {"doctor", command_doctor, "check that drawprof works here, and say what to fix"},
    {"counters", command_counters, "list the hardware counters of this machine's GPUs"},
    {"install", command_install, "let Vulkan programs find the layer without `run`"},
    {"uninstall", command_uninstall, "undo that"},
};

static void print_help(FILE *out)
{
    fputs("usage: drawprof COMMAND [OPTIONS]\n\n"
          "Profiles unmodified Vulkan and OpenGL programs. Start with: drawprof run PROGRAM\n\n",
          out);
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        fprintf(out, "  %-11s%s\n", commands[i].name, commands[i].summary);
    fputs("\n`drawprof COMMAND --help` lists a command's options; --version prints the version.\n",
          out);
}

static int dispatch(int argc, char **argv)
{
    if (argc < 2) {
        print_help(stderr);
        return EXIT_USAGE;
    }
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        if (strcmp(argv[1], commands[i].name) == 0)
            return commands[i].run(argc - 1, argv + 1);
    }
    if (strcmp(argv[1], "--version") == 0)
        puts("drawprof " DRAWPROF_VERSION);
    else if (strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0 ||
             strcmp(argv[1], "help") == 0)
        print_help(stdout);
    else
        usage_error(NULL, "there is no command \"%s\"", argv[1]);
    return EXIT_SUCCESS;
}

int main(int argc, char **argv)
{
    terminal_init();
    int status = dispatch(argc, argv);
    if (fflush(stdout) != 0 || ferror(stdout))
        fail("cannot write the output: %s", strerror(errno));
    return status;
}
