"""A teacher's own exercises and questions: the names that declare them, and their file's loader."""

import pickle
import runpy
import traceback
from copy import deepcopy
from pathlib import Path

from .questions import Computation, Question, load_questions, register_question
from .registry import Exercise, Mistake, load_exercises, register_exercise, registries
from .results import convert_to_numbers

__all__ = [
    "Definition",
    "Mistake",
    "load_definitions_file",
    "register_exercise",
    "register_question",
]

type Definition = Exercise | Question


def load_definitions_file(path: Path) -> dict[str, Definition]:
    """Run the file, and return what it registers. The registries are left as they were."""
    if not path.is_file():
        raise ValueError(f"--exercises {path} is not a file.")
    known_names = {*load_exercises(), *load_questions()}
    definitions: dict[str, Definition] = {}
    try:
        try:
            runpy.run_path(str(path), run_name=path.stem)
        finally:
            for entries in registries:
                for name in [name for name in entries if name not in known_names]:
                    definitions[name] = entries.pop(name)
        for definition in definitions.values():
            _validate_definition(definition)
    except Exception as error:  # the file may raise anything
        frames = traceback.walk_tb(error.__traceback__)
        lines = [f", line {n}" for frame, n in frames if frame.f_code.co_filename == str(path)]
        location = f"{path}{lines[-1] if lines else ''}"
        raise ValueError(f"--exercises {location}: {type(error).__name__}: {error}") from None
    if not definitions:
        raise ValueError(
            f"--exercises {path} calls neither ru.register_exercise nor ru.register_question."
        )
    return definitions


def _validate_definition(definition: Definition) -> None:
    """Run every solution and mistake now, so that a fault in one is not blamed on a student."""
    if isinstance(definition, Computation):
        _ = definition.expected_values, definition.mistake_values
    if not isinstance(definition, Exercise):
        return
    edge_cases = definition.edge_case[:1] if definition.edge_case else ()
    for arguments in [*definition.generate_probes(), definition.example, *edge_cases]:
        if not isinstance(arguments, tuple) or len(arguments) != len(definition.parameters):
            raise ValueError(
                f"The probe and the example of {definition.name!r} must each give a tuple with a "
                f"value for each of {definition.parameters}."
            )
        pickle.dumps(arguments)  # they are sent to the sandbox
        for solution in definition.solution, *definition.alternative_solutions:
            if convert_to_numbers(solution(*deepcopy(arguments))) is None:
                raise ValueError(f"The solution of {definition.name!r} must return numbers.")
    for mistake in definition.mistakes:
        mistake.function(*definition.generate_probes()[0])
