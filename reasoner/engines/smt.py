"""z3 as the decision procedure. Nothing of z3's leaves this file, so results pickle and cross threads.

z3 knows only algebraic numbers, so in place of pi it is given proven bounds on it.
"""

import os
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import partial
from typing import Any

import z3

from reasoner._runtime import FactError, GaveUp, OutOfTime, check_time
from reasoner._runtime.deadline import on_side_thread, seconds_left
from reasoner._terms import PRIVATE, Domains, Term, build, coefficients, intervals, walk
from reasoner._terms.algebraic import algebraic
from reasoner._terms.smtlib import Script

_NO_TIMEOUT_MS = 2**32 - 1
# Python cannot see Ctrl-C while z3 runs, so a check that takes longer than this moves to another thread.
_BLOCKING_SECONDS = 0.1
_ISOLATING_DIGITS = (40, 400, 1200)
_LONGEST_NUMBER = 4000  # Python will not read much longer integers
_per_thread = threading.local()
_creation = threading.Lock()
_NEAR_PI = build.name(f"{PRIVATE}pi")


def _after_fork() -> None:
    global _creation
    _creation = threading.Lock()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)


def _context() -> Any:
    """A context is not safe to share between threads, and too slow to make for each call."""
    if not hasattr(_per_thread, "context"):
        with _creation:
            _per_thread.context = z3.Context()
            # The collector may free z3's objects from any thread.
            z3.Z3_enable_concurrent_dec_ref(_per_thread.context.ref())
    return _per_thread.context


def _nlsat(context: Any) -> Any:
    """The complete method for real algebra. It is slow to make, so the context keeps it."""
    if not hasattr(context, "nlsat"):
        context.nlsat = z3.Tactic("qfnra-nlsat", context)
    return context.nlsat


def _fraction(value: Any) -> Fraction:
    text = value.as_string()
    if len(text) > _LONGEST_NUMBER:
        raise GaveUp("the solver's numbers grew too large")
    return Fraction(text)


def _term(value: Any) -> Term:
    if z3.is_bool(value):
        return build.truth(z3.is_true(value))
    if z3.is_int_value(value) or z3.is_rational_value(value):
        return build.number(_fraction(value))
    if not z3.is_algebraic_value(value):
        raise GaveUp("the solver found a world but could not give its values")
    coefficients = [int(_fraction(part)) for part in value.poly()]
    for digits in _ISOLATING_DIGITS:
        middle, slack = _fraction(value.approx(digits)), Fraction(2, 10**digits)
        with suppress(FactError):  # another root is as near
            return algebraic(coefficients, middle - slack, middle + slack)
    raise GaveUp("two roots are too close together to tell apart")


def _satisfiable(solver: Any, check: Callable[[], int] | None = None) -> bool:
    """Run a solver's check, within the time limit and open to Ctrl-C. Raises `GaveUp` where z3 cannot tell."""
    check = check or (lambda: int(solver.check().r))

    def attempt(seconds: float, run: Callable[[], int]) -> int:
        check_time()
        # With ctrl_c, z3 would swap the process's SIGINT handler in and out, from any thread.
        solver.set("timeout", int(min(seconds * 1000 + 1, _NO_TIMEOUT_MS)), "ctrl_c", False)
        return run()

    try:
        started = time.monotonic()
        outcome = attempt(min(seconds_left(), _BLOCKING_SECONDS), check)
        if outcome == z3.Z3_L_UNDEF and time.monotonic() - started >= _BLOCKING_SECONDS:
            # A context that was interrupted may still be busy, so only one that finishes is used again.
            vars(_per_thread).pop("context", None)
            outcome = attempt(seconds_left(), lambda: on_side_thread(check, solver.ctx.interrupt))
            _per_thread.context = solver.ctx
    except z3.Z3Exception as error:
        check_time()
        raise GaveUp(f"the solver failed: {error}") from error
    if outcome == z3.Z3_L_UNDEF:
        reason = solver.reason_unknown()
        is_late = seconds_left() <= 0 or reason in ("timeout", "canceled")
        raise OutOfTime if is_late else GaveUp(f"the solver gave up: {reason}")
    return bool(outcome == z3.Z3_L_TRUE)


def missed_value(domains: Domains, constraints: Sequence[Term], term: Term, low: Term, high: Term) -> Term | None:
    """Return a number strictly between `low` and `high` that `term` is in no world, if there is one."""
    value, context = build.name(PRIVATE), _context()
    ends = (build.lt(*pair) for pair in ((low, value), (value, high)) if build.INFINITY not in walk(*pair))
    inside, taken = Script(domains, one_hot=False), Script(domains, one_hot=False, quantified=True)
    for script, parts in ((inside, ends), (taken, [*constraints, build.eq(term, value)])):
        script.text(value)
        script.lines += [f"(assert {script.text(part)})" for part in parts]
    outer, inner = (z3.parse_smt2_string("\n".join(script.lines), ctx=context) for script in (inside, taken))
    own, same = (z3.Real(script.text(value), context) for script in (inside, taken))
    bound = [getattr(z3, sort)(symbol, context) for symbol, sort in taken.symbols.values()]
    solver = z3.Solver(ctx=context) if "Int" in taken.sorts else z3.Tactic("nlqsat", context).solver()
    solver.add(*outer, z3.ForAll(bound, z3.Not(z3.And(*inner, own == same))))
    return _term(solver.model().eval(own, model_completion=True)) if _satisfiable(solver) else None


