"""Runs the programs of tests/gl_shim."""
from harness import BUILD, execute, profile, require

PROGRAMS = BUILD / "tests" / "gl_shim"
CASES = PROGRAMS / "gl_cases"
NO_SAMPLES = ("--sample", "off")
SCENE_CALLS = {
    "glDrawArrays": 15, "glDrawElements": 20, "glClear": 6, "glUniform4f": 36, "glTexSubImage2D": 5,
    "glReadPixels": 10, "glBindFramebuffer": 11, "glLinkProgram": 1, "glGetError": 1, "glFlush": 0,
    "glQueryCounter": 0, "glGenQueries": 0}


def require_context(context):
    """Debian 13 builds Mesa without ES 1."""
    require(context != "es1" or execute(CASES, "no_drawing", context, status=None).returncode == 0,
            "OpenGL ES 1")


def profile_case(folder, name, context="compat", platform="surfaceless", settings=(), **options):
    """A case checks what it can see itself, and fails the run if that is not as it should be."""
    return profile(folder, CASES, name, context, platform, settings=(*NO_SAMPLES, *settings),
                   **options)


def profile_unchanged_case(folder, name, context="compat", **options):
    """Also checks that the case passes by itself, and prints the same."""
    require_context(context)
    bare = execute(CASES, name, context)
    run = profile_case(folder, name, context, **options)
    assert run.stdout == bare.stdout
    return run


def profile_fake(folder, name, context="es3", settings=(), **variables):
    """`variables` are those of tests/gl_shim/fake_gles.h, in lower case, without their prefix."""
    env = {f"FAKE_GLES_{variable.upper()}": value for variable, value in variables.items()}
    env |= {"FAKE_GLES": PROGRAMS / "libfake_gles.so", "FAKE_GLES_VERSION": context[2]}
    return profile_case(folder, name, context, settings=settings, env=env)


def pass_ms(run):
    return {entry["label"]: entry["ms"] for entry in run.report["gpu"]["passes"]}


def warnings(run):
    return "\n".join(run.report["warnings"])


def check_scene(run, bare, swap):
    """For a run of gl_scene."""
    assert len(set(bare.stdout.split())) == 10
    assert run.stdout == bare.stdout
    assert {name: run.calls(name) for name in SCENE_CALLS} == SCENE_CALLS
    assert run.calls(swap) == run.report["frames"]["count"] == 5
    assert run.report["apis"] == ["gl"]
    assert run.report["stages"]["draw"]["count"] == 35
    assert run.report["stages"]["upload"]["bytes"] == 32 + 12 + 5 * 8 * 8 * 4
    assert run.report["stages"]["readback"]["bytes"] == 10 * 96 * 80 * 4
    assert run.passes() == {"64x64 RGBA": 6, "96x80 window": 5, "upload": 5}
    assert run.report["gpu"]["dropped"] == 0
