"""Mazes with unseen cells: one as facts for `solve`, or many at once with a learnt prior."""

from typing import TYPE_CHECKING

from reasoner._runtime.lazy import on_first_use

if TYPE_CHECKING:
    from reasoner.adapters.maze.files import save_predictions
    from reasoner.adapters.maze.grid_facts import facts, fillings
    from reasoner.adapters.maze.prior.fitting import fit
    from reasoner.adapters.maze.prior.predicting import predict
    from reasoner.adapters.maze.prior.storage import Prior
    from reasoner.adapters.maze.random_mazes import generate
    from reasoner.adapters.maze.scoring import Score, score

__all__ = ["Prior", "Score", "facts", "fillings", "fit", "generate", "predict", "save_predictions", "score"]

_HOMES = {
    "Prior": "prior.storage",
    "Score": "scoring",
    "facts": "grid_facts",
    "fillings": "grid_facts",
    "fit": "prior.fitting",
    "generate": "random_mazes",
    "predict": "prior.predicting",
    "save_predictions": "files",
    "score": "scoring",
}

__getattr__ = on_first_use(__name__, _HOMES)
