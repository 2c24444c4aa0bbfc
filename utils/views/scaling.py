"""Pictures of what units and scalers do to a distance, and so to clusters."""

from collections.abc import Callable

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from sklearn.metrics import adjusted_rand_score

from utils.explorer import Draw, Explorer, slider
from utils.views.cluster_failures import matching
from utils.views.style import GREY, INK, NEGATIVE, POSITIVE, dots, groups

type Clusters = Callable[[np.ndarray, int], np.ndarray]
type Scaler = Callable[[np.ndarray], np.ndarray]

GRAMS = [1, 10, 30, 50, 100, 150, 200, 300, 500, 1000, 10_000]
SLIPS = [1, 2, 3, 5, 10, 20, 30, 50, 100]
_WINDOW = 4


def unit_of_mass(measures: np.ndarray, species: pd.Series, clusters: Clusters) -> Explorer:
    """Weigh the penguins in another unit, and cluster them again."""
    measures, truth = np.array(measures), pd.factorize(species, sort=True)[0]
    found = {grams: clusters(measures / (1, grams), 3) for grams in GRAMS}
    scores = {grams: adjusted_rand_score(truth, labels) for grams, labels in found.items()}

    def view(figure: Figure) -> Draw:
        seen, ax, curve = figure.subplots(1, 3, width_ratios=[4, 5, 4])
        seen.set(xlim=(-1.1, 1.1), ylim=(-1.1, 1.1), xticks=[], yticks=[], aspect="equal")
        seen.set(title="To scale, as k-means sees it", xlabel="bill length", ylabel="mass")
        ax.update_datalim(measures)
        ax.autoscale_view()
        ax.set(title="The same clusters", xlabel="bill length (mm)", ylabel="mass (g)")
        curve.semilogx(GRAMS, list(scores.values()), ".-", color=GREY)
        curve.set_xticks([1, 100, 10_000], ["1 g", "100 g", "10 kg"])
        curve.minorticks_off()
        curve.set(ylim=(0, 1), title="Match with the species", xlabel="unit of mass", ylabel="ARI")

        def draw(grams: int) -> str:
            centred = (measures - measures.mean(axis=0)) / (1, grams)
            labels = matching(found[grams], truth)[found[grams]]
            groups(seen, centred / np.abs(centred).max(), labels, size=3.5)
            groups(ax, measures, labels, size=4)
            dots(curve, (grams, scores[grams]), 10, color=INK)
            bill, mass = centred.std(axis=0)
            return (
                f"In units of {grams:,} g, mass has a standard deviation of {mass:.3g} against the "
                f"bill's {bill:.3g}, and supplies {mass**2 / (mass**2 + bill**2):.0%} of the "
                f"squared distances. The ARI is {scores[grams]:.2f}."
            )

        return draw

    controls = {"grams": slider("Unit of mass", GRAMS, 1000, "{:,} g")}
    return Explorer("A column's unit against the clusters", view, controls, size=(9, 3.4))


def one_slip(measures: np.ndarray, scalers: dict[str, Scaler]) -> Explorer:
    """Multiply the first penguin's mass, and see what each scaler does to the others."""
    measures, scalers = np.array(measures), dict(scalers)

    def view(figure: Figure) -> Draw:
        axes = figure.subplots(1, len(scalers))
        for ax, name in zip(axes, scalers, strict=True):
            ax.set(xlim=(-_WINDOW, _WINDOW), ylim=(-2.5, _WINDOW), aspect="equal", title=name)
            ax.set(xlabel="bill length, scaled", ylabel="mass, scaled")

        def draw(factor: int) -> str:
            mistyped, reports = measures.copy(), []
            mistyped[0, 1] *= factor
            for ax, (name, scaler) in zip(axes, scalers.items(), strict=True):
                scaled = scaler(mistyped.copy())
                (x, y), top = scaled[0], _WINDOW - 0.25
                dots(ax, scaled[1:], 3.5, alpha=0.6, **NEGATIVE)
                dots(ax, (x, min(y, top)), 10, **POSITIVE)
                if y > top:
                    ax.text(x + 0.3, top, f"far above, at {y:.0f}", va="center")
                reports.append(
                    f"{name}: the other masses span {np.ptp(scaled[1:, 1]):.2f}, "
                    f"and this one is at {y:.1f}."
                )
            return " ".join([f"The triangle's mass is typed as {mistyped[0, 1]:,.0f} g.", *reports])

        return draw

    controls = {"factor": slider("Multiply one mass by", SLIPS, 100)}
    return Explorer("One slip of the finger", view, controls, size=(9, 3.6))


def scalers_side_by_side(
    table: pd.DataFrame, kinds: pd.Series, scalers: dict[str, Scaler], clusters: Clusters
) -> None:
    """Two columns after each scaler, drawn to scale, with the clusters that are then found."""
    truth, names = pd.factorize(kinds, sort=True)
    _, axes = plt.subplots(1, len(scalers), figsize=(9, 3.5))
    for ax, (name, scaler) in zip(axes, scalers.items(), strict=True):
        scaled = scaler(table.to_numpy(dtype=float))
        labels = clusters(scaled, len(names))
        groups(ax, scaled, matching(labels, truth)[labels], size=4)
        ax.set_aspect("equal", adjustable="datalim")
        ax.set(xlabel=f"{table.columns[0]}, scaled", ylabel=f"{table.columns[1]}, scaled")
        ax.set_title(
            f"{name}\nlargest cluster {np.bincount(labels).max() / len(labels):.0%}, "
            f"ARI {adjusted_rand_score(truth, labels):.2f}"
        )
