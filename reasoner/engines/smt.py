"""z3 as the decision procedure. It gives back terms, which pickle and cross threads; its own objects do neither.

z3 knows only algebraic numbers, so in place of pi it is given proven bounds on it.
"""

import math
import os
import re
import threading
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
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
_BLOCKING_SECONDS, _BLOCKING_STEPS = 0.1, 200_000
_ISOLATING_DIGITS = (40, 400, 1200)
_LONGEST_NUMBER = 4000  # Python will not read much longer integers
_LITERAL = re.compile(r"(v\.|k!)\S+|\(not (v\.|k!)\S+\)")
_per_thread = threading.local()
_creation = threading.Lock()
Assignment = Mapping[str, Term]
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


def _satisfiable(solver: Any, check: Callable[[], int] | None = None, *, is_clausal: bool = False) -> bool:
    """Run a solver's check, within the time limit and open to Ctrl-C. Raises `GaveUp` where z3 cannot tell."""
    check = check or (lambda: int(solver.check().r))

    def attempt(seconds: float, run: Callable[[], int], steps: int = 0) -> int:
        check_time()
        if getattr(solver, "limits", None) != (seconds, steps):
            # With ctrl_c, z3 would swap the process's SIGINT handler in and out, from any thread.
            solver.set("timeout", int(min(seconds * 1000 + 1, _NO_TIMEOUT_MS)), "ctrl_c", False, "rlimit", steps)
            solver.limits = seconds, steps
        try:
            return run()
        except z3.Z3Exception as error:
            if "canceled" not in str(error):
                raise
            return int(z3.Z3_L_UNDEF)

    try:
        started = time.monotonic()
        # z3's timer needs a thread, which costs more than a quick check. A SAT solver's steps are as good a measure.
        if by_steps := is_clausal and seconds_left() > _BLOCKING_SECONDS:
            outcome = attempt(math.inf, check, _BLOCKING_STEPS)
        else:
            outcome = attempt(min(seconds_left(), _BLOCKING_SECONDS), check)
        if outcome == z3.Z3_L_UNDEF and (by_steps or time.monotonic() - started >= _BLOCKING_SECONDS):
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


class Elsewhere(Exception):
    """What z3 found can be read only in the thread, and the context, in which it was found."""


