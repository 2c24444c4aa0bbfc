"""Pictures of naive Bayes. The counting and the adding up are the lesson's functions."""

from collections.abc import Callable, Mapping
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from scipy.special import expit
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import BaseCrossValidator

from utils.explorer import Draw, Explorer, Scene, choice, remember, slider
from utils.views.style import BLUE, GREY, INK, PALE, RED, dots, log_span, tint

type Categories = Mapping[str, list[str]]

ALPHAS = [0.001, 0.01, 0.1, 0.3, 1, 3, 10, 100, 1000]
TRAINING_SIZES = [100, 200, 400, 1280]


def compose(
    codes: np.ndarray,
    late: np.ndarray,
    categories: Categories,
    fit_bayes: Callable[..., Any],
    bayes_probability: Callable[..., np.ndarray],
) -> Explorer:
    """Choose a delivery's clues, and see their evidence add up."""
    names = {clue: list(options) for clue, options in categories.items()}
    model = fit_bayes(np.array(codes), np.array(late), [len(options) for options in names.values()])
    prior, tables = model
    z = np.linspace(-8.5, 4, 100)

    def view(figure: Figure) -> Draw:
        arrows, curve = figure.subplots(2, 1, sharex=True)
        arrows.set(xlim=(z[0], z[-1]), ylim=(3.5, -0.9))
        arrows.set_yticks(range(4), ["prior", *names])
        arrows.set_title("Evidence pushes left for on time, and right for late")
        arrows.axvline(0, color=PALE, lw=1)
        dots(arrows, (prior, 0), 9, color=INK)
        arrows.text(prior + 0.2, 0, f"{prior:.1f}", va="center")
        curve.plot(z, expit(z), color=GREY)
        curve.set(xlabel="log-odds, z", ylabel="probability of late", ylim=(-0.05, 1.05))
        curve.text(2, 0.68, "the sigmoid", color="#555555")

        def draw(hour: str, distance: str, zone: str) -> str:
            chosen = [distance, hour, zone]
            row = [options.index(c) for options, c in zip(names.values(), chosen, strict=True)]
            total = prior
            for level, (table, code, name) in enumerate(zip(tables, row, chosen, strict=True), 1):
                before, total = total, total + table[code]
                shade, head = (RED, ">") if total > before else (BLUE, "<")
                arrows.plot([before, before], [level - 1, level], ":", color=GREY, lw=1)
                arrows.plot([before, total], [level, level], color=shade, lw=4)
                dots(arrows, (total, level), 11, color=shade, marker=head)
                label = f"{name}: {table[code]:+.1f}"
                arrows.text(min(before, total) - 0.25, level, label, ha="right", va="center")
            p = float(bayes_probability(model, np.array([row]))[0])
            arrows.plot([total, total], [3, 3.5], ":", color=GREY, lw=1)
            curve.plot([total, total, z[0]], [1.05, p, p], ":", color=GREY, lw=1)
            dots(curve, (total, p), 10, color=INK)
            return (
                f"{distance.capitalize()}, at {hour}, to {zone}: the log-odds go from {prior:.1f} "
                f"to {total:.1f}, so the probability of being late is {p:.1%}."
            )

        return draw

    controls = {
        "hour": slider("Hour", names["hour"], "9:00"),
        "distance": slider("Distance", names["distance"], names["distance"][4]),
        "zone": choice("Zone", names["zone"], "GAR"),
    }
    return Explorer("Compose a delivery", view, controls, size=(9, 4.2))


