"""read_table on files as people save them. Every reading also runs its own `code`."""

import datetime
import gzip

import numpy as np
import openpyxl
import pandas as pd
import pytest

from utils.data import read_table
from utils.data.tables import TableError, read_with_notes, survey, text_file, workbook

pytestmark = [
    pytest.mark.filterwarnings("error"),
    pytest.mark.filterwarnings("ignore:.*load_merged_cells"),
]
day = pd.Timestamp


@pytest.fixture
def save(tmp_path):
    """Write text or bytes as they are, and a list of rows or a dict of sheets as a workbook."""

    def save(content, name="table.csv"):
        path = tmp_path / name
        if isinstance(content, str | bytes):
            path.write_bytes(content.encode() if isinstance(content, str) else content)
            return path
        book = openpyxl.Workbook()
        book.remove(book.active)
        for title, rows in (content if isinstance(content, dict) else {"Data": content}).items():
            sheet = book.create_sheet(title)
            for row in rows:
                sheet.append(row)
        book.save(path := path.with_suffix(".xlsx"))
        return path

    return save


def read(path, **options):
    reading = read_with_notes(path, **options)
    names = {"pd": pd}
    exec(reading.code, names)
    pd.testing.assert_frame_equal(names["table"], reading.table, check_exact=True)
    assert reading.table.index.equals(pd.RangeIndex(len(reading.table)))
    return reading


def cells(table):
    return {name: [None if pd.isna(cell) else cell for cell in table[name]] for name in table}


def refusal(path, **options):
    with pytest.raises(TableError) as caught:
        read_table(path, **options)
    return str(caught.value)


CLEAN = "name,price,n,day\nNúria,1234.5,3,2024-01-15\nZoé,-2.25,1200,2024-02-03\nAl,,7,2024-03-21\n"
EUROPEAN = (
    "name;price;n;day\nNúria;1.234,5;3;15/01/2024\nZoé;-2,25;1.200;3/2/2024\nAl;n.d.;7;21/3/2024"
)
SHEET = [
    ["name", "price", "n", "day"],
    ["Núria", 1234.5, 3, datetime.date(2024, 1, 15)],
    ["Zoé", -2.25, 1200, datetime.date(2024, 2, 3)],
    ["Al", None, 7, datetime.date(2024, 3, 21)],
]
# Each file, and what its notes must mention.
SAME_AS_CLEAN = {
    "european": (EUROPEAN, "'price': read the comma as the decimal mark"),
    "european gaps": (EUROPEAN, "read 'n.d.' as a gap"),
    "thousands spaces": (EUROPEAN.replace("1.2", "1 2"), "thousands"),
    "narrow spaces": (EUROPEAN.replace("1.2", "1\u202f2"), "thousands"),
    "swiss": (CLEAN.replace(",12", ",1'2"), "thousands"),
    "sep line": ("sep=;\n" + EUROPEAN, "row 1"),
    "tabs": (CLEAN.replace(",", "\t"), "separated by '\\t'"),
    "bom": ("\ufeff" + CLEAN, ""),
    "windows": (EUROPEAN.replace("\n", "\r\n").encode("cp1252"), "cp1252"),
    "utf-16": (CLEAN.encode("utf-16"), "utf-16"),
    "old mac": (CLEAN.replace("\n", "\r"), ""),
    "gzip": (gzip.compress(EUROPEAN.encode("cp1252")), ""),
    "title": ("Sales, 2024\n\n" + EUROPEAN, "'Sales, 2024'"),
    "export details": ("By,Ann,web\nOn,2024-05-01\n" + CLEAN, "rows 1 and 2"),
    "group names": ("Who,,What,When\n" + CLEAN, "row 1"),
    "wrapped title": (',"Sales\nreport"\n' + CLEAN, "row 1"),
    "footer": (CLEAN + "\nSource: a survey,,,\n", "'Source: a survey'"),
    "empty rows": (CLEAN.replace("\nZ", "\n\n , ,,\nZ"), "rows 3 and 4"),
    "empty columns": ("," + CLEAN.replace("\n", ",\n,"), "'column_1' and 'column_6': empty"),
    "separator after data only": (CLEAN.replace("5\n", "5,\n"), "empty"),
    "stray spaces": (CLEAN.replace(",", " , ").replace("\n", "\xa0\n"), "spaces"),
    "space after quotes": (CLEAN.replace("Al,", '"Al" ,'), "spaces"),
    "decomposed accents": (CLEAN.replace("é", "e\u0301"), "accents"),
    "workbook": (SHEET, "dates"),
    "workbook with margins": ([[], [None, "Sales"], [], *([None, *r] for r in SHEET)], "'Sales'"),
    "workbook of text": ([line.split(";") for line in EUROPEAN.split("\n")], "comma"),
    "mixed workbook": ([*SHEET[:2], ["Zoé ", "-2,25", "1200", "03.02.2024"], SHEET[3]], "comma"),
    "workbook error": ([*SHEET[:3], ["Al", "#DIV/0!", 7, "2024-03-21"]], "Error values"),
    "cover sheet": ({"About": [["Read me"]], "Empty": [], "Data": SHEET}, "'About' and 'Empty'"),
}


