"""Generate variants of a learner's code, each with one kind of slip undone.

A pattern in the source is only a suspicion: `* 2` is often correct. The checker reports a slip
only if the variant without it returns the expected value on every probe.
"""

import ast
import linecache
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import combinations, islice
from types import CodeType, FunctionType

MAX_REPAIRS_PER_SLIP = 15
ROW_COUNT = "__row_count__"  # in an edit's text, replaced by each probe's row count
ROUNDING_FUNCTIONS = ("round", "around")

type Position = tuple[int, int]  # a line number, and an offset in that line's UTF-8 bytes
type Edit = tuple[Position, Position, str]  # replace from the first position to the second


@dataclass
class Repair:
    """Edits to one function's source, which undo the slip named `mistake`."""

    mistake: str
    function: FunctionType
    edits: tuple[Edit, ...]

    @contextmanager
    def apply(self, row_count: int) -> Iterator[None]:
        """Give the function the edited code, and restore the original on exit."""
        original = self.function.__code__
        lines = [line.encode() for line in linecache.getlines(original.co_filename)]
        source = b"".join(lines)
        for start, end, text in sorted(self.edits, reverse=True):
            first, last = (sum(map(len, lines[: line - 1])) + at for line, at in (start, end))
            replacement = text.replace(ROW_COUNT, str(row_count)).encode()
            source = source[:first] + replacement + source[last:]
        with warnings.catch_warnings(action="ignore"):
            definition = _find_definition(source.decode(), original)
            module = compile(ast.Module([definition], []), original.co_filename, "exec")
        codes = [each for each in module.co_consts if isinstance(each, CodeType)]
        self.function.__code__ = next(each for each in codes if each.co_name == original.co_name)
        try:
            yield
        finally:
            self.function.__code__ = original


def generate_repairs(function: FunctionType) -> list[Repair]:
    """Return the candidate repairs of `function`, the smallest first for each slip."""
    source = "".join(linecache.getlines(function.__code__.co_filename))
    # A lambda has no definition, and code from `exec` has no source.
    with suppress(SyntaxError, StopIteration), warnings.catch_warnings(action="ignore"):
        nodes = list(ast.walk(_find_definition(source, function.__code__)))
        candidates = {
            "typed_in_n": _replace_row_counts(nodes),
            "times_for_power": _combine(_replace_times_two(nodes, source)),
            "skipped_row": _combine(_extend_loops(nodes)),
            "unassigned_update": _combine(_assign_updates(nodes)),
            "rounded": _combine(_remove_rounding(nodes)),
        }
        return [
            Repair(mistake, function, edits)
            for mistake, edit_sets in candidates.items()
            for edits in islice(edit_sets, MAX_REPAIRS_PER_SLIP)
        ]
    return []


def _find_definition(source: str, code: CodeType) -> ast.FunctionDef:
    return next(
        node
        for node in ast.walk(ast.parse(source))
        if isinstance(node, ast.FunctionDef)
        and node.name == code.co_name
        and (node.decorator_list[0] if node.decorator_list else node).lineno == code.co_firstlineno
    )


def _combine(edits: Iterator[Edit]) -> Iterator[tuple[Edit, ...]]:
    """Yield each subset, since a slip may be repeated beside correct code that resembles it."""
    distinct_edits = sorted(set(edits))
    for size in range(1, len(distinct_edits) + 1):
        yield from combinations(distinct_edits, size)


