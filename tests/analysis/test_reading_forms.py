"""Random tables in random forms come back as they were; damaged ones are read or refused, and never crash."""

import gzip

import numpy as np
import openpyxl
import pandas as pd
import pyreadstat
import pytest
from numpy.testing import assert_allclose
from samples import DATA

from softmode.analysis import InputError, read_table
from softmode.analysis.reading.lines import Use

NAMES = ["Temp", "flow", "länge", "µ_eff", "y", "rate", "dose", "x1", "x2", "w0", "Na"]


class Draw:
    """A random table, and random choices of how to write it. A writer that loses a value says so in `values`."""

    def __init__(self, seed):
        self.rng = np.random.default_rng(seed)
        n_rows = self.rng.integers(4, 40)
        n_columns = self.rng.integers(2, 9)
        scales = 10.0 ** self.rng.integers(-1, 5, n_columns)
        self.values = (self.rng.normal(size=(n_rows, n_columns)) * scales).round(4)
        self.names = self.rng.choice(NAMES, n_columns, replace=False).tolist()

    def pick(self, *options):
        return options[self.rng.integers(len(options))]

    def maybe(self, *lines):
        return self.pick([], list(lines))

    def cells(self, style="{:.4f}", missing=None):
        rows = [[style.format(value) for value in row] for row in self.values]
        if missing is not None and self.pick(False, True):
            self.values[1, 0] = np.nan
            rows[1][0] = missing
        return rows

    def rows(self, separator=" ", **options):
        return [separator.join(row) for row in self.cells(**options)]

    def among(self, lines, extra):
        place = self.rng.integers(2, len(lines))
        return [*lines[:place], *extra, *lines[place:]]


def delimited(draw):
    separator = draw.pick(",", ";", "\t", "|", "   ")
    has_spaces = separator == "   "
    mark = "." if separator == "," else draw.pick(".", ",")
    style = draw.pick("{:.4f}", "{:.12E}", "{:+.4f}", "{:.12e}")
    missing = draw.pick("NA", "n.d.") if has_spaces else draw.pick("", "NA", "n.d.", "-", "could not be read")
    body = [
        [cell.replace(".", mark) if cell != missing else cell for cell in row]
        for row in draw.cells(style, missing)
    ]
    units = [draw.pick("K", "m/s", "%", "mV") for _ in draw.names]
    head = [draw.names, *draw.pick([], [units], [units, [f"about_{name}" for name in draw.names]])]
    foot = []
    if draw.pick(False, True):
        head = [[first, *row] for first, row in zip(["sample", "-", "who"], head, strict=False)]
        label = draw.pick("S{}", "1D{}", "{}B7")
        body = [[label.format(place), *row] for place, row in enumerate(body)]
        statistics = {"Mean": np.nanmean(draw.values, 0), "StDev": np.nanstd(draw.values, 0, ddof=1)}
        foot = draw.maybe(
            *([name, *(f"{v:.4f}".replace(".", mark) for v in row)] for name, row in statistics.items())
        )
    quote = draw.pick("{}", "{}", '"{}"')
    end = draw.pick("", "", "", separator)

    def written(rows):
        return [separator.join(map(quote.format, row)) + end for row in rows]

    rows = written(body)
    if quote == "{}" and not has_spaces and draw.pick(False, False, True):
        rows[2] = '"' + rows[2]
    return [
        *draw.pick([], ["Results of 12 March 2024", ""], ["# logger 3.1", "# gain: 20"]),
        *written(head),
        *draw.among(rows, draw.pick([], [""], ["# remark"], written(head[:1]))),
        *written(foot),
        *draw.maybe("", "End of data"),
    ]


def fixed_width(draw):
    widths = [
        max(len(name) + 1, *(len(f"{value:.4f}") for value in column))
        for name, column in zip(draw.names, draw.values.T, strict=True)
    ]
    return ["".join(map(str.rjust, row, widths, strict=True)) for row in [draw.names, *draw.cells()]]


def r_table(draw):
    draw.names[0] += " of it"
    rows = [f'"row {place}" {row}' for place, row in enumerate(draw.rows(missing="NA"))]
    return [" ".join(f'"{name}"' for name in draw.names), *rows]


def lammps_log(draw):
    rows = draw.among(draw.rows(style="{:14.4f}"), draw.maybe("WARNING: Lost atoms: original 9 current 8"))
    before = [
        "LAMMPS (2 Aug 2023)",
        "run 100",
        "Per MPI rank memory allocation (min/avg/max) = 3 | 3 | 3 Mbytes",
    ]
    return [*before, " ".join(draw.names), *rows, *draw.maybe("Loop time of 1 on 1 procs", "1 2", "3 4 5")]


def lammps_dump(draw):
    box = ["ITEM: BOX BOUNDS pp pp pp", "0 9", "0 9", "0 9"]
    return ["ITEM: TIMESTEP", "0", *box, "ITEM: ATOMS " + " ".join(draw.names), *draw.rows()]


def plumed(draw):
    header = ["#! FIELDS " + " ".join(draw.names), *draw.maybe("#! SET min_y -pi")]
    return [*header, *draw.among(draw.rows(), draw.maybe(*header))]


