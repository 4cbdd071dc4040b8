"""The stage of each Vulkan command, and what the layer does around it."""
from typing import NamedTuple

from stages import StageTable

STAGES: StageTable = [
    (None, "vkDestroyDevice"),
    ("draw", "vkCmdDraw*"),
    ("dispatch", """vkCmdDispatch* vkCmdTraceRays* vkCmdBuild* vkCmd*LaunchKernel*
                    vkCmdSubpassShading* vkCmdOpticalFlowExecute*"""),
    ("clear", "vkCmdClear* vkCmdFillBuffer"),
    ("resources", "vkCreateEvent vkCreateQueryPool vkCreateDescriptor*"),
    ("resources", "vkDestroyEvent vkDestroyQueryPool vkDestroyDescriptor*"),
    ("query", """vk*Query vkCmd*QueryIndexed* vk*QueryPool vk*QueryPoolResults vkCmdWriteTimestamp*
                 vkCmdWrite*Properties*"""),
    ("descriptors", """vkCmd*Descriptor* vk*DescriptorSets vkUpdateDescriptor* vkResetDescriptorPool
                       vkGetDescriptorEXT vkWrite*Descriptors* vkCmdBind*Heap*"""),
    ("constants", "vkCmdPushConstants* vkCmdPushData*"),
    ("buffers", "vkCmdBindVertexBuffers* vkCmdBindIndexBuffer* vkCmdBindTransformFeedbackBuffers*"),
    ("pipeline", "vkCmdBindPipeline* vkCmdBindShaders*"),
    ("barrier", "vkCmdPipelineBarrier* vk*Event vkCmd*Event2* vkCmdWaitEvents* vkGetEventStatus "
                "vkTransitionImageLayout*"),
    ("state", "vkCmdSet* vkCmdBind* vkCmd*ConditionalRendering* vkCmd*TransformFeedback*"),
    ("targets", "vkCmdBeginRender* vkCmdEndRender* vkCmdNextSubpass*"),
    ("upload", """vkCmdCopyBuffer vkCmdCopyBuffer2* vkCmdCopyBufferToImage* vkCmdUpdateBuffer
                  vk*CopyMemoryToImage* vkCmdCopyMemoryIndirect*"""),
    ("readback", "vkCmdCopyImageToBuffer* vkCopyImageToMemory*"),
    ("copy", "vkCmdCopy* vkCmdBlit* vkCmdResolve* vkCmdDecompress* vkCopy*"),
    ("compile", """vkCreateShaderModule vkCreateShaders* vkCreate*Pipelines* vkCompileDeferred*
                   vkCreatePipelineBinaries*"""),
    ("commands", "vkCmd* vk*CommandBuffer* vk*CommandPool vkTrimCommandPool*"),
    ("submit", "vkQueueSubmit* vkQueueBindSparse vkSignalSemaphore*"),
    ("wait", "vkWait* vk*WaitIdle vkGetFenceStatus vkGetSemaphoreCounterValue* vkLatencySleep* "
             "vkAntiLagUpdate*"),
    ("present", "vkAcquireNextImage* vkQueuePresent*"),
    ("resources", """vkCreate* vkDestroy* vkAllocate* vkFree* vkMapMemory* vkUnmapMemory* vkBind*
                     vk*MappedMemoryRanges vkResetFences vkBuild*"""),
]

# Waits that return at once.
POLLS = "vkGet*"


class Hook(NamedTuple):
    """
    C statements around the commands whose canonical names match. They see `device`, the
    parameters, COMMAND and, after the call, `result`; {info} is the second parameter. They stand
    outside the timer, so that it times the driver alone, except `inside`, which precedes the call.
    With `when`, a condition that is rarely true, they run only if it is. {buffer} is the command
    buffer or NULL.
    """
    patterns: str
    before: str = ""
    after: str = ""
    inside: str = ""
    when: str = ""


def _created(statement: str) -> str:
    return f"if (result == VK_SUCCESS) {statement}"


def _prepare_submit(second_form: str) -> str:
    return ("struct queue *held = NULL; pSubmits = "
            f"submit_prepare(device, queue, submitCount, pSubmits, {second_form}, &held);")


def _count_submit(function: str) -> str:
    return f"struct submitted_work work = {function}(device, submitCount, pSubmits);"