@pytest.mark.parametrize("variant", SAME_AS_CLEAN)
def test_a_variant_gives_the_clean_table_and_says_what_was_done(save, variant):
    content, mention = SAME_AS_CLEAN[variant]
    reading = read(save(content))
    expected = pd.read_csv(save(CLEAN, "clean.csv"), parse_dates=["day"])
    pd.testing.assert_frame_equal(reading.table, expected)
    assert mention in " ".join(reading.notes)


COLUMNS = [
    (["1,234.5", "12"], [1234.5, 12]),
    (["1.234.567", "1.000"], [1234567, 1000]),
    (["0,125", "1,250"], [0.125, 1.25]),
    (["1\xa0234,50 €", "−3 €", "7"], [1234.5, -3, 7]),
    (["$1,234.50", "($20.00)", "$(3.5)", "-$1"], [1234.5, -20, -3.5, -1]),
    (["Fr. 1’200.–", "Fr. 3.50"], [1200, 3.5]),
    (["12,5 %", "3%"], [12.5, 3]),
    (["12 kg", "3.5kg"], [12, 3.5]),
    (["5.25-", "1e-3", "+2"], [-5.25, 0.001, 2]),
    (["inf", "-Infinity", "2.5"], [np.inf, -np.inf, 2.5]),
    (["inf ", "−∞", "2,5"], [np.inf, -np.inf, 2.5]),
    (["0.000000000000000000000125", "1"], [1.25e-22, 1]),
    (["1", "NA", "None", "#N/A", "#¡DIV/0!", "k.A.", "s/o ", "-"], [1, *[None] * 7]),
    (["08001", "75011", "2A004"], None),
    (["12345678901234567890", "12345678901234567891"], None),
    (["+34612345678", "+41791234567"], None),
    (["536370", "536371", "C536379"], None),
    (["FR", "NA", "ES"], None),
    (["Some", "None", "Nan"], None),
    (["+", "-"], None),
    (["45-67-89", "33-44-55"], None),
    (["red", "NA", "n/a", "?"], ["red", None, None, None]),
    (["TRUE", "faux", ""], [True, False, None]),
    (["01/02/2024", "13/02/2024"], [day("2024-02-01"), day("2024-02-13")]),
    (["1/2/24 1:30 PM", "2/13/24"], [day("2024-01-02 13:30"), day("2024-02-13")]),
    (["01.02.2024", "2024/02/03"], [day("2024-02-01"), day("2024-02-03")]),
    (["1er févr. 2024", "3. März 2024"], [day("2024-02-01"), day("2024-03-03")]),
    (["2 de gener de 2024", "5 d'abril de 2024"], [day("2024-01-02"), day("2024-04-05")]),
    (
        ["Jan 5, 2024", "07-AUG-24", "May 2024"],
        [*map(day, ["2024-01-05", "2024-08-07", "2024-05"])],
    ),
    (["2024-01-01T12:00+01:00", "2024-07-01T12:00Z"], [day("2024-01-01 11"), day("2024-07-01 12")]),
]


@pytest.mark.parametrize(("written", "expected"), COLUMNS, ids=[case[0][0] for case in COLUMNS])
def test_a_column_is_read_as_its_writer_meant(save, written, expected):
    text = "key;x\n" + "".join(f"k;{cell}\n" for cell in written)
    assert cells(read(save(text)).table)["x"] == (expected or written)


