"""How often the defaults are right: the groups, their number, and whether there are any.

Run: python tests/benchmarks/accuracy.py DATA_FOLDER [SECTION ...]

The sections are listed at the end. The folder holds the public sets named below, and in classes/
tables with a `class` column. The section `tables` instead scores every CSV file in the folder
itself, each of which needs a `class` column. Tables of noise and of planted groups are synthetic.
"""

import sys
from itertools import product
from pathlib import Path

import numpy as np
import polars as pl

import ifsclust as ic

LABELLED = {
    "iris": ("labelled/iris.csv", {"truth": 5}),
    "wine": ("labelled/wine.csv", {"truth": 14}),
    "seeds": ("labelled/wheat-seeds.csv", {"truth": 8}),
    "glass": ("labelled/glass.data", {"truth": 11}),
    "ecoli": ("labelled/ecoli.data", {"truth": 9}),
    "ionosphere": ("labelled/ionosphere.csv", {"truth": 35}),
    "WDBC": ("labelled/wdbc.data", {"truth": 2}),
    "Wisconsin": ("medical/breast-cancer-wisconsin.data", {"truth": 11}),
    "penguins": ("products/penguins.csv", {"truth": "species", "ignore": "year"}),
}
SHAPES = {"unbalance": 8, "s1": 15, "s2": 15, "s3": 15, "s4": 15, "r15": 15}
SHAPES |= {"a1": 20, "d31": 31, "a2": 35, "a3": 50}
PRODUCTS = {
    "Mall_Customers.csv": {},
    "laptop_data.csv": {},
    "wholesale_customers.csv": {"truth": "Channel", "ignore": "Region"},
}
WORDS = np.array(["very bad", "bad", "fair", "good", "very good"])
SEEDS = range(3)


def correlated(rng, shape):
    return rng.normal(size=shape) + rng.normal(size=(shape[0], 1))


