from functools import partial

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy import special, stats
from sklearn.metrics import average_precision_score
from sklearn.preprocessing import StandardScaler

from tests.lessons.contract import LessonContract
from tests.lessons.sweep import point
from utils.data import load

YESTERDAY = "def over_yesterday(h): t = h['traffic']; return "
MEDIAN = "def over_median(h): a = h['amount']; return "
FROZEN = "def frozen(h): v = h['vibration']; return "
NARROW = FROZEN + "v.rolling({0}).max() - v.rolling({0}).min() < 0.025"


class TestLesson(LessonContract):
    wrong_answers = [
        (1, "by_hand = [3, 0.25, 2]", "its own mean"),
        (1, "by_hand = [4, 0.25, 2]", "14:50"),
        (1, "by_hand = [6, 15, 2]", "minutes"),
        (2, YESTERDAY + "t / t.shift()", "hour before"),
        (2, YESTERDAY + "t / t.shift(-24)", "sees the future"),
        (2, YESTERDAY + "t.diff(24)", "a difference"),
        (2, YESTERDAY + "t.shift(24) / t", "upside down"),
        (3, MEDIAN + "a / a.median()", "sees the future"),
        (3, MEDIAN + "a / a.expanding().median().shift(-1)", "sees the future"),
        (3, MEDIAN + "a / a.expanding().median().shift().fillna(a.mean())", "sees the future"),
        (3, MEDIAN + "a / a.expanding().median()", "its own median"),
        (3, MEDIAN + "a / a.expanding().mean().shift()", "still the mean"),
        (3, MEDIAN + "a.median()", "each row"),
        (4, "leaky = ['B', 'D', 'F']", "first payment"),
        (4, "leaky = list('BCDEF')", "so far"),
        (4, "leaky = 4", "letters"),
        (5, NARROW.format(3), "84 false alarms"),
        (5, NARROW.format(14), "7 days with no alarm"),
        (5, FROZEN + "v.rolling(6).std()", "True or False"),
        (5, FROZEN + "v.rolling(7, center=True).std() < 0.015", "sees the future"),
        (5, FROZEN + "v.diff() == 0", "false alarms"),
    ]
    other_right_answers = [
        (1, "by_hand = np.array([6, 1 / 4, 2])"),
        (2, YESTERDAY + "t.to_numpy() / (t - t.diff(24)).to_numpy()"),
        (3, MEDIAN + "[np.nan] + [a.iloc[i] / np.median(a.iloc[:i]) for i in range(1, len(a))]"),
        (4, "leaky = {'f', 'e', 'd', 'b'}"),
        (5, FROZEN + "v.rolling(7).std() < 0.015"),
    ]


# The scratch code. Quarters of an hour make ties, and gaps of exactly one hour, common.
rows = st.lists(
    st.tuples(st.integers(0, 5), st.sampled_from([0.01, 1.0, 7.5, 1e6]), st.integers(0, 2)),
    min_size=1,
    max_size=12,
)


def log_of(events):
    waits, amounts, customers = map(np.array, zip(*events, strict=True))
    times = pd.Timestamp("2025-03-01") + pd.to_timedelta(15 * waits.cumsum(), unit="min")
    return pd.DataFrame({"customer": customers, "time": times, "amount": amounts})


@given(events=rows)
def test_the_card_features_agree_with_pandas(lesson, events):
    table = log_of(events)
    for name, one_liner in lesson.from_pandas.items():
        ours = lesson.for_each(table, "customer", getattr(lesson, name))
        for _, history in table.groupby("customer"):
            assert np.allclose(ours[history.index], one_liner(history), equal_nan=True)
        assert ours.index.equals(table.index)


@given(past=rows, future=rows, other_future=rows)
def test_changing_later_payments_changes_no_earlier_feature(lesson, past, future, other_future):
    for name in lesson.from_pandas:
        one, other = (
            lesson.for_each(log_of(past + later), "customer", getattr(lesson, name))[: len(past)]
            for later in (future, other_future)
        )
        assert np.array_equal(one, other, equal_nan=True)


