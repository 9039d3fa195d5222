"""The options of the command line. Each is stored under the name of its field in `Settings` or `Reading`."""

import argparse
from pathlib import Path
from typing import Any, NoReturn

from softmode.resources import EXAMPLES, __version__

COMMANDS = {
    "analyze": "Analyse a table, a project or an example.",
    "select": "Pick a small set of features, and judge it on rows that the selection never saw.",
    "compare": "Compare max VIF against alpha for several files or examples.",
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"softmode: {message}\n")


def window_parser() -> argparse.ArgumentParser:
    commands = "\n".join(f"  softmode {name:<8} {text}" for name, text in COMMANDS.items())
    parser = _Parser(
        "softmode",
        description="Open the window, on a table or a project if one is given.",
        epilog=f"without a window (each has its own --help):\n{commands}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("file", nargs="?", type=Path)
    parser.add_argument("--example", choices=EXAMPLES)
    parser.add_argument("--version", action="version", version=f"softmode {__version__}")
    return parser


def _group(text: str) -> tuple[str, list[str]]:
    label, sign, members = text.partition("=")
    if not (label and sign and members):
        raise argparse.ArgumentTypeError("write a group as LABEL=NAME,NAME or LABEL=GLOB")
    return label, members.split(",")


def command_parser(command: str) -> argparse.ArgumentParser:
    # An option that is not given stays out of the result, so that a project's own settings hold.
    parser = _Parser(f"softmode {command}", description=COMMANDS[command], argument_default=argparse.SUPPRESS)
    parser.add_argument("files", nargs="*", type=Path, metavar="FILE", default=[])
    parser.add_argument("--example", action="append", choices=EXAMPLES, default=[], dest="examples")
    flag: dict[str, Any] = {"action": "store_true"}
    names: dict[str, Any] = {"action": "append", "metavar": "NAME"}

    add = parser.add_argument_group("reading (each is found from the file unless given)").add_argument
    add("--sheet", metavar="NAME", help="of a workbook; or one array of a .mat or .npz file")
    add("--header-row", type=int, metavar="N", help="the row of names, counted from 1; 0 for none")
    add("--separator", metavar="S", help="a character, or tab, semicolon, comma, bar or space")
    add("--decimal", choices=[".", ","], metavar="MARK", help="the decimal mark: . or ,")
    add("--encoding", metavar="NAME", help="needed only if it is not UTF-8, UTF-16 or Windows-1252")
    add("--transpose", **flag, help="the samples are in columns")
    add(
        "--missing-code",
        action="append",
        type=float,
        dest="missing_codes",
        metavar="X",
        help="a number that means missing",
    )
    add(
        "--no-missing-codes",
        action="store_const",
        const=[],
        dest="missing_codes",
        help="take every number as data",
    )

    add = parser.add_argument_group("columns and rows (NAME is repeatable, and may be a glob)").add_argument
    add("--target", metavar="NAME", help="default: the last numeric column")
    add("--no-target", **flag, help="only correlation, eigenmodes and VIF")
    add("--features", **names, help="default: all usable columns")
    add("--exclude", **names)
    add("--category", **names, dest="categories", help="treat numbers as levels")
    add("--label", **names, dest="labels", help="a column that only names the rows")
    add("--cluster", metavar="NAME", help="rows with the same value are repeated measurements")
    add("--cluster-repeats", **flag, help="rows with the same features are repeated measurements")
    add("--row-weight", metavar="NAME")
    add("--log", **names, help="take the natural logarithm")
    add("--snv", **flag, help="standard normal variate of each spectrum")
    add("--derivative", type=int, choices=[0, 1, 2], help="Savitzky-Golay derivative of each spectrum")
    add("--window", type=int, metavar="N", help="the derivative's width in channels (default: 11)")
    add(
        "--filter",
        action="append",
        dest="filters",
        metavar="RULE",
        help="such as T>300, T=280..320 or site=A,B",
    )
    add("--drop-row", action="append", type=int, dest="drop_rows", metavar="N", help="counted from 1")

    add = parser.add_argument_group("analysis").add_argument
    add("--alpha", type=float, metavar="A", help="0 is OLS; default: the smallest with max VIF <= 10")
    add("--resample", choices=["auto", "rows", "blocks"], help="rows is the plain bootstrap (default: auto)")
    add("--resamples", type=int, dest="n_resamples", metavar="B", help="default: 500")
    add("--sample-size", type=int, metavar="N", help="default: all rows")
    add("--seed", type=int, metavar="S", help="default: 0")
    add("--order", choices=["clustered"], help="the order of the features")
    if command == "analyze":
        add = parser.add_argument_group("importance").add_argument
        add(
            "--inef",
            choices=["auto", "exact", "sampled"],
            dest="inef_method",
            help="auto is exact up to 26 terms",
        )
        add("--tolerance", type=float, metavar="T", help="of sampled INEF (default: 0.001)")
        add("--groups", choices=["names", "clusters", "bands"], help="groups as players, with Owen values")
        add(
            "--group",
            action="append",
            type=_group,
            dest="own_groups",
            metavar="LABEL=NAMES",
            help="a group made by hand",
        )
        add("--bands", type=int, dest="n_bands", metavar="N", help="default: 10")
        add("--control", **names, dest="controls", help="always in the model")
        add("--ridge-game", **flag, help="share out the R² of ridge")
        add("--intervals", **flag, help="bootstrap intervals and ranks of the shares")
        add("--more-measures", **flag, help="first, last, Pratt, Genizi, CAR, PMVD and dominance")
    if command == "select":
        add = parser.add_argument_group("selection").add_argument
        add("--n-features", "-n", type=int, metavar="K", help="default: 10")
        add("--method", metavar="M", help="search (default), lasso, elastic-net, mrmr, imbalance or vif")
        add("--max-vif", type=float, metavar="V", help="the search's cap (default: 10)")
        add("--holdout", type=float, metavar="H", help="the share of rows kept back to judge (default: 0.5)")
        add("--force-in", **names)
        add("--force-out", **names)
        add(
            "--compare",
            **flag,
            dest="compare_methods",
            help="also run all methods, and this one on resamples",
        )

    add = parser.add_argument_group("output").add_argument
    add("--json", **flag, default=False, help="print JSON in place of the summary")
    add("--out", type=Path, metavar="DIR", default=None, help="write the results, tables and figures there")
    add("--format", choices=["png", "svg", "pdf"], default="png", help="of the figures (default: png)")
    add("--dpi", type=float, metavar="D", default=300, help="default: 300")
    add("--width", type=float, metavar="MM", default=170, help="default: 170")
    if command != "compare":
        add(
            "--save",
            type=Path,
            metavar="FILE",
            default=None,
            help="save a project" + " with the subset applied" * (command == "select"),
        )
    return parser
