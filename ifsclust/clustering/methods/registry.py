"""The registry of methods. `cluster`, `compare`, `--method` and model files all read it."""

from collections.abc import Callable, Mapping
from typing import Any, TypeVar

import attrs

from ifsclust.clustering.cmeans import Family, fit_cmeans
from ifsclust.clustering.dataset import Dataset
from ifsclust.clustering.features import Data
from ifsclust.clustering.partition import Partition
from ifsclust.clustering.prototypes import Prototypes
from ifsclust.clustering.settings import FUZZY, Settings
from ifsclust.errors import InputError, suggestion
from ifsclust.options import Option, documented, options_of

Run = TypeVar("Run", bound=Callable[..., Partition])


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

    @property
    def options(self) -> frozenset[str]:
        """All the keywords that it acts on. Any other is an error."""
        return self.shared.union(self.own)

    def settings(self, options: Mapping[str, Any]) -> Settings:
        """A caller's shared keywords, checked, over this method's defaults."""
        for name in options.keys() - self.shared:
            # Spelling out what the method does anyway, as in kmeans(m=1), asks for nothing more.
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


def register_method(name: str, title: str, **declared: Any) -> Callable[[Run], Run]:
    """A decorator that makes `function(data, c, *, own..., **shared)` the method `name`.

    `declared` are attributes of `Method`. The defaults of `own` are those of the signature.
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
        METHODS[name] = attrs.evolve(method, own=own)
        shared = {key: each for key, each in options_of(Settings).items() if key in method.shared}
        for key in shared.keys() & method.defaults.keys():
            shared[key] = attrs.evolve(shared[key], default=method.defaults[key])
        return documented(own | shared)(function)

    return register


def prototypes_by_rule() -> dict[str, type[Prototypes]]:
    """The classes that a model file can name."""
    return {method.prototypes.rule: method.prototypes for method in METHODS.values()}


def method_options() -> dict[str, Option]:
    """The shared options, and each method's own with the names of the methods that take it."""
    found = options_of(Settings)
    for key, each in {k: v for method in METHODS.values() for k, v in method.own.items()}.items():
        takers = ", ".join(name for name, method in METHODS.items() if key in method.own)
        found[key] = attrs.evolve(each, help=f"{takers}: {each.help[:1].lower()}{each.help[1:]}")
    return found
