"""Writes the layer's dispatch table, wrappers and look-up tables. Usage: VK_XML FOLDER"""
import re
import sys
from pathlib import Path
from typing import Iterable, Iterator

from stages import RELEASE_ABANDONED, command_entry, matches, stage_of, timed_call
from vulkan_commands import HOOKS, POLLS, STAGES, TIME_DRAW, Hook
from vulkan_registry import Command, Registry

DEVICE_DISPATCHERS = {"VkDevice", "VkQueue", "VkCommandBuffer"}
# Those that come thousands of times a frame.
HOT_STAGES = {"draw", "descriptors", "constants", "buffers", "pipeline", "state"}
HEADERS = """common/os/lock runtime/calls/call_timer layer/dispatch/generated
             layer/hud/hud layer/objects/buffer_work layer/objects/image layer/objects/pipeline
             layer/objects/queue layer/objects/swapchain layer/timing/pass_tracker
             layer/timing/secondaries layer/timing/submit_hooks""".split()


def hooks_of(command: Command) -> list[Hook]:
    return [hook for hook in HOOKS if matches(command.canonical, hook.patterns)]


def dispatch_header(commands: list[Command]) -> Iterator[str]:
    yield "#pragma once\n#include <vulkan/vulkan_core.h>\nstruct device_dispatch {"
    yield from (f"    PFN_{command.name} {command.name};" for command in commands)
    yield "};"


def function(command: Command, name: str, declarations: Iterable[str],
             body: list[str]) -> Iterator[str]:
    yield (f"static __attribute__((noinline)) VKAPI_ATTR {command.result} VKAPI_CALL {name}"
           f"({', '.join(declarations)})\n{{")
    yield from (f"    {line}" for line in body)
    yield "}"


def guarded(hook: Hook, statement: str) -> str:
    return f"if (UNLIKELY({hook.when})) {statement}" if hook.when else statement


def draws_of(command: Command) -> str:
    """A count that the GPU reads from a buffer is not known here, and is taken as one."""
    return "drawCount" if "drawCount" in command.parameters else "1"


def wrapper(command: Command, number: int) -> Iterator[str]:
    # The hooks call the layer's own state `device`.
    declarations = [re.sub(r"\bdevice$", "handle", each) for each in command.declarations]
    parameters = ["handle" if name == "device" else name for name in command.parameters]
    returns = command.result != "void"
    call = f"{'result = ' * returns}device->next.{command.name}({', '.join(parameters)});"
    stage = stage_of(command.canonical, STAGES)
    hooks = hooks_of(command)
    call = "".join(hook.inside for hook in hooks) + call

    body = [f"struct device *device = device_of({parameters[0]});"]
    body += [f"enum {{ COMMAND = COMMAND_FIRST_VULKAN + {number} }};"] * bool(stage)
    body += [f"{command.result} result;"] * returns
    body += [RELEASE_ABANDONED] * bool(hooks and command.dispatcher != "VkCommandBuffer")
    body += [guarded(hook, hook.before) for hook in hooks if hook.before]
    body += timed_call("COMMAND", stage, call) if stage else [call]
    buffer = "commandBuffer" if command.dispatcher == "VkCommandBuffer" else "NULL"
    body += [guarded(hook, hook.after.replace("{info}", parameters[:2][-1])
                     .replace("{buffer}", buffer)) for hook in hooks if hook.after]
    if stage == "draw":
        body += [f"buffer_work_add_draws(device, commandBuffer, COMMAND, {draws_of(command)});"]
    body += ["return result;"] * returns
    yield from function(command, f"wrap_{command.name}", declarations, body)


def has_shortcut(command: Command) -> bool:
    return (command.dispatcher == "VkCommandBuffer" and command.result == "void"
            and stage_of(command.canonical, STAGES) in HOT_STAGES
            and all(hook.when for hook in hooks_of(command)))


