"""Pictures of k-modes and k-prototypes. The algorithms are the lesson's, handed in as functions."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba_array
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from utils.explorer import Draw, Explorer, Scene, choice, remember, slider
from utils.views.choosing_k import steady_labels
from utils.views.cluster_failures import matching
from utils.views.kmeans import History
from utils.views.numbering import numbers_apart
from utils.views.style import BLUE, GREY, INK, RED, backdrop, colour, dots, groups, plural, segments

type Mismatches = Callable[[np.ndarray, np.ndarray], np.ndarray]
type KModes = Callable[[np.ndarray, np.ndarray], History]
# From numbers, categories, K and gamma, to a result with `labels` and `modes`.
type Fit = Callable[[np.ndarray, np.ndarray, int, float], Any]

_VOTE_SHADES = {"yes": "#333344", "no": "#e4e4e4", "unknown": RED}
_GAMMAS = [0, 0.1, 0.25, 0.5, 1, 2, 5, 10, 20]


def _vote_pixels(votes: np.ndarray, widen: int) -> np.ndarray:
    """A column of pixels for each row of votes, with the first topic at the top."""
    shades = (255 * to_rgba_array(list(_VOTE_SHADES.values()))).astype(np.uint8)
    codes = (votes.T == "no") + 2 * (votes.T == "unknown")
    pixels = shades[codes[::-1]].repeat(widen, axis=1).repeat(12, axis=0)
    pixels[::12] = 255
    return pixels


def _party_pixels(republican: np.ndarray) -> np.ndarray:
    """A column of pixels for each member: dark above for a Democrat, and below for a Republican."""
    shades = (255 * to_rgba_array(["white", INK])).astype(np.uint8)
    return shades[np.array([republican, ~republican], dtype=int)].repeat(12, axis=0)


def voting_blocs(votes: pd.DataFrame, mismatches: Mismatches, k_modes: KModes) -> Explorer:
    """One run of k-modes on the votes, half-step by half-step."""
    topics = votes.columns.drop("party")
    positions, n = votes[topics].to_numpy(dtype=str), len(votes)
    republican, ks = (votes["party"] == "republican").to_numpy(), range(2, 5)

    @remember
    def run(k: int, seed: int) -> History:
        rows = np.random.default_rng(seed).choice(n, k, replace=False)
        return k_modes(positions.copy(), positions[rows])

    def view(figure: Figure) -> Scene:
        (ax, centres), (parties, key) = figure.subplots(
            2, 2, width_ratios=[6, 1], height_ratios=[8, 1]
        )
        ax.set(xlim=(0, n), ylim=(len(topics) - 0.5, -0.5), xticks=[])
        ax.set_title(" ", pad=22)
        ax.set_yticks(range(len(topics)), topics.str.replace("_", " "), size=9)
        centres.set(xticks=range(ks[-1]), yticks=[], title="Modes")
        parties.set(xlim=(0, n), ylim=(1.5, -0.5), xticks=[], xlabel="one column for each member")
        parties.set_yticks([0, 1], ["Democrat", "Republican"], size=9)
        key.axis("off")
        swatches = [Patch(color=shade, label=vote) for vote, shade in _VOTE_SHADES.items()]
        key.legend(handles=swatches, loc="center", frameon=False, labelspacing=0.2)
        return Scene(scene, ax, centres, parties)

    def scene(ax: Axes, centres: Axes, parties: Axes, k: int) -> Draw:
        centres.set_xlim(-0.5, k - 0.5)

        def draw(step: int, seed: int) -> str:
            history = run(k, seed)
            labels, modes = history[max(step - 1, 0)]
            own = mismatches(positions, modes)[np.arange(n), labels]
            order = np.lexsort((own, labels)) if step else np.arange(n)
            backdrop(ax, _vote_pixels(positions[order], 1))
            backdrop(centres, _vote_pixels(modes, 30))
            for border in np.arange(k - 1) + 0.5:
                centres.axvline(border, color="white", lw=2)
            backdrop(parties, _party_pixels(republican[order]))
            if step == 0:
                ax.set_title("The start: members in the table's order", pad=22)
                return f"The start: the modes are copies of {k} members picked at random."
            _bands(ax, np.bincount(labels, minlength=k))
            ax.set_title(f"Round {(step + 1) // 2}: {'assign' if step % 2 else 'update'}", pad=22)
            return f"{_what_changed(history[:step])} The cost is {own.sum():,} mismatches."

        return draw

    controls = {
        "step": slider("Half-step", range(20), 3),
        "k": slider("K", ks),
        "seed": slider("Random start", range(1, 11)),
    }
    return Explorer(
        "K-modes on the votes of 1984",
        view,
        controls,
        size=(9, 4.6),
        play="step",
        seconds=1.2,
        last_step=lambda k, seed: len(run(k, seed)),
    )


def _bands(ax: Axes, sizes: np.ndarray) -> None:
    """A coloured bar over each cluster's columns."""
    for cluster, (size, end) in enumerate(zip(sizes, sizes.cumsum(), strict=True)):
        if size:
            bar: dict[str, Any] = {"lw": 13, "solid_capstyle": "butt", "clip_on": False}
            ax.plot([end - size, end], [-1.15, -1.15], color=colour(cluster), **bar)
            ax.axvline(end, color="white", lw=3)
            name = f"cluster {cluster}" if size > 60 else str(cluster)
            look: dict[str, Any] = {"color": "white", "weight": "bold", "size": 9}
            ax.text(end - size / 2, -1.1, name, ha="center", va="center", **look)


