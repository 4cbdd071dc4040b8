"""Runs the programs of tests/gl."""
from harness import BUILD, execute, profile

PROGRAMS = BUILD / "tests" / "gl"
CASES = PROGRAMS / "gl_cases"
NO_SAMPLES = ("--sample", "off")


def profile_case(folder, name, context="compat", platform="surfaceless", settings=(), **options):
    """A case checks what it can see itself, and fails the run if that is not as it should be."""
    return profile(folder, CASES, name, context, platform, settings=(*NO_SAMPLES, *settings),
                   **options)


def profile_unchanged_case(folder, name, context="compat", **options):
    """Also checks that the case passes by itself, and prints the same."""
    bare = execute(CASES, name, context)
    run = profile_case(folder, name, context, **options)
    assert run.stdout == bare.stdout
    return run


def profile_fake(folder, name, context="es3", settings=(), **variables):
    """`variables` are those of tests/gl/fake_gles.h, in lower case and without their prefix."""
    env = {f"FAKE_GLES_{variable.upper()}": value for variable, value in variables.items()}
    env |= {"FAKE_GLES": PROGRAMS / "libfake_gles.so", "FAKE_GLES_VERSION": context[2]}
    return profile_case(folder, name, context, settings=settings, env=env)


def pass_ms(run):
    return {entry["label"]: entry["ms"] for entry in run.report["gpu"]["passes"]}


def warnings(run):
    return "\n".join(run.report["warnings"])
