"""The options that tune a method. Those that were given reach a command as `options`."""

from typing import Any

import click

from ifsclust.algebra.distances import DISTANCES, SIMILARITIES
from ifsclust.clustering.initialization import STARTS
from ifsclust.clustering.methods.hierarchical import LINKAGES
from ifsclust.clustering.methods.weighted_fcm import DENSITIES
from ifsclust.clustering.metrics import NORMS
from ifsclust.clustering.settings import ASSIGNMENTS, STOPS
from ifsclust_cli.bundles import bundle


def _fuzzifier(text: str) -> float | str:
    return text if text == "auto" else float(text)


def _start(text: str) -> str | list[str]:
    return [name.strip() for name in text.split(",")] if "," in text else text


# By keyword. None of them has a default here, so that the library's defaults are the only ones.
_OPTIONS: dict[str, dict[str, Any]] = {
    "m": {
        "type": _fuzzifier,
        "metavar": "M",
        "help": "Fuzzifier, from 1 (hard) up. Default: auto, the fuzziest that keeps groups apart.",
    },
    "init": {
        "type": _start,
        "metavar": "START",
        "help": f"{', '.join(STARTS)}; or item names with commas between. Default: density.",
    },
    "seed": {"type": int, "help": "Seed for every random draw. Default: 0."},
    "stop": {"type": click.Choice(STOPS), "help": "What must settle. Default: centers."},
    "tol": {"type": float, "help": "Tolerance of the stopping rule."},
    "max_iter": {"type": int, "help": "Most center updates in one run."},
    "search": {"type": bool, "metavar": "yes|no", "help": "Look for a better optimum."},
    "accelerate": {"type": bool, "metavar": "yes|no", "help": "Extrapolate the centers."},
    "assign": {"type": click.Choice(ASSIGNMENTS), "help": "Label by membership or nearest center."},
    "threshold": {"type": float, "help": "Give no group where all memberships are below this."},
    "threads": {"type": int, "help": "Most threads for a large job. Default: all allowed cores."},
    "norm": {"type": click.Choice(NORMS), "help": "fcm: the distance. Default: euclidean."},
    "density": {
        "type": click.Choice(list(DENSITIES)),
        "help": "weighted-fcm, smoothed-fcm: what a neighbor adds. Default: gaussian.",
    },
    "radius": {"type": float, "help": "weighted-fcm, smoothed-fcm: how far a neighbor may be."},
    "smoothing": {"type": int, "help": "smoothed-fcm: the first exponent; 1 is none. Default: 4."},
    "width": {"type": float, "help": "kernel-fcm, pcm: how far a center reaches."},
    "min_size": {"type": int, "help": "isodata: drop a group of fewer items."},
    "split_above": {
        "type": float,
        "help": "isodata: split a group wider than this share of the data. Default: 0.5.",
    },
    "merge_below": {
        "type": float,
        "help": "isodata: merge groups nearer than this many summed spreads. Default: 1.8.",
    },
    "regularization": {"type": float, "help": "gk: more makes groups rounder."},
    "linkage": {
        "type": click.Choice(LINKAGES),
        "help": "hierarchical: how to join. Default: ward.",
    },
    "distance": {
        "type": click.Choice(list(DISTANCES)),
        "help": "hierarchical: the distance between items. Default: euclidean.",
    },
    "height": {"type": float, "help": "hierarchical: cut the tree here, in place of --c."},
    "similarity": {
        "type": click.Choice(list(SIMILARITIES)),
        "help": "equivalence: how alike two items are. Default: euclidean.",
    },
    "level": {"type": float, "help": "equivalence: cut at this similarity, in place of --c."},
}

method_options = bundle(_OPTIONS, "options", dict)
