"""The conditions that divisions and roots bring.

A comparison with an undefined side neither holds nor fails, so `1/x > 0` and `not 1/x > 0` both rule out
x = 0, while `x = 0 or 1/x > 0` does not.
"""

from __future__ import annotations

from reasoner._terms import Term
from reasoner._terms.build import TRUE, all_of, any_of, negate


def holds(condition: Term, wanted: bool = True) -> Term:
    """A condition, true exactly where `condition` is defined and comes out as `wanted`."""
    plain = condition if wanted else negate(condition)
    if not condition.partial:
        return plain
    if condition.op == "not":
        return holds(condition.args[0], not wanted)
    if condition.op in ("and", "or"):
        join = all_of if (condition.op == "and") == wanted else any_of
        return join(*(holds(arg, wanted) for arg in condition.args))
    return all_of(defined(condition), plain)


def defined(term: Term) -> Term:
    """The condition under which `term` has a value."""
    if not term.partial:
        return TRUE
    if term.op in ("and", "or"):
        return any_of(holds(term), holds(term, False))
    if term.op == "ite":
        condition, then, otherwise = term.args
        return any_of(all_of(holds(condition), defined(then)), all_of(holds(condition, False), defined(otherwise)))
    own = term.operator.defined
    return all_of(*map(defined, term.args), own(*term.args, *term.atoms) if own else TRUE)
