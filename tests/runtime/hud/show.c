#include "tests/runtime/hud/show.h"

#include <X11/Xutil.h>
#include <time.h>
#include <unistd.h>

#include "common/util/macros.h"
#include "tests/gl_shim/check.h"

static char **options;

void options_read(char **words)
{
    options = words + 1;
}

int option(const char *name, int fallback)
{
    size_t length = strlen(name);
    for (char **word = options; *word; word++) {
        if (strncmp(*word, name, length) == 0 && (*word)[length] == '=')
            return (int)strtol(*word + length + 1, NULL, 0);
    }
    return fallback;
}

static double read_ms(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static void wait_for_test(void)
{
    printf("= waiting %d\n", getpid());
    CHECK(fflush(stdout) == 0 && getchar() == EOF);
}

void show_frames(void (*frame)(int index))
{
    int count = option("frames", 4), warm_up = option("warm_up", 0);
    double cpu_start_ms = 0;
    for (int i = 0; i < count; i++) {
        long pause_ms = i == option("hitch", -1) ? option("hitch_ms", 0) : option("pause_ms", 0);
        if (i == option("gate", -1))
            wait_for_test();
        if (i == warm_up)
            cpu_start_ms = read_ms(CLOCK_THREAD_CPUTIME_ID);
        nanosleep(&(struct timespec){pause_ms / 1000, pause_ms % 1000 * (long)NS_PER_MS}, NULL);
        frame(i);
        printf("= presented_ms %.3f\n", read_ms(CLOCK_MONOTONIC));
    }
    printf("= cpu_ms %.5f\n",
           (read_ms(CLOCK_THREAD_CPUTIME_ID) - cpu_start_ms) / MAX(count - warm_up, 1));
}

void show_save(const char *name, int width, int height, const void *pixels)
{
    char path[64];
    snprintf(path, sizeof path, "%s.pixels", name);
    FILE *file = fopen(path, "wb");
    CHECK(file && fwrite((int32_t[]){width, height}, 4, 2, file) == 2);
    CHECK(fwrite(pixels, (size_t)4 * width, height, file) == (size_t)height);
    CHECK(fclose(file) == 0);
}

void show_snapshot(Display *display, Window window, const char *name)
{
    if (!option("snapshot", 1))
        return;
    XWindowAttributes size;
    CHECK(XGetWindowAttributes(display, window, &size));
    XImage *image = XGetImage(display, window, 0, 0, size.width, size.height, AllPlanes, ZPixmap);
    CHECK(image && image->bits_per_pixel == 32 && image->bytes_per_line == 4 * size.width);
    show_save(name, size.width, size.height, image->data);
    XDestroyImage(image);
}
