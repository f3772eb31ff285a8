"""Terms as SMT-LIB text: what z3 is given, and what is exported for other solvers."""

import re
from fractions import Fraction
from itertools import combinations, compress

from reasoner._runtime import GaveUp, check_time
from reasoner._terms import build
from reasoner._terms.domains import PRIVATE, Domains
from reasoner._terms.sums import common_denominator, linear_form
from reasoner._terms.term import CONSTANT_OPS, VARIABLE_OPS, Term

MAX_ONE_HOT = 64
_LONGEST_INLINE = 2000
_MOST_WEIGHT = 2**24
_SIMPLE_NAME = re.compile(r"[\w.]+", re.ASCII)
# An expression's text and its SMT sort.
Typed = tuple[str, str]


def _numeral(value: Fraction, sort: str) -> str:
    size = abs(value)
    text = f"{size.numerator}" if sort == "Int" else f"{size.numerator}.0"
    text = text if size.denominator == 1 else f"(/ {text} {size.denominator}.0)"
    return text if value >= 0 else f"(- {text})"


def _applied(operator: str, parts: list[str], empty: str = "") -> str:
    if len(parts) < 2:
        return parts[0] if parts else empty
    return f"({operator} {' '.join(parts)})"


class Script:
    """Translates terms, and collects in `lines` the declarations that they need.

    With `one_hot`, a small finite variable is a Boolean for each value, so that all-different puzzles become
    plain satisfiability; it gets an integer twin only if it is used in arithmetic. That encoding is z3's own.
    So are the pseudo-Boolean constraints that `counting` allows, which its solver for real algebra cannot take.
    With `quantified`, the text can stand under a quantifier: it has no division or choice, and its symbols are its own.
    """

    def __init__(self, domains: Domains, *, one_hot: bool, counting: bool = False, quantified: bool = False) -> None:
        self.domains, self.one_hot, self.counting, self.quantified = domains, one_hot, counting, quantified
        self.lines: list[str] = []
        self.symbols: dict[str, Typed] = {}
        self.literals: dict[str, dict[Term, str]] = {}
        self.words: dict[str, int] = {}
        self.sorts: set[str] = set()
        self.nonlinear = False
        self._has_arithmetic = False
        self._texts: dict[Term, Typed] = {}
        self._bits: dict[Term, str] = {}
        self._made = 0

    @property
    def is_clausal(self) -> bool:
        """Whether it is all Booleans so far, and so is for a SAT solver."""
        return self.sorts <= {"Bool"} and not self._has_arithmetic

    def by_value(self, name: str) -> dict[Term, str] | None:
        """Return the literal for each value of a variable, if it is made of Booleans."""
        if (variable := self.domains.variable(name)).op == "flag":
            return {build.FALSE: f"(not {self.text(variable)})", build.TRUE: self.text(variable)}
        return self._by_value(variable) if self._is_listable(variable) else None

    def text(self, term: Term) -> str:
        return self.typed(term)[0]

    def typed(self, term: Term) -> Typed:
        found = self._texts.get(term)
        if found is None:
            text, sort = found = self._translated(term)
            if len(text) > _LONGEST_INLINE:
                check_time()
                found = self._new_name("t"), sort
                self.lines.append(f"(define-fun {found[0]} () {sort} {text})")
            self._texts[term] = found
        return found

    def _new_name(self, prefix: str) -> str:
        self._made += 1
        return f"{prefix}!{self._made}"

    def fresh(self, sort: str, symbol: str | None = None) -> str:
        symbol = symbol or self._new_name("q" if self.quantified else "k")
        self.lines.append(f"(declare-const {symbol} {sort})")
        self.sorts.add(sort)
        return symbol

    def _assert(self, text: str) -> None:
        self.lines.append(f"(assert {text})")

    def _variable(self, name: str) -> Typed:
        if name not in self.symbols:
            domain = self.domains[name]
            sort = {"real": "Real", "boolean": "Bool"}.get(domain.kind, "Int")
            symbol = self.fresh(sort, f"v.{name}" if _SIMPLE_NAME.fullmatch(name) else None)
            self.symbols[name] = symbol, sort
            if domain.kind == "choice":
                self._assert(_applied("or", [f"(= {symbol} {self.text(word)})" for word in domain.values()], "false"))
            for operator, end in ((">=", domain.low), ("<=", domain.high)):
                if end is not None:
                    self._assert(f"({operator} {symbol} {_numeral(Fraction(end), sort)})")
            self._link(name)
        return self.symbols[name]

    def _link(self, name: str) -> None:
        if name in self.symbols and name in self.literals:
            for value, literal in self.literals[name].items():
                self._assert(f"(= {literal} (= {self.symbols[name][0]} {self.text(value)}))")

    def _is_listable(self, term: Term) -> bool:
        if term.op in ("name", "pick"):
            return self.one_hot and (self.domains[term.atom].size or MAX_ONE_HOT + 1) <= MAX_ONE_HOT
        return term.op in CONSTANT_OPS and term.sort != "truth"

    def _by_value(self, term: Term) -> dict[Term, str]:
        """For each value that a listable term can take, the Boolean that says it does."""
        if term.op in CONSTANT_OPS:
            return {term: "true"}
        if term.atom not in self.literals:
            self.literals[term.atom] = literals = {v: self.fresh("Bool") for v in self.domains[term.atom].values()}
            self._assert(_applied("or", list(literals.values())))
            self._assert(self._at_most_one(list(literals.values()), pairwise=term.op == "pick"))
            self._link(term.atom)
        return self.literals[term.atom]

    def _at_most_one(self, literals: list[str], *, pairwise: bool) -> str:
        # The solver for real algebra has no cardinality constraints, and words do turn up beside it.
        if pairwise or len(literals) < 3:
            return _applied("and", [f"(not (and {a} {b}))" for a, b in combinations(literals, 2)], "true")
        return f"((_ at-most 1) {' '.join(literals)})"

    def _listed_comparison(self, term: Term) -> str:
        if term.op == "eq" and term.args[1].op in CONSTANT_OPS:
            return self._by_value(term.args[0]).get(term.args[1], "false")  # a bare literal can be assumed as it is
        takers: dict[Term, list[str]] = {}
        for arg in term.args:
            for value, literal in self._by_value(arg).items():
                takers.setdefault(value, []).append(literal)
        if term.op == "eq":
            return _applied("or", [_applied("and", both) for both in takers.values() if len(both) == 2], "false")
        if len(takers) < len(term.args):
            return "false"
        parts = [self._at_most_one(some, pairwise=term.args[0].sort == "word") for some in takers.values()]
        if len(takers) == len(term.args):
            parts += [_applied("or", some) for some in takers.values()]
        return _applied("and", parts)

    def _weighed_conditions(self, term: Term) -> str | None:
        """A comparison of sums of conditions, as a pseudo-Boolean constraint."""
        if term.args[0].sort != "number":
            return None
        weights, constant = linear_form(*term.args)
        if not weights or any(part.sort != "truth" for part in weights):
            return None
        scale = common_denominator(constant, *weights.values())
        whole = {part: int(weight * scale) for part, weight in weights.items()}
        limit = -int(constant * scale) - (term.op == "lt") - sum(min(weight, 0) for weight in whole.values())
        if (total := sum(map(abs, whole.values()))) > _MOST_WEIGHT:
            return None
        if not 0 <= limit <= total:
            return str(limit > 0 and term.op != "eq").lower()
        literals = (self.text(part if weight > 0 else build.negate(part)) for part, weight in whole.items())
        sizes = " ".join(str(abs(weight)) for weight in whole.values())
        weighed = f"((_ {'pbeq' if term.op == 'eq' else 'pble'} {limit} {sizes}) {' '.join(literals)})"
        if not 1 < limit < total - 1:
            return weighed
        # Search is lost among totals, as in a roster with too few staff. Stated in reals too, they fall to the simplex.
        shares = (f"(* {_numeral(Fraction(weight), 'Real')} {self._bit(part)})" for part, weight in weights.items())
        gap = _applied("+", [_numeral(Fraction(constant), "Real"), *shares])
        self._assert(f"(= ({term.operator.smt} {gap} 0.0) {weighed})")
        return weighed

    def _bit(self, condition: Term) -> str:
        """Return a real that is 1 where the condition holds, and 0 where it does not."""
        if condition not in self._bits:
            holds, bit = self.text(condition), self.fresh("Real")
            self._assert(f"(and (<= 0.0 {bit} 1.0) (= {holds} (>= {bit} 1.0)) (= {holds} (not (<= {bit} 0.0))))")
            self._bits[condition] = bit
        return self._bits[condition]

    def _listed_bound(self, term: Term) -> str | None:
        """A bound on one small variable, as the values that it leaves."""
        variable, limit = sorted(term.args, key=lambda side: side.op == "number")
        if variable.op != "name" or limit.op != "number" or variable.atom not in self.literals:
            return None
        fits = (build.substitute(term, {variable.atom: value}).atom for value in self.literals[variable.atom])
        return _applied("or", list(compress(self.literals[variable.atom].values(), fits)), "false")

    def _alike(self, terms: tuple[Term, ...], *, real: bool) -> tuple[list[str], str]:
        """The terms in one sort: integers become reals if a real is among them. A condition beside them stays one."""
        parts = [self.typed(term) for term in terms]
        if not real and all(sort != "Real" for _, sort in parts):
            return [text for text, _ in parts], parts[-1][1]
        return [self.text(term) if term.sort == "truth" else self._real(term) for term in terms], "Real"

    def _real(self, term: Term) -> str:
        if term.op == "number":
            return _numeral(term.atom, "Real")
        if term.op == "count":
            return _applied("+", [f"(ite {self.text(arg)} 1.0 0.0)" for arg in term.args])
        text, sort = self.typed(term)
        self.sorts.add("Real")
        return text if sort == "Real" else f"(to_real {text})"

    def _translated(self, term: Term) -> Typed:
        op, args, row = term.op, term.args, term.operator
        if op in ("eq", "distinct") and all(map(self._is_listable, args)):
            return self._listed_comparison(term), "Bool"
        if self.counting and op in ("eq", "le", "lt") and (weighed := self._weighed_conditions(term)):
            return weighed, "Bool"
        if op in ("le", "lt") and (bound := self._listed_bound(term)):
            return bound, "Bool"
        self._has_arithmetic |= op in ("ite", "count")
        self.nonlinear |= row.whole == "never" or (op == "mul" and sum(arg.op != "number" for arg in args) > 1)
        if row.smt and not (self.quantified and row.satisfies and term.sort == "number"):
            parts, sort = self._alike(args, real=row.whole == "never")
            gives = "Bool" if term.sort == "truth" else "Int" if row.whole == "always" else sort
            self.sorts.update(["Int"] if row.whole == "always" else [])
            if isinstance(row.smt, str):
                return f"({row.smt} {' '.join(parts)})", gives
            if sort in row.smt:
                return row.smt[sort].format(*parts), gives
        if row.means:
            return self.typed(row.means(*args, *term.atoms))
        if row.satisfies:
            value = build.name(self._new_name(PRIVATE))
            self._assert(self.text(row.satisfies(value, *args, *term.atoms)))
            return self.typed(value)
        return self._leaf(term)

    def _leaf(self, term: Term) -> Typed:
        if term.op == "number":
            sort = "Int" if term.atom.denominator == 1 else "Real"
            return _numeral(term.atom, sort), sort
        if term.op == "truth":
            return str(term.atom).lower(), "Bool"
        if term.op == "word":
            return str(self.words.setdefault(term.atom, len(self.words))), "Int"
        if term.op not in VARIABLE_OPS:
            raise GaveUp(f"{term} is not an algebraic number, so it cannot be reasoned about beside unknowns")
        return self._variable(term.atom)
