"""How many beads of each deck have moved to the beam, from their positions alone.

Counted beads stack up from the beam and the others from the frame, so each bead has two places, one `travel` apart.
Frames of one design are measured together: a stack with no gap in it looks the same whether all or none of it counts.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from reasoner.perception.beads.frames import Frame, Positions

_LEAST_SCATTER = 0.2  # pixels
_LEAST_TRAVEL = 0.07  # of the pitch
_TRAVEL_OVER_SCATTER = 4
# With this much free rod, in pitches, it is plain which end a stack is at, even under a shadow.
_ROOMY = 0.45
_ODDS_PER_ROOM = 50.0  # log odds for a stack that is the whole free length off the middle
_TAIL = 12  # degrees of freedom of the errors: a bead that is in neither place is doubtful, not certain

Chances = NDArray[np.float64]


def counted(frames: Sequence[Frame], pixel: float) -> tuple[Chances, Chances]:
    """For the upper and the lower decks, a row a rod: the chance that 0, 1, 2... beads count.

    `pixel` is the size of one of the original picture's pixels.
    """
    upper = np.vstack([frame.walls[1] - frame.upper[:, ::-1] for frame in frames])
    lower = np.vstack([frame.lower - frame.walls[2] for frame in frames])
    gaps = np.sort(np.diff(lower), axis=1)[:, :-1]  # all but the one gap that may be open
    pitch = float(np.median(gaps))
    scatter = max(float(np.sqrt(np.mean((gaps - pitch) ** 2) / 2)), _LEAST_SCATTER * max(pixel, 1))
    top, beam_top, beam_bottom, bottom = np.mean([frame.walls for frame in frames], axis=0)
    return _deck(upper, beam_top - top, pitch, scatter), _deck(lower, bottom - beam_bottom, pitch, scatter)


def _deck(distances: Positions, length: float, pitch: float, scatter: float) -> Chances:
    """`distances` run from the beam to each bead, nearest first."""
    count = distances.shape[1]
    slid = distances - pitch * np.arange(count)
    least = max(_LEAST_TRAVEL * pitch, _TRAVEL_OVER_SCATTER * scatter)
    split = np.diff(slid, prepend=slid[:, :1]).max(axis=1) > least
    stacks, room = slid.mean(axis=1), length - count * pitch
    if split.any():
        near, far = np.median(slid[split, 0]), np.median(slid[split, -1])
    elif room > _ROOMY * pitch:
        return _all_or_none(-_ODDS_PER_ROOM * ((stacks - pitch / 2) / room - 0.5), count)
    elif np.ptp(stacks) > least:
        is_near = stacks < (stacks.min() + stacks.max()) / 2
        near, far = np.median(stacks[is_near]), np.median(stacks[~is_near])
    else:
        return _all_or_none(np.zeros(len(slid)), count)
    places = np.where(np.arange(count) < np.arange(count + 1)[:, None], near, far)
    misfits = ((slid[:, None] - places) ** 2).sum(axis=2)
    variance = max(scatter**2, float(np.median(misfits.min(axis=1))) / count)
    weights = (1 + misfits / (_TAIL * variance)) ** (-(_TAIL + count) / 2)
    # Far from every legal position, the least bad one is no longer a reading.
    weights += (1 + (far - near) ** 2 / (_TAIL * variance)) ** (-(_TAIL + count) / 2)
    chances: Chances = weights / weights.sum(axis=1, keepdims=True)
    return chances


def _all_or_none(log_odds: Positions, count: int) -> Chances:
    chances = np.zeros((len(log_odds), count + 1))
    chances[:, -1] = 1 / (1 + np.exp(-np.clip(log_odds, -50, 50)))
    chances[:, 0] = 1 - chances[:, -1]
    return chances
