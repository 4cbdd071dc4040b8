"""Runs a command with a private /tmp and, where the kernel allows, its own process ids."""
from harness import BUILD, ROOT, execute

# usage: FOLDER... -- COMMAND. Hides all of /tmp but those folders. The library may lie there, so
# the commands in between go without it.
PRIVATE_TMP = """
    while [ "$1" != -- ]; do exec {held}<"$1"; kept[$held]=$1; shift; done
    export -n LD_PRELOAD
    mount -t tmpfs tmpfs /tmp
    for held in "${!kept[@]}"; do
        mkdir -p "${kept[$held]}"
        mount --no-canonicalize --rbind "/proc/self/fd/$held" "${kept[$held]}"
    done
    export LD_PRELOAD
    shift
    exec "$@"
"""
UNSHARE = ["unshare", "--map-root-user", "--mount", "--pid", "--fork", "--mount-proc"]


def container(tmp_path, *shared):
    """The kernel gives no user namespace inside a chroot. There proot hides the same files."""
    shared = [ROOT, BUILD, *shared]
    if execute(*UNSHARE, "true", status=None).returncode == 0:
        return [*UNSHARE, "bash", "-ec", PRIVATE_TMP, "container", *shared, "--"]
    (tmp_path / "tmp").mkdir()
    return ["proot", f"--bind={tmp_path}/tmp:/tmp", *(f"--bind={folder}" for folder in shared)]
