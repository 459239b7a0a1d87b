"""A method from outside the package: c-means under a Minkowski distance."""

from functools import partial

import attrs
import numpy as np

import ifsclust as ic


@attrs.frozen(eq=False)
class Minkowski(ic.NonEuclideanPrototypes):
    rule = "minkowski"
    power: float

    def dissimilarities(self, block):
        gaps = np.abs(block.points[:, None] - self.centers)
        return (gaps**self.power).sum(axis=2) ** (2 / self.power)


@ic.register_method(
    "toy",
    "Minkowski c-means",
    own={"power": ic.Option("The exponent.", parse=float)},
    prototypes=Minkowski,
    takes_blanks=False,
)
def toy(data, c, *, power=3.0, **options):
    return ic.METHODS["toy"].fit(data, c, options, partial(Minkowski, power=power))