class Session:
    """Constraints that can be checked again and again, each time under other assumptions."""

    def __init__(self, domains: Domains, constraints: Sequence[Term] = (), assumable: Sequence[Term] = ()) -> None:
        names = set[str]().union(*[one.names for one in (*constraints, *assumable)])
        is_discrete = bool(names) and all(domains[name].kind != "real" for name in names)
        self.script, self._context = Script(domains, one_hot=True, counting=is_discrete), _context()
        self._solver: Any = None
        self._method = ""
        self._lines_sent = 0
        # The Boolean that switches each assumed condition on, as text; and z3's own form of such texts.
        self.switches: dict[Term, str] = {}
        self._made: dict[str, Any] = {}
        self._last: dict[str, Term] = {}
        self.add(*constraints)
        for condition in assumable:
            self.switch(condition)

    def add(self, *constraints: Term) -> None:
        for constraint in constraints:
            self.script.lines.append(f"(assert {self.script.text(constraint)})")

    def switch(self, condition: Term) -> str:
        """Make a condition ready to be assumed. Assumptions are meant for linear problems."""
        if condition not in self.switches:
            if not _LITERAL.fullmatch(text := self.script.text(condition)):
                self.script.lines.append(f"(assert (=> {(switch := self.script.fresh('Bool'))} {text}))")
                text = switch
            self.switches[condition] = text
        return self.switches[condition]

    def _constant(self, text: str, sort: str = "Bool") -> Any:
        """Return z3's own form of a symbol, a denied one, or `true`. Its C functions are several times quicker."""
        if (made := self._made.get(text)) is None:
            context = self._context.ref()
            if text.startswith("(not "):
                found = z3.Z3_mk_not(context, self._constant(text[5:-1]).ast)
            elif text == "true":
                found = z3.Z3_mk_true(context)
            else:
                kind = getattr(z3, f"Z3_mk_{sort.lower()}_sort")(context)
                found = z3.Z3_mk_const(context, z3.Z3_mk_string_symbol(context, text), kind)
            made = self._made[text] = z3.ExprRef(found, self._context)
            made.declaration = z3.Z3_get_app_decl(context, found)
        return made

    def prepare(self) -> None:
        """Send z3 what it does not have yet."""
        script, context = self.script, self._at_home()
        if script.nonlinear:
            method = "general" if "Int" in script.sorts or script.counting else "nlsat"
        else:
            method = "finite" if script.is_clausal else "linear"
        # Used incrementally, z3 swaps its complete nonlinear methods for one that gives up.
        if method != self._method or script.nonlinear:
            self._method, self._lines_sent = method, 0
            logic = {"finite": partial(z3.SolverFor, "QF_FD"), "linear": z3.SimpleSolver}.get(method, z3.Solver)
            self._solver = _nlsat(context).solver() if method == "nlsat" else logic(ctx=context)
        if self._lines_sent < len(script.lines):
            try:
                self._solver.from_string("\n".join(script.lines[self._lines_sent :]))
            except z3.Z3Exception as error:
                raise GaveUp(f"the solver failed: {error}") from error
            self._lines_sent = len(script.lines)

    def check(self, assumed: Sequence[Term] = ()) -> bool:
        """Whether a world fits. Raises `GaveUp` where z3 cannot tell."""
        texts = list(map(self.switch, assumed))
        self.prepare()
        switches = (z3.Ast * len(texts))(*(self._constant(text).ast for text in texts))
        arguments = self._context.ref(), self._solver.solver, len(switches), switches
        check = partial(z3.Z3_solver_check_assumptions, *arguments)
        return _satisfiable(self._solver, check, is_clausal=self._method == "finite")

    def core(self, assumed: Sequence[Term]) -> list[Term]:
        """After a failed check: those of its assumptions that suffice for the failure."""
        found = {term.get_id() for term in self._solver.unsat_core()}
        return [one for one in assumed if self._constant(self.switches[one]).get_id() in found]

    def values_left(self, names: Iterable[str], assumed: Sequence[Term]) -> dict[str, list[Term]]:
        """Return the possible values of the variables that are made of Booleans. The assumptions must fit.

        With any arithmetic it returns none, as z3 then misses some consequences.
        """
        listed = {name: literals for name in names if (literals := self.script.by_value(name))}
        texts = list(map(self.switch, assumed))
        if not self.script.is_clausal:
            return {}
        self.prepare()
        context = self._context.ref()
        given, asked, found = (z3.AstVector(ctx=self._context) for _ in range(3))
        wanted = (text for some in listed.values() for text in some.values() if not text.startswith("(not "))
        for vector, members in ((given, texts), (asked, wanted)):
            for text in members:
                z3.Z3_ast_vector_push(context, vector.vector, self._constant(text).ast)
        arguments = context, self._solver.solver, given.vector, asked.vector, found.vector
        _satisfiable(self._solver, partial(z3.Z3_solver_get_consequences, *arguments), is_clausal=True)
        # Each consequence is an implication from some of the assumptions.
        implications = (z3.Z3_ast_vector_get(context, found.vector, at) for at in range(len(found)))
        forced = {z3.Z3_get_app_arg(context, one, 1).value for one in implications}

        def is_left(text: str) -> bool:
            return self._constant(text[5:-1] if text.startswith("(not ") else f"(not {text})").ast.value not in forced

        return {name: [value for value, text in some.items() if is_left(text)] for name, some in listed.items()}

    def _at_home(self) -> Any:
        """Return this thread's context, and begin afresh if it is another than before."""
        if self._context is not _context():
            self._context, self._made, self._method = _context(), {}, ""
        return self._context

    def reader(self, solver: Any = None) -> Callable[[str], Term | None]:
        """After a successful check: a function from a variable to its value, if that matters."""
        model, script, context = (self._solver if solver is None else solver).model(), self.script, self._context
        true = self._constant("true")

        def holds(text: str) -> bool:
            found = z3.Z3_model_get_const_interp(context.ref(), model.model, self._constant(text).declaration)
            return bool(found.value == true.ast.value)

        def read(name: str) -> Term | None:
            if context is not self._context or context is not _context():
                raise Elsewhere
            if name not in met:
                return None
            if name in listed:
                # From one check to the next most values stay.
                literals = script.literals[name]
                if name not in self._last or not holds(literals[self._last[name]]):
                    self._last[name] = next(value for value, literal in literals.items() if holds(literal))
                return self._last[name]
            symbol, sort = script.symbols[name]
            if sort == "Bool":
                return build.truth(holds(symbol))
            value = _term(model.eval(self._constant(symbol, sort), model_completion=True))
            return build.word(list(script.words)[int(value.atom)]) if script.domains[name].kind == "choice" else value

        # Later checks can bring more variables.
        listed = set(script.literals)
        met = listed.union(script.symbols)
        return read

    def values(self, solver: Any = None) -> dict[str, Term]:
        """After a successful check: every variable's value."""
        read, names = self.reader(solver), {**self.script.literals, **self.script.symbols}
        return {name: value for name in names if name[0] != PRIVATE and (value := read(name))}

    def cheapest(self, costs: Iterable[tuple[Term, int]]) -> dict[str, Term] | None:
        """Return a world in which the conditions that hold cost least, by MaxSAT. The constraints must be linear."""
        wishes = [f"(assert-soft (not {self.script.text(one)}) :weight {cost})" for one, cost in costs]
        optimizer = self._optimizer(wishes)
        return self.values(optimizer) if _satisfiable(optimizer) else None

    def _optimizer(self, aims: Sequence[str]) -> Any:
        optimizer = z3.Optimize(ctx=self._at_home())
        optimizer.from_string("\n".join([*self.script.lines, *aims]))
        return optimizer

    def linear_infimum(self, term: Term) -> Term | None:
        """z3's word on the greatest lower bound, for the caller to verify."""
        objective = self.script.text(term)
        if self.script.nonlinear:
            return None
        optimizer = self._optimizer([f"(minimize {objective})"])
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
