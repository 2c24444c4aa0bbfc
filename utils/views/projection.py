"""Pictures of points casting shadows on a line or a plane. The sums are the lesson's own."""

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Polygon

from utils.explorer import Draw, Explorer, Pointer, Scene, choice, remember, slider
from utils.views.covariance import cross_at_zero, spaced_panels
from utils.views.style import (
    BLUE,
    GREEN,
    GREY,
    INK,
    ORANGE,
    dots,
    fit_points,
    frame_points,
    room_for,
    room_for_points,
    segments,
    tint,
)

type Direction = Callable[[float], np.ndarray]
type Project = Callable[[np.ndarray, np.ndarray], np.ndarray]
type Variance = Callable[[np.ndarray], float]
type Error = Callable[[np.ndarray, np.ndarray], float]

_CAMERA_HEIGHT = np.radians(20)


def arrow(
    ax: Axes, tip: np.ndarray, shade: str, width: float = 2.5, head: float = 0.33, zorder: int = 4
) -> None:
    """An arrow from (0, 0), on a panel whose two axes have one scale."""
    length = float(np.hypot(*tip))
    if length == 0:
        return
    along = tip / length * min(head, length)
    across = 0.45 * np.array([-along[1], along[0]])
    neck = tip - along
    ax.plot([0, neck[0]], [0, neck[1]], color=shade, lw=width, zorder=zorder)
    ax.add_artist(Polygon([tip, neck + across, neck - across], fc=shade, zorder=zorder))


def drag_to_turn(pointer: Pointer, ax: Axes, place: np.ndarray) -> None:
    """A handle that sets the control `angle`, from -90 to 90: a line's two ends are alike."""

    def turn(_: int, x: float, y: float) -> dict[str, float]:
        angle = np.degrees(np.arctan2(y, x))
        return {"angle": angle if abs(angle) <= 90 else angle - np.copysign(180, angle)}

    pointer.drag(ax, place, "end of the axis", turn)


def dot_product(point: np.ndarray, w: np.ndarray) -> None:
    """A unit vector, and a point reached in two legs whose shadows on its axis add up."""
    unit, ax = spaced_panels(2, height=3.5, gap=0.22, width_ratios=[2, 3])
    arrow(unit, w, INK, head=0.08)
    unit.plot([0, w[0], w[0]], [0, 0, w[1]], "--", color=GREY)
    unit.text(w[0] / 2, -0.04, f"{w[0]:g}", ha="center", va="top")
    unit.text(w[0] + 0.04, w[1] / 2, f"{w[1]:g}")
    unit.text(w[0] / 2 - 0.04, w[1] / 2, "length 1", ha="right")
    frame_points(unit, np.array([(0, -0.12), w]), margin=0.12)
    unit.set(xlabel="x", ylabel="y", title="The unit vector w")

    stops = np.array([(0, 0), (point[0], 0), point])
    feet = np.outer(stops @ w, w)
    ax.axhline(0, color=GREY, lw=0.6, zorder=0)  # an upright one would cross the sums
    ax.plot(*np.outer([-0.4, point @ w + 0.5], w).T, color=GREY, lw=1)
    segments(ax, stops, feet, color=GREY, lw=1, linestyle=":")
    for leg, shade in enumerate((BLUE, GREEN)):
        walk, shadow = stops[leg : leg + 2], feet[leg : leg + 2]
        ax.plot(*walk.T, "--", color=shade)
        ax.plot(*shadow.T, color=shade, lw=5, solid_capstyle="butt")
        sum_so_far = f"{point[leg]:g} × {w[leg]:g} = {point[leg] * w[leg]:g}"
        ax.text(*(shadow.mean(axis=0) + (-0.15, 0.1)), sum_so_far, color=shade, ha="right")
    ax.text(point[0] / 2, -0.12, f"{point[0]:g} right", color=BLUE, ha="center", va="top")
    ax.text(point[0] + 0.1, point[1] / 2, f"{point[1]:g} up", color=GREEN)
    dots(ax, point, 8, color=INK)
    ax.annotate("E", point, xytext=(5, 5), textcoords="offset points")
    frame_points(ax, np.vstack([stops, feet]))
    ax.set(xlabel="gap in x", ylabel="gap in y", title="Each leg casts a shadow on the axis")