def shortcut(command: Command, number: int) -> Iterator[str]:
    """Serves the usual call without saving its arguments, and jumps to the wrapper for others."""
    arguments = ", ".join(command.parameters)
    is_draw = TIME_DRAW in hooks_of(command)
    unusual = [*(hook.when for hook in hooks_of(command) if hook != TIME_DRAW),
               *["!buffer_work"] * is_draw, "!call_timer_try_start(&timer, COMMAND)"]
    count_draws = [f"buffer_work->work.draws += MAX({draws_of(command)}, 1);",
                   f"call_timer_add_draws(COMMAND, {draws_of(command)});"]
    yield from function(command, f"shortcut_{command.name}", command.declarations, [
        f"struct device *device = device_of({command.parameters[0]});",
        f"enum {{ COMMAND = COMMAND_FIRST_VULKAN + {number} }};",
        "struct call_timer timer;",
        *["struct buffer_work *buffer_work = buffer_work_of_last_draw(commandBuffer);"] * is_draw,
        f"if (UNLIKELY({' || '.join(unusual)})) {{ wrap_{command.name}({arguments}); return; }}",
        *count_draws * is_draw,
        f"device->next.{command.name}({arguments});",
        "call_timer_stop(timer, COMMAND);"])


def wrappers_source(registry: Registry, declared: list[Command]) -> Iterator[str]:
    stages = {each: stage for each in declared if (stage := stage_of(each.canonical, STAGES))}
    numbers = {command: number for number, command in enumerate(stages)}
    wrapped = [each for each in declared if each in stages or hooks_of(each)]
    shortcuts = {each: f"shortcut_{each.name}" for each in stages if has_shortcut(each)}

    yield from (f'#include "{header}.h"' for header in HEADERS)
    for command in wrapped:
        yield from wrapper(command, numbers.get(command, 0))
    for command in shortcuts:
        yield from shortcut(command, numbers[command])

    yield "const struct command vulkan_commands[] = {"
    for command, stage in stages.items():
        yield command_entry(command.name, f"wrap_{command.name}", stage,
                            matches(command.name, POLLS), shortcuts.get(command, "0"))
    yield "};\nconst size_t vulkan_command_count = COUNT_OF(vulkan_commands);"
    yield '_Static_assert(COUNT_OF(vulkan_commands) < COMMAND_FIRST_GL, "too many commands");'

    yield "const struct device_function device_functions[] = {"
    for command in declared:
        entry = shortcuts.get(command, f"wrap_{command.name}")
        ours = f"(PFN_vkVoidFunction){entry}" if command in wrapped else "NULL"
        yield (f'{{"{command.name}", {ours}, offsetof(struct device_dispatch, {command.name}), '
               f"{int(command.name in registry.from_instance_extensions)}, "
               f"STAGE_{stages.get(command, 'app').upper()}}},")
    yield "};\nconst size_t device_function_count = COUNT_OF(device_functions);"


def tables_source(registry: Registry) -> Iterator[str]:
    yield '#include "layer/dispatch/generated.h"'
    yield "size_t chained_structure_size(VkStructureType type)\n{\n    switch (type) {"
    bases = {"VkDeviceCreateInfo", "VkSubmitInfo", "VkPresentInfoKHR",
             "VkGraphicsPipelineCreateInfo", "VkComputePipelineCreateInfo"}
    for s_type, name in registry.structures_extending(bases):
        yield f"    case {s_type}: return sizeof({name});"
    yield "    default: return 0;\n    }\n}"

    yield "const struct format_info *format_info_of(VkFormat format)\n{\n    switch (format) {"
    for each in registry.formats():
        block, planes = (", ".join(map(str, values or [0]))
                         for values in (each.block, each.plane_bytes))
        yield (f"    case {each.name}: {{ static const struct format_info found = "
               f'{{"{each.name.removeprefix("VK_FORMAT_")}", {{{block}}}, {each.block_bytes}, '
               f"{each.depth_bytes}, {{{planes}}}}}; return &found; }}")
    yield "    default: return NULL;\n    }\n}"


def main(registry_path: str, folder: str) -> None:
    registry = Registry(registry_path)
    declared = [command for command in registry.commands()
                if command.dispatcher in DEVICE_DISPATCHERS and command.name in registry.portable]
    outputs = {"dispatch.h": dispatch_header(declared),
               "wrappers.c": wrappers_source(registry, declared),
               "tables.c": tables_source(registry)}
    Path(folder).mkdir(parents=True, exist_ok=True)
    for name, lines in outputs.items():
        Path(folder, name).write_text("/* Generated from vk.xml. */\n" + "\n".join(lines) + "\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
