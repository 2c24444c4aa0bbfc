"""Pictures of one isolation tree. The tree is grown by the lesson's own functions."""

from collections.abc import Callable
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from matplotlib.ticker import MaxNLocator

from utils.explorer import Draw, Explorer, Pointer, Scene, remember, slider
from utils.views.coins import Window, rings
from utils.views.style import GREEN, GREY, INK, ORANGE, RED, dots, plural, segments, tint

type Node = Any  # the lesson's class: size, feature, cut, left, right
type Grow = Callable[[np.ndarray, np.random.Generator], Node]
type Route = Callable[[Node, np.ndarray], list[Node]]
type Places = dict[int, tuple[float, int]]

_QUESTIONS = ("diameter ≤ {:.2f} mm", "mass ≤ {:.3f} g")


def _nodes(node: Node) -> list[Node]:
    return [node] if node.left is None else [node, *_nodes(node.left), *_nodes(node.right)]


def _layout(node: Node, start: int = 0, depth: int = 0) -> Places:
    """Each node's place by its id: over the middle of its points, at its depth."""
    places = {id(node): (start + node.size / 2, depth)}
    if node.left is not None:
        places |= _layout(node.left, start, depth + 1)
        places |= _layout(node.right, start + node.left.size, depth + 1)
    return places


def _tree_panel(ax: Axes, size: int) -> None:
    ax.set(xlim=(-0.04 * size, 1.04 * size), xticks=[], ylabel="depth")
    ax.yaxis.set_major_locator(MaxNLocator(integer=True))
    ax.spines["bottom"].set_visible(False)


def _branches(ax: Axes, tree: Node, places: Places, width: float) -> None:
    forks = [node for node in _nodes(tree) if node.left is not None]
    tops = [places[id(node)] for node in forks for _ in range(2)]
    tips = [places[id(child)] for node in forks for child in (node.left, node.right)]
    segments(ax, np.array(tops), np.array(tips), color=GREY, lw=width, zorder=1)
    deepest = max(depth for _, depth in places.values())
    ax.set_ylim(1.03 * deepest + 0.4, -0.03 * deepest - 0.4)


def small_tree(masses: np.ndarray, tree: Node) -> None:
    """A few masses on a line with their cuts, and the same cuts as a tree."""
    _, (line, ax) = plt.subplots(1, 2, figsize=(9, 3.3))
    places, in_order = _layout(tree), np.sort(masses.ravel())
    _tree_panel(ax, tree.size)
    _branches(ax, tree, places, 1.5)
    for node in _nodes(tree):
        x, depth = places[id(node)]
        own = in_order[round(x - node.size / 2) : round(x + node.size / 2)]
        leaf = node.left is None
        words = ", ".join(f"{mass:g} g" for mass in own) if leaf else f"≤ {node.cut:.2f} g?"
        box = {"boxstyle": "round", "fc": tint(GREEN, 0.25) if leaf else "white", "ec": GREY}
        ax.text(x, depth, words, ha="center", va="center", bbox=box)
        line.plot(own, [depth] * len(own), "o-", color=GREEN if leaf else INK, lw=0.6, ms=7)
        if not leaf:
            line.plot([node.cut] * 2, [depth - 0.3, depth + 0.3], color=RED)
    ax.set_title("The tree: yes goes left, leaves are green")
    line.set(ylim=ax.get_ylim(), xlabel="mass (g)", ylabel="depth")
    line.set_title("Each upright line cuts one group in two")
    line.yaxis.set_major_locator(MaxNLocator(integer=True))


def split_by_split(coins: np.ndarray, grow: Grow, route: Route, first_coin: int) -> Explorer:
    """Follow one coin down one tree, until it is alone."""
    coins = np.array(coins)
    window = Window.around(coins)

    @remember
    def grown(seed: int) -> Node:
        return grow(coins.copy(), np.random.default_rng(seed))

    def view(figure: Figure) -> Scene:
        ax, diagram = figure.subplots(1, 2)
        window.frame(ax, "Click a coin. The shaded box is its node")
        dots(ax, coins, 4)
        _tree_panel(diagram, len(coins))
        diagram.set(title=" ", ylim=(20, 0))  # room for two digits
        return Scene(scene, ax, diagram)

    def scene(ax: Axes, diagram: Axes, seed: int) -> Draw:
        tree = grown(seed)
        places = _layout(tree)
        _branches(diagram, tree, places, 0.7)

        def draw(step: int, coin: int, pointer: Pointer) -> str:
            path = route(tree, coins[coin].copy())[: step + 1]
            box, cuts = _narrowed(window, path)
            ax.add_artist(Rectangle(tuple(box.low), *(box.high - box.low), fc=ORANGE, alpha=0.2))
            dots(ax, coins[((coins > box.low) & (coins <= box.high)).all(axis=1)], 4.5, color=INK)
            segments(ax, cuts[:-1, 0], cuts[:-1, 1], color=INK, lw=0.9)
            segments(ax, cuts[-1:, 0], cuts[-1:, 1], color=RED, lw=2)
            rings(ax, coins[[coin]], 12)
            trail = np.array([places[id(node)] for node in path])
            diagram.plot(*trail.T, color=INK, lw=1.8, marker="o", ms=4)
            dots(diagram, trail[-1], 10, color=ORANGE, markeredgecolor=INK, markeredgewidth=1)
            diagram.set_title(f"Its path: {plural(path[-1].size, 'coin')} at depth {step}")
            pointer.click(ax, coins, lambda index: {"coin": index})
            return _split_sentence(coin, path)

        return draw

    def path_length(seed: int, coin: int) -> int:
        return len(route(grown(seed), coins[coin].copy())) - 1

    controls = {
        "step": slider("Split", range(41), 40),
        "coin": slider("Coin", range(len(coins)), int(first_coin)),
        "seed": slider("Tree", range(1, 11)),
    }
    return Explorer("Isolating one coin", view, controls, play="step", last_step=path_length)


def _narrowed(window: Window, path: list[Node]) -> tuple[Window, np.ndarray]:
    """The box that a path ends in, and the two ends of each of its cuts."""
    low, high = window.low.copy(), window.high.copy()
    cuts = []
    for node, child in zip(path, path[1:], strict=False):
        ends = np.array([low, high])
        ends[:, node.feature] = node.cut
        cuts.append(ends)
        (high if child is node.left else low)[node.feature] = node.cut
    return Window(low, high), np.reshape(cuts, (-1, 2, 2))


def _split_sentence(coin: int, path: list[Node]) -> str:
    if len(path) == 1:
        return f"The root holds all {path[0].size} coins. Press Step to follow coin {coin}."
    parent, node = path[-2:]
    asked = (
        f"Split {len(path) - 1}: is {_QUESTIONS[parent.feature].format(parent.cut)}? "
        f"{'Yes' if node is parent.left else 'No'}."
    )
    if node.size == 1:
        return f"{asked} Coin {coin} is alone: its path length is {len(path) - 1}."
    return f"{asked} Coin {coin} is still with {plural(node.size - 1, 'other')}."
