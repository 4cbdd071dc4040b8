#include "cli/doctor/probe_run.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

const struct probe_gl_route gl_routes[] = {{"glx", "GLX"}, {"egl", "EGL"}, {"egl-es", "GL ES"}};
const size_t gl_route_count = COUNT_OF(gl_routes);

void probe_run_finish(struct probe_run *run)
{
    ARRAY_FOR_EACH (fact, &run->facts)
        free(*fact);
    ARRAY_FINISH(&run->facts);
    if (run->recorded)
        profile_finish(&run->profile);
}

const char *probe_run_fact(const struct probe_run *run, const char *name, size_t index)
{
    size_t length = strlen(name);
    ARRAY_FOR_EACH (fact, &run->facts) {
        if (strncmp(*fact, name, length) == 0 && (*fact)[length] == ' ' && index-- == 0)
            return *fact + length + 1;
    }
    return NULL;
}

double probe_run_number(const struct probe_run *run, const char *name)
{
    const char *fact = probe_run_fact(run, name, 0);
    return fact ? strtod(fact, NULL) : NAN;
}

bool probe_run_has_fact(const struct probe_run *run, const char *name, const char *value)
{
    const char *found;
    for (size_t i = 0; (found = probe_run_fact(run, name, i)); i++) {
        if (strcmp(found, value) == 0)
            return true;
    }
    return false;
}

bool probe_run_init_or_explain(struct probe_run *run, struct doctor *doctor,
                               struct probe_run_request request, const char *subject)
{
    probe_run_init(run, doctor, request);
    const char *missing = probe_run_fact(run, "missing", 0);
    if (!missing && !run->failure[0])
        return true;

    struct probe_run plain;
    request.mode = PROBE_RUN_PLAIN;
    probe_run_init(&plain, doctor, request);
    if (!plain.failure[0] && !probe_run_fact(&plain, "missing", 0))
        doctor_say(doctor, FINDING_PROBLEM, "%s works without drawprof, but with it %s%s.", subject,
                   missing ? "" : "the test program ", missing ?: run->failure);
    else if (missing)
        doctor_say(doctor, FINDING_NOTE, "%s is not available: %s.", subject, missing);
    else
        doctor_say(doctor, FINDING_PROBLEM,
                   "%s does not work, without drawprof either: the test program %s.", subject,
                   run->failure);
    probe_run_finish(&plain);
    return false;
}

void probe_run_say_notes(const struct probe_run *run, struct doctor *doctor)
{
    if (!run->recorded)
        return;
    ARRAY_FOR_EACH (note, &run->profile.run.notes.strings)
        doctor_say(doctor, FINDING_NOTE, "%s", *note);
}
