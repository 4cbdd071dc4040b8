#include "analysis/wording/verdict_text.h"

#include "analysis/wording/phrases.h"

#define MOST_FRAMES 0.6
#define SHARE_WORTH_A_WORD 0.05
#define SLOWEST_REFRESH_MS 21.0 /* of nearly all displays */

const char *bound_name(enum bound bound)
{
    static const char *const names[BOUND_COUNT] = {"unknown",    "gpu",   "cpu-app",
                                                   "cpu-driver", "paced", "idle"};
    return names[bound];
}

const char *bound_title(enum bound bound)
{
    static const char *const titles[BOUND_COUNT] = {
        "Limit unknown",           "GPU-bound", "CPU-bound in the program",
        "CPU-bound in the driver", "Paced",     "Idle"};
    return titles[bound];
}

void verdict_text_shares(struct text *text, enum bound longest, const double shares[BOUND_COUNT])
{
    static const char *const states[BOUND_COUNT] = {
        "held by something unknown", "GPU-bound", "CPU-bound in the program",
        "CPU-bound in the driver",   "paced",     "idle"};
    size_t said = 0;
    for (int bound = BOUND_COUNT - 1; bound >= 0; bound--) {
        if (bound == (int)longest || shares[bound] < SHARE_WORTH_A_WORD)
            continue;
        if (said++ == 0)
            text_append(text, "This holds for %.0f%% of the time. It is ", 100 * shares[longest]);
        text_append(text, "%s%s for %.0f%%", said > 1 ? ", and " : "", states[bound],
                    100 * shares[bound]);
    }
    if (said)
        text_append(text, "; --seconds shows when.");
}

static void say_wait(struct text *text, const struct bottleneck_wait *wait)
{
    const char *verb = wait->kind == WAIT_SLEEP ? "sleeps for" : "waits";
    text_append(text, "%s %s %s ms", wait->thread, wait->spins ? "spins for" : verb,
                words_ms(wait->ms).text);
    if (wait->command)
        text_append(text, " in %s", wait->command);
    else if (wait->kind == WAIT_FILE)
        text_append(text, " for a file or a device");
    else if (!wait->spins && wait->kind != WAIT_SLEEP)
        text_append(text, " outside the API");
}

static void say_idle_time(struct text *text, const struct bottleneck *found, const char *ending)
{
    text_append(text, "Of a %s ms frame, ", words_ms(found->frame_ms).text);
    say_wait(text, &found->wait);
    text_append(text, "%s", ending);
}

static void say_pacing(struct text *text, const struct bottleneck *found)
{
    const char *pacer = found->has_vsync ? "Vsync" : "Vsync or a frame limiter";
    if (found->wait.thread && !found->wait.command)
        pacer = found->wait.kind == WAIT_SLEEP || found->wait.spins ? "A frame limiter"
                                                                    : "A limiter, audio or vsync";
    text_append(text, "%s holds it at %.1f fps", pacer, 1000 / found->paced_ms);
    if (found->wait.thread) {
        text_append(text, "; ");
        say_wait(text, &found->wait);
    }
    double work_ms = found->frame_ms - path_kind_ms(&found->path, PATH_DISPLAY);
    if (found->wait.command && found->refresh_ms == 0 && found->paced_ms > SLOWEST_REFRESH_MS &&
        2 * work_ms > found->frame_ms)
        text_append(text,
                    ". The display's rate is not known: with %s ms of work, frames may be "
                    "missing every other refresh",
                    words_ms(work_ms).text);
}

static void say_busy_thread(struct text *text, const struct bottleneck *found)
{
    double app_ms = found->thread.app_ms, driver_ms = found->thread.driver_ms;
    text_append(text, "%s", found->thread.name);
    if (found->thread.rival)
        text_append(text, " or %s", found->thread.rival);
    text_append(text, "%s is busy %.0f%% of the %s ms frame",
                found->thread.calls_api || found->thread.rival ? "" : ", which makes no API calls,",
                100 * fmin((app_ms + driver_ms) / found->frame_ms, 1),
                words_ms(found->frame_ms).text);
    if (found->thread.calls_api)
        text_append(text, ": %s ms in its own code, %s ms in API calls", words_ms(app_ms).text,
                    words_ms(driver_ms).text);
    else if (found->bound == BOUND_CPU_DRIVER)
        text_append(text, ", while API calls wait for it");
    if (found->thread.rival)
        text_append(text, ". The capture does not show which of the two the frames wait for");
}

