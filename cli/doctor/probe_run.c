#include "cli/doctor/probe_run.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/captures/captures.h"
#include "cli/ui/messages.h"
#include "common/util/checked_alloc.h"

enum {
    PATIENCE_S = 30,
    EXIT_NOT_STARTED = 127
};

static void set_environment(const struct doctor *doctor, enum probe_run_mode mode,
                            const char *capture)
{
    /* check_environment has spoken of these. Left set, they would hide all that else is wrong. */
    for (size_t i = 0; i < setting_count; i++) {
        const char *variable = setting_table[i].variable;
        if (mode != PROBE_RUN_SAMPLED || strcmp(variable, "DRAWPROF_SAMPLE_SOURCE") != 0)
            unsetenv(variable);
    }
    unsetenv("DRAWPROF_DISABLE");
    if (mode == PROBE_RUN_PLAIN) {
        setenv("DRAWPROF_DISABLE", "1", 1);
        return;
    }
    setenv("DRAWPROF_OUT", capture, 1);
    setenv("DRAWPROF_LOG", "off", 1);
    setenv("DRAWPROF_SAMPLE", mode == PROBE_RUN_SAMPLED ? "auto" : "off", 1);
    injection_enable(&doctor->installation, API_SETTING_ALL);
}

static int run_probe(const struct doctor *doctor, struct probe_run_request request,
                     const char *capture, FILE *output)
{
    char *probe;
    CHECK_ALLOC(asprintf(&probe, "%s/drawprof-probe", request.folder) >= 0);
    fflush(NULL);
    signal(SIGCHLD, SIG_DFL);
    pid_t child = fork();
    if (child < 0)
        fail("cannot start %s: %s", probe, strerror(errno));
    if (child == 0) {
        set_environment(doctor, request.mode, capture);
        dup2(fileno(output), STDOUT_FILENO);
        dup2(fileno(output), STDERR_FILENO);
        setrlimit(RLIMIT_CORE, &(struct rlimit){0});
        signal(SIGALRM, SIG_DFL);
        alarm(PATIENCE_S);
        execl(probe, probe, request.what, request.argument, (char *)NULL);
        fprintf(stderr, "%s: %s\n", probe, strerror(errno));
        _exit(EXIT_NOT_STARTED);
    }
    free(probe);
    int status = 0;
    TEMP_FAILURE_RETRY(waitpid(child, &status, 0));
    return status;
}

static void read_outcome(struct probe_run *trial, FILE *output, int status)
{
    char line[PATH_MAX + 64], last_words[256] = "";
    rewind(output);
    while (fgets(line, sizeof line, output)) {
        line[strcspn(line, "\n")] = '\0';
        if (strncmp(line, "= ", 2) == 0)
            CHECK_ALLOC(ARRAY_PUSH(&trial->facts, CHECK_ALLOC(strdup(line + 2))));
        else if (line[0])
            snprintf(last_words, sizeof last_words, " (%.250s)", line);
    }

    trial->started = !WIFEXITED(status) || WEXITSTATUS(status) != EXIT_NOT_STARTED;
    struct text failure = TEXT_IN(trial->failure);
    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGALRM)
        text_append(&failure, "hung for %d s%s", PATIENCE_S, last_words);
    else if (WIFSIGNALED(status))
        text_append(&failure, "crashed: %s%s", strsignal(WTERMSIG(status)), last_words);
    else if (status != 0)
        text_append(&failure, "%s%s", trial->started ? "failed" : "did not start", last_words);
}

void probe_run_init(struct probe_run *trial, const struct doctor *doctor,
                    struct probe_run_request request)
{
    *trial = (struct probe_run){0};
    const char *parent = getenv("TMPDIR");
    if (!parent || parent[0] != '/')
        parent = P_tmpdir;
    char *folder, *capture;
    CHECK_ALLOC(asprintf(&folder, "%s/drawprof-doctor-XXXXXX", parent) >= 0);
    FILE *output = tmpfile();
    if (!output || !mkdtemp(folder))
        fail("cannot make a file in %s: %s", output ? parent : P_tmpdir, strerror(errno));
    CHECK_ALLOC(asprintf(&capture, "%s/trial" CAPTURE_SUFFIX, folder) >= 0);

    read_outcome(trial, output, run_probe(doctor, request, capture, output));
    trial->recorded =
        access(capture, F_OK) == 0 && capture_try_load(&trial->profile, capture, &WHOLE_CAPTURE);

    /* A second copy of the library writes a second capture. */
    capture[strlen(folder) + 1] = '\0';
    capture_list written = captures_in(capture, "", "");
    ARRAY_FOR_EACH (each, &written)
        unlink(each->path);
    ARRAY_FINISH(&written);
    rmdir(folder);
    fclose(output);
    free(capture);
    free(folder);
}

void probe_run_finish(struct probe_run *trial)
{
    ARRAY_FOR_EACH (fact, &trial->facts)
        free(*fact);
    ARRAY_FINISH(&trial->facts);
    if (trial->recorded)
        profile_finish(&trial->profile);
}

const char *probe_run_fact(const struct probe_run *trial, const char *name, size_t index)
{
    size_t length = strlen(name);
    ARRAY_FOR_EACH (fact, &trial->facts) {
        if (strncmp(*fact, name, length) == 0 && (*fact)[length] == ' ' && index-- == 0)
            return *fact + length + 1;
    }
    return NULL;
}

bool probe_run_has_fact(const struct probe_run *trial, const char *name, const char *value)
{
    const char *found;
    for (size_t i = 0; (found = probe_run_fact(trial, name, i)); i++) {
        if (strcmp(found, value) == 0)
            return true;
    }
    return false;
}

bool probe_run_init_or_explain(struct probe_run *trial, struct doctor *doctor,
                               struct probe_run_request request, const char *subject)
{
    probe_run_init(trial, doctor, request);
    const char *missing = probe_run_fact(trial, "missing", 0);
    if (!missing && !trial->failure[0])
        return true;

    struct probe_run plain;
    request.mode = PROBE_RUN_PLAIN;
    probe_run_init(&plain, doctor, request);
    if (!plain.failure[0] && !probe_run_fact(&plain, "missing", 0))
        doctor_say(doctor, FINDING_PROBLEM, "%s works without drawprof, but with it %s%s.", subject,
                   missing ? "" : "the test program ", missing ?: trial->failure);
    else if (missing)
        doctor_say(doctor, FINDING_NOTE, "%s is not available: %s.", subject, missing);
    else
        doctor_say(doctor, FINDING_PROBLEM,
                   "%s does not work, without drawprof either: the test program %s.", subject,
                   trial->failure);
    probe_run_finish(&plain);
    return false;
}

void probe_run_say_notes(const struct probe_run *trial, struct doctor *doctor)
{
    if (!trial->recorded)
        return;
    ARRAY_FOR_EACH (note, &trial->profile.run.notes.strings)
        doctor_say(doctor, FINDING_NOTE, "%s", *note);
}
