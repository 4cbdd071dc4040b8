"""What the shim does around a command, besides timing it."""
import re
from typing import NamedTuple, Optional

from gl_registry import Command
from gl_stages import (CREATE_CONTEXT, LOOK_UPS, MAKE_CURRENT, SWAPS, WGL_CREATE_CONTEXT,
                       WGL_MAKE_CURRENT, WGL_SWAPS)
from stages import matches


class Hook(NamedTuple):
    """C statements around a call, whose value is `result`.

    `first` and `last` run inside the timer, and `before` and `after` outside it. Whatever may end a
    span belongs inside: on a software renderer that does the driver's work, and not the program's.

    In them, {a|b|0} is the first of these that is a parameter of the command, or else the
    constant. A hook does not apply to a command that lacks its parameters. {command} is its
    number, {winsys} its window system, and {succeeded} what its result says.
    """
    patterns: str  # of names, or stage:NAME
    first: str = ""
    last: str = ""
    before: str = ""
    after: str = ""
    unless: str = ""  # patterns of names to leave out


def watched(patterns: str, begin: str) -> Hook:
    return Hook(patterns, f"bool watched = {begin};", "if (UNLIKELY(watched)) gl_call_end();")


PIXELS = "gl_pixel_bytes({format}, {type}, {width}, {height|1}, {depth|1})"
SIZE = "{width}, {height|1}, {internalformat|internalFormat}"

# Of these, the first that applies decides how a command's work is timed on the GPU.
GPU_TIMING = [
    Hook("glBegin", "gl_primitive_begin({mode});"),
    Hook("glEnd", last="gl_primitive_end();"),
    watched("glCallList*", "gl_list_call_begin()"),
    watched("stage:draw", "gl_draw_begin()"),
    watched("glClear glClearBuffer[fiu]*", "gl_clear_begin()"),
    watched("glClearNamedFramebuffer*", "gl_named_clear_begin({framebuffer})"),
    watched("stage:clear", "gl_task_begin(GL_TASK_CLEAR)"),
    watched("stage:dispatch", "gl_task_begin(GL_TASK_DISPATCH)"),
    watched("glBlit* glResolveMultisample*", "gl_task_begin(GL_TASK_BLIT)"),
    watched("glGenerate*Mipmap*", "gl_task_begin(GL_TASK_MIPMAPS)"),
    watched("stage:copy", "gl_task_begin(GL_TASK_COPY)"),
    watched("stage:upload", "gl_image_upload_begin({command}, {imageSize}, {data|bits})"),
    watched("stage:upload", f"gl_image_upload_begin({{command}}, {PIXELS}, {{pixels}})"),
    watched("stage:upload", "gl_buffer_upload_begin({command}, {size}, {data})"),
    Hook(SWAPS, "struct gl_present present = gl_present_begin((uintptr_t){drawable|surface});",
         after="gl_present_end(&present, {succeeded});"),
    Hook(WGL_SWAPS, "struct gl_present present = gl_present_begin(wgl_drawable_of({hdc}));",
         after="gl_present_end(&present, {succeeded});"),
    Hook("glFinish glXWaitGL eglWaitGL eglWaitClient", "gl_flush_begin(gl_current);",
         after="gl_finish_end();"),
    Hook("glFlush", "gl_flush_begin(gl_current);", after="gl_submit_end();"),
    Hook("glFenceSync*", "gl_fence_begin(gl_current);", after="gl_fence_made(result);"),
    Hook("glClientWaitSync*", "gl_fence_begin(gl_current);",
         after="gl_fence_wait_end({sync}, result == GL_ALREADY_SIGNALED || "
               "result == GL_CONDITION_SATISFIED);"),
    Hook("glFinish* eglClientWaitSync*", "gl_fence_begin(gl_current);", after="gl_submit_end();"),
    Hook("glWaitSync* glWaitSemaphore*", "gl_server_wait_begin(gl_current);"),
    Hook("glSignalSemaphore* glXWaitFor* glXWaitVideoSync* *DelayBeforeSwapNV wglWaitFor*",
         "gl_submit_begin(gl_current);"),
    Hook("glRead*Pixels* glGet*Image*", "gl_submit_begin(gl_current);",
         after="gl_read_pixels_end();", unless="*Handle* *Parameter*"),
    Hook("stage:readback", "gl_submit_begin(gl_current);", after="gl_submit_end();"),
    Hook("glGetQueryObject*", "if ({pname} == GL_QUERY_RESULT) gl_submit_begin(gl_current);"),
    Hook("glMap*BufferRange*", "if ({access} & GL_MAP_READ_BIT) gl_submit_begin(gl_current);"),
    Hook("glMap*Buffer*", "if ({access} != GL_WRITE_ONLY) gl_submit_begin(gl_current);"),
]

