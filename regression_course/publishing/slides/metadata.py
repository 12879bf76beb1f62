"""Parse and validate a cell's `slides` metadata, which docs/publishing.md describes."""

import re
from dataclasses import dataclass, field

# The selectors that each kind of reference accepts.
SELECTORS = {
    "figure": [],
    "explorer": ["panels", "conceal", "sentences"],
    "formula": [],
    "table": ["rows", "columns"],
    "list": ["items"],
    "code": ["lines"],
    "output": ["lines"],
    "exercise": ["lines"],
    "solution": ["lines"],
    "question": [],
    "options": ["items"],
    "explanation": [],
}
POSITIONS = r"[1-9]\d*(?:-[1-9]\d*)?(?:,[1-9]\d*(?:-[1-9]\d*)?)*"
REFERENCE = re.compile(
    rf"@(?:(?P<cell_id>[\w-]+):)?(?P<kind>\w+)(?: (?P<position>[1-9]\d*))?"
    rf"(?P<selectors>(?: \w+=(?:{POSITIONS}|none))*)"
)


@dataclass
class Reference:
    """A part of a cell. `position` and the values of `selectors` count from 1."""

    kind: str
    cell_id: str | None = None  # None stands for the cell that holds the slide
    position: int = 1
    selectors: dict[str, list[int]] = field(default_factory=dict)


type Item = str | Reference  # a string is Markdown


@dataclass
class SlideSpec:
    body: list[Item]
    answer: list[Item] = field(default_factory=list)
    title: str | None = None  # None stands for the section's heading


def parse_slides(metadata: object) -> list[SlideSpec]:
    """Parse one slide, or a list of slides."""
    return list(map(_parse_slide, metadata if isinstance(metadata, list) else [metadata]))


def _parse_slide(slide: object) -> SlideSpec:
    if not isinstance(slide, dict) or not slide.get("body"):
        raise ValueError(f'A slide must be an object with a non-empty "body"; got {slide!r}.')
    if unknown_keys := sorted(slide.keys() - {"title", "body", "answer"}):
        raise ValueError(f"Unknown keys {unknown_keys}; a slide has title, body and answer.")
    if not isinstance(title := slide.get("title"), str | None):
        raise ValueError(f"title must be a string; got {title!r}.")
    return SlideSpec(_parse_items(slide, "body"), _parse_items(slide, "answer"), title)


def _parse_items(slide: dict[str, object], key: str) -> list[Item]:
    value = slide.get(key, [])
    items: list[Item] = []
    for item in value if isinstance(value, list) else [value]:
        if not isinstance(item, str):
            raise ValueError(f"{key} must be a string or a list of strings; got {value!r}.")
        items.append(_parse_reference(item) if item.startswith("@") else item)
    return items


def _parse_reference(text: str) -> Reference:
    match = REFERENCE.fullmatch(text)
    if not match or match["kind"] not in SELECTORS:
        raise ValueError(
            f"{text!r} is not a reference such as '@figure', '@formula 2' or "
            f"'@CELL_ID:code lines=1,3-5'. The kinds are {', '.join(SELECTORS)}."
        )
    reference = Reference(match["kind"], match["cell_id"], int(match["position"] or 1))
    for name, positions in re.findall(r"(\w+)=(\S+)", match["selectors"]):
        if name not in (accepted := SELECTORS[reference.kind]):
            raise ValueError(f"{text!r} has the selector {name!r}; its kind accepts {accepted}.")
        reference.selectors[name] = []
        for first, last in re.findall(r"(\d+)(?:-(\d+))?", positions):
            if int(first) > int(last or first):
                raise ValueError(f"{text!r} has the descending range {first}-{last}.")
            reference.selectors[name] += range(int(first), int(last or first) + 1)
    return reference
