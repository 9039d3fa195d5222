"""No row vanishes and none appears: each line is data, or is counted in a notice."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from samples import correlated

from softmode.analysis import AmbiguousReading, InputError, limits, prepare, read_pasted, read_table
from softmode.analysis.reading import decoding
from softmode.analysis.reading.lines import Use
from softmode.analysis.settings import Reading

FRAME = correlated(12, 2).round(3).set_axis(["a", "b", "y"], axis=1)
NAMED = FRAME.assign(id=[f"S{row}" for row in range(12)])[["id", "a", "b", "y"]]
PEOPLE = "Ada Ben Cem Dee Eva Fay Gus Hal Ivy Jon Kai Max".split()  # noqa: SIM905


def csv(frame, **options):
    return frame.to_csv(index=False, lineterminator="\n", **options)


def uses(table):
    return [(stretch.span, stretch.use) for stretch in table.lines.stretches()]


def notice(table, kind):
    return " ".join(each.text for each in table.notices if each.kind == kind)


def line(label, values):
    return ",".join([label, *(f"{value:.3f}" for value in values)]) + "\n"


def test_each_line_has_its_use_and_the_notice_counts_them():
    rows = csv(NAMED).splitlines()
    lines = ["Trial 4", "", rows[0], "-,K,mV,%", *rows[1:7], "# paused", rows[0], *rows[7:], ""]
    table = read_pasted("\n".join(lines) + line("\nMean", FRAME.mean()) + "Signed: the lab, with thanks\n")
    assert_array_equal(table.to_frame()[["a", "b", "y"]], FRAME)
    assert uses(table) == [
        ("1", Use.ABOVE),
        ("2", Use.BLANK),
        ("3", Use.NAMES),
        ("4", Use.UNITS),
        ("5–10", Use.DATA),
        ("11", Use.REMARK),
        ("12", Use.REPEATED_HEADER),
        ("13–18", Use.DATA),
        ("19", Use.BLANK),
        ("20", Use.SUMMARY),
        ("21", Use.BELOW),
    ]
    text = notice(table, "skipped_rows")
    assert "1 line of remarks (11: '# paused')" in text
    assert "2 lines left blank (2, 19)" in text


def test_a_clean_table_has_no_notice():
    assert read_pasted(csv(NAMED) + "\n\n").notices == ()


@pytest.mark.parametrize(
    "foot",
    [
        line("St. Dev.", FRAME.std()),
        line("N", FRAME.count()),
        line("CV", 100 * FRAME.std() / FRAME.mean()),
        line("SD", FRAME.std()) + line("n", FRAME.count()),
        line("Mean (n=12)", FRAME.mean()) + line("Spread of ours", FRAME.std()),
        line("Min", FRAME.min()) + line("Max", FRAME.max()),
        "\n" + line("LSD", [0.1, 0.2, 0.3]),
        line("", FRAME.mean()) + line("", FRAME.std()),
        line("Mittelwert", FRAME.mean()),
        "\nOperator,7,,\nGain,2,,\n",
    ],
)
def test_statistics_and_notes_at_the_foot_are_not_data(foot):
    table = read_pasted(csv(NAMED) + foot)
    assert table.n_rows == 12
    assert "14" in notice(table, "skipped_rows")


@pytest.mark.parametrize("last", ["N", "SD", "Max", "CV"])
def test_a_last_row_whose_name_only_sounds_like_a_statistic_is_data(last):
    assert read_pasted(csv(NAMED.assign(id=[*PEOPLE[:11], last]))).n_rows == 12


def test_centre_points_of_an_exact_design_are_data():
    corners = [(a, b, 2 * a + b) for a in (10, 30) for b in (1, 5)]
    frame = pd.DataFrame([*corners, (20, 3, 43), (20, 3, 43), (25, 2, 52)], columns=["a", "b", "y"])
    assert read_pasted(csv(frame)).n_rows == 7


def test_subtotals_are_not_data_but_a_level_called_average_is():
    halves = [NAMED[:6], NAMED[6:]]
    body = [csv(half, header=False) + line("Mean", half[["a", "b", "y"]].mean()) for half in halves]
    assert_array_equal(read_pasted("id,a,b,y\n" + "".join(body)).numbers("y"), FRAME.y)
    assert read_pasted("id,a,b,y\n" + body[0] + csv(halves[1], header=False)).n_rows == 12
    assert read_pasted(csv(NAMED.assign(id=["good", "poor", "average"] * 4))).n_rows == 12


@pytest.mark.parametrize("labels", [PEOPLE, ["F", "M"] * 6])
@pytest.mark.parametrize("place", [1, 5, 11])
def test_a_word_in_the_only_numeric_column_starts_no_table(labels, place):
    heights = [f"{160 + 1.5 * row}" for row in range(12)]
    heights[place] = "5'4\" or so"
    table = read_pasted(csv(pd.DataFrame({"who": labels, "height": heights})))
    assert list(table.columns) == ["who", "height"]
    assert np.isfinite(table.numbers("height")).sum() == 11


@pytest.mark.parametrize("cells", [["treated", "control"] * 6, [f"1991 W{week}" for week in range(10, 22)]])
def test_one_column_of_text_and_one_of_numbers(cells):
    frame = pd.DataFrame({"treated": cells, "y": FRAME.y.round(1)})
    assert read_pasted(csv(frame)).to_frame().to_dict("list") == frame.to_dict("list")


def test_rows_without_measurements_are_rows():
    frame = NAMED.copy()
    frame.loc[[0, 1, 6, 11], ["a", "b", "y"]] = np.nan
    for missing in ("", "NA"):
        table = read_pasted(csv(frame, na_rep=missing))
        assert list(table.columns["id"]) == list(frame.id)


def test_stray_quotes_swallow_no_line():
    table = read_pasted('a,b,note\n1,2,"odd\n3,4,x\n5,"6,y\n7,8,"two\nlines"\n9,1,3"\n2,2,"\n4,4,"\n')
    assert list(table.numbers("a")) == [1, 3, 5, 7, 9, 2, 4]
    assert list(table.numbers("b")) == [2, 4, 6, 8, 1, 2, 4]
    assert table.columns["note"][3] == "two\nlines"
    assert "line 2" in notice(table, "stray_quote")


def test_a_cell_of_several_paragraphs_starts_no_table():
    notes = ["fine"] * 5 + ["It rained.\n\nThen, at last, the sun, and wind"] + ["fine"] * 6
    assert list(read_pasted(csv(FRAME.assign(note=notes))).columns["note"]) == notes


def test_years_are_names_even_over_counts_of_their_size():
    counts = pd.DataFrame(
        np.random.default_rng(0).integers(0, 4000, (12, 11)), PEOPLE, [*range(1990, 2000), 2005]
    )
    assert list(read_pasted(counts.to_csv(index_label="who")).columns) == ["who", *map(str, counts.columns)]


@pytest.mark.parametrize(
    "remark", ["# set 2", "# T = 400", "# 1 2 3", "failed failed failed", "off lost invalid"]
)
def test_remarks_among_numbers_with_spaces_between(remark):
    rows = csv(FRAME, header=False, sep=" ").splitlines()
    table = read_pasted("\n".join(["# a b y", "# T = 300", *rows[:2], remark, rows[2] + " # ok", *rows[3:]]))
    pd.testing.assert_frame_equal(table.to_frame(), FRAME)


def test_a_spreadsheets_day_numbers_are_dates():
    assert read_pasted(csv(FRAME.assign(Date=range(45292, 45304), day=range(12)))).labels == ("Date",)


def test_two_years_are_names():
    assert list(read_pasted("site,2023,2024\nAda,745,2666\nBen,3773,804\nCem,21,37\n").columns)[1:] == [
        "2023",
        "2024",
    ]


def test_types():
    frame = FRAME.assign(
        ion=["Na", "Nd"] * 6,
        well=[f"{plate}E{place}" for plate in (1, 2) for place in range(1, 7)],
        cells=["1E3", "1E4", "1E5"] * 4,
        income=["<=50K", ">50K"] * 6,
        children=["1", "2", "3 or more"] * 4,
        fit=[f"{value}" if row % 3 else f"no fit after {row} steps" for row, value in enumerate(FRAME.a)],
    )
    table = read_pasted(csv(frame))
    assert [name for name in table.columns if table.is_numeric(name)] == ["a", "b", "y", "cells", "fit"]
    for name in ("ion", "well", "income", "children"):
        assert list(table.columns[name]) == list(frame[name])


def test_a_repeated_name_and_an_index_have_no_unit():
    assert read_pasted("T (K),T (K),a,a,c[1]\n1,2,3,4,5\n2,4,1,1,3\n").units == {
        "T (K)": "K",
        "T (K) (2)": "K",
    }


@pytest.mark.parametrize(
    "below",
    [
        "K,mV,%\nfirst,second,result\n",
        'How hot?,Volts,Yield\n"{""ImportId"":""1""}","{""ImportId"":""2""}","{""ImportId"":""3""}"\n',
        "double,double,double\n",
        '"How hot,\nat noon?",Volts,Yield\n"{""Id"":1}","{""Id"":2}","{""Id"":3}"\n',
        ",,\nfirst,second,result\n",
        "heat of the bath,signal of the probe,share that reacted\n",
    ],
)
def test_more_header_rows_do_not_replace_the_names(below):
    table = read_pasted("a,b,y\n" + below + csv(FRAME, header=False))
    assert list(table.columns) == ["a", "b", "y"]
    assert table.n_rows == 12


def test_a_header_of_two_rows_joins_where_names_repeat():
    table = read_pasted(",control,,treated,\ndose,mean,sd,mean,sd\n1,2,3,4,5\n2,4,1,1,3\n3,1,1,2,2\n")
    assert list(table.columns) == ["dose", "control mean", "control sd", "treated mean", "treated sd"]


@pytest.mark.parametrize(
    "content",
    [
        "       a       b       y\n   1.500-123.250  10.000\n   2.250   3.0001234.500\n  -3.000           7.000\n",
        "a b y\n1.5000E 00 -1.2325E 02 1.0E 01\n2.2500E 00 3.0E 00 1.2345E 03\n-3.0E 00 NA 7.0E 00\n",
        "a b y\n 0.150E+01-0.12325E+03 0.1E+02\n 0.225E+01 0.3E+01 0.12345E+04\n-0.3E+01 NaN 0.7E+01\n",
    ],
)
def test_fortran_output(content):
    assert_array_equal(
        read_pasted(content).to_frame(), [[1.5, -123.25, 10], [2.25, 3, 1234.5], [-3, np.nan, 7]]
    )


def test_a_last_line_that_was_cut_is_counted():
    table = read_pasted(csv(FRAME, sep=" ") + "0.123456789 0.1")
    assert uses(table)[-2:] == [("2–13", Use.DATA), ("14", Use.CUT_SHORT)]


@pytest.mark.parametrize("separator", [" ", "\t", ","])
@pytest.mark.parametrize(
    "marker", [">>>>>Begin Spectral Data<<<<<", "Begin Data", "Here come all the values"]
)
def test_wordy_markers_are_no_names(marker, separator):
    rows = csv(FRAME[["a", "b"]], header=False, sep=separator)
    table = read_pasted(f"Some spectrometer\nPixels: 12\n{marker}\n{rows}End of the data\n")
    assert list(table.columns) == ["column 1", "column 2"]
    assert_array_equal(table.to_frame(), FRAME[["a", "b"]])


def test_tables_with_other_names_are_chosen_by_their_columns():
    other = correlated(9, 3, seed=1).round(3).rename(columns={"y": "z"})
    content = csv(FRAME) + "\n" + csv(other)
    assert prepare(read_pasted(content), "y").n_rows == 12
    assert prepare(read_pasted(content), "z").n_rows == 9
    with pytest.raises(AmbiguousReading, match="'table 1' and 'table 2'") as asked:
        prepare(read_pasted(content))
    assert asked.value.setting is Reading.sheet
    for choice in ({"sheet": "table 2"}, {"sheet": 2}, {"header_row": 15}):
        second = read_pasted(content, **choice)
        assert_array_equal(second.to_frame(), other)
        assert second.reading.header_row == 15


def test_a_plate_readers_blocks_can_be_stacked():
    plates = np.random.default_rng(0).random((2, 8, 12)).round(3)
    content = "Reader 3000\n"
    for title, plate in zip(["Read 450", "Read 600"], plates, strict=True):
        frame = pd.DataFrame(plate, list("ABCDEFGH"), range(1, 13))
        content += f"\n{title}\nTemperature,25.3\n" + frame.to_csv(lineterminator="\n")
    with pytest.raises(AmbiguousReading, match="'all tables' to stack"):
        prepare(read_pasted(content), "12")
    assert_array_equal(read_pasted(content, sheet="Read 600").to_frame().iloc[:, 1:], plates[1])
    stack = read_pasted(content, sheet="all tables")
    assert_array_equal(stack.to_frame().iloc[:, 2:], np.vstack(plates))
    assert list(stack.columns["table"]) == ["Read 450"] * 8 + ["Read 600"] * 8
    assert stack.lines.having(Use.DATA).sum() == 16


def test_a_small_side_table_is_not_asked_about():
    table = read_pasted("gain,offset\n1,2\n3,4\n5,6\n\n" + csv(correlated(30, 2)))
    assert prepare(table).n_rows == 30
    assert prepare(table, "offset").n_rows == 3


@pytest.mark.parametrize("separator", [",", " "])
def test_a_second_table_far_into_a_long_file(separator, tmp_path, monkeypatch):
    monkeypatch.setattr(decoding, "PIECE_SIZE", 5000)
    second = correlated(400, 2).set_axis(["p", "q", "z"], axis=1)
    (tmp_path / "t.txt").write_text(csv(correlated(500, 2), sep=separator) + csv(second, sep=separator))
    table = read_table(tmp_path / "t.txt")
    assert (prepare(table, "y").n_rows, prepare(table, "z").n_rows) == (500, 400)


@pytest.mark.parametrize("name", ["H₂O", "T (°C)", "µ", "Größe", "é"])
def test_small_files_in_utf8_are_read_as_utf8(name, tmp_path):
    (tmp_path / "t.csv").write_bytes(f"{name},y\n1,2\n3,5\n".encode())
    assert list(read_table(tmp_path / "t.csv").columns) == [name, "y"]


@pytest.mark.parametrize(
    ("written", "choices"),
    [
        ({"sep": "§"}, {"separator": "§"}),
        ({"sep": "，"}, {"separator": "，"}),
        ({"encoding": "utf-16-le"}, {"encoding": "utf-16"}),
        ({"encoding": "utf-16"}, {"encoding": "utf_16"}),
        ({"encoding": "utf-16-be"}, {"encoding": "utf-16-be"}),
        ({"compression": "bz2"}, {}),
        ({"compression": "xz"}, {}),
    ],
)
def test_unusual_separators_and_encodings(written, choices, tmp_path):
    FRAME.to_csv(tmp_path / "t", index=False, **written)
    pd.testing.assert_frame_equal(read_table(tmp_path / "t", **choices).to_frame(), FRAME)


@pytest.mark.parametrize(
    "choices",
    [
        *({"encoding": name} for name in ("punycode", "idna", "rot13", "base64", "undefined", "nope", "a\0")),
        *({"header_row": row} for row in (10**22, 10**400, 13, 5000, -1, 1.5, "x")),
        *({"separator": text} for text in ("ab", '"', "\n", "1")),
    ],
)
def test_impossible_choices_name_their_setting(choices, tmp_path):
    FRAME.to_csv(tmp_path / "t.csv", index=False)
    with pytest.raises(InputError) as refused:
        read_table(tmp_path / "t.csv", **choices)
    assert [refused.value.setting.name] == list(choices)


@pytest.mark.parametrize(
    "slip",
    [
        lambda: read_table(FRAME),
        lambda: read_table(None),
        lambda: read_table("a,b\n1,2\n"),
        lambda: read_table("a\0"),
        lambda: read_table("t.csv", sep=";"),
        lambda: read_pasted(b"a,b\n1,2\n"),
        lambda: prepare(pd.DataFrame()),
        lambda: prepare(FRAME[:0]),
    ],
)
def test_slips_in_a_script_are_input_errors(slip):
    with pytest.raises(InputError):
        slip()


def test_a_file_name_that_is_not_utf8_can_be_printed(tmp_path):
    path = tmp_path / "caf\udce9.csv"
    try:
        path.write_text(csv(FRAME))
    except OSError, UnicodeError:
        pytest.skip("this file system allows no such name")
    assert read_table(path).name == "caf?.csv"


def test_a_table_that_cannot_fit_in_memory_is_refused_after_its_first_piece(tmp_path, monkeypatch):
    monkeypatch.setattr(decoding, "PIECE_SIZE", 20_000)
    monkeypatch.setattr(limits, "ALWAYS_FITS_BYTES", 0)
    monkeypatch.setattr(limits, "free_memory", lambda: 10**6)
    (tmp_path / "t.csv").write_bytes(
        b"a,b\n" + b"1,2\n" * 200_000 + b"\1\0" * 100_000 + b"x"
    )  # never reached
    with pytest.raises(InputError, match="too little free memory"):
        read_table(tmp_path / "t.csv")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"\x89HDF\r\n\x1a\n" + bytes(99), "HDF5"),
        (b"CDF\x01" + bytes(99), "netCDF"),
        (b"MATLAB 7.3 MAT-file" + bytes(600), "-v7"),
        (b"<html><body>\n" + FRAME.to_html().encode(), "web page"),
        (FRAME.to_html().encode(), "web page"),
        (b'<?xml version="1.0"?>\n<Workbook xmlns="x">', "2003"),
        (FRAME.to_json(orient="records").encode(), "JSON"),
        (csv(FRAME).encode("utf-16-le"), "UTF-16"),
        (FRAME.corr().round(2).to_csv().encode(), "correlation matrix"),
        (FRAME.corr().where(np.tri(3, dtype=bool)).to_csv().encode(), "correlation matrix"),
        (csv(FRAME.cov()).encode(), "covariance matrix"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_not_supported_is_named(content, cause, tmp_path):
    (tmp_path / "t.xls").write_bytes(content)
    with pytest.raises(InputError, match=cause):
        read_table(tmp_path / "t.xls")
