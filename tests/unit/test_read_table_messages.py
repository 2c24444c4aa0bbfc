"""What read_table refuses or asks about, and that following its messages settles it."""

import ast
import gzip
import re
import subprocess
import sys
import zipfile

import openpyxl
import pytest

from tests.unit import test_read_table
from tests.unit.test_read_table import CLEAN, SHEET, cells, day, read, refusal
from utils.data.tables import limits

pytestmark, save = test_read_table.pytestmark, test_read_table.save


def offers(message):
    """Each argument that a message spells out, ready to pass."""
    found = re.findall(r"\b([a-z_]+)=(\[.*?\]|'.*?'|\d+|True|False)", message)
    return [{name: ast.literal_eval(value)} for name, value in found]


ROWS = "a,1\nb,2\nc,4\n"
# A file, what its message must name, and column x after following each argument that it offers.
AMBIGUOUS = {
    "1,234": ('k,x\na,"1,234"\n', "'x'", [[1.234], [1234]]),
    "1.234": ("k;x\na;1.234\n", "row 2", [[1.234], [1234]]),
    "1,234 in a workbook": ([["k", "x"], [0.5, "1,234"]], "'x'", [[1.234], [1234]]),
    "01/02": ("k,x\na,01/02/2024\n", "'x'", [[day("2024-02-01")], [day("2024-01-02")]]),
    "word": (
        "k,x\na,1\nb,about 5\nc,2\n",
        "'about 5' in row 3",
        [[1, None, 2], [1, None, 2], [1, 2], ["1", "about 5", "2"]],
    ),
    "word in a workbook": (
        [["k", "x"], ["a", 1.5], ["b", "soon"], ["c", 2]],
        "'soon' in row 3",
        [[1.5, None, 2], [1.5, None, 2], [1.5, 2], ["1.5", "soon", "2"]],
    ),
    "two decimal marks": (
        "k;x\na;2,5\nb;2.5\nc;3,5\n",
        "'2.5' in row 3",
        [[2.5, None, 3.5], [2.5, None, 3.5], [2.5, 3.5], ["2,5", "2.5", "3,5"]],
    ),
    "two units": (
        "k,x\na,1 kg\nb,2 kg\nc,5 g\n",
        "'5 g' in row 4",
        [[1, 2, None], [1, 2, None], [1, 2], ["1 kg", "2 kg", "5 g"]],
    ),
    "impossible date": (
        "k,x\na,2024-01-01\nb,2024-02-30\n",
        "row 3",
        [[day("2024-01-01"), None], ["2024-01-01", "2024-02-30"]],
    ),
    "units row": ("k,y\n,x\n" + ROWS, "Row 2", [None, [1, 2, 4], None]),
    "totals row": ("k,x\n" + ROWS + "Total,7\n", "Row 5", [[1, 2, 4], [1, 2, 4, 7]]),
    "totals row among numbers": (
        "k,x\n1,1\n2,5\nTotal,6\n",
        "Row 4",
        [[1, 5], [1, 5, 6]],
    ),
    "subtotal": ("k,x\na,1\nSous-total,1\n" + ROWS, "Row 3", [[1, 1, 2, 4], [1, 1, 1, 2, 4]]),
    "unlabelled totals": ("k,x\n" + ROWS + ",7\n", "Row 5", [[1, 2, 4], [1, 2, 4, 7]]),
    "no header": ("x,5\n" + ROWS, "Row 1", [None, ["a", "b", "c"]]),
    "long row": ("k,x\na,1\nb,2,3\n", "row 3", [[1], [1, 2]]),
    "one column with commas": (
        "x\na, b\nc\nd\n",
        "row 2",
        [["c", "d"], [*"acd"], ["a, b", "c", "d"]],
    ),
    "two tables": ("a,b\n1,2\n\nx,y,z\n3,4,5\n", "row 2", [[3]]),
    "details as wide as the table": ("By,Al\n\nk,x\n" + ROWS, "Row 3", [None, [1, 2, 4], None]),
    "more such details": (
        "By,Al\nOn,web\n\nk,x\n" + ROWS,
        "row 2",
        [None, None, [1, 2, 4], None, None],
    ),
    "stray quote": ('x,k\n"a,1\nb,2\n"c,3\n', "Row 2", [['"a', "b", '"c']]),
    "unclosed quote": ('x,k\na,1\n"b,2', "Row 3", [["a", '"b']]),
    "day counts": ("x,date\n1,45306\n", "'date'", [[1], [1]]),
    "utf-16 without a mark": ("x,k\n1,a\n".encode("utf-16-le"), "UTF-16", [[1]]),
    "mac roman": ("x,k\nAçaí,1\n".encode("mac-roman"), "encoding", [["Açaí"]]),
}


@pytest.mark.parametrize("case", AMBIGUOUS)
def test_every_argument_that_a_message_offers_settles_it(save, case):
    content, place, outcomes = AMBIGUOUS[case]
    message = refusal(path := save(content))
    assert place in message
    assert [cells(read(path, **offer).table).get("x") for offer in offers(message)] == outcomes


