/* What needs several readings or a descriptor of a GPU. test_sensors.py has the rest. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/counters/vendors.h"
#include "common/os/file.h"
#include "runtime/sensors/linux/gpu_folder.h"
#include "runtime/sensors/system_sensors.h"
#include "tests/support/unit.h"

static char root[PATH_MAX];

/* Makes its folders. It holds until the next call. */
static const char *path_of(const char *name)
{
    static char path[2 * PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", root, name);
    char *slash = strrchr(path, '/');
    *slash = '\0';
    assert_true(os_make_folder(path));
    *slash = '/';
    return path;
}

static void write_file(const char *name, const char *text)
{
    FILE *file = os_stream_create(path_of(name));
    assert_non_null(file);
    fputs(text, file);
    fclose(file);
}

static void remove_tree(const char *name, void *folder)
{
    char path[PATH_MAX];
    if (name[0] == '.' || snprintf(path, sizeof path, "%s/%s", (char *)folder, name) < 0)
        return;
    if (os_name_status_of(path).kind == OS_FILE_FOLDER)
        os_list_folder(path, remove_tree, path);
    os_remove(path);
}

static int make_root(void **state)
{
    (void)state;
    return !os_make_temporary_folder("sysfs", root);
}

static int remove_root(void **state)
{
    (void)state;
    os_list_folder(root, remove_tree, root);
    return !os_remove(root);
}

static void of_two_gpus_of_one_maker_the_open_one_is_taken(void **state)
{
    (void)state;
    write_file("class/drm/card0/device/vendor", "0x1002\n");
    write_file("class/drm/card0/device/device", "0x1638\n");
    write_file("class/drm/card0/device/drm/renderD128/dev", "");
    write_file("class/drm/card1/device/vendor", "0x1002\n");
    write_file("class/drm/card1/device/drm/renderD129/dev", "");
    assert_int_equal(symlink("/dev/dri/renderD129", path_of("fd/7")), 0);

    struct gpu_folder found;
    gpu_folder_find(&found, root, root, VENDOR_AMD, 0);
    assert_int_equal(found.candidates, 1);
    assert_string_equal(os_file_name_of(found.path), "card1");
    gpu_folder_find(&found, root, root, VENDOR_AMD, 0x1638);
    assert_string_equal(os_file_name_of(found.path), "card0");

    assert_int_equal(symlink("/dev/dri/renderD128", path_of("fd/8")), 0);
    gpu_folder_find(&found, root, root, VENDOR_AMD, 0);
    assert_int_equal(found.candidates, 2);
}

static void power_is_the_growth_of_energy(void **state)
{
    (void)state;
    const char *energy = "class/drm/card0/device/hwmon/hwmon2/energy1_input";
    write_file("class/drm/card0/device/vendor", "0x8086\n");
    write_file(energy, "5000000000\n");
    struct system_sensors *sensors = system_sensors_create(root);
    system_sensors_find_gpu(sensors, VENDOR_INTEL, 0);
    struct readings readings = {0};
    system_sensors_read_gpu(sensors, NS_PER_S, &readings);
    assert_int_equal(readings.taken, 0);

    write_file(energy, "5090000000\n");
    system_sensors_read_gpu(sensors, 3 * NS_PER_S, &readings);
    assert_int_equal(readings.taken, 1 << SENSOR_GPU_POWER);
    assert_float_equal(readings.values[SENSOR_GPU_POWER], 45, 1e-3);
    system_sensors_destroy(sensors);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(of_two_gpus_of_one_maker_the_open_one_is_taken, make_root,
                                        remove_root),
        cmocka_unit_test_setup_teardown(power_is_the_growth_of_energy, make_root, remove_root),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
