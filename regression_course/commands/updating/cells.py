"""The three-way merge of one cell."""

from .base import BaseCell, CellJSON, get_source, hash_lines, split_lines
from .lines import merge_lines
from .matching import is_similar
from .notes import replace_source
from .variables import get_variables


def merge_cell(original: BaseCell, learner: CellJSON, lesson: CellJSON) -> CellJSON | None:
    """Return the cell with the changes of both sides, or None if they conflict."""
    if original.has_same_text(lesson) or get_source(learner) == get_source(lesson):
        return learner  # with its outputs
    if original.has_same_text(learner):
        return lesson | {"metadata": learner.get("metadata", {}) | lesson["metadata"]}
    source = merge_lines(original.line_hashes, get_source(learner), get_source(lesson))
    merged = None if source is None else replace_source(learner, source)
    if merged and not (is_similar(learner, lesson) and get_variables(merged).is_valid):
        merged = None
    if original.task:  # an answer always stays, and takes only a new docstring or comment
        return merged if merged and not has_new_code(original, lesson) else learner
    if merged and lesson["cell_type"] == "code":
        merged.update(outputs=[], execution_count=None)
    if merged and "attachments" in lesson:
        merged["attachments"] = lesson["attachments"] | learner.get("attachments", {})
    return merged


def has_new_code(original: BaseCell, lesson: CellJSON) -> bool:
    """Return whether the lesson's cell has a new line that is not a docstring or a comment."""
    source = get_source(lesson)
    return lesson["cell_type"] == "code" and any(
        line_hash not in original.line_hashes and not line.lstrip().startswith(('"""', "#"))
        for line, line_hash in zip(split_lines(source), hash_lines(source), strict=True)
        if line.strip()
    )
