"""Members of a fictional bicycle-hire scheme, as untidy as a table from a real database."""

import numpy as np
import pandas as pd

# Share of the members; typical age, rides a year, minutes a ride and percentage of rides at
# weekends; and the chance of each tariff.
KINDS = pd.DataFrame(
    [
        [0.45, 38, 210, 13, 9, [0.85, 0.12, 0.03]],
        [0.35, 47, 22, 48, 72, [0.10, 0.20, 0.70]],
        [0.20, 22, 70, 9, 38, [0.10, 0.80, 0.10]],
    ],
    index=["commuter", "weekender", "student"],
    columns=["share", "age", "rides", "minutes", "weekend_pct", "tariffs"],
)
TARIFFS = ["annual", "monthly", "per ride"]
AGE_TYPO, NEVER_DOCKED = 222, 1440
_REMARKS = ["The app logged me out", "No bicycles at my station", "The saddle would not stay up"]


def simulate(size: int = 600, seed: int = 0) -> pd.DataFrame:
    """Each member is of one of three kinds, which the table does not reveal.

    Members who ride little, live far from a station or met many faults are likelier to cancel.
    Only those who cancelled got a refund, so that column leaks. Two rows are spoilt: one has an
    age of 222, and one has rides that last a whole day.
    """
    rng = np.random.default_rng(seed)
    typical = KINDS.iloc[rng.choice(len(KINDS), size, p=KINDS["share"])]

    def scattered(column: str, spread: float) -> np.ndarray:
        return typical[column].to_numpy() * rng.lognormal(0, spread, size)

    def with_gaps(values: np.ndarray, share: float) -> pd.Series:
        return pd.Series(values).mask(rng.random(size) < share)

    age, rides = scattered("age", 0.16).round().clip(16), 1 + rng.poisson(scattered("rides", 0.45))
    minutes, weekend = scattered("minutes", 0.28).round(1), typical["weekend_pct"].to_numpy() / 100
    walk, faults = (10 * rng.lognormal(3.3, 0.65, size)).round(-1), rng.poisson(1.2, size)
    usual_rides = np.log(rides / typical["rides"].to_numpy())
    odds = np.exp(-3 + 1.5 * np.log(walk / 270) + 0.7 * faults - 0.6 * np.log(rides / 70))
    cancelled = rng.random(size) < 1 / (1 + np.exp(usual_rides) / odds)
    chances = np.cumsum(typical["tariffs"].tolist(), axis=1)
    remarks = [f"{rng.choice(_REMARKS)} on {day} May" for day in rng.integers(1, 32, size)]
    table = pd.DataFrame(
        {
            "member_id": 1001 + np.arange(size),
            "joined": pd.Timestamp("2021-01-01") + pd.to_timedelta(rng.choice(1095, size), "D"),
            "scheme": "city bikes",
            "tariff": np.array(TARIFFS)[(rng.random((size, 1)) > chances[:, :2]).sum(axis=1)],
            "zone": rng.choice([1, 2, 3, 4], size, p=[0.4, 0.3, 0.2, 0.1]),
            "age": with_gaps(age, 0.06),
            "rides": rides,
            "minutes_per_ride": minutes,
            "weekend_pct": (100 * rng.beta(14 * weekend, 14 * (1 - weekend))).round(1),
            "walk_to_station_m": with_gaps(walk, 0.03),
            "faults_met": faults,
            "remark": with_gaps(np.array(remarks), 0.8),
            "refund_eur": np.where(cancelled, rng.uniform(2, 40, size).round(2), 0),
            "cancelled": np.where(cancelled, "yes", "no"),
        }
    )
    table.loc[size // 3, "age"] = AGE_TYPO
    table.loc[2 * size // 3, "minutes_per_ride"] = NEVER_DOCKED
    return table
