"""`regression-course`: parse the arguments, and dispatch to a command."""

import argparse
import sys
from io import TextIOWrapper
from pathlib import Path

from ..files import replace_control_characters

# Lazy, so that no command pays for the imports of another.
lazy from ..grading.gradebook import grade_submissions
lazy from ..publishing.build import publish
lazy from ..publishing.preview import serve_site
lazy from .build import build_lessons
lazy from .fit import run_fit
lazy from .jupyter import launch_jupyterlab, split_start_arguments
lazy from .start import choose_work_directory, copy_lessons


def create_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="regression-course",
        allow_abbrev=False,
        epilog="In a clone, `python3 run.py test` runs the tests.",
    )
    commands = parser.add_subparsers(dest="command", required=True)

    start = commands.add_parser(
        "start",
        help="copy the lessons, and open them in JupyterLab (the default)",
        epilog="Any other option is passed to JupyterLab.",
        allow_abbrev=False,
    )
    start.add_argument("directory", nargs="?", type=Path, help="default: my-work")
    start.add_argument("--copy-only", action="store_true", help="do not open JupyterLab")
    start.add_argument(
        "--lessons",
        nargs="+",
        action="extend",
        default=[],
        metavar="N",
        help="copy only these from now on, such as 1-5 7; or all",
    )
    start.add_argument(
        "--update", action="store_true", help="merge your work into the newest lessons"
    )

    build = commands.add_parser("build", help="run the lessons, and store outputs and figures")
    build.add_argument(
        "lessons",
        nargs="*",
        help="name prefixes, such as 03, problems/04 or problems; default: all",
    )
    build.add_argument("--site", action="store_true", help="write a website to output/site")
    build.add_argument(
        "--serve", action="store_true", help="with --site: then preview it, on this computer only"
    )
    build.add_argument("--slides", action="store_true", help="write decks to output/slides")
    build.add_argument(
        "--timeout", type=int, default=120, metavar="SECONDS", help="per cell; default: 120"
    )

    fit = commands.add_parser("fit", help="fit a table of your own, and report on it")
    fit.add_argument("file", type=Path, help="CSV, TSV, text, xlsx, xls or ods")
    fit.add_argument("--y", required=True, help="the column to predict")
    fit.add_argument("--x", required=True, nargs="+", action="extend", help="the predictors")
    fit.add_argument("--degree", default="1", help="of the first predictor: 1 to 10, or auto")
    fit.add_argument("--predict", type=Path, metavar="NEW_FILE", help="new cases to rank")
    fit.add_argument("--minus", metavar="COLUMN", help="a cost in NEW_FILE to subtract first")
    fit.add_argument("--out", type=Path, help="the HTML page to write")
    model = fit.add_argument_group("the model; by default, it is chosen from the data")
    model.add_argument("--family", help="gaussian, binomial or poisson")
    model.add_argument("--cov-type", help="nonrobust, HC0 to HC3, cluster, HAC or AR")
    groups = model.add_mutually_exclusive_group()
    groups.add_argument("--groups", metavar="COLUMN", help="the column to cluster by")
    groups.add_argument(
        "--no-groups", dest="groups", action="store_const", const=False, help="search for none"
    )
    time = model.add_mutually_exclusive_group()
    time.add_argument("--time", nargs="+", metavar="COLUMN", help="the columns that order the rows")
    time.add_argument(
        "--no-time", dest="time", action="store_const", const=False, help="search for none"
    )
    model.add_argument(
        "--log", nargs="+", action="extend", metavar="COLUMN", help="take their logarithms"
    )
    model.add_argument(
        "--interactions", nargs="+", action="extend", metavar="A:B", help="pairs of predictors"
    )
    formats = fit.add_argument_group("where the file's format is ambiguous")
    formats.add_argument("--sheet", help="a workbook's sheet")
    formats.add_argument("--encoding", help="a text file's encoding, such as cp1250")
    formats.add_argument("--sep", help="the delimiter: a character, or tab")
    formats.add_argument("--header", type=int, help="the header's row, or 0 if there is none")
    formats.add_argument("--decimal", choices=[".", ","], metavar="MARK", help="a point or a comma")
    formats.add_argument("--dayfirst", action=argparse.BooleanOptionalAction, help="in dates")
    formats.add_argument("--text", nargs="+", metavar="COLUMN", help="columns to keep as text")
    formats.add_argument("--missing", nargs="+", metavar="CELL", help="cells that mean no value")

    grade = commands.add_parser("grade", help="grade submitted notebooks")
    grade.add_argument(
        "directory", type=Path, help="a directory, a notebook, or a zip from Canvas or Moodle"
    )
    grade.add_argument("--out", type=Path, required=True, help="the CSV file to write")
    grade.add_argument(
        "--lesson",
        nargs="+",
        action="extend",
        default=[],
        help="such as 3 or problems/1; default: detected",
    )
    grade.add_argument("--by-student", action="store_true", help="a row per student, not per file")
    grade.add_argument(
        "--feedback", type=Path, metavar="DIRECTORY", help="write a page for each student there"
    )
    grade.add_argument(
        "--exercises", type=Path, metavar="FILE", help="your own exercises and questions"
    )
    grade.add_argument(
        "--seconds", type=float, default=10, help="timeout per exercise; default: 10"
    )
    grade.add_argument(
        "--unsandboxed", action="store_true", help="give submissions your files and the network"
    )
    return parser


def parse_arguments(arguments: list[str]) -> argparse.Namespace:
    if not arguments or (arguments[0].startswith("-") and arguments[0] not in ("-h", "--help")):
        arguments = ["start", *arguments]
    jupyter_options: list[str] = []
    if arguments[0] == "start":
        start_arguments, jupyter_options = split_start_arguments(arguments[1:])
        arguments = ["start", *start_arguments]
    options = create_parser().parse_args(arguments)
    options.jupyter_options = jupyter_options
    return options


def run_command(options: argparse.Namespace) -> None:
    match options.command:
        case "start":
            directory = choose_work_directory(options.directory)
            copy_lessons(directory, options.lessons, options.update)
            if not options.copy_only:
                launch_jupyterlab(directory, options.jupyter_options)
        case "build" if options.timeout < 1:
            raise ValueError(f"--timeout must be at least 1 second, not {options.timeout}.")
        case "build" if options.serve and not options.site:
            raise ValueError("--serve previews the site, so it needs --site.")
        case "build" if options.site or options.slides:
            publish(options.lessons, options.site, options.slides, timeout=options.timeout)
            if options.serve:
                serve_site()
        case "build":
            build_lessons(options.lessons, options.timeout)
        case "fit":
            run_fit(options)
        case "grade":
            grade_submissions(
                options.directory,
                options.out,
                options.lesson,
                timeout=options.seconds,
                sandboxed=not options.unsandboxed,
                by_student=options.by_student,
                feedback_directory=options.feedback,
                exercises_path=options.exercises,
            )


def main(arguments: list[str] | None = None) -> int:
    if isinstance(sys.stdout, TextIOWrapper):  # its encoding may lack a letter of a column's name
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        run_command(parse_arguments(sys.argv[1:] if arguments is None else arguments))
    except (ValueError, OSError) as error:
        print(f"regression-course: {replace_control_characters(error)}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0
