"""The status rule: from what the back ends find to a verdict. A query is

- in CONFLICT if any part of the problem has no world;
- UNIQUE if it is proven that every world gives it one value;
- INCOMPLETE if two worlds disagree that agree on everything measured or random;
- and otherwise an ESTIMATE.
"""

import math
from itertools import islice
from typing import Any, NamedTuple

import sympy

from reasoner._problem import Options, Problem
from reasoner._runtime import GaveUp, clock_stopped
from reasoner._terms import Term, value_of
from reasoner._verdict import Piece, Status, Verdict
from reasoner.engines import fitting
from reasoner.engines.backend import Evidence, NoWorld, Part, Survey
from reasoner.engines.conflicts import Clash
from reasoner.engines.doubts import Flip, Unsettled, jumps
from reasoner.engines.evidence import Derivation, Disagreement, Spread
from reasoner.engines.exact import answers
from reasoner.engines.planner import plan, surveyed
from reasoner.engines.system import Unfinished
from reasoner.engines.undefined import with_undefined
from reasoner.engines.wishes import granted
from reasoner.engines.witness import Case, Progress, Witness
from reasoner.facts import Fact, Rewrite

# Evidence is the same if the logarithms of its probability are this close.
_SAME_EVIDENCE = 1e-9


def decide(facts: list[Fact], options: Options) -> Verdict:
    """Return the verdict, or raise `GaveUp`."""
    for problem, doubts in fitting.with_degrees(facts, options):
        if (verdict := verdict_on(Part(problem))).status is not Status.CONFLICT:
            if doubts:
                raise GaveUp(doubts[0])
            return verdict
    lacking = with_undefined(problem)
    return verdict_on(Part(lacking)) if lacking else verdict


class _Found(NamedTuple):
    """The survey of a part that has a world; and the same with its measurements pinned, if it was open."""

    part: Part
    positions: list[int]
    survey: Survey
    pinned: Survey
    # How many of its facts were given; the rest are assumed.
    stated: int

    def statuses(self) -> list[Status]:
        unproven = Status.ESTIMATE if self.pinned.open_case is None else Status.INCOMPLETE
        return [Status.UNIQUE if proven else unproven for proven in self.survey.proven]

    def piece(self) -> Piece:
        (part, positions, survey, pinned, _), loose = self, None
        if part.is_weighed and pinned is not survey:
            loose = Spread(part.problem.assuming("", survey.evidence.implied if survey.evidence else ()))
        own = Derivation(part.problem, survey.answer) if all(survey.proven) else Spread(part.problem)
        evidence = pinned.evidence or own
        return Piece(evidence, positions, part.is_weighed and not part.asks_possibilities, loose)

    def doubt(self) -> Evidence | None:
        """For answers that jump, such as yes and no, where a measurement's exact value may decide them."""
        problem, proven = self.part.problem, self.survey.proven
        if not problem.measurements or not (jumping := [at for at in range(len(proven)) if jumps(problem, at)]):
            return None
        if self.pinned is not self.survey and not self.part.is_weighed and not all(proven[at] for at in jumping):
            return Unsettled(problem)
        settled = [at for at in jumping if proven[at]]
        return Flip(problem.asking(settled), self.stated) if settled and len(problem.facts) > self.stated else None

    def case(self) -> Case:
        return Case(self.part.problem, self.pinned.world, self.pinned.evidence, self.pinned.open_case or ())


def verdict_on(whole: Part) -> Verdict:
    """Return the verdict on a problem whose degrees are settled, or raise `GaveUp`."""
    try:
        return _verdict(whole := granted(whole))
    except Unfinished as stop:
        if whole.problem.maze or stop.constraints != whole.problem.constraints:
            raise  # it searched only a part, or at the measurements' readings
        progress = Progress(whole.problem, stop)
        return Verdict(whole.problem, Status.UNKNOWN, [Piece(progress)], witness=progress, reason=str(stop))