@given(seed=st.integers(0, 999), known=st.integers(1, 39), days=st.integers(1, 45))
def test_changing_later_readings_changes_no_earlier_feature(lesson, seed, known, days):
    columns = ["traffic", "cpu", "memory", "vibration"]
    history = pd.DataFrame(np.random.default_rng(seed).lognormal(size=(40, 4)), columns=columns)
    changed = history.copy()
    changed.iloc[known:] *= [9, 3, 0.01, 50]
    baselines = [partial(f, days=days) for f in (lesson.moving_baseline, lesson.fixed_baseline)]
    for feature in (lesson.traffic_per_cpu, lesson.memory_growth, lesson.memory_rise, *baselines):
        for other in (changed, history.head(known)):
            assert np.array_equal(feature(other)[:known], feature(history)[:known], equal_nan=True)


def test_the_future_test_tells_leaks_from_honest_features(lesson):
    leaks = {"over_mean", "within_an_hour"}
    for name in (*lesson.from_pandas, *leaks):
        assert lesson.sees_the_future(getattr(lesson, name), lesson.ana) == (name in leaks)
    (question,) = [cell.source for cell in lesson.cells if "### Exercise 4" in cell.source]
    table = [line.split(" | ") for line in question.splitlines() if "| `amounts" in line]
    found = []
    for letter, code, _ in table:
        feature = eval(f"lambda history: (lambda amounts: {code.strip('`')})(history['amount'])")
        found += [letter[-1]] * lesson.sees_the_future(feature, lesson.ana)
    assert len(table) == 6 and found == lesson.after(lesson.solution(4))["leaky"]


@given(
    values=st.lists(st.sampled_from([1e-3, 0.5, 1.0, 2.0, 1e4]), min_size=2, max_size=9),
    power=st.sampled_from([1, 0.5, 0.01, 0, -0.5, -1]),
)
def test_transforms_agree_with_the_libraries(lesson, values, power):
    assume(len(set(values)) > 1)
    values = np.sort(values)
    bent = lesson.bend(values, power)
    assert np.allclose(bent, special.boxcox(values, power)) and np.all(np.diff(bent) >= 0)
    assert lesson.skewness(bent) == pytest.approx(stats.skew(bent), abs=1e-9)
    known, new = pd.DataFrame(values), pd.DataFrame(bent)
    theirs = abs(StandardScaler().fit(known).transform(new))
    # pandas divides by n - 1, and scikit-learn by n.
    assert np.allclose(lesson.deviations(known, new), theirs * np.sqrt(1 - 1 / len(values)))


# The prose.
def test_three_customers(lesson):
    lesson.says(f"by {lesson.payments['customer'].nunique()} customers")
    small, large = (lesson.training.query(f"customer == {c}")["amount"] for c in (123, 41))
    lesson.says(f"about €{small.median():.0f}, a payment of €{small.max():.0f} is a shock")
    assert large.quantile(0.25) < small.max() < large.quantile(0.75)
    assert lesson.spree["in_last_hour"].tolist() == list(range(6))
    assert lesson.spree["over_usual"].between(0.5, 2).all()


def test_ana(lesson):
    ana = lesson.ana
    assert lesson.over_usual(ana)[3] == 100
    assert (lesson.hours_since_last(ana)[4], lesson.in_last_hour(ana)[4]) == (0.25, 2)
    lesson.says(f"scores only {lesson.over_usual(ana)[8]:.2f}")
    lesson.says(f"Only {lesson.over_mean(ana.head(4))[3]:.1f}")
    lesson.says(f"€{ana['amount'].head(4).mean():.2f}")
    lesson.says(f"now scores {lesson.after(lesson.solution(3))['over_median'](ana)[8]:.0f}")
    assert ana.assign(count=lesson.counts_by_time)["count"].isna().all()
    assert np.array_equal(lesson.counts_by_time, lesson.in_last_hour(ana))
    assert lesson.printed.count("agrees: True") == 3


