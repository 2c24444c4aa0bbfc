"""PCA at work on pictures: compressing them, denoising them, and feeding a classifier."""

from collections.abc import Callable, Mapping

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator
from sklearn.decomposition import PCA

from utils.explorer import Draw, Explorer, Scene, choice, remember, slider, switch
from utils.views.style import BLUE, GREY, INK, ORANGE, backdrop, dots, plural

DENOISING_STOPS = (1, 2, 5, 10, 15, 20, 30, 50, 75, 100, 150, 250, 500, 784)
CLASSIFYING_STOPS = (1, 2, 3, 4, 6, 8, 10, 12, 15, 20, 30, 40, 50, 64)
MEASURED = 500  # pictures on which the denoising error is measured
TRAINING = 1000  # digits from which the components are learned


def _strip(ax: Axes, pictures: np.ndarray, low: float = 0, high: float = 1) -> None:
    """Square pictures side by side, filling the panel. `low` is white and `high` is black."""
    side = round(pictures.shape[1] ** 0.5)
    ink = ((pictures - low) / (high - low)).clip(0, 1).reshape(-1, side, side)
    margin = max(1, side // 14)
    row = np.hstack(list(np.pad(ink, ((0, 0), (0, 0), (margin, margin)))))[::-1]
    # Enlarged first, so that the backdrop's smoothing leaves the pixels square.
    grey = (255 * (1 - row)).astype(np.uint8).repeat(64 // side, 0).repeat(64 // side, 1)
    backdrop(ax, np.dstack([grey, grey, grey, np.full_like(grey, 255)]))


def _blank(ax: Axes, title: str = " ") -> None:
    ax.set_axis_off()
    ax.set_title(title)


def _count_axis(ax: Axes, ticks: list[int], label: str) -> None:
    ax.set(xscale="log", xlim=(0.9, 1.1 * ticks[-1]), xlabel=f"{label} (log scale)")
    ax.set_xticks(ticks, map(str, ticks))
    ax.xaxis.set_minor_locator(NullLocator())


def rows(titled: Mapping[str, np.ndarray]) -> None:
    """Under each title, the first ten of its pictures."""
    _, axes = plt.subplots(len(titled), figsize=(9, 1.15 * len(titled)), squeeze=False)
    for ax, (title, pictures) in zip(axes.flat, titled.items(), strict=True):
        _blank(ax, title)
        _strip(ax, pictures[:10])


def denoising(
    clean: np.ndarray,
    add_noise: Callable[[np.ndarray, float], np.ndarray],
    keep: Callable[[np.ndarray, PCA, int], np.ndarray],
    pixel_error: Callable[[np.ndarray, np.ndarray], float],
) -> Explorer:
    """Learn components from noisy pictures alone, and judge the rebuilt ones by the clean ones."""
    clean = np.array(clean)
    truth = clean[:MEASURED]

    @remember
    def trial(noise: float) -> tuple[np.ndarray, np.ndarray, dict[int, tuple[np.ndarray, float]]]:
        all_noisy = add_noise(clean.copy(), noise)
        model, noisy = PCA(svd_solver="covariance_eigh").fit(all_noisy), all_noisy[:MEASURED]
        parts = np.stack([truth - model.mean_, noisy - truth]) @ model.components_.T
        outcomes = {}
        for k in DENOISING_STOPS:
            rebuilt = keep(noisy.copy(), model, k)
            outcomes[k] = rebuilt[:10].copy(), pixel_error(rebuilt, truth.copy())
        return noisy[:10].copy(), (parts**2).mean(axis=1), outcomes

    def view(figure: Figure) -> Scene:
        panels = figure.subplot_mosaic("bc;nn;rr", height_ratios=[2.5, 1, 1])
        brings, curve, before, after = (panels[name] for name in "bcnr")
        ticks = [1, 3, 10, 30, 100, 300, 784]
        brings.plot([], [], color=BLUE, lw=1.5, label="garment")
        brings.plot([], [], "--", color=ORANGE, lw=1.5, label="noise")
        brings.set(ylim=(1e-3, 50), yscale="log", ylabel="variance (log scale)")
        brings.set_yticks([0.001, 0.01, 0.1, 1, 10], ["0.001", "0.01", "0.1", "1", "10"])
        brings.yaxis.set_minor_locator(NullLocator())
        brings.set_title("What each component brings")
        brings.legend(loc="upper right", ncols=2, columnspacing=1, borderaxespad=0)
        _count_axis(brings, ticks, "component")
        curve.set(ylim=(0, 0.53), ylabel="pixel error", title="Against the clean pictures")
        _count_axis(curve, ticks, "components kept")
        _blank(before, "What PCA is given")
        _blank(after)
        return Scene(scene, brings, curve, before, after)

    def scene(brings: Axes, curve: Axes, before: Axes, after: Axes, noise: float) -> Draw:
        noisy, (of_picture, of_noise), outcomes = trial(noise)
        errors = [error for _, error in outcomes.values()]
        best = DENOISING_STOPS[np.argmin(errors)]
        numbers = np.arange(1, len(of_noise) + 1)
        brings.plot(numbers, of_picture, color=BLUE, lw=1.5)
        brings.plot(numbers, of_noise, "--", color=ORANGE, lw=1.5)
        curve.plot(DENOISING_STOPS, errors, ".-", color=GREY)
        _strip(before, noisy)

        def draw(k: int) -> str:
            rebuilt, error = outcomes[k]
            _strip(after, rebuilt)
            after.set_title(f"Rebuilt from {plural(k, 'component')}")
            brings.plot([k, k], [1e-3, max(3, of_picture[k - 1])], color=INK, lw=1, zorder=1)
            dots(curve, (k, error), 10, color=INK, clip_on=False)
            return (
                f"With noise {noise} and {plural(k, 'component')}, a pixel is typically out by "
                f"{error:.3f}. The best stop on the slider is {best}, at {min(errors):.3f}."
            )

        return draw

    controls = {
        "k": slider("Components", DENOISING_STOPS, 30),
        "noise": slider("Noise", (0.0, 0.1, 0.2, 0.3, 0.5), 0.3),
    }
    return Explorer("Noise and components", view, controls, size=(9, 5.3))


def before_a_classifier(
    scans: Mapping[str, np.ndarray], labels: np.ndarray, accuracy_with: Callable[..., float]
) -> Explorer:
    """Accuracy against the number of components, beside the variance that they keep."""
    scans, labels = {name: np.array(points) for name, points in scans.items()}, np.array(labels)

    @remember
    def accuracies(scanner: str, first: int) -> dict[int, float]:
        points = scans[scanner]
        kept = {k: list(range(points.shape[1]))[first : first + k] for k in CLASSIFYING_STOPS}
        return {k: accuracy_with(kept[k], points.copy(), labels.copy()) for k in kept}

    @remember
    def variance_shares(scanner: str) -> np.ndarray:
        return PCA().fit(scans[scanner][:TRAINING]).explained_variance_ratio_

    def view(figure: Figure) -> Scene:
        panels = figure.subplot_mosaic("pp;va", height_ratios=[1, 2.8])
        pictures, variance, accuracy = (panels[name] for name in "pva")
        _blank(pictures)
        accuracy.plot([], [], color=INK, ls=":", lw=1.2, label="all 64: no reduction")
        accuracy.legend(loc="lower right")
        for ax, title in ((variance, "Variance kept"), (accuracy, "Held-out accuracy")):
            ax.set(ylim=(0, 104), ylabel="%", title=title)
            _count_axis(ax, [1, 2, 4, 8, 16, 32, 64], "components kept")
        return Scene(scene, pictures, variance, accuracy)

    def scene(pictures: Axes, variance: Axes, accuracy: Axes, scanner: str, skip: bool) -> Draw:
        points, scores = scans[scanner], accuracies(scanner, int(skip))
        shares = variance_shares(scanner)[int(skip) :]
        everything = accuracies(scanner, 0)[CLASSIFYING_STOPS[-1]]
        pictures.set_title(f"The digits 0 to 9, from the {scanner} scanner")
        examples = points[np.unique(labels, return_index=True)[1]]
        _strip(pictures, examples, *np.percentile(examples, [1, 97]).clip(min=0))
        variance.plot(np.arange(len(shares)) + 1, 100 * shares.cumsum(), color=GREY)
        accuracy.plot(list(scores), 100 * np.array(list(scores.values())), ".-", color=BLUE)
        accuracy.axhline(100 * everything, color=INK, ls=":", lw=1.2)

        def draw(k: int) -> str:
            share, last = shares[:k].sum(), min(k + skip, points.shape[1])
            dots(variance, (k, 100 * share), 10, color=INK, clip_on=False)
            dots(accuracy, (k, 100 * scores[k]), 10, color=INK, clip_on=False)
            span = f"PC{1 + skip} to PC{last} keep" if k > 1 else f"PC{last} alone keeps"
            return (
                f"{span} {share:.0%} of the variance, and {scores[k]:.0%} of the digits are named "
                f"correctly. With no reduction, {everything:.0%} are."
            )

        return draw

    controls = {
        "k": slider("Components", CLASSIFYING_STOPS, 12),
        "scanner": choice("Scanner", scans, "grainy"),
        "skip": switch("Leave out PC1"),
    }
    return Explorer("Components against held-out accuracy", view, controls, size=(9, 4.3))
