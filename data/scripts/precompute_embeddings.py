"""Write lesson 08's t-SNE and UMAP maps to data/embeddings/, for the named sets or for all.

Each set gets NAME.npz, the maps, and NAME.json, the library versions and every map's parameters.
All of them take about 6 minutes of one core. With few neighbours, UMAP may warn that its graph is
in pieces: the lesson wants those maps too.

Coordinates differ between processors, so afterwards run lesson 08's tests and rebuild it.
"""

import argparse
import inspect
import json
import platform
import time
from collections.abc import Iterator
from importlib.metadata import version
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np

from utils.data import embeddings as saved

SETS = ("digits", "sizes", "gaps", "noise", "cloud", "circle", "fashion_mnist")
LIBRARIES = ("numpy", "scipy", "scikit-learn", "umap-learn", "pynndescent", "numba")

type Run = tuple[str, int, dict[str, Any]]  # method, sample, the settings that are not the defaults


def runs(name: str) -> Iterator[Run]:
    if name != "circle":
        is_pictures = name in saved.PICTURES
        for sample in [0] if is_pictures else saved.SAMPLES:
            for perplexity in saved.PERPLEXITIES:
                yield "t-SNE", sample, {"perplexity": perplexity}
            for k, gap in product(saved.N_NEIGHBORS, saved.MIN_DISTS if is_pictures else [0.1]):
                yield "UMAP", sample, {"n_neighbors": k, "min_dist": gap}
    if name in ("digits", "circle"):
        for method, seed in product(saved.DEFAULTS, saved.SEEDS):
            yield method, 0, {"random_state": seed}
            yield method, 0, {"random_state": seed, "init": "random"}


def make_model(method: str, settings: dict[str, Any]) -> Any:
    settings = saved.DEFAULTS[method] | settings
    if method == "t-SNE":
        from sklearn.manifold import TSNE

        return TSNE(**settings)
    from umap import UMAP

    if "compatibility_layout" in inspect.signature(UMAP).parameters:
        settings["compatibility_layout"] = True  # what 0.5 does, so that either can rebuild these
    return UMAP(n_jobs=1, **settings)


def write_maps(name: str, folder: Path) -> None:
    maps: dict[str, Any] = {}
    for method, sample, settings in runs(name):
        if (key := saved.map_key(method, sample, **settings)) in maps:
            continue
        model = make_model(method, settings)
        maps[key] = model.fit_transform(saved.mapped_points(name, sample)[0])
        if name == "digits" and key == saved.map_key("UMAP"):
            for kind, (pixels, _) in saved.newcomers().items():
                maps[saved.map_key("UMAP", placed=kind)] = model.transform(pixels)
        print(f"{time.process_time():4.0f} s of CPU: {name} {key}", flush=True)
    record = {
        "versions": {"python": platform.python_version(), **{n: version(n) for n in LIBRARIES}},
        "processor": platform.machine(),
        "points": saved.mapped_points(name)[0].shape,
        "other_parameters": "the libraries' defaults; UMAP with n_jobs=1 and its 0.5 layout",
        "maps": list(maps),
    }
    folder.mkdir(parents=True, exist_ok=True)
    np.savez_compressed(folder / f"{name}.npz", **maps)
    text = json.dumps(record, indent=1) + "\n"
    (folder / f"{name}.json").write_text(text, encoding="utf-8", newline="\n")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="*", metavar="SET", help=f"any of {', '.join(SETS)}")
    parser.add_argument("--output", type=Path, default=saved.EMBEDDINGS, help="another folder")
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.sets if name not in SETS]:
        parser.error(f"there is no set {unknown[0]!r}; choose from {', '.join(SETS)}")
    for name in arguments.sets or SETS:
        write_maps(name, arguments.output)
