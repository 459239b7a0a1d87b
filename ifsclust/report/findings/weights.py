"""What `weights` says of a table or of a committee's judgments, as findings and as JSON values."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any, Self

import attrs
import numpy as np

from ifsclust.algebra import Weights
from ifsclust.criteria.kinds import kind_of
from ifsclust.errors import InputError, listed
from ifsclust.judgments.base import Judgment
from ifsclust.judgments.committee import Judgments
from ifsclust.judgments.pairwise import Pairwise
from ifsclust.ranking.methods import are_first
from ifsclust.ranking.rank import rank
from ifsclust.ranking.weighting import Weighting, constant_warning
from ifsclust.report.finding import Finding, Table, heading, tabled
from ifsclust.report.findings.committee import agreement, consistency
from ifsclust.report.findings.table import of_table, warnings
from ifsclust.report.points import out_of_100, percent
from ifsclust.table import DecisionTable

_TITLES = {"auto": "Automatic weights", "critic": "CRITIC weights"}
_MEMBERS_SHOWN = 6


@attrs.frozen
class WeightsReport:
    """Weights, with the table that they are for and the judgments that gave them, if any.

    Attributes:
        winners: Who wins by each member's weights alone, where the items are known.
    """

    weighting: str
    weights: Weights
    warnings: Sequence[str]
    notes: Sequence[str]
    table: DecisionTable | None
    judgments: Judgments | None
    winners: Mapping[str, Sequence[str]]

    @classmethod
    def of_table(cls, table: DecisionTable, weighting: Weighting) -> Self:
        judgments = None if weighting.typed is None else weighting.typed.judgments
        winners: Mapping[str, Sequence[str]] = {}
        if judgments and judgments.by_member:
            # Weights can be shown for a table that cannot be ranked yet.
            with suppress(InputError):
                winners = rank(table, weights=judgments).member_winners
        warned = [*weighting.warnings, *constant_warning(table, weighting.weights)]
        return cls(
            weighting.name, weighting.weights, warned, table.notes, table, judgments, winners
        )

    @classmethod
    def of_judgments(cls, judgments: Judgments) -> Self:
        weights, warned, winners = judgments.weights(), judgments.warnings(), {}
        if judgments.uncompared:
            warned.append(f"The items are not compared on {listed(judgments.uncompared)}.")
        elif judgments.items:
            for member in judgments.by_member:
                scores = judgments.of_member(member).scores()
                winners[member] = np.array(scores.names)[are_first(scores.values)].tolist()
        return cls("judgments", weights, warned, judgments.notes, None, judgments, winners)

    def findings(self) -> Iterator[Finding]:
        table, judged, warned = self.table, self.judgments, self.warnings
        if table is None:
            assert judged is not None
            yield heading("Weights from judgments")
            yield _judged_weights(judged)
        else:
            yield heading(_TITLES.get(self.weighting, f"{self.weighting.capitalize()} weights"))
            yield self._table_weights(table)
        if judged is not None:
            if best := sorted(_scores(judged).items(), key=lambda pair: -pair[1]):
                scores = listed([f"{name} {out_of_100(score)}" for name, score in best], 25)
                yield Finding("answer", "Scores", [f"{scores} (the items share 100 points)"])
            yield Finding("check", "Consistency", consistency(judged))
            yield Finding("check", "Members", agreement(judged, self.winners))
            # The judgments' own warnings would only repeat the lines on consistency.
            repeated = judged.warnings()
            warned = [each for each in warned if each not in repeated]
        yield from [warnings(warned)] if table is None else of_table(table, warned)

    def to_dict(self) -> dict[str, Any]:
        """What `weights --json` prints."""
        table, judged = self.table, self.judgments
        rows = self.weights.to_frame().rename({"criterion": "name"}).to_dicts()
        if table is not None:
            rows = [row | {"kind": c.kind} for row, c in zip(rows, table.criteria, strict=True)]
        elif judged is not None:
            for row, (low, high) in zip(rows, judged.ranges().T.tolist(), strict=True):
                row.update(category=judged.categories[row["name"]] or None, low=low, high=high)
        return {
            "weighting": self.weighting,
            "criteria": rows,
            "consistency_ratio": judged and judged.consistency_ratio(),
            **({} if judged is None else self._judgments_record(judged)),
            "ignored": [] if table is None else [column.to_dict() for column in table.ignored],
            "warnings": list(self.warnings),
            "notes": list(self.notes),
        }

    def _judgments_record(self, judged: Judgments) -> dict[str, Any]:
        members = [
            {"name": name, "weights": own.to_dict(), "winners": self.winners.get(name)}
            for name, own in judged.by_member.items()
        ]
        return {
            "judgments": list(map(_part_record, judged.parts)),
            "members": members,
            "agreement": judged.agreement(),
            "scores": _scores(judged) or None,
        }

    def _table_weights(self, table: DecisionTable) -> Finding:
        entropies = self.weights.entropies
        assert entropies is not None
        columns = [
            ["Criterion", *(criterion.name for criterion in table.criteria)],
            ["Weight", *map(percent, self.weights)],
        ]
        rated = [kind_of(criterion).rated for criterion in table.criteria]
        notes = []
        if self.weighting in ("entropy", "shannon"):
            columns.append(["Entropy", *(f"{entropy:.4f}" for entropy in entropies)])
        elif self.weighting == "auto" and any(rated):
            shown = zip(entropies, rated, strict=True)
            columns.append(["Undecided", *(percent(x) if counts else "" for x, counts in shown)])
            notes.append("The more undecided a criterion's ratings are, the less it weighs.")
        if self.weighting == "auto" and not all(rated):
            others = "other " if any(rated) else ""
            notes.append(
                f"All {others}criteria get an average weight. One with only two values gets half "
                "of that, and one that is mostly blank gets less."
            )
        return tabled(Table(columns, "lr"), *notes)


def _judged_weights(judged: Judgments) -> Finding:
    columns = [["Criterion", *judged.criteria]]
    if any(judged.categories.values()):
        columns.append(["Category", *judged.categories.values()])
    keys = len(columns)
    columns.append(["Weight", *map(percent, judged.weights())])
    if np.ptp(ranges := judged.ranges(), axis=0).any():
        columns.append(["Could be", *(f"{percent(a)} to {percent(b)}" for a, b in ranges.T)])
    if len(judged.by_member) <= _MEMBERS_SHOWN:
        columns += [[name, *map(percent, own)] for name, own in judged.by_member.items()]
    return tabled(Table(columns, "l" * keys + "r", keys))


def _scores(judged: Judgments) -> dict[str, float]:
    """The items' scores, if the items are compared on every criterion."""
    return judged.scores().to_dict() if judged.items and not judged.uncompared else {}


def _part_record(part: Judgment) -> dict[str, Any]:
    check = part.consistency()
    record = {"member": part.member or None, "under": part.under or None, "names": list(part.names)}
    if isinstance(part, Pairwise) and part.partly_known:
        found = part.xu_liao()
        record["xu_liao"] = np.column_stack([found.mu, found.nu]).tolist()
    return record | ({} if check is None else check.to_dict())
