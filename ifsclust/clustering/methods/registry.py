"""The registry of methods. `cluster`, `compare`, `--method` and model files all read it."""

import inspect
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

import attrs

from ifsclust.clustering.cmeans.fit import Family, fit_cmeans
from ifsclust.clustering.cmeans.noise import NoisePrototypes
from ifsclust.clustering.dataset import Dataset
from ifsclust.clustering.features import Data, as_features
from ifsclust.clustering.memberships import checked_memberships, run_of
from ifsclust.clustering.metrics import refuse_blanks
from ifsclust.clustering.partition import Partition
from ifsclust.clustering.prototypes import Prototypes
from ifsclust.clustering.sampling import require_distinct
from ifsclust.clustering.settings import FUZZY, Settings, check_count
from ifsclust.errors import InputError, choose, suggestion
from ifsclust.options import Option, documented, options_of

Run = TypeVar("Run", bound=Callable[..., Any])
# f(points, c), which returns (n, c) memberships.
MembershipFunction = Callable[..., Any]
ENTRY_POINTS = "ifsclust.methods"


@attrs.frozen(eq=False)
class Method:
    """A clustering method, with what it can and cannot do.

    Attributes:
        name: As `--method` takes it.
        title: What it is, in a few words.
        run: The library function, called as `run(data, c, **options)`.
        own: An Option for each keyword-only parameter of `run`.
        shared: The keywords of `Settings` that it acts on.
        defaults: Its values for those, where they differ from the usual ones.
        prototypes: The class of what it learns, which a model file saves.
        weights: How `cluster` weighs a table's criteria for it by default.
        takes_weights: Whether it accepts unequal weights, given the caller's keywords.
        takes_blanks: Whether cells may be blank.
        has_centers: Whether it can place new items, and so be saved as a model.
        runs_on_dask: Whether `cluster_parts` can run it.
        needs_grades: Whether numbers must be scaled to [0, 1].
        count_set_by: Its options that cut a tree, so that c may be None.
        finds_count: Whether c is only where it starts.
        learns_space: Whether it finds its own scales and weights, and so wants plain min-max.
        brief: Keywords that make its fits quicker while the number of groups is being chosen.
    """

    name: str
    title: str
    run: Callable[..., Partition]
    own: Mapping[str, Option] = attrs.field(factory=dict, repr=False)
    shared: frozenset[str] = FUZZY
    defaults: Mapping[str, Any] = attrs.field(factory=dict)
    prototypes: type[Prototypes] = Prototypes
    weights: str = "equal"
    takes_weights: Callable[[Mapping[str, Any]], bool] = lambda keywords: True
    takes_blanks: bool = True
    has_centers: bool = True
    runs_on_dask: bool = False
    needs_grades: bool = False
    count_set_by: frozenset[str] = frozenset()
    finds_count: bool = False
    learns_space: bool = False
    brief: Mapping[str, Any] = attrs.field(factory=dict)

    @property
    def options(self) -> frozenset[str]:
        """All the keywords that it acts on. Any other is an error."""
        return self.shared.union(self.own)

    def settings(self, options: Mapping[str, Any]) -> Settings:
        """A caller's shared keywords, checked, over this method's defaults."""
        for name in options.keys() - self.shared:
            # Accept a keyword that only repeats the method's fixed value, as in kmeans(m=1).
            if name in self.defaults and options[name] == self.defaults[name]:
                continue
            if name in FUZZY:
                raise InputError(f"{self.name} has no use for {name}. Leave it out, or use fcm.")
            hint = suggestion(name, sorted(self.options))
            raise InputError(f"Unknown keyword {name!r} for {self.name}. {hint}")
        return Settings(**{**self.defaults, **options})

    def fit(
        self, data: Data, c: int, options: Mapping[str, Any], family: Family[Any] | None = None
    ) -> Partition:
        """Run the c-means loop on its prototypes, or on those that `family(centers, m)` makes."""
        settings = self.settings(options)
        dataset = Dataset.of(data, settings)
        fit = fit_cmeans(dataset, c, settings, family or self.prototypes)
        return Partition.of(self.name, dataset, settings, *fit)


METHODS: dict[str, Method] = {}


