"""The sample that the models learn from, as points, and the part of it that is drawn."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from sklearn.decomposition import PCA

from utils.data.tables import TableError
from utils.own_data.columns import IDENTIFIER, kind
from utils.own_data.planning import Planned
from utils.own_data.reports import rounded
from utils.views.choosing_k import MOST_POINTS
from utils.views.lettering import short


class Prepared:
    def __init__(self, table: pd.DataFrame, planned: Planned, prepare: Callable[..., Any]) -> None:
        self.table, self.planned, self.plan = table, planned, planned.plan
        self.preparer, self.sample = prepare(table, self.plan)
        self.points: np.ndarray = self.preparer.transform(self.sample)
        if not np.ptp(self.points, axis=0).any():
            raise TableError("On the chosen features, the rows are all the same. Choose others.")
        self.owners, self.names = self._columns()
        self.drawn = self._to_draw()
        self._plane = PCA(2, random_state=0).fit(self.points) if len(self.names) > 2 else None

    def tidied(self, rows: pd.DataFrame) -> pd.DataFrame:
        """The features in their own units, before anything is learnt."""
        return self.preparer[0].transform(rows)

    def places(self, rows: pd.DataFrame) -> pd.DataFrame:
        """Where to draw these rows: on PC1 and PC2, unless two features are all that there is."""
        points = self.preparer.transform(rows)
        if self._plane:
            return pd.DataFrame(self._plane.transform(points), columns=["PC1", "PC2"])
        places = pd.DataFrame(points, columns=[f"{name}, prepared" for name in self.names])
        if len(self.names) == 1:
            places["row"] = self.table.index.get_indexer(rows.index) + 1
        return places

    def row_names(self, rows: pd.DataFrame) -> list[str]:
        """Each row's number, counted from 1, and what the table itself calls it."""
        numbers = self.table.index.get_indexer(rows.index) + 1
        names = [name for name, (_, why) in self.planned.roles.items() if IDENTIFIER in why]
        if not names:
            return [f"row {number}" for number in numbers]
        column = min((rows[name] for name in names), key=lambda each: kind(each) != "text")
        calls = [
            short(str(value).removesuffix(".0")) for value in column.astype("string").fillna("?")
        ]
        return [f"row {number} ({call})" for number, call in zip(numbers, calls, strict=True)]

    def samples(self) -> str:
        """Which rows are used for what."""
        rows, learnt, drawn = len(self.table), len(self.sample), len(self.drawn)
        if drawn == rows:
            return f"The models learn from all {rows:,} rows, and the pictures show them all."
        learning = f"all {rows:,}" if learnt == rows else f"a random {learnt:,} of the {rows:,}"
        return (
            f"The models learn from {learning} rows. Maps and silhouettes use a random {drawn:,}. "
            "Every row gets its result."
        )

    def progress(self, words: str, last: bool) -> None:
        """One line that is written over, for tables large enough to keep a student waiting."""
        if len(self.sample) > MOST_POINTS:
            print(f"\r{words}", end="\n" if last else "", flush=True)

    def shares(self) -> pd.Series:
        """Each feature's share of the variance, which is its say in a squared distance."""
        variances = pd.Series(self.points.var(axis=0)).groupby(self.owners).sum()
        return variances[self.planned.features] / variances.sum()

    def typical(self) -> pd.Series:
        """Each feature's median or commonest category."""
        tidied = self.tidied(self.sample)
        modes = {name: tidied[name].mode().iloc[0] for name in self.plan["categories"]}
        medians = {name: tidied[name].median() for name in self.planned.numbers}
        return pd.Series(medians | modes, dtype=object)

    def _columns(self) -> tuple[list[str], list[str]]:
        """For each column of the points: the feature that it comes from, and a name of its own."""
        owners, names = self.planned.numbers, self.planned.numbers
        encoder = self.preparer[-1].named_transformers_["categories"]
        for place, feature in enumerate(self.plan["categories"]):
            rare = encoder.infrequent_categories_[place]
            pooled = set() if rare is None else set(rare)
            values = [value for value in encoder.categories_[place] if value not in pooled]
            values += ["(other)"] * bool(pooled)
            owners += [feature] * len(values)
            names += [f"{feature} = {rounded(value)}" for value in values]
        return owners, names

    def _to_draw(self) -> np.ndarray:
        """Positions in the sample."""
        shuffled = np.random.default_rng(0).permutation(len(self.points))
        drawn = shuffled[:MOST_POINTS]
        if not np.ptp(self.points[drawn], axis=0).any():  # all alike, by bad luck
            drawn[-1] = (self.points != self.points[drawn[0]]).any(axis=1).argmax()
        return np.sort(drawn)
