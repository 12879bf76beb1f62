"""Build a cell that runs a reference solution on its own, from the solution's definitions file."""

import ast
import inspect
from textwrap import dedent

from .type_aliases import Function

IMPORT_KEYWORDS = ("import ", "from ")


def build_solution_source(solution: Function) -> str:
    """Return the source of `solution`, after the imports, constants and functions that it uses."""
    lines, _ = inspect.findsource(inspect.unwrap(solution))
    statements = ast.parse("".join(lines)).body
    required_names, sources = {solution.__name__}, dict[int, str]()
    # Repeat until no statement is added, since a function may call one that is defined later.
    while pending := [
        (index, statement)
        for index, statement in enumerate(statements)
        if index not in sources and required_names & _get_bound_names(statement)
    ]:
        for index, statement in pending:
            sources[index] = _format_statement(statement, lines)
            required_names |= _get_global_names(sources[index])
    cell, previous = "", ""
    for _, source in sorted(sources.items()):
        if source.startswith("def ") or previous.startswith("def "):
            cell += "\n\n"
        elif previous.startswith(IMPORT_KEYWORDS) and not source.startswith(IMPORT_KEYWORDS):
            cell += "\n"
        cell, previous = f"{cell}{source}\n", source
    return cell.strip()


def build_function_source(function: Function) -> str:
    """Return the source of `function` alone, without its annotations."""
    source = dedent(inspect.getsource(function))
    return _format_statement(ast.parse(source).body[0], source.splitlines(keepends=True)) + "\n"


def _get_bound_names(statement: ast.stmt) -> set[str]:
    match statement:
        case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
            return {name}
        case ast.Import(names=aliases) | ast.ImportFrom(names=aliases, level=0):
            return {alias.asname or alias.name.partition(".")[0] for alias in aliases}
        case ast.Assign() | ast.AnnAssign():
            names = [node for node in ast.walk(statement) if isinstance(node, ast.Name)]
            return {name.id for name in names if isinstance(name.ctx, ast.Store)}
    return set()


def _get_global_names(source: str) -> set[str]:
    """Return the names that `source` reads, and `np` if a formula in a string may read it."""
    nodes = list(ast.walk(ast.parse(source)))
    names = [node for node in nodes if isinstance(node, ast.Name)]
    local_names = {name.id for name in names if isinstance(name.ctx, ast.Store)}
    local_names |= {node.arg for node in nodes if isinstance(node, ast.arg)}
    return {name.id for name in names} - local_names | ({"np"} if "np." in source else set())


def _format_statement(statement: ast.stmt, lines: list[str]) -> str:
    """Return the statement's source. A function loses its annotations and decorators."""
    source = "".join(lines[statement.lineno - 1 : statement.end_lineno]).rstrip()
    if not isinstance(statement, ast.FunctionDef) or statement.body[0].lineno == statement.lineno:
        return source
    for node in ast.walk(statement.args):
        if isinstance(node, ast.arg):
            node.annotation = None
    body_start = statement.body[0].lineno - 1
    while lines[body_start - 1].lstrip().startswith("#"):
        body_start -= 1
    body = "".join(lines[body_start : statement.end_lineno]).rstrip()
    return f"def {statement.name}({ast.unparse(statement.args)}):\n{body}"