def test_breaking_over_usual(lesson):
    with lesson.edited("amounts[:row]", "amounts[: row + 1]"):
        lesson.says(f"drops from 100 to {lesson.over_usual(lesson.ana)[3]:.1f}")
        assert not lesson.sees_the_future(lesson.over_usual, lesson.ana)
    with lesson.edited("amounts[:row]", "amounts[: row + 2]"):
        assert lesson.sees_the_future(lesson.over_usual, lesson.ana)


def test_one_leak_hides_and_one_flatters(lesson):
    lines = [line.split() for line in lesson.printed.splitlines() if "average precision" in line]
    area = {words[0]: float(words[-1]) for words in lines}
    assert abs(area["over_usual"] - area["over_mean"]) < 0.03
    lesson.says(f"from {area['in_last_hour']:.2f} to {area['within_an_hour']:.2f}")


def result(sentence):
    """Average precision, big purchases and spree payments, from an explorer's sentence."""
    words = sentence.split()
    area, big, spree = (
        words[words.index(w) + by] for w, by in (("The", -1), ("hold", 1), ("spree", -4))
    )
    return float(area.rstrip(".")), int(big), int(spree)


def test_features_on_and_off(lesson):
    names = list(lesson.switching.controls)
    by_team = {}
    for number in range(1, 16):
        on = {name: bool(number >> place & 1) for place, name in enumerate(names)}
        by_team[tuple(n for n in names if on[n])] = result(lesson.switching.sentence(**on))
    best = max(by_team, key=by_team.get)
    assert list(best) == lesson.PAIR
    lesson.says(f"of {by_team[best][0]:.2f}, against {by_team[tuple(names)][0]:.2f} with all four")
    lesson.says(f"from {by_team['amount',][0]:.2f} on the raw amount to {by_team[best][0]:.2f}")
    assert by_team["over_usual",][1:] == (len(lesson.bad_night), 0)
    lesson.says(f"finds all {len(lesson.bad_night)} big purchases")
    assert by_team["in_last_hour",][1] <= 1 and by_team["in_last_hour",][2] > 15
    assert by_team["hours_since_last",][2] == 0
    scores = lesson.forest_scores(lesson.training[["amount"]], lesson.validation[["amount"]])
    queue = lesson.validation.iloc[np.argsort(-scores)[: lesson.CALLS]]
    usual = lesson.training.groupby("customer")["amount"].median()
    innocent = queue.query("fraud_kind == 'none'")["customer"]
    assert (usual[innocent] > usual.quantile(0.9)).mean() > 0.7


def test_the_ladder(lesson):
    rungs = [label for label, _ in lesson.bending.controls["rung"].options]
    waits, sizes = (
        [result(lesson.bending.sentence(rung=rung, feature=feature)) for rung in rungs]
        for feature in ("hours_since_last", "over_usual")
    )
    lesson.says(f"put {waits[1][2]} and {waits[2][2]} spree payments")
    lesson.says(f"puts {waits[4][2]} there")
    lesson.says(f"climbs from {waits[0][0]:.2f} to {waits[4][0]:.2f}")
    lesson.says(f"do harm, from {sizes[0][0]:.2f} to {sizes[4][0]:.2f}")
    assert sizes[4][1] == len(lesson.bad_night)
    gaps = lesson.padded_training["hours_since_last"].to_numpy()
    skews = [abs(lesson.skewness(lesson.bend(gaps, p))) for p in (1, 0.5, 0, -0.5, -1)]
    assert set(np.argsort(skews)[:2]) == {1, 2} and np.argmax(skews) == 4
    known, new = (1 / part[["over_usual"]] for part in (lesson.training, lesson.validation))
    top = np.argsort(-lesson.forest_scores(known, new))[: lesson.CALLS]
    assert (new.iloc[top, 0] > 1).mean() > 0.5


