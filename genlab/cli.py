"""The `genlab` command."""

import argparse
import gc
import json
import socket
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from genlab import __version__
from genlab.errors import InputError
from genlab.files import write_file

if TYPE_CHECKING:
    from genlab.analysis import Study
    from genlab.tables import Reading

READING_FLAGS = ("sheet", "encoding", "separator", "decimal", "day_first", "year_first")
STUDY_FLAGS = (
    "drop",
    "keep",
    "group",
    "time",
    "split",
    "literal",
    "folds",
    "task",
    "score",
    "seed",
)


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="genlab", description="Serve the genlab dashboard.")
    parser.add_argument("--version", action="version", version=f"genlab {__version__}")
    parser.add_argument(
        "--host",
        default="127.0.0.1",
        help="address to listen on (default: 127.0.0.1, this machine only)",
    )
    parser.add_argument("--port", type=int, help="port (default: the first free one from 8501)")
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser tab")
    parser.add_argument(
        "--lecture",
        type=Path,
        nargs="+",
        action="extend",
        default=[],
        metavar="FILE.md",
        help="lectures to offer beside the built-in tour",
    )
    _declare_data(parser)
    commands = parser.add_subparsers(dest="command", title="or, instead of serving")
    _declare_analyze(commands)
    _declare_predict(commands)
    _declare_export(commands)
    options = parser.parse_args(arguments)
    if options.command:
        with _stopping_on_bad_files():
            options.run(options)
        return
    if not options.host.strip():
        parser.error("--host needs an address, such as 127.0.0.1")
    try:
        family = socket.AF_INET6 if ":" in options.host else socket.AF_INET
        socket.create_server((options.host, options.port or 0), family=family).close()
    except (OSError, OverflowError) as problem:
        parser.exit(2, f"genlab: cannot listen there: {problem}\n")
    with _stopping_on_bad_files():
        _offer_tables(options.data)  # first, because a lecture's steps may name them
        for path in options.lecture:
            from genlab.ui.board.deck import read_lecture

            read_lecture(path)
    files = [f"--data={each}" for each in options.data]
    files += [f"--lecture={path}" for path in options.lecture]
    serve(options.host, options.port, browser=not options.no_browser, arguments=files)


def offer_tables(arguments: Sequence[str]) -> None:
    """Offer the tables that `--data` names among a server's arguments, or exit with the cause."""
    parser = argparse.ArgumentParser(prog="genlab", add_help=False, allow_abbrev=False)
    _declare_data(parser)
    with _stopping_on_bad_files():
        _offer_tables(parser.parse_known_args(arguments)[0].data)


def _offer_tables(files: Sequence[str]) -> None:
    if files:
        from genlab.data import course
        from genlab.lessons.your_data.course import offer

        if not course.TABLES:  # the command has read them by the time that it runs app.py
            for name in offer(files):
                table = course.TABLES[name]
                where = "" if table.for_lessons else ", on Your data only: too few rows of numbers"
                line = f"{table.file_name} is offered as {name!r}, to predict {table.target!r}"
                print(f"{line}{where}.", file=sys.stderr)


def _declare_data(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--data",
        nargs="+",
        action="extend",
        default=[],
        metavar="FILE[=COL]",
        help="tables to offer to every viewer, each with the column to predict (default: guessed)",
    )


@contextmanager
def _stopping_on_bad_files() -> Iterator[None]:
    try:
        yield
    except (InputError, OSError) as problem:
        print(f"genlab: {_sentence(problem)}", file=sys.stderr)
        sys.exit(2)
    except KeyboardInterrupt:
        print(file=sys.stderr)
        sys.exit(130)


def serve(host: str, port: int | None, *, browser: bool, arguments: Sequence[str] = ()) -> None:
    gc.disable()  # imports leave little garbage, and the server turns it on again after them
    from streamlit.web.cli import main as streamlit

    from genlab.ui.pages import APP
    from genlab.ui.server import OPEN_BROWSER

    flags = ["--server.address", host] + ([] if port is None else ["--server.port", str(port)])
    streamlit(["run", str(APP / "app.py"), *flags, "--", *arguments, *[OPEN_BROWSER] * browser])


