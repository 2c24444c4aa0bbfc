"""read_table on generated files."""

import datetime

import pandas as pd
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.unit import test_read_table
from tests.unit.test_read_table import cells, day, read
from utils.data.tables import TableError

pytestmark, save = test_read_table.pytestmark, test_read_table.save
seeded = settings(max_examples=60, suppress_health_check=[HealthCheck.function_scoped_fixture])

STYLES = [(".", ""), (".", ","), (".", "'"), (",", ""), (",", "."), (",", " "), (",", "\xa0")]


@seeded
@given(
    rows=st.lists(st.tuples(st.none() | st.integers(-(10**9), 10**9), st.dates()), max_size=6),
    style=st.sampled_from(STYLES),
    sep=st.sampled_from(",;\t|"),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    line_end=st.sampled_from(["\n", "\r\n", "\r"]),
    title=st.sampled_from(["", "Résumé\n", "Sales, by day\n\n"]),
    unit=st.sampled_from(["", " €", "%"]),
    gap=st.sampled_from(["", "NA", "n.d.", "#N/A"]),
    layout=st.sampled_from(["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d %b %Y"]),
)
def test_any_mix_of_conventions_round_trips(
    save, rows, style, sep, encoding, line_end, title, unit, gap, layout
):
    rows = [*rows, (150, datetime.date(2000, 1, 31))]  # so that nothing is ambiguous
    amounts = [None if cents is None else cents / 100 for cents, _ in rows]
    days = [day(2000 + date.year % 60, date.month, min(date.day, 28)) for _, date in rows]
    marks = {ord("."): style[0], ord(","): style[1]}
    written = {
        "city": "Genève",
        "amount": [gap if a is None else f"{a:,.2f}".translate(marks) + unit for a in amounts],
        "day": [date.strftime(layout) for date in days],
    }
    text = title + pd.DataFrame(written).to_csv(index=False, sep=sep, lineterminator="\n")
    table = read(save(text.replace("\n", line_end).encode(encoding))).table
    assert cells(table) == {"city": ["Genève"] * len(rows), "amount": amounts, "day": days}


PIECES = ["<b>", "$x^$", "=1+1", "'", '"', "\\", "{0}", "%s", "'''", ";", ",", "é", "−", "#", "侧"]
awkward = st.lists(st.sampled_from(PIECES), min_size=1, max_size=4).map(lambda p: "x" + "".join(p))


@seeded
@given(names=st.lists(awkward, min_size=2, max_size=2, unique=True), values=st.lists(awkward))
def test_awkward_names_and_values_stay_text(save, names, values):
    expected = {names[0]: [*values, "y"], names[1]: [1000] * (len(values) + 1)}
    written = pd.DataFrame(expected | {names[1]: "1'000"})
    path = save(written.to_csv(index=False, sep="\t"), "it's {0}.csv")
    assert cells(read(path, sep="\t").table) == expected


SCRAPS = ["", " ", "a", "1", "07", "1,5", "1.234", "NA", "-", '"', "Total", "2024-01-31", "inf"]
SCRAPS += ["1/2/24", "true", "5 %", "(3)", '"x\ny"', "1e999", "\t"]


@settings(seeded, max_examples=250)
@given(
    rows=st.lists(st.lists(st.sampled_from(SCRAPS), max_size=4), max_size=6),
    header=st.sampled_from([[], [["p", "q", "r"]]]),
    sep=st.sampled_from(",;\t"),
)
def test_any_jumble_gives_a_table_or_a_message(save, rows, header, sep):
    path = save("\n".join(sep.join(row) for row in header + rows))
    try:
        table = read(path).table
    except TableError as error:
        assert "\n" not in str(error)
        return
    assert table.notna().any().all() and table.notna().any(axis=1).all()
    for name in table.columns[[dtype.kind == "O" for dtype in table.dtypes]]:
        assert all(isinstance(cell, str) for cell in table[name].dropna())