SHAPES = [
    ("x\n1,5\n2,25\n", {"x": [1.5, 2.25]}),
    ("x\n1.234\n", {"x": [1.234]}),
    ("city\nParis\n", {"city": ["Paris"]}),
    ("a;b\n1,5;2,5\n", {"a": [1.5], "b": [2.5]}),
    ("a;b\n1.234;2,5\n", {"a": [1234], "b": [2.5]}),
    ("a;b\n1.5;2,5\n", {"a": [1.5], "b": [2.5]}),
    ("a,b\n01/01/2024,1\n", {"a": [day("2024-01-01")], "b": [1]}),
    ("a,b\n01/02/2024,13/02/2024\n", {"a": [day("2024-02-01")], "b": [day("2024-02-13")]}),
    (",a,a,a_2\n1,2,3,4\n", {"column_1": [1], "a": [2], "a_3": [3], "a_2": [4]}),
    (',"net\nprice"\n1,2\n', {"column_1": [1], "net price": [2]}),
    ("land,2019,2020\nx,1,2\n", {"land": ["x"], "2019": [1], "2020": [2]}),
    ("a,b,c\n1,2\n3,4,5\n", {"a": [1, 3], "b": [2, 4], "c": [None, 5]}),
    ('a,b\n"x\ny, ""z""",1\n', {"a": ['x\ny, "z"'], "b": [1]}),
    ("a,b\nNA,NA\nFR,1\n", {"a": ["NA", "FR"], "b": [None, 1]}),
    ("a\n1\n2\n3\n", {"a": [1, 2, 3]}),
    ("a;b\n€;€\n".encode("cp1252"), {"a": ["€"], "b": ["€"]}),
    ("Source,INE\nYear,2024\n\nx,y\n1,2\n", {"x": [1], "y": [2]}),
    ("Title\n\nx\n1\n", {"x": [1]}),
    (
        ",a,b\nAl,x,y\nBo,z,y\nCy,z,5\n",
        {"column_1": ["Al", "Bo", "Cy"], "a": [*"xzz"], "b": [*"yy5"]},
    ),
    ([["a", "b"], [1e300, 1234567890123456]], {"a": [1e300], "b": ["1234567890123456"]}),
    ("x,y\n−3.0,1\n", {"x": [-3], "y": [1]}),
]


@pytest.mark.parametrize(("content", "expected"), SHAPES)
def test_small_and_odd_tables(save, content, expected):
    assert cells(read(save(content)).table) == expected


def test_the_frugal_reader_of_large_workbooks_gives_the_same_table(save, monkeypatch):
    path = save([["Sales"], [], *SHEET, ["Bo", "#N/A", "1 000", None]])
    quick = read(path)
    monkeypatch.setattr(workbook, "MOST_CELLS_FOR_CALAMINE", 1)
    frugal = read(path)
    assert "openpyxl" in frugal.code
    pd.testing.assert_frame_equal(frugal.table, quick.table)


def long_file(last_row):
    """Many blocks and batches of dull rows, with free text whose shapes are too many to keep."""
    letters = str.maketrans("0123456789", "abcdefghij")
    rows = "".join(f"{str(row).translate(letters)}x;5;01/02/2024;k\n" for row in range(6000))
    return f"text;x;day;kind\n{rows}{last_row}\n".encode("cp1252")


def test_the_last_row_decides_as_much_as_the_first(save, monkeypatch):
    monkeypatch.setattr(text_file, "BLOCK", 4096)
    monkeypatch.setattr(survey, "BATCH_CELLS", 400)
    shares = []
    table = read(save(long_file("é;1.234,5;13/02/2024;NA")), progress=shares.append).table
    assert cells(table.tail(2)) == {
        "text": ["fjjjx", "é"],
        "x": [5, 1234.5],
        "day": [day("2024-02-01"), day("2024-02-13")],
        "kind": ["k", None],
    }
    assert [dtype == "category" for dtype in table.dtypes] == [False, False, False, True]
    assert shares == sorted(shares) and len(shares) > 10 and shares[0] >= 0 and shares[-1] == 1
    assert "'soon' in row 6002" in refusal(save(long_file("a;soon;13/02/2024;k")))
    assert "row 6002" in refusal(save(long_file("a;1;13/02/2024;k;extra")))