class Session:
    """Constraints that can be checked again and again, with some of them switched on or off."""

    def __init__(self, domains: Domains, constraints: Sequence[Term] = ()) -> None:
        self.script, self._context = Script(domains, one_hot=True), _context()
        self._solver: Any = None
        self._method = ""
        self._lines_sent = 0
        self._switches: dict[int, Any] = {}
        self.add(*constraints)

    def add(self, *constraints: Term) -> None:
        for constraint in constraints:
            self.script.lines.append(f"(assert {self.script.text(constraint)})")

    def add_switched(self, constraints: Mapping[int, Term]) -> None:
        """Constraints that hold only when `check` names their position. Meant for linear problems."""
        for at, constraint in constraints.items():
            self._switches[at] = z3.Bool(switch := self.script.fresh("Bool"), self._context)
            self.script.lines.append(f"(assert (=> {switch} {self.script.text(constraint)}))")

    def _prepare(self) -> None:
        script, context = self.script, self._context
        if script.nonlinear:
            method = "general" if "Int" in script.sorts else "nlsat"
        else:
            method = "finite" if script.sorts <= {"Bool"} and "(ite " not in "".join(script.lines) else "linear"
        # Used incrementally, z3 swaps its complete nonlinear methods for one that gives up.
        if method != self._method or script.nonlinear:
            self._method, self._lines_sent = method, 0
            logic = {"finite": partial(z3.SolverFor, "QF_FD"), "linear": z3.SimpleSolver}.get(method, z3.Solver)
            self._solver = _nlsat(context).solver() if method == "nlsat" else logic(ctx=context)
        if self._lines_sent < len(script.lines):
            self._solver.from_string("\n".join(script.lines[self._lines_sent :]))
            self._lines_sent = len(script.lines)

    def check(self, switched_on: Sequence[int] = ()) -> bool:
        """Whether a world fits. Raises `GaveUp` where z3 cannot tell."""
        try:
            self._prepare()
        except z3.Z3Exception as error:
            raise GaveUp(f"the solver failed: {error}") from error
        switches = (z3.Ast * len(switched_on))(*(self._switches[at].ast for at in switched_on))
        arguments = self._context.ref(), self._solver.solver, len(switches), switches
        return _satisfiable(self._solver, lambda: z3.Z3_solver_check_assumptions(*arguments))

    def core(self) -> set[int]:
        """After a failed check: the positions of switched constraints that suffice for the failure."""
        positions = {term.get_id(): at for at, term in self._switches.items()}
        return {positions[term.get_id()] for term in self._solver.unsat_core()}

    def values(self) -> dict[str, Term]:
        """After a successful check: every variable's value."""
        model, context, script = self._solver.model(), self._context, self.script
        found: dict[str, Term] = {}
        for name, literals in script.literals.items():
            chosen = (value for value, literal in literals.items() if z3.is_true(model[z3.Bool(literal, context)]))
            found[name] = next(chosen)
        for name, (symbol, sort) in script.symbols.items():
            if name not in found and name[0] != PRIVATE:
                found[name] = _term(model.eval(getattr(z3, sort)(symbol, context), model_completion=True))
                if script.domains[name].kind == "choice":
                    found[name] = build.word(list(script.words)[int(found[name].atom)])
        return found

    def linear_infimum(self, term: Term) -> Term | None:
        """z3's word on the greatest lower bound, for the caller to verify."""
        objective = self.script.text(term)
        if self.script.nonlinear:
            return None
        optimizer = z3.Optimize(ctx=self._context)
        optimizer.from_string("\n".join([*self.script.lines, f"(minimize {objective})"]))
        with suppress(GaveUp):
            if _satisfiable(optimizer):
                infinite, finite, _ = z3.OptimizeObjective(optimizer, 0, False).lower_values()
                return None if _fraction(infinite) else _term(finite)
        return None


def has_pi(*terms: Term) -> bool:
    return any(node.op == "pi" for node in walk(*terms))


def _at(term: Term, pi: Term) -> Term:
    return pi if term.op == "pi" else build.rebuild(term, [_at(arg, pi) for arg in term.args])


def values_around_pi(domains: Domains, constraints: Sequence[Term]) -> dict[str, Term] | None:
    """Return values that fit wherever pi is within its bounds, or None if no values fit anywhere within them."""
    whole, (low, high) = build.all_of(*constraints), map(build.number, intervals.PI)

    def can_hold(condition: Term) -> bool:
        return Session(domains, [_at(condition, _NEAR_PI), build.between(low, _NEAR_PI, high)]).check()

    if not can_hold(whole):
        return None
    at_both_ends = Session(domains, [_at(whole, low), _at(whole, high)])
    if at_both_ends.check() and not can_hold(build.negate(build.substitute(whole, found := at_both_ends.values()))):
        return found
    raise GaveUp("bounds on pi do not settle these facts, and they cannot be solved around it")


def isolated(equation: Term, names: Sequence[str]) -> tuple[str, Term] | None:
    """Return one of the names and its formula, if the equation is linear, quadratic or a pure power in it."""
    rows = {}
    for name in names:
        with suppress(FactError):  # it is no polynomial in this name
            rows[name] = coefficients(equation.args[0] - equation.args[1], name)
    for name, (constant, *higher) in sorted(rows.items(), key=lambda pair: len(pair[1])):
        degree = len(higher)
        if not degree or intervals.settled(build.ne(higher[-1], 0)) is not build.TRUE:
            continue
        # A new unknown's sign chooses between the two roots.
        sign = build.ONE if degree % 2 else build.ite(build.le(0, build.name(f"{name}{PRIVATE}sign")), 1, -1)
        if all(part == build.ZERO for part in higher[:-1]):
            return name, sign * (-constant / higher[-1]) ** (build.ONE / degree)
        if degree == 2:
            return name, (sign * build.root(higher[0] ** 2 - 4 * higher[1] * constant) - higher[0]) / (2 * higher[1])
    return None
