"""Find which cell defines each variable that another cell reads, without running either."""

import ast
import re
import symtable
import warnings
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from functools import cache

lazy from IPython.core.inputtransformer2 import TransformerManager

from .base import CellJSON, get_source

type Dependencies = dict[tuple[str, str], str | None]

TIMING_MAGIC = re.compile(r"^( *)%%?time(?:it)?\b *", re.MULTILINE)


@dataclass(frozen=True)
class Variables:
    definitions: dict[str, str] = field(default_factory=dict)  # the statements that set each name
    required: frozenset[str] = frozenset()  # read before the cell defines them
    is_valid: bool = True

    @property
    def defined_names(self) -> set[str]:
        return set(self.definitions)


def get_variables(cell: CellJSON) -> Variables:
    return analyze_source(get_source(cell)) if cell["cell_type"] == "code" else Variables()


@cache
def analyze_source(source: str) -> Variables:
    definitions: dict[str, str] = {}
    required: set[str] = set()
    try:
        with warnings.catch_warnings(action="ignore"):
            for statement in parse_source(source).body:
                code = ast.unparse(statement)
                table = symtable.symtable(code, "<cell>", "exec")
                assigned = {
                    symbol.get_name()
                    for symbol in table.get_symbols()
                    if symbol.is_assigned() or symbol.is_imported()
                }
                read = set(find_global_reads(table))
                if isinstance(statement, ast.AugAssign):
                    read |= assigned
                elif not isinstance(statement, ast.Assign):  # such as a loop, with its variable
                    read -= assigned
                local = {each.get_name() for each in table.get_symbols() if each.is_comp_iter()}
                required |= read - local - definitions.keys()
                for name in assigned - local:
                    definitions[name] = f"{definitions.get(name, '')}{code}\n"
    except SyntaxError, ValueError, RecursionError:
        return Variables(is_valid=False)
    return Variables(definitions, frozenset(required))


def parse_source(source: str) -> ast.Module:
    try:
        return ast.parse(source)
    except SyntaxError:  # IPython would turn the code after %time into a string
        return ast.parse(TransformerManager().transform_cell(TIMING_MAGIC.sub(r"\1", source)))


def find_global_reads(table: symtable.SymbolTable) -> Iterator[str]:
    for symbol in table.get_symbols():
        if symbol.is_referenced() and symbol.is_global():
            yield symbol.get_name()
    for child in table.get_children():
        yield from find_global_reads(child)


def find_dependencies(cells: list[CellJSON]) -> Dependencies:
    """Map (a cell's id, a variable that it requires) to the last earlier cell that defines it."""
    definitions: dict[str, str] = {}
    dependencies: Dependencies = {}
    for cell in cells:
        variables = get_variables(cell)
        for name in sorted(variables.required):
            dependencies[cell["id"], name] = definitions.get(name)
        definitions |= dict.fromkeys(variables.defined_names, str(cell["id"]))
    return dependencies


def find_defined_names(cells: list[CellJSON]) -> set[str]:
    return {name for cell in cells for name in get_variables(cell).defined_names}


def infer_renames(old: CellJSON, new: CellJSON) -> dict[str, str]:
    """Return the new name of each variable that another replaced between two versions of a cell."""
    definitions, new_names = get_variables(old).definitions, get_variables(new).defined_names
    # An import that replaces another is a different module, and not a new name for it.
    old_names = {name for name, code in definitions.items() if not code.startswith("import ")}
    if old_names <= new_names:
        return {}
    old_tokens, new_tokens = (re.findall(r"\w+|\S", get_source(cell)) for cell in (old, new))
    opcodes = SequenceMatcher(None, old_tokens, new_tokens, autojunk=False).get_opcodes()
    counts = Counter(
        (old_tokens[old_start], new_tokens[new_start])
        for operation, old_start, old_end, new_start, new_end in opcodes
        if operation == "replace" and old_end - old_start == new_end - new_start == 1
    )
    return {
        old_name: new_name
        for (old_name, new_name), _ in reversed(counts.most_common())
        if old_name in old_names - new_names and new_name in new_names - old_names
    }