def as_method(method: str | MembershipFunction) -> Method:
    """The method of this name, which an installed package may bring, or of this function."""
    if callable(method):
        known = next((each for each in METHODS.values() if each.run is method), None)
        inner = getattr(method, "func", method)  # A partial has no name of its own.
        name = getattr(inner, "__name__", type(inner).__name__)
        return known or _from_function(Method(name, "your own method", method))
    if isinstance(method, str):
        load_installed(method)
    return choose("method", method, METHODS)


def _from_function(declared: Method) -> Method:
    """The method whose `run` wraps f(points, c), given one whose `run` is f itself."""
    name = declared.name

    def run(data: Data, c: int, **options: Data) -> Partition:
        own = {key: options.pop(key) for key in declared.own if key in options}
        settings, features = method.settings(options), as_features(data)
        dataset = Dataset.of(features, settings)
        rows = dataset.rows
        refuse_blanks(features, rows.shares, name)
        require_distinct(rows, check_count(c, len(rows)))
        points = rows.whole.points[:, rows.shares > 0] * dataset.space.unit
        found = declared.run(points, c, **own)
        grades = checked_memberships(found, f"memberships that {name} returned", len(rows), c)
        return Partition.of(name, dataset, settings, run_of(rows, grades), fixed=grades)

    shared = frozenset({"weights", "threshold"})
    method = attrs.evolve(declared, run=run, shared=shared, takes_blanks=False, has_centers=False)
    return method


def installed_names() -> list[str]:
    """The methods that installed packages offer, without importing any."""
    from importlib.metadata import entry_points

    return sorted(entry_points(group=ENTRY_POINTS).names)


def load_installed(name: str) -> None:
    """Register an installed package's method of this name, unless the name is taken."""
    if name in METHODS:
        return
    from importlib.metadata import entry_points

    for entry in entry_points(group=ENTRY_POINTS, name=name):
        try:
            loaded = entry.load()
        except Exception as error:
            raise InputError(
                f"Cannot load the method {name} from {entry.value}: {error}"
            ) from error
        if name not in METHODS and callable(loaded):
            register_method(name, f"from {entry.module}")(loaded)


def register_method(
    name: str, title: str = "your own method", **declared: Any
) -> Callable[[Run], Run]:
    """A decorator that makes `function(data, c, *, own..., **shared)` the method `name`.

    It returns a Partition. A function without `**shared` is `f(points, c, *, own...)`, and returns
    memberships. `declared` are attributes of `Method`. The signature gives the defaults of `own`.
    """

    def register(function: Run) -> Run:
        method = Method(name, title, function, **declared)
        usual, kind = getattr(function, "__kwdefaults__", None) or {}, method.prototypes
        if name in METHODS:
            raise InputError(f"There is already a method {name!r}. Choose another name.")
        if odd := sorted(usual.keys() ^ method.own.keys()):
            raise InputError(f"{odd[0]!r} must be in `own`, and a keyword-only parameter too.")
        if prototypes_by_rule().get(kind.rule, kind) is not kind:
            raise InputError(f"The rule {kind.rule!r} is taken. Give {kind.__name__} its own.")
        own = {key: attrs.evolve(each, default=usual[key]) for key, each in method.own.items()}
        method = attrs.evolve(method, own=own)
        parameters = inspect.signature(function).parameters.values()
        if not any(each.kind is each.VAR_KEYWORD for each in parameters):
            METHODS[name] = _from_function(method)
            return function
        METHODS[name] = method
        shared = {key: each for key, each in options_of(Settings).items() if key in method.shared}
        for key in shared.keys() & method.defaults.keys():
            shared[key] = attrs.evolve(shared[key], default=method.defaults[key])
        return documented(own | shared)(function)

    return register


def prototypes_by_rule() -> dict[str, type[Prototypes]]:
    """The classes that a model file can name."""
    kinds: list[type[Prototypes]] = [
        NoisePrototypes,
        *(each.prototypes for each in METHODS.values()),
    ]
    return {kind.rule: kind for kind in kinds}


def method_options() -> dict[str, Option]:
    """The shared options, and each method's own with the names of the methods that take it."""
    found = options_of(Settings)
    own = {k: v for method in METHODS.values() for k, v in method.own.items()}
    for key, each in own.items():
        takers = ", ".join(name for name, method in METHODS.items() if key in method.own)
        found[key] = attrs.evolve(each, help=f"{takers}: {each.help[:1].lower()}{each.help[1:]}")
    return found