def test_fitted_transforms(lesson):
    assert lesson.agrees and abs(lesson.best_power) < 0.05
    assert "SciPy's: True" in lesson.printed
    scalers = StandardScaler().fit(lesson.training[["amount"]]), lesson.to_bell
    shares = [(abs(scaler.transform(lesson.honest)) > 3).mean() for scaler in scalers]
    lesson.says("fall from {:.1%} to {:.1%}".format(*shares))
    lesson.says(f"about {2 * stats.norm.sf(3):.1%} of values")
    assert "the batch: 0 of 28" in lesson.printed and "training days: 23 of 28" in lesson.printed
    lesson.says("puts 23 of them")


def test_the_verdict_on_the_cards(lesson):
    assert (lesson.team_results["the pair"] > lesson.team_results["with pace"]).all()
    lesson.says(f"Of 80 calls, {(lesson.test_queue['fraud_kind'] != 'none').sum()} find fraud")
    assert len(lesson.too_early) > 0.6 * len(lesson.missed)


@pytest.mark.parametrize("seed", [1, 2])
def test_the_card_story_holds_at_other_banks(lesson, seed):
    table = load("card_histories", seed=seed)
    for name in lesson.from_pandas:
        table[name] = lesson.for_each(table, "customer", getattr(lesson, name))
    table = table.dropna().assign(pace=lambda t: 1 / (t["hours_since_last"] + 1 / 60))
    early = table["time"] < lesson.VALIDATION_FROM

    def area(*names):
        scores = lesson.forest_scores(table[early][list(names)], table[~early][list(names)], seed)
        return average_precision_score(table[~early]["fraud_kind"] != "none", scores)

    assert area(*lesson.PAIR) > area("amount", *lesson.from_pandas) > area("amount")
    assert area("pace") > 3 * area("hours_since_last")


def alarms_of(lesson, known, week, features):
    return lesson.deviations(known[features], week[features]).max(axis=1) > lesson.LIMIT


def caught(week, alarms):
    return week[alarms & (week["incident"] != "none")].groupby("incident")["server"].nunique()


def test_the_four_rounds(lesson):
    known, week = lesson.week_1, lesson.week_2
    rounds = [alarms_of(lesson, known, week, used) for used in lesson.ROUNDS.values()]
    everything = {"flood": 2, "stuck job": 4, "leak": 4}
    assert [caught(week, alarms).to_dict() for alarms in rounds] == [
        {"flood": 2},
        {"flood": 2, "stuck job": 4},
        everything,
        everything,
    ]
    healthy = week["incident"] == "none"
    lesson.says(f"logged {week[~healthy]['server'].nunique()} **incidents**")
    lesson.says(f"raises {(rounds[2] & healthy).sum()} false alarms")
    lesson.says(f"10 of the 12, with {(rounds[3] & healthy).sum()} false alarms")
    assert (week[rounds[2] & healthy]["memory_growth"] < -2).mean() > 0.9
    peaks = week[week["incident"] == "flood"].groupby("server")["traffic"].max()
    missed = peaks.drop(week[rounds[3] & ~healthy]["server"].unique(), errors="ignore")
    assert len(missed) == 2 and (missed <= known["traffic"].max()).all()
    lesson.says(
        f"a week has {len(week):,} rows, and 0.3% of those would be {0.003 * len(week):.0f}"
    )
    lesson.says(f"from {known['memory'].min():.0f} to {known['memory'].max():.0f} GB")
    leaks = week[week["incident"] == "leak"].groupby("server")["memory"]
    assert (leaks.max() < known["memory"].max()).all()
    lesson.says(f"gains about {(leaks.last() - leaks.first()).mean():.0f} GB")
    assert (leaks.last() - leaks.first()).max() / 47 < known["memory"].diff(30).std()


