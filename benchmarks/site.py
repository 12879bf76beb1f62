"""Time from a press of Check to the verdict, on loopback: `python -m benchmarks.site [SITE]`.

SITE is a directory that `build --site` wrote; by default, output/site.
"""

import sys
from pathlib import Path
from statistics import median
from threading import Thread

from playwright.sync_api import Page

from regression_course.exercises.registry import load_exercises
from regression_course.lessons import OUTPUT_DIRECTORY
from regression_course.publishing.preview import create_server
from tests.support.browser import launch_chromium

from .timing import print_header, print_row

# It sends no input event, which would start loading Python before the press.
TIME_CHECK = """([name, source]) => new Promise(resolve => {
    const exercise = document.querySelector(`[data-exercise=${name}]`);
    const status = exercise.querySelector("[role=status]");
    exercise.querySelector("textarea").value = source;
    const start = performance.now();
    exercise.querySelector("[name=check]").click();
    const observer = new MutationObserver(() => {
        if (/Checking…|Loading Python/.test(status.textContent)) return;
        observer.disconnect();
        requestAnimationFrame(() => resolve([performance.now() - start, status.textContent]));
    });
    observer.observe(status, {childList: true});
})"""


def time_check(page: Page, name: str, source: str, expected_label: str) -> float:
    milliseconds, verdict = page.evaluate(TIME_CHECK, [name, source])
    if not verdict.startswith(expected_label):
        raise RuntimeError(f"Expected {expected_label!r} for {name}, got {verdict!r}.")
    return float(milliseconds)


def time_lesson(page: Page, lesson: str) -> tuple[float, list[float]]:
    """Return the first verdict's time, then those of each exercise's wrong and right answers."""
    exercises = [
        exercise
        for exercise in load_exercises().values()
        if exercise.lesson == lesson
        and page.locator(f"[data-exercise={exercise.name}]:not([data-unavailable])").count()
    ]
    first_time = time_check(page, exercises[0].name, exercises[0].source, "✓")
    later_times = []
    for exercise in exercises:
        wrong_source = f"{exercise.source.rpartition('return ')[0]}return 0.123"
        later_times.append(time_check(page, exercise.name, wrong_source, "✗"))
        later_times.append(time_check(page, exercise.name, exercise.source, "✓"))
    return first_time, later_times


def main() -> None:
    directory = Path(sys.argv[1]) if sys.argv[1:] else OUTPUT_DIRECTORY / "site"
    if not (directory / "runtime").is_dir():
        sys.exit(f"{directory} has no runtime directory. Run `build --site` first, with npm.")
    print_header("Lesson", "First verdict, cold (s)", "Later: median (ms)", "Later: slowest (ms)")
    with create_server(directory, 0) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        for lesson in dict.fromkeys(exercise.lesson for exercise in load_exercises().values()):
            with launch_chromium() as page:  # with an empty cache
                page.goto(f"http://127.0.0.1:{server.server_port}/{lesson}.html")
                page.evaluate("window.MathJax?.startup.promise")
                first_time, later_times = time_lesson(page, lesson)
            print_row(lesson, first_time / 1000, median(later_times), max(later_times))
        server.shutdown()


if __name__ == "__main__":
    main()
