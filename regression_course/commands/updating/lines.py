"""The three-way merge of one cell's lines."""

from difflib import SequenceMatcher
from itertools import pairwise

from .base import hash_lines, split_lines

type Hunk = tuple[int, int, tuple[str, ...]]  # the base's lines [start, end), and their replacement


def merge_lines(base_hashes: list[str], edited: str, revised: str) -> str | None:
    """Apply both sets of changes to the base. Return None if two of them overlap."""
    hunks = sorted({*find_hunks(base_hashes, edited), *find_hunks(base_hashes, revised)})
    if any(first[1] > second[0] or first[:2] == second[:2] for first, second in pairwise(hunks)):
        return None
    # A line outside every hunk is also in `revised`, which supplies its text.
    texts = dict(zip(hash_lines(revised), split_lines(revised), strict=True))
    lines, position = [], 0
    for start, end, replacement in hunks:
        lines += [*(texts[key] for key in base_hashes[position:start]), *replacement]
        position = end
    return "\n".join([*lines, *(texts[key] for key in base_hashes[position:])])


def find_hunks(base_hashes: list[str], source: str) -> list[Hunk]:
    lines = split_lines(source)
    matcher = SequenceMatcher(None, base_hashes, hash_lines(source), autojunk=False)
    return [
        (start, end, tuple(lines[source_start:source_end]))
        for operation, start, end, source_start, source_end in matcher.get_opcodes()
        if operation != "equal"
    ]
