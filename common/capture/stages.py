"""Assigns commands to stages by name patterns, for the generators of both APIs."""
from fnmatch import fnmatchcase
from typing import Optional, Sequence

# A stage and its patterns, separated by white space. The first row that matches decides; a row
# without a stage leaves its commands unwrapped.
StageTable = Sequence[tuple[Optional[str], str]]

# Timed on the general path of a call timer. Must agree with stage_is_slow in stage.h.
SLOW_STAGES = frozenset({"submit", "wait", "present", "compile"})

# An exit handler may call a hook while the one that a signal has interrupted still holds locks.
RELEASE_ABANDONED = "os_mutexes_release_abandoned();"


def matches(name: str, patterns: str) -> bool:
    return any(fnmatchcase(name, pattern) for pattern in patterns.split())


def stage_of(name: str, table: StageTable) -> Optional[str]:
    return next((stage for stage, patterns in table if matches(name, patterns)), None)


def timed_call(command: str, stage: str, statement: str) -> list[str]:
    """The lines of C that run `statement` inside a call timer for the command number `command`."""
    if stage in SLOW_STAGES:
        return [f"struct thread *timer = call_timer_start_general({command});", statement,
                f"call_timer_stop_general(timer, {command});"]
    return [f"struct call_timer timer = call_timer_start({command});", statement,
            f"call_timer_stop(timer, {command});"]


def command_entry(name: str, wrapper: str, stage: str, polls: bool, shortcut: str = "0") -> str:
    """An initialiser for a struct command."""
    return (f'{{"{name}", (void (*)(void)){wrapper}, STAGE_{stage.upper()}, {int(polls)}, '
            f"(void (*)(void)){shortcut}}},")
