"""How a bank came out, by family."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable, Mapping

import attrs

from reasoner._result import Status
from reasoner._runtime.errors import ReasonerError, quoted
from reasoner.adapters.banks.answering import FINDINGS, NO_VERDICT, Record

NO_FAMILY = "(none)"
_NOT_READ = ("not_read", NO_VERDICT, Status.UNKNOWN.name)
_ORDER = (*FINDINGS, *Status.__members__, NO_VERDICT)


@attrs.frozen
class Summary:
    """`families` counts each family's findings for an audit, and its statuses for a batch. It prints as a table.

    `errors` counts the causes of the rows that were not read. `outside_images` is how many picture files lay outside
    the bank's folder and the images folder.
    """

    families: Mapping[str, Mapping[str, int]]
    errors: Mapping[str, int] = attrs.field(factory=dict)
    outside_images: int = 0

    @property
    def counts(self) -> Counter[str]:
        """Over all families."""
        return sum(map(Counter, self.families.values()), Counter[str]())

    @property
    def rows(self) -> int:
        return self.counts.total()

    @property
    def read_share(self) -> float:
        """The share of the rows that got a verdict and, in an audit, a comparison with their key."""
        return sum(count for kind, count in self.counts.items() if kind not in _NOT_READ) / max(self.rows, 1)

    def failures(self, fail_on: Collection[str] = (), min_read: float = 0.0) -> list[str]:
        """Why the bank does not pass; empty if it does. One of which nothing was read never passes."""
        check_gate(fail_on, min_read)
        found = [f"{kind} in {self.counts[kind]} of {self.rows} rows" for kind in fail_on if self.counts[kind]]
        if not self.read_share:
            found.append(f"none of the {self.rows} rows was read" if self.rows else "the bank has no rows")
        elif self.read_share < min_read:
            found.append(f"{self.read_share:.2%} of the rows were read, and {min_read:.2%} must be")
        return found

    def __str__(self) -> str:
        heading, *lines = table_of(self)
        widths = [max(map(len, column)) for column in zip(heading, *lines, strict=True)]
        text = ["  ".join([one[0].ljust(widths[0]), *map(str.rjust, one[1:], widths[1:])]) for one in (heading, *lines)]
        if self.errors:
            text.append("not read: " + ", ".join(f"{n} {code}" for code, n in Counter(self.errors).most_common()))
        if "missing_image" in self.errors:
            text.append("if the pictures are not beside the bank, name their folder with --images")
        if self.outside_images:
            text.append(
                f"pictures from outside the bank's folder: {self.outside_images}; --no-outside-images forbids them"
            )
        return "\n".join(text)


def check_gate(fail_on: Collection[str], min_read: float) -> None:
    if unknown := [kind for kind in fail_on if kind not in FINDINGS]:
        raise ReasonerError(f"{quoted(unknown[0])} is no finding: choose from {', '.join(FINDINGS)}", "bad_option")
    if not 0 <= min_read <= 1:
        raise ReasonerError(f"the share that must be read is from 0 to 1, not {min_read}", "bad_option")


def table_of(summary: Summary) -> list[list[str]]:
    """A heading, a line a family with the largest first, and the totals."""
    kinds = [kind for kind in _ORDER if summary.counts[kind]]
    families = sorted(summary.families.items(), key=lambda family: (-sum(family[1].values()), family[0]))
    lines = [
        [name, str(sum(counts.values())), *(str(counts.get(kind, 0)) for kind in kinds)]
        for name, counts in (*families, ("all", summary.counts))
    ]
    return [["family", "rows", *kinds], *lines]


def summarised(records: Iterable[Record]) -> Summary:
    families: dict[str, Counter[str]] = {}
    errors: Counter[str] = Counter()
    for record in records:
        errors.update(filter(None, [record["error"]]))
        families.setdefault(record["family"] or NO_FAMILY, Counter())[record.get("finding") or record["status"]] += 1
    return Summary(families, errors)
