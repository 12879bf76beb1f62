"""Drive JupyterLab or Notebook 7 in Chromium, for the browser tests and the benchmarks."""

import json
import os
import secrets
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from playwright.sync_api import Locator, Page, sync_playwright

from regression_course.lessons import METADATA

CHROMIUM = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("google-chrome")
CHROMIUM_OPTIONS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-smooth-scrolling",
]
JUPYTER_OPTIONS = [
    "--no-browser",
    "--allow-root",
    "--LabApp.expose_app_in_browser=True",
    "--JupyterNotebookApp.expose_app_in_browser=True",
    "--LabApp.news_url=None",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    "--LabApp.extension_manager=readonly",
]
TIMEOUT_MS = 40_000


@contextmanager
def launch_chromium(width: int = 1400, height: int = 1000) -> Iterator[Page]:
    """Yield a blank page with a viewport of `width` by `height` pixels."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=CHROMIUM_OPTIONS)
        yield browser.new_context(viewport={"width": width, "height": height}).new_page()
        browser.close()


@contextmanager
def run_jupyter(directory: Path) -> Iterator[str]:
    """Run `regression-course start` on `directory`. Yield its URL, with {} for a page's path."""
    token = secrets.token_hex()
    with TemporaryDirectory(ignore_cleanup_errors=True) as home:
        variables = {f"JUPYTER_{name}_DIR": home for name in ("CONFIG", "DATA", "RUNTIME")}
        server = subprocess.Popen(
            [sys.executable, "-m", "regression_course", "start", str(directory), *JUPYTER_OPTIONS],
            env=os.environ | variables | {"JUPYTER_TOKEN": token},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        try:
            while not (paths := [p for p in Path(home).glob("jpserver-*.json") if p.read_text()]):
                if server.poll() is not None:
                    raise RuntimeError(f"Jupyter exited with status {server.returncode}.")
                time.sleep(0.1)
            yield json.loads(paths[0].read_text())["url"] + "{}?reset&token=" + token
        finally:
            server.terminate()
            server.wait()


def write_notebook(path: Path, *sources: str) -> None:
    cells = [nbformat.v4.new_code_cell(source) for source in sources]
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=METADATA), path)


def open_notebook(page: Page, url_template: str, name: str, app: str = "lab/tree") -> None:
    """`app` is "lab/tree" for JupyterLab, and "notebooks" for Notebook 7."""
    page.goto(url_template.format(f"{app}/{name}"))
    wait_until_idle(page)


def wait_until_idle(page: Page) -> None:
    page.wait_for_function(
        "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status == 'idle'",
        timeout=TIMEOUT_MS,
    )


def run_command(page: Page, name: str, **arguments: str) -> None:
    """Run one of Jupyter's commands, such as notebook:run-all-cells, and wait for it."""
    page.evaluate(
        "async ([n, a]) => { await jupyterapp.commands.execute(n, a) }", [name, arguments]
    )


def locate_cell(page: Page, index: int) -> Locator:
    return page.locator(".jp-NotebookPanel:not(.lm-mod-hidden) .jp-Cell").nth(index)


def execute_code(page: Page, code: str) -> str:
    """Run `code` in the current notebook's kernel, outside any cell, and return its output."""
    return page.evaluate(
        """async code => {
            const { kernel } = jupyterapp.shell.currentWidget.sessionContext.session;
            const future = kernel.requestExecute({ code });
            let output = "";
            future.onIOPub = ({ content }) => { output += content.text ?? "" };
            const { content } = await future.done;
            if (content.status !== "ok") throw Error(`${content.ename}: ${content.evalue}`);
            return output.trim();
        }""",
        code,
    )


def shut_down_kernel(page: Page) -> None:
    page.evaluate("jupyterapp.shell.currentWidget.sessionContext.shutdown()")
