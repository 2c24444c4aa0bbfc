"""Runs in the lesson's kernel: two explorers' scenes in bqplot, with all models fitted beforehand.

A move only sets the marks' data. The sentence is sent last, and its arrival stops the clock.
"""

import bqplot as bq
import ipywidgets
import numpy as np
from sklearn.metrics import precision_recall_curve, roc_curve

from utils.views.choosing_k import _bands
from utils.views.style import COLOURS


def _panel(title, width, *marks):
    """A figure, and its marks, made from (kind, properties) pairs."""
    scales = {"x": bq.LinearScale(), "y": bq.LinearScale()}
    made = [kind(scales=scales | more.pop("scales", {}), **more) for kind, more in marks]
    axes = [bq.Axis(scale=scales["x"]), bq.Axis(scale=scales["y"], orientation="vertical")]
    margin = {"top": 30, "bottom": 30, "left": 45, "right": 5}
    layout = {"width": f"{width}px", "height": "380px"}
    return bq.Figure(title=title, marks=made, axes=axes, fig_margin=margin, layout=layout), *made


def _curve(title, width, x, y):
    figure, _, ring = _panel(title, width, (bq.Lines, {"x": x, "y": y}), (bq.Scatter, {}))
    return figure, ring


def _set(mark, **data):
    with mark.hold_sync():
        for name, values in data.items():
            setattr(mark, name, values)


def _scene(figures, options, value, move):
    slider, sentence = ipywidgets.SelectionSlider(options=options, value=value), ipywidgets.HTML()

    def update(_=None):
        sentence.value = f"<b>{move(slider.value)}</b>"

    slider.observe(update, "value")
    update()
    return [slider, ipywidgets.HBox(figures), sentence]


def choosing_k(explorer, points, fit, silhouettes):
    points, ks = np.asarray(points), list(range(2, explorer.controls["k"].max + 1))
    models = {k: fit(points, k) for k in ks}
    scores = {k: silhouettes(points, models[k].labels_) for k in ks}
    bands = {k: _bands([scores[k][models[k].labels_ == c] for c in range(k)]) for k in ks}
    shades = {"color": bq.OrdinalColorScale(colors=COLOURS, domain=list(range(max(ks))))}
    spots = {"x": points[:, 0], "y": points[:, 1], "default_size": 16, "scales": shades}
    clusters, dots = _panel("Clusters", 340, (bq.Scatter, spots))
    elbow, on_elbow = _curve("Inertia", 180, ks, [models[k].inertia_ for k in ks])
    means, on_means = _curve("Silhouette", 180, ks, [scores[k].mean() for k in ks])
    filled = {"fill": "inside", "colors": COLOURS, "close_path": True}
    plot, shapes, mean = _panel("Silhouette plot", 200, (bq.Lines, filled), (bq.Lines, {}))

    def move(k):
        dots.color = models[k].labels_
        _set(on_elbow, x=[k], y=[models[k].inertia_])
        _set(on_means, x=[k], y=[scores[k].mean()])
        longest = max(map(len, bands[k]))
        even = np.array([np.pad(b, [(0, longest - len(b)), (0, 0)], "edge") for b in bands[k]])
        _set(shapes, x=even[..., 0], y=even[..., 1])
        _set(mean, x=[scores[k].mean()] * 2, y=[0, 1])
        return f"K = {k}: the mean silhouette is {scores[k].mean():.2f}."

    return _scene([clusters, elbow, means, plot], ks, explorer.values["k"], move)


def thresholds(explorer, labels, scores):
    edges = np.linspace(0, 1, 26)
    heights = [np.histogram(scores[labels == label], edges, density=True)[0] for label in (0, 1)]
    bars = {"x": edges[1:] - 0.02, "y": heights, "colors": COLOURS}
    shade = {"x": [0, 1], "y": [10, 10], "fill": "bottom", "fill_opacities": [0.2]}
    spread, _, flagged = _panel("Scores", 260, (bq.Bars, bars), (bq.Lines, shade))
    cells = {"x": [0, 1, 0, 1], "y": [1, 1, 0, 0], "text": ["0"] * 4}
    matrix, counts = _panel("Matrix", 240, (bq.Label, cells))
    roc, on_roc = _curve("ROC", 200, *roc_curve(labels, scores)[:2])
    pr, on_pr = _curve("PR", 200, *precision_recall_curve(labels, scores)[1::-1])

    def move(threshold):
        tn, fp, fn, tp = np.bincount(2 * labels + (scores >= threshold), minlength=4)
        flagged.x = [threshold, 1]
        counts.text = [str(count) for count in (tn, fp, fn, tp)]
        _set(on_roc, x=[fp / (fp + tn)], y=[tp / (tp + fn)])
        _set(on_pr, x=[tp / (tp + fn)], y=[tp / max(tp + fp, 1)])
        return f"At {threshold}, {tp + fp} are warned and {fn} are missed."

    options = [value for _, value in explorer.controls["threshold"].options]
    return _scene([spread, matrix, roc, pr], options, explorer.values["threshold"], move)
