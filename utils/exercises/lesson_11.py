"""Checks for lesson 11, choosing a detector."""

from collections.abc import Callable
from typing import Any

import numpy as np
from sklearn.metrics import average_precision_score

from utils.data import load
from utils.exercises.checking import Wrong
from utils.exercises.comparing import compare, compare_value, run

_WANTED = 0.85

_Detector = Callable[[np.ndarray, np.ndarray], np.ndarray]


def exercise_1(answer: Any) -> str:
    own, theirs = 6, np.array([1, 3, 4])
    compare_value(
        answer,
        (own / theirs).mean(),
        "Divide the reading's loneliness by each neighbour's, and average. Give two decimals.",
        {
            "You averaged the neighbours first. LOF is the mean of three ratios.": (
                own / theirs.mean()
            ),
            "Your ratios are upside down: a lonelier reading gets a higher LOF.": (
                (theirs / own).mean()
            ),
            "That is the sum of the ratios. LOF is their mean.": (own / theirs).sum(),
        },
        tolerance=0.005,
    )
    return "It is about three times as lonely as its neighbours."


def exercise_2(answer: Any) -> str:
    rng = np.random.default_rng(2)
    cases = [(np.array([0, 1, 1, 0, 1]), np.array([0.9, 0.7, 0.2, 0.1, 0.4]), 2)]
    cases += [(rng.integers(0, 2, 40), rng.normal(size=40), places) for places in (1, 7, 15, 40)]
    compare(
        answer,
        lambda labels, scores, places: labels[np.argsort(-scores)[:places]].mean(),
        cases,
        {
            "You took the lowest scores. The reviewers start from the highest.": (
                lambda y, s, k: y[np.argsort(s)[:k]].mean()
            ),
            "That is the number of catches. Divide it by the number of places.": (
                lambda y, s, k: y[np.argsort(-s)[:k]].sum()
            ),
            "That is the recall. Divide by the places, not by all the positives.": (
                lambda y, s, k: y[np.argsort(-s)[:k]].sum() / y.sum()
            ),
            "Those are the first rows of the table. Order them by score first.": (
                lambda y, s, k: y[:k].mean()
            ),
        },
    )
    return 'Try precision_at(val_labels, val_scores["isolation forest"], 10).'


def exercise_3(answer: Any) -> str:
    rng = np.random.default_rng(3)
    compare(
        answer,
        lambda normal, scores: (normal < scores[:, np.newaxis]).mean(axis=1),
        [
            (np.array([3.0, 1.0, 2.0, 4.0]), np.array([2.5, 9.0, 1.0])),
            (rng.normal(size=30), rng.normal(size=8)),
            (rng.integers(0, 5, 20).astype(float), np.arange(-1.0, 6)),
        ],
        {
            "A normal score that ties is not strictly below: use <, not <=.": (
                lambda n, s: (n <= s[:, np.newaxis]).mean(axis=1)
            ),
            "That is the share above. A stranger point should get a higher number.": (
                lambda n, s: (n > s[:, np.newaxis]).mean(axis=1)
            ),
            "Those are counts. Divide by the number of normal scores.": (
                lambda n, s: (n < s[:, np.newaxis]).sum(axis=1)
            ),
        },
    )
    return "A threshold of 0.99 now orders about 1% of false alarms from any detector."


def distance_from_mean(known: np.ndarray, points: np.ndarray) -> np.ndarray:
    """A detector simple enough to follow by hand. Hints show its name."""
    return np.linalg.norm(points - known.mean(axis=0), axis=1)


def _distance_from_top(known: np.ndarray, points: np.ndarray) -> np.ndarray:
    return np.linalg.norm(points - known.max(axis=0), axis=1)


def exercise_4(answer: Any) -> str:
    def strange(detector: _Detector, known: np.ndarray, share: float) -> np.ndarray:
        own = detector(known, known)
        return own > np.quantile(own, 1 - share)

    rng = np.random.default_rng(4)
    by_hand = np.array([[1.0], [2.0], [3.0], [4.0], [40.0]]), np.array([[2.5], [10.0]])
    compare(
        answer,
        lambda d, known, points, share: d(known[~strange(d, known, share)], points),
        [
            (distance_from_mean, *by_hand, 0.2),
            (distance_from_mean, rng.exponential(size=(50, 2)), rng.normal(size=(6, 2)), 0.1),
            (_distance_from_top, rng.normal(size=(20, 3)), rng.normal(size=(4, 3)), 0.7),
        ],
        {
            "Nothing was dropped: the second fit must use only the kept points.": (
                lambda d, known, points, share: d(known, points)
            ),
            "You kept the strangest points and dropped the rest. Use ~ on the flags.": (
                lambda d, known, points, share: d(known[strange(d, known, share)], points)
            ),
            "Those are the kept points. Now learn from them, and score `points`.": (
                lambda d, known, points, share: known[~strange(d, known, share)]
            ),
        },
    )
    return (
        'Try show.trial(DETECTORS | {"LOF": partial(trimmed, lof, share=0.05)}, KINDS, readings).'
    )


def _readings(kind: str, anomalies: int, seed: int) -> tuple[np.ndarray, np.ndarray]:
    table = load("pumps", size=500 + anomalies, anomalies=anomalies, kind=kind, seed=seed)
    return table.iloc[:, :-1].to_numpy(), table["anomaly"].to_numpy()


def _precisions_on_a_pump(answer: Any, seed: int) -> list[float]:
    """Average precision on both kinds of anomaly together, then on each alone."""
    known, _ = _readings("rare group", 30, seed)
    halves = _readings("rare group", 25, seed + 1), _readings("local outliers", 25, seed + 2)
    points, labels = (np.concatenate(part) for part in zip(*halves, strict=True))
    scores = np.asarray(run(answer, known, points))
    if scores.shape != labels.shape or scores.dtype.kind not in "biuf":
        raise Wrong("A detector returns one number for each row of `points`.")
    if not np.isfinite(scores).all():
        raise Wrong("Some of the scores are NaN or infinite. Did you divide by zero?")
    parts = [slice(None), slice(len(points) // 2), slice(len(points) // 2, None)]
    return [float(average_precision_score(labels[part], scores[part])) for part in parts]


def exercise_5(answer: Any) -> str:
    both, group, local = np.mean([_precisions_on_a_pump(answer, s) for s in (50, 60, 70)], axis=0)
    outcome = (
        f"Average precision {both:.2f}: {group:.2f} on the recurring fault alone, and "
        f"{local:.2f} on the local outliers."
    )
    if both >= _WANTED:
        return f"{outcome} Now write your defence."
    if max(group, local) < 0.5:
        raise Wrong(
            f"{outcome} It misses both. A point should be compared with more neighbours than the "
            "fault has readings, but fewer than the idling cloud has."
        )
    if group < local:
        raise Wrong(f"{outcome} The fault's 30 readings in the log are masking one another.")
    raise Wrong(f"{outcome} Those must be judged by the standards of their own neighbourhood.")