def _pipelines(kind: str) -> Hook:
    return Hook(f"vkCreate{kind}Pipelines",
                f"struct pipeline_request *request = pipeline_request_{kind.lower()}"
                "(device, pipelineCache, createInfoCount, &pCreateInfos);",
                f"pipelines_track_{kind.lower()}"
                "(device, request, createInfoCount, pCreateInfos, pPipelines);")


def _bytes(expression: str) -> str:
    return f"buffer_work_add_bytes(device, {{buffer}}, COMMAND, {expression});"


def _tracked(function: str, *arguments: str) -> str:
    """Calls the function with the command buffer's state, if it has any."""
    return ("{ struct command_buffer *tracked = command_buffer_tracked(device, commandBuffer); "
            f"if (tracked) {function}({', '.join(['tracked', *arguments])}); }}")


_BUFFER = "device, commandBuffer"

# A draw's shortcut need not check for this one: buffer_work.c keeps such draws from it.
TIME_DRAW = Hook("vkCmdDraw*", _tracked("pass_tracker_begin_draw"),
                 _tracked("pass_tracker_end_draw"), when="device->times_draws")

HOOKS = [
    Hook("vkGetDeviceQueue", after="queue_track(device, *pQueue, queueFamilyIndex, queueIndex);"),
    Hook("vkGetDeviceQueue2", after="queue_track(device, *pQueue, pQueueInfo->queueFamilyIndex, "
                                    "pQueueInfo->queueIndex);"),
    Hook("vkQueueSubmit", _count_submit("buffer_work_of_batches")),
    Hook("vkQueueSubmit2", _count_submit("buffer_work_of_batches2")),
    Hook("vkQueueSubmit", _prepare_submit("false"), "submit_finish(held, result);"),
    Hook("vkQueueSubmit2", _prepare_submit("true"), "submit_finish(held, result);"),
    Hook("vkQueueSubmit vkQueueSubmit2",
         after=_created("buffer_work_submitted(device, queue, &work);")),
    Hook("vk*WaitIdle", after="buffer_work_finished(device);"),
    Hook("vkQueueBeginDebugUtilsLabelEXT", "queue_label(device, queue, pLabelInfo);"),
    Hook("vkQueueEndDebugUtilsLabelEXT", "queue_label(device, queue, NULL);"),

    Hook("vkCreateSwapchainKHR", "swapchain_retire(device, pCreateInfo->oldSwapchain);",
         _created("swapchain_track(device, pCreateInfo, *pSwapchain);")),
    Hook("vkGetSwapchainImagesKHR",
         after="if (result >= 0 && pSwapchainImages) swapchain_track_images(device, swapchain, "
               "*pSwapchainImageCount, pSwapchainImages);"),
    Hook("vkDestroySwapchainKHR", "swapchain_forget(device, swapchain);"),
    Hook("vkAcquireNextImageKHR", after="swapchain_acquired(device, swapchain);"),
    Hook("vkAcquireNextImage2KHR", after="swapchain_acquired(device, pAcquireInfo->swapchain);"),
    Hook("vkQueuePresentKHR", "struct present_request request; "
         "pPresentInfo = swapchain_presenting(device, pPresentInfo, &request);",
         "swapchain_presented(device, pPresentInfo, &request, result);"),

    Hook("vkGetDeviceQueue", after="hud_queue_track(device, *pQueue, queueFamilyIndex);"),
    Hook("vkGetDeviceQueue2",
         after="hud_queue_track(device, *pQueue, pQueueInfo->queueFamilyIndex);"),
    Hook("vkCreateSwapchainKHR",
         "struct hud_swapchain_request hud; "
         "pCreateInfo = hud_swapchain_ask(device, pCreateInfo, &hud);",
         _created("hud_swapchain_track(device, &hud, *pSwapchain);")),
    Hook("vkDestroySwapchainKHR",
         "struct hud_swapchain *hud = hud_swapchain_forget(device, swapchain);",
         "hud_swapchain_release(hud);"),
    # A driver may block in whichever call takes the program's semaphores. That is present time.
    Hook("vkQueuePresentKHR", "struct hud_present hud;", "hud_present_end(device, &hud, result);",
         inside="pPresentInfo = hud_present_begin(device, queue, pPresentInfo, &hud);"),
    Hook("vkCreateImage", "VkImageUsageFlags usage = pCreateInfo->usage; VkImageCreateInfo hud; "
                          "pCreateInfo = hud_image_ask(device, pCreateInfo, &hud);",
         _created("hud_image_track(device, *pImage, usage, pCreateInfo->usage);")),
    Hook("vkDestroyImage", "hud_image_forget(device, image);"),
    Hook("vkCreateImageView",
         "struct hud_view_request hud; pCreateInfo = hud_view_ask(device, pCreateInfo, &hud);"),

    Hook("vkCreateCommandPool",
         after=_created("command_pool_track(device, pCreateInfo, *pCommandPool);")),
    Hook("vkResetCommandPool", "command_pool_reset(device, commandPool);"),
    Hook("vkDestroyCommandPool", "command_pool_forget(device, commandPool);"),
    Hook("vkAllocateCommandBuffers",
         after=_created("command_buffers_track(device, pAllocateInfo, pCommandBuffers);")),
    Hook("vkFreeCommandBuffers",
         "command_buffers_forget(device, commandBufferCount, pCommandBuffers);"),
    Hook("vkResetCommandBuffer", f"command_buffer_reset({_BUFFER});"),
    Hook("vkBeginCommandBuffer",
         after=_created(f"pass_tracker_begin_buffer({_BUFFER}, pBeginInfo);")),
    Hook("vkBeginCommandBuffer", f"buffer_work_begin({_BUFFER});"),
    Hook("vkCmdExecuteCommands",
         f"buffer_work_add_secondaries({_BUFFER}, commandBufferCount, pCommandBuffers);"),
    Hook("vkEndCommandBuffer", _tracked("pass_tracker_end_buffer")),
    Hook("vkCmdExecuteCommands",
         _tracked("secondaries_execute", "&commandBufferCount, &pCommandBuffers"),
         _tracked("secondaries_executed")),

    Hook("vkCreateRenderPass",
         after=_created("render_pass_track(device, pCreateInfo, *pRenderPass);")),
    Hook("vkCreateRenderPass2",
         after=_created("render_pass_track2(device, pCreateInfo, *pRenderPass);")),
    Hook("vkDestroyRenderPass", "render_pass_forget(device, renderPass);"),
    Hook("vkCmdBeginRenderPass",
         _tracked("pass_tracker_begin_pass", "pRenderPassBegin", "contents")),
    Hook("vkCmdBeginRenderPass2",
         _tracked("pass_tracker_begin_pass", "pRenderPassBegin", "pSubpassBeginInfo->contents")),
    Hook("vkCmdBeginRenderPass vkCmdNextSubpass",
         after=_tracked("pass_tracker_enter_subpass", "contents")),
    Hook("vkCmdBeginRenderPass2 vkCmdNextSubpass2",
         after=_tracked("pass_tracker_enter_subpass", "pSubpassBeginInfo->contents")),
    Hook("vkCmdBeginRendering", _tracked("pass_tracker_begin_rendering", "pRenderingInfo"),
         _tracked("pass_tracker_enter_rendering", "pRenderingInfo")),
    Hook("vkCmdNextSubpass* vkCmdEndRender*", _tracked("pass_tracker_leave_subpass")),
    Hook("vkCmdEndRender*", after=_tracked("pass_tracker_end_pass")),

    Hook("vkCmdDrawMesh* vkCmdDrawCluster* vkCmdExecuteGenerated*",
         _tracked("pass_tracker_stop_counting"), when="device->counts"),
    Hook("vkCmdBeginQuery*", _tracked("pass_tracker_stop_counting"),
         when="device_gives_way(device)"),
    TIME_DRAW,
    Hook("vkCmdDispatch*", _tracked("pass_tracker_begin_dispatch", "true"),
         _tracked("pass_tracker_end_dispatch", "BIND_POINT_COMPUTE")),
    Hook("vkCmdTraceRays*", _tracked("pass_tracker_begin_dispatch", "false"),
         _tracked("pass_tracker_end_dispatch", "BIND_POINT_RAYS")),
    Hook("vkCmdBuild* vkCmdExecuteGenerated*", _tracked("pass_tracker_begin_dispatch", "false"),
         _tracked("pass_tracker_end_dispatch", "BIND_POINT_NONE")),
    Hook("""vkCmdCopyBuffer* vkCmdCopyImage* vkCmdCopyMemory* vkCmdCopyAcceleration* vkCmdBlit*
            vkCmdResolve* vkCmdUpdateBuffer vkCmdFillBuffer vkCmdClear*Image vkCmdDecompress*""",
         _tracked("pass_tracker_begin_transfer")),
    Hook("vkCmdPipelineBarrier*", _tracked("pass_tracker_begin_barrier")),
    # A copy of results may wait for the queries of another queue.
    Hook("vkCmdWaitEvents* vkCmdCopyQueryPoolResults*", _tracked("pass_tracker_begin_wait")),
    Hook("vkCmdBeginVideoCoding*", _tracked("pass_tracker_lose_track")),
    Hook("vkCmdBeginDebugUtilsLabelEXT",
         _tracked("pass_tracker_push_label", "pLabelInfo->pLabelName")),
    Hook("vkCmdDebugMarkerBeginEXT",
         _tracked("pass_tracker_push_label", "pMarkerInfo->pMarkerName")),
    Hook("vkCmdEndDebugUtilsLabelEXT vkCmdDebugMarkerEndEXT", _tracked("pass_tracker_pop_label")),
    Hook("vkCmdPushConstants", _tracked("pass_tracker_push_constants", "stageFlags"),
         when="device->queries_need_pipelines"),
    Hook("vkCreateQueryPool", "device_give_way_to_queries(device, pCreateInfo->queryType);"),

    Hook("vkCreateImage", after=_created("image_track(device, *pImage, pCreateInfo->format, "
                                         "pCreateInfo->arrayLayers);")),
    Hook("vkDestroyImage", "image_forget(device, image);"),
    Hook("vkCreateImageView",
         after=_created("image_view_track(device, *pView, pCreateInfo->format);")),
    Hook("vkDestroyImageView", "image_view_forget(device, imageView);"),
    Hook("vkCmdUpdateBuffer", after=_bytes("dataSize")),
    Hook("vkCmdCopyBuffer", after=_bytes("BUFFER_COPY_BYTES(regionCount, pRegions)")),
    Hook("vkCmdCopyBuffer2", after=_bytes(
        "BUFFER_COPY_BYTES(pCopyBufferInfo->regionCount, pCopyBufferInfo->pRegions)")),
    Hook("vkCmdCopyBufferToImage",
         after=_bytes("IMAGE_COPY_BYTES(device, dstImage, regionCount, pRegions)")),
    Hook("vkCmdCopyImageToBuffer",
         after=_bytes("IMAGE_COPY_BYTES(device, srcImage, regionCount, pRegions)")),
    Hook("vkCmdCopyBufferToImage2 vkCopyMemoryToImage vkCopyMemoryToImageEXT", after=_bytes(
        "IMAGE_COPY_BYTES(device, {info}->dstImage, {info}->regionCount, {info}->pRegions)")),
    Hook("vkCmdCopyImageToBuffer2 vkCopyImageToMemory vkCopyImageToMemoryEXT", after=_bytes(
        "IMAGE_COPY_BYTES(device, {info}->srcImage, {info}->regionCount, {info}->pRegions)")),

    Hook("vkCreateShaderModule",
         after=_created("shader_module_track(device, pCreateInfo, *pShaderModule);")),
    Hook("vkDestroyShaderModule", "shader_module_forget(device, shaderModule);"),
    _pipelines("Graphics"),
    _pipelines("Compute"),
    Hook("vkCreateRayTracingPipelinesKHR", after=_created(
        "pipelines_track_rays(device, createInfoCount, pCreateInfos, pPipelines);")),
    Hook("vkCreateShadersEXT", after=_created(
        "shader_objects_track(device, createInfoCount, pCreateInfos, pShaders);")),
    Hook("vkDestroyPipeline", "pipeline_forget(device, HANDLE_KEY(pipeline));"),
    Hook("vkDestroyShaderEXT", "pipeline_forget(device, HANDLE_KEY(shader));"),
    Hook("vkCmdBindPipeline",
         f"pipeline_bind({_BUFFER}, pipelineBindPoint, HANDLE_KEY(pipeline));"),
    Hook("vkCmdBindShadersEXT", f"shader_objects_bind({_BUFFER}, stageCount, pStages, pShaders);"),
    Hook("vkSetDebugUtilsObjectNameEXT", "pipeline_name(device, pNameInfo->objectType, "
                                         "pNameInfo->objectHandle, pNameInfo->pObjectName);"),
    Hook("vkDebugMarkerSetObjectNameEXT",
         "pipeline_name(device, (VkObjectType)pNameInfo->objectType, "
         "pNameInfo->object, pNameInfo->pObjectName);"),
]