def analyze(options: argparse.Namespace) -> None:
    from threadpoolctl import threadpool_limits

    from genlab import analysis, export, tables
    from genlab.analysis import saved
    from genlab.analysis.new_rows import read_rows

    new_file, predictions = options.predict or (None, None)
    outputs = {"report": options.report, "script": options.script, "study": options.save}
    _check_outputs(outputs | {"predictions": predictions}, {"table": [options.file, new_file]})
    flags = {name: value for name in STUDY_FLAGS if (value := getattr(options, name)) is not None}
    wanted = analysis.Options(options.target, roles=tuple(dict(options.role).items()), **flags)
    with _reading_flags(options, "") as given:
        reading = tables.read(options.file, roles=dict(wanted.roles), **given)
    with threadpool_limits(1):  # the result must not depend on the number of cores
        new = None
        if options.predict:  # before the study, which may take minutes
            plan = analysis.make_plan(reading, wanted)
            with _reading_flags(options, "new_") as own:
                new = read_rows(plan, new_file, given, **own)
        study = analysis.analyze(
            reading,
            options.target,
            threshold=options.threshold,
            scheduler=options.scheduler,
            progress=_progress(),
            roles=wanted.roles,
            **flags,
        )
    if options.json:
        print(json.dumps(study.to_dict(), indent=2, allow_nan=False))
    else:
        encoding = sys.stdout.encoding or "utf-8"
        print(str(study).encode(encoding, "backslashreplace").decode(encoding))
    if options.save:
        write_file(options.save, saved.to_bytes(study, options.file.name, reading=given))
        print(f"{options.save}: {saved.CONTAINS_DATA}", file=sys.stderr)
    if options.report:
        report = export.html_report(study, source=options.file.name)
        write_file(options.report, report.encode(errors="replace"))
    if options.script:
        parts = study.plan, study.comparison.chosen, study.test, study.threshold
        write_file(options.script, export.script_bundle(*parts))
    if new:
        _write_predictions(study, new, *options.predict)


def predict(options: argparse.Namespace) -> None:
    from threadpoolctl import threadpool_limits

    from genlab.analysis import saved
    from genlab.analysis.new_rows import read_rows

    _check_outputs({"predictions": options.out}, {"study": [options.study], "table": [options.new]})
    with threadpool_limits(1):  # as in `analyze`, whose predictions these must equal
        opened = saved.from_bytes(options.study.read_bytes())
        with _reading_flags(options, "") as given:
            new = read_rows(opened.study.plan, options.new, opened.reading, **given)
        _write_predictions(opened.study, new, options.new, options.out)


def export_lecture(options: argparse.Namespace) -> None:
    from threadpoolctl import threadpool_limits

    from genlab.ui import take_home

    _offer_tables(options.data)
    with threadpool_limits(1):
        for remark in take_home.export_lecture(options.file, options.out, _progress()):
            print(remark, file=sys.stderr)


def _write_predictions(study: Study, rows: Reading, source: Path, out: Path) -> None:
    from genlab.analysis.new_rows import predict
    from genlab.export.sheets import beside_cells_csv

    table = predict(study.plan, study.model, rows.frame, study.threshold, study.explained)
    write_file(out, beside_cells_csv(rows, table))
    notes = list(rows.notes)
    if (warned := table["warning"][table["warning"] != ""]).size:
        count = f"{len(warned):,} of {len(table):,} rows"
        notes.append(f"There is a warning on {count}, such as: {warned.iloc[0]}")
    for note in notes:
        print(f"{source.name}: {note}", file=sys.stderr)


@contextmanager
def _reading_flags(options: argparse.Namespace, prefix: str) -> Iterator[dict[str, Any]]:
    """The reader's keywords from the flags with this prefix. A question names its flag."""
    from genlab.tables import AmbiguityError

    given = {name: value for name in READING_FLAGS if (value := getattr(options, prefix + name))}
    given |= {name: given[name] == "True" for name in ("day_first", "year_first") if name in given}
    try:
        yield given
    except AmbiguityError as doubt:
        flag, choices = (prefix + doubt.option).replace("_", "-"), map(str, doubt.choices)
        raise InputError(f"{doubt.question} Say which (--{flag} {' or '.join(choices)}).") from None


def _role(text: str) -> tuple[str, str]:
    column, _, role = text.rpartition("=")
    if not column:
        raise argparse.ArgumentTypeError(f"{text!r} is not COL=ROLE, such as zip=category")
    return column, role.lower()


def _check_outputs(outputs: dict[str, Path | None], inputs: dict[str, list[Path | None]]) -> None:
    """Before the work, which may take minutes. Both are by what a message calls them."""
    paths = {name: path for name, path in outputs.items() if path}
    for name, path in paths.items():
        if path.is_dir() or not path.parent.is_dir():
            raise InputError(f"The {name} cannot be written to {str(path)!r}.")
        for what, files in inputs.items():
            if path.exists() and any(path.samefile(file) for file in files if file):
                raise InputError(f"The {name} would overwrite the {what}: choose another name.")
    if len({path.resolve() for path in paths.values()}) < len(paths):
        raise InputError("Two outputs have the same name: give each its own.")


