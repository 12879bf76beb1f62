"""Learners keep their copies of the 0.1.0 notebooks, so what those use must keep working.

released_calls.txt lists each `ru` name in those notebooks, with the form of each call to it.
"""

import ast
import inspect
from annotationlib import Format
from operator import attrgetter
from pathlib import Path

import regression_utils as ru


def test_every_released_name_resolves_and_accepts_its_arguments(subtests):
    for line in Path(__file__).with_name("released_calls.txt").read_text("utf-8").splitlines():
        with subtests.test(line):
            target = attrgetter(line.removeprefix("ru.").partition("(")[0])(ru)
            if isinstance(call := ast.parse(line, mode="eval").body, ast.Call):
                keywords = {keyword.arg: None for keyword in call.keywords}
                signature = inspect.signature(target, annotation_format=Format.STRING)
                signature.bind_partial(*call.args, **keywords)
