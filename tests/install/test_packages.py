"""The installation, the tarball and the .deb each work where they are put."""
import os
import re

import pytest

from harness import BUILD, ROOT, drawprof, execute
from word_sizes import SIZE_32, SIZE_64

VERSION = drawprof("--version").stdout.split()[-1]
SIZES = [SIZE_64, SIZE_32] if "DRAWPROF_TEST_32_BIT" in os.environ else [SIZE_64]
GLIBC = r"ld-linux.*|lib[cm]\.so\.6"


@pytest.fixture(scope="module")
def packages(tmp_path_factory):
    folder = tmp_path_factory.mktemp("packages")
    execute("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", folder, umask=0o077,
            env={"DEBEMAIL": None})
    return folder


@pytest.fixture(scope="module")
def deb(packages):
    return packages / f"drawprof_{VERSION}_amd64.deb"


@pytest.fixture(scope="module")
def tarball(packages):
    name = f"drawprof-{VERSION}-linux-x86_64"
    execute("tar", "-xf", packages / f"{name}.tar.gz", "-C", packages)
    return (packages / name).rename(packages / "my tools")


def dynamic_sections(prefix):
    return execute("readelf", "-d", prefix / "bin/drawprof", *prefix.rglob("*.so*")).stdout


def check_prefix(folder, prefix):
    for size in SIZES:
        size.check_both_apis(folder, drawprof=prefix / "bin" / "drawprof")
    samplers = list(prefix.rglob("libdrawprof-sampler.so"))
    assert len(samplers) >= len(SIZES)
    for name in re.findall(r"\(NEEDED\).*\[(.*)\]", execute("readelf", "-d", *samplers).stdout):
        assert re.fullmatch(GLIBC, name)
    assert (prefix / "include/drawprof.h").is_file()
    assert (prefix / "share/doc/drawprof/docs/install.md").is_file()
    for path in re.findall(r"\(R(?:UN)?PATH\).*\[(.*)\]", dynamic_sections(prefix)):
        assert re.fullmatch(r"\$ORIGIN/[^:]*", path)


def test_tarball_moved_to_a_path_with_a_space(tmp_path, tarball):
    check_prefix(tmp_path, tarball)
    for size in SIZES:
        size.check_samples(tmp_path, drawprof=tarball / "bin" / "drawprof")


def test_tarball_needs_only_glibc_and_takes_no_name_of_the_system(tarball):
    names = set(re.findall(r"\((?:NEEDED|SONAME)\).*\[(.*)\]", dynamic_sections(tarball)))
    assert {name for name in names if not re.fullmatch(GLIBC, name)} == {
        path.name for path in tarball.rglob("*drawprof*.so*")}


def test_tarball_has_the_notices_of_what_it_bundles(tarball):
    notices = tarball / "share/doc/drawprof/notices"
    bundled = {path.name.partition("-")[0] for path in tarball.rglob("bundled/*")}
    assert "libdw" in bundled
    for name in bundled | {"libiberty"}:
        assert any(notices.glob("zlib*" if name == "libz" else f"{name}*.txt")), name
    assert "LESSER GENERAL PUBLIC" in (notices / "common-licenses/LGPL-3").read_text()
    sources = re.findall(r"apt-get source (\S+)=\S+", (notices / "sources.txt").read_text())
    assert {"elfutils", "libiberty"} <= set(sources)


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
    modes = {line.split()[0] for line in lines} - {"lrwxrwxrwx"}
    assert modes == {"drwxr-xr-x", "-rwxr-xr-x", "-rw-r--r--"}


@pytest.mark.parametrize("recipe", ["arch/PKGBUILD", "rpm/drawprof.spec"])
def test_recipe_has_the_version_of_the_command(recipe):
    text = (ROOT / "packaging" / recipe).read_text()
    assert re.findall(r"^(?:pkgver=|Version: +)(.*)", text, re.M) == [VERSION]


def test_install_under_destdir_lists_every_file(tmp_path):
    execute("cmake", "--install", BUILD, "--prefix", "/opt/tools", env={"DESTDIR": tmp_path / "to"})
    check_prefix(tmp_path, tmp_path / "to/opt/tools")
    installed = {f"/{path.relative_to(tmp_path / 'to')}" for path in (tmp_path / "to").rglob("*")
                 if not path.is_dir()}
    assert set((BUILD / "install_manifest.txt").read_text().splitlines()) == installed