def _verdict(whole: Part) -> Verdict:
    problem, found, failure = whole.problem, [], None
    parts = [(whole if part.problem is problem else part, positions) for part, positions in plan(problem)]
    for at, (part, positions) in enumerate(parts):
        try:
            fitted, survey = _fitted(part)
            if isinstance(survey, NoWorld):
                # A repair has to end the clashes in the other parts too.
                others = [Piece(Clash(one.problem, proven=False)) for one, _ in parts[at + 1 :] if not one.problem.maze]
                return Verdict(problem, Status.CONFLICT, [Piece(survey.evidence or Clash(part.problem)), *others])
            found.append(_Found(fitted, positions, survey, _at_readings(fitted, survey), len(problem.facts)))
        except GaveUp as stop:
            failure = failure or stop  # a clash in another part would still be a verdict
    if failure:
        raise failure
    statuses = {at: status for one in found for at, status in zip(one.positions, one.statuses(), strict=True)}
    if Status.INCOMPLETE in statuses.values():
        return Verdict(
            problem, Status.INCOMPLETE, [_disagreement(problem, found)], statuses, {}, _witness(problem, found)
        )
    pairs = (pair for one in found for pair in zip(one.positions, one.pinned.values, strict=True))
    values = {at: _value(_in_form(value, problem.queries[at]), problem.goals[at].loss) for at, value in pairs}
    status = Status.ESTIMATE if Status.ESTIMATE in statuses.values() else Status.UNIQUE
    pieces = [*(one.piece() for one in found), *(Piece(doubt) for one in found if (doubt := one.doubt()))]
    return Verdict(problem, status, pieces, statuses, values, _witness(problem, found))


def _witness(problem: Problem, found: list[_Found]) -> Witness | None:
    """A world has to attain an extreme, so that part's case comes first; there is none for one without bound."""
    extreme = [one for one in found if any(goal.kind in ("least", "greatest") for goal in one.part.problem.goals)]
    if extreme and extreme[0].pinned.world is None:
        return None
    return Witness(problem, [one.case() for one in (extreme + found if found[1:] else found)])


def _fitted(part: Part) -> tuple[Part, Survey | NoWorld]:
    """Survey the part, with simple values assumed for its measurements where the answer needs them."""
    if not part.is_weighed:
        return (fitted := fitting.with_assumptions(part)), surveyed(fitted)
    survey = surveyed(part)
    is_open = isinstance(survey, Survey) and survey.open_case is not None
    if is_open and (fitted := fitting.with_assumptions(part)) is not part and _weighs_alike(part, fitted):
        return fitted, surveyed(fitted)
    return part, survey


def _at_readings(part: Part, survey: Survey) -> Survey:
    """Survey an open part again with its measurements pinned, to tell a missing fact from an inexact one."""
    if survey.open_case is None or not part.problem.measurements:
        return survey
    central = fitting.pinned_to(part, fitting.central_world(part))
    # The readings alone could be a special case, such as a factor that is measured as zero.
    others = islice(answers(part.system.given(*survey.open_case), part.problem.goals), 2)
    surveys = [surveyed(central), *(surveyed(fitting.pinned_to(part, answer.world)) for answer in others)]
    if still := next((one for one in surveys if isinstance(one, Survey) and one.open_case is not None), None):
        return still
    if isinstance(surveys[0], NoWorld) or (part.is_weighed and not _weighs_alike(part, central)):
        raise GaveUp("which chances are possible depends on where a measurement lies within its tolerance")
    return surveys[0]


def _weighs_alike(part: Part, narrower: Part) -> bool:
    """Whether the further constraints rule out nothing that is random."""
    found = (surveyed(Part(one.problem.asking([]))).evidence for one in (part, narrower))
    before, after = (evidence.log_evidence if evidence else None for evidence in found)
    return before is not None and after is not None and math.isclose(before, after, abs_tol=_SAME_EVIDENCE)


def _disagreement(problem: Problem, found: list[_Found]) -> Piece:
    """This evidence is about the whole problem, so that its worlds have every name."""
    whole, positions = problem, []
    for part, own, _, pinned, _ in found:
        case = (pinned.evidence or Evidence(problem)).example if pinned.open_case is None else pinned.open_case
        if (assumed := part.problem.facts[len(problem.facts) :]) or case:
            whole = whole.stating(*assumed).assuming("one possible case", case)
        positions += [] if pinned.open_case is None else own
    return Piece(Disagreement(whole.asking(sorted(positions))), sorted(positions))


def _in_form(value: Any, query: Fact) -> Any:
    """A curve that had first to be found is put in the form that is asked for."""
    if not (isinstance(query, Rewrite) and isinstance(value, Term)):
        return value
    with clock_stopped():
        from reasoner.engines.symbolic.rewriting import in_form
    return in_form(value, query.form)


def _value(value: Any, loss: str | None) -> Any:
    """As users get it. The estimate of a condition is a number."""
    value = value_of(value) if isinstance(value, Term) else value
    if loss and isinstance(value, tuple):
        return tuple(_value(part, loss) for part in value)
    return sympy.Integer(int(value)) if loss and isinstance(value, bool) else value
