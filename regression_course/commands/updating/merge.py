"""The three-way merge of a notebook: the lesson's cells, in its order, with the learner's work."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from .base import BaseCell, CellJSON, get_source, get_task_name
from .cells import has_new_code, merge_cell
from .dependencies import add_variable_notes, find_missing_variables
from .matching import find_unmoved_cells, match_cells, match_lesson_cells, mentions_task
from .notes import allow_errors, create_cell_id, create_note
from .variables import find_dependencies, get_variables


@dataclass
class MergeResult:
    cells: list[CellJSON] = field(default_factory=list)
    counts: Counter[str] = field(default_factory=Counter)
    warnings: list[str] = field(default_factory=list)
    learner_ids: set[str] = field(default_factory=set)  # the cells with any text of the learner's
    own_ids: set[str] = field(default_factory=set)  # of those, the ones that the lesson lacks


class NotebookMerge:
    """Merge the cells of a learner's `copy` and of the `lesson`, which both derive from `base`."""

    def __init__(self, base: list[BaseCell], copy: list[CellJSON], lesson: list[CellJSON]) -> None:
        self.lesson = lesson
        self.tasks = {original.task for original in base}
        self.originals = match_cells(base, copy)  # by index in `copy`
        self.successors = match_lesson_cells(base, lesson)  # by id in `base`
        self.unmoved_indices = find_unmoved_cells(base, self.originals)
        self.copy = self.assign_ids(copy)
        # The ids of the lesson's cells that the learner deleted, and may be without.
        self.deleted_ids = {
            cell["id"]
            for original in base
            if (cell := self.successors.get(original.id)) and self.is_omissible(original, cell)
        }
        self.reverted_ids: set[str] = set()  # where the lesson's version is needed for it to run

    def assign_ids(self, copy: list[CellJSON]) -> list[CellJSON]:
        """Give each cell its successor's id or, if it has no successor, a unique one."""
        used_ids = {cell["id"] for cell in self.lesson}
        cells = []
        for index, cell in enumerate(copy):
            cell_id = cell.get("id")
            if successor := self.get_successor(index):
                cell_id = successor["id"]
            elif not cell_id or cell_id in used_ids:
                cell_id = create_cell_id()
            used_ids.add(cell_id)
            cells.append(cell | {"id": cell_id})
        return cells

    def get_successor(self, index: int) -> CellJSON | None:
        return self.successors.get(self.originals[index].id) if index in self.originals else None

    def is_omissible(self, original: BaseCell, successor: CellJSON) -> bool:
        if any(cell["id"] == successor["id"] for cell in self.copy):
            return False
        if original.task:  # a blank stub would override an answer that is in another cell
            return any(mentions_task(cell, original.task) for cell in self.copy)
        return original.has_same_text(successor)

    def compute_result(self) -> MergeResult:
        result = self.assemble_cells()
        while breaking_ids := self.find_breaking_changes(result) - self.reverted_ids:
            self.reverted_ids |= breaking_ids
            result = self.assemble_cells()
        result.cells, warnings = add_variable_notes(
            self.copy, result.cells, result.learner_ids, result.own_ids
        )
        result.warnings += warnings
        return result

    def assemble_cells(self) -> MergeResult:
        result = MergeResult()
        slots = {cell["id"]: [cell] for cell in self.lesson}
        for cell_id in self.deleted_ids - self.reverted_ids:
            slots[cell_id] = []
        # The learner's cells follow the last cell of the lesson that preceded them.
        followers: defaultdict[str | None, list[CellJSON]] = defaultdict(list)
        anchor_id = None
        for index, cell in enumerate(self.copy):
            original, successor = self.originals.get(index), self.get_successor(index)
            if not (original and successor):
                followers[anchor_id] += self.keep_own_cell(cell, original, result)
                continue
            slots[cell["id"]] = self.merge_versions(original, cell, successor, result)
            if index in self.unmoved_indices:
                anchor_id = cell["id"]
            elif original.task and not original.has_same_text(cell):  # it may need its neighbours
                followers[anchor_id] += slots[cell["id"]]
                slots[cell["id"]] = []
        result.cells += followers[None]
        for cell_id, cells in slots.items():
            result.cells += [*cells, *followers[cell_id]]
        added_ids = {cell["id"] for cell in result.cells} - {cell["id"] for cell in self.copy}
        result.counts["deleted cells restored"] = sum(
            cell["id"] in added_ids for cell in self.successors.values()
        )
        return result

    def keep_own_cell(
        self, cell: CellJSON, original: BaseCell | None, result: MergeResult
    ) -> list[CellJSON]:
        """Return what remains of a cell that is not in the lesson."""
        if original and original.has_same_text(cell):
            return []
        if original:
            result.warnings.append("the lesson no longer has a cell that you edited")
            return quote_edit(cell, "The lesson no longer has this cell, which you edited:")
        result.counts["own cells kept"] += 1
        result.learner_ids.add(cell["id"])
        result.own_ids.add(cell["id"])
        return [cell]

    def merge_versions(
        self, original: BaseCell, cell: CellJSON, successor: CellJSON, result: MergeResult
    ) -> list[CellJSON]:
        is_edited = not original.has_same_text(cell)
        merged = merge_cell(original, cell, successor)
        if merged and not (is_edited and cell["id"] in self.reverted_ids):
            if is_edited:
                result.counts["answers kept" if original.task else "edits kept"] += 1
                result.learner_ids.add(cell["id"])
            if is_edited and original.task and has_new_code(original, successor):
                result.warnings.append(f"the stub of `{original.task}` has changed")
                message = "Compare your answer below with the stub, which now reads:"
                return [create_note(message, successor), allow_errors(merged)]
            return [merged]
        result.warnings.append("an edit could not be merged")
        cell = cell | {"id": create_cell_id()}
        if any(mentions_task(cell, task) for task in self.tasks):  # an answer must remain code
            message = "Your cell below holds an answer. The lesson's version of it follows."
            result.learner_ids.add(cell["id"])
            result.own_ids.add(cell["id"])
            return [create_note(message), allow_errors(cell), successor]
        message = "Your edit could not be merged into the cell above. Your version was:"
        return [successor, *quote_edit(cell, message)]

    def find_breaking_changes(self, result: MergeResult) -> set[str]:
        """Return the ids of the edited or deleted cells that would stop the lesson from running."""
        cells = {cell["id"]: cell for cell in result.cells}
        dependencies = find_dependencies(result.cells)
        breaking_ids = result.learner_ids & find_missing_variables(self.copy, result.cells).keys()
        for (cell_id, name), provider in find_dependencies(self.lesson).items():
            if provider is None or (cell_id, name) not in dependencies:
                continue
            is_defined = provider in cells and name in get_variables(cells[provider]).defined_names
            if not is_defined and dependencies[cell_id, name] not in result.own_ids:
                breaking_ids.add(provider)
        return breaking_ids & {cell["id"] for cell in self.lesson if not get_task_name(cell)}


def quote_edit(cell: CellJSON, message: str) -> list[CellJSON]:
    """Return cells that show the learner's version of `cell`, and run nothing."""
    if cell["cell_type"] == "code":
        return [create_note(message, cell)] if get_source(cell).strip() else []
    return [create_note(message), cell]