def smoothing(
    codes: np.ndarray,
    late: np.ndarray,
    categories: Categories,
    folds: BaseCrossValidator,
    likelihoods: Callable[..., np.ndarray],
    fit_bayes: Callable[..., Any],
    bayes_probability: Callable[..., np.ndarray],
) -> Explorer:
    """Alpha against one table of likelihoods, and against the out-of-fold scores."""
    codes, late, zones = np.array(codes), np.array(late), list(categories["zone"])
    sizes = [len(options) for options in categories.values()]
    splits = list(folds.split(codes, late))

    @remember
    def results(training: int) -> tuple[np.ndarray, list[float]]:
        scores = np.zeros((len(ALPHAS), len(late)))
        for fitted, held_out in splits:
            for row, alpha in zip(scores, ALPHAS, strict=True):
                model = fit_bayes(codes[fitted[:training]], late[fitted[:training]], sizes, alpha)
                row[held_out] = bayes_probability(model, codes[held_out])
        return scores, [roc_auc_score(late, row) for row in scores]

    places = np.arange(len(zones))

    def view(figure: Figure) -> Scene:
        bars, curve = figure.subplots(1, 2, width_ratios=[3, 2])
        bars.set_xticks(places, [f"{zone}\n0" for zone in zones])
        bars.set(xlim=(-0.6, len(zones) - 0.4), ylim=(0, 0.52), title="P(zone | late)", xlabel=" ")
        bars.plot([], [], "D", color=INK, markersize=5, label="plain share")
        bars.plot([], [], color=tint(RED, 0.6), lw=8, label="smoothed")
        bars.legend(loc="upper right", frameon=False)
        curve.set(xscale="log", xlabel="alpha", title="Out-of-fold AUC")
        curve.set(xlim=log_span(ALPHAS), ylim=(0.55, 0.9))
        curve.set_xticks([0.001, 0.1, 1, 10, 1000], ["0.001", "0.1", "1", "10", "1,000"])
        curve.minorticks_off()
        return Scene(scene, bars, curve)

    def scene(bars: Axes, curve: Axes, training: int) -> Draw:
        scores, aucs = results(training)
        counts = np.bincount(codes[:training][late[:training] == 1, 2], minlength=len(zones))
        bars.set_xticks(places, [f"{z}\n{count}" for z, count in zip(zones, counts, strict=True)])
        bars.set_xlabel(f"zone, and its late deliveries among the first {training:,}")
        raw = counts / counts.sum()
        curve.plot(ALPHAS, aucs, color=GREY, marker="o", markersize=4)

        def draw(alpha: float) -> str:
            stop, smoothed = ALPHAS.index(alpha), likelihoods(counts.copy(), alpha)
            bars.vlines(places, 0, smoothed, color=tint(RED, 0.6), lw=22)
            dots(bars, np.column_stack([places, raw]), color=INK, marker="D", clip_on=False)
            dots(curve, (alpha, aucs[stop]), 11, color=INK)
            dismissed = int((scores[stop][late == 1] < 0.001).sum())
            return (
                f"Out of fold, {dismissed} of the {late.sum()} late deliveries had been given less "
                f"than one chance in a thousand. The AUC is {aucs[stop]:.2f}."
            )

        return draw

    controls = {
        "alpha": slider("Alpha", ALPHAS, 1, "{:g}"),
        "training": slider("Training deliveries", TRAINING_SIZES, 200),
    }
    return Explorer("Laplace smoothing", view, controls)


def bells(table: pd.DataFrame, late: np.ndarray, bell: Callable[..., np.ndarray]) -> None:
    """Each class's distances and hours, with the Gaussian curve that stands for them."""
    _, axes = plt.subplots(2, 2, sharex="col", sharey="col", figsize=(9, 4))
    edges = {"distance (km)": np.arange(0, 34.0), "departure hour": np.arange(5.5, 22)}
    for column, values, (name, bins) in zip(axes.T, table.to_numpy().T, edges.items(), strict=True):
        x = np.linspace(bins[0], bins[-1], 200)
        for label, (ax, shade) in enumerate(zip(column, (BLUE, RED), strict=True)):
            ax.hist(values[late == label], bins, density=True, color=tint(shade, 0.45))
            ax.plot(x, bell(x, values[late == label]), color=INK)
            ax.set(title=("On time", "Late")[label] + ", and its bell", ylabel="share")
        column[1].set_xlabel(name)


def by_zone(deliveries: pd.DataFrame, scores: Mapping[str, np.ndarray]) -> None:
    """Each zone's share of late deliveries, against the mean probability that a model gave."""
    _, axes = plt.subplots(1, len(scores), sharey=True, figsize=(9, 3.4))
    for ax, (title, p) in zip(axes, scores.items(), strict=True):
        zones = deliveries.assign(p=p).groupby("zone")[["distance_km", "late", "p"]].mean()
        zones = zones.sort_values("distance_km")
        ax.bar(zones.index, 100 * zones["late"], color=tint(RED, 0.6), label="really late")
        ax.plot(100 * zones["p"].to_numpy(), "D", color=INK, label="mean probability given")
        ax.set(title=title, xlabel="zone, from the nearest to the farthest")
    axes[0].set_ylabel("%")
    axes[0].legend(loc="upper left", frameon=False)
