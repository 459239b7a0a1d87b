"""ifsclust beside its peers, on the same synthetic data and cores. It prints Markdown tables.

Run: python tests/benchmarks/speed.py [SECTION ...] [--shape N]

Each measurement has a process of its own. A peer that cannot be had is skipped, with the reason.
"""

import argparse
import json
import os
import platform
import subprocess
import sys
import tempfile
from functools import cache
from importlib.metadata import version
from pathlib import Path

import numpy as np
import polars as pl
from scipy.spatial.distance import cdist
from speed_contender import best, timed

from ifsclust.system.parallel import allowed_threads

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
COMMAND = Path(sys.executable).with_name("ifsclust")
# fuzzy-c-means pins NumPy 1, so it cannot share our environment.
PEER_ENVIRONMENT = ROOT / ".venv-fuzzy-c-means"
FCM_PEERS = ("scikit-fuzzy", "fuzzy-c-means", "e1071")
# Rows, columns and groups.
SHAPES = ((2**20, 3, 4), (2**20, 12, 8), (2**17, 64, 32))
NARROW = 12
# The typical distance between two groups' centers, in standard deviations of a group.
SEPARATION = 5


def points(n, d, c):
    """Overlapping Gaussian groups."""
    rng = np.random.default_rng(0)
    centers = rng.normal(size=(c, d)) * SEPARATION / np.sqrt(2 * d)
    x = rng.normal(size=(n, d))
    x += centers[rng.integers(c, size=n)]
    return x


def saved(folder, shape):
    path = folder / "{}x{}x{}.npy".format(*shape)
    if not path.exists():
        np.save(path, points(*shape))
    return path


def output(*command, **options):
    return subprocess.run(command, check=True, capture_output=True, text=True, **options).stdout


def usage(*command, out=os.devnull):
    """A command's processor time, and its peak memory in bytes."""
    # A child's peak starts from that of its parent, so a small process stands between.
    script = (
        "import resource, subprocess, sys; "
        "subprocess.run(sys.argv[2:], check=True, stdout=open(sys.argv[1], 'w')); "
        "used = resource.getrusage(resource.RUSAGE_CHILDREN); "
        "print(used.ru_utime + used.ru_stime, used.ru_maxrss)"
    )
    seconds, kilobytes = output(sys.executable, "-S", "-c", script, out, *command).split()
    return float(seconds), 1024 * int(kilobytes)


@cache
def launcher(name):
    """The command that measures this contender, or None if it cannot be had."""
    try:
        if name == "e1071":
            found = output("Rscript", "-e", 'cat(format(packageVersion("e1071")))')
            command = ["Rscript", HERE / "speed_contender.R"]
        elif name == "fuzzy-c-means":
            python = PEER_ENVIRONMENT / "bin" / "python"
            if not python.exists():
                output(sys.executable, "-m", "venv", PEER_ENVIRONMENT)
            output(python, "-m", "pip", "install", name)
            found = output(python, "-m", "pip", "show", name).split("Version: ")[1].split()[0]
            command = [python, HERE / "speed_contender.py", name]
        else:
            found = version("scikit-learn" if name == "KMeans" else name)
            command = [sys.executable, HERE / "speed_contender.py", name]
    except (OSError, ImportError, subprocess.CalledProcessError) as error:
        reason = (getattr(error, "stderr", "") or str(error)).strip().splitlines()[0]
        print(f"{name} is skipped: {reason}", file=sys.stderr)
        return None
    print(f"{name} {found}", file=sys.stderr)
    return command


def measure(name, task, folder, shape, m=2.0):
    command = launcher(name)
    arguments = task, saved(folder, shape), str(shape[2]), repr(m)
    return command and json.loads(output(*command, *arguments))


def objective(x, centers, m):
    """J by one formula for every contender: the sum of (sum_k d_k^(2 / (1 - m)))^(1 - m)."""
    squares = cdist(x, centers, "sqeuclidean")
    nearest = squares.min(axis=1)
    return nearest @ ((nearest[:, None] / squares) ** (1 / (m - 1))).sum(axis=1) ** (1 - m)


def table(title, header, rows):
    print(f"\n{title}\n")
    for row in header, ["---"] + ["---:"] * (len(header) - 1), *rows:
        print("| " + " | ".join(row) + " |", flush=True)


