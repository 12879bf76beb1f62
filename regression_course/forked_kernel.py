"""Start kernels by forking a process that has already imported the lessons' libraries.

For most notebooks, the imports take longer than the cells. Only Linux forks them safely.
"""

import gc
import multiprocessing
import os
import sys
from collections.abc import Sequence
from multiprocessing.process import BaseProcess
from threading import Thread
from typing import Any

from jupyter_client import KernelConnectionInfo, KernelManager
from jupyter_client.provisioning import LocalProvisioner
lazy import matplotlib
lazy import pandas as pd
lazy from ipykernel.kernelapp import IPKernelApp

PRELOADED_MODULES = [
    "__main__",  # which multiprocessing would otherwise import again in each process
    __name__,
    "ipykernel.kernelapp",
    "matplotlib.pyplot",
    "regression_course.explorers.explorer",
    "sklearn.compose",
    "sklearn.linear_model",
    "statsmodels.api",
    "statsmodels.formula.api",
]


def enable_forking(manager: KernelManager) -> None:
    """Make `manager` fork its kernel on Linux. Elsewhere it starts an ordinary one."""
    if sys.platform == "linux":
        manager.provisioner = ForkProvisioner(kernel_spec=manager.kernel_spec, parent=manager)


class ForkProvisioner(LocalProvisioner):
    async def launch_kernel(self, cmd: list[str], **options: Any) -> KernelConnectionInfo:
        context = multiprocessing.get_context("forkserver")
        context.set_forkserver_preload(PRELOADED_MODULES)
        arguments = cmd[cmd.index("-f") :], options["cwd"], options["env"]
        process = context.Process(target=run_kernel, args=arguments)
        process.start()
        self.process: Any = PopenAdapter(process)
        self.pid = self.pgid = process.pid
        return self.connection_info


class PopenAdapter:
    """The part of `subprocess.Popen` that `LocalProvisioner` uses."""

    stdin = stdout = stderr = None

    def __init__(self, process: BaseProcess) -> None:
        self.process = process

    def poll(self) -> int | None:
        return self.process.exitcode

    def wait(self) -> int | None:
        self.process.join()
        return self.process.exitcode

    def send_signal(self, signal_number: int) -> None:
        if self.process.pid and self.process.is_alive():
            os.kill(self.process.pid, signal_number)


def run_kernel(arguments: Sequence[str], working_directory: str, environment: dict) -> None:
    gc.freeze()  # otherwise the first collection copies every page of the server's memory
    os.setsid()
    os.chdir(working_directory)
    os.environ.clear()
    os.environ.update(environment)
    Thread(target=exit_with_parent, daemon=True).start()
    # These libraries select the following defaults only if they are imported within a kernel.
    matplotlib.rcParams["backend"] = os.environ.get("MPLBACKEND") or "inline"
    pd.set_option("display.max_columns", 20)
    IPKernelApp.launch_instance(list(arguments))


def exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
