"""The command line. Each command imports what it needs: every worker process imports this module too."""

import argparse
import atexit
import gc
import io
import os
import re
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from mlesite.values.problems import Problem, UsageError
from mlesite.values.site import ADDRESS

if TYPE_CHECKING:
    from mlesite.jobs.runner import Workers

OK, PROBLEMS, WRONG_CALL, INTERRUPTED = 0, 1, 2, 130


def main(arguments: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Windows would give a pipe or a file an encoding that has no Greek.
            is_chosen = stream.isatty() or os.environ.get("PYTHONIOENCODING")
            stream.reconfigure(encoding=None if is_chosen else "utf-8", errors="backslashreplace")
    # Most objects live to the end, and searching them for garbage would take a tenth of a rebuild.
    gc.set_threshold(500_000)
    atexit.register(gc.freeze)
    options = _parser().parse_args(arguments)
    try:
        return int(options.command(options))
    except UsageError as error:
        print(f"mlesite: error: {error}", file=sys.stderr)
    except OSError as error:
        print(f"mlesite: error: {error.strerror or error}: {error.filename or ''}".rstrip(": "), file=sys.stderr)
    except KeyboardInterrupt:
        return INTERRUPTED
    return WRONG_CALL


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="mlesite", description="Build maths lessons whose formulas are proved.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    build = commands.add_parser("build", help="check everything, then write the site")
    check = commands.add_parser("check", help="make the same checks, or prove marked notes where they are")
    serve = commands.add_parser("serve", help="preview on this computer, rebuilt and reloaded on each save")
    audit = commands.add_parser("audit", help="look for errors in notes as they are, with no project and no marks")
    mark = commands.add_parser("mark", help="propose marks for notes, as a diff")
    new = commands.add_parser("new", help="start a project")
    for parsed, command in {build: _build, check: _check, serve: _serve, audit: _audit, mark: _mark, new: _new}.items():
        parsed.set_defaults(command=command)
    for parsed in (build, serve):
        parsed.add_argument("project", nargs="?", type=Path, default=Path(), help="the folder that holds content/")
    for parsed in (build, check):
        parsed.add_argument("--no-cache", action="store_true", help="neither use nor keep earlier results")
    build.add_argument("--out", type=Path, metavar="DIR", help="where to write (default: site/ in the project)")
    build.add_argument("--url", type=_address, default="", help="the site's address (default: url in site.toml)")
    check.add_argument("paths", nargs="*", type=Path, default=[Path()], metavar="PATH", help="a project, or notes")
    for parsed in (audit, mark):
        parsed.add_argument("paths", nargs="+", type=Path, metavar="PATH", help="a file of notes, or a folder")
    for parsed in (check, audit):
        formats = parsed.add_mutually_exclusive_group()
        formats.add_argument("--json", action="store_true", help="print every claim and problem as one JSON object")
        formats.add_argument("--github", action="store_true", help="print problems as annotations for GitHub Actions")
    audit.add_argument("--verbose", action="store_true", help="say why each link was passed over")
    serve.add_argument("--port", type=int, default=8000, metavar="N", help="(default: 8000; 0 takes any free port)")
    new.add_argument("folder", type=Path, metavar="DIR", help="a new or empty folder")
    return parser


def _address(text: str) -> str:
    if not re.fullmatch(ADDRESS, text):
        raise argparse.ArgumentTypeError("this is not an address such as https://example.org/course/")
    return text


def _build(options: argparse.Namespace) -> int:
    from mlesite.jobs.runner import workers_for

    with workers_for(options.project, not options.no_cache) as workers:  # before the slow imports
        return _build_with(workers, options)


def _build_with(workers: "Workers", options: argparse.Namespace) -> int:
    from mlesite import report
    from mlesite.disk.lock import holding
    from mlesite.output.write import check_folder, default_folder, write_site
    from mlesite.pipeline import make_site
    from mlesite.project.files import project_root

    root = project_root(options.project)
    # From before the sources are read, so that the build that ends last has the newest of them.
    with holding(root, lambda: print(f"Waiting for another build of {root} to finish", file=sys.stderr, flush=True)):
        check_folder(out := options.out or default_folder(options.project), root)
        with report.progress_line() as progress:
            outcome = make_site(options.project, not options.no_cache, progress, options.url, workers, offline=True)
        sys.stderr.write(report.notes_text(outcome) + report.problems_text(outcome))
        if outcome.problems:
            print(f"Nothing was written: {report.summary(outcome)}")
            return PROBLEMS
        write_site(outcome.files, out)
    print(f"Built {out}: {report.summary(outcome)}")
    return OK


def _check(options: argparse.Namespace) -> int:
    from mlesite import report
    from mlesite.pipeline import make_site
    from mlesite.project.files import is_project

    with report.progress_line() as progress:
        if len(options.paths) == 1 and is_project(options.paths[0]):
            outcome = make_site(options.paths[0], not options.no_cache, progress)
        else:
            from mlesite.in_place import check_in_place

            outcome = check_in_place(options.paths, progress)
    if options.json:
        print(report.as_json(outcome))
    else:
        sys.stderr.write(report.notes_text(outcome) + report.problems_text(outcome))
        print(f"{report.as_annotations(outcome) if options.github else ''}Checked {report.summary(outcome)}")
    return PROBLEMS if outcome.problems else OK


def _audit(options: argparse.Namespace) -> int:
    from mlesite import report
    from mlesite.audit.run import audit, passed_over_text, summary

    with report.progress_line("Auditing formulas") as progress:
        outcome = audit(options.paths, progress)
    if options.json:
        print(report.as_json(outcome))
    else:
        reasons = passed_over_text(outcome) if options.verbose else ""
        sys.stderr.write(report.notes_text(outcome) + reasons + report.problems_text(outcome))
        print(f"{report.as_annotations(outcome) if options.github else ''}Audited {summary(outcome)}")
    return PROBLEMS if outcome.problems else OK


def _mark(options: argparse.Namespace) -> int:
    from mlesite import report
    from mlesite.audit.proposals import proposed_diff
    from mlesite.project.notes import files_among
    from mlesite.values.source import noting

    problems: list[Problem] = []
    for path in files_among(options.paths):
        with noting(problems):
            sys.stdout.buffer.write(proposed_diff(path))
    sys.stderr.writelines(report.described(problem, []) for problem in problems)
    return PROBLEMS if problems else OK


def _serve(options: argparse.Namespace) -> int:
    from mlesite.preview.serve import serve

    serve(options.project, options.port)
    return OK


def _new(options: argparse.Namespace) -> int:
    from mlesite.new import new_project

    new_project(options.folder)
    print(f"Started a project in {options.folder}. Run mlesite serve there, and edit content/index.md.")
    return OK