# Of these, all that apply.
TRACKING = [
    Hook(LOOK_UPS, after="result = gl_entry_offer((const char *){procName|procname}, result);"),

    Hook(CREATE_CONTEXT, after="gl_context_created({winsys}, {dpy}, result, "
                               "{share_context|share_list|shareList});"),
    Hook(MAKE_CURRENT, before="gl_context_leaving({ctx}, (uintptr_t){draw|drawable});",
         after="if (result) gl_context_entered({winsys}, {command}, {dpy}, {ctx}, "
         "(uintptr_t){draw|drawable});"),
    Hook("eglReleaseThread", before="gl_context_leaving(NULL, 0);",
         after="if (result) gl_context_entered({winsys}, {command}, NULL, NULL, 0);"),
    Hook("glXDestroyContext eglDestroyContext",
         before="gl_context_destroying({winsys}, {dpy}, {ctx});"),
    Hook("eglTerminate", before="gl_context_destroying_all({winsys}, {dpy});"),
    Hook("glXDestroyWindow glXDestroyPbuffer eglDestroySurface",
         after="gl_surface_destroyed((uintptr_t){win|pbuf|surface});"),

    Hook(LOOK_UPS,
         after="if (wgl_is_function(result)) result = gl_entry_offer({lpszProc}, result);"),
    Hook(WGL_CREATE_CONTEXT,
         after="gl_context_created({winsys}, NULL, result, {hShareContext|0});"),
    Hook("wglShareLists",
         after="if (result) gl_context_shared({winsys}, {hrcSrvShare}, {hrcSrvSource});"),
    # One that fails may have released the old context.
    Hook(WGL_MAKE_CURRENT,
         before="uintptr_t drawable = {newContext|hglrc} ? wgl_drawable_of({hDc|hDrawDC}) : 0; "
         "gl_context_leaving({newContext|hglrc}, drawable);",
         after="if (result || !wgl_has_current_context()) gl_context_entered({winsys}, {command}, "
         "NULL, result ? {newContext|hglrc} : NULL, drawable);"),
    Hook("wglDeleteContext", before="gl_context_destroying({winsys}, NULL, {oldContext});",
         after="if (!wgl_has_current_context()) "
               "gl_context_entered({winsys}, {command}, NULL, NULL, 0);"),
    Hook("wglSwapIntervalEXT",
         after="if (result && gl_current) "
               "gl_swap_interval_set(gl_current->drawable, llabs({interval}));"),

    # A negative interval lets late swaps tear in GLX, and is raised to 0 in EGL.
    Hook("glXSwapIntervalEXT", after="gl_swap_interval_set({drawable}, llabs({interval}));"),
    Hook("glXSwapIntervalMESA glXSwapIntervalSGI",
         after="if (result == 0 && gl_current) "
               "gl_swap_interval_set(gl_current->drawable, {interval});"),
    Hook("eglSwapInterval", after="if (result && gl_current) "
                                  "gl_swap_interval_set(gl_current->drawable, {interval});"),

    Hook("glFlush glFinish glXWaitGL eglWaitGL eglWaitClient",
         after="gl_surface_handed_over({command}, true);"),
    Hook("glFenceSync* glClientWaitSync* eglClientWaitSync*",
         after="gl_surface_handed_over({command}, false);"),
    Hook("stage:readback", after="gl_surface_handed_over({command}, false);"),

    # In the *Count commands, `drawcount` is the place of the count in a buffer.
    Hook("glMulti*Draw*", unless="*Count*",
         after="call_timer_add_draws({command}, {drawcount|drawCount|primcount});"),

    # The panel lies outside what the program has damaged.
    Hook("eglSwapBuffersWithDamage*",
         "if ({n_rects} > 0 && panel_is_on()) {n_rects} = 0;"),

    Hook("glNewList", "gl_list_begin({list}, {mode});"),
    Hook("glEndList", after="gl_list_end();"),

    Hook("glBeginQuery* glQueryCounter*", "gl_query_starting({target}, {id});"),
    Hook("glEndQuery* glGetQueryiv* glGetQueryIndexediv", "gl_query_target_named({target});"),
    Hook("glIsQuery* glGetQueryObject* glGetQueryBufferObject* glBeginConditionalRender*",
         "gl_queries_named(1, &{id});"),
    Hook("glDeleteQueries*", "gl_queries_named({n}, {ids});"),
    Hook("glGenPerfMonitorsAMD glCreatePerfQueryINTEL", before="gl_program_counts_hardware();"),
    Hook("glGetBooleanv glGetFloatv glGetIntegerv glGetInteger64v*",
         after="if ({pname} == GL_GPU_DISJOINT_EXT && {data|params} && "
               "gl_disjoint_exchange(*{data|params} != 0)) *{data|params} = 1;"),

    Hook("stage:readback", after=f"gl_count_bytes({{command}}, {PIXELS});"),
    Hook("glGet*BufferSubData*", after="gl_count_bytes({command}, {size});"),
]

