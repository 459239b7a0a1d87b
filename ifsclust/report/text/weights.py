"""What `weights` says of a table or of a committee's judgments, as text and as JSON values."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any, Self

import attrs
import numpy as np
from rich.console import Group, RenderableType

from ifsclust.algebra import Weights
from ifsclust.criteria.kinds import kind_of
from ifsclust.errors import InputError, listed
from ifsclust.judgments.base import Judgment
from ifsclust.judgments.committee import Judgments
from ifsclust.judgments.pairwise import Pairwise
from ifsclust.ranking.methods import are_first
from ifsclust.ranking.rank import rank
from ifsclust.ranking.weighting import Weighting, constant_warning
from ifsclust.report import weight_sentences
from ifsclust.report.text import terminal
from ifsclust.report.text.findings import closing
from ifsclust.report.text.terminal import plain, under
from ifsclust.table import DecisionTable

_AUTO = (
    "Ratings weigh 1 - entropy, and any other criterion as much as the mean rating: half of that "
    "if it has two values, and less if it is mostly blank."
)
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
        warnings = [*weighting.warnings, *constant_warning(table, weighting.weights)]
        return cls(
            weighting.name, weighting.weights, warnings, table.notes, table, judgments, winners
        )

    @classmethod
    def of_judgments(cls, judgments: Judgments) -> Self:
        weights, warnings, winners = judgments.weights(), judgments.warnings(), {}
        if judgments.uncompared:
            warnings.append(f"The items are not compared on {listed(judgments.uncompared)}.")
        elif judgments.items:
            for member in judgments.by_member:
                scores = judgments.of_member(member).scores()
                winners[member] = np.array(scores.names)[are_first(scores.values)].tolist()
        return cls("judgments", weights, warnings, judgments.notes, None, judgments, winners)

    def text(self) -> RenderableType:
        table, judged = self.table, self.judgments
        if table is None:
            assert judged is not None
            title, columns = "Weights from judgments", _judged_columns(judged)
            if any(isinstance(part, Pairwise) for part in judged.parts):
                title += f" ({judged.priority})"
        else:
            name = "CRITIC" if self.weighting == "critic" else self.weighting.capitalize()
            title, columns = f"{name} weights", self._table_columns(table)
        words = sum(header in ("Criterion", "Kind", "Category") for header, _ in columns)
        headers, cells = zip(*columns, strict=True)
        align = "l" * words + "r" * (len(columns) - words)
        body = terminal.table(headers, zip(*cells, strict=True), align)
        said = [] if judged is None else list(self._on_judgments(judged))
        parts: list[RenderableType] = [plain(title, "bold"), body]
        if said:
            parts += ["", terminal.labelled(said)]
        # The judgments' own warnings would only repeat the lines on consistency.
        repeated = [] if judged is None else judged.warnings()
        warnings = [each for each in self.warnings if each not in repeated]
        if table is None:
            return Group(*parts, *(plain(f"Warning: {each}") for each in warnings))
        all_rated = all(kind_of(criterion).rated for criterion in table.criteria)
        lines = [_AUTO] if self.weighting == "auto" and not all_rated else []
        return Group(*parts, *closing(table, warnings, lines))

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

    def _table_columns(self, table: DecisionTable) -> list[tuple[str, list[str]]]:
        assert self.weights.entropies is not None
        # Under auto, only the entropy of a rating affects a weight, so no other is shown.
        entropies = [
            f"{entropy:.4f}" if self.weighting != "auto" or kind_of(criterion).rated else ""
            for criterion, entropy in zip(table.criteria, self.weights.entropies, strict=True)
        ]
        return [
            ("Criterion", [criterion.name for criterion in table.criteria]),
            ("Kind", [criterion.kind for criterion in table.criteria]),
            ("Entropy", entropies),
            ("Weight", [f"{weight:.4f}" for weight in self.weights]),
        ]

    def _on_judgments(self, judged: Judgments) -> Iterator[tuple[str, str]]:
        say = weight_sentences
        best = sorted(_scores(judged).items(), key=lambda pair: -pair[1])
        if best:
            yield "Scores", listed([f"{name} {score:.3f}" for name, score in best], 25)
        yield from under("Consistency", say.consistency(judged))
        yield from under("Members", say.agreement(judged) + say.member_winners(self.winners))


def _judged_columns(judged: Judgments) -> list[tuple[str, list[str]]]:
    columns = [("Criterion", list(judged.criteria))]
    if any(judged.categories.values()):
        columns.append(("Category", list(judged.categories.values())))
    columns.append(("Weight", [f"{weight:.4f}" for weight in judged.weights()]))
    if np.ptp(ranges := judged.ranges(), axis=0).any():
        columns.append(("With hesitancy", [f"{low:.3f} to {high:.3f}" for low, high in ranges.T]))
    if len(judged.by_member) <= _MEMBERS_SHOWN:
        columns += [(name, [f"{w:.3f}" for w in own]) for name, own in judged.by_member.items()]
    return columns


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