def side_by_side(title, shapes, columns):
    """A table with a column for each shape, from a dict of cells for each."""
    header = ["", *map(shape_name, shapes)]
    table(title, header, [[label, *(cells[label] for cells in columns)] for label in columns[0]])


def shape_name(shape):
    return "{:,} x {}, c = {}".format(*shape)


def duration(seconds):
    return f"{seconds:.3g} s" if seconds >= 0.9995 else f"{seconds * 1e3:.3g} ms"


def megabytes(count):
    return "not measured" if np.isnan(count) else f"{count / 1e6:,.0f} MB"


def against(ratio, at_least=None, at_most=None):
    """A ratio with its target, and whether it is missed."""
    shown = f"{ratio:,.0f}" if ratio >= 20 else f"{ratio:.2f}" if ratio < 3 else f"{ratio:.1f}"
    if at_least is None and at_most is None:
        return shown
    met = ratio >= at_least if at_most is None else ratio <= at_most
    target = f"at least {at_least}" if at_most is None else f"at most {at_most}"
    return f"{shown} ({target}{'' if met else ': MISSED'})"


def passes(folder, shapes):
    """The time of one pass over all rows."""

    def column(shape):
        ours = {m: measure("ifsclust", "pass", folder, shape, m)["seconds"] for m in (2, 1.5, 1.7)}
        found = {name: measure(name, "pass", folder, shape) for name in (*FCM_PEERS, "KMeans")}
        peers = {name: run["seconds"] for name, run in found.items() if run}
        fastest = min(peers.get(name, np.inf) for name in FCM_PEERS)
        x, table = points(*shape), np.ones((shape[0], shape[2]))
        products, _ = best(lambda: np.matmul(x, x[: shape[2]].T, out=table).T @ x)
        return {
            "One read of the data, `x.sum()`": duration(best(x.sum)[0]),
            "A pass's two matrix products alone, in BLAS": duration(products),
            **{f"ifsclust, m = {m}": duration(seconds) for m, seconds in ours.items()},
            **{name: duration(seconds) for name, seconds in peers.items()},
            "Fastest FCM peer / ifsclust": against(
                fastest / ours[2], at_least=15 if shape[1] <= NARROW else 6
            ),
            "m = 1.5 / m = 2": against(ours[1.5] / ours[2], at_most=1.5),
            "m = 1.7 / m = 2": against(ours[1.7] / ours[2], at_most=4),
        }

    side_by_side("One pass", shapes, list(map(column, shapes)))


def answers(folder, shapes):
    """The time and memory of a whole default call. The FCM peers get the m that it chose."""
    ratios = []
    for shape in shapes:
        ours = measure("ifsclust", "answer", folder, shape)
        x, m = points(*shape), ours["m"]
        peers = {name: measure(name, "answer", folder, shape, m) for name in (*FCM_PEERS, "KMeans")}
        runs = {name: run for name, run in {"ifsclust": ours, **peers}.items() if run}
        costs = {name: objective(x, run["centers"], m) for name, run in runs.items()}
        table(
            f"The answer for {shape_name(shape)}, at m = {m:.3g}",
            ["", "Time", "Iterations", "J", "Peak memory beyond the input"],
            [
                [
                    name,
                    duration(run["seconds"]),
                    str(run["passes"] or "not told"),
                    f"{costs[name]:,.3f}",
                    megabytes(run["peak"]),
                ]
                for name, run in runs.items()
            ],
        )
        # The result is the memberships and a label for each row.
        allowance = x.nbytes + 8 * len(x) * (shape[2] + 1)
        ratios.append(
            {
                "Time, scikit-fuzzy / ifsclust": against(
                    runs["scikit-fuzzy"]["seconds"] / ours["seconds"], at_least=30
                ),
                "J, ifsclust / scikit-fuzzy": against(
                    round(costs["ifsclust"] / costs["scikit-fuzzy"], 12), at_most=1
                ),
                "Time, ifsclust / KMeans": against(
                    ours["seconds"] / runs["KMeans"]["seconds"],
                    at_most=1 if shape[1] <= NARROW else None,
                ),
                "Peak / (one copy + the result)": against(ours["peak"] / allowance, at_most=1),
            }
        )
    side_by_side("The answer, in ratios", shapes, ratios)


