"""Finds names and words that are probably misspelt: most of them only for `strict`."""

from collections.abc import Iterable, Sequence

from reasoner._runtime import FactError, quoted
from reasoner._terms import Domains, Term, walk
from reasoner.facts.base import Scope
from reasoner.facts.fields import offer


def check_declared(scope: Scope, names: Iterable[str]) -> None:
    """Refuse a name that no fact declares."""
    if strangers := {name for name in names if name not in scope.declarers}:
        strangers.difference_update(*(value.names for value in scope.objects.values()))
    if strangers:
        known = [*scope.declarers, *(word for domain in scope.domains.values() for word in domain.words)]
        raise FactError(f"{quoted(min(strangers))} is not declared{offer(min(strangers), known)}", "undeclared")


def check_not_arrays(domains: Domains, names: Iterable[str]) -> None:
    """Refuse the bare name of a declared array: as one more unknown it would quietly pose another problem."""
    if strangers := {name for name in names if name not in domains}:
        for entry in (entry for entry in domains if entry.partition("[")[0] in strangers):
            stem = quoted(entry.partition("[")[0])
            raise FactError(f"{stem} is an array: in text, name its entries, such as {entry}", "ambiguous")


def check_words(domains: Domains, terms: Sequence[Term]) -> None:
    """Refuse a word that is compared with variables of which none can take it."""
    for node in walk(*terms):
        if node.op == "table":
            groups = [(one, *(row[at] for row in node.atom)) for at, one in enumerate(node.args)]
        else:
            groups = [node.args] if node.op in ("eq", "distinct") else []
        for group in groups:
            names = [one.atom for one in group if one.op == "pick"]
            known = [word for name in names for word in domains[name].words]
            for word in (one.atom for one in group if names and one.op == "word" and one.atom not in known):
                raise FactError(f"{' or '.join(names)} cannot be {quoted(word)}{offer(word, known)}", "undeclared")
