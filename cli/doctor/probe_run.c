#include "cli/doctor/probe_run.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "cli/captures/capture_load.h"
#include "cli/captures/captures.h"
#include "cli/run/path_list.h"
#include "cli/ui/messages.h"
#include "common/util/checked_alloc.h"

enum {
    TIMEOUT_S = 30,
    MAX_OUTPUT_SIZE = 8 << 20,
};

/* Takes the facts, and returns the last line that is none. It holds until the next call. */
static const char *read_output(struct probe_run *run, const char *path)
{
    static char text[MAX_OUTPUT_SIZE];
    int input = os_input_open(path, false);
    ptrdiff_t size = input < 0 ? 0 : os_input_read(input, text, sizeof text - 1);
    if (input >= 0)
        os_input_close(input);
    text[MAX(size, 0)] = '\0';
    const char *last_words = "";
    for (char *rest, *line = strtok_r(text, "\r\n", &rest); line;
         line = strtok_r(NULL, "\r\n", &rest)) {
        if (strncmp(line, "= ", 2) == 0)
            CHECK_ALLOC(ARRAY_PUSH(&run->facts, CHECK_ALLOC(strdup(line + 2))));
        else
            last_words = line;
    }
    return last_words;
}

static void run_process(struct probe_run *run, const struct probe_process *process)
{
    struct probe_end end = {0};
    probe_process_run(process, &end);
    run->started = end.started;
    run->timed_out = end.timed_out;
    const char *last_words = read_output(run, process->output);
    struct text failure = TEXT_IN(run->failure);
    if (end.timed_out)
        text_append(&failure, "hung for %u s", process->request.timeout_s);
    else
        text_append(&failure, "%s", end.failure);
    if (failure.length && *last_words)
        text_append(&failure, " (%.250s)", last_words);
}

/* A second copy of the library writes a second capture. */
static void remove_folder(const char *folder)
{
    char *start = text_join(folder, "", "/");
    capture_list written = captures_in(start, "", "");
    ARRAY_FOR_EACH (each, &written)
        os_remove(each->path);
    ARRAY_FINISH(&written);
    free(start);
    os_remove(folder);
}

void probe_run_init(struct probe_run *run, const struct doctor *doctor,
                    struct probe_run_request request)
{
    *run = (struct probe_run){0};
    request.timeout_s = request.timeout_s ?: TIMEOUT_S;
    char folder[PATH_MAX] = "";
    if (!os_make_temporary_folder("drawprof-doctor", folder))
        fail("cannot make the folder %s: %s", folder, strerror(errno));
    char *program = text_join(request.folder, "/", OS_PROGRAM_NAME("drawprof-probe"));
    char *capture = text_join(folder, "/", "probe" CAPTURE_SUFFIX);
    char *output = text_join(folder, "/", "output");

    run_process(run, &(struct probe_process){doctor, request, program, capture, output});
    run->recorded = os_file_kind_of(capture) != OS_FILE_MISSING &&
                    capture_try_load(&run->profile, capture, &WHOLE_CAPTURE);
    remove_folder(folder);
    free(output);
    free(capture);
    free(program);
}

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

bool probe_run_sampler(struct probe_run *run, struct doctor *doctor, struct sample_summary *summary)
{
    print_heading(&doctor->printer, "Sampler", "%s", "");
    struct probe_run_request request = {doctor->installation.libdir, PROBE_RUN_SAMPLED, "sampler"};
    if (!probe_run_init_or_explain(run, doctor, request, "The sampler's test"))
        return false;
    *summary = run->recorded ? samples_summary(run->profile.samples) : (struct sample_summary){0};
    if (!summary->has_run)
        doctor_say(doctor, FINDING_PROBLEM, "%s did not start.",
                   run->recorded ? "The sampler" : "The preloaded library");
    return summary->has_run;
}

void probe_run_say_notes(const struct probe_run *run, struct doctor *doctor)
{
    if (!run->recorded)
        return;
    ARRAY_FOR_EACH (note, &run->profile.run.notes.strings)
        doctor_say(doctor, FINDING_NOTE, "%s", *note);
}