def test_the_same_hour_yesterday(lesson):
    rings, week = lesson.after(lesson.solution(2))["rings"], lesson.week_2
    assert caught(week, rings)["flood"] == 4
    false_alarms = rings & (week["incident"] == "none")
    echoes = false_alarms & (week.groupby("server")["incident"].shift(24) == "flood")
    lesson.says(f"with {false_alarms.sum()} false alarms. Read those too: {echoes.sum()} come")

    def over_three_days(history):
        days = [history["traffic"].shift(24 * back) for back in (1, 2, 3)]
        return history["traffic"] / np.median(days, axis=0)

    ratio = lesson.for_each(lesson.readings, "server", over_three_days)
    cured = lesson.deviations(ratio[lesson.week_1.index], ratio[week.index]) > lesson.LIMIT
    assert caught(week, cured)["flood"] == 4 and not (cured & echoes).any()


def test_a_click_picks_the_server_of_that_row(lesson):
    explorer = lesson.investigating
    opening, (left, bottom, right, top) = explorer.values, explorer.viewer.frame["clickable"][0]
    point(explorer, (left + right) / 2, bottom + (top - bottom) * 7 / 31)
    assert "Server 6 (leak)" in explorer.sentence() and "no alarm" in explorer.sentence()
    explorer.controls["server"].value = opening["server"]


def test_the_test_week(lesson):
    raw, final, forest = lesson.final_tally.iloc[:, 0]
    lesson.says(f"from {raw} incidents to all {final}")
    lesson.says(f"very same features, catches {forest}")
    assert lesson.final_tally["false alarms"].max() <= 3


@pytest.mark.parametrize("seed", [1, 2])
def test_the_server_story_holds_on_other_fleets(lesson, seed):
    fleet = load("servers", seed=seed)
    for name in ("traffic_per_cpu", "memory_rise"):
        fleet[name] = lesson.for_each(fleet, "server", getattr(lesson, name))
    known, week = fleet.dropna().query("hour < 168"), fleet.query("hour >= 336")
    raw, final = (alarms_of(lesson, known, week, used) for used in (lesson.RAW, lesson.FINAL))
    scores = lesson.forest_scores(known[lesson.FINAL], pd.concat([known, week])[lesson.FINAL])
    forest = scores[len(known) :] > scores[: len(known)].max()
    assert caught(week, final).sum() >= 10
    assert max(caught(week, raw).sum(), caught(week, forest).sum()) <= 6


def test_moving_and_fixed_baselines(lesson):
    assert "on 0 of its" in lesson.drifting.sentence(fault="wear", days=14, fixed=False)
    wear = lesson.machines.query("fault == 'wear'")
    worn = wear.loc[wear["machine"] == wear["machine"].iloc[0], "vibration"]
    assert 85 < len(worn) < 100 and worn.tail(5).mean() > 1.5 * worn.head(5).mean()
    shares = {"wear": (0.02, 0.4), "loose bolt": (0.15, 0.95), "frozen sensor": (0, 0)}
    for fault, (most_moving, least_fixed) in shares.items():
        ill = lesson.machines["fault"] == fault
        moving, fixed = (
            lesson.machines["vibration"]
            / lesson.for_each(lesson.machines, "machine", partial(baseline, days=14))
            > 1.2
            for baseline in (lesson.moving_baseline, lesson.fixed_baseline)
        )
        assert moving[ill].mean() <= most_moving and fixed[ill].mean() >= least_fixed
    for days in (3, 5, 7, 10, 14, 21, 30, 45):
        for fixed in (False, True):
            assert "on 0 of" in lesson.drifting.sentence(
                fault="frozen sensor", days=days, fixed=fixed
            )


def test_the_frozen_sensor(lesson):
    lesson.says("steady by chance 84 times")  # the count is among the wrong answers
    assert "False alarms: 0" in lesson.attempt(5, lesson.solution(5)).message
    readings = lesson.machines.query("fault == 'frozen sensor'").groupby("machine")["vibration"]
    lesson.says(f"within {(readings.max() - readings.min()).max():.2f} of one another")
    assert 3 in readings.groups