def test_a_second_message_keeps_the_first_answer(save):
    path = save("a,b\n1,2\nsoon,3\n4,late\n5,6\n")
    first = offers(refusal(path))[0]
    second = offers(refusal(path, **first))[0]
    assert cells(read(path, **second).table) == {"a": [1, None, 4, 5], "b": [2, 3, None, 6]}


@pytest.mark.parametrize(
    ("content", "before", "after"),
    [
        ("k,x\na,007\nb,12\n", ["007", "12"], [7, 12]),
        ("k,x\na,1\nb,few\nc,many\n", ["1", "few", "many"], [1, None, None]),
        ("k,x\na,None\nb,Some\n", ["None", "Some"], [None, "Some"]),
        ("k,x\na,NA\nb,Oslo\n", [None, "Oslo"], ["NA", "Oslo"]),
        ("k,x\na,45306\n", [45306], [day("2024-01-15")]),
        ("x k\n1 2\n", None, [1]),
        ("x,k\na,1\nb\n", ["a"], ["a", "b"]),
        ({"A": [["x", "k"], [1, 2]], "B": [["x"], [3]]}, [1], [3]),
    ],
)
def test_a_note_about_a_guess_says_how_to_undo_it(save, content, before, after):
    reading = read(path := save(content))
    assert cells(reading.table).get("x") == before
    [offer] = offers(" ".join(reading.notes))
    assert cells(read(path, **offer).table)["x"] == after


@pytest.mark.parametrize(
    "content", ["k,x\na,-999\nb,-123\n", [["k", "x"], ["a", -999], ["b", -123]]]
)
def test_a_number_can_mean_a_gap(save, content):
    assert cells(read(save(content), missing=-999).table)["x"] == [None, -123]


@pytest.mark.parametrize(
    ("content", "options", "mention"),
    [
        ("", {}, "empty"),
        ("\ufeff\n \n", {}, "empty"),
        (gzip.compress(b""), {}, "empty"),
        ([], {}, "empty"),
        ("a,b\n", {}, "no rows"),
        ([["a", "b"]], {}, "no rows"),
        ("a,b\nNA,-\n", {}, "no values"),
        ('{"a": [1, 2]}', {}, "not a table"),
        ("<!DOCTYPE html>\n<p>a,b</p>\n", {}, "not a table"),
        ("k,x\na,\x01\nb,3\n", {}, "binary"),
        (bytes(range(256)) * 4, {}, "not a table"),
        (b"PK\x03\x04 and no more", {}, "damaged"),
        (b"\xd0\xcf\x11\xe0" + bytes(600), {}, "damaged"),
        (gzip.compress(CLEAN.encode())[:-12], {}, "damaged"),
        (SHEET, {"sheet": "Sums"}, "It has 'Data'"),
        (CLEAN, {"sheet": "Data"}, "not a workbook"),
        (CLEAN, {"text": ["nme"]}, "It has 'name'"),
        (CLEAN, {"text": "n", "numbers": "n"}, "only one"),
        (CLEAN, {"numbers": "name"}, "no numbers"),
        (CLEAN, {"header": 0}, "header_row"),
        (CLEAN, {"header_row": 9}, "past the end"),
        (CLEAN, {"skip_rows": [0]}, "counted from 1"),
        (CLEAN, {"skip_rows": [9]}, "last row is 4"),
        (CLEAN, {"decimal": ";"}, "'.' or ','"),
        (CLEAN, {"encoding": "klingon"}, "encoding"),
        (CLEAN, {"encoding": "ascii"}, "not ascii"),
    ],
)
def test_what_cannot_be_read_gets_one_plain_message(save, content, options, mention):
    assert mention in refusal(save(content), **options)


def test_a_missing_file_a_folder_and_an_archive(tmp_path):
    assert "no file" in refusal(tmp_path / "absent.csv")
    assert "folder" in refusal(tmp_path)
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr("a.csv", CLEAN)
    assert "zip archive" in refusal(tmp_path / "a.zip")


def test_a_notebook_shows_the_message_without_a_traceback(tmp_path):
    cell = "from utils.data import read_table; read_table('absent.csv')"
    program = (
        "import sys, utils.data; assert 'utils.data.tables' not in sys.modules\n"
        "from IPython import InteractiveShell\n"
        f"InteractiveShell.instance(ipython_dir={str(tmp_path)!r}).run_cell({cell!r})"
    )
    shown = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stdout
    assert shown.startswith("There is no file at 'absent.csv'.")
    assert shown.count("\n") == 1


@pytest.mark.parametrize(
    ("measure", "content"),
    [
        ("bytes", CLEAN),
        ("bytes once unpacked", gzip.compress(CLEAN.encode())),
        ("bytes of unpacked sheets", SHEET),
        *((measure, file) for measure in ("rows", "columns", "cells") for file in (CLEAN, SHEET)),
    ],
)
def test_each_limit_refuses(save, monkeypatch, measure, content):
    monkeypatch.setitem(limits.LIMITS, measure, 2)
    assert f"more than 2 {measure}." in refusal(save(content))


def test_a_stray_cell_far_away_is_refused_before_it_fills_the_memory(save):
    book = openpyxl.load_workbook(path := save(SHEET))
    book.active["ZZ1000000"] = "oops"
    book.save(path)
    assert "stray cells" in refusal(path)
