"""z3 as the decision procedure. Nothing of z3's leaves this file, so results pickle and cross threads."""

from __future__ import annotations

import os
import threading
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

import z3

from reasoner._runtime.deadline import GaveUp, OutOfTime, check_time, seconds_left
from reasoner._terms import Term, build
from reasoner._terms.algebraic import algebraic
from reasoner.engines.smtlib import Script
from reasoner.facts.scope import Scope

_NO_TIMEOUT_MS = 2**32 - 1
_ISOLATING_DIGITS = 40
_LONGEST_NUMBER = 4000  # Python will not read much longer integers

_per_thread = threading.local()
_creation = threading.Lock()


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
            _per_thread.nlsat = z3.Tactic("qfnra-nlsat", _per_thread.context)
    return _per_thread.context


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
    middle, slack = _fraction(value.approx(_ISOLATING_DIGITS)), Fraction(2, 10**_ISOLATING_DIGITS)
    return algebraic([int(_fraction(part)) for part in value.poly()], middle - slack, middle + slack)


def _limit_time(solver: Any) -> None:
    check_time()
    solver.set("timeout", int(min(seconds_left() * 1000 + 1, _NO_TIMEOUT_MS)))


class Session:
    """Constraints that can be checked again and again, with some of them switched on or off."""

    def __init__(self, scope: Scope, constraints: Sequence[Term] = ()) -> None:
        self.script = Script(scope, one_hot=True)
        self._solver: Any = None
        self._method = ""
        self._lines_sent = 0
        self._switches: list[str] = []
        self._switch_terms: list[Any] = []
        self.add(*constraints)

    def add(self, *constraints: Term) -> None:
        for constraint in constraints:
            self.script.lines.append(f"(assert {self.script.text(constraint)})")

    def add_switched(self, constraints: Sequence[Term]) -> None:
        """Constraints that hold only when `check` names their position. Meant for linear problems."""
        for constraint in constraints:
            self._switches.append(switch := self.script.fresh("Bool"))
            self._switch_terms.append(z3.Bool(switch, _context()))
            self.script.lines.append(f"(assert (=> {switch} {self.script.text(constraint)}))")

    def _prepare(self) -> None:
        script, context = self.script, _context()
        if script.nonlinear:
            method = "general" if "Int" in script.sorts else "nlsat"
        else:
            method = "finite" if script.sorts <= {"Bool"} and "(ite " not in "".join(script.lines) else "linear"
        # Used incrementally, z3 swaps its complete nonlinear methods for one that gives up.
        if method != self._method or script.nonlinear:
            self._method, self._lines_sent = method, 0
            self._solver = {
                "general": lambda: z3.Solver(ctx=context),
                "nlsat": lambda: _per_thread.nlsat.solver(),
                "finite": lambda: z3.SolverFor("QF_FD", ctx=context),
                "linear": lambda: z3.SimpleSolver(ctx=context),
            }[method]()
            # z3 would otherwise swap the process's SIGINT handler in and out, from any thread.
            self._solver.set("ctrl_c", False)
        if self._lines_sent < len(script.lines):
            self._solver.from_string("\n".join(script.lines[self._lines_sent :]))
            self._lines_sent = len(script.lines)
        _limit_time(self._solver)

    def check(self, switched_on: Sequence[int] = ()) -> bool:
        """Whether a world fits. Raises `GaveUp` where z3 cannot tell."""
        try:
            self._prepare()
            switches = (z3.Ast * len(switched_on))(*(self._switch_terms[at].ast for at in switched_on))
            outcome = z3.Z3_solver_check_assumptions(_context().ref(), self._solver.solver, len(switches), switches)
        except z3.Z3Exception as error:
            check_time()
            raise GaveUp(f"the solver failed: {error}") from error
        if outcome == z3.Z3_L_UNDEF:
            reason = self._solver.reason_unknown()
            raise (
                OutOfTime
                if seconds_left() <= 0 or reason in ("timeout", "canceled")
                else GaveUp(f"the solver gave up: {reason}")
            )
        return bool(outcome == z3.Z3_L_TRUE)

    def core(self) -> set[int]:
        """After a failed check: the positions of switched constraints that suffice for the failure."""
        positions = {term.get_id(): at for at, term in enumerate(self._switch_terms)}
        return {positions[term.get_id()] for term in self._solver.unsat_core()}

    def values(self) -> dict[str, Term]:
        """After a successful check: every variable's value."""
        model, context, script = self._solver.model(), _context(), self.script
        found: dict[str, Term] = {}
        for name, literals in script.literals.items():
            chosen = (value for value, literal in literals.items() if z3.is_true(model[z3.Bool(literal, context)]))
            found[name] = next(chosen)
        for name, (symbol, sort) in script.symbols.items():
            if name not in found:
                found[name] = _term(model.eval(getattr(z3, sort)(symbol, context), model_completion=True))
                if script.scope.domain(name).kind == "choice":
                    found[name] = build.word(list(script.words)[int(found[name].atom)])
        return found

    def linear_infimum(self, term: Term) -> Term | None:
        """z3's word on the greatest lower bound, for the caller to verify."""
        objective = self.script.text(term)
        if self.script.nonlinear:
            return None
        optimizer = z3.Optimize(ctx=_context())
        optimizer.from_string("\n".join([*self.script.lines, f"(minimize {objective})"]))
        _limit_time(optimizer)
        if optimizer.check() != z3.sat:
            return None
        infinite, finite, _ = z3.OptimizeObjective(optimizer, 0, False).lower_values()
        return None if _fraction(infinite) else _term(finite)
