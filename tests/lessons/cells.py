"""Execute a notebook's own cells in this process, on demand."""

import ast
from functools import cache
from symtable import symtable
from types import SimpleNamespace
from unittest.mock import Mock

from regression_course.lessons import find_exercise_name, read_notebook

# nbval covers these. Here they would only render images and change the global style.
SKIPPED_CALLS = ("ru.show(", "ru.use_style(")


def execute_cell(source, namespace):
    """Execute `source` in `namespace`. Return the value of its final expression, if it has one."""
    statements, expression = compile_cell(source)
    exec(statements, namespace)
    return eval(expression, namespace)


@cache
def compile_cell(source):
    body = [
        node for node in ast.parse(source).body if not ast.unparse(node).startswith(SKIPPED_CALLS)
    ]
    result = ast.unparse(body.pop()) if body and isinstance(body[-1], ast.Expr) else "None"
    return compile(ast.Module(body), "<cell>", "exec"), compile(result, "<cell>", "eval")


@cache
def index_cells(path):
    """Return each worked code cell's source, with the global names that it defines."""
    cells = []
    for cell in read_notebook(path).cells:
        if cell.cell_type == "code" and not find_exercise_name(cell):
            symbols = symtable(cell.source, "<cell>", "exec").get_symbols()
            names = {s.get_name() for s in symbols if s.is_local() and not s.is_comp_iter()}
            cells.append((cell.source, names))
    return cells


def mock_subplots(row_count=1, column_count=1, **options):
    """Replace `plt.subplots`, which costs far more than the calculations in a cell."""
    axes = [Mock() for _ in range(row_count * column_count)]
    return Mock(), axes if len(axes) > 1 else axes[0]


class Lesson:
    """A notebook's variables: `lesson.name` executes the first cell that defines `name`.

    A cell reads any other variable from the nearest earlier cell that defines it, so only the
    cells that a test depends on are executed, each once.
    """

    def __init__(self, path, overrides=None):
        self._path, self._namespaces = path, {}
        self._overrides = overrides or {"plt": SimpleNamespace(subplots=mock_subplots)}

    def override(self, **values):
        """Return the lesson with these variables fixed, whatever its cells assign to them."""
        defined = set().union(*(names for _, names in index_cells(self._path)))
        assert values.keys() <= defined, f"no cell defines {values.keys() - defined}"
        return Lesson(self._path, self._overrides | values)

    def get_namespace(self, name):
        """Return all the variables of the first cell that defines `name`."""
        for index, (_, names) in enumerate(index_cells(self._path)):
            if name in names:
                return self._execute(index)
        raise AttributeError(f"No cell of {self._path.name} defines {name!r}.")

    def __getattr__(self, name):
        return self.get_namespace(name)[name]

    def _execute(self, index):
        if index not in self._namespaces:
            cells, lesson = index_cells(self._path), self

            class Namespace(dict):
                def __missing__(self, name):
                    for earlier in reversed(range(index)):
                        if name in cells[earlier][1]:
                            return self.setdefault(name, lesson._execute(earlier)[name])
                    raise KeyError(name)

                def __setitem__(self, name, value):
                    super().__setitem__(name, lesson._overrides.get(name, value))

            namespace = Namespace(self._overrides)
            execute_cell(cells[index][0], namespace)
            self._namespaces[index] = namespace
        return self._namespaces[index]
