"""Judge the lesson's classifiers on a student's question: out of fold, and then on the test set."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from pandas.util import hash_pandas_object
from sklearn import metrics
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.tree import DecisionTreeClassifier

from utils.data.tables import TableError
from utils.explorer import Explorer
from utils.own_data.prepared import Prepared
from utils.own_data.question import FEWEST_OF_A_CLASS, NoQuestion
from utils.own_data.reports import Caution, Part, listed, quoted, rounded
from utils.views.lettering import short
from utils.views.style import plural
from utils.views.thresholds import thresholds

_TOO_GOOD, _NO_SIGNAL, _ROUGH = 0.95, 0.6, 50
_HUNDREDTHS = np.arange(1, 100) / 100


class Trial(NamedTuple):
    """The training rows' labels, and each model's out-of-fold scores for them."""

    question: dict[str, Any]
    labels: np.ndarray
    scores: dict[str, np.ndarray]

    def best_model(self) -> str:
        return max(self.scores, key=self.average_precision)

    def average_precision(self, model: str) -> float:
        return metrics.average_precision_score(self.labels, self.scores[model])

    def best_threshold(self, model: str) -> float:
        """The one with the highest F1; of several, the middle one."""
        flags = self.scores[model] >= _HUNDREDTHS[:, np.newaxis]
        f1 = 2 * (flags & (self.labels == 1)).sum(axis=1) / (flags.sum(axis=1) + self.labels.sum())
        best = _HUNDREDTHS[f1 == f1.max()]
        return float(best[len(best) // 2])


def compare(
    prepared: Prepared,
    question: dict[str, Any],
    labelled: Callable[..., Any],
    out_of_fold: Callable[..., Any],
) -> tuple[Trial, list[Part]]:
    rows, labels = labelled(prepared.table, question)
    positives, known = int(labels.sum()), prepared.table[question["target"]].count()
    if min(positives, len(labels) - positives) < FEWEST_OF_A_CLASS:
        more = " Raise SAMPLE_ROWS to use more." if len(prepared.sample) < known else ""
        raise NoQuestion(
            f"Of {plural(len(labels), 'row')}, {positives:,} answer yes. A classifier needs at "
            f"least {FEWEST_OF_A_CLASS} of each answer to be trained and tested.{more}"
        )
    points = pd.DataFrame(prepared.preparer.transform(rows))
    if (
        len(points) - hash_pandas_object(points, index=False).value_counts().max()
        < FEWEST_OF_A_CLASS
    ):
        raise NoQuestion(
            "Nearly all the rows have the same features, so there is nothing to learn."
        )
    training, training_labels, scores = out_of_fold(prepared.table, prepared.plan, question)
    trial = Trial(question, np.asarray(training_labels), scores)
    aucs = {name: metrics.roc_auc_score(trial.labels, own) for name, own in scores.items()}
    results = [("no model: chance", 0.5, trial.labels.mean())]
    results += [(name, aucs[name], trial.average_precision(name)) for name in scores]
    alone = _each_feature_alone(prepared.tidied(training), trial.labels)
    sampled = "A random sample" if len(prepared.sample) < known else "The table"
    parts: list[Part] = [
        f"{sampled} gives {len(rows):,} rows, of which {positives:,} ({labels.mean():.1%}) answer "
        f"yes. {len(rows) - len(training):,} are locked away as the test set, and these scores are "
        f"out of fold on the other {len(training):,}.",
        pd.DataFrame(
            [(name, f"{auc:.2f}", f"{precision:.2f}") for name, auc, precision in results],
            columns=["model", "AUC", "average precision"],
        ),
        f"The best single feature is {quoted(alone.idxmax())}, with an AUC of {alone.max():.2f}.",
    ]
    if len(suspects := alone.index[alone >= _TOO_GOOD]):
        parts.append(
            Caution(
                f"Possible leak: the answer can almost be read off {listed(suspects)}. Would you "
                "know that before you knew the target? If not, add it to leave_out."
            )
        )
    if max(aucs.values()) < _NO_SIGNAL:
        parts.append(Caution("No model does much better than chance with these features."))
    if (fewer := min(positives, len(labels) - positives)) < _ROUGH:
        parts.append(Caution(f"With only {fewer} rows in one class, all these figures are rough."))
    return trial, parts


def _each_feature_alone(features: pd.DataFrame, labels: np.ndarray) -> pd.Series:
    """The AUC of a small tree that sees one feature, and its gaps."""
    tree = DecisionTreeClassifier(max_leaf_nodes=16, min_samples_leaf=0.01, random_state=0)
    folds = StratifiedKFold(3, shuffle=True, random_state=0)

    def auc(name: str) -> float:
        ranks = pd.factorize(features[name], sort=True)[0][:, np.newaxis]
        return cross_val_score(tree, ranks, labels, cv=folds, scoring="roc_auc").mean()

    return pd.Series({name: auc(name) for name in features.columns})


def explorer(trial: Trial) -> Explorer:
    if "above" in trial.question:
        names = ("not above", f"above {rounded(trial.question['above'])}")
    elif isinstance(trial.question["positive"], str):
        names = ("others", f"“{short(trial.question['positive'], 20)}”")
    else:
        names = ("negative", "positive")
    model = trial.best_model()
    return thresholds(
        trial.labels, trial.scores, names=names, model=model, threshold=trial.best_threshold(model)
    )


def settle(trial: Trial, model: str | None, threshold: float | None) -> tuple[str, float]:
    """The student's model and threshold, or the best out of fold."""
    if model is None:
        model = trial.best_model()
    elif model not in list(trial.scores):
        raise TableError(f"There is no model {quoted(model)}. Choose from {listed(trial.scores)}.")
    if threshold is None:
        return model, trial.best_threshold(model)
    if not isinstance(threshold, int | float) or not 0 <= threshold <= 1:
        raise TableError("threshold must be a number from 0 to 1, or None.")
    return model, float(threshold)


def verdict(model: str, threshold: float, labels: np.ndarray, scores: np.ndarray) -> list[Part]:
    flagged, positives = scores >= threshold, int(labels.sum())
    caught, count = int((flagged & (labels == 1)).sum()), int(flagged.sum())
    precision = f"{caught / count:.2f}" if count else "undefined"
    return [
        f"The model {quoted(model)} at a threshold of {threshold:g}, on the {len(labels):,} test "
        f"rows: it flags {count:,}, and so catches {caught:,} of the {positives:,} positives.",
        f"Precision {precision} (chance: {labels.mean():.2f}), recall {caught / positives:.2f}, "
        f"AUC {metrics.roc_auc_score(labels, scores):.2f}.",
    ]