def shadows(centred: np.ndarray, names: Sequence[str], w: np.ndarray, project: Project) -> None:
    """A few named points, their shadows on one axis, and the last point's right-angled triangle."""
    coordinates = project(centred, w)
    feet = np.outer(coordinates, w)
    ax, ruler = spaced_panels(2, height=4, gap=0.2, width_ratios=[3, 2])
    cross_at_zero(ax)
    ax.add_patch(Polygon([(0, 0), feet[-1], centred[-1]], fc=tint(GREY, 0.25), zorder=0))
    ax.plot(*np.outer([-4.5, 5], w).T, color=BLUE, lw=1, label="axis, along w")
    segments(ax, centred, feet, color=ORANGE, label="residual")
    dots(ax, feet, 7, color=BLUE, marker="D", label="shadow")
    dots(ax, centred, 8, color=INK)
    for name, point, coordinate in zip(names, centred, coordinates, strict=True):
        ax.annotate(name, point, xytext=(2, 7), textcoords="offset points")
        ruler.annotate(
            f"{name}: {coordinate:.1f}".replace("-", "−"),
            (0, coordinate),
            xytext=(10, 0),
            textcoords="offset points",
            va="center",
        )
    frame_points(ax, np.vstack([centred, feet]))
    ax.set(xlabel="gap in x", ylabel="gap in y", title="Two numbers for each point")
    ax.legend(loc="upper left")
    ruler.axvline(0, color=BLUE, lw=1)
    dots(ruler, np.column_stack([0 * coordinates, coordinates]), 7, color=BLUE, marker="D")
    ruler.set(xlim=(-1, 3), xticks=[], ylabel="coordinate along the axis")
    ruler.set_title("One number for each point")
    ruler.spines["bottom"].set_visible(False)


def rotate_the_axis(
    sizes: pd.DataFrame, direction: Direction, project: Project, variance: Variance, error: Error
) -> Explorer:
    """Turn an axis through the first column and one other: variance kept against error."""
    table = sizes - sizes.mean()
    first, *others = table.columns
    angles = range(-90, 91)

    pairs = {other: table[[first, other]].to_numpy() for other in others}
    lines = [("variance kept", "-", BLUE), ("error", "--", ORANGE), ("their sum", ":", INK)]

    def cast(other: str, angle: float) -> tuple[np.ndarray, float, float]:
        w = direction(angle)
        coordinates = project(pairs[other].copy(), w)
        feet = np.outer(coordinates, w)
        return feet, variance(coordinates), error(pairs[other].copy(), feet.copy())

    @remember
    def at_every_angle(other: str) -> np.ndarray:
        """Rows of the variance kept, the error and their sum."""
        kept, lost = np.array([cast(other, angle)[1:] for angle in angles]).T
        return np.array([kept, lost, kept + lost])

    def view(figure: Figure) -> Scene:
        ax, curves = figure.subplots(1, 2)
        cross_at_zero(ax)
        room_for_points(ax, pairs.values())
        ax.set(xlabel=f"{first}, centred (inches)", ylabel=" ", title="Drag the end of the axis")
        for name, dashes, shade in lines:
            curves.plot([], [], dashes, color=shade, label=name)
        curves.set(xlim=(-90, 90), xticks=range(-90, 91, 30), xlabel="angle of the axis (degrees)")
        curves.set(ylabel="square inches", title="Every angle")
        room_for(curves, [(0, 1.22 * points.var(axis=0).sum()) for points in pairs.values()])
        curves.legend(loc="upper center", ncols=3, frameon=False, columnspacing=1)
        return Scene(scene, ax, curves)

    def scene(ax: Axes, curves: Axes, other: str) -> Draw:
        points, heights = pairs[other], at_every_angle(other)
        reach = 1.03 * np.hypot(*points.T).max()
        total = sum(variance(column.copy()) for column in points.T)
        fit_points(ax, reach * np.array([[-1, -1], [1, 1]]), margin=0.03)
        ax.set_ylabel(f"{other}, centred (inches)")
        curves.set_ylim(0, 1.22 * heights[2].max())
        for row, (_, dashes, shade) in zip(heights, lines, strict=True):
            curves.plot(angles, row, dashes, color=shade)

        def draw(angle: int, pointer: Pointer) -> str:
            feet, kept, lost = cast(other, angle)
            end = reach * np.array([np.cos(np.radians(angle)), np.sin(np.radians(angle))])
            segments(ax, points, feet, color=ORANGE, lw=0.7)
            dots(ax, points, 3.5, color=INK, alpha=0.6)
            segments(ax, -end[np.newaxis], end[np.newaxis], color=BLUE, lw=1.2)
            dots(ax, feet, 4, color=BLUE, marker="D")
            dots(ax, end, 9, color=BLUE)
            drag_to_turn(pointer, ax, end)
            curves.plot([angle, angle], [0, kept + lost], color=GREY, lw=1)
            dots(curves, (angle, kept), 9, color=BLUE, marker="D", clip_on=False)
            dots(curves, (angle, lost), 9, color=ORANGE, marker="s", clip_on=False)
            verdict = " No angle keeps more." if kept >= heights[0].max() else ""
            return (
                f"At {angle}° the shadows keep a variance of {kept:.1f}, which is "
                f"{kept / total:.1%} of the total. The error is {lost:.1f}, and the two add up to "
                f"{kept + lost:.1f} (all rounded).{verdict}"
            )

        return draw

    controls = {
        "angle": slider("Angle", angles, 60, "{}°"),
        "other": choice(f"{first.capitalize()} with", others),
    }
    return Explorer("Rotate the axis", view, controls, size=(9, 4.3))


