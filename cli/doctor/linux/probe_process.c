#include "cli/doctor/probe_run.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/captures/capture_load.h"
#include "cli/captures/captures.h"
#include "cli/ui/messages.h"
#include "common/settings/settings_file.h"
#include "common/util/checked_alloc.h"

enum {
    TIMEOUT_S = 30,
    EXIT_NOT_STARTED = 127
};

static void set_environment(const struct doctor *doctor, enum probe_run_mode mode,
                            const char *capture)
{
    /* Other checks have spoken of these. Left set, they would hide all that else is wrong. */
    for (size_t i = 0; i < setting_count; i++)
        unsetenv(setting_table[i].variable);
    setenv(SETTINGS_FILE_VARIABLE, "off", 1);
    unsetenv("DRAWPROF_DISABLE");
    if (mode == PROBE_RUN_PLAIN) {
        setenv("DRAWPROF_DISABLE", "1", 1);
        return;
    }
    setenv("DRAWPROF_OUT", capture, 1);
    setenv("DRAWPROF_LOG", "off", 1);
    setenv("DRAWPROF_SAMPLE", mode == PROBE_RUN_SAMPLED ? "auto" : "off", 1);
    const struct setting *source = setting_named("sample-source");
    if (mode == PROBE_RUN_SAMPLED)
        setenv(source->variable, source->words[doctor->settings.sample_source], 1);
    installation_enable(&doctor->installation, API_SETTING_ALL);
}

/* Not child_run, which passes signals on and hands what the kernel cannot start to a shell. */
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
        alarm(request.timeout_s);
        execl(probe, probe, request.what, request.argument, request.scene, request.rounds,
              (char *)NULL);
        fprintf(stderr, "%s: %s\n", probe, strerror(errno));
        _exit(EXIT_NOT_STARTED);
    }
    free(probe);
    int status = 0;
    TEMP_FAILURE_RETRY(waitpid(child, &status, 0));
    return status;
}

static void read_outcome(struct probe_run *run, FILE *output, int status, unsigned timeout_s)
{
    char line[PATH_MAX + 64], last_words[256] = "";
    rewind(output);
    while (fgets(line, sizeof line, output)) {
        line[strcspn(line, "\n")] = '\0';
        if (strncmp(line, "= ", 2) == 0)
            CHECK_ALLOC(ARRAY_PUSH(&run->facts, CHECK_ALLOC(strdup(line + 2))));
        else if (line[0])
            snprintf(last_words, sizeof last_words, " (%.250s)", line);
    }

    run->started = !WIFEXITED(status) || WEXITSTATUS(status) != EXIT_NOT_STARTED;
    struct text failure = TEXT_IN(run->failure);
    run->timed_out = WIFSIGNALED(status) && WTERMSIG(status) == SIGALRM;
    if (run->timed_out)
        text_append(&failure, "hung for %u s%s", timeout_s, last_words);
    else if (WIFSIGNALED(status))
        text_append(&failure, "crashed: %s%s", strsignal(WTERMSIG(status)), last_words);
    else if (status != 0)
        text_append(&failure, "%s%s", run->started ? "failed" : "did not start", last_words);
}

void probe_run_init(struct probe_run *run, const struct doctor *doctor,
                    struct probe_run_request request)
{
    *run = (struct probe_run){0};
    request.timeout_s = request.timeout_s ?: TIMEOUT_S;
    const char *parent = getenv("TMPDIR");
    if (!parent || parent[0] != '/')
        parent = P_tmpdir;
    char *folder, *capture;
    CHECK_ALLOC(asprintf(&folder, "%s/drawprof-doctor-XXXXXX", parent) >= 0);
    FILE *output = tmpfile();
    if (!output || !mkdtemp(folder))
        fail("cannot make a file in %s: %s", output ? parent : P_tmpdir, strerror(errno));
    CHECK_ALLOC(asprintf(&capture, "%s/probe" CAPTURE_SUFFIX, folder) >= 0);

    read_outcome(run, output, run_probe(doctor, request, capture, output), request.timeout_s);
    run->recorded =
        access(capture, F_OK) == 0 && capture_try_load(&run->profile, capture, &WHOLE_CAPTURE);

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