def _what_changed(history: History) -> str:
    if len(history) == 1:
        return "Assign: each member joins the mode with the fewest mismatches."
    (old_labels, old_modes), (labels, modes) = history[-2:]
    if len(history) % 2 == 0:
        changed = int((modes != old_modes).sum())
        return f"Update: {plural(changed, 'entry', 'entries')} of the modes changed."
    if moved := int((labels != old_labels).sum()):
        return f"Assign: {plural(moved, 'member')} changed cluster."
    return "Assign: no member changed cluster, so k-modes has converged."


def heavy_tails(stocks: pd.DataFrame) -> None:
    """The stocks on ordinary axes and on logarithmic ones."""
    _, axes = plt.subplots(1, 2, figsize=(9, 3.3))
    for ax, scale in zip(axes, ("linear", "log"), strict=True):
        dots(ax, stocks[["value_meur", "pe_ratio"]].to_numpy(), 4, color=INK, alpha=0.5)
        ax.set(xscale=scale, yscale=scale, xlabel="market value (million euros)", ylabel="P/E")
    axes[0].set_title(f"{len(stocks)} stocks (simulated)")
    axes[0].locator_params(axis="x", nbins=4)
    axes[0].xaxis.set_major_formatter("{x:,.0f}")
    axes[1].set_title("The same, on log axes")


