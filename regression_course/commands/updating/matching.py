"""Identify the base's cells in a notebook, where their ids, text and order may have changed."""

import re
from collections.abc import Callable
from difflib import SequenceMatcher

from .base import BaseCell, CellJSON, get_source, get_task_name, hash_lines

MIN_SHARED_LINE_FRACTION = 0.6
MIN_WORD_SIMILARITY = 0.4
(BLANK_LINE_HASH,) = hash_lines("")


def match_cells(base: list[BaseCell], cells: list[CellJSON]) -> dict[int, BaseCell]:
    """Return the base cell of each cell that has one, by index in `cells`."""
    hashes = [hash_lines(get_source(cell)) for cell in cells]

    def has_id(original: BaseCell, index: int) -> bool:
        return original.id == cells[index].get("id")

    def has_text(original: BaseCell, index: int) -> bool:
        return original.line_hashes == hashes[index]

    def has_task(original: BaseCell, index: int) -> bool:
        return mentions_task(cells[index], original.task)

    def compute_shared_fraction(original: BaseCell, index: int) -> float:
        lines = set(original.line_hashes) - {BLANK_LINE_HASH}
        return len(lines.intersection(hashes[index])) / max(len(lines), 1)

    criteria: list[Callable[[BaseCell, int], bool]] = [  # the strongest evidence first
        lambda *pair: has_id(*pair) and (has_text(*pair) or has_task(*pair)),
        has_text,
        has_task,
        has_id,
        lambda *pair: compute_shared_fraction(*pair) >= MIN_SHARED_LINE_FRACTION,
    ]
    matches: dict[int, BaseCell] = {}
    for is_match in criteria:
        matched_ids = {original.id for original in matches.values()}
        for original in (each for each in base if each.id not in matched_ids):
            scores = {
                index: compute_shared_fraction(original, index)
                for index, cell in enumerate(cells)
                if index not in matches
                and cell["cell_type"] == original.cell_type
                and is_match(original, index)
            }
            if scores:
                matches[max(scores, key=scores.__getitem__)] = original
    return dict(sorted(matches.items()))


def match_lesson_cells(base: list[BaseCell], cells: list[CellJSON]) -> dict[str, CellJSON]:
    """Return the current version of each base cell, by the base's id. A stub keeps its task."""
    return {
        original.id: cells[index]
        for index, original in match_cells(base, cells).items()
        if original.task == get_task_name(cells[index]) or original.has_same_text(cells[index])
    }


def mentions_task(cell: CellJSON, task: str) -> bool:
    """Return whether `cell` defines or checks the exercise or question named `task`."""
    pattern = rf"""(^\s*def |\bru\.check(_answer)?\(\s*["']?){re.escape(task)}\b"""
    is_candidate = bool(task) and cell["cell_type"] == "code"
    return is_candidate and bool(re.search(pattern, get_source(cell), re.MULTILINE))


def is_similar(first: CellJSON, second: CellJSON) -> bool:
    words = [re.findall(r"\w+", get_source(cell)) for cell in (first, second)]
    blocks = SequenceMatcher(None, words[0], words[1], autojunk=False).get_matching_blocks()
    return sum(block.size for block in blocks) >= MIN_WORD_SIMILARITY * min(map(len, words))


def find_unmoved_cells(base: list[BaseCell], matches: dict[int, BaseCell]) -> set[int]:
    """Return the indices of the longest run of `matches` that is in the base's order.

    Of two cells that changed places, the stub counts as the one that moved.
    """
    positions = {original.id: position for position, original in enumerate(base)}
    runs: dict[int, tuple[int, list[int]]] = {}  # by last position: the weight and the indices
    for index, original in matches.items():
        position = positions[original.id]
        weight, indices = max((runs[last] for last in runs if last < position), default=(0, []))
        runs[position] = weight + (1 if original.task else 2), [*indices, index]
    return set(max(runs.values(), default=(0, []))[1])
