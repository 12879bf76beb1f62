"""The command that JupyterHub runs under each learner's account: copy the lessons, then serve."""

import argparse
import os
import sys
from pathlib import Path

from .commands.jupyter import get_default_url, get_server_options
from .commands.start import copy_lessons

KERNEL_MANAGER = "regression_course.ipc_kernel.IpcKernelManager"


def main() -> None:
    parser = argparse.ArgumentParser(allow_abbrev=False)
    parser.add_argument("--lessons", nargs="+", default=[])
    parser.add_argument("--update", action="store_true")
    options, jupyter_options = parser.parse_known_args()
    directory = Path.home() / "regression-course"
    try:
        copy_lessons(directory, options.lessons, options.update)
    except (OSError, ValueError) as error:  # over quota, a learner needs the server to delete files
        print(f"Some lessons were not copied: {error}", file=sys.stderr)
    sys.stdout.flush()
    command = [sys.executable, "-P", "-m", "jupyterhub.singleuser"]
    command += [f"--MappingKernelManager.kernel_manager_class={KERNEL_MANAGER}"]
    command += [*get_server_options(directory, encryption="required"), *jupyter_options]
    environment = {"JUPYTERHUB_DEFAULT_URL": get_default_url(directory), **os.environ}
    os.execve(sys.executable, command, environment)


if __name__ == "__main__":
    main()