# Likewise, but they run only with a current context that drawprof follows.
CONTEXT_STATE = [
    Hook("glBindFramebuffer*", "gl_framebuffer_bind({target}, {framebuffer});"),
    Hook("glDeleteFramebuffers*", "gl_framebuffers_delete({n}, {framebuffers});"),
    Hook("glFramebufferTexture*", "gl_framebuffer_attach_bound({target}, {attachment}, "
         "(struct gl_attachment){GL_TEXTURE, {texture}, {level}, {numViews|0}});"),
    Hook("glFramebufferRenderbuffer*", "gl_framebuffer_attach_bound({target}, {attachment}, "
         "(struct gl_attachment){GL_RENDERBUFFER, {renderbuffer}});"),
    Hook("glNamedFramebufferTexture*", "gl_framebuffer_attach({framebuffer}, {attachment}, "
         "(struct gl_attachment){GL_TEXTURE, {texture}, {level}, {numViews|0}});"),
    Hook("glNamedFramebufferRenderbuffer*", "gl_framebuffer_attach({framebuffer}, {attachment}, "
         "(struct gl_attachment){GL_RENDERBUFFER, {renderbuffer}});"),

    Hook("glTexImage[23]D* glTexStorage[23]D* glCopyTexImage2D* glRenderbufferStorage*",
         after=f"if ({{level|0}} == 0) gl_image_define_bound({{target}}, {SIZE});"),
    Hook("glTextureImage[23]D* glTextureStorage[23]D*",
         after=f"if ({{level|0}} == 0) gl_image_define(GL_TEXTURE, {{texture}}, {SIZE});"),
    Hook("glNamedRenderbufferStorage*",
         after=f"gl_image_define(GL_RENDERBUFFER, {{renderbuffer}}, {SIZE});"),
    Hook("glDeleteTextures*", after="gl_images_delete(GL_TEXTURE, {n}, {textures});"),
    Hook("glDeleteRenderbuffers*",
         after="gl_images_delete(GL_RENDERBUFFER, {n}, {renderbuffers});"),

    Hook("glUseProgram glUseProgramObjectARB", "gl_program_use({program|programObj});"),
    Hook("glCreateShader glCreateShaderObjectARB",
         after="gl_shader_created(result, {type|shaderType});"),
    Hook("glShaderSource*",
         after="gl_shader_sourced({shader|shaderObj}, {count}, {string}, {length});"),
    Hook("glAttachShader glAttachObjectARB",
         after="gl_shader_attach({program|containerObj}, {shader|obj});"),
    Hook("glDetachShader glDetachObjectARB",
         before="gl_shader_detach({program|containerObj}, {shader|attachedObj});"),
    Hook("glDeleteShader glDeleteObjectARB", before="gl_shader_delete({shader|obj});"),
    Hook("glLinkProgram*", after="gl_program_linked({program|programObj});"),
    Hook("glCreateShaderProgramv*",
         after="gl_program_made_from_source(result, {type}, {count}, "
               "(const GLchar *const *){strings});"),
    Hook("glProgramBinary*", after="gl_program_made_from_binary({program}, {binary}, {length});"),
    Hook("glShaderBinary",
         after="gl_shaders_made_from_binary({count}, {shaders}, {binary}, {length});"),
    Hook("glCreateProgram glCreateProgramObjectARB", after="gl_program_forget(result);"),
    Hook("glDeleteProgram glDeleteObjectARB", "gl_program_forget({program|obj});"),
    Hook("glBindProgramPipeline*", "gl_program_pipeline_bind({pipeline});"),
    Hook("glUseProgramStages*", "gl_program_pipeline_use({pipeline}, {stages}, {program});"),
    Hook("glDeleteProgramPipelines*", "gl_program_pipelines_delete({n}, {pipelines});"),

    Hook("glGetError", after="result = gl_error_exchange(result);"),
    Hook("glBufferData*", "gl_current->lends_memory |= {target} == GL_PINNED_MEMORY_TARGET;"),
    Hook("glPushDebugGroup*", "gl_debug_group_push({source}, {length}, {message});"),
    Hook("glPushGroupMarkerEXT", "gl_group_push({length} ? {length} : -1, {marker});"),
    Hook("glPopDebugGroup* glPopGroupMarkerEXT", "gl_group_pop();"),
    Hook("glObjectLabel* glGetObjectLabel glGetObjectLabelKHR",
         "if ({identifier} == GL_QUERY) gl_queries_named(1, &{name});"),
    Hook("glObjectLabel*", after="gl_object_label({identifier}, {name}, {length}, {label});"),
    Hook("glLabelObjectEXT",
         after="gl_object_label({type}, {object}, {length} ? {length} : -1, {label});"),
]

