"""The installation, the tarball and the .deb each work where they are put."""
import re

import pytest

from harness import BUILD, ROOT, drawprof, execute
from word_sizes import SIZE_32, SIZE_64

VERSION = drawprof("--version").stdout.split()[-1]
# An installed 32-bit sampler takes libdw from the system, which need not have it.
LIBRARIES_32 = {"LD_LIBRARY_PATH": ROOT / "build-foreign/i386/usr/lib/i386-linux-gnu"}


@pytest.fixture(scope="module")
def packages(tmp_path_factory):
    folder = tmp_path_factory.mktemp("packages")
    execute("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", folder, umask=0o077,
            env={"DEBEMAIL": None})
    return folder


@pytest.fixture(scope="module")
def deb(packages):
    return packages / f"drawprof_{VERSION}_amd64.deb"


def check_prefix(folder, prefix):
    for size in [SIZE_64, SIZE_32]:
        size.check_both_apis(folder, drawprof=prefix / "bin" / "drawprof")
    assert (prefix / "include/drawprof.h").is_file()
    assert (prefix / "share/doc/drawprof/docs/install.md").is_file()
    for binary in [prefix / "bin" / "drawprof", *prefix.rglob("*.so")]:
        assert not re.search("RPATH|RUNPATH", execute("readelf", "-d", binary).stdout)


def test_tarball_moved_to_a_path_with_a_space(tmp_path, packages):
    name = f"drawprof-{VERSION}-linux-x86_64"
    execute("tar", "-xf", packages / f"{name}.tar.gz", "-C", tmp_path)
    prefix = (tmp_path / name).rename(tmp_path / "my tools")
    check_prefix(tmp_path, prefix)
    for size in [SIZE_64, SIZE_32]:
        size.check_samples(tmp_path, drawprof=prefix / "bin" / "drawprof", env=LIBRARIES_32)


def test_deb(tmp_path, deb):
    execute("dpkg-deb", "-x", deb, tmp_path / "root")
    check_prefix(tmp_path, tmp_path / "root/usr")


def test_deb_depends_on_the_libraries_of_the_64_bit_files(deb):
    depends = execute("dpkg-deb", "-f", deb, "Depends").stdout
    names = {re.match(r"\s*([a-z]+)", entry)[1] for entry in depends.split(",")}
    assert names == {"libc", "libdw", "libelf", "libjansson", "libncursesw", "libtinfo", "zlib"}
    assert re.search(r"libc6 \(>= 2\.\d+\)", depends)


def test_deb_belongs_to_root_and_is_readable_whatever_the_umask(deb):
    lines = execute("dpkg-deb", "-c", deb).stdout.splitlines()
    assert {line.split()[1] for line in lines} == {"root/root"}
    assert {line.split()[0] for line in lines} == {"drwxr-xr-x", "-rwxr-xr-x", "-rw-r--r--",
                                                   "lrwxrwxrwx"}


def test_install_under_destdir_lists_every_file(tmp_path):
    execute("cmake", "--install", BUILD, "--prefix", "/opt/tools", env={"DESTDIR": tmp_path / "to"})
    check_prefix(tmp_path, tmp_path / "to/opt/tools")
    installed = {f"/{path.relative_to(tmp_path / 'to')}" for path in (tmp_path / "to").rglob("*")
                 if not path.is_dir()}
    assert set((BUILD / "install_manifest.txt").read_text().splitlines()) == installed
