"""What tests/gl_shim/abi/gl.c does, which is built for every processor."""
import pytest

ONCE_A_FRAME = ["glOrtho", "glDrawTextureNV", "glBlitFramebuffer", "glProgramUniformHandleui64NV",
                "glGetTextureHandleNV", "eglSwapBuffers", "glFinish"]
CALLS = dict.fromkeys(ONCE_A_FRAME, 10) | {"glDrawArrays": 20, "glBindFramebuffer": 20}


def fake_gles(programs):
    return {"FAKE_GLES": programs / "libabi_driver.so"}


def check_frames(report):
    assert report["complete"]
    assert {name: report["calls"][name]["count"] for name in CALLS} == CALLS
    assert report["gpu"]["dropped"] == 0
    pass_ms = {entry["label"]: entry["ms"] for entry in report["gpu"]["passes"]}
    assert pass_ms["framebuffer 1"] == pytest.approx(10, rel=0.001)
    assert pass_ms["framebuffer 2"] == pytest.approx(30, rel=0.001)