def _declare_analyze(commands: argparse._SubParsersAction[argparse.ArgumentParser]) -> None:
    about = "study how well one column of a table can be predicted from the others"
    parser = commands.add_parser("analyze", help=about, description=about.capitalize())
    parser.set_defaults(run=analyze)
    add = parser.add_argument
    add("file", type=Path, metavar="FILE", help="a text table, a workbook or a Parquet file")
    add("--target", required=True, metavar="COL", help="the column to predict")
    for flag, effect in (("--drop", "leave out"), ("--keep", "use even if they look like leaks")):
        add(flag, nargs="+", action="extend", metavar="COL", help=f"columns to {effect}")
    add("--group", metavar="COL", help="keep rows with the same value in one fold")
    add("--time", metavar="COL", help="validate forward in this date or number")
    splits = ["shuffled", "group", "time", "order", "blocks"]
    add("--split", choices=splits, help="default: from the table; the last two go by row order")
    many: dict[str, Any] = {"nargs": "+", "action": "extend", "default": []}
    roles = "numeric, category, date, id, text or constant"
    add("--role", type=_role, metavar="COL=ROLE", help=roles, **many)
    add("--literal", metavar="COL", help="columns in which a value such as -999 is real", **many)
    add("--folds", type=int, metavar="N", help="number of folds (default: 5)")
    add("--task", choices=["regression", "classification"], help="default: from the target")
    add("--score", metavar="NAME", help="such as mae or roc_auc (default: mse or log_loss)")
    add("--seed", type=int, metavar="N", help="for the split (default: 0)")
    add("--threshold", type=float, metavar="P", help="flag the rarest class from this probability")
    _declare_reading(parser)
    add("--scheduler", metavar="ADDRESS", help="a Dask scheduler for the slow models' folds")
    add("--report", type=Path, metavar="OUT.html", help="also write a self-contained report")
    add("--script", type=Path, metavar="OUT.zip", help="also write a script that gives the scores")
    add("--save", type=Path, metavar="OUT.genlab", help="also save the study, with all its data")
    add("--predict", nargs=2, type=Path, metavar=("NEW", "OUT.csv"), help="also predict NEW's rows")
    for name in READING_FLAGS:
        flag = name.replace("_", "-")
        about = f"as --{flag}, for NEW"
        if name.endswith("_first"):
            add(f"--new-{flag}", type=str.capitalize, choices=["True", "False"], help=about)
        else:
            add(f"--new-{flag}", metavar=name.upper(), help=about)
    add("--json", action="store_true", help="print JSON instead of text")


def _declare_predict(commands: argparse._SubParsersAction[argparse.ArgumentParser]) -> None:
    about = "predict new rows with a saved study"
    parser = commands.add_parser("predict", help=about, description=about.capitalize())
    parser.set_defaults(run=predict)
    add = parser.add_argument
    add("study", type=Path, metavar="STUDY.genlab", help="as `analyze --save` or the page wrote it")
    add("new", type=Path, metavar="NEW", help="the table to predict, which the options describe")
    add("out", type=Path, metavar="OUT.csv", help="gets NEW's cells and the predictions")
    _declare_reading(parser)


def _declare_export(commands: argparse._SubParsersAction[argparse.ArgumentParser]) -> None:
    about = "write a lecture as one file that needs no server"
    parser = commands.add_parser("export", help=about, description=about.capitalize())
    parser.set_defaults(run=export_lecture)
    add = parser.add_argument
    add("file", nargs="?", type=Path, metavar="LECTURE.md", help="default: the built-in tour")
    add("out", type=Path, metavar="OUT.html", help="the file to write")
    _declare_data(parser)


def _declare_reading(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--sheet", metavar="NAME", help="the sheet of a workbook")
    add("--encoding", metavar="NAME", help="such as cp1252 or gb18030 (default: from the text)")
    add("--separator", metavar="CHAR", help="between the cells (default: from the text)")
    add("--decimal", choices=[".", ","], metavar="MARK", help="where the file leaves it in doubt")
    for flag in ("--day-first", "--year-first"):
        add(flag, type=str.capitalize, choices=["True", "False"], help="likewise, for dates")


def _progress() -> Callable[[str, float], None]:
    """A bar that is redrawn on a terminal, and a line for each stage in a log."""
    last = ""

    def show(stage: str, share: float) -> None:
        nonlocal last
        if sys.stderr.isatty():
            bar = f"[{'#' * int(20 * share):<20}] {share:.0%} {stage}"
            line = "\r" + (bar if share < 1 else "").ljust(72) + "\r"
        elif stage.startswith("Checking"):  # bad input shows here, and must be the only line
            return
        else:
            line = f"{stage}\n"
        if line != last:
            print(last := line, end="", file=sys.stderr, flush=True)

    return show


def _sentence(problem: Exception) -> str:
    if isinstance(problem, OSError) and problem.filename:
        return f"{problem.strerror}: {str(problem.filename)!r}."
    return str(problem)
