"""A problem with chances, compiled once and then run on whole batches of probability tables."""

import numbers
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from reasoner._problem import TOO_DEEP, Problem
from reasoner._runtime import FactError, GaveUp, time_limit
from reasoner._terms import exact, value_of
from reasoner.engines.definitions import Reduced, assembled
from reasoner.engines.elimination.backend import decoded, open_edges
from reasoner.engines.elimination.circuit import Circuit, Spelling
from reasoner.engines.elimination.trellis import Floats, Trellis, first_bad_row, logarithm
from reasoner.facts import Query, fields
from reasoner.facts.chances import ROUNDING_SLACK
from reasoner.facts.given import Facts, Queries, as_facts

__all__ = ["CompiledProblem"]

# A given number with more values than this is matched digit by digit, where its definition allows.
_WORTH_SPELLING = 1000

Tables = ArrayLike | Mapping[str, ArrayLike]
Given = Mapping[str, Iterable[Any]]


class CompiledProblem:
    """The facts' structure, with the probabilities of their `Chance`s left to be filled in row by row.

    `facts` and `query` are as for `solve`, and `timeout` limits the compiling. `given` names the variables whose values
    come with each row, as its evidence. `variables` is the names of the chances that have no parents (the others keep
    their own tables), and `values` the query's possible values.

    Every method takes `tables`: an array (rows, variables, values) in the order of `variables`, or a mapping from
    names to arrays (rows, values), where a chance that is left out keeps its own probabilities. `given` maps each
    given name to its values, one a row; None stands for a value that is not known.

    >>> from reasoner.facts import Chance
    >>> coins = [Chance(name, [0.5, 0.5]) for name in "ab"]
    >>> heads = CompiledProblem(coins, "a + b")
    >>> heads.values, heads.distribution([[[0.5, 0.5], [0.0, 1.0]]])
    ((0, 1, 2), array([[0. , 0.5, 0.5]]))
    """

    variables: tuple[str, ...]
    given: tuple[str, ...]
    values: tuple[Any, ...]

    def __init__(
        self, facts: Facts, query: Queries = None, *, given: str | Iterable[str] = (), timeout: float | None = 60.0
    ) -> None:
        self.given = tuple(dict.fromkeys(fields.names(given)))
        try:
            with time_limit(timeout):
                self._compile(Problem.of(as_facts(facts, query)))
        except RecursionError:
            raise FactError(TOO_DEEP, "too_large") from None
        except GaveUp as stop:
            raise FactError(f"the problem cannot be compiled: {stop}", "too_large") from None

    def _compile(self, problem: Problem) -> None:
        asked = problem.asked if problem.scope.facts_of(Query) else None
        if problem.maze:
            raise FactError("a maze cannot be compiled", "unsupported")
        if asked and any(goal.kind != "value" for goal in problem.goals):
            raise FactError("only a value can be asked of a compiled problem", "bad_query")
        reduced = Reduced(problem if asked else problem.asking([]), self.given)
        if not reduced.chances:
            raise FactError("there is no Chance among the facts", "bad_fact")
        if both := [name for name in self.given if name in reduced.chances]:
            raise FactError(f"{both[0]} has chances, so it cannot be given; give it a table of 0 and 1", "bad_fact")
        circuit = Circuit(reduced, every_value=True)
        self._spellings: dict[str, Spelling] = {}
        early = {}
        for name in (name for name in self.given if name in reduced.definitions):
            term = reduced.definitions[name]
            if any(map(reduced.is_free, term.names)):
                raise FactError(f"the facts do not settle {name}, so it cannot be given", "bad_fact")
            if (spelling := circuit.spelling(term)) and spelling.places[-1] >= _WORTH_SPELLING:
                circuit.spell(term, spelling)
                self._spellings[name] = spelling
            else:
                early[name] = circuit.output(term)
        outputs = [circuit.output(term) for term in reduced.asked]
        gates = {name: output.gate for name, output in early.items()}
        self._trellis = trellis = Trellis(circuit.layers(gates, [gate for gate, _ in outputs]))
        if open_edges(trellis, outputs).any():
            raise FactError("the facts would leave the query open even if every chance were pinned", "bad_query")
        answers = trellis.layers[-1].entries
        self.values = tuple(assembled(asked, iter(decoded(outputs, row))) for row in answers) if asked else ()
        self._priors = {name: np.array(one.probabilities) for name, one in reduced.chances.items() if not one.given}
        self.variables, self._fixed = tuple(self._priors), self._priors | circuit.table_weights(trellis.layers)
        self._can_be_unknown = set() if trellis.loose else {*early, *self._spellings}
        self._choices: dict[str, dict[Any, int]] = {}
        for layer in trellis.layers:
            if layer.name in self.given:
                output = early.get(layer.name)
                terms = circuit.values.get(layer.name, [])
                values = [output.decode(entry) for (entry,) in layer.entries] if output else map(value_of, terms)
                self._choices[layer.name] = {_key(value): at for at, value in enumerate(values)}

    def distribution(self, tables: Tables, given: Given | None = None) -> Floats:
        """The probability of each of `values` in each row, given its evidence; all zero if that is impossible."""
        if not self.values and not self._trellis.is_empty:
            raise FactError("the problem was compiled without a query", "bad_query")
        return self._trellis.distribution(*self._inputs(tables, given))[0]

    def log_evidence(self, tables: Tables, given: Given | None = None) -> Floats:
        """The natural logarithm of the probability that the facts hold in each row."""
        return self._trellis.distribution(*self._inputs(tables, given))[1]

    def gradient(self, tables: Tables, given: Given | None = None) -> Floats | dict[str, Floats]:
        """The derivative of `log_evidence` by each entry of the tables, in their form; zero in an impossible row."""
        return self._derived(tables, given, posterior=False)

    def posteriors(self, tables: Tables, given: Given | None = None) -> Floats | dict[str, Floats]:
        """Each variable's probabilities given the row's evidence, in the tables' form; zero in an impossible row."""
        return self._derived(tables, given, posterior=True)

    def _derived(self, tables: Tables, given: Given | None, *, posterior: bool) -> Floats | dict[str, Floats]:
        log_weights = logarithm(self._trellis.weights(*self._inputs(tables, given)))
        slopes = self._trellis.log_slopes(log_weights)[1]
        values = np.exp(slopes + log_weights if posterior else slopes)
        if isinstance(tables, Mapping):
            return {name: values[:, self._trellis.slots[name]] for name in tables}
        return np.stack([values[:, self._trellis.slots[name]] for name in self.variables], axis=1)

    def _weigh_logs(self, logs: Mapping[str, Floats], given: Given | None) -> tuple[Floats, dict[str, Floats]]:
        """Log-evidence and posteriors from tables of logarithms, which cannot underflow."""
        rows = self._rows(logs)
        fixed = {name: logarithm(table) for name, table in (self._fixed | self._evidence(given, rows)).items()}
        log_weights = self._trellis.weights({**fixed, **logs}, rows, neutral=0.0)
        evidence, slopes = self._trellis.log_slopes(log_weights)
        chances = np.exp(slopes + log_weights)
        return evidence, {name: chances[:, self._trellis.slots[name]] for name in logs}

    def _named(self, tables: Any) -> dict[str, Any]:
        if isinstance(tables, Mapping):
            return dict(tables)
        if tables.ndim != 3 or tables.shape[1] != len(self.variables):
            expected = f"(rows, {len(self.variables)}, values)"
            raise FactError(f"the tables must have the shape {expected}, not {tuple(tables.shape)}", "bad_table")
        return {name: tables[:, at] for at, name in enumerate(self.variables)}

    def _rows(self, tables: Mapping[str, Floats]) -> int:
        if not tables:
            raise FactError("at least one table is needed", "bad_table")
        rows = next(iter(tables.values())).shape[:1] or (1,)
        for name, table in tables.items():
            if name not in self._priors:
                raise FactError(f"{name} has a table but no Chance without parents", "bad_table")
            if table.shape != (expected := (*rows, len(self._priors[name]))):
                raise FactError(f"the table of {name} must have the shape {expected}, not {table.shape}", "bad_table")
        return int(rows[0])

    def _inputs(self, tables: Tables, given: Given | None) -> tuple[dict[str, Floats], int]:
        try:
            if isinstance(tables, Mapping):
                named = {name: np.asarray(table, np.float64) for name, table in tables.items()}
            else:
                named = self._named(np.asarray(tables, np.float64))
        except (TypeError, ValueError, OverflowError) as error:
            raise FactError(f"the tables must be arrays of numbers: {error}", "bad_table") from None
        rows = self._rows(named)
        for name, table in named.items():
            if (row := first_bad_row(table, ROUNDING_SLACK)) >= 0:
                problem = f"must be from 0 to 1 and add up to 1, not {np.array2string(table[row], threshold=12)}"
                raise FactError(f"row {row}: the probabilities of {name} {problem}", "bad_table")
        return self._fixed | named | self._evidence(given, rows), rows

    def _evidence(self, given: Given | None, rows: int) -> dict[str, Floats]:
        """Tables of 0 and 1 for the layers of the given variables."""
        if set(given or ()) != set(self.given):
            raise fields.bad("given", f"a mapping with the keys {list(self.given)}", given and list(given))
        tables = {}
        for name, column in (given or {}).items():
            listed = fields.listed(column.tolist() if hasattr(column, "tolist") else column, f"the given {name}")
            if len(listed) != rows:
                raise FactError(f"{name} is given for {len(listed)} rows, but the tables have {rows}", "bad_table")
            keys = [_key(value) for value in listed]
            if None in keys and name not in self._can_be_unknown:
                raise FactError(f"row {keys.index(None)}: {name} is needed: the chances leave it open", "bad_table")
            if spelling := self._spellings.get(name):
                digits = [spelling.digits_of(key) for key in keys]
                choices = {digit.name: [row[at] for row in digits] for at, digit in enumerate(spelling.digits)}
            else:
                choices = {name: [self._choices[name].get(key, -1) for key in keys]}
            unknown = np.array([key is None for key in keys], np.bool_)[:, None]
            for layer, chosen in choices.items():
                slot = self._trellis.slots[layer]
                matches = np.array(chosen, np.intp)[:, None] == np.arange(slot.stop - slot.start)
                tables[layer] = (matches | unknown).astype(np.float64)
        return tables


def _key(value: Any) -> Any:
    """A value in a form that is equal, and hashes alike, whichever library made it."""
    if value is None or isinstance(value, int | str):
        return value
    if isinstance(value, np.generic):
        return _key(value.item())
    if isinstance(value, float) and abs(value) > 2**53:
        raise FactError(f"the given value {value} has lost digits: give whole numbers as int, not float", "bad_table")
    return value if hasattr(value, "free_symbols") and not isinstance(value, numbers.Rational) else exact(value)
