/* The section on 32-bit programs. */
#include <string.h>

#include "cli/doctor/probe_run.h"

/* Returns whether such programs start. */
static bool check_32_bit_library(struct doctor *doctor)
{
    struct probe_run run;
    probe_run_init(
        &run, doctor,
        (struct probe_run_request){doctor->installation.libdir_32, PROBE_RUN_SAMPLED, "sampler"});
    bool started = run.started;
    if (!started)
        doctor_say(doctor, FINDING_NOTE,
                   "This system cannot start them, so nothing was tried. On Debian they need "
                   "libc6:i386.");
    else if (run.failure[0])
        doctor_say(doctor, FINDING_PROBLEM, "The test program %s.", run.failure);
    else if (!run.recorded)
        doctor_say(doctor, FINDING_PROBLEM, "The 32-bit library does not attach.");
    else if (samples_summary(run.profile.samples).has_run)
        doctor_say(doctor, FINDING_GOOD, "The library attaches, and samples their stacks.");
    else
        doctor_say(doctor, FINDING_GOOD, "The library attaches.");
    probe_run_say_notes(&run, doctor);
    probe_run_finish(&run);
    return started;
}

void check_32_bit(struct doctor *doctor)
{
    bool has_library = doctor->installation.libdir_32[0];
    if (!has_library && strcmp(DRAWPROF_ARCH, "x86_64") != 0)
        return;
    print_heading(&doctor->printer, "32-bit programs", "%s", "");
    if (!has_library)
        doctor_say(doctor, FINDING_NOTE,
                   "This build has no library for them. Build with gcc-i686-linux-gnu installed, "
                   "or where gcc -m32 works.");
    else if (check_32_bit_library(doctor))
        check_32_bit_drivers(doctor);
}