def camera(turn: float) -> np.ndarray:
    """The screen's right and up as columns, for a viewer who has walked `turn` degrees round."""
    sin, cos = np.sin(np.radians(turn)), np.cos(np.radians(turn))
    tilt = np.sin(_CAMERA_HEIGHT)
    return np.array([[cos, -sin * tilt], [sin, cos * tilt], [0, np.cos(_CAMERA_HEIGHT)]])


def onto_a_plane(
    points: np.ndarray,
    names: Sequence[str],
    pca: Callable[[np.ndarray], tuple[np.ndarray, np.ndarray]],
    compress: Callable[..., np.ndarray],
    rebuild: Callable[..., np.ndarray],
) -> Explorer:
    """Walk round three standardised features, and flatten them onto one plane or another."""
    points = np.array(points)
    mean = points.mean(axis=0)
    planes = {"PC1, PC2": pca(points.copy())[1][:, :2]}
    for pair in ([0, 1], [0, 2], [1, 2]):
        planes[", ".join(names[feature] for feature in pair)] = np.eye(3)[:, pair]
    compass = np.array([-5.6, 3.4])  # the features' directions go in a corner, clear of the points

    def view(figure: Figure) -> Scene:
        space, ax = figure.subplots(1, 2, width_ratios=[5, 4])
        frame_points(space, np.array([[-7.4, -4.8], [5.2, 5.2]]), margin=0)
        space.set_axis_off()
        space.set_title("Three standardised features, and a plane")
        ax.set(xlabel=" ", ylabel=" ", title="The shadows, with the plane seen face on")
        ax.set_ylim(-3, 3)  # room for a digit and a sign
        return Scene(scene, space, ax)

    def scene(space: Axes, ax: Axes, plane: str) -> Draw:
        directions = planes[plane]
        flat = compress(points.copy(), mean, directions)
        feet = rebuild(flat, mean, directions)
        lost = ((points - feet) ** 2).sum() / ((points - mean) ** 2).sum()
        (left, bottom), (right, top) = 1.1 * flat.min(axis=0), 1.1 * flat.max(axis=0)
        corners = np.array([(left, bottom), (right, bottom), (right, top), (left, top)])
        sheet = corners @ directions.T + mean
        fit_points(ax, corners)
        ax.add_artist(Polygon(corners, fc=tint(BLUE), ec=BLUE, lw=0.8))
        dots(ax, flat, 4.5, color=BLUE, marker="D", alpha=0.7)
        across, up = plane.split(", ")
        ax.set(xlabel=across, ylabel=up)

        def draw(turn: int, flatten: float) -> str:
            screen = camera(turn)
            space.add_artist(Polygon(sheet @ screen, fc=tint(BLUE), ec=BLUE, lw=0.8, zorder=0))
            tips = 1.2 * screen
            segments(space, np.tile(compass, (3, 1)), compass + tips, color=GREY, lw=1.2)
            for name, tip in zip(names, tips, strict=True):
                x, y = compass + tip + tip / np.hypot(*tip) * (0.7, 0.3)
                label = space.text(x, y, name, ha="center", va="center", size=10)
                label.set_bbox({"fc": "white", "lw": 0, "pad": 0})  # an arm may pass behind it
            moved = (points + flatten * (feet - points)) @ screen
            segments(space, moved, feet @ screen, color=ORANGE, lw=0.9)
            dots(space, moved, 4, color=INK, alpha=0.7)
            return (
                f"The plane of {across} and {up} keeps {1 - lost:.1%} of the variance. Flattening "
                f"the cars onto it, along the orange residuals, loses the other {lost:.1%}."
            )

        return draw

    controls = {
        "turn": slider("Walk round", range(0, 360, 5), 345, "{}°"),
        "flatten": slider("Flatten", np.linspace(0, 1, 11), format="{:.0%}"),
        "plane": choice("Plane", planes),
    }
    return Explorer("From three features to two", view, controls, size=(9, 4.2))
