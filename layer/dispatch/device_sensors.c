#include "layer/dispatch/device_sensors.h"

#include "runtime/sensors/readings.h"
#include "runtime/sensors/sensors.h"

static void read_budget(const struct device *device)
{
    VkPhysicalDeviceMemoryBudgetPropertiesEXT budget = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MEMORY_BUDGET_PROPERTIES_EXT};
    VkPhysicalDeviceMemoryProperties2 memory = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MEMORY_PROPERTIES_2, &budget};
    device->instance->get_memory_properties2(device->physical, &memory);

    const VkMemoryHeap *heaps = device->memory.memoryHeaps, *largest = NULL;
    for (const VkMemoryHeap *heap = heaps; heap < heaps + device->memory.memoryHeapCount; heap++) {
        if (heap->flags & VK_MEMORY_HEAP_DEVICE_LOCAL_BIT &&
            (!largest || heap->size > largest->size))
            largest = heap;
    }
    if (!largest || budget.heapBudget[largest - heaps] == 0)
        return;
    struct readings readings = {0};
    readings_add(&readings, SENSOR_MEMORY_USED, (double)budget.heapUsage[largest - heaps]);
    readings_add(&readings, SENSOR_MEMORY_BUDGET, (double)budget.heapBudget[largest - heaps]);
    readings_send(&readings);
}

void device_sensors_update(struct device *device, uint64_t now_ns)
{
    uint64_t due_ns = atomic_load_explicit(&device->next_sensors_ns, memory_order_relaxed);
    if (now_ns < due_ns || device->properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU ||
        !sensors_are_wanted() ||
        !atomic_compare_exchange_strong(&device->next_sensors_ns, &due_ns, sensors_next_ns(now_ns)))
        return;
    sensors_name_gpu(device->properties.vendorID, device->properties.deviceID);
    if (due_ns && device->abilities.memory_budget)
        read_budget(device);
}
