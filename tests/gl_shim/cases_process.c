/* GL beside other things that a process does. */
#include <sys/wait.h>
#include <unistd.h>
#include <volk.h>

#include "tests/gl_shim/cases.h"

static void no_drawing(void)
{
    CHECK(glGetString(GL_RENDERER));
    CHECK(system("grep -qs drawprof /proc/$PPID/task/*/comm") != 0);
}

/* The second child makes a call that would end the pass that the parent has open. */
static void fork_and_exec(void)
{
    draw_frames(2);
    paint_square();
    for (int i = 0; i < 2; i++) {
        pid_t child = fork();
        if (child == 0 && i == 0)
            execlp("true", "true", NULL);
        if (child == 0) {
            glBindFramebuffer(GL_FRAMEBUFFER, 1);
            glDepthMask(GL_FALSE);
            _exit(0);
        }
        int status;
        CHECK(waitpid(child, &status, 0) == child && status == 0);
    }
    draw_frames(2);
}

static void with_vulkan(void)
{
    VkInstance instance;
    VkPhysicalDevice physical_device;
    VkDevice device;
    VkQueue queue;
    CHECK(volkInitialize() == VK_SUCCESS);
    VkInstanceCreateInfo instance_info = {VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO};
    CHECK(vkCreateInstance(&instance_info, NULL, &instance) == VK_SUCCESS);
    volkLoadInstance(instance);
    CHECK(vkEnumeratePhysicalDevices(instance, &(uint32_t){1}, &physical_device) >= 0);
    VkDeviceQueueCreateInfo queue_info = {VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                          .queueCount = 1, .pQueuePriorities = &(float){1}};
    VkDeviceCreateInfo device_info = {VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                      .queueCreateInfoCount = 1, .pQueueCreateInfos = &queue_info};
    CHECK(vkCreateDevice(physical_device, &device_info, NULL, &device) == VK_SUCCESS);
    vkGetDeviceQueue(device, 0, 0, &queue);

    VkCommandPool pool;
    VkCommandBuffer commands;
    VkCommandPoolCreateInfo pool_info = {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO};
    CHECK(vkCreateCommandPool(device, &pool_info, NULL, &pool) == VK_SUCCESS);
    VkCommandBufferAllocateInfo buffer_info = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                               .commandPool = pool, .commandBufferCount = 1};
    VkCommandBufferBeginInfo begin_info = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    CHECK(vkAllocateCommandBuffers(device, &buffer_info, &commands) == VK_SUCCESS &&
          vkBeginCommandBuffer(commands, &begin_info) == VK_SUCCESS &&
          vkEndCommandBuffer(commands) == VK_SUCCESS);
    VkSubmitInfo batch = {VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1,
                          .pCommandBuffers = &commands};
    for (int i = 0; i < 3; i++) {
        CHECK(vkQueueSubmit(queue, 1, &batch, VK_NULL_HANDLE) == VK_SUCCESS &&
              vkQueueWaitIdle(queue) == VK_SUCCESS);
        draw_frames(1);
    }
    vkDestroyCommandPool(device, pool, NULL);
    vkDestroyDevice(device, NULL);
    vkDestroyInstance(instance, NULL);
}

const struct test_case process_cases[] = {
    {"fork_and_exec", fork_and_exec},
    {"no_drawing", no_drawing},
    {"with_vulkan", with_vulkan},
    {NULL, NULL},
};
