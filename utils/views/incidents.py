"""Watching servers and machines: which incidents raise an alarm, and why the others do not."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from utils.explorer import Draw, Explorer, Pointer, Scene, choice, slider, switch
from utils.views.style import BLUE, GREEN, GREY, INK, ORANGE, RED, dots, plural, segments, tint

type Baseline = Callable[[pd.DataFrame, int], np.ndarray]

_READINGS = {"traffic": "traffic (MB/s)", "cpu": "CPU (%)", "memory": "memory (GB)"}
_LONGEST_BAR = 10
_LIMIT: dict[str, Any] = {"color": RED, "lw": 1, "ls": "--"}


def case_by_case(
    training: pd.DataFrame,
    week: pd.DataFrame,
    rounds: dict[str, list[str]],
    deviations: Callable[[pd.DataFrame, pd.DataFrame], pd.DataFrame],
    limit: float,
) -> Explorer:
    """A week's alarms for each list of features, and the evidence on one server."""
    training, week = training.copy(), week.copy()
    sizes = {name: deviations(training[used], week[used]) for name, used in rounds.items()}
    days = (week["hour"].to_numpy() - week["hour"].min()) / 24
    servers, ill = week["server"].to_numpy(), (week["incident"] != "none").to_numpy()
    places, victims = np.column_stack([days, servers]), np.unique(servers[ill])
    spans = np.array([days[ill & (servers == victim)][[0, -1]] for victim in victims])

    def timeline(fleet: Axes, caught: np.ndarray, alarms: np.ndarray) -> None:
        for chosen, shade, label in ((caught, GREEN, "caught"), (~caught, ORANGE, "missed")):
            starts, ends = (np.column_stack([spans[chosen, i], victims[chosen]]) for i in (0, 1))
            segments(fleet, starts, ends, color=tint(shade, 0.7), lw=7, label=f"incident, {label}")
        dots(fleet, places[alarms & ill], 3, color=INK, label="true alarm")
        cross: dict[str, Any] = {"color": RED, "marker": "x", "markeredgewidth": 1}
        dots(fleet, places[alarms & ~ill], 5, label="false alarm", **cross)

    def view(figure: Figure) -> Scene:
        panels = figure.subplot_mosaic(
            [["fleet", reading, "why"] for reading in _READINGS], width_ratios=[5, 4, 2.4]
        )
        fleet, why = panels["fleet"], panels["why"]
        timeline(fleet, np.full(len(victims), False), np.full(len(week), False))  # for the legend
        fleet.set(xlim=(0, 7), ylim=(-1, servers.max() + 1), xlabel="day of the week")
        fleet.set(ylabel="server", title="Click a server's row")
        for reading, label in _READINGS.items():
            ax = panels[reading]
            usual = training[reading].min(), training[reading].max()
            key = "range in training" if reading == "cpu" else None
            ax.axhspan(*usual, color=GREY, alpha=0.18, lw=0, label=key)
            ax.set(xlim=(0, 7), ylim=(0, 1.08 * week[reading].max()))
            ax.set_ylabel(label, size=10)
            ax.tick_params(labelbottom=reading == "memory")
        panels["traffic"].set_title(" ")
        panels["memory"].set_xlabel("day of the week")
        why.set(xlim=(0, _LONGEST_BAR), ylim=(4.5, -0.7), yticks=[], title="At the dashed line")
        why.set_xticks([0, limit, _LONGEST_BAR], ["0", f"limit {limit:g}", f"{_LONGEST_BAR}+"])
        why.set_xlabel("standard deviations")
        why.axvline(limit, color=RED, lw=1)
        figure.legend(loc="outside lower center", ncols=5, columnspacing=1.2)
        for line in list(fleet.lines):
            line.remove()
        return Scene(scene, panels)

    def scene(panels: dict[str, Axes], round_: str) -> Draw:
        fleet, why, table = panels["fleet"], panels["why"], sizes[round_]
        scores = np.nanmax(table.to_numpy(), axis=1)
        alarms = scores > limit
        caught = np.isin(victims, servers[alarms & ill])
        timeline(fleet, caught, alarms)
        rungs = np.arange(table.shape[1])
        for rung, name in enumerate(table):
            why.text(0.2, rung - 0.22, str(name), size=10, bbox={"fc": "w", "lw": 0, "pad": 1})

        def draw(server: int, pointer: Pointer) -> str:
            own = servers == server
            suspect = np.flatnonzero(own & ill if server in victims else own)
            worst = suspect[scores[suspect].argmax()]
            fleet.plot([0, 7], [server, server], color=BLUE, lw=1)
            pointer.click(fleet, places, lambda index: {"server": int(servers[index])})
            for reading in _READINGS:
                ax, values = panels[reading], week[reading].to_numpy()
                ax.plot(days[own], values[own], color=BLUE, lw=1)
                ax.plot(days[own & ill], values[own & ill], color=INK, lw=2.2)
                ax.plot([days[worst]] * 2, ax.get_ylim(), color=INK, lw=0.8, ls="--")
            what = week["incident"].iloc[worst].replace("none", "no incident")
            panels["traffic"].set_title(f"Server {server}: {what}")
            row = table.iloc[worst]
            ends = np.column_stack([row.clip(upper=_LONGEST_BAR), rungs])
            segments(why, ends * (0, 1), ends, color=BLUE, lw=10, solid_capstyle="butt")
            return (
                f"{caught.sum()} of {len(victims)} incidents caught, with "
                f"{plural((alarms & ~ill).sum(), 'false alarm')}. Server {server} ({what}) reaches "
                f"{row.max():.1f} standard deviations, in {row.idxmax()}: "
                f"{'an alarm' if alarms[worst] else 'no alarm'}."
            )

        return draw

    first_stuck = servers[week["incident"] == "stuck job"].min()
    controls = {
        "server": slider("Server", range(servers.max() + 1), int(first_stuck)),
        "round_": choice("Round", rounds),
    }
    return Explorer("Why was it missed?", view, controls, size=(9, 4.6))


