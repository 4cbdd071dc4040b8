#include "cli/doctor/probe_run.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "analysis/model/checked_alloc.h"
#include "cli/captures/captures.h"
#include "cli/ui/messages.h"

enum {
    PATIENCE_S = 30,
    EXIT_NOT_STARTED = 127
};

static void set_environment(const struct checkup *checkup, enum trial_mode mode,
                            const char *capture)
{
    /* check_environment has spoken of these. Left set, they would hide all that else is wrong. */
    for (size_t i = 0; i < setting_count; i++) {
        const char *variable = setting_table[i].variable;
        if (mode != TRIAL_SAMPLED || strcmp(variable, "DRAWPROF_SAMPLE_SOURCE") != 0)
            unsetenv(variable);
    }
    unsetenv("DRAWPROF_DISABLE");
    if (mode == TRIAL_PLAIN) {
        setenv("DRAWPROF_DISABLE", "1", 1);
        return;
    }
    setenv("DRAWPROF_OUT", capture, 1);
    setenv("DRAWPROF_LOG", "off", 1);
    setenv("DRAWPROF_SAMPLE", mode == TRIAL_SAMPLED ? "auto" : "off", 1);
    injection_enable(&checkup->installation, API_SETTING_ALL);
}

static int run_probe(const struct checkup *checkup, struct trial_request request,
                     const char *capture, FILE *output)
{
    char *probe;
    MUST(asprintf(&probe, "%s/drawprof-probe", request.folder) >= 0);
    fflush(NULL);
    signal(SIGCHLD, SIG_DFL);
    pid_t child = fork();
    if (child < 0)
        fail("cannot start %s: %s", probe, strerror(errno));
    if (child == 0) {
        set_environment(checkup, request.mode, capture);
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

static void read_outcome(struct trial *trial, FILE *output, int status)
{
    char line[PATH_MAX + 64], last_words[256] = "";
    rewind(output);
    while (fgets(line, sizeof line, output)) {
        line[strcspn(line, "\n")] = '\0';
        if (strncmp(line, "= ", 2) == 0)
            MUST(ARRAY_PUSH(&trial->facts, MUST(strdup(line + 2))));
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

void trial_init(struct trial *trial, const struct checkup *checkup, struct trial_request request)
{
    *trial = (struct trial){0};
    const char *parent = getenv("TMPDIR");
    if (!parent || parent[0] != '/')
        parent = P_tmpdir;
    char *folder, *capture;
    MUST(asprintf(&folder, "%s/drawprof-doctor-XXXXXX", parent) >= 0);
    FILE *output = tmpfile();
    if (!output || !mkdtemp(folder))
        fail("cannot make a file in %s: %s", output ? parent : P_tmpdir, strerror(errno));
    MUST(asprintf(&capture, "%s/trial" CAPTURE_SUFFIX, folder) >= 0);

    read_outcome(trial, output, run_probe(checkup, request, capture, output));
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

void trial_finish(struct trial *trial)
{
    ARRAY_FOR_EACH (fact, &trial->facts)
        free(*fact);
    ARRAY_FINISH(&trial->facts);
    if (trial->recorded)
        profile_finish(&trial->profile);
}

const char *trial_fact(const struct trial *trial, const char *name, size_t index)
{
    size_t length = strlen(name);
    ARRAY_FOR_EACH (fact, &trial->facts) {
        if (strncmp(*fact, name, length) == 0 && (*fact)[length] == ' ' && index-- == 0)
            return *fact + length + 1;
    }
    return NULL;
}

bool trial_has_fact(const struct trial *trial, const char *name, const char *value)
{
    const char *found;
    for (size_t i = 0; (found = trial_fact(trial, name, i)); i++) {
        if (strcmp(found, value) == 0)
            return true;
    }
    return false;
}

bool trial_init_or_explain(struct trial *trial, struct checkup *checkup,
                           struct trial_request request, const char *subject)
{
    trial_init(trial, checkup, request);
    const char *missing = trial_fact(trial, "missing", 0);
    if (!missing && !trial->failure[0])
        return true;

    struct trial plain;
    request.mode = TRIAL_PLAIN;
    trial_init(&plain, checkup, request);
    if (!plain.failure[0] && !trial_fact(&plain, "missing", 0))
        checkup_say(checkup, FINDING_PROBLEM, "%s works without drawprof, but with it %s%s.",
                    subject, missing ? "" : "the test program ", missing ?: trial->failure);
    else if (missing)
        checkup_say(checkup, FINDING_NOTE, "%s is not available: %s.", subject, missing);
    else
        checkup_say(checkup, FINDING_PROBLEM,
                    "%s does not work, without drawprof either: the test program %s.", subject,
                    trial->failure);
    trial_finish(&plain);
    return false;
}

void trial_say_notes(const struct trial *trial, struct checkup *checkup)
{
    if (!trial->recorded)
        return;
    ARRAY_FOR_EACH (note, &trial->profile.run.notes.strings)
        checkup_say(checkup, FINDING_NOTE, "%s", *note);
}