def xvg(draw):
    legends = [f'@ s{place} legend "{name}"' for place, name in enumerate(draw.names[1:])]
    return [
        *draw.maybe("# gmx energy"),
        f'@ xaxis label "{draw.names[0]}"',
        "@TYPE xy",
        *legends,
        *draw.rows(),
    ]


def oommf(draw):
    draw.names[0] += " of it"
    columns = " ".join(f"{{{name}}}" for name in draw.names)
    return ["# ODT 1.0", f"# Columns: {columns}", *draw.rows(missing="{}"), *draw.maybe("# Table End")]


def arff(draw):
    attributes = [f"@attribute '{name}' {draw.pick('real', 'NUMERIC')}" for name in draw.names]
    return ["@relation r", *attributes, "@data", *draw.rows(draw.pick(",", ", "), missing="?")]


def ipac(draw):
    header = [draw.names, ["double"] * len(draw.names), [""] * len(draw.names), ["-999"] * len(draw.names)]
    lines = ["|" + "|".join(cell.rjust(13) for cell in row) + "|" for row in header]
    return [
        *draw.maybe("\\key = 1"),
        *lines,
        *("".join(cell.rjust(14) for cell in row) for row in draw.cells(missing="-999")),
    ]


def nasa_ames(draw):
    n_others = len(draw.names) - 1
    rows = draw.cells()
    rows[1][1] = "123456"
    draw.values[1, 1] = np.nan
    header = ["a", "b", "c", "d", "1 1", "2020 1 1 2020 1 1", "0", draw.names[0], str(n_others)]
    header += ["1 " * n_others, "123456 " * n_others, *draw.names[1:], "0", "0"]
    return [f"{len(header) + 1} 1001", *header, *map(" ".join, rows)]


GRAMMARS = [fixed_width, r_table, lammps_log, lammps_dump, plumed, xvg, oommf, arff, ipac, nasa_ames]


def assert_as_drawn(table, draw):
    names = [name for name in table.columns if table.is_numeric(name) and name not in table.labels]
    assert names == draw.names
    assert_allclose(table.to_frame()[names], draw.values, rtol=1e-12)


@pytest.mark.parametrize("seed", range(320))
def test_random_tables_in_random_forms(seed, tmp_path):
    draw = Draw(seed)
    lines = delimited(draw) if seed % 3 else draw.pick(*GRAMMARS)(draw)
    content = (
        draw.pick("\n", "\r\n", "\r").join(lines).encode(draw.pick("utf-8", "utf-8-sig", "utf-16", "cp1252"))
    )
    path = tmp_path / draw.pick("t.csv", "t.txt", "t.xls", "t")
    path.write_bytes(draw.pick(bytes, gzip.compress)(content))
    table = read_table(path)
    assert_as_drawn(table, draw)
    assert len(table.lines.uses) == len(lines)
    assert table.lines.having(Use.DATA).sum() == len(draw.values)


def workbook(draw, path):
    book = openpyxl.Workbook()
    above = draw.pick([], [["A title"], []], [["inputs", *[None] * (len(draw.names) - 1), "result"]])
    rows = [[f"S{place}", *row] for place, row in enumerate(draw.values.tolist())]
    foot = draw.maybe(["N", *[len(rows)] * len(draw.names)], ["Mean", *draw.values.mean(0)])
    for row in [*above, ["sample", *draw.names], *rows, *foot]:
        book.active.append(row)
    if draw.pick(False, True):
        book.active.merge_cells(
            start_row=len(above) + 2, end_row=len(above) + 3, start_column=2, end_column=2
        )
        draw.values[1, 0] = draw.values[0, 0]
    book.save(path)


def spss(draw, path):
    draw.names = [f"v{place}" for place in range(len(draw.names))]
    frame = pd.DataFrame(draw.values.copy(), columns=draw.names)
    pyreadstat.write_sav(frame, path, missing_ranges={"v0": [float(draw.values[1, 0])]})
    draw.values[draw.values[:, 0] == draw.values[1, 0], 0] = np.nan


@pytest.mark.parametrize("seed", range(20))
def test_random_tables_in_binary_forms(seed, tmp_path):
    draw = Draw(seed)
    draw.pick(workbook, workbook, spss)(draw, tmp_path / "t")
    assert_as_drawn(read_table(tmp_path / "t"), draw)


def damaged(content, rng):
    lines = content.splitlines(keepends=True)
    for _ in range(rng.integers(1, 4)):
        place = rng.integers(min(len(lines), rng.choice([8, 99])))
        line = lines[place]
        cut = rng.integers(len(line) + 1)
        sign = bytes([rng.choice(list(b"\"'#,;| \t\n{}-%@\\"))])
        lines[place] = [b"", line[:cut], line[:cut] + sign + line[cut:], line * 2][rng.integers(4)]
    return b"".join(lines[: rng.choice([2, 5, 12, 999, 999, 999])])


@pytest.mark.parametrize("path", sorted((DATA / "cases").glob("[fn]*")), ids=lambda path: path.name)
def test_damage_is_read_past_or_refused(path, tmp_path, n_trials=8):
    rng = np.random.default_rng(0)
    for _ in range(n_trials):
        (tmp_path / "t").write_bytes(damaged(path.read_bytes(), rng))
        try:
            table = read_table(tmp_path / "t")
        except InputError:
            continue
        assert {len(column) for column in table.columns.values()} == {table.n_rows}