def rows(folder, shapes):
    """A default call on ten million rows against one million."""
    lines = []
    for _, d, c in (shape for shape in shapes if shape[1] <= NARROW):
        few, many = (
            measure("ifsclust", "answer", folder, (n, d, c))["seconds"] for n in (10**6, 10**7)
        )
        ratio = against(many / few, at_most=12)
        lines.append([f"{d} columns, c = {c}", duration(few), duration(many), ratio])
    table("Ten times the rows", ["", "1,000,000 rows", "10,000,000 rows", "Ratio"], lines)


def in_turns(*commands, repeats):
    """Each command's best time. They take turns, so that a busy moment costs them alike."""
    runs = [[timed(lambda c=c: output(*c))[0] for c in commands] for _ in range(repeats)]
    return np.min(runs, axis=0)


def command(folder, shapes):
    """The whole command on a million-row CSV, against a script of polars and KMeans."""
    path, out = folder / "table.csv", folder / "groups.csv"
    pl.DataFrame(points(10**6, 12, 8).round(4)).write_csv(path)
    script = (
        "import sys, polars, sklearn.cluster; "
        "sklearn.cluster.KMeans(8, random_state=0).fit(polars.read_csv(sys.argv[1]).to_numpy())"
    )
    ours, peer = in_turns(
        [COMMAND, "cluster", path, "--c", "8", "--out", out],
        [sys.executable, "-c", script, path],
        repeats=5,
    )
    table(
        "The whole command",
        ["", "`cluster --c 8 --out`", "polars and KMeans", "Ratio"],
        [["1,000,000 x 12 CSV", duration(ours), duration(peer), against(ours / peer, at_most=2)]],
    )


def startup(folder, shapes):
    """The five-car command against importing what it cannot do without."""
    ours, floor = in_turns(
        [COMMAND, "cluster", ROOT / "examples" / "cars.csv", "--c", "3"],
        [sys.executable, "-c", "import numpy, polars, click"],
        repeats=20,
    )
    table(
        "Start-up",
        ["", "`cluster --c 3`", "`import numpy, polars, click`", "Ratio"],
        [["Five cars", duration(ours), duration(floor), against(ours / floor, at_most=2)]],
    )


def compiling(folder, shapes):
    """The first large call in a process, with an empty and with a filled cache of kernels."""
    script = (
        "import sys, timeit, numpy, ifsclust; x = numpy.load(sys.argv[1]); fcm = ifsclust.fcm; "
        "print(*timeit.repeat(lambda: fcm(x, int(sys.argv[2])), number=1, repeat=3))"
    )
    shape = SHAPES[0]
    run = sys.executable, "-c", script, saved(folder, shape), str(shape[2])
    environment = {**os.environ, "NUMBA_CACHE_DIR": str(folder / "kernels")}
    cold, *warm = (np.array(output(*run, env=environment).split(), float) for _ in range(4))
    first, *later = np.min(warm, axis=0)
    table(
        "The first call",
        ["", "First ever (compiles)", "First in a process (loads)", "Later"],
        [[shape_name(shape), duration(cold[0]), duration(first), duration(min(later))]],
    )


def matrices(folder, shapes):
    """The max-min product against scikit-fuzzy's, from matrices.py."""
    print("\nFuzzy matrices\n\n" + output(sys.executable, HERE / "matrices.py"), end="")


SECTIONS = {
    run.__name__: run for run in (passes, answers, rows, command, startup, compiling, matrices)
}


def main():
    listing = "\n".join(f"  {name:<11}{run.__doc__}" for name, run in SECTIONS.items())
    parser = argparse.ArgumentParser(
        description=__doc__,
        epilog=f"sections:\n{listing}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("sections", nargs="*", metavar="SECTION", help="default: all")
    parser.add_argument("--shape", type=int, choices=(1, 2, 3), help="only this one of the shapes")
    options = parser.parse_args()
    if unknown := set(options.sections) - set(SECTIONS):
        parser.error(f"no section {', '.join(unknown)}; there are {', '.join(SECTIONS)}")
    shapes = [SHAPES[options.shape - 1]] if options.shape else SHAPES
    print(
        f"{allowed_threads(None)} cores, {platform.machine()}, Python {platform.python_version()}"
    )
    with tempfile.TemporaryDirectory() as folder:
        for name in options.sections or SECTIONS:
            SECTIONS[name](Path(folder), shapes)


if __name__ == "__main__":
    main()
