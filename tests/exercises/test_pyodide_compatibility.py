"""The checker must load on Pyodide, which is Python 3.14 with NumPy alone."""

import ast
import sys
from pathlib import Path

import pytest

from regression_course import exercises

PACKAGE_DIRECTORY = Path(exercises.__file__).parent
MODULE_PATHS = [
    PACKAGE_DIRECTORY.with_name("__init__.py"),
    *sorted(PACKAGE_DIRECTORY.rglob("*.py")),
]

pytestmark = pytest.mark.parametrize(
    "path", MODULE_PATHS, ids=lambda path: f"{path.parent.name}/{path.name}"
)


def test_module_parses_on_python_3_14(path):
    tree = ast.parse(path.read_bytes(), feature_version=(3, 14))
    # `feature_version` does not reject lazy imports, or unpacking in a comprehension.
    for node in ast.walk(tree):
        assert not getattr(node, "is_lazy", False)
        assert not isinstance(getattr(node, "elt", None), ast.Starred)
        assert not (isinstance(node, ast.DictComp) and node.value is None)


def test_module_level_imports_need_only_numpy(path):
    module_names = []
    for node in ast.parse(path.read_bytes()).body:
        if isinstance(node, ast.Import):
            module_names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and node.level == 0:
            module_names.append(node.module)
        elif isinstance(node, ast.ImportFrom):
            assert path.parents[node.level - 1].is_relative_to(PACKAGE_DIRECTORY)
    assert {name.partition(".")[0] for name in module_names} <= {"numpy", *sys.stdlib_module_names}
