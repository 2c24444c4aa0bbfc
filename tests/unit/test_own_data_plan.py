"""What becomes of each column, by default and on request."""

import numpy as np
import pandas as pd
import pytest

from utils.data.tables import TableError
from utils.own_data import columns
from utils.own_data.planning import Choices, make_plan, shared_identifiers
from utils.own_data.question import NoQuestion, make_question

N = 200
RNG = np.random.default_rng(0)
BELL = RNG.normal(50, 5, N)
FEW, MANY = RNG.integers(1, 5, N), RNG.integers(1000, 1060, N)


@pytest.mark.parametrize(
    ("name", "values", "role", "why"),
    [
        ("height", BELL, "number", ""),
        ("number_of_rooms", MANY, "number", ""),
        ("paid", MANY, "number", ""),
        ("population", np.sort(RNG.choice(10**6, N, replace=False)), "number", ""),
        ("stars", FEW, "number", "if they are codes"),
        ("dividend", np.where(FEW == 1, np.nan, RNG.uniform(0.001, 1, N)), "number", "give 0"),
        ("Región", FEW, "category", "named like codes"),
        ("member", FEW % 2, "category", "only two"),
        ("member", FEW > 2, "category", ""),
        ("colour", np.array(list("abcde"))[FEW], "category", ""),
        ("CustomerID", MANY, "left out", "identifier"),
        ("Kunden-Nr", MANY, "left out", "identifier"),
        ("n", RNG.permutation(N), "left out", "counts the rows"),
        ("PLZ", MANY, "left out", "like codes"),
        ("who", [f"p{i}" for i in range(N)], "left out", "identifier"),
        ("said", [f"it was a {i} day" for i in MANY], "left out", "free text"),
        ("street", [f"s{i}" for i in MANY], "left out", "rare ones"),
        ("same", [3.5] * N, "left out", "constant"),
        ("none", [np.inf] * N, "left out", "empty"),
        ("holes", np.where(FEW == 1, BELL, np.nan), "left out", "is gaps"),
        ("when", pd.date_range("2020-01-01", periods=N), "left out", "a date"),
        ("time", np.sort(BELL), "left out", "clock"),
    ],
)
def test_default_roles(name, values, role, why):
    found = columns.default_role(pd.Series(values, name=name))
    assert found.role == role and why in found.why and bool(why) == bool(found.why)


@pytest.mark.parametrize(
    ("values", "tail"),
    [
        (BELL, "as is"),
        (RNG.uniform(0, 100, N), "as is"),
        (RNG.lognormal(0, 1.5, N), "log"),
        (np.append(RNG.lognormal(0, 1.5, N), 0) / 1e6, "soft log"),
        (RNG.standard_cauchy(N), "soft log"),
        (np.append(BELL, 1e300), "log"),
    ],
)
def test_default_tails(values, tail):
    assert columns.default_tail(pd.Series(values)) == tail


@pytest.fixture
def table():
    return pd.DataFrame(
        {
            "customer_id": MANY,
            "cm": BELL,
            "inches": BELL / 2.54,
            "income": np.where(FEW == 1, np.nan, np.random.default_rng(1).lognormal(9, 1.5, N)),
            "stars": FEW,
            "left": MANY % 2,
            "state": np.where(MANY % 2, "gone", "here"),
        }
    )


def test_the_target_and_its_twin_are_never_features(table):
    planned = make_plan(table, Choices(target="left", numbers=["left"], only=list(table)))
    assert "left" not in planned.features and "left" not in str(planned.plan)
    assert planned.roles["state"] == ("left out", "the target under another name")


def test_a_near_copy_is_left_out_unless_it_is_asked_for(table):
    assert "copy of “cm”" in make_plan(table, Choices()).roles["inches"].why
    assert "inches" in make_plan(table, Choices(numbers=["inches"])).features
    assert "inches" in make_plan(table, Choices(leave_out=["cm"])).features


def test_choices_overrule_the_defaults(table):
    assert make_plan(table, Choices()).plan["log"] == ["income"]
    choices = Choices(only=["income"], categories=["stars"], fill={"income": 0}, scaling="robust")
    planned = make_plan(table, choices)
    assert planned.features == ["income", "stars"] and planned.plan["categories"] == ["stars"]
    assert planned.treatments["income"].endswith("gaps → 0; soft log; robust scaling")


def test_a_shared_identifier_raises_the_question_of_what_a_row_is(table):
    (advice,) = shared_identifiers(table, make_plan(table, Choices()))
    assert "“customer_id”" in advice
    own = table.assign(customer_id=range(N))
    assert shared_identifiers(own, make_plan(own, Choices())) == []


@pytest.mark.parametrize(
    ("choices", "message"),
    [
        ({"target": "lefft"}, "Did you mean “left”"),
        ({"leave_out": "cm"}, r'leave_out=\["name"'),
        ({"numbers": ["state"]}, "holds no numbers"),
        ({"numbers": ["stars"], "categories": ["stars"]}, "in both"),
        ({"fill": {"income": "none"}}, "with a number"),
        ({"fill": {"income": 0}, "tails": {"income": "log"}}, "soft log"),
        ({"scaling": "minmax"}, "Choose from “standard”"),
        ({"gamma": 0}, "above 0"),
        ({"only": ["customer_id"]}, "No column is left"),
    ],
)
def test_a_bad_choice_gets_a_sentence(table, choices, message):
    with pytest.raises(TableError, match=message):
        make_plan(table, Choices(**choices))


def asked(values, positive=None, above=None):
    table = pd.DataFrame({"y": values, "row": range(len(values))})
    return make_question(table, "y", positive, above)


def test_each_kind_of_target_becomes_a_yes_or_no():
    assert asked(["a"] * 30 + ["b"] * 12)[0]["positive"] == "b"
    assert asked([0, 1] * 20)[0]["positive"] == 1
    several = ["a"] * 30 + ["b"] * 12 + ["c"] * 2 + [None] * 3
    question, sentences = asked(several)
    assert question["positive"] == "b" and "3 rows with no target" in sentences[-1]
    assert asked(several, positive="a")[0]["positive"] == "a"
    assert (asked(BELL)[0]["above"] < BELL).mean() == 0.25
    assert asked(BELL, above=40)[0]["above"] == 40
    assert asked([*range(20), *[99] * 30])[0]["above"] == 19


@pytest.mark.parametrize(
    ("values", "message"),
    [
        (["a"] * 30 + [None], "holds only “a”"),
        ([np.nan] * 30, "holds no values"),
        ([f"p{i}" for i in range(30)], "10 rows or more"),
        (pd.date_range("2020-01-01", periods=30), "is a date"),
    ],
)
def test_a_target_that_asks_nothing(values, message):
    with pytest.raises(NoQuestion, match=message):
        asked(values)


def test_only_accidental_repeats_are_dropped(table):
    def dropped(rows):
        return make_question(rows, "left", None, None)[0]["drop repeats"]

    assert dropped(pd.concat([table, table.head(3)]))
    assert not dropped(table) and not dropped(table[["left", "stars"]])
