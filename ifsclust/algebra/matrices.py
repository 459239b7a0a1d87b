"""Fuzzy and IF matrices: relations between rows and columns, with optional names."""

from collections.abc import Iterable
from functools import partial
from typing import Self

import attrs
from numpy.typing import ArrayLike

from ifsclust.algebra.elements import FuzzyElements, IFElements
from ifsclust.algebra.graded import Grades
from ifsclust.algebra.grades import as_floats, checked_grades, checked_pairs
from ifsclust.algebra.names import Axis, Names, as_names, place
from ifsclust.errors import InputError
from ifsclust.values import Floats


class Relation:
    __slots__ = ()

    @property
    def shape(self):
        return self._grades[0].shape

    @property
    def _axes(self):
        return self.rows, self.columns


@attrs.frozen(eq=False, init=False)
class FuzzyMatrix(Relation, FuzzyElements):
    values: Floats
    rows: Names
    columns: Names

    def __init__(
        self,
        values: ArrayLike,
        rows: Iterable[str] | None = None,
        columns: Iterable[str] | None = None,
    ) -> None:
        grades = as_floats(values, "A matrix", 2)
        axes = _named(grades, rows, columns)
        self.__attrs_init__(checked_grades(grades, partial(place, axes)), *axes)

    @property
    def _grades(self) -> Grades:
        return (self.values,)

    @classmethod
    def _build(cls, grades: Grades, axes: tuple[Axis, ...]) -> Self:
        return cls(grades[0], *axes)


@attrs.frozen(eq=False, init=False)
class IFMatrix(Relation, IFElements):
    mu: Floats
    nu: Floats
    rows: Names
    columns: Names

    def __init__(
        self,
        mu: ArrayLike,
        nu: ArrayLike,
        rows: Iterable[str] | None = None,
        columns: Iterable[str] | None = None,
    ) -> None:
        mu, nu = as_floats(mu, "mu", 2), as_floats(nu, "nu", 2)
        if mu.shape != nu.shape:
            raise InputError(f"mu has the shape {mu.shape} and nu {nu.shape}. They must be equal.")
        axes = _named(mu, rows, columns)
        self.__attrs_init__(*checked_pairs(mu, nu, partial(place, axes)), *axes)

    @property
    def _grades(self) -> Grades:
        return self.mu, self.nu

    @classmethod
    def _build(cls, grades: Grades, axes: tuple[Axis, ...]) -> Self:
        return cls(grades[0], grades[1], *axes)


def _named(
    grades: Floats, rows: Iterable[str] | None, columns: Iterable[str] | None
) -> tuple[Names, Names]:
    return as_names(rows, grades.shape[0], "rows"), as_names(columns, grades.shape[1], "columns")