def baselines(machines: pd.DataFrame, recent: Baseline, first: Baseline, limit: float) -> Explorer:
    """One machine's vibration against a baseline that follows it, or one that stays."""
    machines = machines.copy()
    faults = ["wear", "loose bolt", "frozen sensor"]

    def view(figure: Figure) -> Scene:
        readings, ratio = figure.subplots(1, 2)
        for ax in (readings, ratio):
            ax.set(xlim=(0, machines["day"].max()), ylim=(0.75, 1.75), xlabel="day")
        readings.fill([], [], color=tint(ORANGE), label="the fault")
        readings.plot([], [], color=BLUE, lw=1, label="reading")
        readings.plot([], [], color=INK, label="baseline")
        readings.set(ylabel="vibration (mm/s)", title=" ")
        ratio.plot([], [], label="limit", **_LIMIT)
        dots(ratio, [], 5, color=RED, marker="^", label="alarm")
        ratio.set_title("The feature: reading over baseline")
        figure.legend(loc="outside lower center", ncols=5)
        return Scene(scene, readings, ratio)

    def scene(readings: Axes, ratio: Axes, fault: str) -> Draw:
        machine = machines.loc[machines["fault"] == fault, "machine"].iloc[0]
        history = machines[machines["machine"] == machine]
        day, vibration = history["day"].to_numpy(), history["vibration"].to_numpy()
        faulty = (history["fault"] != "none").to_numpy()
        for ax in (readings, ratio):
            # From just above the axis line, which it would cover.
            ax.axvspan(day[faulty][0], day[-1], ymin=0.005, color=tint(ORANGE), lw=0, zorder=0)
        readings.plot(day, vibration, color=BLUE, lw=1)
        readings.set(ylim=np.array([0.75, 1.75]) * vibration[~faulty].mean())
        readings.set_title(f"Machine {machine}")
        ratio.axhline(limit, **_LIMIT)

        def draw(days: int, fixed: bool) -> str:
            baseline = np.asarray((first if fixed else recent)(history.copy(), days))
            feature = vibration / baseline
            alarms = feature > limit
            readings.plot(day, baseline, color=INK)
            ratio.plot(day, feature, color=BLUE, lw=1)
            dots(ratio, np.column_stack([day, feature])[alarms], 5, color=RED, marker="^")
            return (
                f"Against its {'first' if fixed else 'last'} {days} days, the machine raises an "
                f"alarm on {(alarms & faulty).sum()} of its {faulty.sum()} faulty days, and on "
                f"{(alarms & ~faulty).sum()} healthy ones."
            )

        return draw

    controls = {
        "days": slider("Days in the baseline", [3, 5, 7, 10, 14, 21, 30, 45], 14),
        "fixed": switch("Fixed baseline"),
        "fault": choice("Fault", faults),
    }
    return Explorer("A baseline that follows", view, controls, size=(9, 3.6))
