"""One contender of speed.py, measured in a process of its own. It prints one JSON object.

Usage: speed_contender.py NAME pass|answer POINTS.npy C M

It needs only NumPy and the contender, so that it also runs in the environment of fuzzy-c-means.
speed_contender.R does the same for e1071.
"""

import json
import sys
import time
from pathlib import Path

import numpy as np

# Both Python peers stop when the memberships change by less than this, in the Frobenius norm.
# A tighter one would flatter ifsclust.
PEER_TOLERANCE = 0.005
MOST_PASSES = 1000
# A measurement is repeated until it has taken this long, and the best time counts.
SECONDS = 1.5


# Each contender makes exactly `passes` passes if told to, and else runs to its answer.
# It returns its centers, its passes over all rows and its m.


def ifsclust(x, c, m, passes=None):
    import ifsclust as ic

    if passes:
        found = ic.fcm(
            x, c, m=m, init=x[:c], max_iter=passes, tol=0, accelerate=False, search=False
        )
    else:
        found = ic.fcm(x, c)
        _ = found.memberships  # The peers return them, so ours are worked out too.
    return found.centers, found.iterations, found.m


def scikit_fuzzy(x, c, m, passes=None):
    from skfuzzy import cmeans

    found = cmeans(x.T, c, m, 0 if passes else PEER_TOLERANCE, passes or MOST_PASSES, seed=0)
    return found[0], found[5], m


def fuzzy_c_means(x, c, m, passes=None):
    from fcmeans import FCM

    error = 1e-9 if passes else PEER_TOLERANCE
    model = FCM(n_clusters=c, m=m, error=error, max_iter=passes or MOST_PASSES, random_state=0)
    model.fit(x)
    return model.centers, passes, m  # It does not say how many passes it made.


def kmeans(x, c, m, passes=None):
    from sklearn.cluster import KMeans

    fixed = {"init": x[:c], "max_iter": passes, "tol": 0} if passes else {}
    model = KMeans(c, random_state=0, **fixed).fit(x)
    return model.cluster_centers_, model.n_iter_, 1.0


CONTENDERS = {
    "ifsclust": ifsclust,
    "scikit-fuzzy": scikit_fuzzy,
    "fuzzy-c-means": fuzzy_c_means,
    "KMeans": kmeans,
}


def timed(job):
    start = time.perf_counter()
    result = job()
    return time.perf_counter() - start, result


def best(job, at_least=1):
    """The least time of a few runs, with the result."""
    runs = []
    while len(runs) < at_least or sum(seconds for seconds, _ in runs) < SECONDS:
        runs.append(timed(job))
    return min(runs, key=lambda run: run[0])


def resident(field):
    """Bytes in memory now (VmRSS) or at the peak (VmHWM). Only Linux tells both."""
    if sys.platform != "linux":
        return float("nan")
    return 1024 * int(Path("/proc/self/status").read_text().split(f"{field}:")[1].split()[0])


def one_pass(fit, x, c, m):
    """The difference between a long and a short run, which leaves out what comes before."""
    short, _ = best(lambda: fit(x, c, m, 1), 2)
    passes = 21 if short < 0.3 else 5
    long, (_, made, _) = best(lambda: fit(x, c, m, passes), 2)
    return {"seconds": (long - short) / (made - 1)}


def answer(fit, x, c, m):
    before = resident("VmRSS")
    seconds, (centers, passes, m) = timed(lambda: fit(x, c, m))
    peak = resident("VmHWM") - before
    if seconds < 10:
        seconds = min(seconds, best(lambda: fit(x, c, m), 2)[0])
    return {"seconds": seconds, "peak": peak, "centers": centers.tolist(), "passes": passes, "m": m}


def main(name, task, path, c, m):
    fit = CONTENDERS[name]
    # Loading libraries is not the job. This is just large enough for ifsclust to load numba.
    fit(np.random.default_rng(0).random((2**16, 1)), 8, 2.0, 1)
    measure = {"pass": one_pass, "answer": answer}[task]
    print(json.dumps(measure(fit, np.load(path), int(c), float(m))))


if __name__ == "__main__":
    main(*sys.argv[1:])
