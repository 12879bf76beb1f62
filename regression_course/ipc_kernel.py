"""Connect a hub's kernels through Unix sockets.

With TCP, each server picks free ports and releases them for its kernel to bind. Two learners who
start at the same moment can pick the same port, and one kernel then fails.
"""

from tempfile import TemporaryDirectory

from jupyter_server.services.kernels.kernelmanager import ServerKernelManager
from traitlets import default


class IpcKernelManager(ServerKernelManager):
    @default("transport")
    def _get_transport(self) -> str:
        return "ipc"

    @default("ip")
    def _create_socket_prefix(self) -> str:
        # The default, in the home directory, can exceed the 107-byte limit on a socket's path.
        self._socket_directory = TemporaryDirectory(prefix="kernel-")
        return f"{self._socket_directory.name}/socket"