static void say_rest(struct text *text, const struct bottleneck *found, const char *finding)
{
    if (found->has_samples)
        text_append(text, "%s", finding);
    else
        text_append(text, "It rests between frames, as if it drew only on change. Without samples, "
                          "waiting for a slow thread looks the same; --sample all shows more");
}

/* Without its last full stop. */
static void say_reason(struct text *text, const struct bottleneck *found)
{
    const char *thread = found->thread.name;
    switch (found->reason) {
    case REASON_NO_FRAMES:
        text_append(text, "Nothing was presented, so there are no frames. If the program renders "
                          "offscreen, run it with --frame-end flush or submit");
        break;
    case REASON_NO_NORMAL_FRAMES:
        text_append(text, "There is no frame to judge but start-up and hitches");
        break;
    case REASON_NO_THREAD_TIMES:
        text_append(text, "The running time of the threads was not measured");
        break;
    case REASON_PAUSED:
        text_append(text, "It is paused: its window is hidden, or its threads idle");
        break;
    case REASON_NOTHING_TO_DRAW:
        say_rest(text, found, "It draws only on change, and has nothing to draw");
        break;
    case REASON_DRAWS_ON_CHANGE:
        say_rest(text, found,
                 "It draws only on change and rests in between, so nothing limits its frame rate");
        break;
    case REASON_LIMITER:
        say_pacing(text, found);
        break;
    case REASON_SPINNING_LIMITER:
        text_append(
            text,
            "It keeps to %.1f fps as by a clock although %s hardly rests, so that thread probably "
            "spins for a limiter or vsync, and has more headroom than it seems",
            1000 / found->frame_ms, thread);
        break;
    case REASON_GPU_BUSY:
        text_append(text, "The GPU takes %s ms of the %s ms frame",
                    words_ms(fmin(found->gpu_ms, found->frame_ms)).text,
                    words_ms(found->frame_ms).text);
        text_append(text, "; ");
        say_wait(text, &found->wait);
        break;
    case REASON_THREAD_BUSY:
        say_busy_thread(text, found);
        break;
    case REASON_THREAD_PREEMPTED:
        text_append(text,
                    "%s runs for only %s ms of the %s ms frame, and may not be the limit on a "
                    "quiet machine",
                    thread, words_ms(found->thread.running_ms).text,
                    words_ms(found->frame_ms).text);
        break;
    case REASON_PROGRAM_OR_DRIVER:
        text_append(
            text,
            "The CPU is the limit: %s runs for %s ms of the %s ms frame. With --flight, only "
            "samples could tell its own code from the driver's",
            thread, words_ms(found->thread.running_ms).text, words_ms(found->frame_ms).text);
        break;
    case REASON_BLOCKED:
        say_idle_time(text, found, ", which is neither work nor pacing");
        break;
    case REASON_BLOCKED_IN_DRIVER:
        say_idle_time(text, found,
                      ", and for neither the GPU nor a clock. That is probably the driver's own "
                      "thread, which samples would show");
        break;
    case REASON_THREAD_OR_CLOCK:
        say_idle_time(text, found, ": for a limiter, or for ");
        text_append(text, "%s, which is busy all the time. The frames' timing does not tell which",
                    found->thread.rival);
        break;
    case REASON_THREAD_OR_OTHER:
        text_append(text,
                    "%s is busy %.0f%% of the %s ms frame. The capture does not show whether it "
                    "then takes turns with another thread, or %s is the limit",
                    thread,
                    100 * (found->thread.app_ms + found->thread.driver_ms) / found->frame_ms,
                    words_ms(found->frame_ms).text, found->thread.rival);
        break;
    case REASON_NO_GPU_TIMES:
        say_idle_time(text, found, ", and without GPU times that may be the GPU or the display");
        break;
    case REASON_NO_SAMPLES:
        say_idle_time(text, found, ", and without samples it is not known for what");
        break;
    case REASON_UNEXPLAINED:
        say_idle_time(text, found,
                      ", and neither the GPU, another thread nor a steady rate explains it");
        break;
    }
}

static void say_clock(struct text *text, double mhz)
{
    if (!isnan(mhz))
        text_append(text, " at %.0f MHz", mhz);
    text_append(text, ".");
}

