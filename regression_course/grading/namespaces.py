"""Move a running process into a new bubblewrap sandbox, with the modules that it has imported."""

import ctypes
import json
import os
import signal
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from fcntl import ioctl

# From linux/nsfs.h, linux/prctl.h and linux/capability.h.
NS_GET_USERNS, PR_SET_NO_NEW_PRIVS, CAPABILITY_VERSION_3 = 0xB701, 38, 0x20080522


@contextmanager
def enter_sandbox(command: list[str]) -> Iterator[None]:
    """Start the sandbox, and join its namespaces. On exit, kill every process in it.

    `command` runs Python in bubblewrap. Only children of this process join the PID namespace, and
    each must call `drop_capabilities`.
    """
    info_reader, info_writer = os.pipe()
    # This idle process keeps the namespaces alive. Its output shows that they are complete.
    arguments = ["--info-fd", str(info_writer), *command[1:], "-c", "print(flush=True); input()"]
    with subprocess.Popen(
        [command[0], *arguments],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        pass_fds=[info_writer],
    ) as sandbox:
        os.close(info_writer)
        if not (sandbox.stdout and sandbox.stdout.readline()):
            raise OSError("bubblewrap did not start.")
        init_id = json.loads(os.read(info_reader, 4096))["child-pid"]
        try:
            join_namespaces(init_id)
            yield
        finally:
            if sandbox.poll() is None:
                with suppress(ProcessLookupError):
                    os.kill(init_id, signal.SIGKILL)


def join_namespaces(process_id: int) -> None:
    namespaces = {
        kind: os.open(f"/proc/{process_id}/ns/{kind}", os.O_RDONLY)
        for kind in ("cgroup", "ipc", "net", "uts", "pid", "mnt", "user")
    }
    # Joining needs capabilities in the user namespace that owns the others. bubblewrap may have
    # moved on to a second one inside it, in which no further one can be created.
    owner = ioctl(namespaces["mnt"], NS_GET_USERNS)
    if os.path.sameopenfile(owner, namespaces["user"]):
        del namespaces["user"]
    for namespace in owner, *namespaces.values():
        os.setns(namespace)


def drop_capabilities() -> None:
    """Drop, for good, the capabilities that joining a user namespace grants."""
    libc = ctypes.CDLL(None, use_errno=True)
    header, empty_sets = (ctypes.c_uint32 * 2)(CAPABILITY_VERSION_3, 0), (ctypes.c_uint32 * 6)()
    arguments = map(ctypes.c_ulong, (1, 0, 0, 0))
    if libc.prctl(PR_SET_NO_NEW_PRIVS, *arguments) or libc.capset(header, empty_sets):
        raise OSError(ctypes.get_errno(), "Could not drop capabilities.")