NOISE = {
    "uniform": lambda rng, shape: rng.random(shape),
    "Gaussian": lambda rng, shape: rng.normal(size=shape),
    "lognormal": lambda rng, shape: rng.lognormal(size=shape),
    "random words": lambda rng, shape: rng.choice(WORDS, shape),
    "with yes/no": lambda rng, shape: np.c_[rng.normal(size=shape), rng.integers(2, size=shape[0])],
    "correlated Gaussian": correlated,
    "correlated words": lambda rng, shape: WORDS[
        np.digitize(correlated(rng, shape), [-1.8, -0.7, 0.7, 1.8])
    ],
    "correlated lognormal": lambda rng, shape: np.exp(0.7 * correlated(rng, shape)),
    "repeated rows": lambda rng, shape: rng.normal(size=shape)[: max(20, shape[0] // 3)].repeat(
        3, 0
    ),
    "mostly zero": lambda rng, shape: (rng.random(shape) < 0.3) * rng.lognormal(size=shape),
    "correlated, mostly zero": lambda rng, shape: (correlated(rng, shape) - 0.8).clip(0),
}


def blobs(rng, sizes, columns, gap):
    """Unit Gaussians whose nearest centers are `gap` apart, and each row's group."""
    truth, tries = (
        np.repeat(np.arange(len(sizes)), sizes),
        rng.normal(size=(40, len(sizes), columns)),
    )
    gaps = np.linalg.norm(tries[:, :, None] - tries[:, None], axis=3)
    least = np.where(gaps > 0, gaps, np.inf).min(axis=(1, 2))
    evenest = (least / gaps.max(axis=(1, 2))).argmax()
    centers = tries[evenest] * gap / least[evenest]
    return centers[truth] + rng.normal(size=(len(truth), columns)), truth


def with_coin_flip(rng):
    x, truth = blobs(rng, [20] * 3, 3, 6)
    return np.c_[x, rng.integers(2, size=60)], truth


def with_noise_columns(rng):
    x, truth = blobs(rng, [70] * 3, 2, 6)
    return np.c_[x, rng.random((210, 8))], truth


def lognormal_amounts(rng):
    x, truth = blobs(rng, [200] * 3, 3, 5.5)
    return 100 * np.exp(x / 2), truth


def with_five_far_off(rng):
    x, truth = blobs(rng, [450, 450], 3, 7)
    return np.r_[x, x.mean(axis=0) + rng.normal((0, 0, 40), 1, (5, 3))], np.r_[truth, [2] * 5]


FAMILIES = {
    "a coin flip": with_coin_flip,
    "eight noise columns": with_noise_columns,
    "lognormal amounts": lognormal_amounts,
    "450, 450 and 5": with_five_far_off,
    "10,000, 100 and 100": lambda rng: blobs(rng, [10_000, 100, 100], 3, 14),
}


def as_table(cells):
    return ic.DecisionTable.from_frame(pl.DataFrame(cells, orient="row"))


def read(folder, name):
    if name in SHAPES:
        return ic.read_table(folder / "benchmarks" / f"{name}.data.gz")
    if name == "digits":
        from sklearn.datasets import load_digits

        pixels, digits = load_digits(return_X_y=True)
        frame = pl.DataFrame(pixels).with_columns(digit=digits)
        return ic.DecisionTable.from_frame(frame, truth="digit")
    path, options = LABELLED[name]
    return ic.read_table(folder / path, **options)


def planted_numbers(rng, n, c, columns, spread):
    return rng.uniform(-10, 10, (c, columns))[np.arange(n) % c] + rng.normal(
        0, spread, (n, columns)
    )


def planted_words(rng, n, c, columns):
    """Profiles at least 1.4 words apart on average, with three cells in ten a word off."""
    while True:
        profiles = rng.integers(len(WORDS), size=(c, columns))
        gaps = ((profiles[:, None] - profiles) ** 2).mean(axis=2)
        if gaps[np.triu_indices(c, 1)].min() >= 2:
            slips = rng.choice([-1, 0, 1], (n, columns), p=[0.15, 0.7, 0.15])
            return WORDS[(profiles[np.arange(n) % c] + slips).clip(0, len(WORDS) - 1)]


def planted(rng):
    """Each kind's name and its (table, count) pairs."""
    numbers = [(12, 3, 4), (30, 4, 6), (100, 7, 8), (150, 5, 200), (300, 13, 10), (500, 25, 30)]
    words = list(product((12, 20, 40, 200), (2, 3, 4), (4, 8)))
    yield "planted numbers", [(as_table(planted_numbers(rng, *s, 1)), s[1]) for s in numbers * 2]
    yield "planted words", [(as_table(planted_words(rng, *s)), s[1]) for s in words]


def show(*cells):
    texts = [f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in cells]
    print(f"| {' | '.join(texts)} |", flush=True)


def peers(table, c):
    """The labels of k-means, scikit-fuzzy and a full Gaussian mixture, on z-scores, by seed."""
    from skfuzzy import cmeans
    from sklearn.cluster import KMeans
    from sklearn.mixture import GaussianMixture

    x = np.column_stack(table.columns)
    x = np.where(np.isnan(x), np.nanmean(x, axis=0), x)
    x = (x - x.mean(axis=0)) / np.where(x.std(axis=0) > 0, x.std(axis=0), 1)
    yield [KMeans(c, n_init=10, random_state=s).fit_predict(x) for s in SEEDS]
    yield [cmeans(x.T, c, 2, 1e-5, 1000, seed=s)[1].argmax(axis=0) for s in SEEDS]
    yield [GaussianMixture(c, n_init=5, random_state=s).fit_predict(x) for s in SEEDS]


HEADINGS = [f"{method}, c {c}" for c in ("given", "chosen") for method in ("Default", "ifs-fcm")]
HEADINGS += ["k-means", "scikit-fuzzy", "Mixture"]


def scores(table, truth):
    """The ARIs under HEADINGS, and the default's grouping with c given."""
    from sklearn.metrics import adjusted_rand_score

    c = len(np.unique(truth))
    ours = [ic.cluster(table, n, method=m) for n in (c, "auto") for m in ("auto", "ifs-fcm")]
    runs = [*([each.labels] for each in ours), *peers(table, c)]
    return [np.mean([adjusted_rand_score(truth, x) for x in run]) for run in runs], ours[0]


def rightly_placed(grouping, truth):
    """(n,) whether each item has the commonest class of its group."""
    codes = np.unique(truth, return_inverse=True)[1]
    groups = (codes[grouping.labels == k] for k in range(grouping.c))
    return (
        np.array([np.bincount(g, minlength=1).argmax() for g in groups])[grouping.labels] == codes
    )


def ari(folder):
    tables(folder / "classes")


def tables(folder):
    show("Table", *HEADINGS)
    rows, tops, paths = [], [], sorted(folder.glob("*.csv"))
    for path in paths:
        table = ic.read_table(path, truth="class")
        truth = table.truth.to_numpy().astype(str)
        row, grouping = scores(table, truth)
        rows.append(row)
        show(path.stem, *row)
        right, top = rightly_placed(grouping, truth), grouping.memberships.max(axis=1)
        tops += (
            []
            if np.isnan(top[~right]).all()
            else [(np.nanmean(top[right]), np.nanmean(top[~right]))]
        )
    rows = np.array(rows)
    show("Mean", *rows.mean(axis=0))
    references = {"ifs-fcm": rows[:, 1:4:2]}
    if (listed := folder / "baselines.tsv").exists():
        first = pl.read_csv(listed, separator="\t").rows_by_key("set", named=True, unique=True)
        columns = "ari_c_given", "ari_c_chosen"
        references["0.1.0"] = np.array([[first[p.stem][key] for key in columns] for p in paths])
    for name, other in references.items():
        show(f"Over 0.1 below {name}, c given and chosen", *(rows[:, :4:2] < other - 0.1).sum(0))
    show("Mean top membership, rightly and wrongly placed", *np.mean(tops, axis=0))


def families(_):
    show("Planted groups", *HEADINGS)
    for name, make in FAMILIES.items():
        draws = (make(np.random.default_rng(seed)) for seed in range(4))
        show(name, *np.mean([scores(as_table(x), truth)[0] for x, truth in draws], axis=0))


def irregular(rng, kind):
    """2 to 7 unequal groups in 2 to 16 columns, 3 to 6 deviations apart, and each row's group."""
    c, d = rng.integers(2, 8), rng.choice([2, 3, 4, 6, 10, 16])
    sizes = (rng.dirichlet([4] * c) * rng.choice([120, 250, 500])).astype(int).clip(12)
    x, truth = blobs(rng, sizes, d, rng.uniform(3, 6))
    means = np.array([x[truth == k].mean(axis=0) for k in range(c)])[truth]
    if kind == "skewed":
        x = means + rng.gamma(3, size=x.shape) / 3**0.5
    elif kind == "heavy tails":
        x = means + 0.8 * rng.standard_t(4, x.shape)
    elif kind == "a size factor":
        x = np.exp(0.15 * (x + 2 * rng.normal(size=(len(x), 1))))
    elif kind == "ratings":
        x = (6 * (x - x.min(axis=0)) / np.ptp(x, axis=0)).round()
    elif kind == "one far group":
        x[truth == 0] += 15 / d**0.5
    return x, truth


def mixed(_):
    show("Irregular groups", *HEADINGS)
    rows = []
    for kind in "round", "skewed", "heavy tails", "a size factor", "ratings", "one far group":
        rng = np.random.default_rng(list(kind.encode()))
        draws = (irregular(rng, kind) for _ in range(6))
        rows.append(np.mean([scores(as_table(x), truth)[0] for x, truth in draws], axis=0))
        show(kind, *rows[-1])
    show("Mean", *np.mean(rows, axis=0))


def count(folder):
    """A cluster is missed if its mean is the nearest to no group's: Franti's centroid index."""
    show("Set", "Clusters", "Chosen", "Missed, c given", "Missed, c chosen")
    for name, c in SHAPES.items():
        table = read(folder, name)
        x, truth = (
            np.column_stack(table.columns),
            np.loadtxt(folder / f"benchmarks/{name}.labels0.gz"),
        )
        true, *found = (
            np.array([x[labels == k].mean(axis=0) for k in np.unique(labels)])
            for labels in (truth, ic.cluster(table, c).labels, ic.cluster(table).labels)
        )
        nearest = (np.linalg.norm(true[:, None] - each, axis=2).argmin(axis=0) for each in found)
        show(name, c, len(found[1]), *(c - len(set(each)) for each in nearest))
    for name, cases in planted(np.random.default_rng(0)):
        show(name, f"{sum(ic.cluster(table).c == c for table, c in cases)} of {len(cases)} right")


def products(folder):
    """Tables whose groups are well known, with no options."""
    show("Table", "c by seed", "Clear", "Groups")
    for name, options in PRODUCTS.items():
        table = ic.read_table(folder / "products" / name, **options)
        found = [ic.cluster(table, seed=seed) for seed in range(12)]
        counts, clear = [each.c for each in found], sum(each.clear_groups for each in found)
        show(name, counts, clear, "; ".join(group.label for group in found[0].groups))
    show("Wisconsin, accuracy", ic.cluster(read(folder, "Wisconsin")).truth.accuracy)


def verdict(table):
    return ic.cluster(table, 2).clear_groups


def clear(folder):
    def verdicts(name, tables):
        said = list(map(verdict, tables))
        show(name, *map(said.count, (True, False, None)))

    rng = np.random.default_rng(0)
    show("Tables", "Clear", "No clear groups", "No verdict")
    verdicts("public sets", (read(folder, name) for name in [*LABELLED, "digits", *SHAPES]))
    for name, cases in planted(rng):
        verdicts(name, (table for table, _ in cases))
    shapes = list(product((20, 30, 60, 100, 300, 2000), (2, 3, 5, 8, 30))) * 2
    for name, make in NOISE.items():
        rng = np.random.default_rng(list(name.encode()))
        verdicts(name, (as_table(make(rng, shape)) for shape in shapes))


def small(_):
    """Why a table of under 20 items may be called clear, but never the opposite."""
    rng = np.random.default_rng(0)
    show("Items", "Noise called clear", "Planted groups called clear")
    for n in (10, 12, 15, 18, 20, 30):
        noise = [make(rng, (n, columns)) for make in NOISE.values() for columns in (2, 3, 5, 8) * 3]
        shapes = list(product((2, 3, 4), (4, 8))) * 5
        groups = [planted_words(rng, n, *shape) for shape in shapes]
        groups += [planted_numbers(rng, n, *shape, 1) for shape in shapes]
        said = ([verdict(as_table(cells)) for cells in kind] for kind in (noise, groups))
        show(n, *(f"{each.count(True)} of {len(each)}" for each in said))


def smoothing(folder):
    """Runs from random items, without the search, that end within 0.2% of the best J known."""

    def hits(x, c, starts):
        def objective(smoothing, seed):
            start = {"init": "random", "seed": seed, "search": False}
            return ic.smoothed_fcm(x, c, smoothing=smoothing, **start, **shared).objective

        # The density is fixed, since its sample would change J with the seed.
        searched = ic.weighted_fcm(x, c, m=2)
        shared = {"m": 2, "tol": 1e-4, "item_weights": searched.data.rows.weights}
        ends = [(objective(1, s), objective(1, starts + s), objective(4, s)) for s in range(starts)]
        plain, second, eased = np.transpose(ends) < 1.002 * min(searched.objective, np.min(ends))
        return np.array([starts, plain.sum(), (plain | second).sum(), eased.sum()])

    show("Sets", "Starts", "Unsmoothed", "Better of two unsmoothed", "Smoothed")
    sets = ((np.column_stack(read(folder, name).columns), c) for name, c in SHAPES.items())
    show("ten benchmark sets", *sum(hits(x, c, 6) for x, c in sets))
    rng = np.random.default_rng(0)
    for columns, spread in (2, 0.5), (5, 1), (10, 1):
        layouts = ((planted_numbers(rng, 20 * c, c, columns, spread), c) for c in [6, 10, 15] * 15)
        show(f"45 layouts in {columns} columns", *sum(hits(x, c, 2) for x, c in layouts))


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    parts = {
        part.__name__: part
        for part in (ari, families, mixed, count, products, clear, small, smoothing)
    }
    for part in sys.argv[2:] or parts:
        (parts | {"tables": tables})[part](Path(sys.argv[1]))
        print()
