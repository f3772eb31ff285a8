"""A maze with whatever is linked to it.

Definitions are put in first. If only the maze's own names are left, the sampler takes all. Otherwise the sample becomes
one chance, whose values spell the maze's numbers, and exact inference weighs it with the other facts.
"""

from typing import Any

import attrs
import numpy as np

from reasoner._problem import Problem
from reasoner._runtime.deadline import GaveUp
from reasoner._terms import Term, build
from reasoner.engines.definitions import Reduced
from reasoner.engines.elimination.inference import inferred
from reasoner.engines.mazes.board import Board
from reasoner.engines.mazes.fillings import Fillings
from reasoner.engines.mazes.formulas import columns_of, values_in
from reasoner.engines.system import System, is_opaque
from reasoner.facts import Chance
from reasoner.facts.cells import CONNECTED, MAZE_NAMES
from reasoner.facts.grid import Array

_CODE = "the maze's numbers"
# Pairs of a filling and an answer.
_MOST_PAIRS = 2**23


class Linked:
    """`fillings` is None if no world fits. Where more than the maze is involved, `outcomes[which[k]]` is what is
    asked, in row k of their sample; or else `open_case` leaves that open. `complete` says that none was missed.
    """

    outcomes: list[tuple[Any, ...]] | None = None
    which: Array
    open_case: list[Term] | None = None
    complete = True

    def __init__(self, board: Board, problem: Problem) -> None:
        self.reduced = reduced = Reduced.of(problem)
        self.posteriors: dict[str, Any] = {}
        own = [one for one in reduced.conditions if one.names <= MAZE_NAMES]
        fillings = Fillings(board.grid, board.chances, own, problem.options.seed)
        self.fillings = fillings if fillings.exist else None
        others = [one for one in reduced.conditions if not one.names <= MAZE_NAMES]
        is_plain = all(one.names <= MAZE_NAMES and one.sort in ("number", "truth") for one in reduced.asked)
        if self.fillings and (others or problem.chances or not is_plain or is_opaque(reduced.shape)):
            self.fillings = self._weighed_with(fillings, others)

    def _weighed_with(self, fillings: Fillings, others: list[Term]) -> Fillings | None:
        reduced, sample = self.reduced, fillings.sample
        conditions = fillings.maze.simplified(build.all_of(*others))
        asked = [fillings.maze.simplified(one) for one in reduced.asked]
        used = sorted(build.tuple_of(conditions, *asked).names & MAZE_NAMES)
        self.complete = sample.groups is None or not used
        columns = columns_of(sample.measures)
        table = np.column_stack([np.zeros(len(sample.kept), int), *(columns[name] + 1 for name in used)])[:, 1:]
        rows, kinds = np.unique(table, axis=0, return_inverse=True)
        base, code, prior = int(table.max(initial=0)) + 1, build.name(_CODE), np.bincount(kinds, sample.weights)
        codes = {sum(digit * base**at for at, digit in enumerate(row)): kind for kind, row in enumerate(rows.tolist())}
        digits = {name: build.mod(build.floor(code / base**at), base) - 1 for at, name in enumerate(used)}
        digits |= {CONNECTED: build.eq(digits[CONNECTED], 1)} if CONNECTED in digits else {}
        chances = {**reduced.chances, _CODE: Chance(_CODE, prior, codes)}
        conditions, shape = (build.substitute(one, digits) for one in (conditions, build.tuple_of(code, *asked)))
        inference = inferred(Reduced(reduced.domains, chances, [conditions], shape))
        if (case := inference.open_case) is not None:
            example = int(np.argmax(kinds == codes[int(case.pop(_CODE).atom)]))
            self.open_case = inference.pins(case | values_in(sample.measures[example]))
            return fillings
        if not inference.distribution:
            if self.complete or not System(reduced.domains, [*others, *fillings.maze.implied]).find():
                return None
            raise GaveUp("no filling that fits the facts was found, though none was ruled out")
        kind_of = np.array([codes[int(outcome[0])] for outcome in inference.distribution])
        sizes = np.bincount(kinds)
        if not inference.complete or sizes[kind_of].sum() > _MOST_PAIRS:
            raise GaveUp("the maze and the other facts give too many values to weigh together")
        members = np.split(np.argsort(kinds, kind="stable"), sizes.cumsum()[:-1])
        draws = np.concatenate([members[kind] for kind in kind_of])
        self.outcomes = [outcome[1:] for outcome in inference.distribution]
        self.which = np.arange(len(kind_of)).repeat(sizes[kind_of])
        self.posteriors = {name: found for name, found in inference.posteriors().items() if name != _CODE}
        shares = np.array(list(inference.distribution.values())) / prior[kind_of]
        return fillings.reweighed(
            attrs.evolve(
                sample,
                kept=sample.kept[draws],
                measures=sample.measures[draws],
                weights=sample.weights[draws] * shares[self.which],
                groups=None if sample.groups is None else sample.groups[draws],
                log_evidence=sample.log_evidence + inference.log_evidence,
            )
        )
