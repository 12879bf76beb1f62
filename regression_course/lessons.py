"""Find, read and execute the course's notebooks."""

import re
import secrets
import threading
from collections.abc import Callable, Sequence
from pathlib import Path
lazy import asyncio
lazy from concurrent.futures import ThreadPoolExecutor
lazy from tempfile import TemporaryDirectory

lazy import nbformat
lazy from jupyter_client.kernelspec import KernelSpecManager
lazy from jupyter_client.manager import AsyncKernelManager
lazy from nbclient import NotebookClient
lazy from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
lazy from nbformat import NotebookNode

from regression_utils.datasets.bundled import find_bundled_directory

lazy from .forked_kernel import enable_forking

NOTEBOOK_DIRECTORY = find_bundled_directory(Path(__file__).parent, "notebooks")
PROBLEM_DIRECTORY_NAME = "problems"
ANSWER_CHECK = re.compile(r"^[^#\n]*\bru\.check_answer\(", re.MULTILINE)
METADATA = {
    "kernelspec": {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"},
    "language_info": {"name": "python", "pygments_lexer": "ipython3"},
}
CELL_METADATA = ("tags", "site", "slides")  # docs/publishing.md describes the last two
# In a checkout, output/ is beside notebooks/. An installed course uses the working directory.
IN_CHECKOUT = (NOTEBOOK_DIRECTORY.parent / "pyproject.toml").exists()
OUTPUT_DIRECTORY = NOTEBOOK_DIRECTORY.parent / "output" if IN_CHECKOUT else Path("output")

# Ctrl+C reaches only the main thread, which sets this to stop the kernels of the other threads.
_cancellation = threading.Event()


def find_notebooks(prefixes: Sequence[str] = ()) -> list[Path]:
    """Return the notebooks whose relative paths start with one of `prefixes`; by default, all.

    "07" selects lesson 07, "problems/07" its problem set, and "problems" every problem set.
    """
    paths = {
        get_relative_path(path): path
        for directory in (NOTEBOOK_DIRECTORY, NOTEBOOK_DIRECTORY / PROBLEM_DIRECTORY_NAME)
        for path in sorted(directory.glob("*.ipynb"))
    }
    for prefix in prefixes:
        if not any(name.startswith(prefix) for name in paths):
            raise ValueError(f"No lesson's or problem set's name starts with {prefix!r}.")
    return [path for name, path in paths.items() if name.startswith(tuple(prefixes) or "")]


def find_lessons() -> list[Path]:
    """Return the numbered lessons, without the reference notebooks and the problem sets."""
    return [path for path in find_notebooks() if get_relative_path(path)[0].isdigit()]


def is_problem_set(path: Path) -> bool:
    return path.parent.name == PROBLEM_DIRECTORY_NAME


def get_relative_path(path: Path) -> str:
    """Return a notebook's path within the course, or within a learner's copy of it."""
    return f"{PROBLEM_DIRECTORY_NAME}/{path.name}" if is_problem_set(path) else path.name


def get_notebook_name(path: Path) -> str:
    """Return a name such as "07_several_predictors" or "problems/07_penguin_bills"."""
    return get_relative_path(path).removesuffix(".ipynb")


def read_notebook(path: Path) -> NotebookNode:
    return nbformat.read(path, as_version=4)


def find_exercise_name(cell: NotebookNode) -> str | None:
    """Return the name of the function that a code cell defines and then checks, if any."""
    match = re.search(r"^def (\w+)\(.*^ru\.check\(\1\)\s*\Z", cell.source, re.MULTILINE | re.DOTALL)
    return match[1] if match and cell.cell_type == "code" else None


def is_question_cell(cell: NotebookNode) -> bool:
    return cell.cell_type == "code" and bool(ANSWER_CHECK.search(cell.source))


def format_anchor(heading: str) -> str:
    """Return the URL fragment that JupyterLab gives a heading with this text."""
    return heading.replace(" ", "-")


def normalize_notebook(notebook: NotebookNode) -> None:
    """Remove what varies between runs, and widget views, which would reopen as errors."""
    notebook.metadata, notebook.nbformat_minor = nbformat.from_dict(METADATA), 5
    cell_ids: set[str] = set()
    for cell in notebook.cells:
        if "id" not in cell or cell.id in cell_ids:
            cell.id = secrets.token_hex(4)
        cell_ids.add(cell.id)
        cell.metadata = {key: value for key in CELL_METADATA if (value := cell.metadata.get(key))}
        for output in cell.get("outputs", []):
            data = output.get("data", {})
            data.pop("application/vnd.jupyter.widget-view+json", None)
            if "text/html" in data:  # which embeds the same image
                data.pop("image/png", None)


def execute_notebook(
    notebook: NotebookNode, timeout: int | None = None, fork: bool = False
) -> None:
    """Run every cell with this Python, in an empty directory. `timeout` is seconds per cell.

    With `fork`, a series of notebooks imports the libraries only once.
    """
    # With no directories to search, only this environment's own kernel is found.
    manager = AsyncKernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
    if fork:
        enable_forking(manager)
    started_cells: list[NotebookNode] = []
    client = NotebookClient(
        notebook,
        manager,
        extra_arguments=["--log-level=CRITICAL"],
        record_timing=False,
        store_widget_state=False,
        coalesce_streams=True,
        timeout_func=lambda _: timeout,  # unlike `timeout`, it excludes the kernel's start-up
        on_cell_execute=lambda cell, **_: started_cells.append(cell),
    )
    with TemporaryDirectory(ignore_cleanup_errors=True) as working_directory:
        try:
            asyncio.run(_execute_until_cancelled(client, working_directory))
        except CellTimeoutError:
            first_line = started_cells[-1].source.strip().partition("\n")[0]
            raise TimeoutError(
                f"The cell that starts with {first_line!r} exceeded the timeout of {timeout} s. "
                "Fix the cell, or increase --timeout."
            ) from None


async def _execute_until_cancelled(client: NotebookClient, working_directory: str) -> None:
    task = asyncio.create_task(client.async_execute(cwd=working_directory, cleanup_kc=True))
    while not task.done() and not _cancellation.is_set():
        await asyncio.wait([task], timeout=0.2)
    task.cancel()
    await task


def map_notebooks[Result](function: Callable[[Path], Result], paths: list[Path]) -> list[Result]:
    """Apply a function that executes a notebook to `paths`, two at a time, and print progress."""

    def process_notebook(path: Path) -> Result:
        name = get_relative_path(path)
        try:
            result = function(path)
        except CellExecutionError as error:
            raise ValueError(f"{name} did not run. {error.ename}: {error.evalue}") from None
        except (TimeoutError, DeadKernelError) as error:
            raise ValueError(f"{name} did not run. {error}") from None
        print(f"ran {name}", flush=True)
        return result

    with ThreadPoolExecutor(2) as pool:
        try:
            return list(pool.map(process_notebook, paths))
        except KeyboardInterrupt:
            _cancellation.set()
            pool.shutdown(cancel_futures=True)
            _cancellation.clear()
            raise
