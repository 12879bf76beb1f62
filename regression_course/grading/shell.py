"""An IPython shell that runs a notebook's cells with drawing and displayed output off."""

import ast
from collections.abc import Callable
from typing import Any
from unittest.mock import MagicMock

import matplotlib.pyplot as plt
import numpy as np
from IPython.core.interactiveshell import ExecutionResult, InteractiveShell
from matplotlib.figure import Figure
from traitlets.config import Config

import regression_utils as ru

# A file, a package or keyboard input that the student had may be absent here.
ENVIRONMENT_ERRORS = (OSError, ImportError, EOFError)


def do_nothing(*arguments: object, **options: object) -> None:
    pass


class NotebookShell(InteractiveShell):
    """Runs a cell one statement at a time, so that a statement can be timed or skipped."""

    # Called before each statement. If it raises, the statement fails with that exception.
    before_statement: Callable[[ast.stmt], None] = do_nothing
    has_environment_error = False

    ask_exit = enable_gui = showtraceback = showsyntaxerror = system = do_nothing

    def enable_matplotlib(self, gui: str | None = None) -> tuple[None, str]:
        return None, "agg"

    async def run_ast_nodes(  # type: ignore[override]
        self, nodes: list[ast.stmt], cell_name: str, *, result: ExecutionResult, **options: Any
    ) -> bool:
        """Stop at the first error, as Jupyter does, unless the environment may have caused it."""
        first_error = None
        for node in nodes:
            result.error_before_exec = result.error_in_exec = None
            interactivity = options["interactivity"] if node is nodes[-1] else "none"
            try:
                self.before_statement(node)
                await super().run_ast_nodes(
                    [node], cell_name, interactivity, options["compiler"], result
                )
            except OSError as fault:
                result.error_in_exec = fault
            error = result.error_before_exec or result.error_in_exec
            first_error = first_error or error
            if error and not self._is_environment_error(error):
                break
        result.error_before_exec, result.error_in_exec = None, first_error
        return first_error is not None

    def _is_environment_error(self, error: BaseException) -> bool:
        if any(isinstance(each, ENVIRONMENT_ERRORS) for each in (error, error.__cause__)):
            self.has_environment_error = True
            return True
        return self.has_environment_error and isinstance(error, NameError)


def create_shell() -> NotebookShell:
    """Create the shell, and turn drawing off in this process."""
    config = Config({"HistoryManager": {"enabled": False}})
    shell = NotebookShell.instance(config=config, display_page=True)
    shell.display_formatter.active_types = ["text/plain"]  # type: ignore[union-attr]
    shell.user_ns.update(np=np, ru=ru)  # in case the cell that imports them was deleted
    # %timeit binds no name, and repeats its statement for seconds.
    shell.register_magic_function(lambda *_: MagicMock(), "line_cell", "timeit")
    # Figures are still built, because a cell may compute with what a plotting call returns.
    # Rendering them is what takes the time.
    vars(ru).update(show=do_nothing, explore=MagicMock())
    vars(plt).update(show=do_nothing, pause=do_nothing, draw=do_nothing)
    for method_name in "savefig", "tight_layout":
        setattr(Figure, method_name, do_nothing)
    shell.events.register("post_run_cell", lambda _: plt.close("all"))
    return shell