# Where draws have no wrappers, a pass begins after these, and after those of GPU_TIMING.
REOPENING = [
    Hook(f"{MAKE_CURRENT} {WGL_MAKE_CURRENT}", after="if (result) gl_expect_draws();"),
    Hook("stage:targets", after="gl_expect_draws();"),
    Hook("glDeleteFramebuffers* glEndList", after="gl_expect_draws();"),
]

# WGL tells why it failed by GetLastError. These go outside and inside all other hooks.
KEEP_ERROR = (
    Hook("", before="os_error_state error = os_save_error();", after="os_restore_error(error);"),
    Hook("", "os_restore_error(error);", "error = os_save_error();"),
)

# Without data these only allocate, and are then a command of their own in the stage `resources`.
ALLOCATIONS = [
    ("gl*BufferData* gl*BufferStorage*", "!{data}"),
    ("gl*TexImage?D* gl*TextureImage?D*", "!{pixels|data|bits} && !gl_has_unpack_buffer()"),
]


def fill(text: str, values: dict[str, str]) -> Optional[str]:
    """The text with its placeholders replaced, or None if one has no value."""
    placeholder = r"\{([\w|]+)\}"
    chosen = {}
    for choices in re.findall(placeholder, text):
        found = [values.get(each, each) for each in choices.split("|")
                 if each in values or each.isdigit()]
        if not found:
            return None
        chosen[choices] = found[0]
    return re.sub(placeholder, lambda match: chosen[match[1]], text)


def only_allocates(command: Command, stage: str) -> Optional[str]:
    """The condition under which an upload moves no data, if there is one."""
    for patterns, condition in ALLOCATIONS:
        if stage == "upload" and matches(command.name, patterns):
            return fill(condition, {name: name for name in command.parameters})
    return None


def hooks_of(command: Command, stage: str, number: str) -> list[Hook]:
    """The hooks of a command with their placeholders filled, outermost first."""
    values = {name: name for name in command.parameters} | {
        "command": number,
        "winsys": f"GL_WINSYS_{command.name[:3].upper()}",
        "succeeded": {"void": "true", "int64_t": "result >= 0"}.get(command.result_type, "result"),
    }

    def applied(hooks: list[Hook]) -> list[Hook]:
        filled = [[fill(text, values) for text in hook[1:]] for hook in hooks
                  if (matches(command.name, hook.patterns) or hook.patterns == f"stage:{stage}")
                  and not matches(command.name, hook.unless)]
        return [Hook(command.name, *map(str, texts)) for texts in filled if None not in texts]

    with_context = [
        Hook(hook.patterns, *(text and f"if (gl_current) {{ {text} }}" for text in hook[1:5]))
        for hook in applied(CONTEXT_STATE)]
    timing = applied(GPU_TIMING)[:1]
    reopening = applied(REOPENING)
    if timing and stage not in ("draw", "buffers"):
        reopening = [Hook(command.name, after="gl_expect_draws();")]
    hooks = reopening + applied(TRACKING) + with_context + timing
    return [KEEP_ERROR[0], *hooks, KEEP_ERROR[1]] if command.name.startswith("wgl") else hooks
