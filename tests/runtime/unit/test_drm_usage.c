/* The files follow the kernel's "DRM client usage stats", in a folder that stands for /proc/self.
 */
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/util/text.h"
#include "runtime/gpu/linux/drm_usage.h"
#include "tests/support/unit.h"

static char process[64];
static struct drm_usage usage;
static char reported[1024];
static struct text report;

static int make_process(void **state)
{
    (void)state;
    usage = (struct drm_usage){0};
    snprintf(process, sizeof process, "/tmp/drawprof-drm-XXXXXX");
    return !mkdtemp(process) || chdir(process) || mkdir("fd", 0700) || mkdir("fdinfo", 0700);
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
    (void)status, (void)type, (void)place;
    return remove(path);
}

static int remove_process(void **state)
{
    (void)state;
    return nftw(process, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
}

static void put(int fd, const char *target, const char *keys)
{
    char path[32];
    snprintf(path, sizeof path, "fd/%d", fd);
    unlink(path);
    assert_int_equal(symlink(target, path), 0);
    snprintf(path, sizeof path, "fdinfo/%d", fd);
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    fprintf(file, "pos:\t0\nflags:\t02100002\n%s", keys);
    fclose(file);
}

static void keep(const struct drm_usage_record *record)
{
    text_append(&report, "%s %s %s %llu;", record->driver, record->name,
                record->is_memory ? "bytes" : "ns", (unsigned long long)record->amount);
}

static const char *read_at(uint64_t second)
{
    report = TEXT_IN(reported);
    drm_usage_read(&usage, process, second * NS_PER_S, keep);
    return reported;
}

#define NODE "/dev/dri/renderD128"
#define AMD(id) "drm-driver:\tamdgpu\ndrm-pdev:\t0000:03:00.0\ndrm-client-id:\t" #id "\n"

static void clients_add_up_and_a_duplicate_counts_once(void **state)
{
    (void)state;
    put(3, "/dev/null", "");
    put(4, NODE, AMD(7) "drm-engine-gfx:\t1000 ns\n");
    put(5, NODE, AMD(7) "drm-engine-gfx:\t1000 ns\n");
    put(6, NODE, AMD(8) "drm-engine-gfx:\t0 ns\n");
    assert_string_equal(read_at(0), "");

    put(4, NODE, AMD(7) "drm-engine-gfx:\t1500 ns\ndrm-memory-vram:\t2 KiB\n");
    put(5, NODE, AMD(7) "drm-engine-gfx:\t1500 ns\ndrm-memory-vram:\t2 KiB\n");
    put(6, NODE, AMD(8) "drm-engine-gfx:\t20 ns\ndrm-memory-vram:\t1 MiB\n");
    assert_string_equal(read_at(1), "amdgpu gfx ns 520;amdgpu vram bytes 1050624;");
}

static void a_count_that_steps_back_waits_to_catch_up(void **state)
{
    (void)state;
    put(4, NODE, AMD(7) "drm-engine-gfx: 1000 ns\n");
    read_at(0);
    put(4, NODE, AMD(7) "drm-engine-gfx: 900 ns\n");
    assert_string_equal(read_at(1), "amdgpu gfx ns 0;");
    put(4, NODE, AMD(7) "drm-engine-gfx: 1100 ns\ndrm-engine-dma: 5 ns\n");
    assert_string_equal(read_at(2), "amdgpu gfx ns 100;amdgpu dma ns 5;");
}

static void cycles_and_groups_of_engines_become_time(void **state)
{
    (void)state;
#define XE "drm-driver: xe\ndrm-client-id: 1\ndrm-engine-capacity-ccs: 4\n"
    put(4, NODE, XE "drm-cycles-ccs: 100\ndrm-total-cycles-ccs: 1000\n");
    read_at(0);
    put(4, NODE,
        XE "drm-cycles-ccs: 1100\ndrm-total-cycles-ccs: 2000\n"
           "drm-resident-vram0: 8 KiB\ndrm-total-vram0: 9 KiB\ndrm-total-gtt: 512\n");
    assert_string_equal(read_at(1), "xe ccs ns 250000000;xe vram0 bytes 8192;xe gtt bytes 512;");
}

static void nonsense_and_a_reused_descriptor_report_nothing(void **state)
{
    (void)state;
    put(4, NODE, AMD(7) "drm-engine-gfx: soon\n:\n\ndrm-engine-\ndrm-cycles-gfx: -4");
    read_at(0);
    assert_string_equal(read_at(1), "");
    put(4, "/dev/null", "drm-engine-gfx: 5 ns\n");
    assert_string_equal(read_at(2), "");
    assert_int_equal(usage.client_count, 0);
}

int main(void)
{
#define IN_PROCESS(test) cmocka_unit_test_setup_teardown(test, make_process, remove_process)
    const struct CMUnitTest tests[] = {
        IN_PROCESS(clients_add_up_and_a_duplicate_counts_once),
        IN_PROCESS(a_count_that_steps_back_waits_to_catch_up),
        IN_PROCESS(cycles_and_groups_of_engines_become_time),
        IN_PROCESS(nonsense_and_a_reused_descriptor_report_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