def stock_profiles(stocks: pd.DataFrame, scaled: Mapping[str, np.ndarray], fit: Fit) -> Explorer:
    """K-prototypes on the stocks, for each gamma, K and scaling. The last scaling opens."""
    scaled = {name: np.array(numbers) for name, numbers in scaled.items()}
    numbers = stocks[["value_meur", "pe_ratio"]].to_numpy()
    categories = stocks[["sector", "dividend"]].to_numpy(dtype=str)
    sectors = np.unique(categories[:, 0]).tolist()
    columns = np.array([*sectors, "yes", "no"])
    has = np.c_[categories[:, :1] == sectors, categories[:, 1:] == ["yes", "no"]]
    across = np.r_[np.arange(len(sectors)), len(sectors) + np.array([0.5, 1.5])]
    ks, opening = range(2, 7), list(scaled)[-1]

    @remember
    def result(scaler: str, k: int, gamma: float) -> Any:
        return fit(scaled[scaler].copy(), categories.copy(), k, gamma)

    # Every result is numbered after these, so that a cluster keeps its colour.
    usual = dict(zip(ks, steady_labels([result(opening, k, 0.5).labels for k in ks]), strict=True))

    def view(figure: Figure) -> Scene:
        ax, profile, words = figure.subplots(1, 3, width_ratios=[8.5, 6.5, 5.5])
        _log_map(ax, numbers)
        profile.set(xlim=(-0.7, across[-1] + 0.7), yticks=range(ks[-1]))
        profile.set(title="Area: share. Ring: mode", ylabel="cluster")
        names = [*sectors, "dividend", "no dividend"]
        profile.set_xticks(across, names, rotation=45, ha="right", rotation_mode="anchor")
        words.set(xlim=(0, 1), title="Size, sector, medians")
        words.axis("off")
        return Scene(scene, ax, profile, words)

    def scene(ax: Axes, profile: Axes, words: Axes, k: int) -> Draw:
        profile.set_ylim(k - 0.5, -0.5)
        words.set_ylim(k - 0.5, -0.5)

        def draw(gamma: float, scaler: str) -> str:
            found = result(scaler, k, gamma)
            renumbered = matching(found.labels, usual[k])
            labels = renumbered[found.labels]
            groups(ax, np.log10(numbers), labels, size=4)
            medians = np.full((k, 2), np.nan)  # an empty cluster has no median, and no discs
            shares, ringed = np.zeros((2, k, len(columns)))
            for own in np.unique(found.labels):
                cluster, inside = renumbered[own], found.labels == own
                value, pe = medians[cluster] = np.median(numbers[inside], axis=0)
                shares[cluster] = has[inside].mean(axis=0)
                ringed[cluster] = np.isin(columns, found.modes[own])
                usual_sector = found.modes[own, 0]
                share = (categories[inside, 0] == usual_sector).mean()
                text = (
                    f"{plural(inside.sum(), 'stock')}, {share:.0%} {usual_sector}\n"
                    f"€{value:,.0f}m, P/E {pe:.0f}"
                )
                words.text(0, cluster, text, va="center", size=9)
            _discs(profile, across, shares, ringed)
            numbers_apart(ax, np.log10(medians))
            sector, dividend = (categories == found.modes[found.labels]).mean(axis=0)
            return (
                f"The largest cluster holds {np.bincount(labels).max() / len(labels):.0%} of the "
                f"stocks. {sector:.0%} of all stocks match their prototype's sector, and "
                f"{dividend:.0%} its dividend."
            )

        return draw

    controls = {
        "gamma": slider("Gamma", _GAMMAS, 0.5),
        "k": slider("K", ks, 4),
        "scaler": choice("Scaling", scaled, opening),
    }
    return Explorer("K-prototypes on the stocks", view, controls, size=(9, 4))


def _log_map(ax: Axes, numbers: np.ndarray) -> None:
    """Log axes made by hand: matplotlib's own take several times as long to lay out."""
    ax.update_datalim(np.log10(numbers))
    ax.autoscale_view()
    ax.set(xlim=ax.get_xlim(), ylim=ax.get_ylim(), title="Numbered at their medians")
    ax.set(xlabel="market value (million euros, log axis)", ylabel="P/E (log axis)")
    ax.set_xticks([1, 3, 5], ["10", "1,000", "100,000"])
    ax.set_yticks(np.log10([10, 30, 100, 300]), ["10", "30", "100", "300"])


def _discs(ax: Axes, across: np.ndarray, shares: np.ndarray, ringed: np.ndarray) -> None:
    """A row of discs for each cluster, with their areas in proportion to `shares`."""
    x, clusters = (grid.ravel() for grid in np.meshgrid(across, range(len(shares))))
    look: dict[str, Any] = {"edgecolors": INK, "linewidths": 2 * ringed.ravel()}
    ax.scatter(x, clusters, s=430 * shares.ravel(), color=[*map(colour, clusters)], **look)


def cost_over_k(costs: Mapping[int, Sequence[float]]) -> None:
    """The final cost of every run for each K, and a line through the lowest."""
    _, (whole, close) = plt.subplots(1, 2, figsize=(9, 3.4))
    for ax, ks in ((whole, list(costs)), (close, list(costs)[len(costs) // 2 :])):
        dots(ax, [(k, cost) for k in ks for cost in costs[k]], 6, color=GREY, label="one run")
        ax.plot(ks, [min(costs[k]) for k in ks], color=BLUE, label="the best run")
        ax.set(xlabel="K", ylabel="cost", xticks=ks)
    whole.set(ylim=0, title="Cost against K")
    whole.legend()
    close.set_title("The right half, close up")
    steps = np.array([[(k - 1, min(costs[k - 1])), (k, max(costs[k]))] for k in ks[1:]])
    rises = steps[steps[:, 1, 1] > steps[:, 0, 1]]
    segments(close, rises[:, 0], rises[:, 1], color=RED, ls="--", label="lucky, then unlucky")
    close.legend(handles=close.lines[-1:])
