"""What the global constraints mean, in plainer operators. CP-SAT takes them whole; the other engines take these."""

from collections.abc import Sequence
from itertools import combinations

from reasoner._terms import build
from reasoner._terms.build import all_of, any_of, eq, le, lt
from reasoner._terms.term import CONSTANT_OPS, Term

Rows = tuple[tuple[Term, ...], ...]


def columns(parts: Sequence[Term], count: int) -> list[Sequence[Term]]:
    """Return the operands cut into lists of one length: the starts, the durations and so on."""
    size = len(parts) // count
    return [parts[at * size : (at + 1) * size] for at in range(count)]


def no_overlap(*parts: Term) -> Term:
    """The operands are the starts, and then the durations. A task that takes no time is in no other's way."""
    starts, durations = columns(parts, 2)
    tasks = [(start, start + span, le(span, 0)) for start, span in zip(starts, durations, strict=True)]
    apart = (any_of(le(a[1], b[0]), le(b[1], a[0]), a[2], b[2]) for a, b in combinations(tasks, 2))
    return all_of(*(le(0, duration) for duration in durations), *apart)


def cumulative(capacity: Term, *parts: Term) -> Term:
    """After the capacity come the starts, the durations and the demands. The load rises only where a task starts."""
    starts, durations, demands = columns(parts, 3)
    tasks = [(start, start + span, demand) for start, span, demand in zip(starts, durations, demands, strict=True)]

    def load(time: Term) -> Term:
        running = ((all_of(le(start, time), lt(time, end)), demand) for start, end, demand in tasks)
        return build.add(*(build.ite(on, need, 0) if need.names else need * build.count(on) for on, need in running))

    sizes = (le(0, size) for size in (capacity, *durations, *demands))
    return all_of(*sizes, *(le(load(time), capacity) for time in starts))


def circuit(*successors: Term) -> Term:
    """The successors are all different, and the walk from node 0 does not come back early."""
    nodes, walked = range(len(successors)), [successors[0]]
    while len(walked) < len(successors) - 1:
        walked.append(build.entry_at(walked[-1], *successors))
    in_range = (any_of(*(eq(one, node) for node in nodes)) for one in successors)
    return all_of(*in_range, build.distinct(*successors), *(build.ne(node, 0) for node in walked if successors[1:]))


def table(*parts: Term | Rows) -> Term:
    """The atom, given last, is the rows."""
    quantities, rows = _split(parts)
    return any_of(*(all_of(*map(eq, quantities, row)) for row in rows))


def folded_table(*parts: Term | Rows) -> Term:
    quantities, rows = _split(parts)
    if not rows or all(one.op in CONSTANT_OPS for one in quantities):
        return build.truth(quantities in rows)
    return Term("table", quantities, rows)


def _split(parts: Sequence[Term | Rows]) -> tuple[tuple[Term, ...], Rows]:
    rows = parts[-1]
    assert isinstance(rows, tuple)
    return tuple(one for one in parts if isinstance(one, Term)), rows
