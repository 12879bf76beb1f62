"""Find the variables whose meaning a merge changed, and keep the lesson running."""

from collections import defaultdict

from .base import CellJSON, get_task_name
from .notes import allow_errors, create_code_cell, create_note
from .variables import find_defined_names, find_dependencies, get_variables, infer_renames


def find_missing_variables(old: list[CellJSON], new: list[CellJSON]) -> dict[str, list[str]]:
    """Return, by cell id, a message for each variable that the cell can no longer read."""
    old_dependencies, old_names = find_dependencies(old), find_defined_names(old)
    removed_names = old_names - find_defined_names(new)
    new_cells = {cell["id"]: cell for cell in new}
    renames = {
        cell["id"]: infer_renames(cell, new_cells[cell["id"]])
        for cell in old
        if cell["id"] in new_cells
    }
    messages = defaultdict(list)
    for (cell_id, name), provider in find_dependencies(new).items():
        # A variable that the old cell did not require was defined in that cell.
        old_provider = old_dependencies.get((cell_id, name), cell_id)
        if new_name := renames.get(old_provider or "", {}).get(name):
            messages[cell_id].append(f"uses `{name}`, which the lesson now calls `{new_name}`")
        elif not provider and name in (old_names if old_provider else removed_names):
            messages[cell_id].append(f"uses `{name}`, which is no longer defined above it")
    return messages


def separate_name_collisions(
    old: list[CellJSON], new: list[CellJSON], own_ids: set[str]
) -> tuple[list[CellJSON], dict[str, list[str]]]:
    """Add cells that save and restore each variable of the lesson's that `own_ids` overwrite.

    Return the cells and, by cell id, a message for each name that both sides now use.
    """
    old_dependencies = find_dependencies(old)
    lesson_dependencies = find_dependencies([cell for cell in new if cell["id"] not in own_ids])
    old_code, new_code = (
        {cell["id"]: get_variables(cell).definitions for cell in cells} for cells in (old, new)
    )
    overrides = {
        (provider, name)
        for (cell_id, name), provider in old_dependencies.items()
        if cell_id not in own_ids
    }
    messages, restores = defaultdict(list), defaultdict(list)
    saves: defaultdict[str, dict[str, CellJSON]] = defaultdict(dict)
    handled = set()
    for (cell_id, name), provider in find_dependencies(new).items():
        if cell_id in own_ids:
            if (
                provider
                and provider not in own_ids
                and old_dependencies.get((cell_id, name)) in own_ids
            ):
                messages[cell_id].append(f"uses your `{name}`, which the lesson now overwrites")
            continue
        lesson_provider = lesson_dependencies[cell_id, name]
        if provider not in own_ids or not lesson_provider or (provider, name) in handled:
            continue
        handled.add((provider, name))
        code = new_code[lesson_provider][name]
        is_unrevised = code == old_code.get(lesson_provider, {}).get(name)
        if code == new_code[provider][name] or (is_unrevised and (provider, name) in overrides):
            continue  # it has the same value, or is an override that still means what it did
        messages[provider].append(f"sets `{name}`, which the lesson needs, and restores afterwards")
        saves[lesson_provider][name] = create_code_cell(
            f"a cell of yours overwrites this variable.\n_saved_{name} = {name}"
        )
        restores[cell_id].append(
            create_code_cell(f"the lesson needs its own value.\n{name} = _saved_{name}")
        )
    groups = ([*restores[cell["id"]], cell, *saves[cell["id"]].values()] for cell in new)
    return [cell for group in groups for cell in group], messages


def add_variable_notes(
    old: list[CellJSON], new: list[CellJSON], learner_ids: set[str], own_ids: set[str]
) -> tuple[list[CellJSON], list[str]]:
    """Return `new` with a note before each affected cell in `learner_ids`, and the messages."""
    missing = find_missing_variables(old, new)
    # Beside its function, an answer to an exercise may set variables of the learner's own.
    exercise_ids = {
        cell["id"] for cell in new if get_task_name(cell) in get_variables(cell).defined_names
    }
    new, collisions = separate_name_collisions(old, new, own_ids | (learner_ids & exercise_ids))
    cells, all_messages = [], []
    unreliable_names: set[str] = set()  # defined by a cell that may now fail
    for cell in new:
        variables = get_variables(cell)
        is_unreliable = False
        if cell["id"] in learner_ids:
            messages = [*missing.get(cell["id"], []), *collisions.get(cell["id"], [])]
            if messages:
                cells.append(create_note(f"Your cell below {'; and '.join(messages)}."))
                all_messages += [f"a cell of yours {message}" for message in messages]
            is_unreliable = bool(messages or variables.required & unreliable_names)
        unreliable_names -= variables.defined_names
        if is_unreliable:
            unreliable_names |= variables.defined_names
        cells.append(allow_errors(cell) if is_unreliable else cell)
    return cells, all_messages
