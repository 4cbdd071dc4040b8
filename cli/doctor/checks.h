/* One run of `drawprof doctor`: what its checks share, and how they give their findings. */
#pragma once

#include "cli/run/installation.h"
#include "cli/ui/printer.h"

enum finding {
    FINDING_GOOD,
    FINDING_NOTE,    /* drawprof works, but sees less or something else than it could */
    FINDING_PROBLEM, /* something will not be recorded */
    FINDING_COUNT,
};

struct doctor {
    struct installation installation;
    struct settings settings; /* as the environment gives them */
    struct printer printer;
    unsigned findings[FINDING_COUNT];
    unsigned drivers; /* that worked, with drawprof or without */
};

void doctor_say(struct doctor *doctor, enum finding finding, const char *format, ...)
    PRINTF_LIKE(3, 4);

/* Each prints a section. The first fills `settings`. */
void check_environment(struct doctor *doctor);
void check_vulkan(struct doctor *doctor);
void check_gl(struct doctor *doctor);
void check_sampler(struct doctor *doctor);

/* These add to the section on 32-bit programs. The first returns whether such programs start. */
bool check_32_bit_library(struct doctor *doctor);
void check_32_bit_drivers(struct doctor *doctor);

/* `doctor --verify`, in place of all the above. Returns the exit status. */
int doctor_verify(struct doctor *doctor);
