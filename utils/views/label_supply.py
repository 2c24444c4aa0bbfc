"""Pictures of what labels buy: a detector against a classifier, and the two together."""

from collections.abc import Callable

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator

from utils.explorer import Draw, Explorer, Scene, choice, slider
from utils.views.style import GREEN, GREY, INK, ORANGE, PINK, dots, log_span

_COUNTS = [2, 5, 15, 50, 150]
_DRAWS = 3
_POLICIES = [(GREEN, "s", "--"), (PINK, "^", ":"), (INK, "o", "-")]


def who_wins(
    mechanisms: list[str],
    detector_recalls: Callable[[str], tuple[float, float]],
    classifier_recalls: Callable[[str, int, int], tuple[float, float]],
) -> Explorer:
    """Recall on known and on new fraud, as the classifier is given more labelled frauds."""
    detector = {new: detector_recalls(new) for new in mechanisms}
    classifier = {
        new: np.array([[classifier_recalls(new, n, s) for s in range(_DRAWS)] for n in _COUNTS])
        for new in mechanisms
    }

    def view(figure: Figure) -> Scene:
        axes = figure.subplots(1, 2, sharey=True)
        for ax, title in zip(axes, ("Known fraud: the other two", " "), strict=True):
            ax.set(xscale="log", xlim=log_span(_COUNTS), ylim=(-0.03, 1.05))
            ax.set(xlabel="labelled frauds", title=title)
            ax.set_xticks(_COUNTS, map(str, _COUNTS))
            ax.xaxis.set_minor_locator(NullLocator())
        axes[0].set_ylabel("recall at 1% false alarms")
        axes[0].plot([], [], color=GREEN, ls="--", label="isolation forest")
        axes[0].plot([], [], color=INK, label="classifier: mean")
        dots(axes[0], [], 5, color=GREY, label="classifier: one draw of labels")
        figure.legend(loc="outside lower left", ncols=3, frameon=False)
        return Scene(scene, list(axes))

    def scene(axes: list[Axes], new: str) -> Draw:
        runs, means = classifier[new], classifier[new].mean(axis=1)
        axes[1].set_title(f"New fraud: {new}")
        for side, ax in enumerate(axes):
            ax.axhline(detector[new][side], color=GREEN, ls="--")
            ax.plot(_COUNTS, means[:, side], color=INK)
            single = np.column_stack([np.repeat(_COUNTS, _DRAWS), runs[:, :, side].ravel()])
            dots(ax, single, 5, color=GREY)

        def draw(labels: int) -> str:
            recalls = means[_COUNTS.index(labels)]
            for ax, recall in zip(axes, recalls, strict=True):
                dots(ax, (labels, recall), 11, color=ORANGE, mec=INK, markeredgewidth=1)
            return (
                f"With {labels} labelled frauds, the classifier catches {recalls[0]:.0%} of the "
                f"known fraud and {recalls[1]:.0%} of the new. With none, the forest catches "
                f"{detector[new][0]:.0%} and {detector[new][1]:.0%}."
            )

        return draw

    controls = {
        "labels": slider("Labelled frauds", _COUNTS, 50),
        "new": choice("New fraud", mechanisms),
    }
    return Explorer("What are labels worth?", view, controls)


def months(queues: dict[str, list[pd.DataFrame]], new: str, arrives: int) -> None:
    """The frauds that each policy's queue held, month by month. `new` starts in month `arrives`."""
    figure, axes = plt.subplots(1, 2, figsize=(9, 3.6), sharey=True)
    for (name, reviewed), (shade, marker, dashes) in zip(queues.items(), _POLICIES, strict=True):
        times = np.arange(1, len(reviewed) + 1)
        fresh = np.array([(queue["mechanism"] == new).sum() for queue in reviewed])
        old = np.array([queue["fraud"].sum() for queue in reviewed]) - fresh
        for ax, caught in zip(axes, (old, fresh), strict=True):
            ax.plot(times, caught, color=shade, marker=marker, ls=dashes, label=name)
    for ax, title in zip(axes, ("The old kinds of fraud", f"The new kind: {new}"), strict=True):
        ax.set(xlabel="month", title=title, xticks=times)
    axes[1].axvline(arrives - 0.5, color=GREY, lw=1)
    axes[1].text(
        arrives - 0.6, 0.95, "it begins", ha="right", transform=axes[1].get_xaxis_transform()
    )
    axes[0].set_ylabel("frauds caught")
    marks = axes[0].get_legend_handles_labels()
    figure.legend(*marks, loc="outside lower left", ncols=3, frameon=False)
