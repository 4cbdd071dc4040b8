#include "cli/commands.h"
#include "cli/doctor/checks.h"
#include "cli/options/options.h"
#include "cli/ui/messages.h"

void doctor_say(struct doctor *doctor, enum finding finding, const char *format, ...)
{
    static const char *const leads[FINDING_COUNT] = {"  ok       ", "  note     ", "  PROBLEM  "};
    char bytes[2 * PATH_MAX];
    struct text words = TEXT_IN(bytes);
    TEXT_APPEND_ARGUMENTS(&words, format);
    print_sentence(&doctor->printer, leads[finding], "%s", bytes);
    /* The next check may take a while. */
    fflush(doctor->printer.out);
    doctor->findings[finding]++;
}

static const char usage[] =
    "usage: drawprof doctor [OPTIONS]\n\n"
    "Profiles a small program on each Vulkan device and GL driver, as `run` would, and\n"
    "says what works, what is missing and what in the environment gets in the way.\n"
    "It also says where each setting comes from. Exits 1 if it finds a problem.\n";

int command_doctor(int argc, char **argv)
{
    bool verify = false;
    const char *program = NULL;
    const struct option_row rows[] = {
        {"program", "NAME", "show the settings that this program gets", OPTION_TEXT, &program},
        {"verify", NULL, "measure planted costs on this machine's GPU instead", OPTION_FLAG,
         &verify},
    };
    struct command_syntax syntax = {usage, rows, COUNT_OF(rows)};
    char **operands = options_parse(&syntax, argc, argv);
    if (!operands)
        return options_print_help(&syntax);
    refuse_operands(argv[0], operands);

    struct doctor doctor = {installation_find(), program, .printer = printer_to(stdout, true)};
    if (verify)
        return doctor_verify(&doctor);
    print_heading(&doctor.printer, "drawprof " DRAWPROF_VERSION, "%s", doctor.installation.libdir);
    check_environment(&doctor);
    check_vulkan(&doctor);
    check_gl(&doctor);
    if (doctor.drivers == 0)
        doctor_say(&doctor, FINDING_PROBLEM,
                   "Neither Vulkan nor OpenGL works here. Install your GPU's drivers.");
    check_sampler(&doctor);
    check_32_bit(&doctor);

    unsigned problems = doctor.findings[FINDING_PROBLEM];
    if (problems == 0)
        print_heading(&doctor.printer, "Ready.", "Start with: drawprof run PROGRAM");
    else
        print_heading(&doctor.printer, "Not ready:", "%u problem%s above.", problems,
                      problems == 1 ? "" : "s");
    return problems ? EXIT_FAILURE : EXIT_SUCCESS;
}
