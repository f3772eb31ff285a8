"""Learning from constraints: a torch loss that is minus the log-probability that the stated facts hold."""

from collections.abc import Iterable, Mapping
from typing import Any, Literal

import numpy as np

from reasoner._runtime.errors import FactError, ReasonerError
from reasoner.chances import CompiledProblem
from reasoner.facts import fields

try:
    import torch
except ImportError:
    raise ReasonerError('learning needs torch: pip install "reasoner[torch]"', "missing_extra") from None

__all__ = ["ConstraintLoss"]


class _LogEvidence(torch.autograd.Function):
    """The derivative of the log-evidence by a value's log-probability is that value's posterior."""

    @staticmethod
    def forward(context: Any, problem: CompiledProblem, given: Any, names: list[str], *logs: torch.Tensor) -> Any:
        tables = {name: table.detach().cpu().double().numpy() for name, table in zip(names, logs, strict=True)}
        problem._rows(tables)
        for name, table in tables.items():
            if len(faulty := np.flatnonzero(np.isnan(table).any(axis=1))):
                raise FactError(f"row {faulty[0]}: the logits of {name} hold NaN or infinity", "bad_table")
        evidence, posteriors = problem._weigh_logs(tables, given)
        context.save_for_backward(*(torch.from_numpy(posteriors[name]).to(logs[0]) for name in names))
        return torch.from_numpy(evidence).to(logs[0])

    @staticmethod
    @torch.autograd.function.once_differentiable
    def backward(context: Any, upstream: torch.Tensor) -> Any:
        return None, None, None, *(upstream[:, None] * posterior for posterior in context.saved_tensors)


class ConstraintLoss(torch.nn.Module):
    """Call it with a network's logits, in the form of the problem's tables, and with each row's given values.

    `reduction` is "mean", "sum" or "none". A row whose evidence is impossible is an error that names it, except with
    "none", where its loss is infinite and its gradient zero. The loss is float32 or wider, under autocast too.

    >>> from reasoner.facts import Chance
    >>> loss = ConstraintLoss(CompiledProblem([Chance("a", [0.5, 0.5]), "a = 1"]))
    >>> loss(torch.zeros(1, 1, 2))
    tensor(0.6931)
    """

    def __init__(self, problem: CompiledProblem, *, reduction: Literal["mean", "sum", "none"] = "mean") -> None:
        super().__init__()
        if not isinstance(problem, CompiledProblem):
            raise fields.bad("problem", "a CompiledProblem", problem)
        if reduction not in ("mean", "sum", "none"):
            raise fields.bad("reduction", "'mean', 'sum' or 'none'", reduction)
        self.problem, self.reduction = problem, reduction

    def forward(
        self, logits: torch.Tensor | Mapping[str, torch.Tensor], given: Mapping[str, Iterable[Any]] | None = None
    ) -> torch.Tensor:
        # Half-precision logits, such as autocast gives, are too coarse for a sum of many logarithms.
        tables = self.problem._named(logits).items()
        logs = {name: one.to(torch.promote_types(one.dtype, torch.float32)).log_softmax(-1) for name, one in tables}
        arguments = self.problem, given, list(logs), *logs.values()
        losses: torch.Tensor = -_LogEvidence.apply(*arguments)  # type: ignore[no-untyped-call]
        if self.reduction == "none":
            return losses
        if len(impossible := losses.isinf().nonzero()):
            raise FactError(f"row {int(impossible[0])}: no values of the chances fit its evidence", "impossible_row")
        return losses.mean() if self.reduction == "mean" else losses.sum()
