import pytest

from regression_course.lessons import find_notebooks
from tests.lessons.cells import Lesson


@pytest.fixture(scope="module")
def lesson(request):
    """The notebook that has the test module's number: lesson 07 for test_07_*.py."""
    (path,) = find_notebooks([request.path.name.split("_")[1]])
    return Lesson(path)