/* The GPU's is in ms, since the report has one figure for its busy share, over all frames. */
static void say_headroom(struct text *text, const struct bottleneck *found)
{
    if (!bound_is_cpu(found->bound) && !isnan(found->cpu_headroom)) {
        text_append(text, " The CPU has %.0f%% of the frame to spare", 100 * found->cpu_headroom);
        say_clock(text, found->cpu_mhz);
    }
    if (found->bound != BOUND_GPU && !isnan(found->gpu_ms)) {
        text_append(text, " The GPU takes %s ms a frame", words_ms(found->gpu_ms).text);
        say_clock(text, found->gpu_mhz);
    } else if (bound_is_cpu(found->bound)) {
        text_append(text, " The GPU's time was not measured.");
    } else if (found->bound == BOUND_GPU && !isnan(found->gpu_mhz)) {
        text_append(text, " The GPU runs");
        say_clock(text, found->gpu_mhz);
    }
}

static void say_rhythm(struct text *text, const struct bottleneck *found)
{
    const struct rhythm *rhythm = &found->rhythm;
    double long_ms = ms_of(rhythm->long_ns), short_ms = ms_of(rhythm->short_ns);
    text_append(text, " %s come in a rhythm, which is no stutter: 1 of %s ms, then %u of %s ms",
                found->rhythm_share < MOST_FRAMES ? "Some frames" : "Frames",
                words_ms(long_ms).text, rhythm->period - 1, words_ms(short_ms).text);

    /* On a display, a long frame stays for one refresh more than a short one. */
    double refresh_ms = long_ms - short_ms, refreshes = short_ms / refresh_ms;
    if (long_ms >= 3 * short_ms)
        text_append(text,
                    ", as when %.1f pictures a second are each presented %u times, or have "
                    "frames generated between them",
                    1000 / (ms_of(rhythm->mean_ns) * rhythm->period), rhythm->period);
    else if (fabs(refreshes - round(refreshes)) < 0.1)
        text_append(text, ", as when %.0f fps are shown at %.0f Hz", 1000 / ms_of(rhythm->mean_ns),
                    1000 * round(refreshes) / short_ms);
    text_append(text, ".");
}

void verdict_text_evidence(struct text *text, const struct bottleneck *bottleneck)
{
    say_reason(text, bottleneck);
    text_append(text, ".");
    if (bottleneck->rhythm.period)
        say_rhythm(text, bottleneck);
    if (!bottleneck->path.parts.count)
        return;
    if (bottleneck->misses_refresh)
        text_append(text, " That is too slow for vsync at %.0f fps.",
                    1000 / bottleneck->refresh_ms);
    if (bottleneck->cpu_and_gpu_take_turns)
        text_append(text, " The CPU and the GPU take turns, so both count.");
    say_headroom(text, bottleneck);
    if (bottleneck->software_gpu)
        text_append(text, " The GPU is a software driver.");
    if (bottleneck->cores_overloaded)
        text_append(text, " The cores are overloaded: %s waits for one %.0f%% of the time.",
                    bottleneck->thread.name,
                    100 * (bottleneck->thread.runnable_ms / bottleneck->frame_ms));
}

void verdict_text_advise_on_pass(struct text *text, struct hotspot pass,
                                 const struct pass_limit *limit, bool has_draw_times)
{
    if (!pass.name)
        return;
    text_append(text, "Start with the %s \"%.200s\": %.0f%% of the GPU's time.",
                gpu_span_kind_name(pass.pass_kind), pass.name, pass.percent);
    say_pass_limit(text, limit);
    if (!has_draw_times && pass.pass_kind == GPU_SPAN_PASS)
        text_append(text, " --gpu draw times its pipelines.");
}

void verdict_text_advise_on_command(struct text *text, struct hotspot command)
{
    text_append(text, "Start with the stage %s, mostly %s: %s ms a frame",
                stage_name(command.stage), command.name, words_ms(command.stage_ms).text);
    if (command.stage == STAGE_DRAW)
        text_append(text, " for %.0f draws", command.draws);
    text_append(text, ".");
}

void verdict_text_advise_on_unwrapped(struct text *text, double ms)
{
    text_append(text,
                "Start with the draws and binds: about %s ms a frame, by samples. A run without "
                "--flight says which calls.",
                words_ms(ms).text);
}

void verdict_text_advise_on_function(struct text *text, struct hotspot function)
{
    if (function.name)
        text_append(text, "Start with %s: %.0f%% of that thread's own code.",
                    words_function(function.name).text, function.percent);
    else
        text_append(text, "That thread has no samples; --sample all shows its functions.");
}
