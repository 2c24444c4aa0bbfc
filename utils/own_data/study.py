"""One table's way through lesson 18. The models are the lesson's, handed in as functions."""

import copy
import weakref
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from utils.data.tables import TableError
from utils.explorer import Explorer
from utils.own_data import classifying, clusters, components, source, unusual
from utils.own_data.planning import Choices, make_plan, shared_identifiers
from utils.own_data.prepared import Prepared
from utils.own_data.question import NoQuestion, make_question
from utils.own_data.reports import Code, listed, quoted, rounded
from utils.own_data.saving import new_file, save_table
from utils.own_data.script import script
from utils.own_data.steps import Steps
from utils.views import biplot, maps, pca, tails
from utils.views.style import plural

type Function = Callable[..., Any]

_TAILS_DRAWN, _ROWS_LISTED = 4, 10


class Study:
    """Each method takes a step, shows what it found, and withdraws what rested on its last run."""

    def __init__(self) -> None:
        self._steps = Steps()
        # Running the cell that makes a study replaces the old one, whose outputs are then stale.
        weakref.finalize(self, self._steps.withdraw_all).atexit = False

    @property
    def table(self) -> pd.DataFrame:
        """A copy of the table, as `reshape` left it."""
        return self._steps["look"].copy()

    @property
    def plan(self) -> dict[str, Any]:
        return copy.deepcopy(self._steps["choose"].plan)

    @property
    def results(self) -> pd.DataFrame:
        """A copy of the table, with each row's cluster, coordinates and anomaly score."""
        return self._steps["collect"].copy()

    def read(self, path: str | Path, **options: Any) -> None:
        step = self._steps.begin("read", [])
        read = source.read(path, **options)
        step.say(*source.what_was_read(read))
        step.finish(read)

    def look(self, reshape: Function) -> None:
        step = self._steps.begin("look", ["read"], reshape)
        table = source.reshaped(self._steps["read"].table, reshape)
        step.say(*source.what_it_holds(table))
        step.finish(table)

    def choose(self, **choices: Any) -> None:
        """The arguments are the fields of `Choices`."""
        step = self._steps.begin("choose", ["look"])
        planned = make_plan(self._steps["look"], Choices(**choices))
        step.say(
            f"{plural(len(planned.features), 'feature')}, from "
            f"{plural(len(planned.roles), 'column')}.",
            planned.table(),
            *shared_identifiers(self._steps["look"], planned),
        )
        step.finish(planned)

    def prepare(self, prepare: Function) -> None:
        step = self._steps.begin("prepare", ["choose"], prepare)
        prepared = Prepared(self._steps["look"], self._steps["choose"], prepare)
        shares = prepared.shares().round(6).sort_values(ascending=False, kind="stable")
        says = [f"{quoted(name)} {share:.0%}" for name, share in shares.items()]
        says = says if len(says) <= 10 else [*says[:5], "…", *says[-3:]]
        step.say(
            f"Each row is now a point with {plural(len(prepared.names), 'coordinate')}.",
            prepared.samples(),
            f"Shares of the variance: {', '.join(says)}.",
        )
        if treated := (prepared.plan["log"] + prepared.plan["soft log"]):
            before = prepared.tidied(prepared.sample)[treated]
            worst = before.kurt().nlargest(_TAILS_DRAWN).index
            after = {name: prepared.points[:, prepared.owners.index(name)] for name in worst}
            tails.before_and_after(before[worst], pd.DataFrame(after))
            step.show_figure()
        step.finish(prepared)

    def cluster(
        self,
        find_centres: Function,
        blocks_of: Function,
        clusters_of: Function,
        k: int | None = None,
    ) -> Explorer:
        step = self._steps.begin("cluster", ["prepare"], clusters_of)
        prepared = self._steps["prepare"]
        found, parts, explorer = clusters.cluster(prepared, find_centres, blocks_of, clusters_of, k)
        step.say(*parts)
        step.finish(found)
        return step.guarded(explorer)

    def profiles(self) -> None:
        step = self._steps.begin("profiles", ["cluster"])
        step.say(*clusters.profiles(self._steps["prepare"], self._steps["cluster"]))

    def components(self, components_of: Function, keep: int = 2) -> Explorer | None:
        step = self._steps.begin("components", ["prepare"], components_of)
        if not pd.api.types.is_integer(keep) or keep < 1:
            raise TableError("keep must be a whole number, 1 or more.")
        prepared = self._steps["prepare"]
        coordinates, model = components_of(prepared.table, prepared.plan, keep)
        step.finish((int(keep), coordinates, model))
        if components.directions(model) < 2:
            step.say("The points vary in one direction only, so PCA has nothing to reduce.")
            return None
        return step.guarded(pca.components_of_features(model, prepared.owners))

    def loadings(self) -> Explorer | None:
        step = self._steps.begin("loadings", ["components"])
        prepared, (_, _, model) = self._steps["prepare"], self._steps["components"]
        if components.directions(model) < 2:
            step.say("With only one component, there are no loadings to compare and no biplot.")
            return None
        table = components.loadings(prepared, model)
        if len(table) < len(prepared.names):
            step.say(f"The {len(table)} strongest of {len(prepared.names):,} rows of loadings.")
        biplot.loading_table(table)
        step.show_figure()
        return step.guarded(components.biplot(prepared, model))

    def maps(self, *, tsne: bool = False, umap: bool = False) -> None:
        step = self._steps.begin("maps", ["cluster"])
        prepared = self._steps["prepare"]
        points, rows = prepared.points[prepared.drawn], prepared.sample.index[prepared.drawn]
        if not (tsne or umap):
            step.say("Nothing was run. Change False to True for each map that you want.")
        elif points.shape[1] < 3:
            step.say("The points have under three coordinates, so the first map shows everything.")
        elif (distinct := len(pd.DataFrame(points).drop_duplicates())) < components.FEWEST_MAPPED:
            step.say(f"{distinct} different points are too few for a map of neighbours.")
        else:
            made = dict(components.neighbour_maps(points, tsne, umap))
            step.say(f"Maps of {len(points):,} of the {len(prepared.table):,} rows.")
            labels = self._steps["cluster"].labels[prepared.table.index.get_indexer(rows)]
            maps.in_a_row(made, labels, "cluster")
            step.show_figure()

    def anomalies(self, anomalies_of: Function) -> Explorer | None:
        step = self._steps.begin("anomalies", ["prepare"], anomalies_of)
        prepared = self._steps["prepare"]
        scores, score = anomalies_of(prepared.table, prepared.plan)
        step.finish(scores)
        if scores.max() - scores.min() < 1e-9:
            step.say("Every row has the same anomaly score, so none is more unusual than the rest.")
            return None
        found = unusual.cases(prepared, scores, score)
        step.say(
            f"The highest of {len(scores):,} scores. The median is {np.median(scores):.2f}.",
            unusual.listing(found[:_ROWS_LISTED]),
        )
        return step.guarded(unusual.explorer(prepared, scores, found))

    def classify(
        self,
        labelled: Function,
        out_of_fold: Function,
        *,
        positive: Any = None,
        above: float | None = None,
    ) -> Explorer | None:
        step = self._steps.begin("classify", ["prepare"], labelled, out_of_fold)
        prepared = self._steps["prepare"]
        try:
            question, asked = make_question(
                prepared.table, prepared.planned.target, positive, above
            )
            step.say(*asked)
            trial, parts = classifying.compare(prepared, question, labelled, out_of_fold)
        except NoQuestion as reason:
            step.say(str(reason))
            step.finish()
            return None
        step.say(*parts)
        step.finish(trial)
        return step.guarded(classifying.explorer(trial))

    def test(
        self, on_test_set: Function, model: str | None = None, threshold: float | None = None
    ) -> None:
        step = self._steps.begin("test", ["classify"], on_test_set)
        prepared, trial = self._steps["prepare"], self._steps["classify"]
        if trial is None:
            step.say("No classifier was trained, so there is none to test.")
            step.finish()
            return
        model, threshold = classifying.settle(trial, model, threshold)
        labels, scores = on_test_set(prepared.table, prepared.plan, trial.question, model)
        step.say(*classifying.verdict(model, threshold, labels, scores))
        step.finish({"QUESTION": trial.question, "MODEL": model, "THRESHOLD": threshold})

    def collect(self, with_results: Function) -> None:
        step = self._steps.begin("collect", ["cluster", "components", "anomalies"], with_results)
        table, labels = self._steps["look"], self._steps["cluster"].labels
        results = with_results(
            table, labels, self._steps["components"][1], self._steps["anomalies"]
        )
        added = results.columns[table.shape[1] :]
        first = results.head()
        step.say(
            f"All {len(results):,} rows now have {listed(added)}. The first few, in part:",
            source.preview(first.iloc[:, : min(table.shape[1], 4)]).join(first[added].map(rounded)),
        )
        step.finish(results)

    def script(self) -> None:
        step = self._steps.begin("script", ["collect", "test"])
        step.finish(self._script())
        step.say(Code(step.result))

    def save(self, wanted: bool, folder: str | Path = ".", decimal: str = ".") -> None:
        """Write the results and the script into `folder`, under names that are not taken."""
        step = self._steps.begin("save", ["collect", "test"])
        if not wanted:
            step.say("Nothing was saved. To save, change False to True and run this cell.")
            return
        read, code, folder = self._steps["read"], self._script(), Path(folder).expanduser()
        read.require_unchanged()
        name, progress = read.path.name.partition(".")[0], self._steps["prepare"].progress
        path, marked = save_table(
            self._steps["collect"], folder / f"{name}_results.csv", decimal, progress
        )
        if read.path == source.EXAMPLE:
            at_hand = source.copy_of_example()
            code = code.replace(repr(read.path.name), repr(at_hand.name))
            step.say(f"The script reads a copy of the example, {at_hand}.")
        with new_file(folder / f"{name}_analysis.py", "t", encoding="utf-8") as file:
            file.write(code)
        step.say(f"Saved the table as {path}, and the script as {file.name}.")
        if marked:
            step.say(
                f"An apostrophe was put before {plural(marked, 'name or value', 'names or values')}"
                " that a spreadsheet would have run as a formula."
            )

    def _script(self) -> str:
        tested = self._steps["test"]
        taken = ["look", "cluster", "components", "anomalies", "collect"] + ["test"] * bool(tested)
        steps = [self._steps.current(name) for name in taken]
        reshape, cluster, reduce, score, collect, *test = (s.functions[0].__name__ for s in steps)
        run = [
            f"table = {reshape}(table)",
            f"labels, centres = {cluster}(table, PLAN, K)",
            f"coordinates, pca = {reduce}(table, PLAN, KEEP)",
            f"scores, score = {score}(table, PLAN)",
            f"results = {collect}(table, labels, coordinates, scores)",
            "print(results)",
        ]
        if tested:
            run += [
                "",
                f"answers, chances = {test[0]}(table, PLAN, QUESTION, MODEL)",
                'print(pd.crosstab(answers, chances >= THRESHOLD, colnames=["flagged"]))',
            ]
        code = {name: text for step in steps for name, text in step.code.items()}
        k, keep = self._steps["cluster"].k, self._steps["components"][0]
        choices = {"PLAN": self.plan, "K": k, "KEEP": keep, **(tested or {})}
        return script(code, choices, self._steps["read"].code, run)