def _replace_row_counts(nodes: list[ast.AST]) -> Iterator[tuple[Edit, ...]]:
    """Take each literal for n or for 2n, and replace the literals that follow from that n."""
    literals = [
        (node, node.value)
        for node in nodes
        if isinstance(node, ast.Constant) and isinstance(node.value, int | float) and node.value > 2
    ]
    values = {value for _, value in literals if value % 1 == 0}
    for n in sorted(values | {value // 2 for value in values if value % 2 == 0 and value > 4}):
        texts = {n: ROW_COUNT, 2 * n: f"(2 * {ROW_COUNT})"}
        texts |= {n - lost: f"({ROW_COUNT} - {lost})" for lost in (1, 2)}
        yield tuple(_replace(node, texts[value]) for node, value in literals if value in texts)


def _replace_times_two(nodes: list[ast.AST], source: str) -> Iterator[Edit]:
    """Edit the text and not the tree, since `a / r * 2` stands for `a / r**2`."""
    for node in nodes:
        match node:
            case ast.BinOp(op=ast.Mult(), right=ast.Constant(2) as two):
                line = source.split("\n")[two.lineno - 1].encode()
                if (offset := line.rfind(b"*", 0, two.col_offset)) >= 0:
                    yield (two.lineno, offset), (two.lineno, offset), "*"


def _extend_loops(nodes: list[ast.AST]) -> Iterator[Edit]:
    """Start each loop one item earlier, or end it one item later."""
    counters = set()
    for loop in nodes:
        if isinstance(loop, ast.For | ast.comprehension | ast.While):
            header = loop.test if isinstance(loop, ast.While) else loop.iter
            for node in ast.walk(header):
                match node:
                    case (
                        ast.Call(func=ast.Name("range"), args=[ast.Constant(1) as one, _])
                        | ast.Slice(lower=ast.Constant(1) as one)
                        | ast.BinOp(op=ast.Sub(), right=ast.Constant(1) as one)
                    ):
                        yield _replace(one, "0")
                    case ast.Slice(upper=ast.UnaryOp(ast.USub(), ast.Constant(1)) as upper):
                        yield _replace(upper, "None")
                    case ast.Compare(left=ast.Name(name)):
                        counters.add(name)
    for node in nodes:
        match node:
            case ast.Assign([ast.Name(name)], ast.Constant(1) as one) if name in counters:
                yield _replace(one, "0")


def _assign_updates(nodes: list[ast.AST]) -> Iterator[Edit]:
    """Assign a discarded expression, such as `beta - step`, to its first operand."""
    for node in nodes:
        match node:
            case ast.Expr(ast.Compare(target, [ast.Eq()], [value])):  # `==` for `=`
                yield _replace(node, f"{ast.unparse(target)} = {ast.unparse(value)}")
            case ast.Expr(value) if operand := _get_first_operand(value):
                yield _get_start(node), _get_start(node), f"{ast.unparse(operand)} = "
            case ast.For() | ast.While():  # `new_beta = beta - step`, where beta never changes
                names = [each for each in ast.walk(node) if isinstance(each, ast.Name)]
                stored = {each.id for each in names if isinstance(each.ctx, ast.Store)}
                for statement in node.body:
                    if isinstance(statement, ast.Assign):
                        operand = _get_first_operand(statement.value)
                        if isinstance(operand, ast.Name) and operand.id not in stored:
                            yield _get_start(statement), _get_start(statement), f"{operand.id} = "


def _get_first_operand(node: ast.expr) -> ast.expr | None:
    match node:
        case (
            ast.BinOp(left=operand)
            | ast.Call(ast.Attribute(ast.Name("np" | "numpy")), [operand, *_])
            | ast.Call(ast.Attribute(operand, "astype" | "reshape"))
        ):
            is_target = isinstance(operand, ast.Name | ast.Subscript)
            return operand if is_target else _get_first_operand(operand)
    return None


def _remove_rounding(nodes: list[ast.AST]) -> Iterator[Edit]:
    for node in nodes:
        match node:
            case (
                ast.Call(ast.Name(name), [value, *_])
                | ast.Call(ast.Attribute(ast.Name("np" | "numpy"), name), [value, *_])
                | ast.Call(ast.Attribute(value, name))
            ) if name in ROUNDING_FUNCTIONS:
                yield _replace(node, f"({ast.unparse(value)})")


def _replace(node: ast.expr | ast.stmt, text: str) -> Edit:
    return _get_start(node), _get_end(node), text


def _get_start(node: ast.expr | ast.stmt) -> Position:
    return node.lineno, node.col_offset


def _get_end(node: ast.expr | ast.stmt) -> Position:
    return node.end_lineno or 0, node.end_col_offset or 0
